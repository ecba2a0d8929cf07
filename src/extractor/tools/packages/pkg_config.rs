//! pkg-config.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "pkg-config/no-package",
    fit: Fit::Exact,
    literals: &["was not found in the pkg-config"],
    examples: &[gives("Package libzip was not found in the pkg-config search path.", Kind::ConfigureError, ITS_LINE)],
    read: Reading::Matching(
        pattern!(r"^Package \S+ was not found in the pkg-config"),
        Meaning::Problem(Kind::ConfigureError, Strength::Telling),
    ),
}]);
