//! RuboCop.

use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "rubocop/offence",
        fit: Fit::Exact,
        literals: &[": C: ", ": W: ", ": E: ", ": F: ", ": R: "],
        examples: &[gives(
            "a.rb:3:1: C: [Correctable] Style/Not: Use ! instead of not.",
            Kind::LintError,
            "Style/Not: Use ! instead of not.",
        )
        .at("a.rb:3:1")],
        read: Reading::With(read_offence),
    },
    Rule {
        name: "rubocop/count",
        fit: Fit::Exact,
        literals: &[" inspected, "],
        examples: &[says_nothing("3 files inspected, 1 offense detected")],
        read: Reading::Matching(pattern!(r"^\d+ files? inspected, "), Meaning::Aside),
    },
])
.running(&[Program::on_file(CHECK)]);

const CHECK: &[&str] = &["bundle", "exec", "rubocop"];

fn read_offence(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let report = Entry::split(at.text()).filter(|report| !report.column.is_empty())?;
    let message = strip_any(report.message, &["C: ", "W: ", "E: ", "F: ", "R: "])?;
    let report = Entry { message: message.strip_prefix("[Correctable] ").unwrap_or(message), ..report };
    let has_source = at.after().nth(1).is_some_and(|line| line.trimmed().starts_with('^'));
    let finding = report.checked_by(CHECK, at.line());
    lint::offence(at, finding.quoting(at.after().take(if has_source { 2 } else { 0 })), notes)
}
