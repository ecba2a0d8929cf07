//! Maven.

use crate::parser::prelude::*;

pub static TOOL: Tool = Tool::new(&[Rule {
    name: "maven/dependencies",
    fit: Fit::Exact,
    literals: &["Could not resolve dependencies"],
    examples: &[
        "[ERROR] Failed to execute goal on project till: Could not resolve dependencies for project a:till:jar:1",
    ],
    read: Read::Listing(pattern!(r"Could not resolve dependencies"), Kind::ConfigureError),
}]);
