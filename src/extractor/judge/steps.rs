//! The steps of a build, and which of them the log is in.

use super::candidate::Place;
use crate::model::{Activity, Step, Unfinished, Verdict};
use crate::parser::StepStart;
use crate::support::limits::STEPS;
use crate::support::text::{clipped, counted};

const NAME_BYTES: usize = 200;

#[derive(Default)]
pub struct Steps {
    steps: Vec<Step>,
    current: Option<usize>,
    /// The current step's result was given, so later lines are outside any step.
    has_ended: bool,
    start_position: u64,
    /// Lines up to this position belong to a failure, whatever passes later.
    failed_at: Option<u64>,
    is_one_command: bool,
    pub needs_earlier_steps: bool,
    is_cleaning_up: bool,
    job_name: String,
    /// It changes with each job of the log.
    pub job: u32,
    failed_count: u32,
    last_number: u32,
    left_out: usize,
}

impl Steps {
    /// Adds a step whose log may never come. Returns its index.
    fn insert(&mut self, number: u32, name: &str, status: Verdict, now: Place) -> usize {
        if number <= self.last_number
            && let Some(index) = self.steps.iter().position(|known| known.number == number)
        {
            return index;
        }
        self.last_number = self.last_number.max(number);
        // The latest step matters more than one in the middle, since it may be the one that fails.
        if self.steps.len() >= STEPS {
            self.steps.pop();
            self.left_out += 1;
        }
        let log_line = (now.line > 0).then_some(now.line);
        self.steps.push(Step { number, name: clipped(name, NAME_BYTES), status, log_line });
        self.steps.len() - 1
    }

    fn number_of(&self, step: &StepStart) -> u32 {
        let listed = || self.steps.iter().find(|known| known.name == step.name).map(|known| known.number);
        let known = if step.is_listed { step.number.or_else(listed) } else { step.number };
        known.unwrap_or(self.last_number.saturating_add(1))
    }

    /// A step that a notification or a service names without its log.
    pub fn list(&mut self, step: StepStart, status: Verdict, now: Place) {
        self.insert(self.number_of(&step), &step.name, status, now);
    }

    pub fn start(&mut self, step: StepStart, status: Verdict, now: Place) {
        self.current = Some(self.insert(self.number_of(&step), &step.name, status, now));
        self.has_ended = false;
        self.is_cleaning_up = false;
        self.start_position = now.position;
        self.is_one_command = step.is_command;
        self.needs_earlier_steps = step.needs_earlier_steps;
        if step.job != self.job_name {
            self.job += 1;
            self.job_name = step.job;
        }
    }

    /// A failed step inside the current one. Returns its number.
    pub fn add_failed_inner(&mut self, name: String, now: Place) -> u32 {
        let number = self.last_number.saturating_add(1);
        self.insert(number, &name, Verdict::Failed, now);
        number
    }

    fn current(&mut self) -> Option<&mut Step> {
        self.steps.get_mut(self.current?)
    }

    /// Returns how the lines since the last boundary ended.
    pub fn end(&mut self, reported: Verdict, now: Place) -> Verdict {
        let is_news = !self.has_ended || reported == Verdict::Failed;
        let mut status = reported;
        if is_news && let Some(step) = self.current() {
            if step.status != Verdict::Failed {
                step.status = reported;
            }
            status = step.status;
        }
        // Several lines can report one failure, and each must see what the others blamed.
        if status == Verdict::Failed {
            self.failed_count += 1;
            self.failed_at = Some(now.position);
        } else {
            self.start_position = now.position;
        }
        self.has_ended |= status != Verdict::Unknown;
        status
    }

    /// The failure that was just reported does not count.
    pub fn forgive(&mut self) {
        if self.current_is_known_to_fail()
            && let Some(step) = self.current()
        {
            step.status = Verdict::Passed;
            self.failed_count = self.failed_count.saturating_sub(1);
        }
    }

    pub fn start_cleanup(&mut self) {
        self.is_cleaning_up = true;
    }

    pub fn current_number(&self) -> Option<u32> {
        Some(self.steps.get(self.current?)?.number)
    }

    pub fn start_position(&self) -> u64 {
        self.start_position
    }

    pub fn after_last_failure(&self) -> u64 {
        self.failed_at.map_or(0, |position| position + 1)
    }

    pub fn failed_so_far(&self) -> u32 {
        self.failed_count
    }

    pub fn is_one_command(&self) -> bool {
        self.is_one_command && !self.has_ended
    }

    pub fn is_cleaning_up(&self) -> bool {
        self.is_cleaning_up
    }

    /// A step has failed, and the current one is not known to.
    pub fn is_past_the_failure(&self) -> bool {
        self.failed_count > 0 && !self.current_is_known_to_fail()
    }

    pub fn current_is_known_to_fail(&self) -> bool {
        self.current.and_then(|index| self.steps.get(index)).is_some_and(|step| step.status == Verdict::Failed)
    }

    pub fn any_failed(&self) -> bool {
        self.failed_count > 0 || self.current_is_known_to_fail()
    }

    /// The current step may yet turn out to be the one that failed.
    pub fn is_unsettled(&self) -> bool {
        !self.has_ended && !self.is_past_the_failure()
    }

    /// A system that stops at a failed step shows where each ends, except in the log of a single step.
    pub fn awaits_its_end(&self) -> bool {
        self.needs_earlier_steps && !self.has_ended && self.steps.len() > 1
    }

    /// The current step.
    pub fn as_unfinished(&self) -> Option<Unfinished> {
        let step = self.steps.get(self.current?)?;
        Some(Unfinished { what: Activity::Step, name: step.name.clone(), log_line: step.log_line? })
    }

    pub fn finish(mut self, verdict: Verdict, warnings: &mut Vec<String>) -> Vec<Step> {
        for step in &mut self.steps {
            if verdict == Verdict::Passed && step.status == Verdict::Unknown {
                step.status = Verdict::Passed;
            }
        }
        if self.left_out > 0 {
            warnings.push(format!("{} past the limit of {STEPS} left out", counted(self.left_out, "step")));
        }
        self.steps
    }
}
