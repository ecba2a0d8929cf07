//! The fixes as one diff for `git apply`.

use crate::model::{Again, Diagnosis, Finding, Fix};
use crate::support::text::{counted, listed};
use std::collections::HashSet;

const FILE_HEADER: &str = "diff --git ";
/// What the formats for people show of a patch.
const FILES_LISTED: usize = 2;
const LINES_SHOWN: usize = 4;

pub fn render(diagnosis: &Diagnosis) -> String {
    patch_of(diagnosis.reports.iter().flat_map(|report| &report.findings))
}

/// A file is patched once: findings of one log share its diff, and another log's would not apply after it.
pub fn patch_of<'f>(findings: impl Iterator<Item = &'f Finding>) -> String {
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

/// The files, how to apply it unless a command follows, and the first lines that it changes.
pub fn summary(Fix { patch, verified }: &Fix, again: &Again, all: bool) -> String {
    let files: Vec<&str> = patch.lines().filter_map(|line| line.strip_prefix("+++ b/")).collect();
    let is_change =
        |line: &&str| line.starts_with(['+', '-']) && !line.starts_with("+++ b/") && !line.starts_with("--- a/");
    let changes: Vec<&str> = patch.lines().filter(is_change).filter(|line| !line[1..].trim().is_empty()).collect();
    let shown = if all { changes.len() } else { changes.len().min(LINES_SHOWN) };
    let proof = if *verified { ", verified: the command passed with it" } else { "" };
    let how = if again.apply_patch.is_some() {
        ""
    } else if again.needs_patch_file {
        "; to get it, add: --output patch=fix.patch"
    } else {
        "; to apply it, add: --format patch | git apply"
    };
    let mut text = format!("in {}{proof}{how}", listed(&files, FILES_LISTED));
    for line in &changes[..shown] {
        text += &format!("\n{} {}", &line[..1], line[1..].trim());
    }
    if shown < changes.len() {
        text += &format!("\n… {}", counted(changes.len() - shown, "more line"));
    }
    text
}

/// A patch that was disarmed would not apply, so one that could act on a terminal is left out.
fn is_inert(patch: &str) -> bool {
    !patch.contains(|c: char| c.is_control() && !c.is_ascii_whitespace())
}
