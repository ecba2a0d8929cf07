//! tox and nox, which say only which environment failed.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "tox/failure",
        fit: Fit::Exact,
        literals: &[
            "^evaluation failed :(", "^ERROR: InvocationError", ": commands failed", ": FAIL code ", "^nox > Session ",
        ],
        examples: &[
            fails("  evaluation failed :( (3.1 seconds)"),
            fails("ERROR:   py38: commands failed"),
            fails("  py312: FAIL code 1 (3.0 seconds)"),
        ],
        read: Reading::Matching(
            starting_with!(
                r"evaluation failed :\(|ERROR: InvocationError|ERROR: +\S+: commands failed",
                r"\S+: FAIL code \d|nox > Session \S+ failed\.$"
            ),
            Meaning::Failure,
        ),
    },
    Rule {
        name: "tox/success",
        fit: Fit::Exact,
        literals: &["^congratulations :)"],
        examples: &[passes("  congratulations :) (3.1 seconds)")],
        read: Reading::Literal(Meaning::Success),
    },
]);
