//! CircleCI.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "circleci/exit-code",
        fit: Fit::Exact,
        literals: &["^Exited with code "],
        examples: &[fails("Exited with code exit status 2")],
        read: Reading::Matching(pattern!(r"^Exited with code (?:exit status )?[1-9]"), Meaning::Failure),
    },
    Rule {
        name: "circleci/timeout",
        fit: Fit::Status,
        literals: &["^Too long with no output"],
        examples: &[gives(
            "Too long with no output (exceeded 10m0s): context deadline exceeded",
            Kind::Timeout,
            ITS_LINE,
        )],
        read: Reading::Literal(Meaning::Problem(Kind::Timeout, Strength::Halt)),
    },
]);
