//! Helpers for the tests of tools and of the judge.

use super::{Extractor, Options};
use crate::model::{Finding, Kind, Report, Verdict};

pub fn scan(log: &str) -> Report {
    let options = Options { keeps_passed_over: true, ..Options::default() };
    let mut extractor = Extractor::new(&options);
    extractor.read(&mut log.as_bytes()).unwrap();
    extractor.finish(Verdict::Unknown)
}

/// The report of `output` in a step that failed.
pub fn failed(output: &str) -> Report {
    scan(&format!("{output}\nprogram finished with exit code 1\n"))
}

/// The first finding of `output` in a step that failed.
#[track_caller]
pub fn cause(output: &str, kind: Kind, log_line: u64) -> Finding {
    let finding = failed(output).findings.into_iter().next().expect("a finding");
    assert_eq!((finding.kind, finding.log_line), (kind, log_line), "{finding:#?}");
    finding
}

#[track_caller]
pub fn harmless(output: &str) {
    let report = scan(output);
    assert!(report.verdict != Verdict::Failed && report.findings.is_empty(), "{report:#?}");
}

/// The line of each finding, the best first.
pub fn lines_of(report: &Report) -> Vec<u64> {
    report.findings.iter().map(|finding| finding.log_line).collect()
}

pub fn place(finding: &Finding) -> String {
    finding.location.as_ref().expect("a location").to_string()
}

pub fn test_names(finding: &Finding) -> Vec<&str> {
    finding.tests.iter().map(|test| test.name.as_str()).collect()
}

pub fn recovered_names(log: &str) -> Vec<String> {
    scan(log).recovered_tests.into_iter().map(|test| test.name).collect()
}

/// The command to reproduce the first finding of `output` in a step that failed.
pub fn command(output: &str) -> Option<String> {
    let mut report = failed(output);
    crate::explain::Explainer::default().explain(&mut report, &crate::explain::Baseline::default(), None);
    report.findings.remove(0).reproduce
}
