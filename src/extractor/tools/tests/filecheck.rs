//! LLVM's FileCheck.

use crate::extractor::tools::helpers::generic_reason;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "filecheck/mismatch",
    fit: Fit::Status,
    literals: &[
        "^FileCheck error: ", "found in input", "previous match", "undefined variable: ", "no check strings",
        "error: no match ",
    ],
    examples: &[
        gives(
            "a.ll:4:8: error: CHECK: expected string not found in input",
            Kind::TestFailure,
            "CHECK: expected string not found in input",
        )
        .at("a.ll:4:8"),
        gives("FileCheck error: '<stdin>' is empty.", Kind::TestFailure, "FileCheck: '<stdin>' is empty."),
        says_nothing("check:4'0  X~~~ error: no match found"),
    ],
    read: Reading::With(read_filecheck),
}])
.speaking(&DIALECT);

const MISMATCHES: &[&str] = &[
    "string not found in input", "string found in input", "previous match", "undefined variable: ", "no check strings",
];

fn read_filecheck(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    if let Some(message) = text.strip_prefix("FileCheck error: ") {
        // The tool before the pipe printed nothing, and its own error is the better one.
        return notes.problem(found(at, Kind::TestFailure, &format!("FileCheck: {message}")), Strength::Mention);
    }
    let (origin, message) = text.split_once("error: ")?;
    if !contains_any(message, MISMATCHES) {
        // The dump of the input marks the place again.
        let is_in_dump = message.starts_with("no match ") && origin.contains(['~', 'X']);
        return is_in_dump.then_some(Role::Context);
    }
    let below =
        at.after().take(14).take_while(|line| !line.text().contains("Input file:") && !line.text().contains("error: "));
    let seen = ["possible intended match", "found here", "match was here", "scanning from here"]
        .iter()
        .find_map(|note| below.clone().position(|line| line.text().contains(note)));
    let finding = found(at, Kind::TestFailure, message)
        .quoting(at.after().take(usize::from(!origin.is_empty())))
        .quoting(seen.into_iter().flat_map(|index| below.clone().skip(index).take(2)));
    notes.error(Finding { location: place_at_end(origin), ..finding })
}

const DIALECT: Dialect = Dialect { read_finding: read_heading, ..Dialect::PLAIN };

fn read_heading(finding: &mut Finding) {
    generic_reason::read_heading(finding, pattern!(r"string (?:not )?found in input|previous match|^FileCheck: "));
}
