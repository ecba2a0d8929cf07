//! Adds up how many tests ran and failed, from the runners' summaries.

use crate::model::TestCount;
use crate::parser::prelude::*;

#[derive(Default)]
struct Sums {
    /// Of runners that start test programs. Those programs' own summaries are in their output, so these come first.
    drivers: TestCount,
    frameworks: TestCount,
    last_of_driver: Option<TestCount>,
}

impl Sums {
    fn add_driver(&mut self, count: TestCount) {
        match self.last_of_driver.replace(count) {
            // A notification shows one run under two steps.
            Some(last) if last.failed > 0 && last == count => {}
            // The failed tests were run again.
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
pub fn tally<'a>(rows: impl Iterator<Item = (&'a str, u32)>, good: &[&str], bad: &[&str]) -> Option<TestCount> {
    let mut sum = None;
    for (label, number) in rows {
        let failed = if bad.contains(&label) { number } else { 0 };
        let total = if good.contains(&label) { number } else { failed };
        add(sum.get_or_insert_default(), TestCount { failed, total });
    }
    sum
}

/// `Passed: 31 (39.24%)`.
pub fn label_and_number(line: Line<'_>) -> Option<(&str, u32)> {
    let (label, rest) = line.trimmed().split_once(':')?;
    let (number, rest) = split_digits(rest.trim_start())?;
    if rest.is_empty() || rest.ends_with("%)") { Some((label.trim_end(), number.parse().ok()?)) } else { None }
}

/// `31 passed`.
pub fn number_and_label(text: &str) -> Option<(&str, u32)> {
    let (number, label) = text.trim().split_once(' ')?;
    Some((label, number.parse().ok()?))
}

/// Of a runner that starts test programs.
pub fn count_programs(count: Option<TestCount>, notes: &mut Notes) {
    note(count, Sums::add_driver, notes);
}

/// Of a framework inside one program.
pub fn count_cases(count: Option<TestCount>, notes: &mut Notes) {
    note(count, |sums, count| add(&mut sums.frameworks, count), notes);
}

fn note(count: Option<TestCount>, add_to: fn(&mut Sums, TestCount), notes: &mut Notes) {
    let Some(count) = count else { return };
    let sums = notes.state::<Sums>();
    add_to(sums, count);
    notes.facts.test_count = Some(if sums.drivers.total > 0 { sums.drivers } else { sums.frameworks });
}
