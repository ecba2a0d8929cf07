//! A formatter's two commands: the check reproduces the failure, and the one that mends the file is the fix.

use crate::parser::prelude::*;
use crate::rerun::{Command, Invocation, Rerun, Scene, Selection, Subject};

/// How a step that formats sees whether anything changed.
pub const COMPARE: Program = Program::on_file(&["git", "diff", "--exit-code"]);

/// How a step found that a file is not formatted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormatCheck {
    WholeFile,
    ChangedLines,
    /// It formatted the file, and git saw a change.
    GitDiff,
}

/// The formatters whose work a step may show as a plain diff. Each enters itself.
#[distributed_slice]
pub static NAMED_FORMATTERS: [NamedFormatter];

pub struct NamedFormatter {
    /// How a command names it.
    pub name: &'static str,
    /// Of the files that it takes.
    pub extensions: &'static [&'static str],
    pub advice: Advice,
}

pub enum Advice {
    Fixed(&'static Formatter),
    /// Its commands depend on what the step ran.
    With(fn(Finding, &str, FormatCheck, &mut Notes) -> Finding),
}

impl NamedFormatter {
    pub const fn new(name: &'static str, extensions: &'static [&'static str], commands: &'static Formatter) -> Self {
        Self { name, extensions, advice: Advice::Fixed(commands) }
    }

    pub fn advise(&self, finding: Finding, file: &str, check: FormatCheck, notes: &mut Notes) -> Finding {
        match self.advice {
            Advice::With(advise) => advise(finding, file, check, notes),
            Advice::Fixed(commands) if check == FormatCheck::GitDiff => commands.advise_on_rewritten(finding, file),
            Advice::Fixed(commands) => commands.advise(finding, file),
        }
    }
}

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
