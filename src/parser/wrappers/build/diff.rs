//! Unified diffs, whose lines are source and no diagnostics.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "diff/hunk",
    fit: Fit::Status,
    literals: &["^@@ -", "^--- "],
    examples: &[says_nothing("--- a/a.c\n+++ b/a.c"), says_nothing("@@ -1 +1 @@\n+a.c:1:1: error: quoted")],
    read: Reading::With(read_start),
}]);

struct Diff;

fn read_start(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.line().text();
    let is_start = text.starts_with("@@ -") || text.starts_with("--- ") && at.next_text().starts_with("+++ ");
    if !is_start {
        return None;
    }
    notes.follow::<Diff>(follow_hunk);
    Some(Role::Context)
}

fn follow_hunk(at: Cursor, _: &mut Notes) -> Follow {
    let line = at.line();
    if line.text().starts_with(['+', '-', ' ']) && !line.follows_blank() {
        Follow::Claim(Role::Context)
    } else {
        Follow::Stop
    }
}
