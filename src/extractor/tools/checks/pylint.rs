//! pylint.

use super::lint::{self, Report};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "pylint/offence",
        fit: Fit::Exact,
        literals: &[".py:"],
        examples: &[
            "a.py:5:11: E0602: Undefined variable 'n' (undefined-variable)",
            "a.py:1: [C0114(missing-module-docstring), ] Missing module docstring",
        ],
        read: Reading::With(read_offence),
    },
    Rule {
        name: "pylint/summary",
        fit: Fit::Exact,
        literals: &["^************* Module ", "^Your code has been rated at "],
        examples: &["Your code has been rated at 9.50/10"],
        read: Reading::Literal(Meaning::Aside),
    },
])
.running(&[Program::on_file(CHECK)]);

const CHECK: &[&str] = &["pylint"];

/// An entry, and whether it is an error rather than a warning or a convention.
fn split_entry(text: &str) -> Option<(Report<'_>, bool)> {
    let report = Report::split(text).filter(|report| report.file.ends_with(".py"))?;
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
