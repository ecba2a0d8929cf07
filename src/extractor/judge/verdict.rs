//! Whether the build failed: the CI system's word counts first, then the tools', then the errors themselves.

use super::Judge;
use super::candidate::Place;
use super::candidates::Candidates;
use super::guesses::Lookback;
use super::reason::Fate;
use crate::model::{Unfinished, Verdict};
use crate::parser::{Channel, Cursor, Strength};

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
    /// The first failure that has a likely reason among the leads.
    pub explained_failure: Option<Place>,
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

    /// The ends of earlier commands say nothing of this one.
    pub fn note_new_work(&mut self) {
        self.last_success = None;
        self.ran_to_its_end = false;
    }

    pub fn first_failure(&self) -> Option<Place> {
        self.first_failure
    }

    pub fn forget_failure_since(&mut self, position: u64) {
        self.first_failure.take_if(|failure| failure.position >= position);
        self.explained_failure.take_if(|failure| failure.position >= position);
    }

    pub fn forget_failure_on(&mut self, channel: Channel) {
        self.first_failure.take_if(|failure| failure.channel == Some(channel));
        self.explained_failure.take_if(|failure| failure.channel == Some(channel));
    }

    /// `end` is where the build stops. `is_proven` is whether the log has passed if nothing in it has failed.
    pub fn verdict(&self, a_step_failed: bool, candidates: &Candidates, end: Place, is_proven: bool) -> Verdict {
        if self.stated == Verdict::Failed || self.stated == Verdict::Passed && is_proven {
            return self.stated;
        }
        let is_reported = a_step_failed || self.was_halted || self.first_failure.is_some();
        if is_reported || candidates.has_standing_error() || stops_at_an_error(candidates, end) {
            return Verdict::Failed;
        }
        match self.presumed {
            Verdict::Unknown if is_proven => Verdict::Passed,
            presumed => presumed,
        }
    }
}

impl Judge {
    /// Everything that was opened has ended, and the last thing that the log says is that all went well.
    pub(super) fn is_proven_to_pass(&self, lookback: &mut Lookback) -> bool {
        if !self.work.is_empty() {
            return false;
        }
        if self.signs.stated == Verdict::Passed {
            return true;
        }
        if self.doubtful_step.is_some() || self.open_step().is_some() || self.tests.running_case().is_some() {
            return false;
        }
        if self.signs.ran_to_its_end {
            return true;
        }
        let Some(success) = self.signs.last_success else { return false };
        let last = lookback.at.map_or(success, Cursor::position);
        last - success < LINES_AFTER_SUCCESS && self.ends_well_after(success, lookback)
    }

    /// The step in which the log stops, if its system would have shown its end.
    pub(super) fn open_step(&self) -> Option<Unfinished> {
        if self.signs.ran_to_its_end || !self.steps.awaits_its_end() { None } else { self.steps.as_unfinished() }
    }
}

fn stops_at_an_error(candidates: &Candidates, end: Place) -> bool {
    candidates.leads.iter().any(|lead| {
        let strength = lead.problem.strength;
        let reach = if strength >= Strength::Exception { LINES_AFTER_EXCEPTION } else { LINES_AFTER_ERROR };
        strength >= Strength::Error && lead.fate == Fate::Undecided && end.position - lead.at.position <= reach
    })
}
