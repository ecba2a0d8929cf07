//! LLVM's FileCheck.

use crate::extractor::tools::helpers::generic_reason;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "filecheck/mismatch",
    fit: Fit::Status,
    literals: &[
        "^FileCheck error: ", "found in input", "previous match", "undefined variable: ", "no check strings",
        "error: no match ", "^FileCheck command line:", "^Input file: ", "^Check file: ", "^-dump-input=help",
        "^Input was:",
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

const SCAFFOLDING: &[&str] =
    &["FileCheck command line:", "Input file: <stdin>", "Check file: ", "-dump-input=help", "Input was:"];

/// The first line of output since the test's `RUN:` line, apart from what the shell echoes.
fn first_words_of_tool<'a>(at: Cursor<'a>) -> Option<Line<'a>> {
    let start = at.before().position(|line| line.text().contains("RUN: at line"))?;
    let is_output = |line: &Line| {
        let is_echo = starts_with_any(
            line.trimmed(),
            &["+ ", "# ", "$ ", "--", "Command Output", "Exit Code", "note: command", "error: command"],
        );
        !is_echo && !line.text().contains("FileCheck") && !line.text().contains("warning: ")
    };
    at.before().take(start).filter(is_output).last()
}

fn read_filecheck(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    if let Some(message) = text.strip_prefix("FileCheck error: ") {
        // The tool before the pipe wrote nothing into it, and whatever it said instead is the reason.
        let finding = match first_words_of_tool(at).filter(|_| message.ends_with("is empty.")) {
            Some(line) => stated_by(line, Kind::TestFailure, line.trimmed()),
            None => found(at, Kind::TestFailure, &format!("FileCheck: {message}")),
        };
        return notes.problem(finding, Strength::Consequence);
    }
    if starts_with_any(text, SCAFFOLDING) {
        return Some(Role::Frame);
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

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;

    #[test]
    fn what_the_tool_said_leads_and_not_the_empty_input() {
        let banner = "******************** TEST 'S :: a.ll' FAILED ********************";
        for words in ["weigh error: no scale for 'kg'", "weigh: Did you mean '--tare'?"] {
            let traced = format!(
                "RUN: at line 1: weigh | FileCheck a.ll\n+ weigh\n+ FileCheck a.ll\n{words}\n\
    FileCheck error: '<stdin>' is empty.\nFileCheck command line:  FileCheck a.ll"
            );
            let boxed = format!(
                "# RUN: at line 1\nweigh | FileCheck a.ll\n# executed command: weigh\n\
    # .---command stderr------------\n# | {words}\n# `-----------------------------\n\
    # error: command failed with exit status: 1\n# executed command: FileCheck a.ll\n\
    # | FileCheck error: '<stdin>' is empty."
            );
            for output in [traced, boxed] {
                assert_eq!(failed(&format!("{banner}\n{output}")).findings[0].reason(), words);
            }
        }
    }
}
