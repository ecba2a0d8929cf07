//! mypy.

use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "mypy/error",
        fit: Fit::Exact,
        literals: &[".py:", ".pyi:"],
        examples: &[gives(
            "a.py:5: error: Name \"n\" is not defined  [name-defined]",
            Kind::LintError,
            r#"Name "n" is not defined [name-defined]"#,
        )
        .at("a.py:5")],
        read: Reading::With(read_error),
    },
    Rule {
        name: "mypy/failure",
        fit: Fit::Exact,
        literals: &["^Found "],
        examples: &[fails("Found 2 errors in 1 file (checked 1 source file)")],
        read: Reading::Matching(
            pattern!(r"^Found \d+ errors? in \d+ files? \((?:checked|errors prevented)"),
            Meaning::Failure,
        ),
    },
    Rule {
        name: "mypy/success",
        fit: Fit::Exact,
        literals: &["^Success: no issues found in "],
        examples: &[passes("Success: no issues found in 3 source files")],
        read: Reading::Literal(Meaning::Success),
    },
])
.running(&[Program::on_file(CHECK)]);

const CHECK: &[&str] = &["mypy"];

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let report =
        Entry::split(at.text()).filter(|report| report.file.ends_with(".py") || report.file.ends_with(".pyi"))?;
    let message = report.message.strip_prefix("error: ")?;
    // Other tools print such a line too, but without mypy's code.
    let program: &[&str] = if message.ends_with(']') { CHECK } else { &[] };
    let advice = at.after().take(3).take_while(|line| line.text().contains(": note: "));
    let finding = Entry { message, ..report }.checked_by(program, at.line()).quoting(advice);
    lint::error(at, finding, notes)
}
