//! What the reports of many test runners share: numbered lists of failures, counts, and retries.

use crate::parser::prelude::*;

/// Reads one entry of a list from its heading and the title there.
pub type EntryReader = fn(Cursor, &str) -> Option<Finding>;

/// A list is over when it has had no entry for so many lines.
const LONGEST_ENTRY: u64 = 1000;

#[derive(Default)]
struct List {
    reader: Option<EntryReader>,
    rule: &'static str,
    next_number: usize,
    last_entry_at: u64,
}

/// The number and the title of `2) adds`.
fn split_heading(text: &str) -> Option<(usize, &str)> {
    let (number, rest) = split_digits(text)?;
    let title = rest.strip_prefix(") ")?;
    Some((number.parse().ok()?, title))
}

/// The title of `1) adds`.
pub fn first_title(at: Cursor<'_>) -> Option<&str> {
    at.text().strip_prefix("1) ")
}

/// The lines below a numbered heading, up to the next.
pub fn entry_body(at: Cursor<'_>) -> impl Iterator<Item = Line<'_>> + Clone {
    at.after().take_while(|line| split_heading(line.trimmed()).is_none())
}

/// Reads the list that starts here. Only what surrounds its first entry tells whose list it is.
pub fn read_list(at: Cursor, notes: &mut Notes, reader: EntryReader) -> Option<Role> {
    let title = first_title(at)?;
    let rule = notes.current_rule;
    *notes.state::<List>() = List { reader: Some(reader), rule, next_number: 2, last_entry_at: at.position() };
    notes.follow::<List>(follow_list);
    read_entry(at, title, reader, notes)
}

fn read_entry(at: Cursor, title: &str, reader: EntryReader, notes: &mut Notes) -> Option<Role> {
    match reader(at, title) {
        Some(test) => notes.failed_case(test),
        None => Some(Role::Context),
    }
}

fn follow_list(at: Cursor, notes: &mut Notes) -> Follow {
    let list = notes.state::<List>();
    if at.position() > list.last_entry_at + LONGEST_ENTRY {
        return Follow::Stop;
    }
    match (split_heading(at.text()), list.reader) {
        (Some((1, _)), _) => Follow::Stop,
        (Some((number, title)), Some(reader)) if number == list.next_number => {
            list.next_number += 1;
            list.last_entry_at = at.position();
            notes.current_rule = list.rule;
            read_entry(at, title, reader, notes).map_or(Follow::Pass, Follow::Claim)
        }
        _ => Follow::Pass,
    }
}

/// A failed test whose reason is the first of these lines, quoted with the few that follow it.
pub fn explained_test<'a>(at: Cursor, name: &str, reason: impl Iterator<Item = Line<'a>> + Clone) -> Finding {
    // The JVM prints the exception that came first at the end.
    let root_cause = reason.clone().filter(|line| line.trimmed().starts_with("Caused by: ")).last();
    failed_test(at, name, &leading_message(reason.clone())).quoting(reason.take(4)).quoting(root_cause)
}

/// The first line, with the second if the first only introduces it.
pub fn leading_message<'a>(mut lines: impl Iterator<Item = Line<'a>>) -> String {
    let first = lines.next().map_or("failed", Line::trimmed);
    match lines.next() {
        Some(second) if first.ends_with(':') => format!("{first} {}", second.trimmed()),
        _ => first.to_owned(),
    }
}

/// For a runner's last line, which counts the tests.
pub fn end_run(counts: &str, notes: &mut Notes) -> Option<Role> {
    let has_failures = pattern!(r"(?:^|[ (|])[1-9]\d* (?:failed|failures?|errors?)\b").matches(counts);
    notes.close(ScopeKind::Command, Ending::of(!has_failures))
}

/// These tests failed at first and passed when they were run again.
pub fn recovered<'a>(at: Cursor, names: impl Iterator<Item = &'a str>, notes: &mut Notes) -> Option<Role> {
    for name in names {
        notes.facts.note_retried_test(name);
        notes.result(Scope::Case(Problem::test(failed_test(at, name, "failed"))), Ending::Retried);
    }
    Some(Role::Context)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;

    #[test]
    fn a_list_goes_on_past_nine_and_ends_at_the_next() {
        let entries: String = (1..=11).map(|number| format!("{number}) CartTest::test{number}\nno till\n")).collect();
        let log = format!(
            "There were 11 errors:\n{entries}There was 1 risky test:\n1) CartTest::testIdle\n12) CartTest::testOdd"
        );
        let report = failed(&log);
        assert_eq!(report.findings.iter().flat_map(test_names).count(), 11);
    }
}
