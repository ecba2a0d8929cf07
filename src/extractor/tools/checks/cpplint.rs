//! cpplint.

use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "cpplint/offence",
        fit: Fit::Exact,
        literals: &["] [1]", "] [2]", "] [3]", "] [4]", "] [5]"],
        examples: &[gives(
            "a.cpp:4:  Using C-style cast.  [readability/casting] [4]",
            Kind::LintError,
            "Using C-style cast. [readability/casting] [4]",
        )
        .at("a.cpp:4")],
        read: Reading::With(read_offence),
    },
    Rule {
        name: "cpplint/summary",
        fit: Fit::Exact,
        literals: &["^Total errors found: ", "^Done processing ", "^Category '"],
        examples: &[says_nothing("Total errors found: 1")],
        read: Reading::Matching(
            pattern!(r"^Total errors found: \d|^Done processing \S+$|^Category '.*' errors found"),
            Meaning::Aside,
        ),
    },
])
.running(&[Program::on_file(CHECK)]);

const CHECK: &[&str] = &["cpplint"];

fn read_offence(at: Cursor, notes: &mut Notes) -> Option<Role> {
    pattern!(r" \[\w+/[\w+]+\] \[[1-5]\]$").find(at.text())?;
    let report = Entry::split(at.text())?;
    // Line 0 stands for the whole file.
    let report = if report.line == "0" { Entry::of_file(report.file, report.message) } else { report };
    lint::offence(at, report.checked_by(CHECK, at.line()), notes)
}
