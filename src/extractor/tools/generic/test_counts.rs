//! How many tests ran and failed, from the summaries of lit, ctest, Meson, gtest, pytest and cargo test.

use crate::model::TestCount;
use crate::parser::prelude::*;

/// It comes before the runners' own rules, and leaves them every line that they read.
#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "test-counts/summary",
    fit: Fit::Markup,
    // All are anchored, or the rules for status lines would have to wait for a search of each line.
    literals: &[
        "^Testing Time: ", "^Total Test time ", "^No tests were found!!!", "^Ok: ", "^No tests defined.",
        "^[==========] ", "^test result: ", "^=", "^no tests ran in ",
    ],
    examples: &[says_nothing("50% tests passed, 1 tests failed out of 2\nTotal Test time (real) =   0.01 sec")],
    read: Reading::With(read_summary),
}]);

const CTEST_TIME: &str = "Total Test time ";
/// Kinds of result that Meson lists below `Ok:`.
const MESON_ROWS: usize = 6;

#[derive(Default)]
struct Sums {
    /// Of runners that start test programs. Those programs' own summaries are in their output, so these come first.
    drivers: TestCount,
    frameworks: TestCount,
    last_of_driver: Option<TestCount>,
}

fn read_summary(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let sums;
    if let Some(count) = lit(at).or_else(|| ctest(at)).or_else(|| meson(at)) {
        sums = notes.state::<Sums>();
        sums.add_driver(count);
    } else {
        let count = gtest(at).or_else(|| cargo(at.text())).or_else(|| pytest(at))?;
        sums = notes.state::<Sums>();
        add(&mut sums.frameworks, count);
    }
    let count = if sums.drivers.total > 0 { sums.drivers } else { sums.frameworks };
    notes.facts.test_count = Some(count);
    // No rule of ctest's reads this line, and it is no cause.
    at.text().starts_with(CTEST_TIME).then_some(Role::Context)
}

impl Sums {
    fn add_driver(&mut self, count: TestCount) {
        match self.last_of_driver.replace(count) {
            // A notification shows one run under two steps.
            Some(last) if last.failed > 0 && last == count => {}
            // The failed tests were run again, as by `ctest --rerun-failed`.
            Some(last) if last.failed > 0 && last.failed == count.total => {
                self.drivers.failed = self.drivers.failed.saturating_sub(last.failed).saturating_add(count.failed);
            }
            _ => add(&mut self.drivers, count),
        }
    }
}

fn add(sum: &mut TestCount, count: TestCount) {
    sum.failed = sum.failed.saturating_add(count.failed);
    sum.total = sum.total.saturating_add(count.total);
}

/// Adds up numbers by their labels. One with another label, such as "skipped", counts tests that did not run.
fn tally<'a>(rows: impl Iterator<Item = (&'a str, u32)>, good: &[&str], bad: &[&str]) -> Option<TestCount> {
    let mut sum = None;
    for (label, number) in rows {
        let failed = if bad.contains(&label) { number } else { 0 };
        let total = if good.contains(&label) { number } else { failed };
        add(sum.get_or_insert_default(), TestCount { failed, total });
    }
    sum
}

/// `Passed: 31 (39.24%)`.
fn label_and_number(line: Line<'_>) -> Option<(&str, u32)> {
    let (label, rest) = line.trimmed().split_once(':')?;
    let (number, rest) = split_digits(rest.trim_start())?;
    if rest.is_empty() || rest.ends_with("%)") { Some((label.trim_end(), number.parse().ok()?)) } else { None }
}

/// `31 passed`.
fn number_and_label(text: &str) -> Option<(&str, u32)> {
    let (number, label) = text.trim().split_once(' ')?;
    Some((label, number.parse().ok()?))
}

fn lit(at: Cursor) -> Option<TestCount> {
    at.text().strip_prefix("Testing Time: ")?;
    // Before LLVM 10 the list of failed tests came between.
    let rows = at.after().map(label_and_number).skip_while(Option::is_none).map_while(|row| row);
    tally(
        rows,
        &["Passed", "Passed With Retry", "Expectedly Failed", "Expected Passes", "Expected Failures"],
        &[
            "Failed", "Timed Out", "Unresolved", "Unexpectedly Passed", "Unexpected Failures", "Unexpected Passes",
            "Unresolved Tests", "Individual Timeouts",
        ],
    )
}

fn ctest(at: Cursor) -> Option<TestCount> {
    if at.text() == "No tests were found!!!" {
        return Some(TestCount::default());
    }
    at.text().strip_prefix(CTEST_TIME)?;
    // The line with the numbers starts with a digit, as too many others do. The times of labels may come between.
    let summary = pattern!(r"^\d+% tests passed(?:, (\d+) tests? failed)? out of (\d+)");
    let [failed, total] = at.before().find_map(|line| summary.groups(line.trimmed()))?;
    Some(TestCount { failed: failed.parse().unwrap_or(0), total: total.parse().ok()? })
}

fn meson(at: Cursor) -> Option<TestCount> {
    if at.text() == "No tests defined." {
        return Some(TestCount::default());
    }
    at.text().strip_prefix("Ok: ")?;
    let rows = std::iter::once(at.line()).chain(at.after().take(MESON_ROWS)).map_while(label_and_number);
    rows.clone().find(|(label, _)| *label == "Fail")?;
    tally(rows, &["Ok", "Expected Fail"], &["Fail", "Unexpected Pass", "Timeout"])
}

fn gtest(at: Cursor) -> Option<TestCount> {
    let summary = at.text().strip_prefix("[==========] ").filter(|summary| summary.contains(" ran."))?;
    let (_, started) = number_and_label(summary)?;
    let number_of = |label: &str| {
        let mut rows = at.after().map(Line::trimmed).take_while(|row| row.starts_with("[  "));
        rows.find_map(|row| number_and_label(row.strip_prefix(label)?)).map(|(_, number)| number)
    };
    let total = started.saturating_sub(number_of("[  SKIPPED ]").unwrap_or(0));
    // With --gtest_brief no line counts the failures.
    Some(TestCount { failed: total.saturating_sub(number_of("[  PASSED  ]")?), total })
}

fn cargo(text: &str) -> Option<TestCount> {
    let (_, counts) = text.strip_prefix("test result: ")?.split_once(". ")?;
    tally(counts.split(';').filter_map(number_and_label), &["passed", "measured"], &["failed"])
}

fn pytest(at: Cursor) -> Option<TestCount> {
    let text = at.text();
    if !text.starts_with('=') && !text.starts_with("no tests ran in ") {
        return None;
    }
    let title = text.trim_matches(['=', ' ']);
    if title == "short test summary info" {
        // With -q the counts have no rule of `=` around them, and so no literal.
        return at.after().map(Line::trimmed).take_while(|line| !line.starts_with('=')).find_map(pytest_counts);
    }
    pytest_counts(title)
}

/// `1 failed, 2 passed in 0.12s`.
fn pytest_counts(text: &str) -> Option<TestCount> {
    if !pattern!(r"^(?:no tests ran|\d+ [a-z ]+(?:, \d+ [a-z ]+)*) in [\d.]+(?:s| seconds)\b").matches(text) {
        return None;
    }
    let (counts, _) = text.split_once(" in ")?;
    let rows = counts.split(',').filter_map(number_and_label);
    Some(tally(rows, &["passed", "xfailed", "xpassed"], &["failed", "error", "errors"]).unwrap_or_default())
}
