//! ruff's full format and its formatter. Its concise format is read in `flake8.rs`.

use crate::extractor::tools::helpers::formatter::{Formatter, NAMED_FORMATTERS, NamedFormatter};
use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "ruff/error",
        fit: Fit::Exact,
        literals: &["^--> "],
        examples: &[
            gives("F401 [*] `os` imported but unused\n --> a.py:2:8", Kind::LintError, "F401 `os` imported but unused")
                .at("a.py:2:8"),
            gives("unformatted: File would be reformatted\n --> a.py:3:1", Kind::LintError, ITS_LINE).at("a.py:3:1"),
        ],
        read: Reading::With(read_arrow),
    },
    Rule {
        name: "ruff/format",
        fit: Fit::Exact,
        literals: &["^Would reformat: ", "^error: Failed to parse "],
        examples: &[
            gives("Would reformat: a.py", Kind::LintError, "ruff would reformat this file").at("a.py"),
            gives("error: Failed to parse a.py:3:19: Expected a colon", Kind::LintError, "Expected a colon")
                .at("a.py:3:19"),
        ],
        read: Reading::With(read_file),
    },
    Rule {
        name: "ruff/advice",
        fit: Fit::Exact,
        literals: &["^[*] ", "^No fixes available"],
        examples: &[says_nothing("[*] 2 fixable with the `--fix` option.")],
        read: Reading::Matching(pattern!(r"^\[\*\] \d+ .*fixable |^No fixes available"), Meaning::Aside),
    },
    Rule {
        name: "ruff/success",
        fit: Fit::Exact,
        literals: &["^All checks passed!"],
        examples: &[passes("All checks passed!")],
        read: Reading::Literal(Meaning::Success),
    },
])
.running(&[Program::on_file(CHECK), Program::on_file(FORMATTER.check), Program::on_file(FORMATTER.mend)]);

const CHECK: &[&str] = &["ruff", "check"];
const FORMATTER: Formatter = Formatter { check: &["ruff", "format", "--check"], mend: &["ruff", "format"] };

#[distributed_slice(NAMED_FORMATTERS)]
static NAMED: NamedFormatter = NamedFormatter::new("ruff format", &["py", "pyi"], &FORMATTER);

/// The message above has no word by which to find it.
fn read_arrow(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let place = at.text().strip_prefix("--> ").filter(|place| contains_any(place, &[".py:", ".pyi:", ".ipynb:"]))?;
    let [file, line, column] = pattern!(r"^(.+?)(?::cell \d+)?:(\d+):(\d+)$").groups(place)?;
    let heading = at.before().next()?;
    let code = pattern!(r"^(?:[A-Z]{1,5}\d{3,4}|[a-z]+(?:-[a-z]+)+:|unformatted:) ").find(heading.trimmed())?;
    let message = heading.trimmed().replacen(" [*] ", " ", 1);
    let source = at.after().take(8).skip_while(|quoted| !quoted.trimmed().starts_with(line)).take(2);
    let report = Entry { file, line, column, message: &message };
    let finding = if code == "unformatted: " {
        report.formatted_by(&FORMATTER, heading)
    } else {
        report.checked_by(CHECK, heading)
    };
    lint::error(at, finding.quoting(source), notes)
}

fn read_file(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let finding = match at.text().strip_prefix("Would reformat: ") {
        Some(file) => Entry::of_file(file, "ruff would reformat this file").formatted_by(&FORMATTER, at.line()),
        None => {
            let report = Entry::split(at.text().strip_prefix("error: Failed to parse ")?)?;
            report.file.strip_suffix(".py")?;
            report.checked_by(CHECK, at.line())
        }
    };
    lint::error(at, finding, notes)
}
