//! SCons.

use crate::parser::prelude::*;

pub static TOOL: Tool = Tool::new(&[Rule {
    name: "scons/failure",
    fit: Fit::Exact,
    literals: &["^scons: building terminated"],
    examples: &["scons: building terminated because of errors."],
    read: Read::Literal(Meaning::Failure),
}]);
