//! Runs the command once, with its output in a file, and stops it if it hangs.

use crate::cli::cache;
use crate::cli::run::{Group, Interrupts};
use crate::support::git::REPOSITORY_VARIABLES;
use anyhow::{Context, Result, ensure};
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(10);
/// A run may be silent for so many times the first run's time, and for at least the least.
const SILENCE_FACTOR: u32 = 3;
const LEAST_SILENCE: Duration = Duration::from_secs(20);
/// A run that keeps printing may last so many times as long. A first run that stopped at a build error says little
/// of how long a whole build takes.
const AFTER_WHOLE_BUILD: u32 = 10;
const AFTER_BUILD_ERROR: u32 = 100;
const LOG_BYTES: u64 = 1 << 30;

#[derive(Clone, Copy)]
pub struct Limit {
    silence: Duration,
    whole: Duration,
}

impl Limit {
    pub const NONE: Self = Self { silence: Duration::MAX, whole: Duration::MAX };

    pub fn after(first_run: Duration, was_build_error: bool) -> Self {
        let silence = LEAST_SILENCE.max(first_run * SILENCE_FACTOR);
        Self { silence, whole: silence * if was_build_error { AFTER_BUILD_ERROR } else { AFTER_WHOLE_BUILD } }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    /// There is no code if a signal ended it.
    Exited(Option<i32>),
    /// We stopped it.
    PastLimit,
}

pub const PASS: End = End::Exited(Some(0));

pub fn run(words: &[OsString], folder: &Path, log: &Path, limit: Limit, interrupts: &Interrupts) -> Result<End> {
    let log = cache::private_file(log)?;
    let is_own_file = Path::new(&words[0]).components().count() > 1;
    let mut command = Command::new(if is_own_file { folder.join(&words[0]).into() } else { words[0].clone() });
    command
        .args(&words[1..])
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(log.try_clone()?)
        .stderr(log.try_clone()?);
    // Python takes a file for unchanged if it has the same size and is of the same second.
    command.env("PWD", folder).env("PYTHONDONTWRITEBYTECODE", "1");
    // Otherwise ccache may give objects whose debugging information, and so a linker's message, names the checkout.
    command.env_remove("CCACHE_NOHASHDIR").env("CCACHE_HASHDIR", "1");
    for name in REPOSITORY_VARIABLES {
        command.env_remove(name);
    }
    let mut group = Group::start(&mut command).with_context(|| {
        let program = words[0].display();
        format!(
            "cannot run {program}; it must be in PATH or among the checkout's sources, and a script needs sh -c '…'"
        )
    })?;
    let started = Instant::now();
    let (mut bytes, mut last_output) = (0, started);
    loop {
        ensure!(!interrupts.has_come(), "interrupted");
        if let Some(status) = group.0.try_wait()? {
            return Ok(End::Exited(status.code()));
        }
        let written = log.metadata()?.len();
        if written != bytes {
            (bytes, last_output) = (written, Instant::now());
        }
        if last_output.elapsed() > limit.silence || started.elapsed() > limit.whole || bytes > LOG_BYTES {
            return Ok(End::PastLimit);
        }
        std::thread::sleep(TICK);
    }
}
