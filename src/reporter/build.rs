//! What there is to say about a build as a whole, in words that every format shares.

use super::facts::MOST_LISTED;
use super::label::{Fact, Label};
use super::overview;
use crate::model::{Activity, Finding, Report, Step, Unfinished, Verdict};
use crate::support::text::{counted, listed};

const HASH_LENGTH: usize = 40;
const MOST_SKIPPED: usize = 12;
/// A longer configure command would take over the screen, since a command is never cut.
const CONFIGURE_BYTES: usize = 200;

/// `builder #12, step 7 "compile"`, or the input's name.
pub fn title(report: &Report) -> String {
    let mut title = report.build.builder.as_ref().unwrap_or(&report.input).clone();
    if let Some(number) = report.build.number {
        title += &format!(" #{number}");
    }
    if report.verdict == Verdict::Failed
        && let Some(step) = blamed_step(report)
        && step.name != report.input
    {
        title += &format!(", step {} \"{}\"", step.number, step.name);
    }
    title
}

/// A step that shows the first finding, or else one that failed.
fn blamed_step(report: &Report) -> Option<&Step> {
    let is_blamed = |step: &&Step| match report.findings.first() {
        Some(finding) if !finding.steps.is_empty() => finding.steps.contains(&step.number),
        _ => step.status == Verdict::Failed,
    };
    // An outer step repeats the inner one, which has the useful name.
    report.steps.iter().filter(is_blamed).min_by_key(|step| report.outer_steps.contains(&step.number))
}

/// The revision and its subject, as far as they are known.
pub fn commit(report: &Report) -> Option<String> {
    match (&report.build.revision, &report.build.subject) {
        (Some(revision), Some(subject)) => Some(format!("{revision} {subject}")),
        (Some(either), None) | (None, Some(either)) => Some(either.clone()),
        (None, None) => None,
    }
}

/// What was running where the log stops, the innermost first. Beside a finding only a test is news.
pub fn unfinished(report: &Report) -> Option<Fact> {
    let is_named = |name: &str| {
        let names_it = |finding: &Finding| {
            finding.tests.iter().any(|test| test.name == name)
                || finding.hints.iter().any(|hint| hint.starts_with(name))
        };
        report.findings.iter().any(names_it)
    };
    let is_news =
        |work: &&Unfinished| report.findings.is_empty() || work.what == Activity::Test && !is_named(&work.name);
    let describe = |work: &Unfinished| match work.what {
        Activity::Job => format!("the job ({})", work.name),
        Activity::Step => format!("step \"{}\" (line {})", work.name, work.log_line),
        Activity::Command => format!("{} (line {})", work.name, work.log_line),
        Activity::Test => format!("test {} (line {})", work.name, work.log_line),
    };
    let names: Vec<String> = report.unfinished.iter().rev().filter(is_news).map(describe).collect();
    (!names.is_empty()).then(|| Label::Unfinished.with(listed(&names, MOST_LISTED)))
}

/// What closes a report: the tests that needed a retry, and where to find the build and the change.
pub fn links(report: &Report, all: bool) -> Vec<Fact> {
    let build = &report.build;
    let mut facts = Vec::from_iter(unfinished(report));
    let recovered: Vec<&str> = report.recovered_tests.iter().map(|test| test.name.as_str()).collect();
    if !recovered.is_empty() {
        facts.push(Label::Flaky.with(format!("passed on a retry: {}", listed(&recovered, MOST_LISTED))));
    }
    if let Some(command) = &build.configure
        && !report.findings.is_empty()
        && (all || command.len() <= CONFIGURE_BYTES)
    {
        facts.push(Label::Configure.with(command));
    }
    if let Some(url) = &build.url {
        facts.push(Label::Build.with(url));
    }
    if let Some(verdict) = build.previous {
        facts.push(Label::Previous.with(if verdict == Verdict::Passed { "passed" } else { "failed too" }));
    }
    if let Some(url) = &build.change_url {
        facts.push(Label::Change.with(url));
    } else if !report.tested_nothing()
        && !build.is_of_run()
        && !build.subject.as_deref().is_some_and(is_made_by_a_forge)
        && let Some(commit) = commit(report)
    {
        Label::Change.add_to(&mut facts, commit);
    }
    if report.verdict != Verdict::Passed {
        Label::Using.add_to(&mut facts, report.detected.join(" "));
    }
    facts
}

pub fn new_warnings(report: &Report, all: bool) -> Option<Fact> {
    let count = report.new_warnings.len();
    let shown = if all { count } else { count.min(MOST_LISTED) };
    let mut rows = vec![format!("{count} on lines that the change wrote")];
    rows.extend(
        report.new_warnings[..shown].iter().map(|warning| format!("{}: {}", warning.location, warning.message)),
    );
    if shown < count {
        rows.push(format!("and {} more ({})", count - shown, how_to_see_all(report)));
    }
    (count > 0).then(|| Label::NewWarnings.with(rows.join("\n")))
}

/// A build must not be run again for it.
pub fn how_to_see_all(report: &Report) -> &'static str {
    if report.again.is_last_run { "buildtriage last --all shows everything" } else { "--all shows everything" }
}

/// The subject of a pull request's trial merge is two hashes.
fn is_made_by_a_forge(subject: &str) -> bool {
    subject
        .split(' ')
        .filter(|word| word.len() >= HASH_LENGTH && word.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .count()
        == 2
}

/// What gn analyze decided, and the suites that did not run.
pub fn coverage(report: &Report) -> Vec<Fact> {
    let mut facts = Vec::new();
    if let Some(analysis) = &report.gn_analyze
        && let Some(status) = &analysis.status
    {
        let folders = overview::by_folder(analysis.files.iter().map(|file| top_folder(file)));
        let files = format!("{} ({folders})", counted(analysis.files.len(), "changed file"));
        let text = if analysis.files.is_empty() {
            status.clone()
        } else if analysis.affects_nothing {
            format!("{status}: none of the {files} reaches a test target")
        } else {
            format!("{status}: {} for {files}", counted(analysis.test_targets.len(), "test target"))
        };
        facts.push(Label::GnAnalyze.with(text));
    }
    if report.test_count.is_some_and(|count| count.total == 0) {
        facts.push(Label::Tests.with("0 ran: the runner found none, or skipped them all"));
    }
    if !report.skipped.is_empty() {
        facts.push(Label::Skipped.with(listed(&report.skipped, MOST_SKIPPED)));
    }
    facts
}

fn top_folder(file: &str) -> &str {
    file.trim_start_matches('/').split_once('/').map_or("", |(folder, _)| folder)
}
