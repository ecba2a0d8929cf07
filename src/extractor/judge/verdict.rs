//! Whether the build failed: the CI system's word counts first, then the tools', then the errors themselves.

use super::candidate::Place;
use super::candidates::Candidates;
use super::reason::Fate;
use crate::model::Verdict;
use crate::parser::{Channel, Strength};

/// A tool's success says nothing of the build if much else follows it.
const LINES_AFTER_SUCCESS: u64 = 40;
/// A log stops at an error if no more than this follows it. An exception has its stack.
const LINES_AFTER_ERROR: u64 = 4;
const LINES_AFTER_EXCEPTION: u64 = 11;

/// What the log has said of how the build went.
#[derive(Default)]
pub struct Signs {
    stated: Verdict,
    /// What holds if the log ends without another word.
    presumed: Verdict,
    ran_to_its_end: bool,
    was_halted: bool,
    first_failure: Option<Place>,
    last_success: Option<u64>,
}

impl Signs {
    pub fn presume(&mut self, verdict: Verdict) {
        self.presumed = verdict;
    }

    /// One failed job among several fails the log.
    pub fn end_job(&mut self, verdict: Verdict) {
        match verdict {
            Verdict::Unknown => self.ran_to_its_end = true,
            _ if self.stated == Verdict::Failed => {}
            verdict => self.stated = verdict,
        }
    }

    pub fn note_halt(&mut self) {
        self.was_halted = true;
    }

    pub fn note_failure(&mut self, at: Place) {
        self.first_failure.get_or_insert(at);
    }

    pub fn note_success(&mut self, at: Place) {
        self.last_success = Some(at.position);
    }

    #[inline]
    pub fn note_progress(&mut self) {
        self.last_success = None;
    }

    pub fn first_failure(&self) -> Option<Place> {
        self.first_failure
    }

    pub fn forget_failure_since(&mut self, position: u64) {
        self.first_failure.take_if(|failure| failure.position >= position);
    }

    pub fn forget_failure_on(&mut self, channel: Channel) {
        self.first_failure.take_if(|failure| failure.channel == Some(channel));
    }

    /// `end` is where the build stops, and `last_position` where the log does.
    pub fn verdict(&self, a_step_failed: bool, candidates: &Candidates, end: Place, last_position: u64) -> Verdict {
        if self.stated != Verdict::Unknown {
            return self.stated;
        }
        let is_reported = a_step_failed || self.was_halted || self.first_failure.is_some();
        if is_reported || candidates.has_standing_error() || stops_at_an_error(candidates, end) {
            return Verdict::Failed;
        }
        let stops_at_success = self.last_success.is_some_and(|success| last_position - success < LINES_AFTER_SUCCESS);
        match self.presumed {
            Verdict::Unknown if self.ran_to_its_end || stops_at_success => Verdict::Passed,
            presumed => presumed,
        }
    }
}

fn stops_at_an_error(candidates: &Candidates, end: Place) -> bool {
    candidates.leads.iter().any(|lead| {
        let strength = lead.problem.strength;
        let reach = if strength >= Strength::Exception { LINES_AFTER_EXCEPTION } else { LINES_AFTER_ERROR };
        strength >= Strength::Error && lead.fate == Fate::Undecided && end.position - lead.at.position <= reach
    })
}
