//! What the last lines of a log or of a step say of how it ended.

use super::Judge;
use super::candidate::Place;
use super::guesses::Lookback;
use crate::parser::{Ending, Role, Strength};

/// A driver may say where its logs are after it has said that it failed.
const LAST_WORDS: usize = 4;

/// What a line says, if it follows a tool's success.
#[derive(Clone, Copy, PartialEq)]
pub enum Epilogue {
    /// All has gone well up to here.
    GoodNews,
    /// A time, a count, a file that was installed.
    WrapUp,
    /// Something else runs, or may.
    Other,
}

impl Judge {
    /// A success proves nothing of what starts after it.
    pub(super) fn ends_well_after(&self, success: u64, lookback: &mut Lookback) -> bool {
        for at in lookback.upwards().take_while(|at| at.position() > success) {
            match lookback.unclaimed.role(at) {
                Role::Diagnostic => return false,
                Role::Output | Role::Context | Role::Quotation => match lookback.unclaimed.epilogue(at) {
                    Epilogue::GoodNews => return true,
                    Epilogue::WrapUp => {}
                    Epilogue::Other => return false,
                },
                _ => {}
            }
        }
        true
    }

    /// Whether the log's last words say that something failed, in the words of a driver that has no rules.
    pub(super) fn ends_in_a_consequence(&self, lookback: &mut Lookback) -> bool {
        lookback.upwards().take(LAST_WORDS).take_while(|at| at.position() > self.last_progress).any(|at| {
            let is_output = lookback.unclaimed.role(at) == Role::Output && !self.is_hearsay(Place::of(at));
            is_output && lookback.unclaimed.weigh(at).is_some_and(|problem| problem.strength == Strength::Consequence)
        })
    }

    /// How a step ended whose system does not say. If its last words leave a doubt, it stays unfinished.
    pub(super) fn ending_by_last_words(&mut self, lookback: &mut Lookback) -> Ending {
        let (start, end) = (self.steps.start_position(), self.now.position);
        let own_lines = lookback.upwards().skip_while(|at| at.position() >= end).take_while(|at| at.position() > start);
        let mut worst = Strength::Plain;
        for at in own_lines.take(LAST_WORDS) {
            let strength = match lookback.unclaimed.role(at) {
                Role::Diagnostic => Strength::Error,
                Role::Output => lookback.unclaimed.weigh(at).map_or(Strength::Plain, |problem| problem.strength),
                _ => Strength::Plain,
            };
            worst = worst.max(if strength == Strength::Consequence { Strength::Error } else { strength });
        }
        if worst >= Strength::Error {
            return Ending::Failed;
        }
        if worst < Strength::Complaint && self.candidates.errors_since(start).is_empty() {
            return Ending::Passed;
        }
        self.doubtful_step = self.doubtful_step.take().or(self.steps.as_unfinished());
        Ending::Unknown
    }
}
