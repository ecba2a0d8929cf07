//! GitLab's runner.

use crate::parser::prelude::*;
use crate::parser::wrappers::helpers::echoed_commands::Prompt;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "gitlab/section",
        fit: Fit::Markup,
        literals: &[
            "^section_start:", "^section_end:", "^Running with gitlab-", "^Running after_script",
            "^Running after script", "^Uploading artifacts for ",
        ],
        examples: &[says_nothing("section_start:1:step_script"), says_nothing("Running after_script")],
        read: Reading::With(read_section),
    },
    Rule {
        name: "gitlab/checkout",
        fit: Fit::Markup,
        literals: &["^Initialized empty Git repository in ", "^Reinitialized existing Git repository in "],
        examples: &[says_nothing("Initialized empty Git repository in /builds/a/shop/.git/")],
        read: Reading::With(read_checkout),
    },
    Rule {
        name: "gitlab/ending",
        fit: Fit::Markup,
        literals: &["^ERROR: Job failed", "^WARNING: Job failed", "^Job succeeded", "^Job's log exceeded limit"],
        examples: &[
            fails("ERROR: Job failed: exit code 1"),
            gives("ERROR: Job failed: execution took longer than 1h0m0s seconds", Kind::Timeout, ITS_LINE),
            gives(
                "ERROR: Job failed (system failure): aborted: terminated",
                Kind::WorkerLost,
                "a shutdown of the runner ended the job (terminated)",
            ),
            passes("Job succeeded"),
            says_nothing("Job's log exceeded limit of 4194304 bytes."),
        ],
        read: Reading::With(read_ending),
    },
]);

#[derive(Default)]
struct HasFailed(bool);

fn read_section(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    let starts_cleanup = match text.strip_prefix("section_start:") {
        Some(section) => contains_any(section, &[":after_script", ":upload_artifacts", ":archive_cache", ":cleanup_"]),
        None if starts_with_any(text, &["section_end:", "Running with gitlab-"]) => false,
        None => strip_any(text, &["Running after_script", "Running after script", "Uploading artifacts for "])
            .map(|_| true)?,
    };
    if text.starts_with("Running with gitlab-runner ") {
        // The log holds a second job, whose first command would otherwise say that the last one passed.
        if std::mem::take(&mut notes.state::<HasFailed>().0) {
            notes.close(ScopeKind::Step, Ending::Failed);
        }
        notes.begin(Activity::Job, "GitLab");
    }
    let prompt = notes.state::<Prompt>();
    if starts_cleanup {
        *prompt = Prompt::Cleanup;
        notes.start_cleanup();
    } else if *prompt == Prompt::Unknown {
        *prompt = Prompt::Step;
    }
    Some(Role::Frame)
}

fn read_checkout(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let path =
        strip_any(at.text(), &["Initialized empty Git repository in ", "Reinitialized existing Git repository in "])?;
    notes.facts.note_source_root(path.strip_suffix("/.git/")?);
    Some(Role::Context)
}

fn read_ending(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    if text == "Job succeeded" {
        return notes.close(ScopeKind::Job, Ending::Passed);
    }
    if text.starts_with("Job's log exceeded limit") {
        notes.warn("GitLab cut this log at its size limit");
        return Some(Role::Frame);
    }
    let reason = strip_any(text, &["ERROR: Job failed", "WARNING: Job failed"])?;
    notes.state::<HasFailed>().0 = true;
    notes.close_afterwards(ScopeKind::Job, Ending::Failed);
    if contains_any(reason, &["execution took longer", ": script timeout"]) {
        return notes.problem(found(at, Kind::Timeout, text), Strength::Halt);
    }
    // The runner's own process got the signal, which is no one's cancelling of the job.
    if let Some(signal) = strip_any(reason, &[": aborted: ", " (system failure): aborted: "]) {
        let message = format!("a shutdown of the runner ended the job ({signal})");
        return notes.problem(found(at, Kind::WorkerLost, &message), Strength::Halt);
    }
    if starts_with_any(reason, &[" (system failure)", ": cancel"]) {
        return notes.problem(found(at, Kind::WorkerLost, text), Strength::Halt);
    }
    notes.close_afterwards(ScopeKind::Command, Ending::Failed);
    // The code of a kill or a timeout says something.
    let is_plain =
        starts_with_any(reason, &[": exit", ": command terminated"]) && !contains_any(reason, &[" 137", " 124"]);
    is_plain.then_some(Role::Context)
}
