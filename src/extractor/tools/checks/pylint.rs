//! pylint.

use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "pylint/offence",
        fit: Fit::Exact,
        literals: &[".py:"],
        examples: &[
            gives(
                "a.py:5:11: E0602: Undefined variable 'n' (undefined-variable)",
                Kind::LintError,
                "E0602: Undefined variable 'n' (undefined-variable)",
            )
            .at("a.py:5:11"),
            gives(
                "a.py:1: [C0114(missing-module-docstring), ] Missing module docstring",
                Kind::LintError,
                "[C0114(missing-module-docstring), ] Missing module docstring",
            )
            .at("a.py:1"),
        ],
        read: Reading::With(read_offence),
    },
    Rule {
        name: "pylint/summary",
        fit: Fit::Exact,
        literals: &["^************* Module ", "^Your code has been rated at "],
        examples: &[says_nothing("Your code has been rated at 9.50/10")],
        read: Reading::Literal(Meaning::Aside),
    },
])
.running(&[Program::on_file(CHECK)]);

const CHECK: &[&str] = &["pylint"];

/// An entry, and whether it is an error rather than a warning or a convention.
fn split_entry(text: &str) -> Option<(Entry<'_>, bool)> {
    let report = Entry::split(text).filter(|report| report.file.ends_with(".py"))?;
    let code = pattern!(r"^[CRWEF]\d{4}: |^\[[CRWEF]\d{4}\(").find(report.message)?;
    Some((report, code.contains(['E', 'F'])))
}

fn read_offence(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (report, is_error) = split_entry(at.text())?;
    if !is_error && at.after().filter_map(|line| split_entry(line.trimmed())).any(|(_, is_error)| is_error) {
        return Some(Role::Remark);
    }
    lint::offence(at, report.checked_by(CHECK, at.line()), notes)
}
