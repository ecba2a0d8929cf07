//! `buildtriage run`: wraps a build without changing its output or its result.

mod ending;
#[cfg(not(unix))]
mod other;
mod pumps;
#[cfg(unix)]
mod unix;

#[cfg(not(unix))]
use other as platform;
#[cfg(unix)]
use unix as platform;

pub use platform::{Group, Interrupts};

use super::args::Flags;
use super::detect::repository;
use super::options::Setup;
use super::output::{self, Sharing, complain};
use super::{gather, guarded};
use crate::explain::Generator;
use crate::input::Log;
use crate::model::{Build, Report, Verdict};
use crate::support::text::{clipped, file_name};
use crate::triage::Triage;
use anyhow::Result;
use ending::{Ending, LineCount};
use platform::Running;
use pumps::{PumpState, Pumps};
use std::ffi::OsString;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

/// The command line is the report's name, and can be of any length.
const NAME_BYTES: usize = 200;

/// Ends as the command did, whatever becomes of the diagnosis.
pub fn run(words: &[OsString], flags: &Flags) -> u8 {
    let mut setup = Setup::read(flags);
    for error in setup.errors.drain(..) {
        complain(format!("{error:#}; the build runs without this option"));
    }
    let texts: Vec<String> = words.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let name = name_of(&texts);
    let program = file_name(&texts[0]).to_owned();
    setup.triage.explainer.command = texts;

    let started = UNIX_EPOCH.elapsed().ok().and_then(|time| time.as_secs().try_into().ok());
    // Before the build, which may edit tracked files.
    let state = repository::state(flags.source.as_deref().unwrap_or(Path::new("."))).unwrap_or_default();
    let known = Build { started: started.and_then(crate::support::text::rfc3339), ..state };
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    let state = Arc::new(PumpState::default());
    let (ending, mut results, last_line) = match platform::start(command) {
        Ok((running, pipes)) => {
            let mut output = LineCount::new(Pumps::start(pipes, &state));
            let (ending, results) = follow(running, &mut output, &state, &name, &setup.triage);
            (ending, results, output.lines)
        }
        Err(error) => {
            let ending = Ending::not_started(&words[0].to_string_lossy(), &error);
            complain(ending.describe(&program).unwrap_or_default());
            (ending, vec![Ok(Report { input: name, verdict: Verdict::Failed, ..Report::default() })], 0)
        }
    };
    state.complaints().into_iter().for_each(complain);

    // A panic has been reported by the time it is caught, and the command's result still stands.
    let _ = catch_unwind(AssertUnwindSafe(|| {
        for report in results.iter_mut().flatten() {
            report.build = Build { settings: settings(flags), ..known.clone() }.or(std::mem::take(&mut report.build));
            ending.add_to(report, &program, last_line, &setup.triage.scan_options.rules);
        }
        let diagnosis = gather(results, &setup.warnings, flags, &setup.triage);
        output::deliver(&diagnosis, flags, &[], Sharing::AfterBuild { at_line_start: state.is_at_line_start() })
    }));
    if let Ending::Killed(signal) = ending {
        signal.die_of_it_if_request_to_stop();
    }
    // Windows has exit codes beyond a byte.
    u8::try_from(ending.code()).unwrap_or_else(|_| std::process::exit(ending.code()))
}

pub fn name_of(words: &[String]) -> String {
    clipped(&words.join(" "), NAME_BYTES)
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

/// Diagnoses the output as it comes, and waits for the command.
fn follow(
    running: Running,
    output: &mut impl io::Read,
    state: &PumpState,
    name: &str,
    triage: &Triage,
) -> (Ending, Vec<Result<Report>>) {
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
        let results = guarded(name, || triage.diagnose_log(Log::of_command(name, &mut *output, verdict)));
        // Reading the pumps cannot fail; this waits for the output if the diagnosis stopped early.
        let _ = io::copy(output, &mut io::sink());
        (waiter.join().unwrap_or(Ending::UNKNOWN), results)
    })
}
