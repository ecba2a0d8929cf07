//! Tells new failures from those that a log from before the change has too. Only a specific match counts.

use crate::model::{Finding, Novelty, Report, Verdict};
use crate::text::push_new;
use std::collections::HashMap;

/// A folder of baselines could otherwise bury the report in warnings.
const MOST_WARNINGS: usize = 3;

/// The baseline's findings by their keys.
type Earlier<'b> = HashMap<String, Vec<(&'b Report, &'b Finding)>>;

pub fn compare(findings: &mut [Finding], baseline: &[Report], warnings: &mut Vec<String>) {
    if baseline.is_empty() || findings.is_empty() {
        return;
    }
    let silent = baseline.iter().filter(|report| report.findings.is_empty() && report.verdict != Verdict::Passed);
    for report in silent.take(MOST_WARNINGS) {
        let input = &report.input;
        let warning =
            format!("the baseline {input} shows neither a pass nor a cause, so a finding marked new may not be");
        push_new(warnings, warning);
    }
    let mut earlier = Earlier::new();
    for report in baseline {
        for finding in &report.findings {
            for key in finding.baseline_keys() {
                earlier.entry(key).or_default().push((report, finding));
            }
        }
    }
    for finding in findings {
        match take_match(&mut earlier, finding) {
            Some((report, old)) if finding.is_specific() => {
                finding.baseline = Some(Novelty::Existing);
                finding.baseline_match = Some(format!("{} has it at line {}", report.input, old.log_line));
            }
            _ => {
                finding.baseline = Some(Novelty::New);
                finding.baseline_match = None;
            }
        }
    }
}

/// The match of the finding's first key, if every key has one.
fn take_match<'b>(earlier: &mut Earlier<'b>, finding: &Finding) -> Option<(&'b Report, &'b Finding)> {
    let mut first = None;
    for key in finding.baseline_keys() {
        let candidates = earlier.get_mut(&key)?;
        let index = candidates.iter().position(|(_, old)| finding.is_at_same_place(old))?;
        first.get_or_insert(candidates[index]);
        // A match is used up, so that a second error like an old one is still new.
        if finding.symbols.is_empty() {
            candidates.remove(index);
        }
    }
    first
}
