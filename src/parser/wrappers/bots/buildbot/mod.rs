//! A Buildbot step's own log: its header, its trailer and the `@@@` markers of annotated builders.

mod notification;

use crate::model::Report;
use crate::parser::prelude::*;
use crate::parser::wrappers::helpers::echoed_commands::note_command;
use crate::parser::wrappers::helpers::setting;
use notification::is_in_excerpt;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "buildbot/marker",
        fit: Fit::Markup,
        literals: &["^@@@"],
        examples: &[says_nothing("@@@BUILD_STEP check@@@"), fails("@@@STEP_FAILURE@@@")],
        read: Reading::With(read_marker),
    },
    Rule {
        name: "buildbot/exit-code",
        fit: Fit::Markup,
        literals: &["^program finished with exit code "],
        examples: &[fails("program finished with exit code 1")],
        read: Reading::With(read_exit_code),
    },
    Rule {
        name: "buildbot/header",
        fit: Fit::Markup,
        literals: &["^in dir ", "^argv: [", "^watching logfiles ", "^using PTY: ", "^elapsedTime=", "^environment:"],
        examples: &[says_nothing("ninja\n in dir /w/build (timeout 1200 secs)"), says_nothing("elapsedTime=1.5")],
        read: Reading::With(read_header),
    },
    Rule {
        name: "buildbot/properties",
        fit: Fit::Markup,
        literals: &["^Builder: ", "^Build number: ", "^Worker name: "],
        examples: &[says_nothing("Builder: shop\nBuild number: 7\nWorker name: w1")],
        read: Reading::With(read_property),
    },
    Rule {
        name: "buildbot/timeout",
        fit: Fit::Status,
        literals: &["^command timed out: ", "^command exceeds max lines"],
        examples: &[gives(
            "command timed out: 1200 seconds without output running [b'ninja'], attempting to kill",
            Kind::Timeout,
            "command timed out: 1200 seconds without output running [b'ninja']",
        )],
        read: Reading::With(read_timeout),
    },
    Rule {
        name: "buildbot/worker-lost",
        fit: Fit::Status,
        literals: &["^command interrupted, attempting", "^remoteFailed: ", "twisted.internet.error.ConnectionLost"],
        examples: &[
            gives("command interrupted, attempting to kill", Kind::WorkerLost, "command interrupted"),
            gives("remoteFailed: [Failure instance: Traceback]", Kind::WorkerLost, ITS_LINE),
        ],
        read: Reading::With(read_interruption),
    },
    Rule {
        name: "buildbot/own-kill",
        fit: Fit::Status,
        literals: &["^process killed by signal"],
        examples: &[gives(
            "command interrupted, attempting to kill\nprocess killed by signal 9",
            Kind::WorkerLost,
            "command interrupted",
        )],
        read: Reading::With(read_own_kill),
    },
    Rule {
        name: "buildbot/annotator",
        fit: Fit::Exact,
        literals: &["^['", "^The build step threw an exception"],
        examples: &[
            fails("['ninja', 'check'] exited with return code 1."),
            says_nothing("The build step threw an exception..."),
        ],
        read: Reading::With(read_annotator),
    },
])
.speaking(&DIALECT);

/// The builder's script has printed a step's marker.
#[derive(Default)]
struct Annotated(bool);

/// The command whose header has been read, and whose exit code has not.
#[derive(Default)]
struct Running(Option<String>);

fn read_marker(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let marker = at.text().strip_prefix("@@@")?.strip_suffix("@@@")?;
    if let Some(name) = marker.strip_prefix("BUILD_STEP") {
        if is_in_excerpt(notes) {
            notes.start_command();
        } else {
            if std::mem::replace(&mut notes.state::<Annotated>().0, true) {
                notes.close(ScopeKind::Step, Ending::Passed);
            }
            notes.start_step(StepStart::named(name.trim()));
        }
    } else if matches!(marker, "STEP_FAILURE" | "STEP_EXCEPTION" | "BUILD_FAILED" | "BUILD_EXCEPTION") {
        notes.close(ScopeKind::Step, Ending::Failed);
    }
    Some(Role::Frame)
}

fn read_exit_code(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let code = at.text().strip_prefix("program finished with exit code ")?;
    if let Some(command) = notes.state::<Running>().0.take() {
        notes.finish(Activity::Command, &command);
    }
    if code != "0" {
        return notes.close(ScopeKind::Step, Ending::Failed);
    }
    // An excerpt's step failed, whatever one of its commands returned.
    if is_in_excerpt(notes) {
        return notes.progress();
    }
    notes.close(ScopeKind::Step, Ending::Passed);
    notes.close(ScopeKind::Job, Ending::Unknown)
}

fn read_header(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    let Some(place) = text.strip_prefix("in dir ") else {
        let starts = ["argv: [", "watching logfiles ", "using PTY: ", "elapsedTime=", "environment:"];
        return starts_with_any(text, &starts).then_some(Role::Frame);
    };
    let (directory, _) = place.split_once(" (timeout ")?;
    setting::note_shell(Some(directory), notes);
    if let Some(command) = at.before().next() {
        note_command(command.trimmed(), notes);
        setting::note_running(command.trimmed(), notes);
        command.set_role(Role::Context);
    }
    if notes.facts.work_directory.is_none() {
        notes.facts.work_directory = non_empty(directory);
    }
    notes.start_command();
    let command = head(at.previous_text(), 200);
    notes.state::<Running>().0 = Some(command.to_owned());
    notes.begin(Activity::Command, command);
    Some(Role::Frame)
}

fn read_property(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let build = &mut notes.facts.build;
    match at.text().split_once(": ")? {
        ("Builder", name) if at.next_text().starts_with("Build number: ") => build.builder = non_empty(name),
        ("Build number", number) if at.next_text().starts_with("Worker name: ") => build.number = number.parse().ok(),
        ("Worker name", name) if at.previous_text().starts_with("Build number: ") => build.worker = non_empty(name),
        _ => return None,
    }
    Some(Role::Frame)
}

const TIMEOUTS: &[&str] = &["command timed out: ", "command exceeds max lines"];
const INTERRUPTIONS: &[&str] = &["command interrupted, attempting", "remoteFailed: "];

fn halt(at: Cursor, kind: Kind, notes: &mut Notes) -> Option<Role> {
    notes.problem(found(at, kind, at.text().trim_end_matches(", attempting to kill")), Strength::Halt)
}

fn read_timeout(at: Cursor, notes: &mut Notes) -> Option<Role> {
    strip_any(at.text(), TIMEOUTS)?;
    halt(at, Kind::Timeout, notes)
}

fn read_interruption(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if !starts_with_any(at.text(), INTERRUPTIONS) && !at.text().contains("twisted.internet.error.ConnectionLost") {
        return None;
    }
    halt(at, Kind::WorkerLost, notes)
}

/// After a timeout or an interruption the signal is the worker's own.
fn read_own_kill(at: Cursor, _: &mut Notes) -> Option<Role> {
    at.text().strip_prefix("process killed by signal")?;
    let mut above = at.before().take(10).map(Line::trimmed);
    above.any(|text| starts_with_any(text, TIMEOUTS) || starts_with_any(text, INTERRUPTIONS)).then_some(Role::Context)
}

/// What LLVM's annotated scripts print when a command of theirs fails.
fn read_annotator(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    if text.starts_with("['") && text.contains("] exited with return code") {
        return notes.failure();
    }
    text.starts_with("The build step threw an exception").then_some(Role::Context)
}

const DIALECT: Dialect = Dialect { read_report, ..Dialect::PLAIN };

/// An annotated builder's one real step holds all those that its markers name.
fn read_report(report: &mut Report) {
    report.outer_steps = report.steps.iter().filter(|step| step.name == "annotate").map(|step| step.number).collect();
}
