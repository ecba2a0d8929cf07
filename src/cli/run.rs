//! `buildtriage run`: wraps a build without changing its output or its result.

use super::args::Flags;
use super::output::{self, Sharing, complain};
use super::platform::{Forwarder, UNKNOWN_FAILURE, exit_code, streams_are_one};
use super::relay::{Relay, RelayState, StdStream};
use super::{configure, gather, guarded};
use crate::input::Log;
use crate::model::Verdict;
use crate::text::clipped;
use crate::triage::Triage;
use std::ffi::OsString;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// As a shell reports them.
const NOT_EXECUTABLE: u8 = 126;
const NOT_FOUND: u8 = 127;
/// The command line is the report's name, and can be of any length.
const NAME_BYTES: usize = 200;

/// Returns the command's own exit code, whatever becomes of the diagnosis.
pub fn run(command: &[OsString], flags: &Flags) -> u8 {
    let mut triage = configure(flags).unwrap_or_else(|error| {
        complain(format!("{error:#}; the build runs without these options"));
        Triage::default()
    });
    triage.explainer.command = command.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let forwarder = Forwarder::listen();
    let (mut child, pipes) = match spawn(command) {
        Ok(started) => started,
        Err(error) => {
            complain(format!("cannot run {}: {error}", command[0].display()));
            return if error.kind() == io::ErrorKind::NotFound { NOT_FOUND } else { NOT_EXECUTABLE };
        }
    };
    let shared = Arc::new(RelayState::default());
    let mut relay = Relay::start(pipes, &shared);
    let words: Vec<_> = command.iter().map(|word| word.to_string_lossy()).collect();
    let name = clipped(&words.join(" "), NAME_BYTES);
    let (code, results) = std::thread::scope(|scope| {
        let (sender, exit) = std::sync::mpsc::channel();
        let shared = &shared;
        let waiter = scope.spawn(move || {
            let code = forwarder.wait_for(&mut child).map_or(UNKNOWN_FAILURE, exit_code);
            shared.has_exited.store(true, Relaxed);
            // Nobody listens if the diagnosis stopped early.
            let _ = sender.send(code);
            code
        });
        let verdict = || if exit.recv() == Ok(0) { Verdict::Passed } else { Verdict::Failed };
        let results = guarded(&name, || triage.diagnose_log(Log::of_command(&name, &mut relay, verdict)));
        // Reading the relay cannot fail; this waits for the output if the diagnosis stopped early.
        let _ = io::copy(&mut relay, &mut io::sink());
        (waiter.join().unwrap_or(UNKNOWN_FAILURE), results)
    });
    let diagnosis = gather(results);
    let sharing = Sharing::AfterBuild { at_line_start: !shared.stdout_is_mid_line.load(Relaxed) };
    // A panic has been reported by now, and the command's code still stands.
    let _ = catch_unwind(AssertUnwindSafe(|| output::deliver(&diagnosis, flags, sharing)));
    // Windows has exit codes beyond a byte.
    u8::try_from(code).unwrap_or_else(|_| std::process::exit(code))
}

fn spawn(command: &[OsString]) -> io::Result<(Child, Vec<(StdStream, io::PipeReader)>)> {
    let (stdout, stdout_writer) = io::pipe()?;
    let mut pipes = vec![(StdStream::Stdout, stdout)];
    // One pipe keeps the order of the two streams where they end up in one place anyway.
    let stderr_writer = if streams_are_one() {
        stdout_writer.try_clone()?
    } else {
        let (stderr, writer) = io::pipe()?;
        pipes.push((StdStream::Stderr, stderr));
        writer
    };
    let child = Command::new(&command[0]).args(&command[1..]).stdout(stdout_writer).stderr(stderr_writer).spawn()?;
    Ok((child, pipes))
}
