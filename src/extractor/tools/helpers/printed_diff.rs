//! A formatter's diff: its first changes are quoted, and the rest is no diagnostic.

use crate::parser::prelude::*;

/// Two changes in one hunk are at most six lines apart.
const MOST_UNCHANGED_LINES: usize = 7;

#[derive(Default)]
struct Diff {
    unchanged_lines: usize,
}

/// With the first removed and added lines of the diff below.
pub fn quoting_changes(at: Cursor, finding: Finding) -> Finding {
    let is_change =
        |line: &Line| line.text().starts_with(['+', '-']) && !starts_with_any(line.text(), &["+++ ", "--- "]);
    finding.quoting(at.after().take(12).skip_while(|line| !is_change(line)).take_while(is_change).take(6))
}

/// Keeps the rules off the diff below, whose source code can hold any words.
pub fn skip_diff(notes: &mut Notes) {
    notes.state::<Diff>().unchanged_lines = 0;
    notes.follow::<Diff>(follow_diff);
}

fn follow_diff(at: Cursor, notes: &mut Notes) -> Follow {
    let text = at.line().text();
    let diff = notes.state::<Diff>();
    diff.unchanged_lines = if at.line().is_indented() { diff.unchanged_lines + 1 } else { 0 };
    let is_part = if at.line().is_indented() {
        diff.unchanged_lines <= MOST_UNCHANGED_LINES
    } else if text.starts_with("--- ") {
        at.next_text().starts_with("+++ ")
    } else {
        let is_traced_command = text.strip_prefix("+ ").is_some_and(|rest| rest.starts_with(char::is_alphabetic));
        starts_with_any(text, &["+", "-", "@@ ", "index ", "diff --git ", "\\ No newline"]) && !is_traced_command
    };
    if is_part { Follow::Claim(Role::Context) } else { Follow::Stop }
}
