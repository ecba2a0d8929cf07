//! What the producers of JUnit XML have in common, and where each is asked for its own ways.

use crate::input::TestCase;
use crate::model::Rerun;
use crate::parser::{JunitDialect, Tool};
use crate::support::limits::EVIDENCE_BYTES;
use crate::support::pattern::pattern;
use crate::support::text::{flattened, head};

fn producers() -> impl Iterator<Item = &'static JunitDialect> {
    Tool::dialects().map(|dialect| &dialect.junit)
}

pub fn could_not_start(case: &TestCase) -> bool {
    producers().any(|producer| (producer.could_not_start)(case))
}

/// The name that the runner's console gives the test, as far as the report tells it.
pub fn test_name(case: &TestCase) -> String {
    let TestCase { suite, class, name, .. } = case;
    // Go's package, Meson's project and cargo's crate.
    let is_package = class == suite && (class.contains('/') || !class.contains(char::is_uppercase));
    // Of Node and of Catch2.
    let is_placeholder = class == "test" || class.ends_with(".global");
    let full_name = if let Some(name) = producers().find_map(|producer| (producer.name)(case)) {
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

pub fn rerun(case: &TestCase) -> Option<Rerun> {
    producers().find_map(|producer| (producer.rerun)(case))
}

/// The message says how the test ended at most, so that its reason is in its text.
pub fn is_only_an_ending(message: &str) -> bool {
    pattern!(r"(?i)^(?:|(?:test )?(?:fail|failed|failure|error)\.?|timeout|exited with error code \d+)$")
        .matches(message)
        || producers().any(|producer| (producer.is_ending)(message))
}

pub fn is_timeout(case: &TestCase) -> bool {
    producers().any(|producer| (producer.is_timeout)(case))
}

pub fn marked_reason(line: &str) -> Option<&str> {
    producers().find_map(|producer| (producer.marked_reason)(line))
}

pub fn is_filler(line: &str) -> bool {
    line.trim().is_empty() || producers().any(|producer| (producer.is_filler)(line))
}

pub fn without_colour(line: &str) -> String {
    let escapes = producers().filter_map(|producer| producer.escape);
    let line = escapes.fold(line.to_owned(), |line, escape| line.replace(&format!("{escape}["), "\x1b["));
    anstream::adapter::strip_str(&line).to_string()
}
