//! Python's tracebacks, which scripts and test runners print alike.

use super::faults::fault_in;
use crate::parser::prelude::*;

/// The file and line of `File "a.py", line 3, in f`.
pub fn frame(line: Line<'_>) -> Option<(&str, &str)> {
    let (file, rest) = line.trimmed().strip_prefix("File \"")?.split_once("\", line ")?;
    Some((file, rest.split(',').next()?))
}

pub enum Raised {
    /// It says only that a child process failed.
    ByChild,
    Here(Box<Finding>),
}

/// The exception, if this line ends a traceback.
pub fn exception_at(at: Cursor) -> Option<Raised> {
    let text = at.text();
    let class = text.split(": ").next()?.trim_end_matches(':');
    let is_class = class.chars().all(|c| c.is_alphanumeric() || matches!(c, '.' | '_'))
        && class.rsplit('.').next()?.starts_with(char::is_uppercase);
    if !is_class || class.chars().all(|c| !c.is_lowercase()) {
        return None;
    }
    at.before().take(4).find_map(frame)?;
    let rest: Vec<Line> = at.after().take(3).take_while(|line| line.is_indented() && frame(*line).is_none()).collect();
    let fault = std::iter::once(text).chain(rest.iter().map(|line| line.trimmed())).find_map(fault_in);
    let is_of_a_child = class.ends_with("CalledProcessError")
        || contains_any(text, &["Command failed", "returned non-zero exit", "failed with exit"]);
    if is_of_a_child && fault.is_none() && !text.contains("SIGKILL") {
        return Some(Raised::ByChild);
    }
    let kind = match fault {
        _ if class.ends_with("TimeoutExpired") => Kind::Timeout,
        None if is_of_a_child => Kind::OutOfMemory,
        None if contains_any(class, &["URLError", "HTTPError", "ConnectionError"]) => Kind::Network,
        fault => fault.unwrap_or(Kind::CommandError),
    };
    let (file, line) = place_of(at, kind).unwrap_or_default();
    Some(Raised::Here(Box::new(found(at, kind, text).located(file, line, "").quoting(rest))))
}

/// The innermost frame of the project's own code.
fn place_of<'a>(at: Cursor<'a>, kind: Kind) -> Option<(&'a str, &'a str)> {
    let is_harness =
        |file: &str| pattern!(r"[/\\](?:lldbsuite|unittest2|utils[/\\]lit|packages[/\\]lit)[/\\]").matches(file);
    let is_library =
        |file: &str| pattern!(r"/lib(?:64)?/(?:python|pypy)|(?:site|dist)-packages|\\[Ll]ib\\|<").matches(file);
    let is_own = |(file, _): &(&str, &str)| !is_harness(file) && !is_library(file);
    let frames = at.before().take_while(|line| !line.text().contains("Traceback (most")).filter_map(frame);
    // A library that catches an exception and raises another shows its caller only in the later traceback.
    let in_chained = || {
        let is_chained = starts_with_any(at.next_text(), &["During handling of", "The above exception"]);
        at.after()
            .take_while(|_| is_chained)
            .filter_map(frame)
            .skip_while(|frame| !is_own(frame))
            .take_while(is_own)
            .last()
    };
    let innermost = || frames.clone().next().filter(|(file, _)| !is_harness(file) && kind != Kind::Network);
    frames.clone().find(is_own).or_else(in_chained).or_else(innermost)
}
