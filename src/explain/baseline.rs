//! Tells new failures from those that a log from before the change has too. Only a specific match counts.

use super::diff::ChangedCommit;
use crate::model::{Build, Finding, Novelty, Report, Sighting, Verdict};
use crate::support::text::push_new;
use std::collections::{HashMap, HashSet};

/// A folder of baselines could otherwise bury the report in warnings.
const MOST_WARNINGS: usize = 3;

const DOUBT: &str = ", perhaps for another reason";

/// The reports from before the change, indexed once for any number of logs.
#[derive(Default)]
pub struct Baseline {
    reports: Vec<Report>,
    by_key: HashMap<String, Vec<Sighting>>,
    /// The inputs that show neither a pass nor a cause.
    silent: Vec<String>,
}

/// The matches that findings of one report have taken, each as its key and its position in that key's list.
type Used = HashSet<(String, usize)>;

impl Baseline {
    pub fn new(reports: Vec<Report>) -> Self {
        let mut by_key: HashMap<String, Vec<Sighting>> = HashMap::new();
        let mut first_reports = HashMap::new();
        for (index, report) in reports.iter().enumerate() {
            for (rank, finding) in report.findings.iter().enumerate() {
                // Many logs have the very same finding, and the first of them stands for all.
                let evidence: Vec<&str> = finding.key_lines().map(|line| line.text.as_str()).collect();
                let identity = (finding.repeat_key(), &finding.message, evidence);
                if *first_reports.entry(identity).or_insert(index) == index {
                    for key in finding.baseline_keys() {
                        by_key.entry(key).or_default().push(Sighting { report: index, finding: rank });
                    }
                }
            }
        }
        let silent = reports.iter().filter(|report| report.findings.is_empty() && report.verdict != Verdict::Passed);
        let silent = silent.take(MOST_WARNINGS).map(|report| report.input.clone()).collect();
        Self { reports, by_key, silent }
    }

    pub fn is_empty(&self) -> bool {
        self.reports.is_empty()
    }

    fn at(&self, Sighting { report, finding }: Sighting) -> (&Report, &Finding) {
        (&self.reports[report], &self.reports[report].findings[finding])
    }
}

/// What the baseline says of a change's part in one finding.
#[derive(PartialEq)]
pub enum Precedent {
    None,
    /// A run from before the change passed.
    Passed,
    /// It failed for the same reason before the change.
    Same,
    /// The baseline has the failure and still does not clear the change; this says why.
    Doubtful(String),
}

/// Marks the findings, and returns a precedent for each. `commits` are those that the user gave as the change.
pub fn compare(
    findings: &mut [Finding],
    own: &mut Report,
    baseline: &Baseline,
    commits: &[ChangedCommit],
) -> Vec<Precedent> {
    if baseline.is_empty() || findings.is_empty() {
        // A stored report keeps the marks of its own comparison.
        let stored = |finding: &Finding| finding.baseline_match.as_ref().is_some_and(|place| !place.ends_with(DOUBT));
        return findings
            .iter()
            .map(|finding| if stored(finding) { Precedent::Same } else { Precedent::None })
            .collect();
    }
    for input in &baseline.silent {
        let warning =
            format!("the baseline {input} shows neither a pass nor a cause, so a finding marked new may not be");
        push_new(&mut own.warnings, warning);
    }
    let has_passed_before = baseline.reports.iter().any(|report| {
        report.verdict == Verdict::Passed && !report.tested_nothing() && flaw(report, &own.build, commits).is_none()
    });
    let mut used = Used::new();
    let precedent = |finding: &mut Finding| match mark(finding, &own.build, commits, baseline, &mut used) {
        Precedent::None if has_passed_before => Precedent::Passed,
        precedent => precedent,
    };
    findings.iter_mut().map(precedent).collect()
}

/// What shows that a report is not from before the change.
fn flaw(report: &Report, later: &Build, commits: &[ChangedCommit]) -> Option<&'static str> {
    let is_of_change = |revision: &String| commits.iter().any(|commit| commit.commit.is_at(revision));
    let own_commit =
        report.build.revision.as_ref().is_some_and(is_of_change).then_some("is of a commit of this change");
    report.build.why_not_before(later).or(own_commit)
}

fn mark(
    finding: &mut Finding,
    build: &Build,
    commits: &[ChangedCommit],
    baseline: &Baseline,
    used: &mut Used,
) -> Precedent {
    let Some(Match { report, old, has_same_reason }) =
        take_match(baseline, used, finding).filter(|_| finding.is_specific())
    else {
        finding.baseline = Some(Novelty::New);
        finding.baseline_match = None;
        return Precedent::None;
    };
    let caveat = if has_same_reason { "" } else { DOUBT };
    finding.baseline = Some(Novelty::Existing);
    finding.baseline_match = Some(format!("{} has it at line {}{caveat}", report.input, old.log_line));
    match flaw(report, build, commits) {
        Some(flaw) => Precedent::Doubtful(format!("the baseline that has it too {flaw}")),
        None if has_same_reason => Precedent::Same,
        None => Precedent::Doubtful("the logs do not show that it failed for the same reason before".into()),
    }
}

struct Match<'b> {
    report: &'b Report,
    old: &'b Finding,
    /// The logs show it. A failure that they show to have another reason is no match.
    has_same_reason: bool,
}

/// The match of the finding's first key, if every key has one.
fn take_match<'b>(baseline: &'b Baseline, used: &mut Used, finding: &Finding) -> Option<Match<'b>> {
    let mut first: Option<Match> = None;
    for key in finding.baseline_keys() {
        let candidates = baseline.by_key.get(&key)?;
        let with_reason = |sameness| {
            (0..candidates.len()).find(|index| {
                let (_, old) = baseline.at(candidates[*index]);
                !used.contains(&(key.clone(), *index))
                    && finding.is_at_same_place(old)
                    && finding.has_reason_of(old) == sameness
            })
        };
        let sure = with_reason(Some(true));
        let index = sure.or_else(|| with_reason(None))?;
        let (report, old) = baseline.at(candidates[index]);
        first.get_or_insert(Match { report, old, has_same_reason: true }).has_same_reason &= sure.is_some();
        // A match is used up, so that a second error like an old one is still new.
        if finding.symbols.is_empty() {
            used.insert((key, index));
        }
    }
    first
}
