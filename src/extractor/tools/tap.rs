//! TAP, and its harness prove.

use crate::parser::prelude::*;

pub static TOOL: Tool = Tool::new(&[
    Rule {
        name: "prove/failure",
        fit: Fit::Exact,
        literals: &["^Result: FAIL"],
        examples: &["Result: FAIL"],
        read: Read::Literal(Meaning::Failure),
    },
    Rule {
        name: "prove/success",
        fit: Fit::Exact,
        literals: &["^Result: PASS"],
        examples: &["Result: PASS"],
        read: Read::Literal(Meaning::Success),
    },
]);
