//! SwiftLint.

use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "swiftlint/error",
        fit: Fit::Status,
        literals: &[" Violation: "],
        examples: &[gives(
            "a.swift:3:1: error: Line Length Violation: Line should be 120 characters or less (line_length)",
            Kind::LintError,
            "Line Length Violation: Line should be 120 characters or less (line_length)",
        )
        .at("a.swift:3:1")],
        read: Reading::With(read_error),
    },
    Rule {
        name: "swiftlint/count",
        fit: Fit::Exact,
        literals: &["^Done linting! "],
        examples: &[says_nothing("Done linting! Found 3 violations, 1 serious in 2 files.")],
        read: Reading::Literal(Meaning::Aside),
    },
])
.running(&[Program::on_file(LINT), Program::on_file(STRICT_LINT)]);

const LINT: &[&str] = &["swiftlint", "lint"];
const STRICT_LINT: &[&str] = &["swiftlint", "lint", "--strict"];

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let entry = pattern!(r"^(.+\.swift):(\d+)(?::(\d+))?: (error|warning): (.* Violation: .*)");
    let [file, line, column, level, message] = entry.groups(at.text())?;
    let report = Entry { file, line, column, message };
    if level == "error" {
        return lint::error(at, report.checked_by(LINT, at.line()), notes);
    }
    // A warning fails the check only with --strict.
    let finding = report.checked_by(STRICT_LINT, at.line());
    notes.problem(finding.unsure(), Strength::Error)
}
