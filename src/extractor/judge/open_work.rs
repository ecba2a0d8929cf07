//! The jobs, commands and tests that have started and not ended. A pass needs all of them to have ended.

use super::candidate::Place;
use crate::model::{Activity, Unfinished};
use crate::parser::Channel;

/// More than so many at once are not told apart: the oldest test makes room.
const MOST_OPEN: usize = 256;
/// A service may announce one job on several lines, which are then no further apart than this.
const JOB_HEADER_LINES: u64 = 20;

struct Work {
    what: Activity,
    name: String,
    start: Place,
}

#[derive(Default)]
pub struct OpenWork {
    /// The oldest first.
    open: Vec<Work>,
    last_job_start: Option<u64>,
}

impl OpenWork {
    pub fn begin(&mut self, what: Activity, name: String, start: Place) {
        if what == Activity::Job {
            let is_same_job =
                |work: &Work| work.what == what && start.position - work.start.position < JOB_HEADER_LINES;
            if self.open.last().is_some_and(is_same_job) {
                return;
            }
            self.last_job_start = Some(start.position);
        }
        if self.open.len() == MOST_OPEN {
            let oldest_test = self.open.iter().position(|work| work.what == Activity::Test);
            self.open.remove(oldest_test.unwrap_or(MOST_OPEN - 1));
        }
        self.open.push(Work { what, name, start });
    }

    pub fn finish(&mut self, what: Activity, name: &str, now: Place) {
        let is_meant = |work: &Work| work.what == what && work.name == name && now.concerns(work.start);
        let Some(index) = self.open.iter().rposition(is_meant) else { return };
        let start = self.open.remove(index).start;
        // A runner that gives its summary has accounted for its tests.
        if what == Activity::Command {
            let is_its_test = |work: &Work| {
                work.what == Activity::Test && work.start.position >= start.position && now.concerns(work.start)
            };
            self.open.retain(|work| !is_its_test(work));
        }
    }

    /// Only the latest job ends, since one that another followed was cut off.
    pub fn end_job(&mut self, has_passed: bool) {
        let start = self.last_job_start.unwrap_or(0);
        self.open.retain(|work| work.start.position < start || work.what != Activity::Job && !has_passed);
    }

    /// A step has passed, and with it whatever it ran.
    pub fn pass_since(&mut self, position: u64) {
        self.open.retain(|work| work.what == Activity::Job || work.start.position < position);
    }

    pub fn pass_channel(&mut self, channel: Channel) {
        self.open.retain(|work| work.start.channel != Some(channel));
    }

    pub fn last_test(&self) -> Option<&str> {
        self.open.iter().rfind(|work| work.what == Activity::Test).map(|work| work.name.as_str())
    }

    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    pub fn into_unfinished(self) -> Vec<Unfinished> {
        let unfinished = |work: Work| Unfinished { what: work.what, name: work.name, log_line: work.start.line };
        self.open.into_iter().map(unfinished).collect()
    }
}
