//! yamllint's formats for programs and for GitHub. Its table is read in `eslint.rs`.

use super::lint::{self, Report};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "yamllint/error",
        fit: Fit::Exact,
        literals: &[": [error] "],
        examples: &["a.yml:2:1: [error] duplication of key \"a\" in mapping (key-duplicates)"],
        read: Reading::With(read_error),
    },
    Rule {
        name: "yamllint/annotation",
        fit: Fit::Exact,
        literals: &["^##[error]"],
        examples: &["##[group]a.yml\n##[error]2:1 [key-duplicates] duplication of key \"a\" in mapping"],
        read: Reading::With(read_annotation),
    },
])
.running(&[Program::on_file(CHECK)]);

const CHECK: &[&str] = &["yamllint"];

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let report = Report::split(at.text()).filter(|report| !report.column.is_empty() && report.file.ends_with("ml"))?;
    let message = report.message.strip_prefix("[error] ")?;
    lint::error(at, Report { message, ..report }.checked_by(CHECK, at.line()), notes)
}

fn read_annotation(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [line, column, message] = pattern!(r"^(\d+):(\d+) (\[[a-z-]+\] .*)").groups(at.text())?;
    let file =
        at.before().find_map(|above| above.text().strip_prefix("##[group]")).filter(|file| file.ends_with("ml"))?;
    lint::error(at, Report { file, line, column, message }.checked_by(CHECK, at.line()), notes)
}
