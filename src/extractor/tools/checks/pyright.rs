//! pyright.

use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "pyright/error",
        fit: Fit::Exact,
        literals: &[" - error: "],
        examples: &[gives(
            "  a.py:5:12 - error: \"n\" is not defined (reportUndefinedVariable)",
            Kind::LintError,
            r#""n" is not defined (reportUndefinedVariable)"#,
        )
        .at("a.py:5:12")],
        read: Reading::With(read_error),
    },
    Rule {
        name: "pyright/failure",
        fit: Fit::Exact,
        literals: &[" information"],
        examples: &[fails("2 errors, 0 warnings, 0 informations")],
        read: Reading::Matching(pattern!(r"^[1-9]\d* errors?, \d+ warnings?, \d+ informations?$"), Meaning::Failure),
    },
])
.running(&[Program::on_file(CHECK)]);

const CHECK: &[&str] = &["pyright"];

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [file, line, column, message] = pattern!(r"^(.+\.pyi?):(\d+):(\d+) - error: (.*)").groups(at.text())?;
    let details = at.after().take(3).take_while(|detail| detail.indent() > at.line().indent());
    let finding = Entry { file, line, column, message }.checked_by(CHECK, at.line());
    lint::error(at, finding.quoting(details), notes)
}
