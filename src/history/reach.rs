//! Whether a run got far enough to show a failure. One that did not says nothing of it.

use crate::model::{Activity, Finding, Kind, Report, Verdict};
use std::collections::HashMap;

/// In the order in which a build goes through them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stage {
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

/// A point that a run got past. A run that has passed one of a failure's milestones would have shown it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Milestone<'r> {
    /// The whole build passed.
    End,
    Step(&'r str),
    Stage(Stage),
    /// Every edge was built, since the tests ran.
    Edges,
    /// The linter that this rule reads ran, and a linter reports all that it finds.
    Linter(&'r str),
}

/// How many tests a run's summaries count, or how many they must count. Unknown is less than any number.
pub type Tests = Option<u32>;

/// `finding` is of `bad`, and `run` is another run of the same builder that does not have it.
pub fn has_reached(run: &Report, finding: &Finding, bad: &Report) -> bool {
    let passed = passed_by(run);
    let has_passed = |(milestone, fewest): &(Milestone, Tests)| passed.get(milestone).is_some_and(|ran| ran >= fewest);
    needed_for(finding, bad).iter().any(has_passed)
}

/// Any one of them is enough.
pub fn needed_for<'r>(finding: &'r Finding, bad: &'r Report) -> Vec<(Milestone<'r>, Tests)> {
    let step = bad.steps.iter().find(|step| finding.steps.contains(&step.number));
    let mut needed = Vec::from_iter(step.map(|step| (Milestone::Step(&step.name), None)));
    match stage(finding) {
        Some(Stage::Test) => {
            // A run with fewer may have stopped before a suite, or in one. Tests that failed may have been removed.
            let fewest = bad.test_count.map(|count| count.total.saturating_sub(count.failed));
            needed.push((Milestone::Stage(Stage::Test), fewest));
            return needed;
        }
        Some(stage) => needed.push((Milestone::Stage(stage), None)),
        None if finding.kind == Kind::LintError => needed.push((Milestone::Linter(&finding.rule), None)),
        None if !finding.outputs.is_empty() => needed.push((Milestone::Edges, None)),
        None => {}
    }
    needed.push((Milestone::End, None));
    needed
}

pub fn passed_by(run: &Report) -> HashMap<Milestone<'_>, Tests> {
    let mut passed = HashMap::new();
    // The failure may be in what was not read.
    if run.is_incomplete || !run.unread.is_empty() || run.verdict == Verdict::Unknown {
        return passed;
    }
    if run.verdict == Verdict::Passed {
        passed.insert(Milestone::End, None);
        if !run.tested_nothing() {
            passed.insert(Milestone::Stage(Stage::Test), Some(u32::MAX));
        }
        return passed;
    }
    passed.extend(run.steps.iter().map(|step| (Milestone::Step(&step.name), None)));
    for step in run.steps.iter().filter(|step| step.status != Verdict::Passed) {
        passed.remove(&Milestone::Step(&step.name));
    }
    passed.extend(run.findings.iter().map(|finding| (Milestone::Linter(&finding.rule), None)));

    let stages: Vec<Option<Stage>> = run.findings.iter().map(stage).collect();
    let all_are_from = |earliest: Stage| !stages.is_empty() && stages.iter().all(|own| *own >= Some(earliest));
    let has_only_failed_tests = all_are_from(Stage::Test);
    let has_test_summary = run.test_count.is_some_and(|count| count.total > 0);
    if has_test_summary || stages.iter().any(|own| *own > Some(Stage::Configure)) {
        passed.insert(Milestone::Stage(Stage::Configure), None);
    }
    for stage in [Stage::Compile, Stage::Link] {
        if has_only_failed_tests || run.kept_going && all_are_from(stage) {
            passed.insert(Milestone::Stage(stage), None);
        }
    }
    if (has_only_failed_tests || has_test_summary) && !is_cut_off(run) {
        passed.insert(Milestone::Stage(Stage::Test), run.test_count.map(|count| count.total));
    }
    if has_only_failed_tests && has_test_summary {
        passed.insert(Milestone::Edges, None);
    }
    passed
}

/// It ended while its tests were running.
fn is_cut_off(run: &Report) -> bool {
    let was_stopped = |own: &Finding| own.tests.is_empty() && matches!(own.kind, Kind::Timeout | Kind::WorkerLost);
    run.unfinished.iter().any(|work| work.what == Activity::Test) || run.findings.iter().any(was_stopped)
}
