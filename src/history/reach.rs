//! Whether a run got far enough to show a failure. One that did not says nothing of it.

use crate::model::{Activity, Finding, Kind, Report, Verdict};

/// In the order in which a build goes through them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Configure,
    Compile,
    Link,
    Test,
}

/// `None` for what can happen at any time.
fn stage(finding: &Finding) -> Option<Stage> {
    match finding.kind {
        _ if !finding.tests.is_empty() => Some(Stage::Test),
        Kind::TestFailure => Some(Stage::Test),
        Kind::ConfigureError | Kind::BuildGraphError => Some(Stage::Configure),
        Kind::CompileError | Kind::MissingHeader | Kind::CompilerCrash => Some(Stage::Compile),
        Kind::UndefinedSymbol | Kind::DuplicateSymbol | Kind::MissingLibrary | Kind::LinkError => Some(Stage::Link),
        _ => None,
    }
}

/// A compiler or a linker gives it every time.
pub fn is_repeatable(finding: &Finding) -> bool {
    matches!(stage(finding), Some(Stage::Compile | Stage::Link)) && finding.kind != Kind::CompilerCrash
}

/// `finding` is of `bad`, and `run` is another run of the same builder that does not have it.
pub fn has_reached(run: &Report, finding: &Finding, bad: &Report) -> bool {
    // The failure may be in what was not read.
    if run.is_incomplete || !run.unread.is_empty() {
        return false;
    }
    let wanted = stage(finding);
    if run.verdict != Verdict::Failed {
        return run.verdict == Verdict::Passed && !(wanted == Some(Stage::Test) && run.tested_nothing());
    }
    if has_passed_its_step(run, finding, bad) {
        return true;
    }
    let was_stopped = |own: &Finding| own.tests.is_empty() && matches!(own.kind, Kind::Timeout | Kind::WorkerLost);
    let is_cut_off =
        run.unfinished.iter().any(|work| work.what == Activity::Test) || run.findings.iter().any(was_stopped);
    if wanted == Some(Stage::Test) && (is_cut_off || has_run_fewer_tests(run, bad)) {
        return false;
    }
    let stages: Vec<Option<Stage>> = run.findings.iter().map(stage).collect();
    let has_only_failed_tests = !stages.is_empty() && stages.iter().all(|own| *own == Some(Stage::Test));
    let has_test_summary = run.test_count.is_some_and(|count| count.total > 0);
    let all_stopped =
        |is_late: &dyn Fn(Stage) -> bool| !stages.is_empty() && stages.iter().all(|own| own.is_some_and(is_late));
    match wanted {
        Some(Stage::Test) => has_only_failed_tests || has_test_summary,
        Some(Stage::Configure) => has_test_summary || stages.iter().flatten().any(|own| *own > Stage::Configure),
        Some(stage) => has_only_failed_tests || run.kept_going && all_stopped(&|own| own >= stage),
        // A linter reports all that it finds.
        None if finding.kind == Kind::LintError => run.findings.iter().any(|own| own.rule == finding.rule),
        None => has_only_failed_tests && has_test_summary && !finding.outputs.is_empty(),
    }
}

/// It may have stopped before a suite, or in one. Tests that failed may have been removed since.
fn has_run_fewer_tests(run: &Report, bad: &Report) -> bool {
    let Some(then) = bad.test_count else { return false };
    run.test_count.is_none_or(|now| now.total < then.total.saturating_sub(then.failed))
}

fn has_passed_its_step(run: &Report, finding: &Finding, bad: &Report) -> bool {
    let Some(step) = bad.steps.iter().find(|step| finding.steps.contains(&step.number)) else { return false };
    let mut namesakes = run.steps.iter().filter(|own| own.name == step.name).peekable();
    namesakes.peek().is_some() && namesakes.all(|own| own.status == Verdict::Passed)
}
