//! From the command line to the exit code.

mod args;
mod bisect;
mod cache;
mod checkout;
mod checks;
mod destination;
mod detect;
mod generate;
mod help;
mod job;
mod last;
mod options;
mod output;
mod run;
mod secrets;
mod status_line;
mod tee;
mod unread;

use crate::history::{self, Window};
use crate::input::{self, Source};
use crate::model::{Diagnosis, Report, Verdict};
use crate::triage::scan;
use crate::triage::{self, Triage};
use anyhow::{Result, anyhow};
use args::{Cli, Command, Flags};
use clap::FromArgMatches;
use options::Setup;
use output::{Sharing, complain};
use rayon::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

/// The exit codes, which scripts read.
const NO_FAILURE: u8 = 0;
const FAILURE: u8 = 1;
const TROUBLE: u8 = 2;
const STILL_RUNNING: u8 = 3;

pub fn main() -> ExitCode {
    scan::prepare_in_background();
    let matches = help::command().try_get_matches().unwrap_or_else(|error| secrets::exit_with_usage(&error));
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| secrets::exit_with_usage(&error));
    if cli.flags.no_redact {
        secrets::leave_in();
    }
    help::warn_of_ignored_options(&matches);
    let result = match (&cli.command, cli.generate) {
        (Some(Command::Run { command, quiet }), _) => return ExitCode::from(run::run(command, *quiet, &cli.flags)),
        (Some(Command::Last), _) => last::last(&cli.flags),
        _ if cli.flags.log_copies().next().is_some() => Err(anyhow!("--output log=FILE is for `run` and `last`")),
        (Some(Command::Checks { target, watch }), _) => checks::checks(target.as_deref(), *watch, &cli.flags),
        (Some(Command::Bisect { log, command }), _) => bisect::bisect(command, log.as_deref(), &cli.flags),
        (None, Some(what)) => generate::generate(what).and_then(|bytes| output::print(&bytes)).map(|()| NO_FAILURE),
        (None, None) => Ok(diagnose_inputs(&cli)),
    };
    let code = result.unwrap_or_else(|error| {
        complain(error);
        TROUBLE
    });
    ExitCode::from(if cli.flags.exit_zero { NO_FAILURE } else { code })
}

fn diagnose_inputs(cli: &Cli) -> u8 {
    let sources = if cli.inputs.is_empty() { vec![Source::Stdin] } else { input::expand(&cli.inputs, &mut complain) };
    let mut flags = cli.flags.clone();
    // A log may be of another change than the checkout's, so it gets no default for the trees.
    let project_error = detect::project::apply(&mut flags).err();
    let Setup { triage, warnings, errors } = Setup::read(&flags);
    let usable = project_error.into_iter().chain(errors).next().map_or(Ok(&triage), Err);
    let mut has_copied_all = true;
    let (results, sharing) = match usable {
        usable if cli.tee => tee::copy_and_diagnose(&sources, usable, &mut |error| {
            complain(error);
            has_copied_all = false;
        }),
        Ok(triage) => (diagnose_all(&sources, triage), Sharing::Alone),
        Err(error) => (vec![Err(error)], Sharing::Alone),
    };
    let has_read_all = unread::is_all_read(&results);
    let diagnosis = gather(results, &warnings, &flags, &triage);
    let is_delivered = output::deliver(&diagnosis, &flags, &sources, sharing);
    // With --tee the code is the job's, and a file that could not be written must not change it.
    let speaks_for_job = cli.tee && !diagnosis.reports.is_empty();
    if !is_delivered && !speaks_for_job {
        TROUBLE
    } else if diagnosis.shows_failure() {
        FAILURE
    } else if has_read_all && has_copied_all {
        NO_FAILURE
    } else {
        TROUBLE
    }
}

/// The diagnosis of the logs that could be read. It lists the others as unread.
fn gather(mut results: Vec<Result<Report>>, option_warnings: &[String], flags: &Flags, triage: &Triage) -> Diagnosis {
    triage::name_apart(&mut results);
    job::name(results.iter_mut().flatten(), flags.name.as_deref());
    // Once, however many logs there are, and where the option would have told something.
    if let Some(report) = results.iter_mut().flatten().min_by_key(|report| report.verdict != Verdict::Failed) {
        report.warnings.extend_from_slice(option_warnings);
    }
    let redact = |result: Result<Report>| match result {
        Ok(report) => guarded(&report.input.clone(), || vec![secrets::redact_report(report)]),
        Err(error) => vec![Err(error)],
    };
    // One log is not worth the start of a pool of threads.
    let results: Vec<_> = if results.len() > 1 {
        results.into_par_iter().flat_map_iter(redact).collect()
    } else {
        results.into_iter().flat_map(redact).collect()
    };
    let (reports, unread) = unread::set_apart(results);
    if !flags.history {
        return history::of_batch(reports).with_unread(unread);
    }
    let suspects = |window: &Window| triage.suspects(window).into_iter().map(secrets::redact_suspect).collect();
    history::over_time(reports, &suspects).with_unread(unread)
}

/// Several sources are read in parallel. The results are in their order.
fn diagnose_all(sources: &[Source], triage: &Triage) -> Vec<Result<Report>> {
    let diagnose = |source: &Source| guarded(&source.name(), || triage.diagnose_source(source));
    if sources.len() <= 1 {
        return sources.iter().flat_map(diagnose).collect();
    }
    triage.progress.expect(sources.len());
    let diagnose_and_count = |source| {
        let results = diagnose(source);
        triage.progress.advance();
        results
    };
    sources.par_iter().flat_map_iter(diagnose_and_count).collect()
}

/// A bug that one log trips must not cost the other reports, or the job's own result.
fn guarded(name: &str, diagnose: impl FnOnce() -> Vec<Result<Report>>) -> Vec<Result<Report>> {
    match catch_unwind(AssertUnwindSafe(diagnose)) {
        Ok(results) => results,
        Err(_) => vec![Err(anyhow!("{name}: the diagnosis failed, which is a bug in buildtriage"))],
    }
}
