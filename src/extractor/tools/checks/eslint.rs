//! ESLint, and the linters that print its table of rows under a file's name: stylelint, yamllint and `next lint`.

use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::extractor::tools::helpers::lint_table::Row;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "eslint/row",
        fit: Fit::Exact,
        literals: &["  error  ", "  ✖  ", "  ×  ", "  Error: "],
        examples: &[
            gives("a.js\n  2:5  error  'n' is not defined  no-undef", Kind::LintError, "'n' is not defined (no-undef)")
                .at("a.js:2:5"),
            gives("a.css\n  2:12  ✖  Empty block  block-no-empty", Kind::LintError, "Empty block (block-no-empty)")
                .at("a.css:2:12"),
            gives(
                "./a.tsx\n2:5  Error: 'n' is not defined.  no-undef",
                Kind::LintError,
                "'n' is not defined. (no-undef)",
            )
            .at("./a.tsx:2:5"),
        ],
        read: Reading::With(read_row),
    },
    Rule {
        name: "eslint/line",
        fit: Fit::Exact,
        literals: &[" [Error/", ", Error - "],
        examples: &[
            gives(
                "a.js:2:5: 'n' is not defined. [Error/no-undef]",
                Kind::LintError,
                "'n' is not defined. [Error/no-undef]",
            )
            .at("a.js:2:5"),
            gives(
                "a.js: line 2, col 5, Error - 'n' is not defined. (no-undef)",
                Kind::LintError,
                "'n' is not defined. (no-undef)",
            )
            .at("a.js:2:5"),
        ],
        read: Reading::With(read_line),
    },
    Rule {
        name: "eslint/warning",
        fit: Fit::Exact,
        literals: &["  warning  ", "  ⚠  "],
        examples: &[says_nothing("  1:5  warning  'error' is unused  no-unused-vars")],
        read: Reading::With(read_warning),
    },
    Rule {
        name: "eslint/count",
        fit: Fit::Exact,
        literals: &[" problem (", " problems (", " potentially fixable with "],
        examples: &[fails("✖ 3 problems (2 errors, 1 warning)")],
        read: Reading::With(read_count),
    },
    Rule {
        name: "eslint/too-many-warnings",
        fit: Fit::Exact,
        literals: &["^ESLint found too many warnings", "^Max warnings exceeded: "],
        examples: &[gives(
            "a.js\n  1:5  warning  'n' is unused  no-unused-vars\n\
                ESLint found too many warnings (maximum: 0).",
            Kind::LintError,
            "'n' is unused (no-unused-vars)",
        )
        .at("a.js:1:5")],
        read: Reading::With(read_too_many_warnings),
    },
])
.running(&[Program::on_file(ESLINT), Program::on_file(STYLELINT)]);

const STYLELINT: &[&str] = &["npx", "stylelint"];

const ESLINT: &[&str] = &["npx", "eslint"];

fn finding_of(row: &Row, at: Cursor) -> Finding {
    let program: &[&str] = match row.severity {
        "error" | "warning" => ESLINT,
        "Error:" => &[],
        _ if Row::file(at).ends_with("ss") => STYLELINT,
        _ => &[],
    };
    row.finding(program, at)
}

fn read_row(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let row = Row::split(at.text()).filter(|row| row.is_error() && !row.has_rule_in_brackets())?;
    lint::error(at, finding_of(&row, at), notes)
}

fn read_warning(at: Cursor, _: &mut Notes) -> Option<Role> {
    Row::split(at.text()).filter(Row::is_warning).map(|_| Role::Warning)
}

/// The formats `unix` and `compact`.
fn read_line(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let unix = pattern!(r"^(.+?):(\d+):(\d+): (.* \[Error/\S+\])$");
    let compact = pattern!(r"^(.+?): line (\d+), col (\d+), Error - (.*)");
    let [file, line, column, message] = unix.groups(at.text()).or_else(|| compact.groups(at.text()))?;
    lint::error(at, Entry { file, line, column, message }.checked_by(ESLINT, at.line()), notes)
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
        .filter_map(|above| Some(finding_of(&Row::split(above.text()).filter(Row::is_warning)?, above)))
        .collect();
    if warnings.is_empty() {
        notes.error(found(at, Kind::LintError, at.text()));
    }
    for warning in warnings.into_iter().rev() {
        notes.error(warning.hinting("this is a warning, and there are more of them than --max-warnings allows"));
    }
    notes.failure()
}
