//! black with `--check`.

use crate::extractor::tools::helpers::formatter::{Formatter, NAMED_FORMATTERS, NamedFormatter};
use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "black/file",
        fit: Fit::Exact,
        literals: &["^would reformat ", "^error: cannot format "],
        examples: &[
            gives("would reformat a.py", Kind::LintError, "black would reformat this file").at("a.py"),
            gives("error: cannot format a.py: Cannot parse: 1:4: def", Kind::LintError, "Cannot parse: 1:4: def")
                .at("a.py:1:4"),
        ],
        read: Reading::With(read_file),
    },
    Rule {
        name: "black/failure",
        fit: Fit::Exact,
        literals: &["^Oh no! 💥", " would be reformatted"],
        examples: &[fails("Oh no! 💥 💔 💥"), fails("1 file would be reformatted.")],
        read: Reading::Matching(pattern!(r"^Oh no! 💥|^\d+ files? would be reformatted"), Meaning::Failure),
    },
    Rule {
        name: "black/summary",
        fit: Fit::Exact,
        literals: &["^All done! ✨", " left unchanged"],
        examples: &[says_nothing("1 file reformatted, 3 files left unchanged")],
        read: Reading::Matching(
            pattern!(r"^All done! ✨|^\d+ files? (?:reformatted|(?:would be )?left unchanged)"),
            Meaning::Aside,
        ),
    },
])
.running(&FORMATTER.programs());

const FORMATTER: Formatter = Formatter { check: &["black", "--check"], mend: &["black"] };

#[distributed_slice(NAMED_FORMATTERS)]
static NAMED: NamedFormatter = NamedFormatter::new("black ", &["py", "pyi"], &FORMATTER);

fn read_file(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let finding = match at.text().strip_prefix("would reformat ") {
        Some(file) => Entry::of_file(file, "black would reformat this file").formatted_by(&FORMATTER, at.line()),
        None => {
            let (file, message) = at.text().strip_prefix("error: cannot format ")?.split_once(": ")?;
            let [line, column] = pattern!(r"^Cannot parse[^:]*: (\d+):(\d+)").groups(message).unwrap_or_default();
            Entry { file, line, column, message }.checked_by(FORMATTER.check, at.line())
        }
    };
    lint::error(at, finding, notes)
}
