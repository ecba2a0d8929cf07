//! rustfmt with `--check`.

use crate::extractor::tools::helpers::formatter::Formatter;
use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::extractor::tools::helpers::printed_diff::{quoting_changes, skip_diff};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "rustfmt/diff",
    fit: Fit::Exact,
    literals: &["^Diff in "],
    examples: &[
        gives("Diff in src/a.rs:4:", Kind::LintError, "rustfmt would change this code").at("src/a.rs:4"),
        gives("Diff in src/a.rs at line 4:", Kind::LintError, "rustfmt would change this code").at("src/a.rs:4"),
    ],
    read: Reading::With(read_diff),
}])
.running(&FORMATTER.programs());

const FORMATTER: Formatter =
    Formatter { check: &["cargo", "fmt", "--all", "--check"], mend: &["cargo", "fmt", "--all"] };

fn read_diff(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [file, line] = pattern!(r"^Diff in (.+\.rs)(?::| at line )(\d+):$").groups(at.text())?;
    let finding = Entry { line, ..Entry::of_file(file, "rustfmt would change this code") }.finding(at.line());
    skip_diff(notes);
    lint::error(at, FORMATTER.advise_on_project(quoting_changes(at, finding)), notes)
}
