//! What build systems do to the messages that they pass on: a project's name at the end, or a break in a path.

use crate::parser::prelude::*;
use crate::support::text::file_name;

fn split_project(message: &str) -> Option<(&str, &str)> {
    message.strip_suffix("proj]").and_then(|rest| rest.rsplit_once(" ["))
}

pub fn without_project(message: &str) -> &str {
    split_project(message).map_or(message, |(text, _)| text)
}

pub fn project_of(message: &str) -> Option<String> {
    non_empty(file_name(split_project(message)?.1).rsplit_once('.')?.0)
}

/// Spack numbers the lines that it quotes, marks errors with `>>`, and breaks them at any character.
/// Returns the start of a path that runs on into this line.
pub fn start_of_broken_path(at: Cursor) -> Option<String> {
    const LEAST_INDENT: usize = 10;
    let is_continuation = |line: Line| line.indent() >= LEAST_INDENT && line.quote_depth() == at.line().quote_depth();
    if !is_continuation(at.line()) {
        return None;
    }
    let mut path = String::new();
    for line in at.before().take(4) {
        if !is_continuation(line) {
            let (_, start) = split_digits(line.trimmed()).filter(|_| line.quote_depth() > at.line().quote_depth())?;
            path.insert_str(0, start.trim_ascii_start());
            return (!path.contains(' ')).then_some(path);
        }
        path.insert_str(0, line.trimmed());
    }
    None
}
