//! Makes a report of schema 1 what this release would have written. No other code knows of older reports.

use crate::extractor::{facts, fault_of};
use crate::model::{Finding, Report, cause_id, fingerprint};
use crate::parser::Tool;
use crate::redact::MARK;

pub fn migrate(report: &mut Report) {
    facts::read_report(report);
    for finding in &mut report.findings {
        for dialect in Tool::dialects() {
            (dialect.upgrade)(finding);
        }
        finding.fault = finding.fault.or_else(|| fault_of(finding));
        if finding.rule.is_empty() && finding.why.is_empty() {
            finding.why.push("not recorded in this report".to_owned());
        }
        facts::read_finding(finding);
        renew_identity(finding);
    }
}

/// An identity is made from the log's own text. It stays where the report has lost a part of that.
fn renew_identity(finding: &mut Finding) {
    let has_lost_words = finding.message.contains(MARK);
    if !has_lost_words {
        finding.fingerprint = fingerprint(finding);
    }
    let id = cause_id(finding);
    // A stored path has been made relative, which may have changed the folder that it names.
    let rests_on_path = id != cause_id(&Finding { location: None, ..finding.clone() });
    if finding.cause_id.is_empty() || !has_lost_words && !rests_on_path {
        finding.cause_id = id;
    }
}
