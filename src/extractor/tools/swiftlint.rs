//! SwiftLint. Its warnings are read as a compiler's.

use super::lint::{self, Report};
use crate::parser::prelude::*;

pub static TOOL: Tool = Tool::new(&[
    Rule {
        name: "swiftlint/error",
        fit: Fit::Exact,
        literals: &[" Violation: "],
        examples: &["a.swift:3:1: error: Line Length Violation: Line should be 120 characters or less (line_length)"],
        read: Read::With(read_error),
    },
    Rule {
        name: "swiftlint/count",
        fit: Fit::Exact,
        literals: &["^Done linting! "],
        examples: &["Done linting! Found 3 violations, 1 serious in 2 files."],
        read: Read::Literal(Meaning::Aside),
    },
]);

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let entry = pattern!(r"^(.+\.swift):(\d+)(?::(\d+))?: error: (.* Violation: .*)");
    let [file, line, column, message] = entry.groups(at.text())?;
    lint::error(at, Report { file, line, column, message }.checked_by(&["swiftlint", "lint"], at.line(), notes), notes)
}
