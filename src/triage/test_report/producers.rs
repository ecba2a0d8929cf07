//! Where the producers of JUnit XML differ: how they name a test, and what their messages are worth.

use crate::input::{Outcome, TestCase};
use crate::rerun::{Program, Rerun, Selection, Value};
use crate::support::limits::EVIDENCE_BYTES;
use crate::support::pattern::pattern;
use crate::support::text::{flattened, head, starts_with_any};

/// ctest lists a test that it could not start as skipped, though it fails the run.
pub fn could_not_start(case: &TestCase) -> bool {
    const CTEST_REASONS: &[&str] = &[
        "Unable to find executable", "Required Files Missing", "Fixture dependency failed", "Missing Configuration",
        "Failed to ", "Insufficient resources",
    ];
    case.outcome == Outcome::NotRun && starts_with_any(&case.failure.message, CTEST_REASONS)
}

/// The name that the runner's console gives the test, as far as the report tells it.
pub fn test_name(case: &TestCase) -> String {
    let TestCase { suite, class, name, .. } = case;
    // Go's package, Meson's project and cargo's crate.
    let is_package = class == suite && (class.contains('/') || !class.contains(char::is_uppercase));
    // Of Node and of Catch2.
    let is_placeholder = class == "test" || class.ends_with(".global");
    let full_name = if let Some(name) = pytest_name(case).or_else(|| lit_name(case)) {
        name
    } else if is_package || is_placeholder || name.starts_with(class) || name.ends_with(&format!(" {class}")) {
        name.clone()
    } else if class.contains([' ', '/']) || name.contains(' ') && !name.contains(['(', '[']) {
        format!("{class} > {name}")
    } else {
        format!("{class}.{name}")
    };
    flattened(head(if full_name.is_empty() { "a test without a name" } else { &full_name }, EVIDENCE_BYTES))
}

/// pytest makes `tests.test_cart.TestCart` of `tests/test_cart.py::TestCart`.
fn pytest_name(case: &TestCase) -> Option<String> {
    if case.suite != "pytest" {
        return None;
    }
    if case.class.is_empty() {
        return Some(format!("{}.py", case.name.replace('.', "/")));
    }
    let parts: Vec<&str> = case.class.split('.').collect();
    let last_of_path = parts.iter().rposition(|part| !part.starts_with(char::is_uppercase))?;
    let (path, classes) = parts.split_at(last_of_path + 1);
    Some(format!("{}.py::{}", path.join("/"), [classes, &[&case.name]].concat().join("::")))
}

/// lit's class is the suite and the test's folder, or the suite twice.
fn lit_name(case: &TestCase) -> Option<String> {
    let folder = case.class.strip_prefix(&case.suite)?.strip_prefix('.')?;
    case.details
        .lines()
        .take(2)
        .find(|line| starts_with_any(&line.text, &["Exit Code: ", "Script:", "Script(shard):"]))?;
    let path = if folder == case.suite { case.name.clone() } else { format!("{folder}/{}", case.name) };
    Some(format!("{} :: {path}", case.suite))
}

/// Only if the failure's text bears out the path that the name was given.
pub fn rerun(case: &TestCase) -> Option<Rerun> {
    let name = pytest_name(case)?;
    let frame = format!("{}:", name.split("::").next()?);
    case.details.lines().find(|line| line.text.starts_with(&frame))?;
    Some(Rerun::of(Selection { program: Program::new(&["pytest"], Value::Test), operand: Some(name) }))
}

/// The message says how the test ended at most, so that its reason is in its text.
pub fn is_only_an_ending(message: &str) -> bool {
    pattern!(
        r"(?i)^(?:|(?:test |collection )?(?:fail|failed|failure|error)\.?|timeout|segfault|illegal|numerical|interrupt",
        r"|other_fault|(?:subprocess|child) \w+|exited with error code \d+|failed on (?:setup|teardown))$"
    )
    .matches(message)
}

/// In the words of ctest, Meson, pytest-timeout, JUnit and nextest.
pub fn is_timeout(case: &TestCase) -> bool {
    let failure = &case.failure;
    let first_line = case.details.lines().next().map_or("", |line| &line.text);
    failure.message == "Timeout"
        || failure.message.starts_with("Failed: Timeout")
        || first_line.starts_with("Test did not finish before configured timeout")
        || failure.class.ends_with("TestTimedOutException")
        || failure.class == "test timeout"
}

/// A line that frames a test's text, or a frame of the runner's own.
pub fn is_filler(line: &str) -> bool {
    pattern!(
        r"^\s*(?:$|-+ Captured \w+ -+$|--$|=== (?:RUN|PAUSE|CONT|NAME) |note: run with `RUST_BACKTRACE",
        r"|at (?:.*[ (])?node:|at .*/node_modules/|at (?:java\.base/|(?:java|jdk|sun|junit)\.|org\.(?:junit|testng|gradle|apache\.maven)\.))"
    )
    .matches(line)
}

/// XML cannot hold the character that starts a colour, so pytest and ctest spell it out.
pub fn without_colour(line: &str) -> String {
    let line = line.replace("#x1B[", "\x1b[").replace("[NON-XML-CHAR-0x1B]", "\x1b");
    anstream::adapter::strip_str(&line).to_string()
}
