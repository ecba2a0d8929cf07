//! rustfmt with `--check`.

use super::format_diff::{quoting_changes, skip_diff};
use super::lint::{self, Report};
use crate::extractor::tools::helpers::formatter::Formatter;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "rustfmt/diff",
    fit: Fit::Exact,
    literals: &["^Diff in "],
    examples: &["Diff in src/a.rs:4:", "Diff in src/a.rs at line 4:"],
    read: Reading::With(read_diff),
}])
.running(&FORMATTER.programs());

const FORMATTER: Formatter =
    Formatter { check: &["cargo", "fmt", "--all", "--check"], mend: &["cargo", "fmt", "--all"] };

fn read_diff(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [file, line] = pattern!(r"^Diff in (.+\.rs)(?::| at line )(\d+):$").groups(at.text())?;
    let finding = Report { line, ..Report::of_file(file, "rustfmt would change this code") }.finding(at.line());
    skip_diff(notes);
    lint::error(at, FORMATTER.advise_on_project(quoting_changes(at, finding)), notes)
}
