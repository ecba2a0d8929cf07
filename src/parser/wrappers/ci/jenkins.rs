//! Jenkins: pipelines and freestyle jobs.

use crate::parser::Channel;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "jenkins/start",
        fit: Fit::Markup,
        literals: &[
            "^Started by ", "^Running as SYSTEM", "^Building in workspace ", "^Building remotely on ", "^Building on ",
        ],
        examples: &[
            says_nothing("Started by user Ada"),
            says_nothing("Running as SYSTEM"),
            says_nothing("Building remotely on arm-2 (linux) in workspace /w/shop"),
        ],
        read: Reading::With(read_start),
    },
    Rule {
        name: "jenkins/pipeline",
        fit: Fit::Markup,
        literals: &["^[Pipeline] "],
        examples: &[says_nothing("[Pipeline] { (Build)"), says_nothing("[Pipeline] sh")],
        read: Reading::With(read_pipeline),
    },
    Rule {
        name: "jenkins/failed-step",
        fit: Fit::Markup,
        literals: &["^Build step '", "^Stage \"", "^Failed in branch "],
        examples: &[
            fails("Build step 'Execute shell' marked build as failure"),
            says_nothing("Stage \"Test\" skipped due to earlier failure(s)"),
        ],
        read: Reading::With(read_failed_step),
    },
    Rule {
        name: "jenkins/interrupt",
        fit: Fit::Markup,
        literals: &["^Sending interrupt signal to process"],
        examples: &[says_nothing("Sending interrupt signal to process")],
        read: Reading::With(read_interrupt),
    },
    Rule {
        name: "jenkins/result",
        fit: Fit::Markup,
        literals: &["^Finished: "],
        examples: &[fails("Finished: FAILURE"), gives("Finished: ABORTED", Kind::WorkerLost, ITS_LINE)],
        read: Reading::With(read_result),
    },
    Rule {
        name: "jenkins/exit-code",
        fit: Fit::Exact,
        literals: &["^ERROR: script returned exit code"],
        examples: &[fails("ERROR: script returned exit code 2")],
        read: Reading::Literal(Meaning::Failure),
    },
    Rule {
        name: "jenkins/post-build",
        fit: Fit::Markup,
        literals: &["^Performing Post build task"],
        examples: &[says_nothing("Performing Post build task...")],
        read: Reading::With(read_post_build),
    },
    Rule {
        name: "jenkins/publisher",
        fit: Fit::Exact,
        literals: &["^ERROR: Step ", "^POST BUILD TASK"],
        examples: &[says_nothing(
            "ERROR: Step 'Publish JUnit test result report' failed: No test report files were found.",
        )],
        read: Reading::Literal(Meaning::Aside),
    },
    Rule {
        name: "jenkins/timeout",
        fit: Fit::Status,
        literals: &["^Build timed out", "^Timeout has been exceeded", "^Cancelling nested steps due to timeout"],
        examples: &[gives(
            "Build timed out (after 30 minutes). Marking the build as aborted.",
            Kind::Timeout,
            ITS_LINE,
        )],
        read: Reading::Literal(Meaning::Problem(Kind::Timeout, Strength::Halt)),
    },
    Rule {
        name: "jenkins/agent-lost",
        fit: Fit::Status,
        literals: &[
            "^Aborted by ", "^Agent went offline", "ClosedChannelException", "ChannelClosedException",
            "Agent was removed",
        ],
        examples: &[
            gives("Aborted by admin", Kind::WorkerLost, ITS_LINE),
            gives("FATAL: java.nio.channels.ClosedChannelException", Kind::WorkerLost, ITS_LINE),
            gives("Agent was removed", Kind::WorkerLost, ITS_LINE),
        ],
        read: Reading::Matching(
            starting_with!(
                r"Aborted by ",
                r"Agent went offline",
                r"(?:FATAL: |Caused(?: by)?: )?[\w.$]*(?:ClosedChannelException|ChannelClosedException)",
                r".*Agent was removed$"
            ),
            Meaning::Problem(Kind::WorkerLost, Strength::Halt),
        ),
    },
]);

/// The branches of a `parallel` step, whose lines the console mixes without marking them.
#[derive(Default)]
struct Parallel {
    depth: usize,
    has_failed_branch: bool,
    /// `failFast` is stopping the other branches, which then count as failed too.
    is_stopping: bool,
}

fn read_start(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let start = starting_with!(
        r"Started by (?:user |timer|an SCM change|upstream project |remote host |Git(?:Hub|Lab) )",
        r"Running as SYSTEM$",
        r"Building (?:(?:remotely )?on .+ )?in workspace (?:/|[A-Za-z]:)"
    );
    if !start.matches(at.text()) {
        return None;
    }
    start_job(notes);
    Some(Role::Frame)
}

fn read_interrupt(at: Cursor, notes: &mut Notes) -> Option<Role> {
    at.text().strip_prefix("Sending interrupt signal to process")?;
    let parallel = notes.state::<Parallel>();
    parallel.is_stopping = parallel.has_failed_branch;
    Some(Role::Frame)
}

/// The job's first line has been read, and its last has not.
#[derive(Default)]
struct InJob(bool);

fn start_job(notes: &mut Notes) {
    notes.state::<InJob>().0 = true;
    notes.begin(Activity::Job, "Jenkins");
}

fn read_pipeline(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let step = at.text().strip_prefix("[Pipeline] ")?;
    if step == "Start of Pipeline" && !notes.state::<InJob>().0 {
        start_job(notes);
    }
    let parallel = notes.state::<Parallel>();
    match step {
        "parallel" => parallel.depth += 1,
        "// parallel" if parallel.depth > 1 => parallel.depth -= 1,
        "// parallel" => *parallel = Parallel::default(),
        _ => {}
    }
    // The stage that was announced last need not be the one that prints.
    if parallel.depth > 0 {
        return Some(Role::Frame);
    }
    match step.strip_prefix("{ (").and_then(|name| name.strip_suffix(')')) {
        Some("Declarative: Post Actions") => notes.start_cleanup(),
        Some(branch) if branch.starts_with("Branch: ") => None,
        // The stage before it failed.
        Some(_) if is_skipped_stage(at.next_text()) => notes.start_cleanup(),
        Some(stage) => notes.start_step(StepStart::named(stage)),
        None => None,
    };
    Some(Role::Frame)
}

fn is_skipped_stage(text: &str) -> bool {
    text.starts_with("Stage \"") && text.contains("skipped due to earlier failure")
}

fn read_failed_step(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    if text.starts_with("Build step '") && text.ends_with("marked build as failure") {
        notes.close(ScopeKind::Step, Ending::Failed);
    } else if let Some(branch) = text.strip_prefix("Failed in branch ") {
        let parallel = notes.state::<Parallel>();
        if parallel.is_stopping {
            return Some(Role::Frame);
        }
        parallel.has_failed_branch = true;
        return notes.result(Scope::Branch(Channel::named(branch), format!("Branch: {branch}")), Ending::Failed);
    } else if !is_skipped_stage(text) {
        return None;
    }
    notes.start_cleanup()
}

fn read_post_build(at: Cursor, notes: &mut Notes) -> Option<Role> {
    at.text().strip_prefix("Performing Post build task")?;
    notes.start_cleanup()
}

fn read_result(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let ending = match at.text().strip_prefix("Finished: ")? {
        "SUCCESS" => Ending::Passed,
        "FAILURE" | "UNSTABLE" => Ending::Failed,
        "ABORTED" => {
            notes.problem(found(at, Kind::WorkerLost, at.text()), Strength::Halt);
            Ending::Failed
        }
        // NOT_BUILT proves nothing, so that job stays open.
        _ => return None,
    };
    notes.state::<InJob>().0 = false;
    notes.close(ScopeKind::Job, ending)
}
