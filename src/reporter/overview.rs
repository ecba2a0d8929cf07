//! Counts that put many failed tests, or many findings of a linter, in a few lines.

use super::label::{Fact, Label};
use crate::model::{Finding, Report, Test};
use crate::support::text::{counted, listed};
use std::cmp::Reverse;
use std::collections::HashMap;

/// Fewer are shown in full anyway.
const MANY: usize = 3;
const MOST_LISTED: usize = 3;

pub fn of(report: &Report) -> Vec<Fact> {
    let mut facts = Vec::new();
    add_tests(&mut facts, report);
    let checks = commonest(report.findings.iter().filter_map(|finding| finding.facts.check.as_deref()));
    let with_check: usize = checks.iter().map(|(_, count)| count).sum();
    if with_check >= MANY {
        Label::ByCheck.add_to(&mut facts, rows(&checks, "other check"));
    }
    facts
}

fn add_tests(facts: &mut Vec<Fact>, report: &Report) {
    let failures: Vec<&Finding> = report.findings.iter().filter(|finding| !finding.tests.is_empty()).collect();
    // A summary that counts fewer is not about all of them.
    let summary = report.test_count.filter(|count| count.failed as usize >= failures.len());
    if failures.is_empty() || summary.map_or(failures.len(), |count| count.failed as usize) < MANY {
        return;
    }
    facts.push(Label::Tests.with(match summary {
        Some(count) => format!("{} of {} failed", count.failed, count.total),
        None => format!("{} failed", failures.len()),
    }));
    let reasons = commonest(failures.iter().map(|finding| finding.reason()));
    Label::ByReason.add_to(facts, rows(&reasons, "other reason"));
    let folders: Vec<&str> = failures.iter().filter_map(|finding| folder_of(&finding.tests[0])).collect();
    if folders.len() == failures.len() && folders.len() > 1 {
        facts.push(Label::ByFolder.with(by_folder(folders.into_iter())));
    }
}

/// A row for each of the commonest, and one for the rest. Nothing if the findings below say as much.
fn rows(counts: &[(&str, usize)], noun: &str) -> String {
    let shared = counts.iter().take(MOST_LISTED).take_while(|(_, count)| *count > 1).count();
    if shared == 0 || counts.len() == 1 {
        return String::new();
    }
    let (shared, others) = counts.split_at(shared);
    let mut rows: Vec<String> = shared.iter().map(|(text, count)| format!("{count} × {text}")).collect();
    if !others.is_empty() {
        let findings: usize = others.iter().map(|(_, count)| count).sum();
        rows.push(format!("{findings} with {}", counted(others.len(), noun)));
    }
    rows.join("\n")
}

/// Of a test that is named by its file.
fn folder_of(test: &Test) -> Option<&str> {
    let path = test.file.as_ref()?;
    match path.rsplit_once('/') {
        Some((folder, _)) => Some(folder),
        None => path.contains('.').then_some(""),
    }
}

/// `30 in mlir/, 1 at the top`. The top's name is empty.
pub fn by_folder<'a>(folders: impl Iterator<Item = &'a str>) -> String {
    let mut shares = Vec::new();
    for (folder, count) in commonest(folders) {
        shares.push(if folder.is_empty() { format!("{count} at the top") } else { format!("{count} in {folder}/") });
    }
    listed(&shares, MOST_LISTED)
}

/// Each distinct text with its count, and in alphabetical order among equals.
fn commonest<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<(&'a str, usize)> {
    let mut counts = HashMap::new();
    for text in texts {
        *counts.entry(text).or_insert(0) += 1;
    }
    let mut counts: Vec<(&str, usize)> = counts.into_iter().collect();
    counts.sort_by_cached_key(|(text, count)| (Reverse(*count), *text));
    counts
}
