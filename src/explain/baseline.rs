//! Tells new failures from those that a log from before the change has too. Only a specific match counts.

use crate::model::{Confidence, Finding, Novelty, Report, Verdict, stable_text};
use crate::text::{flattened, normal_path, push_new};
use std::collections::HashMap;

pub fn compare(findings: &mut [Finding], baseline: &[Report], warnings: &mut Vec<String>) {
    if baseline.is_empty() || findings.is_empty() {
        return;
    }
    for silent in
        baseline.iter().filter(|report| report.findings.is_empty() && report.verdict != Verdict::Passed).take(3)
    {
        push_new(
            warnings,
            format!(
                "the baseline {} shows neither a pass nor a cause, so a finding marked new may not be",
                silent.input
            ),
        );
    }
    let mut earlier: HashMap<String, Vec<(&Report, &Finding)>> = HashMap::new();
    for (report, finding) in
        baseline.iter().flat_map(|report| report.findings.iter().map(move |finding| (report, finding)))
    {
        parts(finding).into_iter().for_each(|part| earlier.entry(part).or_default().push((report, finding)));
    }
    for finding in findings {
        // A match is used up, so that a second error like an old one is still new.
        let mut take_match = |part: String| {
            let candidates = earlier.get_mut(&part)?;
            let index = candidates.iter().position(|(_, old)| is_same_place(old, finding))?;
            Some(if finding.symbols.is_empty() { candidates.remove(index) } else { candidates[index] })
        };
        let matches: Option<Vec<_>> = parts(finding).into_iter().map(&mut take_match).collect();
        let first = matches.and_then(|matches| matches.first().copied()).filter(|_| is_specific(finding));
        finding.baseline = Some(if first.is_some() { Novelty::Existing } else { Novelty::New });
        finding.baseline_match = first.map(|(report, old)| format!("{} has it at line {}", report.input, old.log_line));
    }
}

/// Every symbol and every test needs a match of its own.
fn parts(finding: &Finding) -> Vec<String> {
    let kind = finding.kind.id();
    let cause = finding
        .tests
        .first()
        .and_then(|test| finding.message.strip_prefix(&test.name))
        .map(|cause| stable_text(cause, finding.kind))
        .unwrap_or_default();
    let tests =
        finding.tests.iter().filter(|test| !test.is_shard()).map(|test| format!("{kind} {} {cause}", test.name));
    let parts: Vec<String> =
        finding.symbols.iter().map(|symbol| format!("{kind} {}", symbol.name.replace(' ', ""))).chain(tests).collect();
    if parts.is_empty() { vec![finding.fingerprint.clone()] } else { parts }
}

/// Any failure can end in a line such as "Error: failed".
fn is_specific(finding: &Finding) -> bool {
    finding.confidence == Confidence::High || finding.location.is_some() || finding.message.split(' ').count() >= 5
}

/// The fingerprint leaves out the folder and the quoted source, which can still tell two errors apart.
fn is_same_place(old: &Finding, new: &Finding) -> bool {
    let folder = |finding: &Finding| {
        normal_path(&finding.location.as_ref()?.file).rsplit('/').nth(1).filter(|name| *name != "..").map(str::to_owned)
    };
    let source =
        |finding: &Finding| finding.evidence.iter().find_map(|line| Some(flattened(line.text.split_once(" | ")?.1)));
    let agree =
        |first: Option<String>, second: Option<String>| first.zip(second).is_none_or(|(first, second)| first == second);
    !new.symbols.is_empty()
        || !new.tests.is_empty()
        || agree(folder(old), folder(new)) && agree(source(old), source(new))
}
