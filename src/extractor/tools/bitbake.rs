//! BitBake, which builds Yocto and OpenEmbedded.

use crate::parser::prelude::*;

pub static TOOL: Tool = Tool::new(&[Rule {
    name: "bitbake/failure",
    fit: Fit::Exact,
    literals: &["^ERROR: Task ("],
    examples: &["ERROR: Task (/w/till_1.0.bb:do_compile) failed with exit code '1'"],
    read: Read::Literal(Meaning::Failure),
}]);
