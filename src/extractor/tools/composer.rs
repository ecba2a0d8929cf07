//! Composer.

use crate::parser::prelude::*;

pub static TOOL: Tool = Tool::new(&[Rule {
    name: "composer/conflict",
    fit: Fit::Exact,
    literals: &["requirements could not be resolved"],
    examples: &["Your requirements could not be resolved to an installable set of packages."],
    read: Read::Listing(pattern!(r"requirements could not be resolved"), Kind::ConfigureError),
}]);
