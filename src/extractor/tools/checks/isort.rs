//! isort with `--check`.

use crate::extractor::tools::helpers::formatter::{Formatter, NAMED_FORMATTERS, NamedFormatter};
use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::extractor::tools::helpers::printed_diff::skip_diff;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "isort/file",
    fit: Fit::Exact,
    literals: &["Imports are incorrectly sorted"],
    examples: &[gives(
        "ERROR: a.py Imports are incorrectly sorted and/or formatted.",
        Kind::LintError,
        "Imports are incorrectly sorted and/or formatted.",
    )
    .at("a.py")],
    read: Reading::With(read_file),
}])
.running(&FORMATTER.programs());

const FORMATTER: Formatter = Formatter { check: &["isort", "--check"], mend: &["isort"] };

#[distributed_slice(NAMED_FORMATTERS)]
static NAMED: NamedFormatter = NamedFormatter::new("isort ", &["py", "pyi"], &FORMATTER);

fn read_file(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [file, message] = pattern!(r"^ERROR: (.+) (Imports are incorrectly sorted.*)").groups(at.text())?;
    if at.next_text().starts_with("--- ") {
        skip_diff(notes);
    }
    lint::error(at, Entry::of_file(file, message).formatted_by(&FORMATTER, at.line()), notes)
}
