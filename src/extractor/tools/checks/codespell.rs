//! codespell.

use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "codespell/word",
    fit: Fit::Exact,
    literals: &[" ==> "],
    examples: &[gives("a.py:4: teh ==> the", Kind::LintError, "teh ==> the").at("a.py:4")],
    read: Reading::With(read_word),
}])
.running(&[Program::on_file(CHECK)]);

const CHECK: &[&str] = &["codespell"];

fn read_word(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let report = Entry::split(at.text())?;
    report.message.split_once(" ==> ").filter(|(word, _)| !word.contains(' '))?;
    lint::offence(at, report.checked_by(CHECK, at.line()), notes)
}
