//! `buildtriage last`: diagnoses the checkout's last `run` again, with that run's folders.

use super::args::Flags;
use super::detect::{from_here, project};
use super::options::Setup;
use super::output::{self, Sharing};
use super::run::kept::{self, Kept, Record};
use super::run::{Reading, again, conclude, name_of, read};
use super::{FAILURE, NO_FAILURE, TROUBLE, gather};
use crate::model::{COMMAND_FOLLOWS, Report, Verdict};
use anyhow::{Context, Result, bail, ensure};
use std::fs::File;
use std::path::{Path, PathBuf};

const TOO_LONG: &str = "the last run's log was too long to keep; give `run` --output log=FILE to get one";

pub fn last(given: &Flags) -> Result<u8> {
    let (record, kept) = kept::last()?;
    super::secrets::also_hide(&record.secrets);
    let here = std::env::current_dir()?;
    for copy in given.log_copies() {
        copy_log(&kept, copy).with_context(|| format!("cannot write {}", copy.display()))?;
    }
    // The log's paths and the commands to reproduce start where the command ran.
    std::env::set_current_dir(&record.folder).with_context(|| format!("the run was in {}", record.folder.display()))?;
    let mut flags = with_record(given, &record, &here);
    project::apply(&mut flags)?;
    let Setup { mut triage, warnings, .. } = Setup::read(&flags).without_error()?;
    let (reading, kept_log) = match kept {
        Kept::Log(log) => {
            let verdict = || if record.facts.ending.code() == 0 { Verdict::Passed } else { Verdict::Failed };
            let reading = read(File::open(&log)?, None, &name_of(&record.facts.command), verdict, &triage);
            (reading, Some(log.display().to_string()))
        }
        Kept::Report(_) if triage.needs_context => bail!(TOO_LONG),
        Kept::Report(report) => (Reading::of(Report { is_stored: true, ..*report }), None),
    };
    let mut report = Report { kept_log, ..conclude(reading, &record.facts, &flags, &mut triage)? };
    report.detected.retain(|used| !is_overruled(used, given));

    flags.source = flags.source.and_then(|source| source.canonicalize().ok());
    std::env::set_current_dir(&here)?;
    report.again = again(&flags);
    if here != record.folder {
        lead_to(&from_here(&record.folder), &mut report);
    }
    let diagnosis = gather(vec![Ok(report)], &warnings, &flags, &triage);
    Ok(match (output::deliver(&diagnosis, &flags, &[], Sharing::Alone), diagnosis.shows_failure()) {
        (false, _) => TROUBLE,
        (true, true) => FAILURE,
        (true, false) => NO_FAILURE,
    })
}

fn copy_log(kept: &Kept, copy: &Path) -> Result<()> {
    let Kept::Log(log) = kept else { bail!(TOO_LONG) };
    ensure!(!(copy.is_file() && same_file::is_same_file(log, copy)?), "it is the kept log itself");
    std::io::copy(&mut File::open(log)?, &mut File::create(copy)?)?;
    Ok(())
}

fn is_overruled(detected: &str, given: &Flags) -> bool {
    match detected.split(' ').next() {
        Some("--source") => given.source.is_some(),
        Some("--build-dir") => given.build_dir.is_some(),
        _ => given.since.is_some() || given.diff.is_some(),
    }
}

/// The options that are given now come first. Their paths start at `here`.
fn with_record(given: &Flags, record: &Record, here: &Path) -> Flags {
    let reached = |path: &PathBuf| {
        let is_link = path.to_str().is_some_and(|text| text.contains("://"));
        if is_link || here == record.folder { path.clone() } else { here.join(path) }
    };
    let or_kept = |given: &Option<PathBuf>, kept: &Option<PathBuf>| given.as_ref().map(reached).or(kept.clone());
    let has_change = given.since.is_some() || given.diff.is_some();
    Flags {
        source: or_kept(&given.source, &record.source),
        build_dir: or_kept(&given.build_dir, &record.build_dir),
        rules: or_kept(&given.rules, &record.rules),
        since: if has_change { given.since.clone() } else { record.since.clone() },
        diff: if has_change { given.diff.as_ref().map(reached) } else { record.diff.clone() },
        baseline: if given.baseline.is_empty() {
            record.baseline.clone()
        } else {
            given.baseline.iter().map(reached).collect()
        },
        name: given.name.clone().or(record.name.clone()),
        no_detect: given.no_detect || record.no_detect,
        history: false,
        ..given.clone()
    }
}

/// Makes the report's commands work from another folder than the run's.
fn lead_to(folder: &Path, report: &mut Report) {
    let Ok(folder) = shlex::try_quote(folder.to_str().unwrap_or(".")) else { return };
    let there = |command: &str| format!("(cd {folder} && {command})");
    for finding in &mut report.findings {
        finding.reproduce = finding.reproduce.as_deref().map(there);
        for hint in &mut finding.hints {
            if let Some((purpose, command)) = hint.split_once(COMMAND_FOLLOWS) {
                *hint = format!("{purpose}{COMMAND_FOLLOWS}{}", there(command));
            }
        }
    }
}
