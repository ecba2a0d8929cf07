//! A formatter's two commands: the check reproduces the failure, and the one that mends the file is the fix.

use super::lint::path_in_checkout;
use crate::model::format_hint;
use crate::parser::prelude::*;

/// Each takes the file as its last word.
pub struct Formatter {
    /// Empty if it has no mode that fails on an unformatted file.
    pub check: &'static [&'static str],
    pub mend: &'static [&'static str],
}

impl Formatter {
    /// For a file that the check refused.
    pub fn advise(&self, mut finding: Finding, file: &str, notes: &Notes) -> Finding {
        finding.hints.extend(command(self.mend, file, notes).as_deref().map(format_hint));
        finding.reproduced_by(command(self.check, file, notes))
    }

    /// For a file that the step rewrote, on which the check would pass.
    pub fn advise_on_rewritten(&self, finding: Finding, file: &str, notes: &Notes) -> Finding {
        let both = command(self.mend, file, notes).zip(command(&["git", "diff", "--exit-code"], file, notes));
        self.advise(finding, file, notes).reproduced_by(both.map(|(mend, compare)| format!("{mend} && {compare}")))
    }
}

fn command(program: &[&str], file: &str, notes: &Notes) -> Option<String> {
    if program.is_empty() {
        return None;
    }
    // Under `run`, an absolute path is this machine's.
    let file = if notes.wrapped_command.is_empty() { path_in_checkout(file, notes)? } else { file };
    shell_command(program, &[file])
}
