//! What a test report says of one test.

use crate::model::Evidence;
use crate::support::limits::EVIDENCE_BYTES;
use crate::support::text::head;
use std::collections::VecDeque;

/// So many of a text's first lines are kept, and as many of its last.
const LINES_AT_EACH_END: usize = 1000;

#[derive(Default)]
pub struct TestCase {
    pub suite: String,
    pub class: String,
    pub name: String,
    /// Where the test is defined, if the report says so.
    pub file: String,
    pub line_in_file: String,
    pub outcome: Outcome,
    /// An earlier try failed.
    pub was_retried: bool,
    /// The first that the test has.
    pub failure: Failure,
    /// The texts of all its failures.
    pub details: Passage,
    /// What it printed.
    pub output: Passage,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Outcome {
    #[default]
    Passed,
    Failed,
    Skipped,
    /// It failed, and was allowed to.
    Forgiven,
    /// The runner did not start it. `failure` has the reason, if there is one.
    NotRun,
}

#[derive(Default)]
pub struct Failure {
    pub message: String,
    /// Of the exception, or of the check.
    pub class: String,
    /// In the report.
    pub line: u64,
}

impl TestCase {
    pub fn fail(&mut self, failure: Failure) {
        if self.details.lines.is_empty() && self.failure.message.is_empty() {
            self.failure = failure;
        }
        self.details.end_line();
        if self.outcome != Outcome::Forgiven {
            self.outcome = Outcome::Failed;
        }
    }

    pub fn skip(&mut self, reason: Failure) {
        match self.outcome {
            // Node lists the failure of a test that is still to do.
            _ if reason.class == "todo" => self.outcome = Outcome::Forgiven,
            Outcome::NotRun => self.failure = reason,
            Outcome::Passed => self.outcome = Outcome::Skipped,
            Outcome::Failed | Outcome::Skipped | Outcome::Forgiven => {}
        }
    }
}

/// The lines of a text, each with its line in the report.
#[derive(Default)]
pub struct Passage {
    lines: Vec<Evidence>,
    last_lines: VecDeque<Evidence>,
    is_inside_line: bool,
}

impl Passage {
    pub fn lines(&self) -> impl Iterator<Item = &Evidence> {
        self.lines.iter().chain(&self.last_lines)
    }

    /// `piece` has no LF, except as its last character.
    pub fn add(&mut self, piece: &str, log_line: u64) {
        // After a lone CR, a terminal starts the line again.
        for (index, text) in piece.trim_end_matches(['\n', '\r']).split('\r').enumerate() {
            if index > 0 || !self.is_inside_line {
                self.start_line(Evidence::new(log_line, String::new()));
            }
            if let Some(line) = self.last_lines.back_mut().or(self.lines.last_mut()) {
                line.text += head(text, EVIDENCE_BYTES - line.text.len());
            }
        }
        self.is_inside_line = !piece.ends_with('\n');
    }

    pub fn end_line(&mut self) {
        self.is_inside_line = false;
    }

    fn start_line(&mut self, line: Evidence) {
        if self.lines.len() < LINES_AT_EACH_END {
            return self.lines.push(line);
        }
        if self.last_lines.len() == LINES_AT_EACH_END {
            self.last_lines.pop_front();
        }
        self.last_lines.push_back(line);
    }
}
