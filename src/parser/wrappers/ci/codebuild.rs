//! AWS CodeBuild.

use crate::parser::prelude::*;
use crate::parser::wrappers::helpers::echoed_commands::note_command;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool {
    relays: &["[Container] "],
    programs: &[],
    dialect: &Dialect::PLAIN,
    rules: &[
        Rule {
            name: "codebuild/phase",
            fit: Fit::Markup,
            literals: &["^Phase complete: ", "^Phase context status code:", "^Waiting for agent ping"],
            examples: &[fails("[Container] 2026/01/02 03:04:05 Phase complete: BUILD State: FAILED")],
            read: Reading::With(read_phase),
        },
        Rule {
            name: "codebuild/command",
            fit: Fit::Markup,
            literals: &["^Running command ", "^Command did not exit successfully "],
            examples: &[says_nothing("Waiting for agent ping\nRunning command make")],
            read: Reading::With(read_command),
        },
    ],
};

/// A line that only CodeBuild writes has been read.
#[derive(Default)]
struct Recognised(bool);

fn read_phase(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    if text.starts_with("Phase context status code:") {
        return Some(Role::Frame);
    }
    if text == "Waiting for agent ping" {
        notes.state::<Recognised>().0 = true;
        return notes.begin(Activity::Job, "CodeBuild");
    }
    let (phase, state) = text.strip_prefix("Phase complete: ")?.split_once(" State: ")?;
    notes.state::<Recognised>().0 = true;
    if state == "TIMED_OUT" {
        notes.problem(found(at, Kind::Timeout, text), Strength::Halt);
    }
    notes.close(ScopeKind::Step, Ending::of(state == "SUCCEEDED"));
    if state != "SUCCEEDED" {
        notes.close(ScopeKind::Job, Ending::Failed);
        notes.start_cleanup();
    } else if matches!(phase, "POST_BUILD" | "UPLOAD_ARTIFACTS") {
        notes.close(ScopeKind::Job, Ending::Unknown);
    }
    Some(Role::Frame)
}

fn read_command(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if at.text().starts_with("Command did not exit successfully ") {
        return notes.close(ScopeKind::Step, Ending::Failed);
    }
    let command = at.text().strip_prefix("Running command ").filter(|_| notes.state::<Recognised>().0)?;
    note_command(command, notes);
    notes.close(ScopeKind::Step, Ending::Passed);
    notes.start_step(StepStart::command(command))
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Verdict;

    fn log(lines: &[&str]) -> String {
        let own = |line: &&str| line.replace("* ", "[Container] 2026/01/02 03:04:05.678901 ");
        ["* Waiting for agent ping", "* Running command make"]
            .iter()
            .chain(lines)
            .map(own)
            .collect::<Vec<_>>()
            .join("\n")
    }

    #[test]
    fn the_state_of_a_phase_is_the_verdict() {
        let failed = scan(&log(&[
            "frob: error: no till",
            "* Phase complete: BUILD State: FAILED",
            "* Phase complete: POST_BUILD State: SUCCEEDED",
        ]));
        assert_eq!((failed.verdict, lines_of(&failed)), (Verdict::Failed, vec![3]));
        let built = ["[1/1] LINK till", "* Phase complete: BUILD State: SUCCEEDED"];
        assert_eq!(scan(&log(&built)).verdict, Verdict::Unknown);
        assert_eq!(
            scan(&log(&[built[0], built[1], "* Phase complete: POST_BUILD State: SUCCEEDED"])).verdict,
            Verdict::Passed
        );
    }
}
