//! `buildtriage run`: wraps a build without changing its output or its result.

use super::args::Options;
use super::output::{self, Sharing, complain};
use super::platform::{Forwarder, exit_code, streams_are_one};
use super::relay::{Relay, Shared, Stream};
use super::{configure, guarded};
use crate::extractor::Scanner;
use crate::model::{Diagnosis, Report, Verdict};
use crate::parser::{Signal, StepStart};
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

pub fn run(command: &[OsString], options: &Options) -> u8 {
    let triage = configure(options).unwrap_or_else(|error| {
        complain(format!("{error:#}; the build runs without these options"));
        Triage::default()
    });
    let forwarder = Forwarder::listen();
    let (mut child, pipes) = match spawn(command) {
        Ok(started) => started,
        Err(error) => {
            complain(format!("cannot run {}: {error}", command[0].display()));
            return if error.kind() == io::ErrorKind::NotFound { NOT_FOUND } else { NOT_EXECUTABLE };
        }
    };
    let shared = Arc::new(Shared::default());
    let mut relay = Relay::start(pipes, &shared);
    let name =
        crate::text::clipped(&command.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" "), 200);
    let (code, outcomes) = std::thread::scope(|scope| {
        let (sender, exit) = std::sync::mpsc::channel();
        let shared = &shared;
        let waiter = scope.spawn(move || {
            let code = forwarder.wait_for(&mut child).map_or(1, exit_code);
            shared.has_exited.store(true, Relaxed);
            sender.send(code).map_or(code, |()| code)
        });
        let outcomes = guarded(&name, || vec![Ok(diagnose(&name, &mut relay, &triage, || exit.recv() == Ok(0)))]);
        // Reading the relay cannot fail; this waits for the output if the diagnosis stopped early.
        let _ = io::copy(&mut relay, &mut io::sink());
        (waiter.join().unwrap_or(1), outcomes)
    });
    let reports = outcomes.into_iter().filter_map(|outcome| outcome.map_err(complain).ok()).collect();
    let sharing = Sharing::AfterBuild { at_line_start: !shared.stdout_is_mid_line.load(Relaxed) };
    // A panic has been reported by now, and the command's code still stands.
    let _ = catch_unwind(AssertUnwindSafe(|| output::deliver(&Diagnosis::new(reports), options, sharing)));
    // Windows has exit codes beyond a byte.
    u8::try_from(code).unwrap_or_else(|_| std::process::exit(code))
}

fn spawn(command: &[OsString]) -> io::Result<(Child, Vec<(Stream, io::PipeReader)>)> {
    let (stdout, stdout_writer) = io::pipe()?;
    let mut pipes = vec![(Stream::Stdout, stdout)];
    // One pipe keeps the order of the two streams where they end up in one place anyway.
    let stderr_writer = if streams_are_one() {
        stdout_writer.try_clone()?
    } else {
        let (stderr, writer) = io::pipe()?;
        pipes.push((Stream::Stderr, stderr));
        writer
    };
    let child = Command::new(&command[0]).args(&command[1..]).stdout(stdout_writer).stderr(stderr_writer).spawn()?;
    Ok((child, pipes))
}

/// The command's exit code is the verdict, whatever it printed.
fn diagnose(name: &str, output: &mut Relay, triage: &Triage, has_passed: impl FnOnce() -> bool) -> Report {
    let mut scanner = Scanner::new(&triage.rules);
    scanner.tell(Signal::StepStarted(StepStart { name: name.to_owned(), is_command: true, ..StepStart::default() }));
    let (_, read) = scanner.read(output);
    let verdict = if has_passed() { Verdict::Passed } else { Verdict::Failed };
    scanner.tell(Signal::JobEnded(verdict));
    let mut report = Report { input: name.to_owned(), verdict, ..scanner.finish() };
    report.warnings.extend(read.err().map(|error| error.to_string()));
    if verdict == Verdict::Passed {
        (report.findings, report.failed_edges, report.last_lines) = Default::default();
    }
    triage.explain(&mut report);
    report
}
