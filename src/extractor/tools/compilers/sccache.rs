//! sccache, whose server does not start without its remote storage.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "sccache/startup",
    fit: Fit::Exact,
    literals: &["^sccache: error: "],
    examples: &[
        gives("sccache: error: Timed out waiting for server startup.", Kind::Network, ITS_LINE),
        gives(
            "sccache: error: Server startup failed: cache storage failed to read: Unexpected (temporary)",
            Kind::Network,
            ITS_LINE,
        ),
    ],
    read: Reading::Matching(
        pattern!(
            r"^sccache: error: (?:Timed out waiting for server startup",
            r"|Server startup failed: cache storage failed to read)"
        ),
        Meaning::Problem(Kind::Network, Strength::Telling),
    ),
}]);
