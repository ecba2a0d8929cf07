//! What a command that a log echoes means: a step, or the one that configures the build.

use crate::parser::prelude::*;
use crate::support::text::{file_name, split_first_word};

/// What a command after `$ ` is, in a CI system that echoes each one and stops or reports when one fails.
#[derive(Default, PartialEq)]
pub enum Prompt {
    /// No such system has been seen.
    #[default]
    Unknown,
    Step,
    Cleanup,
}

/// Remembers the first command that configures the build.
pub fn note_command(command: &str, notes: &mut Notes) {
    if notes.facts.build.configure.is_some() {
        return;
    }
    let (program, arguments) = split_first_word(command);
    if !["cmake", "gn", "meson", "configure"].iter().any(|name| program.ends_with(name)) {
        return;
    }
    let configures = match file_name(program) {
        "cmake" => {
            !arguments.is_empty() && !starts_with_any(arguments, &["--build", "--install", "--version", "-E", "-P"])
        }
        "gn" => arguments.starts_with("gen "),
        "meson" => arguments.starts_with("setup"),
        name => name == "configure",
    };
    // A POSIX shell would take the backslashes out of a Windows path that has no quotes.
    let has_windows_path = || pattern!(r"[ =][A-Za-z]:\\").matches(command);
    if configures && !has_windows_path() && !command.ends_with('\\') && !command.contains(['$', '`']) {
        notes.facts.build.configure = quoted_afresh(command);
    }
}

/// The first command of the line, in a form that stays one command whatever the log held.
fn quoted_afresh(line: &str) -> Option<String> {
    let mut quoted = Vec::new();
    for word in shlex::split(head(line, 8192))? {
        if matches!(word.as_str(), "&&" | "||" | "|" | ";" | ">" | "2>&1") {
            break;
        }
        let is_plain =
            !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_=./,:+".contains(&byte));
        quoted.push(if is_plain { word } else { shlex::try_quote(&word).ok()?.into_owned() });
    }
    non_empty(&quoted.join(" "))
}
