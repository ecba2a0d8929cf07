//! LLVM's premerge comment: as Markdown, or as a browser shows it.

use crate::model::{Location, Novelty, TestCount};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "notification/premerge",
    fit: Fit::Markup,
    literals: &[" Test Results", "(click on a test name", "The build failed before running"],
    examples: &[
        gives(
            "Linux x64 Test Results\n1 test failed\nFailed Tests\nLLVM\nLLVM.MC/a.s\nExit Code: 1",
            Kind::TestFailure,
            "LLVM :: MC/a.s: failed",
        ),
        passes("# :window: Windows x64 Test Results\n* 9 tests passed\nThe build succeeded and all tests passed."),
    ],
    read: Reading::With(read_opening),
}]);

const LIT: Program = Program::on_file(&["llvm-lit", "-v"]);

/// Further down, the comment is something that a job has printed.
const INTRODUCTION_LINES: u64 = 60;
const ALREADY_FAILING: &str = " (Likely Already Failing)";
const FAILURES: &[&str] = &[
    "The build failed before running",
    "All executed tests passed, but",
    "All tests passed but another",
    "Failed tests and their output was too large",
    "(click on a test name",
];
const CHECKOUT: &str = "/llvm-project/";

#[derive(Clone, Copy, Default, PartialEq)]
enum Place {
    #[default]
    Outside,
    Heading,
    Tests,
    Actions,
}

#[derive(Default)]
struct Comment {
    place: Place,
    is_the_input: bool,
    /// As a test's name starts.
    suite: String,
    is_fenced: bool,
    /// The lines are the output of a test or of an action.
    is_in_output: bool,
    /// The action has its finding, since it fails without the change too.
    is_settled: bool,
    /// The next line says why the failure is thought to be old.
    awaits_reason: bool,
}

fn is_title(text: &str) -> bool {
    text.ends_with(" Test Results")
        && pattern!(r"^(?:# )?(?:\S+ )?(?:Linux|Windows|Darwin|macOS) \w+ Test Results$").matches(text)
}

fn read_opening(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if !is_title(at.text()) && !starts_with_any(at.text(), FAILURES) {
        return None;
    }
    let is_the_input = at.position() <= INTRODUCTION_LINES;
    if is_the_input {
        notes.open(Scope::Job, Ending::Unknown);
    }
    *notes.state::<Comment>() = Comment { place: Place::Heading, is_the_input, ..Comment::default() };
    notes.follow::<Comment>(follow);
    read_heading(at, notes);
    Some(Role::Frame)
}

fn follow(at: Cursor, notes: &mut Notes) -> Follow {
    let text = at.text();
    let comment = notes.state::<Comment>();
    if text.starts_with("```") {
        comment.is_fenced = comment.is_in_output && !comment.is_fenced;
        comment.is_in_output = comment.is_fenced;
        return Follow::Claim(Role::Frame);
    }
    if is_title(text) || text.starts_with("If these failures are unrelated") {
        let place = if is_title(text) { Place::Heading } else { Place::Outside };
        *comment = Comment { place, is_the_input: comment.is_the_input, ..Comment::default() };
        end_output(notes);
        return Follow::Claim(Role::Frame);
    }
    if std::mem::take(&mut comment.awaits_reason) && is_reason(text) {
        return Follow::Claim(Role::Frame);
    }
    let is_markup = match comment.place {
        _ if comment.is_fenced => false,
        Place::Outside if !comment.is_the_input => return Follow::Stop,
        Place::Outside => true,
        Place::Heading => {
            read_heading(at, notes);
            true
        }
        _ if matches!(text, "<details>" | "</details>") => true,
        Place::Tests => read_suite(at, notes).or_else(|| read_test(at, notes)).is_some(),
        Place::Actions => read_action(at, notes).is_some(),
    };
    let comment = notes.state::<Comment>();
    if is_markup || !comment.is_in_output {
        Follow::Claim(Role::Frame)
    } else if comment.is_settled {
        Follow::Claim(Role::Context)
    } else {
        Follow::Pass
    }
}

fn end_output(notes: &mut Notes) {
    notes.close(ScopeKind::Program, Ending::Unknown);
    notes.close(ScopeKind::Edge, Ending::Unknown);
}

fn read_heading(at: Cursor, notes: &mut Notes) {
    let text = at.text().replace("**", "");
    let text = text.trim_start_matches(['*', '-', '•', '#', ' ']);
    if let Some([count, result]) = pattern!(r"^(\d{1,8}) tests? (passed|failed)$").groups(text) {
        let count: u32 = count.parse().unwrap_or(0);
        let tests = notes.facts.test_count.get_or_insert(TestCount { failed: 0, total: 0 });
        tests.total = tests.total.saturating_add(count);
        if result == "failed" {
            tests.failed = tests.failed.saturating_add(count);
            notes.close(ScopeKind::Job, Ending::Failed);
        }
    } else if text.contains("The build succeeded and ") {
        let comment = notes.state::<Comment>();
        comment.place = Place::Outside;
        if comment.is_the_input {
            notes.close(ScopeKind::Job, Ending::Passed);
        }
    } else if text == "Failed Tests" || starts_with_any(text, FAILURES) {
        let lists_tests = starts_with_any(text, &["Failed Tests", "(click"]);
        notes.state::<Comment>().place = if lists_tests { Place::Tests } else { Place::Actions };
        notes.close(ScopeKind::Job, Ending::Failed);
        if contains_any(text, &["automatically", "too large"]) {
            notes.warn("the comment does not hold the failure's output; give the job's log instead");
        }
    }
}

/// The name of a test or of an action, and whether the bot thinks that it fails without the change too.
fn entry(text: &str) -> (&str, bool) {
    let name = text.strip_prefix("<summary>").and_then(|rest| rest.split("</summary>").next()).unwrap_or(text);
    let name = name.trim_start_matches(['▶', '▼', '►', ' ']);
    name.strip_suffix(ALREADY_FAILING).map_or((name, false), |name| (name, true))
}

fn is_reason(text: &str) -> bool {
    text.starts_with("This ") && text.ends_with('.')
}

fn marked_as_old(at: Cursor, finding: Finding, notes: &mut Notes) -> Finding {
    notes.state::<Comment>().awaits_reason = true;
    let reason = Some(at.next_text()).filter(|text| is_reason(text)).map(|text| format!(": {}", head(text, 200)));
    let said = format!("line {} says \"Likely Already Failing\"{}", at.line().number(), reason.unwrap_or_default());
    Finding { baseline: Some(Novelty::Existing), baseline_match: Some(said), ..finding }
}

fn read_suite(at: Cursor, notes: &mut Notes) -> Option<()> {
    let suite = at.text().trim_start_matches("### ");
    let first = at.after().take(2).map(Line::trimmed).find(|text| *text != "<details>")?;
    let (start, path) = entry(first).0.split_once('.')?;
    (path.contains('/') && start == suite.replace('.', "-")).then(|| notes.state::<Comment>().suite = start.to_owned())
}

/// lit's XML joins the suite and the folders with a dot, and has `_` for each dot in a folder's name.
fn read_test(at: Cursor, notes: &mut Notes) -> Option<()> {
    let (name, is_old) = entry(at.text());
    let (suite, path) = name.split_once('.').filter(|(_, path)| path.contains('/'))?;
    if suite != notes.state::<Comment>().suite && !at.text().starts_with("<summary>") {
        return None;
    }
    let path = path.strip_prefix(&format!("{suite}/")).unwrap_or(path).replace("/_/", "/./");
    let path = path.strip_prefix("_/").map_or(path.clone(), |rest| format!("./{rest}"));
    let file = file_of_test(at, &path);
    let path = file.as_ref().and_then(|file| file.get(file.len() - path.len()..)).unwrap_or(&path);
    let has_passed = at.after().take(3).any(|line| line.trimmed() == "Exit Code: 0");
    let is_late = at.after().take(4).any(|line| line.trimmed().starts_with("Timeout: Reached"));
    let ending = if has_passed { "passed, but is marked XFAIL" } else { "failed" };
    let kind = if is_late { Kind::Timeout } else { Kind::TestFailure };
    let mut test = failed_test(at, &format!("{suite} :: {path}"), ending).of_kind(kind);
    test.evidence.clear();
    let in_checkout = file.as_deref().and_then(|file| Some(file.rsplit_once(CHECKOUT)?.1));
    test.location = in_checkout.or(file.as_deref()).map(|file| Location::new(file, "", ""));
    // The runtimes' suites need a configuration that only their own build has.
    test = test.rerun_on(LIT, in_checkout.filter(|file| !starts_with_any(file, &["build/", "lib", "compiler-rt/"])));
    if is_old {
        test = marked_as_old(at, test, notes);
    }
    notes.state::<Comment>().is_in_output = true;
    let mut test = Problem::test(test);
    test.is_complete = has_passed;
    notes.open(Scope::Program(test), Ending::Failed).map(drop)
}

/// The whole path, which the test's commands hold.
fn file_of_test(at: Cursor, path: &str) -> Option<String> {
    let (ending, name) = (format!("/{path}").replace('.', "_"), path.rsplit('/').next()?);
    let words = at.after().flat_map(|line| line.text().split([' ', '"', '\'', ':']).take(500));
    let files = words.filter(|word| word.ends_with(name)).map(|word| word.replace("\\\\", "/").replace('\\', "/"));
    files.into_iter().find(|file| file.replace('.', "_").ends_with(&ending))
}

/// A browser shows no markup around the name, but ninja repeats it.
fn read_action(at: Cursor, notes: &mut Notes) -> Option<()> {
    let (name, is_old) = entry(at.text());
    let is_repeated = || at.after().any(|line| line.trimmed().strip_prefix("FAILED: ") == Some(name));
    if !at.text().starts_with("<summary>") && !is_old && !is_repeated() {
        return None;
    }
    notes.close(ScopeKind::Edge, Ending::Unknown);
    let comment = notes.state::<Comment>();
    comment.is_in_output = true;
    comment.is_settled = is_old;
    if is_old {
        let mut output = at.after().take_while(|line| line.trimmed() != "</details>");
        let error = output.find(|line| contains_any(line.text(), &["error: ", ": error "])).unwrap_or(at.line());
        let (origin, message) = error.trimmed().split_once("error: ").unwrap_or(("", entry(error.trimmed()).0));
        let place = place_at_end(origin);
        let kind = if place.is_some() { Kind::CompileError } else { Kind::CommandError };
        let finding = marked_as_old(at, stated_by(error, kind, message).placed(place), notes);
        notes.problem(finding, Strength::Fatal);
    }
    Some(())
}
