//! The comments of LLVM's formatters and linters, and of its check for new uses of `undef`.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "llvm-checks/comment",
    fit: Fit::Markup,
    literals: &[" found issues in your code", "With the latest revision this PR passed", " failed without printing "],
    examples: &[
        gives(
            "C/C++ code formatter, clang-format found issues in your code.\nView the diff from clang-format here.\n\
                --- a/lld/A.cpp\n+++ b/lld/A.cpp\n@@ -4,2 +4,2 @@\n-int  a;\n+int a;",
            Kind::LintError,
            "clang-format changes this file",
        )
        .at("lld/A.cpp:4"),
        gives(
            "undef deprecator found issues in your code.\nThe following files introduce new uses of undef:\n - llvm/a.ll",
            Kind::LintError,
            UNDEF,
        )
        .at("llvm/a.ll"),
        passes(":white_check_mark: With the latest revision this PR passed the C/C++ code formatter."),
        fails(":warning: The Python code formatter failed without printing a diff."),
    ],
    read: Reading::With(read_opening),
}]);

/// Further down, the comment is something that a job has printed.
const INTRODUCTION_LINES: u64 = 60;
const UNDEF: &str = "it introduces new uses of undef, which is deprecated; use poison or a real value";

#[derive(Clone, Copy, Default)]
enum Place {
    #[default]
    Prose,
    Diff,
    Output,
    Files,
}

#[derive(Default)]
struct Comment {
    tool: String,
    place: Place,
    /// The bot's own command, which the reader is to see and judge.
    command: Vec<crate::model::Evidence>,
}

fn read_opening(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    if at.position() > INTRODUCTION_LINES && !notes.is_followed_by::<Comment>() {
        return None;
    }
    let tool = pattern!(r"(?:(?:formatter|linter),? (\S+)|undef deprecator) found issues in your code").groups(text);
    let has_passed = text.contains("With the latest revision this PR passed the ");
    if tool.is_none()
        && !has_passed
        && !pattern!(r"(?:formatter|linter|deprecator) failed without printing ").matches(text)
    {
        return None;
    }
    *notes.state::<Comment>() =
        Comment { tool: tool.map_or("", |[tool]| head(tool, 50)).to_owned(), ..Comment::default() };
    notes.close(ScopeKind::Job, Ending::of(has_passed));
    notes.follow::<Comment>(follow);
    Some(Role::Frame)
}

fn follow(at: Cursor, notes: &mut Notes) -> Follow {
    let text = at.text();
    if read_opening(at, notes).is_some() {
        return Follow::Claim(Role::Frame);
    }
    // Another bot's comment starts.
    if text.ends_with(" Test Results") || text.contains("Buildbot has detected ") {
        return Follow::Stop;
    }
    let comment = notes.state::<Comment>();
    let finding = match comment.place {
        _ if text.contains("View the diff from ") => enter(Place::Diff, comment),
        _ if text.contains("View the output from ") => enter(Place::Output, comment),
        _ if text.starts_with("The following files introduce new uses of undef") => enter(Place::Files, comment),
        _ if text == "</details>" => enter(Place::Prose, comment),
        Place::Prose => {
            if starts_with_any(text, &["git-clang-format ", "darker ", "doc8 "]) {
                comment.command = at.line().evidence().collect();
            }
            None
        }
        Place::Diff => read_hunk(at, &comment.tool),
        Place::Output => read_warning(at),
        Place::Files => match text.trim_start_matches(['-', '*', '•', ' ']) {
            file if file.contains(' ') => enter(Place::Prose, comment),
            file => Some(found(at, Kind::LintError, UNDEF).located(file, "", "")),
        },
    };
    if let Some(mut finding) = finding {
        finding.evidence.splice(0..0, std::mem::take(&mut comment.command));
        notes.error(finding);
    }
    Follow::Claim(Role::Frame)
}

fn enter(place: Place, comment: &mut Comment) -> Option<Finding> {
    comment.place = place;
    None
}

/// A finding for each file, at its first hunk.
fn read_hunk(at: Cursor, tool: &str) -> Option<Finding> {
    let file = at.text().strip_prefix("+++ ").filter(|_| at.previous_text().starts_with("--- "))?;
    let file = file.split_whitespace().next()?.trim_start_matches("b/");
    // A list's archive may have spelled out the second `@`.
    let [line] = pattern!(r"^@\S* -(\d+)").groups(at.next_text()).unwrap_or([""]);
    let hunks = at.after().take_while(|line| !starts_with_any(line.text(), &["diff --git", "--- ", "```"]));
    let changes = hunks.filter(|line| line.text().starts_with(['-', '+', '@'])).take(16);
    Some(found(at, Kind::LintError, &format!("{tool} changes this file")).located(file, line, "").quoting(changes))
}

fn warning(text: &str) -> Option<[&str; 4]> {
    pattern!(r"^([^\s:]+):(\d+):(?:(\d+):)? (?:warning: |error: )?(.+)")
        .groups(text)
        .filter(|[_, _, _, message]| !message.starts_with("note: "))
}

fn read_warning(at: Cursor) -> Option<Finding> {
    let [file, line, column, message] = warning(at.text())?;
    let source = at.after().take_while(|line| warning(line.trimmed()).is_none() && !line.trimmed().starts_with("```"));
    Some(found(at, Kind::LintError, message).located(file, line, column).quoting(source.take(4)))
}
