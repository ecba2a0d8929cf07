//! From the command line to the exit code.

mod args;
mod generate;
mod output;
mod platform;
mod relay;
mod run;
mod tee;

use crate::explain::{Change, Explainer};
use crate::input::{self, Outcomes, Source};
use crate::model::Diagnosis;
use crate::rules::Rules;
use crate::triage::Triage;
use anyhow::{Context, Result};
use args::{Cli, Command, Options};
use clap::Parser;
use indicatif::ProgressBar;
use output::{Sharing, complain};
use rayon::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::ExitCode;

const NO_FAILURE: u8 = 0;
const FAILURE: u8 = 1;
const TROUBLE: u8 = 2;

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let code = match (&cli.command, cli.generate) {
        (Some(Command::Run { command }), _) => run::run(command, &cli.options),
        (None, Some(what)) => generate::generate(what)
            .and_then(|bytes| output::print(&bytes))
            .map_err(complain)
            .map_or(TROUBLE, |()| NO_FAILURE),
        (None, None) => Some(diagnose_inputs(&cli)).filter(|_| !cli.options.exit_zero).unwrap_or(NO_FAILURE),
    };
    ExitCode::from(code)
}

fn diagnose_inputs(cli: &Cli) -> u8 {
    let sources = if cli.inputs.is_empty() { vec![Source::Stdin] } else { input::expand(&cli.inputs, &mut complain) };
    let (outcomes, sharing) = match (configure(&cli.options), cli.tee) {
        (triage, true) => tee::copy_and_diagnose(&sources, triage),
        (Ok(triage), false) => (diagnose_all(&sources, &triage), Sharing::Alone),
        (Err(error), false) => (vec![Err(error)], Sharing::Alone),
    };
    let count = outcomes.len();
    let diagnosis = Diagnosis::new(outcomes.into_iter().filter_map(|outcome| outcome.map_err(complain).ok()).collect());
    let has_read_all = diagnosis.reports.len() == count;
    let is_delivered =
        (has_read_all || !diagnosis.reports.is_empty()) && output::deliver(&diagnosis, &cli.options, sharing);
    match () {
        () if !is_delivered && (!cli.tee || diagnosis.reports.is_empty()) => TROUBLE,
        () if diagnosis.shows_failure() => FAILURE,
        () if !has_read_all => TROUBLE,
        () => NO_FAILURE,
    }
}

fn configure(options: &Options) -> Result<Triage> {
    let rules = options.rules.as_deref().map(Rules::load).transpose()?.unwrap_or_default();
    let change = match (&options.diff, &options.since) {
        (Some(path), _) => Some(Change::from_file(path).with_context(|| format!("--diff {}", path.display()))?),
        (_, Some(revision)) => Some(
            Change::since(revision, options.source.as_deref().unwrap_or(Path::new(".")))
                .with_context(|| format!("--since {revision}"))?,
        ),
        _ => None,
    };
    let mut triage = Triage { rules, ..Triage::default() };
    let baseline = diagnose_all(&input::expand(&options.baseline, &mut complain), &triage);
    triage.baseline = baseline.into_iter().collect::<Result<_>>().context("--baseline")?;
    triage.explainer = Explainer::new(options.source.as_deref(), options.build_dir.as_deref(), change)?;
    triage.fetch = options.fetch;
    Ok(triage)
}

fn diagnose_all(sources: &[Source], triage: &Triage) -> Outcomes {
    let diagnose = |source: &Source| guarded(&source.name(), || triage.source(source));
    if sources.len() <= 1 {
        return sources.iter().flat_map(diagnose).collect();
    }
    let progress = ProgressBar::new(sources.len() as u64);
    let outcomes = sources.par_iter().map(diagnose).inspect(|_| progress.inc(1)).flatten_iter().collect();
    progress.finish_and_clear();
    outcomes
}

/// A bug that one log trips must not cost the other reports, or the job's own result.
fn guarded(name: &str, diagnose: impl FnOnce() -> Outcomes) -> Outcomes {
    catch_unwind(AssertUnwindSafe(diagnose))
        .unwrap_or_else(|_| vec![Err(anyhow::anyhow!("{name}: the diagnosis failed, which is a bug in buildtriage"))])
}
