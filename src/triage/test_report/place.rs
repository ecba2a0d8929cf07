//! Finds where a test failed, in the text of its failure.

use super::producers::is_filler;
use crate::input::TestCase;
use crate::model::{Evidence, Location};
use crate::support::pattern::pattern;
use crate::support::text::{contains_any, is_system_file, stem};

pub fn of_failure(case: &TestCase, details: &[Evidence]) -> Option<Location> {
    let lines = || details.iter().map(|line| line.text.as_str()).filter(|line| !is_filler(line));
    // Python lists the innermost frame last, and all others first.
    if let Some(place) = lines().filter_map(python_frame).rfind(is_own) {
        return Some(place);
    }
    let frames: Vec<Location> = lines().filter_map(frame).filter(is_own).collect();
    let is_in_test = |place: &&Location| case.class.split(['.', '$']).any(|part| part == stem(&place.file));
    frames.iter().find(is_in_test).or(frames.first()).cloned()
}

/// The line has nothing but a place, as GoogleTest's first does.
pub fn is_only_a_place(line: &str) -> bool {
    pattern!(r"^(?:unknown file|(?:thread '.*'.* panicked at )?\S+\.\w+(?::\d+)+:?)$").matches(line.trim())
}

/// Go starts each message with its place.
pub fn without_place(message: &str) -> &str {
    pattern!(r"^\s*\S+\.go:\d+: ").after(message).unwrap_or(message)
}

fn is_own(place: &Location) -> bool {
    !is_system_file(&place.file)
        && !contains_any(&place.file, &["/lib/python", "/gems/", "/src/testing/", "/src/runtime/"])
}

fn python_frame(line: &str) -> Option<Location> {
    let [file, number] = pattern!(r"^(\S+\.py):(\d+):(?: |$)")
        .groups(line)
        .or_else(|| pattern!(r#"^\s*File "([^"<]+)", line (\d+)"#).groups(line))?;
    Some(Location::new(file, number, ""))
}

/// A place that starts a line, or ends one of a stack.
fn frame(line: &str) -> Option<Location> {
    if let Some([file, number]) = pattern!(r"^\s*at .* in (.+):line (\d+)$").groups(line) {
        return Some(Location::new(file, number, ""));
    }
    let [file, number, column] = pattern!(
        r"^\s*(?:(?:at|❯|#|thread '.*'.* panicked at) (?:.*[ (])?)?(?:file://)?",
        r"((?:[A-Za-z]:)?[^\s:()]+\.[A-Za-z]\w*):(\d+)(?::(\d+))?(?:\)?$|:)"
    )
    .groups(line)?;
    Some(Location::new(file, number, column))
}
