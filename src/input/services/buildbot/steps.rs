//! Which steps made a build fail.

use super::master::{WARNINGS, verdict};
use crate::model::Verdict;
use serde_json::Value;

/// The API does not give a step's `flunkOnFailure` or `flunkOnWarnings`. But a build's summary is made of the summaries
/// of the steps that count, so those that it leaves out were forgiven.
pub fn that_failed(build: &Value, steps: &[Value]) -> Vec<Value> {
    if verdict(build) == Verdict::Passed {
        return Vec::new();
    }
    let summary = |record: &Value| record["state_string"].as_str().unwrap_or_default().to_owned();
    let has_failed = |step: &&Value| verdict(step) == Verdict::Failed;
    let has_warned = |step: &&Value| step["results"] == WARNINGS;
    let mut unexplained = summary(build);
    let mut named = Vec::new();
    // In turn, since two steps may have one summary.
    for step in steps.iter().rev().filter(|step| has_failed(step) || has_warned(step)) {
        if let Some(start) = unexplained.rfind(&summary(step)).filter(|_| !summary(step).is_empty()) {
            unexplained.replace_range(start..start + summary(step).len(), "");
            named.insert(0, step);
        }
    }
    // What is left is the word for the result, unless a step words its part of the summary itself.
    let is_explained = !named.is_empty() && unexplained.split_whitespace().count() <= 1;
    let candidates = if is_explained { named } else { steps.iter().collect() };
    let failed: Vec<Value> = candidates.iter().copied().filter(has_failed).cloned().collect();
    if failed.is_empty() && verdict(build) == Verdict::Failed {
        return candidates.into_iter().filter(has_warned).cloned().collect();
    }
    failed
}
