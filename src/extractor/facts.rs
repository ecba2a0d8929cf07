//! Has the tools read the facts of what is finished. After this, no stage needs a tool's words.

use super::tools::helpers::{check_name, generic_reason, salience, source_text};
use crate::model::{Finding, FindingFacts, Report, cause_id, fingerprint};
use crate::parser::Tool;

/// Gives the report and its findings their facts, and each finding its identity.
pub fn complete(report: &mut Report) {
    read_report(report);
    report.findings.iter_mut().for_each(identify);
}

pub fn identify(finding: &mut Finding) {
    read_finding(finding);
    finding.fingerprint = fingerprint(finding);
    finding.cause_id = cause_id(finding);
    salience::rate(finding);
    finding.keep_passage_within_limits();
}

pub fn read_report(report: &mut Report) {
    salience::rate_last_lines(&mut report.last_lines);
    for dialect in Tool::dialects() {
        report.recovered_tests.iter_mut().for_each(dialect.read_test);
        (dialect.read_report)(report);
    }
}

pub fn read_finding(finding: &mut Finding) {
    // Facts are those of the failure's own lines, whatever else its passage holds.
    let key_lines = finding.key_lines().cloned().collect();
    let passage = std::mem::replace(&mut finding.evidence, key_lines);
    finding.facts = FindingFacts::default();
    check_name::read(finding);
    generic_reason::read(finding);
    source_text::read(finding);
    for dialect in Tool::dialects() {
        finding.tests.iter_mut().for_each(dialect.read_test);
        (dialect.read_finding)(finding);
    }
    finding.evidence = passage;
}
