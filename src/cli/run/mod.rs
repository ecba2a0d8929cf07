//! `buildtriage run`: wraps a build without changing its output or its result.

mod conclusion;
mod ending;
pub mod kept;
#[cfg(not(unix))]
mod other;
mod pumps;
mod reading;
mod status;
#[cfg(unix)]
mod unix;
mod warnings;

#[cfg(not(unix))]
use other as platform;
#[cfg(unix)]
use unix as platform;

pub use conclusion::{Facts, again, conclude};
pub use platform::{Group, Interrupts};
pub use reading::{Reading, read};

use super::args::Flags;
use super::detect::{self, Detection, repository};
use super::gather;
use super::options::Setup;
use super::output::{self, Sharing, complain};
use crate::explain::Generator;
use crate::model::{Build, Report, Verdict};
use crate::support::text::{clipped, file_name, rfc3339};
use anyhow::Context;
use ending::Ending;
use kept::{KeptRun, Record};
use platform::Running;
use pumps::{PumpState, Pumps};
use std::ffi::OsString;
use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

/// The command line is the report's name, and can be of any length.
const NAME_BYTES: usize = 200;

/// What is settled before the command starts.
struct Prepared {
    command: Vec<String>,
    flags: Flags,
    detection: Detection,
    setup: Setup,
    build: Build,
    kept: Option<KeptRun>,
}

/// Ends as the command did, whatever becomes of the diagnosis.
pub fn run(words: &[OsString], is_quiet: bool, flags: &Flags) -> u8 {
    let mut prepared = Prepared::new(words, flags);
    let create = |path: &PathBuf| File::create(path).with_context(|| format!("cannot write {}", path.display()));
    let log_files = flags.log_copies().filter_map(|path| create(path).map_err(go_on_without).ok()).collect();
    let state = Arc::new(PumpState::new(is_quiet, log_files));

    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    let (ending, reading) = match platform::start(command, is_quiet) {
        Ok((running, pipes)) => prepared.follow(running, Pumps::start(pipes, &state), &state),
        Err(error) => prepared.not_started(&error),
    };
    state.complaints().into_iter().for_each(complain);

    let sharing =
        if is_quiet { Sharing::Alone } else { Sharing::AfterBuild { at_line_start: state.is_at_line_start() } };
    // A panic has been reported by the time it is caught, and the command's result still stands.
    let _ = catch_unwind(AssertUnwindSafe(|| prepared.deliver(ending.clone(), reading, sharing)));
    if let Ending::Killed(signal) = ending {
        signal.die_of_it_if_request_to_stop();
    }
    // Windows has exit codes beyond a byte.
    u8::try_from(ending.code()).unwrap_or_else(|_| std::process::exit(ending.code()))
}

fn go_on_without(error: anyhow::Error) {
    complain(format!("{error:#}; the build runs without this option"));
}

fn not_kept(error: anyhow::Error) -> String {
    format!("the log is not kept: {error:#}")
}

impl Prepared {
    fn new(words: &[OsString], flags: &Flags) -> Self {
        let command: Vec<String> = words.iter().map(|word| word.to_string_lossy().into_owned()).collect();
        let mut flags = Flags { history: false, ..flags.clone() };
        let defaults = detect::project::apply(&mut flags).map_err(go_on_without).unwrap_or_default();
        let detection = Detection::before_build(&mut flags, defaults, &command);
        let mut setup = Setup::read(&flags);
        setup.errors.drain(..).for_each(go_on_without);
        let kept = KeptRun::begin().map_err(|error| setup.warnings.push(not_kept(error))).unwrap_or_default();
        Self { build: build_before(&flags), command, flags, detection, setup, kept }
    }

    /// Reads the output as it comes, and waits for the command.
    fn follow(&mut self, running: Running, output: Pumps, state: &PumpState) -> (Ending, Reading) {
        std::thread::scope(|scope| {
            let (sender, exit) = std::sync::mpsc::channel();
            let waiter = scope.spawn(move || {
                let ending = running.wait();
                state.note_exit();
                // Nobody listens if the diagnosis stopped early.
                let _ = sender.send(ending.code());
                ending
            });
            let verdict = || if exit.recv() == Ok(0) { Verdict::Passed } else { Verdict::Failed };
            let reading = read(output, self.kept.as_mut(), &name_of(&self.command), verdict, &self.setup.triage);
            (waiter.join().unwrap_or(Ending::UNKNOWN), reading)
        })
    }

    fn not_started(&self, error: &std::io::Error) -> (Ending, Reading) {
        let ending = Ending::not_started(&self.command[0], error);
        complain(ending.describe(file_name(&self.command[0])).unwrap_or_default());
        let report = Report { input: name_of(&self.command), verdict: Verdict::Failed, ..Report::default() };
        (ending, Reading::of(report))
    }

    fn deliver(self, ending: Ending, reading: Reading, sharing: Sharing) {
        let Self { command, mut flags, detection, mut setup, build, kept } = self;
        let detected = detection.after_build(&mut flags, &command);
        let facts = Facts { command, ending, build: Build { settings: settings(&flags), ..build }, detected };
        let mut result = conclude(reading, &facts, &flags, &mut setup.triage);
        if let Ok(report) = &mut result {
            report.again.needs_patch_file = true;
            match kept.map(|mut kept| kept.finish(Record::of(facts, &flags), report)) {
                Some(Ok(log)) => (report.kept_log, report.again) = (log, again(&flags)),
                Some(Err(error)) => report.warnings.push(not_kept(error)),
                None => {}
            }
        }
        output::deliver(&gather(vec![result], &setup.warnings, &flags, &setup.triage), &flags, &[], sharing);
    }
}

pub fn name_of(words: &[String]) -> String {
    clipped(&words.join(" "), NAME_BYTES)
}

/// The build may edit tracked files, so the checkout is looked at first.
fn build_before(flags: &Flags) -> Build {
    let checkout = flags.source.as_deref().or((!flags.no_detect).then_some(Path::new(".")));
    let started = UNIX_EPOCH.elapsed().ok().and_then(|time| rfc3339(time.as_secs().try_into().ok()?));
    Build { started, ..checkout.and_then(repository::state).unwrap_or_default() }
}

/// What may set this build apart from another of the same sources.
fn settings(flags: &Flags) -> Vec<String> {
    let mut settings = vec![std::env::consts::OS.to_owned(), std::env::consts::ARCH.to_owned()];
    if let Some(folder) = &flags.build_dir
        && let Some(generator) = Generator::of(folder)
    {
        settings.extend(generator.telling_settings(folder));
    }
    settings
}
