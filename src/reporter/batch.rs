//! The failures of a whole diagnosis, each once however many logs show it.

use super::facts::{Fact, plain};
use crate::model::{Diagnosis, Finding, Report, Verdict};
use crate::text::{counted, listed};

/// One failure, and the inputs that show it. `finding` is `None` for a log that does not say why it failed.
pub struct Failure<'a> {
    pub report: &'a Report,
    pub finding: Option<&'a Finding>,
    pub inputs: Vec<&'a str>,
}

impl Failure<'_> {
    pub fn id(&self) -> &'static str {
        self.finding.map_or("unknown-cause", |finding| finding.kind.id())
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines = plain(self.report, self.finding);
        lines.extend(
            (self.inputs.len() > 1)
                .then(|| super::inert(&format!("in {} logs: {}", self.inputs.len(), listed(&self.inputs, 5)))),
        );
        lines
    }

    /// Unique within a diagnosis, although one message at two lines of a file has one fingerprint.
    pub fn unique_fingerprints(failures: &[Self]) -> Vec<String> {
        let mut seen = std::collections::HashMap::new();
        let unique = |failure: &Self| {
            let base = failure.finding.map_or("unknown-cause", |finding| &finding.fingerprint).to_owned();
            let count: &mut u32 = seen.entry(base.clone()).or_default();
            *count += 1;
            if *count == 1 { base } else { format!("{base}-{count}") }
        };
        failures.iter().map(unique).collect()
    }
}

/// The first finding of each group, the commonest first.
pub fn causes(diagnosis: &Diagnosis) -> Vec<Failure<'_>> {
    let mut first_reports = std::collections::HashMap::new();
    for report in diagnosis.reports.iter().rev() {
        first_reports.extend(report.findings.first().map(|finding| (&finding.fingerprint, report)));
    }
    let groups = diagnosis.groups.iter().filter_map(|group| Some((group, *first_reports.get(&group.fingerprint)?)));
    groups
        .map(|(group, report)| Failure {
            report,
            finding: report.findings.first(),
            inputs: group.inputs.iter().map(String::as_str).collect(),
        })
        .collect()
}

/// Every distinct failure: the causes first, then the other findings of each log.
pub fn failures(diagnosis: &Diagnosis) -> Vec<Failure<'_>> {
    let mut failures = causes(diagnosis);
    let mut known: std::collections::HashMap<&str, &Report> =
        failures.iter().filter_map(|cause| Some((cause.finding?.fingerprint.as_str(), cause.report))).collect();
    for report in diagnosis.reports.iter().filter(|report| report.verdict == Verdict::Failed) {
        let others = report.findings.iter().skip(usize::from(!diagnosis.groups.is_empty()));
        let findings: Vec<_> = others
            .filter(|finding| std::ptr::eq(*known.entry(&finding.fingerprint).or_insert(report), report))
            .map(Some)
            .chain(report.findings.is_empty().then_some(None))
            .collect();
        failures.extend(findings.into_iter().map(|finding| Failure { report, finding, inputs: vec![&report.input] }));
    }
    failures
}

/// `40 logs: 37 failed with 3 causes, 3 passed`.
pub fn tally(diagnosis: &Diagnosis) -> String {
    let count = |verdict| diagnosis.reports.iter().filter(|report| report.verdict == verdict).count();
    let causes = if diagnosis.groups.is_empty() {
        String::new()
    } else {
        format!(" with {}", counted(diagnosis.groups.len(), "cause"))
    };
    let parts = [
        (count(Verdict::Failed), format!("failed{causes}")),
        (count(Verdict::Passed), "passed".into()),
        (count(Verdict::Unknown), "unknown".into()),
    ];
    let parts: Vec<String> =
        parts.into_iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!("{count} {word}")).collect();
    format!("{}: {}", counted(diagnosis.reports.len(), "log"), parts.join(", "))
}

/// The logs of a batch that are in no group and are not plain passes.
pub fn ungrouped(diagnosis: &Diagnosis, most: usize) -> Vec<Fact> {
    let names = |keep: &dyn Fn(&Report) -> bool| {
        listed(
            &diagnosis.reports.iter().filter(|report| keep(report)).map(|report| &report.input).collect::<Vec<_>>(),
            most,
        )
    };
    let facts = [
        ("no cause", names(&|report| report.verdict == Verdict::Failed && report.findings.is_empty())),
        ("unknown", names(&|report| report.verdict == Verdict::Unknown)),
        ("untested", names(&Report::tested_nothing)),
    ];
    facts.into_iter().filter(|(_, names)| !names.is_empty()).collect()
}
