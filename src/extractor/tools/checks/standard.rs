//! JavaScript Standard Style and its variants.

use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "standard/list",
    fit: Fit::Exact,
    literals: &["standard: Use ", "standard: Semicolons For All", "standard: Standard for TypeScript"],
    examples: &[gives(
        "standard: Use JavaScript Standard Style (https://standardjs.com)\n  a.js:3:1: Extra \
                semicolon. (semi)",
        Kind::LintError,
        "Extra semicolon. (semi)",
    )
    .at("a.js:3:1")],
    read: Reading::With(read_heading),
}]);

struct Entries;

fn read_heading(at: Cursor, notes: &mut Notes) -> Option<Role> {
    pattern!(r"^(?:semi|ts-)?standard: (?:Use JavaScript|Semicolons For All|Standard for TypeScript)")
        .find(at.text())?;
    notes.follow::<Entries>(follow_entries);
    Some(Role::Context)
}

fn follow_entries(at: Cursor, notes: &mut Notes) -> Follow {
    match Entry::split(at.text()) {
        Some(report) if report.message.ends_with("(warning)") => Follow::Claim(Role::Warning),
        Some(report) => {
            lint::error(at, report.finding(at.line()), notes);
            Follow::Claim(Role::Diagnostic)
        }
        None if at.text().contains("standard: ") => Follow::Claim(Role::Context),
        None => Follow::Stop,
    }
}
