//! GitLab's Code Quality report.

use super::batch::{self, Failure};
use super::{facts, inert};
use crate::model::{Confidence, Diagnosis};
use serde_json::{Value, json};

pub fn issues(diagnosis: &Diagnosis) -> Vec<Value> {
    let failures = batch::failures(diagnosis);
    let mut issues = Vec::new();
    for (failure, fingerprint) in failures.iter().zip(Failure::unique_fingerprints(&failures)) {
        let anchor = facts::anchor(failure.report, failure.finding);
        let is_sure = failure.finding.is_some_and(|finding| finding.confidence == Confidence::High);
        issues.push(json!({
            "description": inert(&failure.finding.map_or(facts::NO_CAUSE.to_owned(), facts::headline)),
            "check_name": failure.id(),
            "fingerprint": fingerprint,
            "severity": if is_sure { "blocker" } else { "major" },
            "location": {"path": anchor.path, "lines": {"begin": anchor.line}},
        }));
    }
    issues
}
