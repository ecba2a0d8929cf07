//! GitHub Actions, raw or as `gh run view --log` prints it.

use crate::parser::lines::HEADING;
use crate::parser::prelude::*;
use crate::parser::wrappers::helpers::echoed_commands::note_command;
use crate::parser::wrappers::helpers::runner_steps::{ANNOTATION, Runner, end_step, start_step};
use crate::parser::wrappers::helpers::setting;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool {
    relays: &[ANNOTATION],
    programs: &[],
    dialect: &Dialect::PLAIN,
    rules: &[
        Rule {
            name: "actions/heading",
            fit: Fit::Markup,
            literals: &["^##[heading]"],
            examples: &[passes("linux\tBuild\t2026-01-02T03:04:05.1234567Z [1/1] CC a.o")],
            read: Reading::With(read_heading),
        },
        Rule {
            name: "actions/start",
            fit: Fit::Status,
            literals: &["^Current runner version: "],
            examples: &[says_nothing("Current runner version: '2.320.0'")],
            read: Reading::With(read_start),
        },
        Rule {
            name: "actions/markup",
            fit: Fit::Markup,
            literals: &["^##[", "^[command]", "^Terminate orphan process"],
            examples: &[
                says_nothing("##[group]Run make\nmake"),
                says_nothing("##[end-action id=a;outcome=failure;conclusion=success]"),
            ],
            read: Reading::With(read_markup),
        },
        Rule {
            name: "actions/annotation",
            fit: Fit::Markup,
            literals: &["^##[error]"],
            examples: &[fails("##[error]Process completed with exit code 1.")],
            read: Reading::With(read_annotation),
        },
        Rule {
            name: "actions/cleanup",
            fit: Fit::Markup,
            literals: &["^Post job cleanup.", "^Cleaning up orphan processes"],
            examples: &[passes("Post job cleanup.")],
            read: Reading::With(read_cleanup),
        },
        Rule {
            name: "actions/checkout",
            fit: Fit::Markup,
            literals: &["^Working directory is '"],
            examples: &[says_nothing("Working directory is '/home/runner/work/shop/shop'")],
            read: Reading::With(read_checkout),
        },
        Rule {
            name: "actions/exit-code",
            fit: Fit::Exact,
            literals: &[
                "^Process completed with exit code",
                "^Error: Process completed with exit code",
                "^The process '",
            ],
            examples: &[
                fails("Error: Process completed with exit code 2."),
                fails("The process '/usr/bin/git' failed with exit code 128"),
            ],
            read: Reading::Matching(
                pattern!(r"^(?:(?:Error: )?Process completed|The process '.*' failed) with exit code -?[1-9]"),
                Meaning::Failure,
            ),
        },
        Rule {
            name: "actions/timeout",
            fit: Fit::Status,
            literals: &["^The action ", "^The step ", "^The job "],
            examples: &[
                gives(
                    "##[error]The action 'Build' has timed out after 5 minutes.",
                    Kind::Timeout,
                    "The action 'Build' has timed out after 5 minutes.",
                ),
                gives(
                    "The job running on runner a has exceeded the maximum execution time of 360 minutes.",
                    Kind::Timeout,
                    ITS_LINE,
                ),
            ],
            read: Reading::Matching(
                starting_with!(
                    r"The (?:action|step) .*has timed out",
                    r"The job .*has exceeded the maximum execution time"
                ),
                Meaning::Problem(Kind::Timeout, Strength::Halt),
            ),
        },
        Rule {
            name: "actions/stopped",
            fit: Fit::Status,
            literals: &[
                "^The runner has received a shutdown signal",
                "^The operation was cancel",
                "lost communication with the server",
            ],
            examples: &[
                gives("##[error]The operation was canceled.", Kind::WorkerLost, "The operation was canceled."),
                gives("The self-hosted runner: a lost communication with the server.", Kind::WorkerLost, ITS_LINE),
            ],
            read: Reading::Literal(Meaning::Problem(Kind::WorkerLost, Strength::Halt)),
        },
    ],
};

fn read_start(at: Cursor, notes: &mut Notes) -> Option<Role> {
    at.text().strip_prefix("Current runner version: ")?;
    let runner = notes.state::<Runner>();
    runner.has_job_start = true;
    let job = if runner.job.is_empty() { "GitHub Actions".to_owned() } else { runner.job.clone() };
    notes.begin(Activity::Job, &job)
}

fn read_heading(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (job, step) = at.line().relay().strip_prefix(HEADING)?.split_once('\t')?;
    let runner = notes.state::<Runner>();
    if runner.job != job {
        // Nothing is known of how the other job's last step ended.
        runner.in_a_step = false;
        runner.job = job.to_owned();
    }
    runner.step_is_named = step != "UNKNOWN STEP";
    let name = if runner.step_is_named { step } else { "Set up job" };
    start_step(name, notes);
    if name == "Complete job" {
        notes.close(ScopeKind::Job, Ending::Unknown);
    }
    Some(Role::Frame)
}

fn read_markup(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    if let Some(title) = text.strip_prefix("##[group]")
        && is_step_header(at, title)
    {
        if !notes.state::<Runner>().step_is_named {
            start_step(title, notes);
        }
        // An action is named by a path, and a script's settings include its shell.
        notes.state::<Runner>().runs_a_script =
            !pattern!(r"^Run (?:[\w.-]+/\S+@\S+|\./\S+|docker://\S+)$").matches(title);
        notes.state::<Runner>().is_past_script = false;
        setting::note_shell(None, notes);
        notes.follow::<Runner>(follow_header);
    } else if text.starts_with("##[end-action ") && text.contains("outcome=failure;conclusion=success") {
        notes.close(ScopeKind::Step, Ending::Forgiven);
    } else if text.starts_with("##[command]") && text.contains("docker run --name ") && text.contains("/github/") {
        notes.state::<Runner>().runs_a_container = true;
    }
    if text.starts_with("##[warning]") {
        return Some(Role::Context);
    }
    let is_markup = starts_with_any(text, &["##[", "[command]", "Terminate orphan process"]);
    // Azure's sections are its steps.
    (is_markup && !text.starts_with("##[section]")).then_some(Role::Frame)
}

/// A script can print `::group::Run tests` itself. The runner's own group goes on with the script or with settings.
fn is_step_header(at: Cursor, title: &str) -> bool {
    let Some(command) = title.strip_prefix("Run ") else { return false };
    let header = at.after().map(Line::trimmed).take_while(|text| !text.starts_with("##["));
    let has_settings = header.clone().any(|text| matches!(text, "with:" | "env:") || text.starts_with("shell: "));
    has_settings || header.clone().next().is_none_or(|first| first.starts_with(command))
}

/// The step's script and settings, which are no output.
fn follow_header(at: Cursor, notes: &mut Notes) -> Follow {
    let text = at.text();
    if text.starts_with("##[") || at.line().relay().starts_with("##[") {
        return Follow::Stop;
    }
    if text.starts_with("shell: ") && !at.line().is_indented() {
        notes.state::<Runner>().runs_a_script = true;
    }
    let runner = notes.state::<Runner>();
    runner.is_past_script |= text.starts_with("shell: ") || matches!(text, "with:" | "env:");
    if !runner.is_past_script {
        setting::note_script_line(text, notes);
    }
    note_command(text, notes);
    Follow::Claim(Role::Frame)
}

fn read_annotation(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if at.line().relay() != ANNOTATION {
        return None;
    }
    // The runner's own words, among them those for a script that it could not start or whose results it cannot read.
    let ends_step = pattern!(
        r"(?i)exit(?:ed with)? code|was canceled|timed out|shutdown signal|exceeded the max",
        r"|^An error occurred trying to start process|^Unable to process (?:file )?command|^The template is not valid",
        r"|^\S+: command not found$|^No such file or directory$|^Invalid shell option|^Can't find 'action\.",
        r"|^Unable to (?:resolve|download) action|^Executing the custom container"
    );
    if at.text().starts_with("Process completed with exit code ") && !contains_any(at.text(), &[" 137", " 124"]) {
        return notes.close(ScopeKind::Step, Ending::Failed);
    }
    if !notes.state::<Runner>().runs_a_script || ends_step.matches(at.text()) {
        return notes.close_afterwards(ScopeKind::Step, Ending::Failed);
    }
    None
}

fn read_cleanup(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if !matches!(at.text(), "Post job cleanup." | "Cleaning up orphan processes") {
        return None;
    }
    // The last step has not reported an error by now, so it passed.
    if !notes.state::<Runner>().step_is_named {
        notes.state::<Runner>().in_a_step = true;
        end_step(notes);
    }
    notes.start_cleanup();
    if at.text() == "Cleaning up orphan processes" || !notes.state::<Runner>().has_job_start {
        notes.close(ScopeKind::Job, Ending::Unknown);
    }
    Some(Role::Frame)
}

fn read_checkout(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let root = at.text().strip_prefix("Working directory is '")?.strip_suffix('\'')?;
    notes.facts.note_source_root(root);
    Some(Role::Context)
}
