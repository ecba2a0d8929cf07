//! The log in which CMake keeps what its probes printed: `CMakeError.log` up to 3.25, and a YAML file from 3.26 on.

use super::rerun::Configuration;
use crate::parser::prelude::*;
use crate::rerun::side_log::{Printed, SideLog};
use crate::rerun::{Command, Scene, Subject};

const ERROR_LOG: &str = "CMakeFiles/CMakeError.log";
const CONFIGURE_LOG: &str = "CMakeFiles/CMakeConfigureLog.yaml";

/// CMake refused the project right after a probe had failed.
#[derive(Debug)]
pub struct FailedProbe {
    /// As in `Performing Test HAVE_X`.
    question: String,
    /// The variable, header or function that it asks for.
    name: String,
    file: &'static str,
}

impl FailedProbe {
    pub fn above(error: Cursor) -> Option<Self> {
        let [question, name] = pattern!(
            r"^-- ((?:Performing Test|Looking for(?: C\+\+ include| include file)?) (\S+)(?: in \S+)?)",
            r" - (?:Failed|not found)$"
        )
        .groups(head(error.previous_text(), 300))?;
        let names_error_log = error.after().any(|line| line.text().contains(ERROR_LOG));
        let file = if names_error_log { ERROR_LOG } else { CONFIGURE_LOG };
        Some(Self { question: question.to_owned(), name: name.to_owned(), file })
    }

    fn is_its_heading(&self, line: &str) -> bool {
        let is_in_yaml =
            line.trim().strip_prefix("- \"").and_then(|rest| rest.strip_suffix('"')) == Some(&self.question);
        is_in_yaml || line.contains(" failed with the following") && line.split(' ').any(|word| word == self.name)
    }
}

impl Subject for FailedProbe {
    fn commands(&self, scene: &Scene) -> Option<Vec<Command>> {
        Configuration.commands(scene)
    }

    fn side_log(&self) -> Option<&dyn SideLog> {
        Some(self)
    }
}

impl SideLog for FailedProbe {
    fn path(&self, _: &Finding) -> Option<&'static str> {
        Some(self.file)
    }

    /// Each run adds to the file, so the last entry counts. Of that, only the heading and the errors are worth showing.
    fn output<'f>(&self, _: &Finding, file: &[&'f str]) -> Option<Printed<'f>> {
        let start = file.iter().rposition(|line| self.is_its_heading(line))?;
        let ends_entry = pattern!(r"^  -$|^\.\.\.$|^Source file was:| failed with the following");
        let is_error = pattern!(r"(?i)\berror\b.*: |undefined (?:reference|symbol)|cannot find|not found");
        let is_filler = pattern!(r"^\s*(?:g?make\S*: |collect2: |ninja: |Run Build Command)");
        let entry = file[start + 1..].iter().take_while(|line| !ends_entry.matches(line));
        let errors =
            entry.map(|line| if is_error.matches(line) && !is_filler.matches(line) { line.trim() } else { "" });
        Some(Printed { lines_above: start as u64, lines: [file[start].trim()].into_iter().chain(errors).collect() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_yaml_log_gives_the_last_entry_of_the_probe() {
        let entry = |name: &str, error: &str| {
            format!(
                "  -\n    checks:\n      - \"Performing Test {name}\"\n    buildResult:\n      stdout: |\n\
                    \x20       src.c:1:1: error: {error}\n        gmake: *** [cmTC/fast] Error 2\n      exitCode: 2\n"
            )
        };
        let file = entry("HAVE_X", "old") + &entry("HAVE_X", "new") + &entry("HAVE_Y", "other");
        let question = "Performing Test HAVE_X".to_owned();
        let probe = FailedProbe { question, name: "HAVE_X".to_owned(), file: CONFIGURE_LOG };
        let printed = probe.output(&Finding::default(), &file.lines().collect::<Vec<_>>()).unwrap();
        assert_eq!(printed.lines.concat(), "- \"Performing Test HAVE_X\"src.c:1:1: error: new");
    }
}
