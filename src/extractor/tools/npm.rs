//! npm and yarn.

use crate::parser::prelude::*;

pub static TOOL: Tool = Tool::new(&[
    Rule {
        name: "npm/conflict",
        fit: Fit::Exact,
        literals: &["^npm ERR! code E", "^npm error code E"],
        examples: &["npm error code ERESOLVE"],
        read: Read::Listing(pattern!(r"^npm (?:ERR!|error) code E(?:RESOLVE|TARGET)"), Kind::ConfigureError),
    },
    Rule {
        name: "npm/failure",
        fit: Fit::Exact,
        literals: &["^npm ERR! ", "^npm error ", "^error Command failed with exit"],
        examples: &["npm ERR! Test failed.  See above for more details.", "error Command failed with exit code 1."],
        read: Read::Matching(
            pattern!(r"^npm (?:ERR!|error) (?:Test failed|code ELIFECYCLE)|^error Command failed with exit"),
            Meaning::Failure,
        ),
    },
    Rule {
        name: "npm/aside",
        fit: Fit::Exact,
        literals: &["^npm ERR!", "^npm error"],
        examples: &["npm ERR! errno 1"],
        read: Read::Matching(
            pattern!(r"^npm (?:ERR!|error)(?: (?:errno|Exit status|Failed at|A complete log|This is)|$)"),
            Meaning::Aside,
        ),
    },
]);
