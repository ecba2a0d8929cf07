//! yamllint: its table, and its formats for programs and for GitHub.

use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::extractor::tools::helpers::lint_table::Row;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "yamllint/error",
        fit: Fit::Exact,
        literals: &[": [error] "],
        examples: &[gives(
            "a.yml:2:1: [error] duplication of key \"a\" in mapping (key-duplicates)",
            Kind::LintError,
            r#"duplication of key "a" in mapping (key-duplicates)"#,
        )
        .at("a.yml:2:1")],
        read: Reading::With(read_error),
    },
    Rule {
        name: "yamllint/row",
        fit: Fit::Exact,
        literals: &["  error  "],
        examples: &[gives(
            "a.yml\n  2:1  error  duplication of key  (key-duplicates)",
            Kind::LintError,
            "duplication of key (key-duplicates)",
        )
        .at("a.yml:2:1")],
        read: Reading::With(read_row),
    },
    Rule {
        name: "yamllint/annotation",
        fit: Fit::Exact,
        literals: &["^##[error]"],
        examples: &[gives(
            "##[group]a.yml\n##[error]2:1 [key-duplicates] duplication of key \"a\" in mapping",
            Kind::LintError,
            r#"[key-duplicates] duplication of key "a" in mapping"#,
        )
        .at("a.yml:2:1")],
        read: Reading::With(read_annotation),
    },
])
.running(&[Program::on_file(CHECK)]);

const CHECK: &[&str] = &["yamllint"];

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let report = Entry::split(at.text()).filter(|report| !report.column.is_empty() && report.file.ends_with("ml"))?;
    let message = report.message.strip_prefix("[error] ")?;
    lint::error(at, Entry { message, ..report }.checked_by(CHECK, at.line()), notes)
}

fn read_row(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let row = Row::split(at.text()).filter(|row| row.is_error() && row.has_rule_in_brackets())?;
    lint::error(at, row.finding(CHECK, at), notes)
}

fn read_annotation(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [line, column, message] = pattern!(r"^(\d+):(\d+) (\[[a-z-]+\] .*)").groups(at.text())?;
    let file =
        at.before().find_map(|above| above.text().strip_prefix("##[group]")).filter(|file| file.ends_with("ml"))?;
    lint::error(at, Entry { file, line, column, message }.checked_by(CHECK, at.line()), notes)
}
