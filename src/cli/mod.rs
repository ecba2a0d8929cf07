//! From the command line to the exit code.

mod args;
mod generate;
mod output;
mod platform;
mod relay;
mod run;
mod secrets;
mod tee;

use crate::explain::{Change, Explainer};
use crate::input::{self, Source};
use crate::model::{Diagnosis, Report};
use crate::rules::ProjectRules;
use crate::scan;
use crate::triage::Triage;
use anyhow::{Context, Result, anyhow};
use args::{Cli, Command, Flags};
use clap::Parser;
use indicatif::ProgressBar;
use output::{Sharing, complain};
use rayon::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::ExitCode;

/// The exit codes, which scripts read.
const NO_FAILURE: u8 = 0;
const FAILURE: u8 = 1;
const TROUBLE: u8 = 2;

pub fn main() -> ExitCode {
    scan::prepare_in_background();
    let cli = Cli::try_parse().unwrap_or_else(|error| secrets::exit_with_usage(&error));
    if cli.flags.no_redact {
        secrets::leave_in();
    }
    let code = if let Some(Command::Run { command }) = &cli.command {
        run::run(command, &cli.flags)
    } else if let Some(what) = cli.generate {
        print_generated(what)
    } else {
        let code = diagnose_inputs(&cli);
        if cli.flags.exit_zero { NO_FAILURE } else { code }
    };
    ExitCode::from(code)
}

fn print_generated(what: args::Generated) -> u8 {
    match generate::generate(what).and_then(|bytes| output::print(&bytes)) {
        Ok(()) => NO_FAILURE,
        Err(error) => {
            complain(error);
            TROUBLE
        }
    }
}

fn diagnose_inputs(cli: &Cli) -> u8 {
    let sources = if cli.inputs.is_empty() { vec![Source::Stdin] } else { input::expand(&cli.inputs, &mut complain) };
    let (results, sharing) = match configure(&cli.flags) {
        triage if cli.tee => tee::copy_and_diagnose(&sources, triage),
        Ok(triage) => (diagnose_all(&sources, &triage), Sharing::Alone),
        Err(error) => (vec![Err(error)], Sharing::Alone),
    };
    let has_read_all = results.iter().all(Result::is_ok);
    let diagnosis = gather(results);
    if !has_read_all && diagnosis.reports.is_empty() {
        return TROUBLE;
    }
    let is_delivered = output::deliver(&diagnosis, &cli.flags, sharing);
    // With --tee the code is the job's, and a file that could not be written must not change it.
    let speaks_for_job = cli.tee && !diagnosis.reports.is_empty();
    if !is_delivered && !speaks_for_job {
        TROUBLE
    } else if diagnosis.shows_failure() {
        FAILURE
    } else if has_read_all {
        NO_FAILURE
    } else {
        TROUBLE
    }
}

/// The diagnosis of the logs that could be read. Complains of the others.
fn gather(results: Vec<Result<Report>>) -> Diagnosis {
    let mut reports = Vec::new();
    for result in results {
        match result.and_then(secrets::redact_report) {
            Ok(report) => reports.push(report),
            Err(error) => complain(error),
        }
    }
    Diagnosis::new(reports)
}

/// Reads everything that the flags name, so that a mistake in them shows before any log is read.
fn configure(flags: &Flags) -> Result<Triage> {
    let rules = match &flags.rules {
        Some(path) => ProjectRules::load(path)?,
        None => ProjectRules::default(),
    };
    let change = change_under_test(flags)?;
    // The baseline is read with the project's rules and no other option.
    let mut triage = Triage { scan_options: scan::Options { rules, ..scan::Options::default() }, ..Triage::default() };
    triage.scan_options.keeps_line_keys = true;
    let baseline = diagnose_all(&input::expand(&flags.baseline, &mut complain), &triage);
    triage.baseline = baseline.into_iter().collect::<Result<_>>().context("--baseline")?;
    triage.scan_options.keeps_line_keys = false;
    let passing_lines = triage.baseline.iter_mut().flat_map(|report| std::mem::take(&mut report.line_keys));
    triage.scan_options.passing_lines = std::sync::Arc::new(passing_lines.collect());
    triage.explainer = Explainer::new(flags.source.as_deref(), flags.build_dir.as_deref(), change)?;
    triage.fetch = flags.fetch;
    triage.scan_options.context_lines = flags.context.unwrap_or(0);
    triage.scan_options.keeps_passed_over = flags.why;
    Ok(triage)
}

fn change_under_test(flags: &Flags) -> Result<Option<Change>> {
    if let Some(path) = &flags.diff {
        let change = Change::from_file(path).with_context(|| format!("--diff {}", path.display()))?;
        return Ok(Some(change));
    }
    let Some(revision) = &flags.since else { return Ok(None) };
    let checkout = flags.source.as_deref().unwrap_or(Path::new("."));
    let change = Change::since(revision, checkout).with_context(|| format!("--since {revision}"))?;
    Ok(Some(change))
}

/// Several sources are read in parallel. The results are in their order.
fn diagnose_all(sources: &[Source], triage: &Triage) -> Vec<Result<Report>> {
    let diagnose = |source: &Source| guarded(&source.name(), || triage.diagnose_source(source));
    if sources.len() <= 1 {
        return sources.iter().flat_map(diagnose).collect();
    }
    let progress = ProgressBar::new(sources.len() as u64);
    let diagnose_and_count = |source| {
        let results = diagnose(source);
        progress.inc(1);
        results
    };
    let results = sources.par_iter().flat_map_iter(diagnose_and_count).collect();
    progress.finish_and_clear();
    results
}

/// A bug that one log trips must not cost the other reports, or the job's own result.
fn guarded(name: &str, diagnose: impl FnOnce() -> Vec<Result<Report>>) -> Vec<Result<Report>> {
    match catch_unwind(AssertUnwindSafe(diagnose)) {
        Ok(results) => results,
        Err(_) => vec![Err(anyhow!("{name}: the diagnosis failed, which is a bug in buildtriage"))],
    }
}
