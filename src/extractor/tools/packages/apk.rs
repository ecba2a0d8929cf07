//! Alpine's apk.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "apk/conflict",
    fit: Fit::Exact,
    literals: &["^ERROR: unable to select packages"],
    examples: &[gives(
        "ERROR: unable to select packages:\n  zip-dev (no such package):",
        Kind::ConfigureError,
        ITS_LINE,
    )],
    read: Reading::Listing(pattern!(r"^ERROR: unable to select packages"), Kind::ConfigureError),
}]);
