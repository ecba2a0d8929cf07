//! flake8 and pycodestyle, and ruff where it prints their format.

use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "flake8/offence",
        fit: Fit::Exact,
        literals: &[".py:", ".pyi:", ".ipynb:"],
        examples: &[
            gives("a.py:2:1: F401 'os' imported but unused", Kind::LintError, "F401 'os' imported but unused")
                .at("a.py:2:1"),
            gives(
                "::error title=ruff (F401),file=a.py,line=2::a.py:2:8: F401 `os` imported but unused",
                Kind::LintError,
                "F401 `os` imported but unused",
            )
            .at("a.py:2:8"),
            gives("a.py:3:19: SyntaxError: Expected a colon", Kind::LintError, "SyntaxError: Expected a colon")
                .at("a.py:3:19"),
        ],
        read: Reading::With(read_offence),
    },
    Rule {
        name: "flake8/statistics",
        fit: Fit::Exact,
        literals: &["     E1", "     E2", "     E3", "     E5", "     E9", "     F4", "     F8", "     W2"],
        examples: &[says_nothing("2     F821 undefined name 'n'")],
        read: Reading::Matching(pattern!(r"^\d+ {2,}[EFW]\d{3} "), Meaning::Aside),
    },
])
.running(&[Program::on_file(FLAKE8), Program::on_file(PYCODESTYLE)]);

const FLAKE8: &[&str] = &["flake8"];
const PYCODESTYLE: &[&str] = &["pycodestyle"];

/// ruff's line for GitHub, where no runner has read it.
fn without_workflow_command(text: &str) -> &str {
    let command = text.strip_prefix("::error ").and_then(|rest| rest.split_once("::"));
    command.map_or(text, |(_, message)| message.split("%0A").next().unwrap_or(message))
}

fn read_offence(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let report = Entry::split(without_workflow_command(at.text())).filter(|report| !report.column.is_empty())?;
    let is_python = matches!(crate::support::text::extension(report.file), "py" | "pyi" | "ipynb");
    if !is_python || !pattern!(r"^(?:[A-Z]{1,5}\d{3,4}|SyntaxError:|invalid-syntax:) ").matches(report.message) {
        return None;
    }
    let message = report.message.replacen(" [*] ", " ", 1);
    let finding = Entry { message: &message, ..report }.checked_by(program(at), at.line());
    lint::offence(at, finding, notes)
}

/// The linter that printed the line, if the log shows it.
fn program(at: Cursor) -> &'static [&'static str] {
    const RUFF: &[&str] = &["ruff", "check"];
    let below = at.after().find(|line| Entry::split(line.trimmed()).is_none());
    if contains_any(at.text(), &[" [*] ", "title=ruff"]) || below.is_some_and(|line| line.text().starts_with("Found "))
    {
        return RUFF;
    }
    let named = at.before().find_map(|line| pattern!(r"\b(?:ruff|flake8|pycodestyle)\b").find(line.text()));
    match named {
        Some("ruff") => RUFF,
        Some("flake8") => FLAKE8,
        Some(_) => PYCODESTYLE,
        None => &[],
    }
}
