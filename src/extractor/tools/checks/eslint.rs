//! ESLint, and the linters that print its table of rows under a file's name: stylelint, yamllint and `next lint`.

use super::lint::{self, Report};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "eslint/row",
        fit: Fit::Exact,
        literals: &["  error  ", "  ✖  ", "  ×  ", "  Error: "],
        examples: &[
            "a.js\n  2:5  error  'n' is not defined  no-undef",
            "a.css\n  2:12  ✖  Empty block  block-no-empty",
            "a.yml\n  2:1  error  duplication of key  (key-duplicates)",
            "./a.tsx\n2:5  Error: 'n' is not defined.  no-undef",
        ],
        read: Reading::With(read_row),
    },
    Rule {
        name: "eslint/line",
        fit: Fit::Exact,
        literals: &[" [Error/", ", Error - "],
        examples: &[
            "a.js:2:5: 'n' is not defined. [Error/no-undef]",
            "a.js: line 2, col 5, Error - 'n' is not defined. (no-undef)",
        ],
        read: Reading::With(read_line),
    },
    Rule {
        name: "eslint/warning",
        fit: Fit::Exact,
        literals: &["  warning  ", "  ⚠  "],
        examples: &["  1:5  warning  'error' is unused  no-unused-vars"],
        read: Reading::With(read_warning),
    },
    Rule {
        name: "eslint/count",
        fit: Fit::Exact,
        literals: &[" problem (", " problems (", " potentially fixable with "],
        examples: &["✖ 3 problems (2 errors, 1 warning)"],
        read: Reading::With(read_count),
    },
    Rule {
        name: "eslint/too-many-warnings",
        fit: Fit::Exact,
        literals: &["^ESLint found too many warnings", "^Max warnings exceeded: "],
        examples: &[
            "a.js\n  1:5  warning  'n' is unused  no-unused-vars\nESLint found too many warnings (maximum: 0).",
        ],
        read: Reading::With(read_too_many_warnings),
    },
])
.running(&[Program::on_file(ESLINT), Program::on_file(STYLELINT)]);

const STYLELINT: &[&str] = &["npx", "stylelint"];

const ESLINT: &[&str] = &["npx", "eslint"];

struct Row<'t> {
    report: Report<'t>,
    severity: &'t str,
}

impl<'t> Row<'t> {
    fn split(text: &'t str) -> Option<Self> {
        let text = text.strip_prefix("##[warning]").unwrap_or(text).trim_ascii_start();
        let (line, rest) = split_digits(text)?;
        let (column, rest) = split_digits(rest.strip_prefix(':')?)?;
        let (severity, message) = rest.strip_prefix("  ")?.trim_ascii_start().split_once(' ')?;
        Some(Self { report: Report { file: "", line, column, message: message.trim_ascii_start() }, severity })
    }

    fn is_error(&self) -> bool {
        matches!(self.severity, "error" | "Error:" | "✖" | "×")
    }

    fn is_warning(&self) -> bool {
        matches!(self.severity, "warning" | "⚠")
    }

    fn finding(&self, at: Cursor) -> Finding {
        let is_heading = |text: &&str| Row::split(text).is_none() && pattern!(r"^(?:/.*|\S+)\.\w+$").matches(text);
        let file = at.before().map(Line::trimmed).find(is_heading).unwrap_or_default();
        let (words, rule) = self.report.message.rsplit_once("  ").unwrap_or((self.report.message, ""));
        let program: &[&str] = match self.severity {
            "error" | "warning" if rule.starts_with('(') => &["yamllint"],
            "error" | "warning" => ESLINT,
            "Error:" => &[],
            _ if file.ends_with("ss") => STYLELINT,
            _ => &[],
        };
        let rule = rule.trim_matches(['(', ')']);
        let message = if rule.is_empty() { words.to_owned() } else { format!("{words} ({rule})") };
        Report { file, message: &message, ..self.report }.checked_by(program, at.line())
    }
}

fn read_row(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let row = Row::split(at.text()).filter(Row::is_error)?;
    lint::error(at, row.finding(at), notes)
}

fn read_warning(at: Cursor, _: &mut Notes) -> Option<Role> {
    Row::split(at.text()).filter(Row::is_warning).map(|_| Role::Warning)
}

/// The formats `unix` and `compact`.
fn read_line(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let unix = pattern!(r"^(.+?):(\d+):(\d+): (.* \[Error/\S+\])$");
    let compact = pattern!(r"^(.+?): line (\d+), col (\d+), Error - (.*)");
    let [file, line, column, message] = unix.groups(at.text()).or_else(|| compact.groups(at.text()))?;
    lint::error(at, Report { file, line, column, message }.checked_by(ESLINT, at.line()), notes)
}

fn read_count(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let count =
        pattern!(r"^(?:\S+ )?\d+ problems? \((\d+) errors?, \d+ warnings?\)$|^\d+ .* potentially fixable with ");
    let [errors] = count.groups(at.text())?;
    if matches!(errors, "" | "0") { Some(Role::Context) } else { notes.failure() }
}

/// Only now do the warnings above turn out to be the cause.
fn read_too_many_warnings(at: Cursor, notes: &mut Notes) -> Option<Role> {
    strip_any(at.text(), &["ESLint found too many warnings", "Max warnings exceeded: "])?;
    let warnings: Vec<Finding> = at
        .upwards()
        .filter_map(|above| Some(Row::split(above.text()).filter(Row::is_warning)?.finding(above)))
        .collect();
    if warnings.is_empty() {
        notes.error(found(at, Kind::LintError, at.text()));
    }
    for warning in warnings.into_iter().rev() {
        notes.error(warning.hinting("this is a warning, and there are more of them than --max-warnings allows"));
    }
    notes.failure()
}
