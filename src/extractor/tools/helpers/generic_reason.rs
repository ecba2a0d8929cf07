//! Reasons that a test may give for any mistake.

use crate::model::{Finding, GenericReason, Kind};
use crate::support::pattern::{Pattern, pattern};

/// Words that any failed test may end with.
const VAGUE_WORDS: &[&str] = &[
    "a", "abort", "aborted", "actual", "an", "assert", "assertion", "assertionerror", "be", "but", "by", "check",
    "child", "code", "command", "core", "crashed", "dumped", "equal", "error", "exception", "exit", "exited",
    "expected", "fail", "failed", "failure", "false", "fault", "found", "got", "in", "is", "killed", "left", "none",
    "not", "null", "out", "panicked", "process", "returned", "right", "run", "s", "sec", "seconds", "segfault",
    "segmentation", "sigabrt", "signal", "sigsegv", "status", "subprocess", "test", "the", "timed", "timeout", "to",
    "true", "unexpectedly", "passed", "unresolved", "value", "was", "with",
];

fn has_reason(finding: &Finding) -> bool {
    !finding.tests.is_empty() || matches!(finding.kind, Kind::TestFailure | Kind::CommandError)
}

pub fn read(finding: &mut Finding) {
    if !has_reason(finding) {
        return;
    }
    let reason = finding.reason();
    let mut words = reason.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    if words.all(|word| VAGUE_WORDS.iter().any(|vague| vague.eq_ignore_ascii_case(word))) {
        finding.facts.generic_reason = Some(GenericReason::Vague);
    } else if pattern!(r"(?i:assert)|^(?:Expected|Value of|CHECK|REQUIRE)").matches(reason) {
        finding.facts.generic_reason = Some(GenericReason::Assertion);
    }
}

/// For a framework that says what kind of check failed, and leaves the values to the lines below.
pub fn read_heading(finding: &mut Finding, heading: &Pattern) {
    if has_reason(finding) && heading.matches(finding.reason()) {
        finding.facts.generic_reason = Some(GenericReason::Vague);
    }
}
