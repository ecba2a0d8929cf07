//! Orders the causes, and makes one finding of each failure however often the log shows it.

use super::causes::{Entry, Standing};
use crate::limits::{FAILED_EDGES, FINDINGS, USES_PER_SYMBOL};
use crate::model::fingerprint;
use crate::model::{Confidence, Finding, Kind};
use crate::text::{clipped, counted, push_new};
use std::collections::HashMap;

pub fn ranked(mut entries: Vec<Entry>, warnings: &mut Vec<String>) -> Vec<Finding> {
    drop_the_outranked(&mut entries);
    entries.sort_by_key(|entry| {
        let explains_others = entry.finding.kind.is_exhaustion() && entry.finding.confidence == Confidence::High;
        (entry.standing, !explains_others, entry.follows_on, entry.finding.log_line)
    });
    let (tests, others): (Vec<_>, Vec<_>) =
        entries.into_iter().map(into_finding).enumerate().partition(|(_, finding)| !finding.tests.is_empty());
    let mut findings = merge_by(merge_by(tests, test_identities, absorb_test), shared_crash, absorb_repeat);
    findings.extend(merge_by(others, |finding| vec![finding.repeat_key()], absorb_repeat));
    findings.sort_by_key(|(rank, _)| *rank);
    if findings.len() > FINDINGS {
        warnings
            .push(format!("{} past the limit of {FINDINGS} left out", counted(findings.len() - FINDINGS, "finding")));
    }
    findings.into_iter().take(FINDINGS).map(|(_, finding)| completed(finding)).collect()
}

fn drop_the_outranked(entries: &mut Vec<Entry>) {
    let first_line =
        |standing| entries.iter().filter(|entry| entry.standing == standing).map(|entry| entry.finding.log_line).min();
    let (first_blamed, first_open) = (first_line(Standing::Blamed), first_line(Standing::Open));
    let has_better = entries.iter().any(|entry| entry.standing < Standing::Doubtful);
    let was_stopped = entries.iter().any(|entry| entry.is_halt() && entry.standing == Standing::Blamed);
    entries.retain(|entry| match entry.standing {
        // The system's own kill looks like the kernel's.
        _ if was_stopped
            && entry.finding.kind == Kind::OutOfMemory
            && crate::text::contains_any(&entry.finding.message, &["Killed", "signal", "137"]) =>
        {
            false
        }
        Standing::Blamed => true,
        Standing::Open => first_blamed.is_none_or(|line| entry.finding.log_line > line),
        Standing::Guessed => {
            first_blamed.or(first_open).is_none()
                || !entry.finding.outputs.is_empty() && entry.finding.confidence == Confidence::High
        }
        Standing::Doubtful => !has_better,
        Standing::Excused => false,
    });
}

fn into_finding(entry: Entry) -> Finding {
    if entry.standing == Standing::Doubtful { entry.finding.unsure() } else { entry.finding }
}

/// Folds each finding into the first that shares one of its keys.
fn merge_by(
    findings: Vec<(usize, Finding)>,
    keys: fn(&Finding) -> Vec<String>,
    absorb: fn(&mut Finding, Finding),
) -> Vec<(usize, Finding)> {
    let mut merged: Vec<(usize, Finding)> = Vec::new();
    let mut known = HashMap::new();
    for (rank, finding) in findings {
        let keys = keys(&finding);
        let index = keys.iter().find_map(|key| known.get(key).copied()).unwrap_or(merged.len());
        known.extend(keys.into_iter().map(|key| (key, index)));
        match merged.get_mut(index) {
            Some((_, first)) => absorb(first, finding),
            None => merged.push((rank, finding)),
        }
    }
    merged
}

/// Runners spell one test differently in their output and in their summary.
fn test_identities(finding: &Finding) -> Vec<String> {
    let identity = |test: &crate::model::Test| match (
        test.name.split_once(".py::"),
        test.name.split_once("./").filter(|_| test.name.contains(" :: ")),
    ) {
        (Some((_, case)), _) => case.replace("::", "."),
        (_, Some((_, path))) if !test.is_shard() => {
            path.split_once('/').map_or(path, |(_, case)| case).replacen('/', ".", 1)
        }
        _ => test.name.clone(),
    };
    finding.tests.iter().map(identity).collect()
}

/// One broken assertion fails many tests.
fn shared_crash(finding: &Finding) -> Vec<String> {
    let is_crash =
        crate::text::starts_with_any(&finding.message, &["Assertion ", "UNREACHABLE", "LLVM ERROR", "crashed in "])
            && finding.message != "Assertion failed";
    Vec::from_iter(is_crash.then(|| {
        format!(
            "{} {:?}",
            finding.message,
            finding.location.as_ref().filter(|_| finding.message.starts_with("Assertion"))
        )
    }))
}

fn absorb_test(first: &mut Finding, mut later: Finding) {
    let says_more = first.location.is_none()
        && (later.location.is_some() || first.message == "failed" && later.message != "failed");
    if says_more {
        std::mem::swap(first, &mut later);
    }
    // pytest's summary has the full name, by which the test can be run.
    if later.tests[0].name.contains(".py::") && !first.tests[0].name.contains(".py::") {
        (first.tests, first.reproduce) = (later.tests.clone(), later.reproduce.take());
    }
    later.tests.retain(|test| !test.name.contains("test_") || test.name.contains("::"));
    absorb_repeat(first, later);
}

fn absorb_repeat(first: &mut Finding, later: Finding) {
    later.steps.into_iter().for_each(|step| push_new(&mut first.steps, step));
    later.tests.into_iter().for_each(|test| push_new(&mut first.tests, test));
    if first.outputs.len() < FAILED_EDGES {
        later.targets.into_iter().for_each(|target| push_new(&mut first.targets, target));
        later.outputs.into_iter().for_each(|output| push_new(&mut first.outputs, output));
    }
    first.reproduce = first.reproduce.take().or(later.reproduce);
    for (known, symbol) in first.symbols.iter_mut().zip(later.symbols).filter(|(known, symbol)| known.raw == symbol.raw)
    {
        symbol.referenced_from.into_iter().for_each(|place| push_new(&mut known.referenced_from, place));
        known.referenced_from.truncate(USES_PER_SYMBOL);
    }
}

/// Gives the finding its fingerprint, and a message that can stand alone.
fn completed(mut finding: Finding) -> Finding {
    finding.fingerprint = fingerprint(&finding);
    if let Some(symbol) = finding.symbols.first() {
        let noun = if finding.kind == Kind::DuplicateSymbol { "duplicate symbol" } else { "undefined symbol" };
        let what = if finding.symbols.len() == 1 {
            format!("{noun} {}", clipped(&symbol.name, 300))
        } else {
            counted(finding.symbols.len(), noun)
        };
        finding.message = finding.outputs.first().map_or(what.clone(), |output| format!("{what} in {output}"));
    } else if let Some(test) = finding.tests.first() {
        finding.message = format!("{}: {}", test.name, finding.message);
    }
    finding.steps.sort_unstable();
    finding.steps.dedup();
    finding
}
