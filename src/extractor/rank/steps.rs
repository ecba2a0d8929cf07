//! The steps of a build, and which of them the log is in.

use super::Position;
use crate::limits::STEPS;
use crate::model::{Step, Verdict};
use crate::parser::StepStart;
use crate::text::{clipped, counted};

#[derive(Default)]
pub struct Steps {
    steps: Vec<Step>,
    current: Option<usize>,
    /// The current step's result was given, so later lines are outside any step.
    has_ended: bool,
    started_at: u64,
    first_line: u64,
    /// Lines up to here belong to a failure, whatever passes later.
    failed_at: Option<u64>,
    is_one_command: bool,
    is_cleaning_up: bool,
    any_failed: bool,
    last_number: u32,
    left_out: usize,
}

impl Steps {
    /// Takes the steps that a notification lists without their logs.
    pub fn adopt(&mut self, listed: &mut Vec<Step>) {
        for step in listed.drain(..) {
            self.insert(step);
        }
    }

    fn insert(&mut self, step: Step) -> usize {
        let is_new = step.number > self.last_number;
        self.last_number = self.last_number.max(step.number);
        if let Some(index) =
            self.steps.iter().take(if is_new { 0 } else { STEPS }).position(|known| known.number == step.number)
        {
            return index;
        }
        // The latest step matters more than one in the middle, since it may be the one that fails.
        if self.steps.len() >= STEPS {
            self.steps.pop();
            self.left_out += 1;
        }
        self.steps.push(step);
        self.steps.len() - 1
    }

    pub fn start(&mut self, start: StepStart, now: Position) {
        let listed = || {
            self.steps.iter().take(100).find(|step| start.is_listed && step.name == start.name).map(|step| step.number)
        };
        let number = start.number.or_else(listed).unwrap_or(self.last_number.saturating_add(1));
        let step = Step {
            number,
            name: clipped(&start.name, 200),
            status: start.status,
            log_line: Some(now.line).filter(|line| *line > 0),
        };
        self.current = Some(self.insert(step));
        (self.has_ended, self.is_cleaning_up) = (false, false);
        (self.started_at, self.first_line, self.is_one_command) = (now.tick, now.line, start.is_command);
    }

    /// A failed step inside the current one.
    pub fn add_inner(&mut self, name: String, now: Position) -> u32 {
        let number = self.last_number.saturating_add(1);
        self.insert(Step { number, name, status: Verdict::Failed, log_line: Some(now.line) });
        number
    }

    /// Returns how the lines since the last boundary ended.
    pub fn end(&mut self, reported: Verdict, now: Position) -> Verdict {
        let step = self.current.and_then(|index| self.steps.get_mut(index));
        let status = match step {
            Some(step) if !self.has_ended || reported == Verdict::Failed => {
                step.status = if step.status == Verdict::Failed { Verdict::Failed } else { reported };
                step.status
            }
            _ => reported,
        };
        self.any_failed |= status == Verdict::Failed;
        // Several lines can report one failure, and each must see what the others blamed.
        if status == Verdict::Failed {
            self.failed_at = Some(now.tick);
        } else {
            self.started_at = now.tick;
        }
        self.has_ended |= status != Verdict::Unknown;
        status
    }

    pub fn start_cleanup(&mut self) {
        (self.is_cleaning_up, self.is_one_command) = (true, false);
    }

    pub fn current_number(&self) -> Option<u32> {
        Some(self.steps.get(self.current?)?.number)
    }

    pub fn started_at(&self) -> u64 {
        self.started_at
    }

    pub fn first_line(&self) -> u64 {
        self.first_line
    }

    pub fn after_last_failure(&self) -> u64 {
        self.failed_at.map_or(0, |tick| tick + 1)
    }

    pub fn is_one_command(&self) -> bool {
        self.is_one_command && !self.has_ended
    }

    pub fn is_cleaning_up(&self) -> bool {
        self.is_cleaning_up
    }

    pub fn has_ended_in_failure(&self) -> bool {
        self.any_failed && (self.has_ended || !self.current_is_known_to_fail())
    }

    pub fn current_is_known_to_fail(&self) -> bool {
        self.current.and_then(|index| self.steps.get(index)).is_some_and(|step| step.status == Verdict::Failed)
    }

    pub fn any_failed(&self) -> bool {
        self.any_failed || self.current_is_known_to_fail()
    }

    /// In a failed build, the step in which the log stops is taken to be the failed one if no other is.
    pub fn is_unsettled(&self) -> bool {
        !self.has_ended && (self.current_is_known_to_fail() || !self.any_failed)
    }

    pub fn finish(mut self, verdict: Verdict, warnings: &mut Vec<String>) -> Vec<Step> {
        if verdict == Verdict::Passed {
            self.steps
                .iter_mut()
                .filter(|step| step.status == Verdict::Unknown)
                .for_each(|step| step.status = Verdict::Passed);
        }
        warnings.extend(
            (self.left_out > 0)
                .then(|| format!("{} past the limit of {STEPS} left out", counted(self.left_out, "step"))),
        );
        self.steps
    }
}
