//! SARIF 2.1.0, with the fields that GitHub's code scanning requires.

use super::batch::{self, Failure};
use super::{Checkout, facts, unread};
use crate::model::{Diagnosis, Unread};
use crate::support::text::is_absolute;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use std::collections::BTreeMap;

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn document(diagnosis: &Diagnosis, checkout: &Checkout) -> Value {
    let failures = batch::failures(diagnosis);
    let mut rules = BTreeMap::new();
    let mut results = Vec::new();
    for (failure, fingerprint) in failures.iter().zip(Failure::unique_fingerprints(&failures)) {
        rules.entry(failure.id()).or_insert_with(|| rule(failure));
        results.push(result(failure, &fingerprint, checkout));
    }
    let rules: Vec<Value> = rules.into_values().collect();
    let driver = json!({"name": "buildtriage", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    let has_results = !results.is_empty();
    let mut run = json!({"tool": {"driver": driver}, "results": results});
    if !diagnosis.unread.is_empty() {
        // A successful run without results says that all is well.
        let notifications: Vec<Value> = diagnosis.unread.iter().map(notification).collect();
        run["invocations"] = json!([{"executionSuccessful": has_results, "toolExecutionNotifications": notifications}]);
    }
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [run],
    })
}

fn notification(unread: &Unread) -> Value {
    json!({"descriptor": {"id": unread::ID}, "level": "error", "message": message(&unread::sentence(unread))})
}

/// In a SARIF message, `[text](target)` is a link and `{0}` a placeholder.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", "] (").replace('{', "{{").replace('}', "}}")})
}

/// SARIF's "rule" is our kind of failure.
fn rule(failure: &Failure) -> Value {
    let id = failure.id();
    let label = failure.finding.map_or("unknown cause", |finding| finding.kind.label());
    json!({
        "id": id,
        "shortDescription": {"text": label},
        "fullDescription": {"text": format!("The build's log shows a failure of the kind {id}.")},
        "help": {"text": "The result's message quotes the log and gives any hints."},
    })
}

fn result(failure: &Failure, fingerprint: &str, checkout: &Checkout) -> Value {
    let facts::Anchor { path, line, column } = checkout.position(failure).unwrap_or_else(|| checkout.stand_in(failure));
    let column = u64::from(column.unwrap_or(1));
    json!({
        "ruleId": failure.id(),
        "level": "error",
        "message": message(&failure.lines().join("\n")),
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": uri(&path)},
            "region": {"startLine": line, "startColumn": column, "endLine": line, "endColumn": column + 1},
        }}],
        // GitHub's upload adds `primaryLocationLineHash`, and warns of one that it did not compute.
        "partialFingerprints": {"buildtriage/v1": fingerprint},
    })
}

/// Relative to the repository, or else a `file:` URI.
fn uri(path: &str) -> String {
    let encoded = utf8_percent_encode(path, ESCAPED_IN_PATH).to_string();
    if path.starts_with('/') {
        format!("file://{encoded}")
    } else if is_absolute(path) {
        // The colon is a drive's.
        format!("file:///{}", encoded.replacen("%3A", ":", 1))
    } else {
        encoded
    }
}
