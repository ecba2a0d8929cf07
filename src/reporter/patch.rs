//! The fixes as one diff for `git apply`.

use crate::model::Diagnosis;
use std::collections::HashSet;

const FILE_HEADER: &str = "diff --git ";

/// A file is patched once: findings of one log share its diff, and another log's would not apply after it.
pub fn render(diagnosis: &Diagnosis) -> String {
    let findings = diagnosis.reports.iter().flat_map(|report| &report.findings);
    let mut headers = HashSet::new();
    let mut out = String::new();
    for fix in findings.filter_map(|finding| finding.fix.as_ref()) {
        if !is_inert(&fix.patch) {
            continue;
        }
        let mut is_new_file = false;
        for line in fix.patch.split_inclusive('\n') {
            if line.starts_with(FILE_HEADER) {
                is_new_file = headers.insert(line);
            }
            if is_new_file {
                out.push_str(line);
            }
        }
    }
    out
}

/// A patch that was disarmed would not apply, so one that could act on a terminal is left out.
fn is_inert(patch: &str) -> bool {
    !patch.contains(|c: char| c.is_control() && !c.is_ascii_whitespace())
}
