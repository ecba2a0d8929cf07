//! SARIF 2.1.0, with the fields that GitHub's code scanning requires.

use super::batch::{self, Failure};
use super::facts;
use crate::model::Diagnosis;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use std::collections::BTreeMap;

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn document(diagnosis: &Diagnosis) -> Value {
    let failures = batch::failures(diagnosis);
    let mut rules = BTreeMap::new();
    let mut results = Vec::new();
    for (failure, fingerprint) in failures.iter().zip(Failure::unique_fingerprints(&failures)) {
        rules.entry(failure.id()).or_insert_with(|| rule(failure));
        results.push(result(failure, &fingerprint));
    }
    let rules: Vec<Value> = rules.into_values().collect();
    let driver = json!({"name": "buildtriage", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results}],
    })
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

fn result(failure: &Failure, fingerprint: &str) -> Value {
    let facts::Anchor { path, line, column } = facts::anchor(failure.report, failure.finding);
    let column = u64::from(column.unwrap_or(1));
    // In a SARIF message, `[text](target)` is a link.
    let message = failure.lines().join("\n").replace("](", "] (");
    json!({
        "ruleId": failure.id(),
        "level": "error",
        "message": {"text": message},
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": utf8_percent_encode(&path, ESCAPED_IN_PATH).to_string()},
            "region": {"startLine": line, "startColumn": column, "endLine": line, "endColumn": column + 1},
        }}],
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
    })
}
