//! The failures of a whole diagnosis, each once however many logs show it.

use super::facts::{plain, same_cause};
use super::inert;
use super::label::{Fact, Label};
use crate::model::{Cause, Diagnosis, Finding, Novelty, Report, Verdict};
use crate::support::text::{counted, listed};
use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

/// Stands for the kind and the fingerprint of a failure without a finding.
const UNKNOWN_CAUSE: &str = "unknown-cause";
/// Inputs that an annotation names; it has room for few.
const MOST_INPUTS: usize = 5;
const MOST_PLACES: usize = 10;

/// One failure, and the inputs that show it. `finding` is `None` for a log that does not say why it failed.
pub struct Failure<'a> {
    pub report: &'a Report,
    pub finding: Option<&'a Finding>,
    pub inputs: Vec<Cow<'a, str>>,
    /// After [`by_cause`]: the report's other findings of the same cause.
    pub repeats: Vec<&'a Finding>,
}

impl<'a> Failure<'a> {
    pub fn new(report: &'a Report, finding: Option<&'a Finding>) -> Self {
        Self { report, finding, inputs: vec![entry_name(report)], repeats: Vec::new() }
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

    /// For the formats that have links: the logs that show it, and the page of the one that stands for them.
    pub fn whereabouts(&self, most: usize) -> Vec<Fact> {
        let url = self.report.build.url.as_ref();
        let mut facts = Vec::new();
        if self.inputs.iter().any(|input| url.is_none_or(|url| url != input)) {
            facts.push(seen_in(&self.inputs, most));
        }
        facts.extend(url.map(|url| Label::Build.with(url)));
        facts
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

/// A mail's number in its mailbox says less than its builder and its day.
fn entry_name(report: &Report) -> Cow<'_, str> {
    let build = &report.build;
    let (Some(builder), Some(started)) = (&build.builder, &build.started) else { return Cow::from(&report.input) };
    if build.url.as_ref() == Some(&report.input) {
        return Cow::from(&report.input);
    }
    let number = build.number.map_or(String::new(), |number| format!(" #{number}"));
    format!("{builder}{number} ({})", started.split('T').next().unwrap_or(started)).into()
}

/// `3 logs: a.log, b.log and 1 more`.
pub fn seen_in(inputs: &[Cow<str>], most: usize) -> Fact {
    Label::SeenIn.with(format!("{}: {}", counted(inputs.len(), "log"), listed(inputs, most)))
}

/// One fingerprint may stand for two mistakes, in files of one name.
fn identity(finding: &Finding) -> (&str, &str) {
    (&finding.fingerprint, finding.cause_id.as_str())
}

/// Every distinct failure: those that logs lead with, the commonest first, and then the other findings of each log.
pub fn failures(diagnosis: &Diagnosis) -> Vec<Failure<'_>> {
    let failed = || diagnosis.reports.iter().filter(|report| report.verdict == Verdict::Failed);
    let mut failures: Vec<Failure> = Vec::new();
    // A failure is shown from one report only, which may have it at several lines.
    let mut owners = HashMap::new();
    for (report, first) in failed().filter_map(|report| Some((report, report.findings.first()?))) {
        let (_, position) = *owners.entry(identity(first)).or_insert((report, failures.len()));
        match failures.get_mut(position) {
            Some(earlier) => earlier.inputs.push(entry_name(report)),
            None => failures.push(Failure::new(report, Some(first))),
        }
    }
    failures.sort_by_cached_key(|failure| std::cmp::Reverse(failure.inputs.len()));
    for report in failed() {
        if report.findings.is_empty() {
            failures.push(Failure::new(report, None));
        }
        for finding in report.findings.iter().skip(1) {
            let (owner, _) = *owners.entry(identity(finding)).or_insert((report, 0));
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
        let key = (finding.cause_id.as_str(), finding.baseline == Some(Novelty::Existing));
        let position = *positions.entry(key).or_insert(merged.len());
        match merged.get_mut(position) {
            None => merged.push(failure),
            Some(first) if std::ptr::eq(first.report, failure.report) => first.repeats.push(finding),
            Some(first) => first.inputs.extend(failure.inputs),
        }
    }
    for failure in &mut merged {
        let mut named = HashSet::new();
        failure.inputs.retain(|input| named.insert(input.clone()));
    }
    merged
}

/// A cause as one of its findings shows it, with that report's other findings of it.
pub fn of_cause<'d>(diagnosis: &'d Diagnosis, cause: &'d Cause) -> Option<Failure<'d>> {
    let (report, finding) = diagnosis.example_of(cause)?;
    let is_repeat = |other: &&Finding| !std::ptr::eq(*other, finding) && cause.ids().any(|id| id == other.cause_id);
    let mut reports: Vec<usize> = cause.sightings.iter().map(|sighting| sighting.report).collect();
    reports.sort_unstable();
    reports.dedup();
    let inputs = reports.into_iter().map(|index| entry_name(&diagnosis.reports[index])).collect();
    Some(Failure {
        report,
        finding: Some(finding),
        inputs,
        repeats: report.findings.iter().filter(is_repeat).collect(),
    })
}

/// The reports that tell how things stand: with `--history`, each builder's latest.
pub fn present(diagnosis: &Diagnosis) -> Vec<&Report> {
    if diagnosis.timelines.is_empty() {
        return diagnosis.reports.iter().collect();
    }
    diagnosis.timelines.iter().filter_map(|timeline| Some(&diagnosis.reports[timeline.runs.last()?.report])).collect()
}

/// A pass needs a log that shows it, and no input that was not read.
pub fn verdict(diagnosis: &Diagnosis) -> Verdict {
    let reports = present(diagnosis);
    let has = |verdict| reports.iter().any(|report| report.verdict == verdict);
    if has(Verdict::Failed) {
        Verdict::Failed
    } else if has(Verdict::Unknown) || !has(Verdict::Passed) || !diagnosis.unread.is_empty() {
        Verdict::Unknown
    } else {
        Verdict::Passed
    }
}

/// The report that can stand for the whole diagnosis.
pub fn only_log(diagnosis: &Diagnosis) -> Option<&Report> {
    let [report] = &diagnosis.reports[..] else { return None };
    (diagnosis.timelines.is_empty() && report.verdict == verdict(diagnosis)).then_some(report)
}

/// `40 logs: 37 failed with 3 causes, 3 passed`, or `60 runs of 12 builders: 9 red now, 3 green; 5 causes`.
pub fn tally(diagnosis: &Diagnosis) -> String {
    match diagnosis.unread.len() {
        _ if diagnosis.reports.is_empty() => "no log was read".to_owned(),
        0 => tally_of_logs(diagnosis),
        count => format!("{}; {} unread", tally_of_logs(diagnosis), counted(count, "input")),
    }
}

fn tally_of_logs(diagnosis: &Diagnosis) -> String {
    let (reports, causes) = (present(diagnosis), counted(diagnosis.causes.len(), "cause"));
    let counts = |failed: &str, passed: &str| {
        let mut parts = Vec::new();
        for (verdict, words) in [(Verdict::Failed, failed), (Verdict::Passed, passed), (Verdict::Unknown, "unknown")] {
            let count = reports.iter().filter(|report| report.verdict == verdict).count();
            if count > 0 {
                parts.push(format!("{count} {words}"));
            }
        }
        parts.join(", ")
    };
    if !diagnosis.timelines.is_empty() {
        let (runs, builders) = (counted(diagnosis.reports.len(), "run"), counted(reports.len(), "builder"));
        return format!("{runs} of {builders}: {}; {causes}", counts("red now", "green"));
    }
    let failed = if diagnosis.causes.is_empty() { "failed".to_owned() } else { format!("failed with {causes}") };
    format!("{}: {}", counted(reports.len(), "log"), counts(&failed, "passed"))
}

/// The logs of a batch that are in no group and are not plain passes.
pub fn ungrouped(diagnosis: &Diagnosis, most: usize) -> Vec<Fact> {
    let mut without_cause = Vec::new();
    let mut unknown = Vec::new();
    let mut untested = Vec::new();
    for report in present(diagnosis) {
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
