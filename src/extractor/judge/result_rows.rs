//! The shape of a runner that no rule knows: many alike rows of results, of which a few differ.

use super::reason::Reason;

/// Fewer rows with one mark may be a script's chatter.
const LEAST_PASSING_ROWS: usize = 6;
/// A row that differs has a passing one within so many lines. Its own details may stand between.
const REACH: usize = 4;
/// Not `success`, which is also a level in loggers whose `error` is no result.
const PASSED: &[&str] = &["ok", "pass", "passed", "✓", "✔", "√"];
const FAILED: &[&str] =
    &["fail", "failed", "failure", "error", "ko", "nok", "bad", "wrong", "timeout", "crashed", "✗", "✘", "✖", "✕", "×"];

/// For each of a passage's lines, what its place among the rows says of it.
pub fn reasons(lines: &[&str]) -> Vec<Option<Reason>> {
    let by_first: Vec<Option<&str>> = lines.iter().map(|line| words(line).next()).collect();
    let by_last: Vec<Option<&str>> = lines.iter().map(|line| words(line).next_back()).collect();
    let passes = |marks: &[Option<&str>]| marks.iter().filter(|mark| is_among(**mark, PASSED)).count();
    let marks = if passes(&by_first) >= passes(&by_last) { by_first } else { by_last };
    let failures = marks.iter().filter(|mark| is_among(**mark, FAILED)).count();
    if passes(&marks) < LEAST_PASSING_ROWS.max(2 * failures) {
        return vec![None; lines.len()];
    }
    let reason = |index: usize| {
        if is_among(marks[index], PASSED) {
            return Some(Reason::PassingRow);
        }
        // A row names its test beside the mark, and a summary or a message has a sentence.
        let near = index.saturating_sub(REACH)..lines.len().min(index + REACH + 1);
        let is_like = |other: usize| is_among(marks[other], PASSED) && is_alike(lines[index], lines[other]);
        (is_among(marks[index], FAILED) && near.into_iter().any(is_like)).then_some(Reason::OddRow)
    };
    (0..lines.len()).map(reason).collect()
}

/// Only such a line can get a reason.
pub fn has_mark(line: &str) -> bool {
    [words(line).next(), words(line).next_back()]
        .into_iter()
        .any(|mark| is_among(mark, PASSED) || is_among(mark, FAILED))
}

/// Without counters and durations, which may stand outside the mark.
fn words(line: &str) -> impl DoubleEndedIterator<Item = &str> {
    let pieces = line.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_');
    pieces.filter(|word| !word.starts_with(|c: char| c.is_ascii_digit()) && !["", "s", "ms", "sec"].contains(word))
}

fn is_among(mark: Option<&str>, list: &[&str]) -> bool {
    mark.is_some_and(|mark| list.iter().any(|word| word.eq_ignore_ascii_case(mark)))
}

fn is_alike(one: &str, other: &str) -> bool {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let (count, other_count) = (words(one).count(), words(other).count());
    indent(one) == indent(other) && count > 1 && count <= 2 * other_count + 2
}
