//! sccache, whose server does not start without its remote storage.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "sccache/startup",
    fit: Fit::Exact,
    literals: &["^sccache: error: "],
    examples: &[
        "sccache: error: Timed out waiting for server startup.",
        "sccache: error: Server startup failed: cache storage failed to read: Unexpected (temporary)",
    ],
    read: Reading::Matching(
        pattern!(
            r"^sccache: error: (?:Timed out waiting for server startup|Server startup failed: cache storage failed to read)"
        ),
        Meaning::Problem(Kind::Network, Strength::Telling),
    ),
}]);
