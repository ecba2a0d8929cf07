//! Buildkite.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "buildkite/group",
        fit: Fit::Markup,
        literals: &["^~~~ ", "^--- ", "^+++ ", "^^^^ +++"],
        examples: &[says_nothing("~~~ Running commands"), says_nothing("~~~ Running commands\n--- :hammer: Build")],
        read: Reading::With(read_group),
    },
    Rule {
        name: "buildkite/failure",
        fit: Fit::Markup,
        literals: &["^🚨 Error: ", "^Error: The command exited with status "],
        examples: &[fails("🚨 Error: The command exited with status 1")],
        read: Reading::With(read_failure),
    },
    Rule {
        name: "buildkite/stopped",
        fit: Fit::Status,
        literals: &["^# Received cancellation signal", "(agent lost)"],
        examples: &[
            gives("# Received cancellation signal, interrupting", Kind::WorkerLost, ITS_LINE),
            gives("Exited with status -1 (agent lost)", Kind::WorkerLost, ITS_LINE),
        ],
        read: Reading::Literal(Meaning::Problem(Kind::WorkerLost, Strength::Halt)),
    },
]);

/// The agent has printed a group of its own. Until then `--- name` is any script's heading.
#[derive(Default)]
struct Recognised(bool);

fn read_group(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.line().text();
    if text.starts_with("^^^ +++") {
        return Some(Role::Frame);
    }
    let name = strip_any(text, &["~~~ ", "--- ", "+++ "])?;
    // Diffs, carets, Go's tests and bash's nested traces start the same way.
    let is_other = !name.starts_with(|c: char| c == ':' || c.is_alphabetic())
        || contains_any(name, &["/", "\t", "~", "^", "---", "+++", "="])
        || starts_with_any(name, &["FAIL", "PASS", "SKIP", "std"])
        || text.starts_with('+') && !name.starts_with(|c: char| c == ':' || c.is_uppercase())
        || at.next_text().starts_with(['+', '@']);
    if is_other {
        return None;
    }
    let recognised = &mut notes.state::<Recognised>().0;
    *recognised |= text.starts_with('~');
    if !*recognised {
        return None;
    }
    notes.start_step(StepStart::command(name))
}

fn read_failure(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let message = strip_any(at.text(), &["🚨 Error: ", "Error: The command exited with status "])?;
    notes.close_afterwards(ScopeKind::Step, Ending::Failed);
    notes.last_events.push(Event::Open(Scope::Cleanup, Ending::Unknown));
    let is_exit_code = message.contains("exited with status") || message.parse::<i32>().is_ok();
    is_exit_code.then_some(Role::Context)
}
