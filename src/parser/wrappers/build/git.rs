//! git's log, whose messages may quote any error.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "git/commit",
    fit: Fit::Status,
    literals: &["^commit "],
    examples: &[says_nothing(
        "commit 8a88687bd2dcd18568f42fd0a42bece67db20f34\nAuthor: Dev <dev@example.org>\n\
                \n    Fix a.c:1:1: error: no name",
    )],
    read: Reading::With(read_commit),
}]);

struct Commit;

fn read_commit(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let id = at.text().strip_prefix("commit ")?.split(' ').next()?;
    if id.len() < 40 || !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }
    notes.follow::<Commit>(follow_message);
    Some(Role::Context)
}

fn follow_message(at: Cursor, _: &mut Notes) -> Follow {
    let is_header =
        starts_with_any(at.text(), &["Author:", "AuthorDate:", "Commit:", "CommitDate:", "Date:", "Merge:"]);
    if is_header || at.line().indent() >= 4 { Follow::Claim(Role::Context) } else { Follow::Stop }
}
