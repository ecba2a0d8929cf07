//! Where no known error explains a failure, every line of the passage above it is a candidate.
//!
//! This is the only place that looks at lines which no rule claimed, so the rest of a log never pays for it.

use super::candidate::{Candidate, Place};
use super::fitted::{Fitting, Passage, PassageLine, only_sums_up, traits_of};
use super::last_words::Epilogue;
use super::reason::{Fate, Reason};
use super::{Judge, context, passages, result_rows};
use crate::model::Evidence;
use crate::parser::{Channel, Cursor, Problem, Role, Strength};
use crate::support::text::{head, push_new, split_first_word};

/// A log with more failures than this has its cause among the first, or at the end.
const MOST_PASSAGES: usize = 40;
/// The best lines of a passage that are kept.
const KEPT_OF_A_PASSAGE: usize = 10;
/// A command that fails within so many lines has said why in them, if at all.
const FEW_LINES: u64 = 5;
const ROW_BYTES: usize = 300;
const LAST_LINES: usize = 12;
/// Of the failed output, on either side of a guess.
const AROUND_A_GUESS: u64 = 25;
/// So many lines that start alike are an upload or the like.
const LEAST_CHATTER: usize = 12;

/// What the judge asks of the tools about a line that may not have been claimed.
pub trait Unclaimed {
    fn role(&mut self, at: Cursor) -> Role;

    /// What the line would mean if it were the cause; `None` if it cannot be.
    fn weigh(&mut self, at: Cursor) -> Option<Problem>;

    fn epilogue(&mut self, at: Cursor) -> Epilogue;
}

/// The lines above an event.
pub struct Lookback<'a> {
    /// The event's line, or the last line before an event that has none.
    pub at: Option<Cursor<'a>>,
    pub unclaimed: &'a mut dyn Unclaimed,
}

impl<'a> Lookback<'a> {
    pub fn upwards(&self) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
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
pub struct FailedOutput {
    /// Its position, if it is one edge's output.
    edge_start: Option<u64>,
    /// It is all one command's output, so its last words count whatever they are.
    is_one_command: bool,
    ends_step: bool,
}

impl FailedOutput {
    pub fn of_command(is_one_command: bool) -> Self {
        Self { is_one_command, ..Self::default() }
    }

    pub fn of_step(is_one_command: bool) -> Self {
        Self { is_one_command, ends_step: true, edge_start: None }
    }

    pub fn of_edge(start: u64) -> Self {
        Self { edge_start: Some(start), ..Self::default() }
    }
}

/// A line of a passage. A lead that a rule has read from it is among the candidates already.
struct Weighed<'a> {
    at: Cursor<'a>,
    fresh: Option<Candidate>,
}

impl Judge {
    pub(super) fn weigh_passage(&mut self, passage: FailedOutput, lookback: &mut Lookback) {
        let scope_start = passage.edge_start.unwrap_or(self.steps.start_position());
        let has_had_enough = self.passages_weighed >= MOST_PASSAGES && !passage.ends_step;
        if has_had_enough || self.steps.is_cleaning_up() || self.candidates.has_blamed_since(scope_start) {
            return;
        }
        self.passages_weighed += 1;
        let weighed_until = std::mem::replace(&mut self.passage_start, self.now.position);
        // The other jobs' passes say nothing of this one's lines.
        let start = if self.now.channel.is_some() { scope_start } else { scope_start.max(weighed_until) };
        let mut lines = self.candidates_in(passage, start, lookback);
        let output_start = scope_start.max(self.last_progress);
        if weighed_until <= output_start && self.now.position - output_start <= FEW_LINES {
            self.credit_short_output(&mut lines);
        }
        self.note_result_rows(&mut lines, start, lookback);
        self.add_fitted_reasons(&mut lines);
        let scores: Vec<i32> = lines.iter_mut().map(|line| self.lead_of(line).map_or(0, |lead| lead.score())).collect();
        let mut best: Vec<usize> = (0..lines.len()).collect();
        best.sort_by_cached_key(|index| -scores[*index]);
        best.truncate(if self.fitting == Fitting::Kept { usize::MAX } else { KEPT_OF_A_PASSAGE });
        for index in best {
            let (at, now, context_lines) = (lines[index].at, self.now, self.context_lines);
            if let Some(lead) = self.lead_of(&mut lines[index]) {
                let around = at.position().saturating_sub(AROUND_A_GUESS).max(start)..=at.position() + AROUND_A_GUESS;
                let is_wanted = |place: Place| now.concerns(place) && place.quote_depth >= lead.at.quote_depth;
                let lines = passages::copy(lookback, around, is_wanted);
                passages::extend(&mut lead.problem.passage, lines);
                if context_lines > 0 && lead.finding().context.is_empty() {
                    context::add(&mut lead.problem.finding, at, context_lines);
                }
            }
            if let Some(fresh) = lines[index].fresh.take() {
                self.candidates.add(fresh);
            }
        }
    }

    fn lead_of<'s>(&'s mut self, line: &'s mut Weighed) -> Option<&'s mut Candidate> {
        let position = line.at.position();
        let read_by_a_rule =
            self.candidates.leads_since(position).first_mut().filter(|lead| lead.at.position == position);
        line.fresh.as_mut().or(read_by_a_rule)
    }

    /// The output after `start`, in the order of the log.
    fn candidates_in<'a>(
        &mut self,
        passage: FailedOutput,
        start: u64,
        lookback: &mut Lookback<'a>,
    ) -> Vec<Weighed<'a>> {
        // A compiler's warnings can fill an excerpt before its error comes.
        let is_edge_without_remarks = passage.edge_start.is_some()
            && !lookback.roles_between(start, self.now.position).any(|role| role == Role::Remark);
        let mut lines: Vec<Weighed> = Vec::new();
        for at in lookback.upwards().take_while(|at| at.position() > start) {
            let place = Place::of(at);
            if !self.now.concerns(place) || self.is_hearsay(place) {
                continue;
            }
            let mut line = Weighed { at, fresh: None };
            let now = self.now.position;
            if let Some(lead) = self.lead_of(&mut line) {
                lead.failure_at.get_or_insert(now);
                lines.push(line);
            } else if matches!(lookback.unclaimed.role(at), Role::Output | Role::Warning)
                && let Some(problem) = lookback.unclaimed.weigh(at)
            {
                let is_vague = problem.strength < Strength::Complaint;
                let is_right_above = place.position + 1 >= self.now.position;
                let is_last = match &lines[..] {
                    [] => true,
                    [below] => only_sums_up(below.at.text()),
                    _ => false,
                };
                let has_last_words = is_last && (passage.is_one_command || is_right_above && problem.names_its_tool);
                let fate = if place.position < self.last_progress { Fate::BuildWentOn } else { Fate::FailureFollows };
                let mut candidate = self.candidate(Box::new(problem), place, fate);
                candidate.failure_at = Some(self.now.position);
                if is_vague && is_edge_without_remarks {
                    candidate.further_reasons.push(Reason::OutputOfEdge);
                } else if is_vague && has_last_words {
                    candidate.further_reasons.push(Reason::LastWords);
                }
                lines.push(Weighed { at, fresh: Some(candidate) });
            }
        }
        lines.reverse();
        lines
    }

    /// A line without an alarming word gains only if it is known to be the failed command's.
    fn credit_short_output(&mut self, lines: &mut [Weighed]) {
        for line in lines {
            let Some(lead) = self.lead_of(line).filter(|lead| lead.stands()) else { continue };
            if lead.problem.strength >= Strength::Complaint
                || lead.has(Reason::LastWords)
                || lead.has(Reason::OutputOfEdge)
            {
                lead.is_in_short_output = true;
            }
        }
    }

    fn note_result_rows(&mut self, lines: &mut [Weighed], start: u64, lookback: &Lookback) {
        if !lines.iter().any(|line| result_rows::has_mark(head(line.at.text(), ROW_BYTES))) {
            return;
        }
        let rows: Vec<Cursor> = lookback.upwards().take_while(|at| at.position() > start).collect();
        let reasons = result_rows::reasons(&rows.iter().map(|at| head(at.text(), ROW_BYTES)).collect::<Vec<_>>());
        for (row, reason) in rows.iter().zip(reasons) {
            if let Some(reason) = reason
                && let Ok(index) = lines.binary_search_by_key(&row.position(), |line| line.at.position())
                && let Some(lead) = self.lead_of(&mut lines[index])
            {
                push_new(&mut lead.further_reasons, reason);
            }
        }
    }

    fn add_fitted_reasons(&mut self, lines: &mut [Weighed]) {
        let mut described = Vec::new();
        for weighed in lines.iter_mut() {
            let line = weighed.at.line();
            let problem = self.lead_of(weighed).map(|lead| &lead.problem);
            described.push(PassageLine {
                line,
                strength: problem.map_or(Strength::Plain, |problem| problem.strength),
                has_place: problem.is_some_and(|problem| problem.finding.location.is_some()),
                is_absence: problem.is_some_and(|problem| problem.is_absence),
            });
        }
        let (fitting, described) = (self.fitting, Passage::new(described));
        for (index, line) in lines.iter_mut().enumerate() {
            // A tool's own report that something failed or never ended is the last resort, however it looks.
            let is_last_resort = line.fresh.is_none() && described.lines[index].strength < Strength::Error;
            if let Some(lead) = self.lead_of(line).filter(|_| !is_last_resort) {
                fitting.apply(lead, || traits_of(&described, index));
            }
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

/// The last line before whatever runs of alike, unclaimed lines end the log, but not before `least_position`.
pub fn before_chatter<'a>(last: Cursor<'a>, least_position: u64, unclaimed: &mut dyn Unclaimed) -> Cursor<'a> {
    let first_word = |at: &Cursor<'a>| split_first_word(at.text()).0;
    // Whether a quotation rule has been asked yet depends on the prefilter.
    let mut is_unclaimed = |at: &Cursor| {
        matches!(at.line().role(), Role::Output | Role::Quotation)
            && !matches!(unclaimed.role(*at), Role::Remark | Role::Warning)
    };
    let mut end = last;
    loop {
        let is_alike =
            |at: &Cursor<'a>| at.position() > least_position && first_word(at) == first_word(&end) && is_unclaimed(at);
        let within_reach = last.upwards().skip((last.position() - end.position()) as usize);
        let run = within_reach.clone().take_while(is_alike).count();
        match within_reach.clone().nth(run) {
            Some(above) if run >= LEAST_CHATTER => end = above,
            _ => return end,
        }
    }
}
