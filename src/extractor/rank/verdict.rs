//! Whether the build failed: the CI system's word counts first, then the tools', then the errors themselves.

use super::Position;
use crate::model::Verdict;

/// A tool's success says nothing of the build if much else follows it.
const LINES_AFTER_SUCCESS: u64 = 40;

#[derive(Default)]
pub struct Outcome {
    job: Verdict,
    job_completed: bool,
    first_failure: Option<Position>,
    last_success: Option<Position>,
}

impl Outcome {
    pub fn job_ended(&mut self, verdict: Verdict) {
        if self.job != Verdict::Failed {
            self.job = verdict;
        }
    }

    pub fn halted(&mut self) {
        self.first_failure.get_or_insert_default();
        self.job_completed = false;
    }

    pub fn job_completed(&mut self) {
        self.job_completed = true;
    }

    pub fn tool_failed(&mut self, at: Position) {
        self.first_failure.get_or_insert(at);
    }

    pub fn first_failure(&self) -> Option<Position> {
        self.first_failure
    }

    pub fn tool_succeeded(&mut self, at: Position) {
        self.last_success = Some(at);
    }

    pub fn went_on(&mut self) {
        self.last_success = None;
    }

    pub fn forget_failure_if(&mut self, was_survived: impl Fn(Position) -> bool) {
        self.first_failure.take_if(|at| was_survived(*at));
    }

    pub fn verdict(&self, a_step_failed: bool, ends_in_error: bool, end: Position) -> Verdict {
        let ends_in_success = self.last_success.is_some_and(|at| end.line - at.line <= LINES_AFTER_SUCCESS);
        match self.job {
            Verdict::Unknown if a_step_failed || self.first_failure.is_some() || ends_in_error => Verdict::Failed,
            Verdict::Unknown if self.job_completed || ends_in_success => Verdict::Passed,
            job => job,
        }
    }
}
