//! Prettier with `--check`.

use crate::extractor::tools::helpers::formatter::{Formatter, NAMED_FORMATTERS, NamedFormatter};
use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "prettier/files",
        fit: Fit::Exact,
        literals: &["Code style issues found in "],
        examples: &[
            gives(
                "[warn] a.js\n[warn] Code style issues found in the above file. Run Prettier with --write \
                to fix.",
                Kind::LintError,
                "Prettier would reformat this file",
            )
            .at("a.js"),
            gives(
                "a.css\nCode style issues found in the above file(s). Forgot to run Prettier?",
                Kind::LintError,
                "Prettier would reformat this file",
            )
            .at("a.css"),
        ],
        read: Reading::With(read_summary),
    },
    Rule {
        name: "prettier/syntax",
        fit: Fit::Exact,
        literals: &[": SyntaxError: "],
        examples: &[gives(
            "[error] a.js: SyntaxError: Unexpected token (3:7)",
            Kind::LintError,
            "SyntaxError: Unexpected token",
        )
        .at("a.js:3:7")],
        read: Reading::With(read_syntax_error),
    },
    Rule {
        name: "prettier/success",
        fit: Fit::Exact,
        literals: &["^All matched files use Prettier"],
        examples: &[passes("All matched files use Prettier code style!")],
        read: Reading::Literal(Meaning::Success),
    },
])
.running(&FORMATTER.programs());

const FORMATTER: Formatter =
    Formatter { check: &["npx", "prettier", "--check"], mend: &["npx", "prettier", "--write"] };

#[distributed_slice(NAMED_FORMATTERS)]
static NAMED: NamedFormatter =
    NamedFormatter::new("prettier ", &["js", "jsx", "ts", "tsx", "css", "json", "md", "yml", "yaml"], &FORMATTER);

/// The names above could be any tool's warnings until this line.
fn read_summary(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (marker, _) = at.text().split_once("Code style issues found in ")?;
    if !matches!(marker, "" | "[warn] ") {
        return None;
    }
    let is_file = |name: &&str| pattern!(r"^\S*[./]\S*\w$").matches(name);
    let files: Vec<(Line, &str)> =
        at.before().map_while(|line| Some((line, line.trimmed().strip_prefix(marker).filter(is_file)?))).collect();
    if files.is_empty() {
        notes.error(found(at, Kind::LintError, &at.text()[marker.len()..]));
    }
    for (line, file) in files.into_iter().rev() {
        let finding = Entry::of_file(file, "Prettier would reformat this file").formatted_by(&FORMATTER, line);
        notes.error(finding);
    }
    notes.failure()
}

fn read_syntax_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [file, message, line, column] =
        pattern!(r"^\[error\] (\S+): (SyntaxError: .*) \((\d+):(\d+)\)$").groups(at.text())?;
    let finding = Entry { file, line, column, message }.checked_by(FORMATTER.check, at.line());
    lint::error(at, finding, notes)
}
