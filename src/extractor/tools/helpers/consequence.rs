//! For wrappers that say that a child failed before they print its output.

use crate::parser::prelude::*;

/// A failure at this line would make the output below look like its effect, so it is left to the wrapper's last line.
pub fn consequence_above_output(at: Cursor, finding: Finding, endings: &[&str], notes: &mut Notes) -> Option<Role> {
    if at.after().any(|line| starts_with_any(line.trimmed(), endings)) {
        return notes.problem(finding.unsure(), Strength::Consequence);
    }
    notes.consequence(finding)
}
