//! GitLab's Code Quality report.

use super::batch::{self, Failure};
use super::{facts, inert};
use crate::model::{Confidence, Diagnosis};
use serde_json::{Value, json};

pub fn issues(diagnosis: &Diagnosis) -> Vec<Value> {
    let failures = batch::failures(diagnosis);
    let issue = |(failure, fingerprint): (&Failure, String)| {
        let (path, line, _) = facts::anchor(failure.report, failure.finding);
        let is_sure = failure.finding.is_some_and(|finding| finding.confidence == Confidence::High);
        json!({
            "description": inert(&failure.finding.map_or(facts::NO_CAUSE.to_owned(), facts::headline)),
            "check_name": failure.id(),
            "fingerprint": fingerprint,
            "severity": if is_sure { "blocker" } else { "major" },
            "location": {"path": path, "lines": {"begin": line}},
        })
    };
    failures.iter().zip(Failure::unique_fingerprints(&failures)).map(issue).collect()
}
