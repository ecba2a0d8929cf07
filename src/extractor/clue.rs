//! What an extractor can say about a line, and helpers to say it.

use crate::limits::{EVIDENCE_BYTES, EVIDENCE_LINES};
use crate::model::{Confidence, Finding, Kind, Location, Test};
use crate::parser::{Channel, Cursor, Line, Signal};
use crate::text::{clipped, flattened, head};

/// `read` sees only the lines that hold one of the `literals`, in any letter case.
pub struct Rule {
    pub literals: &'static [&'static str],
    pub read: fn(Cursor) -> Option<Clue>,
}

#[derive(Debug)]
pub enum Clue {
    /// A known tool's error. It is a finding unless the build survives it.
    Cause(Finding),
    /// An error at which the tool stops the build.
    Fatal(Finding),
    /// The job was stopped from outside, whatever it was doing.
    Halt(Finding),
    /// Builds often survive such a line, so it counts only where nothing better explains a failure.
    Lead(Finding, Weight),
    Test(TestEvent),
    Signal(Signal),
    /// Recognised, and of no interest to later rules.
    Noise,
}

/// How telling a lead is. Nearness to the failure adds up to 25.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// Says that something could not be done.
    Complaint = 30,
    /// Has the word error in it.
    Mention = 40,
    /// Starts as an error message does.
    Error = 55,
    /// A well-known form of error.
    Specific = 65,
    /// An uncaught exception, or a failed test of an unknown runner.
    Exception = 75,
    /// A fault of the machine, which explains the errors around it.
    Machine = 85,
}

#[derive(Debug)]
pub enum TestEvent {
    /// The test's output follows.
    Opened {
        level: Level,
        state: TestState,
        test: Finding,
    },
    Closed(Level),
    /// A driver's result line, with the test if it failed. Its output is above on that channel, or follows.
    ProgramEnded(Channel, Option<Finding>),
    /// A program that failed before has passed on a retry.
    Recovered(String),
    /// The running case passed or was skipped.
    Passed,
    /// Ends the running case if there is one; also an entry of a summary.
    Failed(Finding),
    /// The test's next command starts, so the output of those before it no longer matters.
    Command(Vec<crate::model::Evidence>),
}

/// A driver such as lit or ctest runs programs, in which a framework such as gtest runs cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Program,
    Case,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestState {
    Running,
    Failed,
    Harmless,
}

/// A finding that the current line states.
pub fn found(at: Cursor, kind: Kind, message: &str) -> Finding {
    stated_by(at.line(), kind, message)
}

pub fn stated_by(line: &Line, kind: Kind, message: &str) -> Finding {
    let message = clipped(&flattened(head(message, 2 * EVIDENCE_BYTES)), EVIDENCE_BYTES);
    Finding { kind, message, log_line: line.number, ..Finding::default() }.quoting([line])
}

/// A finding for a test, whose message so far is only how it ended.
pub fn failed_test(at: Cursor, name: &str, ending: &str) -> Finding {
    let name = flattened(head(name, EVIDENCE_BYTES));
    Finding { tests: vec![Test { name }], ..found(at, Kind::TestFailure, ending) }
}

/// A regex for a test's name that needs no backslash, which each shell treats differently.
pub fn name_pattern(name: &str) -> String {
    head(name, 1000).replace(|c| "\\+*?()|[]{}^$".contains(c), ".")
}

pub fn opened(level: Level, state: TestState, test: Finding) -> Option<Clue> {
    Some(Clue::Test(TestEvent::Opened { level, state, test }))
}

impl Finding {
    pub(super) fn quoting<'a>(mut self, lines: impl IntoIterator<Item = &'a Line>) -> Self {
        let room = EVIDENCE_LINES.saturating_sub(self.evidence.len());
        self.evidence.extend(lines.into_iter().flat_map(Line::evidence).take(room));
        self.evidence.sort_by_key(|line| line.log_line);
        self.evidence.dedup();
        self
    }

    pub(super) fn located(mut self, file: &str, line: &str, column: &str) -> Self {
        self.location = (!file.is_empty()).then(|| Location::new(head(file, EVIDENCE_BYTES), line, column));
        self
    }

    pub(super) fn reproduced_by(mut self, command: Option<String>) -> Self {
        self.reproduce = command;
        self
    }

    pub(super) fn unsure(mut self) -> Self {
        self.confidence = Confidence::Low;
        self
    }
}
