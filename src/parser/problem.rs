//! Something that a line says went wrong, and helpers to state it.

use super::{Cursor, Line};
use crate::model::{Confidence, Evidence, Finding, Kind, Location, Test};
use crate::rerun::{Program, Rerun, Selection};
use crate::support::limits::{EVIDENCE_BYTES, EVIDENCE_LINES, PATH_BYTES};
use crate::support::text::{flattened, head};

/// How much a line proves by itself, from the least to the most. The judge's table gives each its weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// It has no alarming word.
    #[default]
    Plain,
    /// Some tools can be told to fail on one.
    Warning,
    /// It says that a command failed, whose own output says why. It is shown only if that output is missing.
    Consequence,
    /// It says that something could not be done.
    Complaint,
    /// It has a word such as "error" in it.
    Mention,
    /// It starts as an error message does.
    Error,
    /// A well-known form of error.
    Specific,
    /// An uncaught exception, or a failed test of an unknown runner.
    Exception,
    /// It names a cause outright, though builds do survive it: a failed download, a missing package, a panic.
    Telling,
    /// A known tool's error. It is a finding unless the log shows that the build survived it.
    Known,
    /// A known error at which the tool stops the build.
    Fatal,
    /// The job was stopped from outside, whatever it was doing.
    Halt,
}

#[derive(Debug, Default)]
pub struct Problem {
    pub finding: Finding,
    pub strength: Strength,
    /// The log around it, which the judge adds.
    pub passage: Vec<Evidence>,
    /// A test's message says only how it ended, so any other mention of the test says more.
    pub is_bare: bool,
    /// A test's message is the whole story, so nothing that it printed replaces it.
    pub is_complete: bool,
    /// The spelling that all of a runner's mentions of this test share, if its name has several.
    pub alias: Option<String>,
    /// Another mention has the name by which the test can be run.
    pub has_short_name: bool,
    /// Tests that fail with the same value here are one finding.
    pub shared_reason: Option<String>,
    /// It starts with the name of the program or the file that it is about.
    pub names_its_tool: bool,
    /// It says that a program or a file is not there, which follows from any error in making it.
    pub is_absence: bool,
    /// It has the words of a fault of the machine, and may be no report of one.
    pub only_names_fault: bool,
    /// A process was killed, which a CI system that stops a job does too.
    pub is_kill: bool,
    /// A bot reports it, though it stopped nothing.
    pub is_reported_warning: bool,
}

impl Problem {
    pub fn new(finding: Finding, strength: Strength) -> Self {
        Self { finding, strength, ..Self::default() }
    }

    /// A test, from [`failed_test`] or with a reason of its own.
    pub fn test(finding: Finding) -> Box<Self> {
        Box::new(Self {
            is_bare: finding.message == FAILED,
            is_complete: finding.location.as_ref().is_some_and(|place| place.line.is_some()),
            ..Self::new(finding, Strength::Known)
        })
    }

    pub fn is_known(&self) -> bool {
        self.strength >= Strength::Known
    }
}

/// The ending of a test of which no more is known.
const FAILED: &str = "failed";

/// A finding that the current line states.
pub fn found(at: Cursor, kind: Kind, message: &str) -> Finding {
    stated_by(at.line(), kind, message)
}

pub fn stated_by(line: Line, kind: Kind, message: &str) -> Finding {
    let mut message = flattened(message);
    if message.len() > EVIDENCE_BYTES {
        message = super::lines::abridged(&message);
    }
    Finding { kind, message, log_line: line.number(), evidence: line.evidence().collect(), ..Finding::default() }
}

/// A finding for a test, whose message so far is only how it ended.
pub fn failed_test(at: Cursor, name: &str, ending: &str) -> Finding {
    let name = flattened(head(name, EVIDENCE_BYTES));
    Finding { tests: vec![Test::named(name)], ..found(at, Kind::TestFailure, ending) }
}

/// A regex for a test's name that needs no backslash, which each shell treats differently.
pub fn name_pattern(name: &str) -> String {
    head(name, 1000).replace(|c| "\\+*?()|[]{}^$".contains(c), ".")
}

impl Finding {
    pub(crate) fn quoting<'a>(mut self, lines: impl IntoIterator<Item = Line<'a>>) -> Self {
        let room = EVIDENCE_LINES.saturating_sub(self.evidence.len());
        self.evidence.extend(lines.into_iter().flat_map(Line::evidence).take(room));
        self.evidence.sort_by_key(|line| line.log_line);
        self.evidence.dedup();
        self
    }

    /// From the digits that a tool printed. An empty `file` is no place.
    pub(crate) fn located(self, file: &str, line: &str, column: &str) -> Self {
        self.placed((!file.is_empty()).then(|| Location::new(head(file, EVIDENCE_BYTES), line, column)))
    }

    pub(crate) fn placed(mut self, location: Option<Location>) -> Self {
        self.location = location;
        self
    }

    pub(crate) fn of_kind(mut self, kind: Kind) -> Self {
        self.kind = kind;
        self
    }

    /// The program shows it again, given this test or file. One that is too long to keep gives no command.
    pub(crate) fn rerun_on<'t>(mut self, program: Program, operand: impl Into<Option<&'t str>>) -> Self {
        let operand = operand.into().filter(|operand| operand.len() < PATH_BYTES);
        self.rerun = operand.map(|operand| Rerun::of(Selection { program, operand: Some(operand.to_owned()) }));
        self
    }

    pub(crate) fn rerun_by(mut self, program: Program) -> Self {
        self.rerun = Some(Rerun::of(Selection { program, operand: None }));
        self
    }

    pub(crate) fn hinting(mut self, hint: &str) -> Self {
        self.hints.push(hint.to_owned());
        self
    }

    pub(crate) fn unsure(mut self) -> Self {
        self.confidence = Confidence::Low;
        self
    }
}
