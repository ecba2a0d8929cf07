//! The failure that is looked for, and what one run says of it.

use super::process::{End, PASS};
use super::trial::Run;
use crate::history;
use crate::model::{Finding, Kind, Report};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Shows,
    /// The run got as far as the failure, and does not have it.
    Free,
    /// Something else stopped the run first.
    Hidden,
}

pub struct Wanted<'r> {
    pub finding: &'r Finding,
    /// The report that has it.
    pub report: &'r Report,
    /// Its test fails in other words from run to run, so that any failure of that test counts.
    pub has_unsteady_words: bool,
}

impl<'r> Wanted<'r> {
    pub fn new(report: &'r Report, position: usize) -> Self {
        Self { finding: &report.findings[position], report, has_unsteady_words: false }
    }

    /// A build error is seldom flaky, and so needs fewer runs to be believed.
    pub fn is_repeatable(&self) -> bool {
        history::is_repeatable(self.finding)
            || matches!(self.finding.kind, Kind::ConfigureError | Kind::BuildGraphError)
    }

    pub fn is(&self, other: &Finding) -> bool {
        self.finding.recurs_as(other) || self.has_unsteady_words && self.finding.is_of_same_test(other)
    }

    pub fn has_test_in(&self, run: &Run) -> bool {
        run.report.findings.iter().any(|other| self.finding.is_of_same_test(other))
    }

    pub fn outcome_of(&self, run: &Run) -> Outcome {
        if run.end == PASS {
            Outcome::Free
        } else if run.end == End::PastLimit {
            Outcome::Hidden
        } else if run.report.findings.iter().any(|other| self.is(other)) {
            Outcome::Shows
        } else if !run.is_narrowed
            && !self.has_test_in(run)
            && history::is_free_of(&run.report, self.finding, self.report)
        {
            Outcome::Free
        } else {
            Outcome::Hidden
        }
    }
}
