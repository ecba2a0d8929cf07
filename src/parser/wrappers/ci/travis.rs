//! Travis CI.

use crate::parser::prelude::*;
use crate::parser::wrappers::helpers::echoed_commands::Prompt;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "travis/fold",
        fit: Fit::Markup,
        literals: &["^travis_fold:", "^travis_time:"],
        examples: &[says_nothing("travis_fold:start:after_failure")],
        read: Reading::With(read_fold),
    },
    Rule {
        name: "travis/start",
        fit: Fit::Markup,
        literals: &["^Worker information", "^Build system information"],
        examples: &[says_nothing("Worker information")],
        read: Reading::With(read_start),
    },
    Rule {
        name: "travis/ending",
        fit: Fit::Markup,
        literals: &[
            "^Done. Your build exited with ", "^Your build has been stopped.", "^The build has been terminated",
        ],
        examples: &[fails("Done. Your build exited with 1."), fails("Your build has been stopped.")],
        read: Reading::With(read_ending),
    },
    Rule {
        name: "travis/exit-code",
        fit: Fit::Status,
        literals: &["^The command \"", "\" exited with ", "\" failed"],
        examples: &[
            fails("The command \"make\" exited with 2."),
            says_nothing("The command \"pip install a\" failed. Retrying, 2 of 3."),
            fails("The command \"pip install a\" failed 3 times."),
        ],
        read: Reading::With(read_exit_code),
    },
    Rule {
        name: "travis/timeout",
        fit: Fit::Status,
        literals: &["^No output has been received in", "^The job exceeded the maximum "],
        examples: &[gives(
            "No output has been received in the last 10m0s, this potentially indicates a stalled build.",
            Kind::Timeout,
            ITS_LINE,
        )],
        read: Reading::Literal(Meaning::Problem(Kind::Timeout, Strength::Halt)),
    },
]);

/// The job's first lines have been read, and its last has not.
#[derive(Default)]
struct InJob(bool);

fn read_start(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if !matches!(at.text(), "Worker information" | "Build system information") {
        return None;
    }
    if !std::mem::replace(&mut notes.state::<InJob>().0, true) {
        notes.begin(Activity::Job, "Travis CI");
    }
    Some(Role::Frame)
}

fn read_fold(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let marker = strip_any(at.text(), &["travis_fold:", "travis_time:"])?;
    let prompt = notes.state::<Prompt>();
    if starts_with_any(marker, &["start:after_", "start:before_cache", "start:cache.2"]) {
        *prompt = Prompt::Cleanup;
        notes.start_cleanup();
    } else if *prompt == Prompt::Unknown {
        *prompt = Prompt::Step;
    }
    Some(Role::Frame)
}

fn read_ending(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let has_passed = match at.text() {
        "Your build has been stopped." | "The build has been terminated" => false,
        text => text.strip_prefix("Done. Your build exited with ")? == "0.",
    };
    notes.state::<InJob>().0 = false;
    notes.close(ScopeKind::Job, Ending::of(has_passed))
}

/// A command of several lines has its result on the last of them.
fn read_exit_code(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if *notes.state::<Prompt>() == Prompt::Unknown && !at.text().starts_with("The command \"") {
        return None;
    }
    let result = pattern!(
        r#"" (?:(?:failed and )?exited with (\d+)(?: during .*)?|failed (\d+) times|failed\. Retrying, .*)\.$"#
    );
    let Some(groups) = result.groups(at.text()) else {
        return at.text().starts_with("The command \"").then_some(Role::Context);
    };
    match groups {
        ["", ""] => notes.close(ScopeKind::Step, Ending::Retried),
        ["", _] => notes.failure(),
        [code, _] => notes.close(ScopeKind::Step, Ending::of(code == "0")),
    }
}
