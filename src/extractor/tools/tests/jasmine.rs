//! Jasmine, on its own and in Karma.

use crate::extractor::tools::helpers::stack_frames::own_frame;
use crate::extractor::tools::helpers::test_report::{end_run, entry_body, explained_test, read_list};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "jasmine/failure",
        fit: Fit::Status,
        literals: &["^1) "],
        examples: &[gives(
            "Failures:\n1) cart adds\n  Message:\n    Expected 3 to be 2.",
            Kind::TestFailure,
            "cart adds: Expected 3 to be 2.",
        )],
        read: Reading::With(
            |at, notes| if at.next_text() == "Message:" { read_list(at, notes, read_entry) } else { None },
        ),
    },
    Rule {
        name: "jasmine/count",
        fit: Fit::Status,
        literals: &[" specs, ", " spec, "],
        examples: &[fails("3 specs, 2 failures")],
        read: Reading::With(|at, notes| end_run(pattern!(r"^\d+ specs?, \d+ failures?").find(at.text())?, notes)),
    },
    Rule {
        name: "karma/result",
        fit: Fit::Status,
        literals: &["^Chrom", "^HeadlessChrome", "^Firefox", "^PhantomJS", "^Safari", "^Electron"],
        examples: &[gives(
            "Chrome Headless 120.0 (Linux x86_64) cart adds FAILED\n\tExpected 3 to be 2.",
            Kind::TestFailure,
            "cart adds: Expected 3 to be 2.",
        )],
        read: Reading::With(read_karma),
    },
])
.running(&[JASMINE]);

const JASMINE: Program = Program::new(&["npx", "jasmine", "--filter"], Value::Text);

fn read_entry(at: Cursor, name: &str) -> Option<Finding> {
    let test = explained_test(at, name, entry_body(at).skip(1)).placed(own_frame(entry_body(at)));
    Some(test.rerun_on(JASMINE, &name_pattern(name)[..]))
}

fn read_karma(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let browser = pattern!(r"^(?:Chrom|HeadlessChrome|Firefox|PhantomJS|Safari|Electron)[\w ]* [\d.]+ \([^)]*\)");
    let rest = browser.after(at.text())?;
    if rest.starts_with(": Executed ") {
        return Some(Role::Context);
    }
    let name = rest.strip_suffix(" FAILED")?;
    let body = at.after().take_while(|line| line.is_indented());
    notes.failed_case(explained_test(at, name, body.clone()).placed(own_frame(body)))
}
