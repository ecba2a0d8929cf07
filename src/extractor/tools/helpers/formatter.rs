//! A formatter's two commands: the check reproduces the failure, and the one that mends the file is the fix.

use crate::parser::prelude::*;
use crate::rerun::{Command, Invocation, Rerun, Scene, Selection, Subject};

/// How a step that formats sees whether anything changed.
pub const COMPARE: Program = Program::on_file(&["git", "diff", "--exit-code"]);

/// Each takes the file as its last word.
#[derive(Clone, Copy, Debug)]
pub struct Formatter {
    /// Empty if it has no mode that fails on an unformatted file.
    pub check: &'static [&'static str],
    pub mend: &'static [&'static str],
}

#[derive(Debug)]
struct Unformatted {
    formatter: Formatter,
    /// None, if the commands take the whole project.
    file: Option<String>,
    /// The step has rewritten the file, so that the check would pass.
    is_rewritten: bool,
}

impl Formatter {
    pub const fn programs(&self) -> [Program; 2] {
        [Program::on_file(self.check), Program::on_file(self.mend)]
    }

    /// For a file that the check refused.
    pub fn advise(&self, finding: Finding, file: &str) -> Finding {
        self.of(finding, Some(file), false)
    }

    pub fn advise_on_project(&self, finding: Finding) -> Finding {
        self.of(finding, None, false)
    }

    pub fn advise_on_rewritten(&self, finding: Finding, file: &str) -> Finding {
        self.of(finding, Some(file), true)
    }

    fn of(&self, finding: Finding, file: Option<&str>, is_rewritten: bool) -> Finding {
        let subject = Unformatted { formatter: *self, file: file.map(str::to_owned), is_rewritten };
        Finding { rerun: Some(Rerun::of(subject)), ..finding }
    }
}

impl Unformatted {
    fn selection(&self, start: &'static [&'static str]) -> Selection {
        Selection { program: Program::on_file(start), operand: self.file.clone() }
    }
}

impl Subject for Unformatted {
    fn commands(&self, scene: &Scene) -> Option<Vec<Command>> {
        if !self.is_rewritten {
            return self.selection(self.formatter.check).commands(scene);
        }
        if Invocation::wrapped(scene.wrapped).iter().any(|command| command.name() == "git") {
            return None;
        }
        Some(vec![self.mend(scene)?, self.selection(COMPARE.start).at_top(scene)?])
    }

    fn mend(&self, scene: &Scene) -> Option<Command> {
        let mend = self.selection(self.formatter.mend);
        // git names a file from the top of the checkout, wherever the formatter ran.
        if self.is_rewritten { mend.at_top(scene) } else { mend.command(scene).or_else(|| mend.at_top(scene)) }
    }
}
