//! Where no known error explains a failure, every line of the passage above it is a candidate.
//!
//! This is the only place that looks at lines which no rule claimed, so the rest of a log never pays for it.

use super::candidate::Place;
use super::reason::{Fate, Reason};
use super::{Judge, context};
use crate::model::Evidence;
use crate::parser::{Channel, Cursor, Problem, Role, Strength};

/// A log with more failures than this has its cause among the first, or at the end.
const MOST_PASSAGES: usize = 200;
/// The best lines of a passage that are kept.
const KEPT_OF_A_PASSAGE: usize = 10;
const LAST_LINES: usize = 8;

/// What the judge asks of the tools about a line that may not have been claimed.
pub trait Unclaimed {
    fn role(&mut self, at: Cursor) -> Role;

    /// What the line would mean if it were the cause; `None` if it cannot be.
    fn weigh(&mut self, at: Cursor) -> Option<Problem>;
}

/// The lines above an event.
pub struct Lookback<'a> {
    /// The event's line, or the last line before an event that has none.
    pub at: Option<Cursor<'a>>,
    pub unclaimed: &'a mut dyn Unclaimed,
}

impl<'a> Lookback<'a> {
    fn upwards(&self) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
        self.at.into_iter().flat_map(Cursor::upwards)
    }

    /// Of the lines strictly between two positions, the last first.
    pub fn roles_between(&mut self, start: u64, end: u64) -> impl Iterator<Item = Role> {
        let lines =
            self.upwards().skip_while(move |at| at.position() >= end).take_while(move |at| at.position() > start);
        lines.map(|at| self.unclaimed.role(at))
    }
}

/// The part of a log that a failure is about.
#[derive(Clone, Copy, Default)]
pub struct Passage {
    /// Its position, if it is one edge's output.
    edge_start: Option<u64>,
    /// It is all one command's output, so its last words count whatever they are.
    is_one_command: bool,
    channel: Option<Channel>,
}

impl Passage {
    pub fn of_command() -> Self {
        Self::default()
    }

    pub fn of_step(is_one_command: bool) -> Self {
        Self { is_one_command, ..Self::default() }
    }

    pub fn of_edge(start: u64) -> Self {
        Self { edge_start: Some(start), ..Self::default() }
    }

    pub fn of_branch(channel: Channel) -> Self {
        Self { is_one_command: true, channel: Some(channel), ..Self::default() }
    }
}

impl Judge {
    pub(super) fn weigh_passage(&mut self, passage: Passage, lookback: &mut Lookback) {
        let scope_start = passage.edge_start.unwrap_or(self.steps.start_position());
        let is_step_end = passage.is_one_command;
        let has_had_enough = self.passages_weighed >= MOST_PASSAGES && !is_step_end;
        if has_had_enough || self.steps.is_cleaning_up() || self.candidates.has_blamed_since(scope_start) {
            return;
        }
        self.passages_weighed += 1;
        let weighed_until = std::mem::replace(&mut self.passage_start, self.now.position);
        let start = if passage.channel.is_some() { scope_start } else { scope_start.max(weighed_until) };
        // A compiler's warnings can fill an excerpt before its error comes.
        let has_remarks = lookback.roles_between(start, self.now.position).any(|role| role == Role::Remark);
        let mut has_seen_output = false;
        let mut weighed = Vec::new();
        for at in lookback.upwards().take_while(|at| at.position() > start) {
            let place = Place::of(at);
            let role = lookback.unclaimed.role(at);
            let is_elsewhere = passage.channel.is_some_and(|channel| place.channel != Some(channel));
            if is_elsewhere || self.is_hearsay(place) || matches!(role, Role::Context | Role::Frame) {
                continue;
            }
            let is_last = !std::mem::replace(&mut has_seen_output, true);
            let Some(problem) =
                matches!(role, Role::Output | Role::Warning).then(|| lookback.unclaimed.weigh(at)).flatten()
            else {
                continue;
            };
            let is_vague = problem.strength < Strength::Complaint;
            let is_right_above = place.position + 1 >= self.now.position;
            let has_last_words = is_last && (passage.is_one_command || is_right_above && problem.names_its_tool);
            let fate = if place.position < self.last_progress { Fate::BuildWentOn } else { Fate::FailureFollows };
            let mut candidate = self.candidate(Box::new(problem), place, fate);
            candidate.failure_at = Some(self.now.position);
            if is_vague && passage.edge_start.is_some() && !has_remarks {
                candidate.further_reasons.push(Reason::OutputOfEdge);
            } else if is_vague && has_last_words {
                candidate.further_reasons.push(Reason::LastWords);
            }
            weighed.push((candidate, at));
        }
        weighed.sort_by_cached_key(|(candidate, _)| (-candidate.score(), candidate.at.position));
        for (mut candidate, at) in weighed.into_iter().take(KEPT_OF_A_PASSAGE) {
            if self.context_lines > 0 {
                context::add(&mut candidate.problem.finding, at, self.context_lines);
            }
            self.candidates.add(candidate);
        }
    }

    /// Offers a failed test the vaguer lines of its output, which no rule has read.
    pub(super) fn weigh_test_output(&mut self, channel: Option<Channel>, lookback: &mut Lookback) {
        let start = if channel.is_some() { 0 } else { self.passage_start };
        let output = lookback.upwards().take_while(|at| at.position() > start);
        let mut lines: Vec<Cursor> = output.filter(|at| channel.is_none() || at.line().channel() == channel).collect();
        lines.retain(|at| at.position() < self.now.position && lookback.unclaimed.role(*at) == Role::Output);
        for at in lines.into_iter().rev() {
            if let Some(problem) = lookback.unclaimed.weigh(at)
                && problem.strength >= Strength::Complaint
            {
                self.tests.absorb(Box::new(problem), channel);
            }
        }
    }

    /// Remembers where the build stopped, unless that is known.
    pub(super) fn keep_last_lines(&mut self, lookback: &mut Lookback) {
        if self.last_lines.is_some() {
            return;
        }
        let lines = lookback.upwards().map(Cursor::line).filter(|line| line.role() != Role::Frame);
        let mut last: Vec<Evidence> = lines.filter_map(|line| line.evidence().next()).take(LAST_LINES).collect();
        last.reverse();
        self.last_lines = Some(last);
    }
}
