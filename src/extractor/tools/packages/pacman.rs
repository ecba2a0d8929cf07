//! pacman and makepkg.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "pacman/no-package",
        fit: Fit::Exact,
        literals: &["^error: target not found"],
        examples: &[gives("error: target not found: libzip", Kind::ConfigureError, ITS_LINE)],
        read: Reading::Literal(Meaning::Problem(Kind::ConfigureError, Strength::Telling)),
    },
    Rule {
        name: "makepkg/failure",
        fit: Fit::Exact,
        literals: &["^==> ERROR: A failure occurred"],
        examples: &[fails("==> ERROR: A failure occurred in build().")],
        read: Reading::Literal(Meaning::Failure),
    },
]);
