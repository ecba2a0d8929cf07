//! Playwright's test runner.

use crate::extractor::tools::helpers::stack_frames::own_frame;
use crate::extractor::tools::helpers::test_report::{entry_body, explained_test, first_title, read_list, recovered};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "playwright/failure",
        fit: Fit::Status,
        literals: &["^1) "],
        examples: &[gives(
            "  1) [chromium] › cart.spec.ts:4:3 › adds ────\n\n    Error: no till",
            Kind::TestFailure,
            "[chromium] › cart.spec.ts:4:3 › adds: Error: no till",
        )
        .at("cart.spec.ts:4")],
        read: Reading::With(read_first),
    },
    Rule {
        name: "playwright/flaky",
        fit: Fit::Status,
        literals: &[" flaky"],
        examples: &[says_nothing("  1 flaky\n    [chromium] › cart.spec.ts:4:3 › adds ────")],
        read: Reading::With(read_flaky),
    },
])
.running(&[TEST]);

const TEST: Program = Program::on_file(&["npx", "playwright", "test"]);

/// The test's name, with its file and line.
fn split_title(title: &str) -> Option<[&str; 3]> {
    pattern!(r"^((?:\[.+?\] › )?(\S+):(\d+):\d+ › .+)").groups(title.trim_end_matches(['─', '=', ' ']))
}

fn read_first(at: Cursor, notes: &mut Notes) -> Option<Role> {
    split_title(first_title(at)?)?;
    read_list(at, notes, read_entry)
}

fn read_entry(at: Cursor, title: &str) -> Option<Finding> {
    let [name, file, line] = split_title(title)?;
    let mut test = explained_test(at, name, entry_body(at)).located(file, line, "");
    test.location = own_frame(entry_body(at)).or(test.location);
    let test = test.rerun_on(TEST, &format!("{file}:{line}")[..]);
    Some(test)
}

fn read_flaky(at: Cursor, notes: &mut Notes) -> Option<Role> {
    split_digits(at.text()).filter(|(_, rest)| *rest == " flaky")?;
    let names = at.after().map_while(|line| split_title(line.trimmed())).map(|[name, ..]| name);
    recovered(at, names, notes);
    // Tests that failed for good are listed just above.
    if split_title(at.previous_text()).is_some() { notes.failure() } else { notes.success() }
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;

    #[test]
    fn a_flaky_test_is_harmless() {
        harmless(
            "  1) cart.spec.ts:4:3 › adds ───\n\n    Error: no till\n\n  1 flaky\n    cart.spec.ts:4:3 › adds ───\n  2 passed (3s)",
        );
    }
}
