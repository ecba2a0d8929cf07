//! Jest.

use crate::extractor::tools::helpers::generic_reason;
use crate::extractor::tools::helpers::stack_frames::own_frame;
use crate::extractor::tools::helpers::test_report::{end_run, explained_test};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "jest/file",
        fit: Fit::Status,
        literals: &["^FAIL "],
        examples: &[gives("FAIL test/cart.test.js (5.2 s)", Kind::TestFailure, ITS_LINE)],
        read: Reading::With(read_file),
    },
    Rule {
        name: "jest/failure",
        fit: Fit::Status,
        literals: &["^● "],
        examples: &[gives(
            "  ● cart › adds\n\n    expect(received).toBe(expected)",
            Kind::TestFailure,
            "cart › adds: expect(received).toBe(expected)",
        )],
        read: Reading::With(read_failure),
    },
    Rule {
        name: "jest/coverage",
        fit: Fit::Exact,
        literals: &["^Jest: "],
        examples: &[gives(
            "Jest: \"global\" coverage threshold for lines (90%) not met: 80%",
            Kind::TestFailure,
            ITS_LINE,
        )],
        read: Reading::Matching(
            pattern!(r"^Jest: .*(?:threshold|Coverage data).* not "),
            Meaning::Problem(Kind::TestFailure, Strength::Known),
        ),
    },
    Rule {
        name: "jest/count",
        fit: Fit::Status,
        literals: &["^Test Suites: "],
        examples: &[fails("Test Suites: 1 failed, 1 total"), passes("Test Suites: 1 passed, 1 total")],
        read: Reading::With(read_count),
    },
])
.running(&[SUITE, CASE])
.speaking(&DIALECT);

const SUITE: Program = Program::on_file(&["npx", "jest"]);
const CASE: Program = Program::new(&["npx", "jest", "-t"], Value::Text);

/// The file whose failures are being listed.
#[derive(Default)]
struct FailedFile(String);

fn read_file(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [file] =
        pattern!(r"^FAIL +(?:[^\s>\[]+ +)?(\S+\.(?:[cm]?[jt]sx?|vue|coffee))(?: \(.*\))?$").groups(at.text())?;
    head(file, 1000).clone_into(&mut notes.state::<FailedFile>().0);
    // It is the best that there is if the report below it was cut off.
    notes.problem(found(at, Kind::TestFailure, at.text()).unsure(), Strength::Exception)
}

fn read_failure(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let title = at.text().strip_prefix("● ")?;
    let file = notes.state::<FailedFile>().0.clone();
    if !at.line().is_indented() || file.is_empty() && !title.contains(" › ") {
        return None;
    }
    // Open handles and late logging are listed with two spaces.
    if title == "Console" || starts_with_any(title, &[" ", "Validation Warning", "Deprecation Warning"]) {
        return Some(Role::Context);
    }
    let body =
        at.after().take_while(|line| !starts_with_any(line.trimmed(), &["● ", "FAIL ", "PASS ", "Test Suites: "]));
    let (name, program, operand) = if title == "Test suite failed to run" {
        (file.as_str(), SUITE, file.clone())
    } else {
        (title, CASE, name_pattern(&title.replace(" › ", " ")))
    };
    let test = explained_test(at, name, body.clone()).placed(own_frame(body)).rerun_on(program, &operand[..]);
    notes.failed_case(test)
}

fn read_count(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let counts = at.text().strip_prefix("Test Suites: ").filter(|counts| counts.ends_with(" total"))?;
    notes.state::<FailedFile>().0.clear();
    // A run whose tests all pass can still fail on coverage.
    if at.previous_text().starts_with("Jest: ") { notes.failure() } else { end_run(counts, notes) }
}

const DIALECT: Dialect = Dialect { read_finding: read_heading, ..Dialect::PLAIN };

fn read_heading(finding: &mut Finding) {
    generic_reason::read_heading(finding, pattern!(r"^expect\(received\)"));
}
