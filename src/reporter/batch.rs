//! The failures of a whole diagnosis, each once however many logs show it.

use super::facts::{plain, same_cause};
use super::inert;
use super::label::{Fact, Label};
use crate::model::{Diagnosis, Finding, Novelty, Report, Verdict};
use crate::text::{counted, listed, push_new};
use std::collections::HashMap;

/// Stands for the kind and the fingerprint of a failure without a finding.
const UNKNOWN_CAUSE: &str = "unknown-cause";
/// Inputs that an annotation names; it has room for few.
const MOST_INPUTS: usize = 5;
const MOST_PLACES: usize = 10;

/// One failure, and the inputs that show it. `finding` is `None` for a log that does not say why it failed.
pub struct Failure<'a> {
    pub report: &'a Report,
    pub finding: Option<&'a Finding>,
    pub inputs: Vec<&'a str>,
    /// After [`by_cause`]: the report's other findings of the same cause.
    pub repeats: Vec<&'a Finding>,
}

impl<'a> Failure<'a> {
    pub fn new(report: &'a Report, finding: Option<&'a Finding>) -> Self {
        Self { report, finding, inputs: vec![&report.input], repeats: Vec::new() }
    }

    pub fn id(&self) -> &'static str {
        self.finding.map_or(UNKNOWN_CAUSE, |finding| finding.kind.id())
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines = plain(self.report, self.finding);
        lines.extend(same_cause(&self.repeats, MOST_PLACES).map(|fact| inert(&fact.to_string())));
        if self.inputs.len() > 1 {
            lines.push(inert(&format!("in {} logs: {}", self.inputs.len(), listed(&self.inputs, MOST_INPUTS))));
        }
        lines
    }

    /// Unique within a diagnosis, although one message at two lines of a file has one fingerprint.
    pub fn unique_fingerprints(failures: &[Self]) -> Vec<String> {
        let mut counts: HashMap<&str, u32> = HashMap::new();
        let mut fingerprints = Vec::new();
        for failure in failures {
            let base = failure.finding.map_or(UNKNOWN_CAUSE, |finding| &finding.fingerprint);
            let count = counts.entry(base).or_default();
            *count += 1;
            fingerprints.push(if *count == 1 { base.to_owned() } else { format!("{base}-{count}") });
        }
        fingerprints
    }
}

/// `3 logs: a.log, b.log and 1 more`.
pub fn seen_in(inputs: &[&str], most: usize) -> Fact {
    Label::SeenIn.with(format!("{}: {}", counted(inputs.len(), "log"), listed(inputs, most)))
}

/// The first finding of each group, the commonest first.
fn causes(diagnosis: &Diagnosis) -> Vec<Failure<'_>> {
    let mut first_reports = HashMap::new();
    for report in &diagnosis.reports {
        if let Some(finding) = report.findings.first() {
            first_reports.entry(&finding.fingerprint).or_insert(report);
        }
    }
    let mut causes = Vec::new();
    for group in &diagnosis.groups {
        let Some(report) = first_reports.get(&group.fingerprint) else { continue };
        let inputs = group.inputs.iter().map(String::as_str).collect();
        causes.push(Failure { inputs, ..Failure::new(report, report.findings.first()) });
    }
    causes
}

/// Every distinct failure: the causes first, then the other findings of each log.
pub fn failures(diagnosis: &Diagnosis) -> Vec<Failure<'_>> {
    let mut failures = causes(diagnosis);
    // A fingerprint is shown from one report only, which may have it at several lines.
    let mut owners: HashMap<&str, &Report> = HashMap::new();
    for cause in &failures {
        if let Some(finding) = cause.finding {
            owners.insert(&finding.fingerprint, cause.report);
        }
    }
    let shown_as_cause = if diagnosis.groups.is_empty() { 0 } else { 1 };
    for report in &diagnosis.reports {
        if report.verdict != Verdict::Failed {
            continue;
        }
        if report.findings.is_empty() {
            failures.push(Failure::new(report, None));
        }
        for finding in report.findings.iter().skip(shown_as_cause) {
            let owner = *owners.entry(&finding.fingerprint).or_insert(report);
            if std::ptr::eq(owner, report) {
                failures.push(Failure::new(report, Some(finding)));
            }
        }
    }
    failures
}

/// One failure for each mistake, in the place of its first. What the baseline has stays apart from what is new.
pub fn by_cause(failures: Vec<Failure<'_>>) -> Vec<Failure<'_>> {
    let mut merged: Vec<Failure> = Vec::new();
    let mut positions = HashMap::new();
    for failure in failures {
        let Some(finding) = failure.finding else {
            merged.push(failure);
            continue;
        };
        let key = (finding.cause(), finding.baseline == Some(Novelty::Existing));
        let position = *positions.entry(key).or_insert(merged.len());
        match merged.get_mut(position) {
            None => merged.push(failure),
            Some(first) if std::ptr::eq(first.report, failure.report) => first.repeats.push(finding),
            Some(first) => failure.inputs.into_iter().for_each(|input| push_new(&mut first.inputs, input)),
        }
    }
    merged
}

/// The mistakes that the logs of a batch lead with, the commonest first.
pub fn leading_causes(diagnosis: &Diagnosis) -> Vec<Failure<'_>> {
    let mut causes = by_cause(causes(diagnosis));
    causes.sort_by_key(|cause| std::cmp::Reverse(cause.inputs.len()));
    for cause in &mut causes {
        let Some((first, later)) = cause.report.findings.split_first() else { continue };
        cause.repeats = later.iter().filter(|finding| finding.cause() == first.cause()).collect();
    }
    causes
}

/// `40 logs: 37 failed with 3 causes, 3 passed`.
pub fn tally(diagnosis: &Diagnosis) -> String {
    let mut failed = "failed".to_owned();
    if !diagnosis.groups.is_empty() {
        failed += &format!(" with {}", counted(leading_causes(diagnosis).len(), "cause"));
    }
    let mut parts = Vec::new();
    for (verdict, words) in [(Verdict::Failed, &*failed), (Verdict::Passed, "passed"), (Verdict::Unknown, "unknown")] {
        let count = diagnosis.reports.iter().filter(|report| report.verdict == verdict).count();
        if count > 0 {
            parts.push(format!("{count} {words}"));
        }
    }
    format!("{}: {}", counted(diagnosis.reports.len(), "log"), parts.join(", "))
}

/// The logs of a batch that are in no group and are not plain passes.
pub fn ungrouped(diagnosis: &Diagnosis, most: usize) -> Vec<Fact> {
    let mut without_cause = Vec::new();
    let mut unknown = Vec::new();
    let mut untested = Vec::new();
    for report in &diagnosis.reports {
        match report.verdict {
            Verdict::Failed if report.findings.is_empty() => without_cause.push(&report.input),
            Verdict::Unknown => unknown.push(&report.input),
            Verdict::Passed if report.tested_nothing() => untested.push(&report.input),
            _ => {}
        }
    }
    let mut facts = Vec::new();
    Label::NoCause.add_to(&mut facts, listed(&without_cause, most));
    Label::Unknown.add_to(&mut facts, listed(&unknown, most));
    Label::Untested.add_to(&mut facts, listed(&untested, most));
    facts
}
