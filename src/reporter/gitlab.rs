//! GitLab's Code Quality report.

use super::batch::{self, Failure};
use super::checkout::{Checkout, is_outside};
use super::{facts, inert, unread};
use crate::model::{Confidence, Diagnosis};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

pub fn issues(diagnosis: &Diagnosis, checkout: &Checkout) -> Vec<Value> {
    let failures = batch::failures(diagnosis);
    let mut issues = Vec::new();
    for (failure, fingerprint) in failures.iter().zip(Failure::unique_fingerprints(&failures)) {
        let mut description = failure.finding.map_or(facts::NO_CAUSE.to_owned(), facts::headline);
        let anchor = match checkout.position(failure) {
            // GitLab takes every path to be within the repository.
            Some(position) if is_outside(&position.path) => {
                description += &format!(" (at {}:{})", position.path, position.line);
                checkout.stand_in(failure)
            }
            Some(position) => position,
            None => checkout.stand_in(failure),
        };
        let is_sure = failure.finding.is_some_and(|finding| finding.confidence == Confidence::High);
        issues.push(json!({
            "description": inert(&description),
            "check_name": failure.id(),
            "fingerprint": fingerprint,
            "severity": if is_sure { "blocker" } else { "major" },
            "location": {"path": anchor.path, "lines": {"begin": anchor.line}},
        }));
    }
    for unread in &diagnosis.unread {
        let description = inert(&unread::sentence(unread));
        let anchor = checkout.whole_build();
        issues.push(json!({
            "fingerprint": format!("{}-{:016x}", unread::ID, xxh3_64(description.as_bytes())),
            "description": description,
            "check_name": unread::ID,
            "severity": "major",
            "location": {"path": anchor.path, "lines": {"begin": anchor.line}},
        }));
    }
    issues
}
