//! Vitest.

use crate::extractor::tools::helpers::stack_frames::own_frame;
use crate::extractor::tools::helpers::test_report::{end_run, explained_test};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "vitest/failure",
        fit: Fit::Status,
        literals: &["^FAIL  "],
        examples: &[
            gives(
                " FAIL  test/cart.test.js > cart > adds\nAssertionError: expected 3 to be 2",
                Kind::TestFailure,
                "test/cart.test.js > cart > adds: AssertionError: expected 3 to be 2",
            ),
            gives(" FAIL  a.test.ts [ a.test.ts ]\nError: no till", Kind::TestFailure, "a.test.ts: Error: no till"),
        ],
        read: Reading::With(read_failure),
    },
    Rule {
        name: "vitest/unhandled",
        fit: Fit::Status,
        literals: &["⎯ Unhandled Rejection", "⎯ Uncaught Exception", "⎯ Unhandled Error "],
        examples: &[gives("⎯⎯⎯⎯ Unhandled Rejection ⎯⎯⎯⎯⎯\nError: no till", Kind::TestFailure, ITS_LINE)],
        read: Reading::With(read_unhandled),
    },
    Rule {
        name: "vitest/count",
        fit: Fit::Status,
        literals: &["^Test Files  "],
        examples: &[fails(" Test Files  1 failed (1)"), passes(" Test Files  1 passed (1)")],
        read: Reading::With(read_count),
    },
])
.running(&[VITEST]);

const VITEST: Program = Program::on_file(&["npx", "vitest", "run"]);

fn report_below(at: Cursor<'_>) -> impl Iterator<Item = Line<'_>> + Clone {
    // Tests that fail with one error are listed together above it.
    let below = at.after().skip_while(|line| line.trimmed().starts_with("FAIL  "));
    below.take_while(|line| !line.trimmed().starts_with('⎯'))
}

fn read_failure(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let heading =
        pattern!(r"^FAIL  +(?:[^>]+? +)??((\S+\.(?:[cm]?[jt]sx?|vue|svelte))(?::\d+)*(?: > .+)?)( \[ .+ \])?$");
    let [name, file, suite] = heading.groups(at.text())?;
    // That is Jest's heading.
    if name == file && suite.is_empty() {
        return None;
    }
    let test = explained_test(at, name, report_below(at)).placed(own_frame(report_below(at)));
    notes.failed_case(test.rerun_on(VITEST, file))
}

fn read_unhandled(at: Cursor, notes: &mut Notes) -> Option<Role> {
    pattern!(r"^(?:⎯)+ (?:Unhandled Rejection|Uncaught Exception|Unhandled Error) ⎯").find(at.text())?;
    let error = at.after().next()?;
    notes.error(stated_by(error, Kind::TestFailure, error.trimmed()).placed(own_frame(report_below(at))))
}

fn read_count(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let counts = at.text().strip_prefix("Test Files  ")?;
    let has_unhandled_errors = at.after().take(2).any(|line| line.trimmed().starts_with("Errors  "));
    if has_unhandled_errors { notes.failure() } else { end_run(counts, notes) }
}
