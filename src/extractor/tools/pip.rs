//! pip.

use crate::parser::prelude::*;

pub static TOOL: Tool = Tool::new(&[Rule {
    name: "pip/no-package",
    fit: Fit::Exact,
    literals: &["^ERROR: Could not find a version that satisfies", "^ERROR: Cannot install"],
    examples: &["ERROR: Could not find a version that satisfies the requirement till"],
    read: Read::With(read_no_package),
}]);

fn read_no_package(at: Cursor, notes: &mut Notes) -> Option<Role> {
    strip_any(at.text(), &["ERROR: Could not find a version that satisfies", "ERROR: Cannot install"])?;
    // It finds no version if it cannot reach the index.
    if at.previous_text().contains("connection broken by") {
        return notes.problem(found(at, Kind::Network, at.text()).quoting(at.before().take(1)), Strength::Telling);
    }
    notes.problem(found(at, Kind::ConfigureError, at.text()), Strength::Telling)
}
