//! `buildtriage bisect`: settles by running whose a failure is, and whether its patch mends it.

mod answer;
mod build_folders;
mod command;
mod doubt;
mod narrowing;
mod patch;
mod process;
mod questions;
mod range;
mod repository;
mod scratch;
mod search;
mod stale;
mod trial;
mod wanted;

use super::args::Flags;
use super::detect;
use super::options::Setup;
use super::output::{self, Sharing, complain};
use super::run::Interrupts;
use super::{FAILURE, NO_FAILURE, TROUBLE, diagnose_all, gather};
use crate::explain::Span;
use crate::input;
use crate::model::Report;
use crate::triage::Triage;
use anyhow::{Context, Result, ensure};
use std::ffi::OsString;
use std::path::Path;
use trial::Trial;

pub fn bisect(words: &[OsString], log: Option<&Path>, flags: &Flags) -> Result<u8> {
    ensure!(flags.diff.is_none(), "bisect needs commits, so give the change with --since and not with --diff");
    let checkout = detect::repository::root(flags.source.as_deref().unwrap_or(Path::new(".")))
        .context("bisect needs a git checkout; run it in one, or name one with --source")?;
    let mut flags = flags.clone();
    let defaults = detect::project::apply(&mut flags)?;
    let since = flags.since.clone().or(defaults.since).or_else(|| detect::repository::base_branch(&checkout));
    let since =
        since.context("no remote has a default branch, so give a revision from before the failure with --since")?;
    let span = Span::since(&since, &checkout).with_context(|| format!("--since {since}"))?;

    // The trees are the scratch copy's.
    let flags = &Flags { source: None, build_dir: None, since: None, baseline: Vec::new(), history: false, ..flags };
    let Setup { mut triage, warnings, .. } = Setup::read(flags).without_error()?;
    let given = log.map(|log| failure_in(log, &triage)).transpose()?;

    let interrupts = Interrupts::hold_back()?;
    let answer = Trial::prepare(words, &checkout, &span, &mut triage, &interrupts)
        .and_then(|trial| questions::settle(trial, given));
    // The scratch copy is gone by now.
    interrupts.obey();
    let (report, has_shown) = answer?;

    let diagnosis = gather(vec![Ok(report)], &warnings, flags, &triage);
    let flags = Flags { source: Some(checkout), ..flags.clone() };
    let sources = input::expand(&Vec::from_iter(log.map(Path::to_owned)), &mut complain);
    Ok(match (output::deliver(&diagnosis, &flags, &sources, Sharing::Alone), has_shown) {
        (false, _) => TROUBLE,
        (true, true) => FAILURE,
        (true, false) => NO_FAILURE,
    })
}

/// The first of its logs that has a cause.
fn failure_in(log: &Path, triage: &Triage) -> Result<Report> {
    let results = diagnose_all(&input::expand(&[log.to_owned()], &mut complain), triage);
    let reports: Vec<Report> = results.into_iter().collect::<Result<_>>()?;
    let report = reports.into_iter().find(|report| !report.findings.is_empty());
    report.with_context(|| format!("{} shows no cause to look for; leave it out to take whatever fails", log.display()))
}
