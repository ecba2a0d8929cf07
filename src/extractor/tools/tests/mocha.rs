//! Mocha, whose report Cypress and Hardhat print too.

use crate::extractor::tools::helpers::stack_frames::own_frame;
use crate::extractor::tools::helpers::test_report::{entry_body, explained_test, read_list};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "mocha/failure",
    fit: Fit::Status,
    literals: &["^1) "],
    examples: &[gives(
        "  1 failing\n\n  1) cart\n       adds:\n     Error: no till",
        Kind::TestFailure,
        "cart adds: Error: no till",
    )],
    read: Reading::With(read_first),
}])
.running(&[MOCHA]);

const MOCHA: Program = Program::new(&["npx", "mocha", "--fgrep"], Value::Text);

fn read_first(at: Cursor, notes: &mut Notes) -> Option<Role> {
    split_digits(at.previous_text()).filter(|(_, rest)| *rest == " failing")?;
    read_list(at, notes, read_entry)?;
    // Nothing follows the list to say how the run ended.
    notes.failure()
}

fn read_entry(at: Cursor, title: &str) -> Option<Finding> {
    // Each suite is on a line of its own, and the test's ends with a colon.
    let further_lines = if title.ends_with(':') {
        0
    } else {
        entry_body(at).take(12).position(|line| line.trimmed().ends_with(':'))? + 1
    };
    let mut titles = vec![title];
    titles.extend(entry_body(at).take(further_lines).map(Line::trimmed));
    let name = titles.join(" ");
    let name = name.trim_end_matches(':');
    let body = entry_body(at).skip(further_lines);
    let mut test = explained_test(at, name, body.clone()).placed(own_frame(body));
    let is_hook = name.contains("\" hook");
    if !is_hook && test.location.as_ref().is_none_or(|place| !contains_any(&place.file, &["cypress", ".cy."])) {
        test = test.rerun_on(MOCHA, name);
    }
    // A suite's name alone would give all of its tests one fingerprint.
    Some(test)
}
