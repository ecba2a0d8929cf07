//! ShellCheck.

use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "shellcheck/marker",
        fit: Fit::Status,
        literals: &["^^-", "^^^ SC"],
        examples: &[gives(
            "In a.sh line 2:\nrm $1\n   ^-- SC2086 (info): Double quote to prevent globbing.",
            Kind::LintError,
            "SC2086: Double quote to prevent globbing.",
        )
        .at("a.sh:2")],
        read: Reading::With(read_marker),
    },
    Rule {
        name: "shellcheck/line",
        fit: Fit::Status,
        literals: &[" [SC1", " [SC2", " [SC3"],
        examples: &[gives(
            "a.sh:2:4: note: Double quote to prevent globbing. [SC2086]",
            Kind::LintError,
            "SC2086: Double quote to prevent globbing.",
        )
        .at("a.sh:2:4")],
        read: Reading::With(read_line),
    },
    Rule {
        name: "shellcheck/link",
        fit: Fit::Exact,
        literals: &["^https://www.shellcheck.net/wiki/"],
        examples: &[says_nothing("  https://www.shellcheck.net/wiki/SC2086 -- Double quote")],
        read: Reading::Literal(Meaning::Aside),
    },
])
.running(&[Program::on_file(CHECK)]);

const CHECK: &[&str] = &["shellcheck"];

fn read_marker(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [code, words] = pattern!(r"^\^-*\^? (SC\d{4})(?: \(\w+\))?: (.*)").groups(at.text())?;
    let heading = pattern!(r"^In (.+) line (\d+):$");
    let [file, line] = at.before().take(20).find_map(|above| heading.groups(above.trimmed())).unwrap_or_default();
    let source = at.before().take(20).find(|above| !above.trimmed().starts_with('^'));
    let report = Entry { file, line, column: "", message: &format!("{code}: {words}") };
    lint::offence(at, report.checked_by(CHECK, at.line()).quoting(source), notes)
}

/// The format `gcc`, in which a warning or a note fails the check too.
fn read_line(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let report = Entry::split(at.text())?;
    let [words, code] = pattern!(r"^(?:error|warning|note): (.*) \[(SC\d{4})\]$").groups(report.message)?;
    let report = Entry { message: &format!("{code}: {words}"), ..report };
    lint::offence(at, report.checked_by(CHECK, at.line()), notes)
}
