//! conda.

use crate::parser::prelude::*;

pub static TOOL: Tool = Tool::new(&[Rule {
    name: "conda/conflict",
    fit: Fit::Exact,
    literals: &["^Package", "^UnsatisfiableError"],
    examples: &["PackagesNotFoundError: The following packages are not available"],
    read: Read::Listing(pattern!(r"^(?:Packages?NotFound|Unsatisfiable)Error"), Kind::ConfigureError),
}]);
