//! Reasons that one candidate gives another, at the moment when the log shows that one may have caused the other.

use super::Judge;
use super::candidate::{Candidate, NEAR, RIGHT_ABOVE};
use super::reason::{Fate, LEAST_SCORE, Reason, Tier};
use crate::model::{Kind, Nature};
use crate::parser::Strength;
use crate::support::text::push_new;

impl Judge {
    /// What speaks against a new candidate in the lines above it.
    pub(super) fn note_earlier_causes(&mut self, new: &mut Candidate) {
        let position = new.at.position;
        new.follows_explained_failure =
            !new.is_known() && self.signs.explained_failure.is_some_and(|failure| failure.position < position);
        // A script without `set -e` goes on after a compiler's error, and then misses what it should have made.
        if new.problem.is_absence {
            let near = self.candidates.errors_since(position.saturating_sub(NEAR));
            if near.iter().any(|error| error.at.position < position && error.fate == Fate::BuildWentOn) {
                new.further_reasons.push(Reason::NeverBuilt);
            }
            let is_its_cause = |lead: &Candidate| {
                lead.at.position < position
                    && lead.stands()
                    && lead.problem.strength >= Strength::Specific
                    && !lead.problem.is_absence
            };
            if !new.is_known() && self.candidates.leads_since(self.steps.start_position()).iter().any(is_its_cause) {
                new.further_reasons.push(Reason::NeverMade);
            }
        }
    }

    /// A failure has just been reported. If a lead from `start` on is a likely reason, what follows is probably an effect.
    pub(super) fn note_if_explained(&mut self, start: u64) {
        if self.signs.explained_failure.is_some() {
            return;
        }
        let now = self.now;
        let is_likely = |lead: &Candidate| {
            lead.failure_at == Some(now.position)
                && lead.fate.is_failure()
                && lead.is_right_above_failure()
                && lead.score() >= LEAST_SCORE
        };
        if self.candidates.leads_since(start).iter().any(is_likely) {
            self.signs.explained_failure = Some(now);
        }
    }

    /// A script that cannot download something says so in words that name no cause, and a generator that dies leaves a
    /// header missing. Only the first error is explained so, since a lead may not pass the errors above it.
    pub(super) fn credit_explanation(&mut self, error: &Candidate) {
        let explains: fn(&Candidate) -> bool = match error.finding().kind {
            Kind::ConfigureError | Kind::CommandError => |lead| lead.finding().kind == Kind::Network,
            Kind::MissingHeader => {
                |lead| lead.problem.strength == Strength::Exception && lead.finding().kind == Kind::CommandError
            }
            _ => return,
        };
        if error.is_guess() || self.candidates.errors.iter().rev().any(|earlier| !earlier.is_guess()) {
            return;
        }
        let above = self.candidates.leads_since(error.at.position.saturating_sub(RIGHT_ABOVE));
        let best = above.iter_mut().filter(|lead| lead.stands() && explains(lead)).min_by_key(|lead| lead.rank());
        if let Some(lead) = best {
            lead.explains_next_error = true;
        }
    }

    /// The current step has failed. Steps that run after a failure report and upload, so one that compiles or links
    /// shows that the failures before it were allowed.
    pub(super) fn allow_earlier_steps(&mut self) {
        if !self.steps.needs_earlier_steps {
            return;
        }
        let failed_steps = self.steps.failed_so_far();
        let is_earlier = |candidate: &Candidate| candidate.earlier_failed_steps < failed_steps;
        let builds = |error: &&Candidate| {
            error.tier() == Tier::Blamed && (error.is_compilers() || !error.finding().symbols.is_empty())
        };
        let errors = &self.candidates.errors;
        let Some(last) = errors.iter().rev().take_while(|error| !is_earlier(error)).find(builds) else { return };
        let key = last.finding().repeat_key();
        // A step that prints the log again has the same errors.
        if errors.iter().any(|error| is_earlier(error) && error.finding().repeat_key() == key) {
            return;
        }
        for earlier in self.candidates.since(0).filter(|candidate| is_earlier(candidate)) {
            push_new(&mut earlier.further_reasons, Reason::LaterStepRan);
        }
    }
}

/// A known error of another job comes before a cancellation anyway. So does a guess.
pub fn note_cancelled_siblings(all: &mut [Candidate]) {
    let is_cancellation = |one: &Candidate| one.is_halt() && one.finding().fault_nature() == Some(Nature::Cancelled);
    let Some(index) = all.iter().position(is_cancellation) else { return };
    let job = all[index].job;
    let mut others = all.iter().filter(|other| other.job != job && other.fate.is_failure());
    if others.clone().all(Candidate::is_guess) && others.any(|guess| guess.score() >= LEAST_SCORE) {
        all[index].further_reasons.push(Reason::OtherJobFailed);
    }
}
