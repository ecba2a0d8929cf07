//! Ties candidates to the failed commands of a build tool, which names them before their output or after it.

use super::Judge;
use super::candidate::{Candidate, Place};
use super::guesses::{FailedOutput, Lookback};
use super::reason::Fate;
use super::scopes::EXCUSED_LINES;
use crate::model::FailedEdge;
use crate::parser::{Edge, Role};
use crate::support::limits::FAILED_EDGES;
use crate::support::text::{counted, extension};

/// With parallel jobs the build goes on for a while between an error and the report of its command.
const LINES_TO_REPORT: u64 = 40;

#[derive(Default)]
pub struct Edges {
    /// Each with the position of its line.
    listed: Vec<(u64, FailedEdge)>,
    left_out: usize,
    /// The failed edge whose output is being read, with the place of its line.
    open: Option<(Place, Edge)>,
    last_failed_at: Option<u64>,
}

impl Edges {
    pub fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }

    pub fn has_failed_since(&self, position: u64) -> bool {
        self.last_failed_at.is_some_and(|last| last >= position)
    }

    /// Gives a new candidate to the open edge, if there is one.
    pub fn claim(&self, candidate: &mut Candidate) {
        if let Some((opened, edge)) = &self.open
            && candidate.at.position >= opened.position
            && opened.concerns(candidate.at)
        {
            put_in_edge(candidate, edge, opened.position);
        }
    }

    fn list(&mut self, facts: &FailedEdge, position: u64) {
        self.last_failed_at = Some(position);
        if self.listed.len() == FAILED_EDGES {
            self.left_out += 1;
        } else if !self.listed.iter().any(|(_, known)| known.outputs == facts.outputs) {
            self.listed.push((position, facts.clone()));
        }
    }

    pub fn drop_since(&mut self, position: u64) {
        self.open.take_if(|(opened, _)| opened.position >= position);
        self.listed.truncate(self.listed.partition_point(|(listed, _)| *listed < position));
    }

    pub fn finish(self, warnings: &mut Vec<String>) -> Vec<FailedEdge> {
        if self.left_out > 0 {
            warnings
                .push(format!("{} past the limit of {FAILED_EDGES} left out", counted(self.left_out, "failed edge")));
        }
        self.listed.into_iter().map(|(_, edge)| edge).collect()
    }
}

fn put_in_edge(candidate: &mut Candidate, edge: &Edge, position: u64) {
    candidate.name_edge(edge);
    candidate.edge_at = Some(position);
    if !candidate.fate.is_failure() {
        candidate.fate = Fate::InFailedEdge;
    }
}

impl Judge {
    /// The tool marks every edge that fails, so the errors of the others were survived.
    pub(super) fn open_edge(&mut self, edge: Edge, lookback: &mut Lookback) {
        self.close_edge(lookback);
        let since = self.edges.last_failed_at.unwrap_or(0).max(self.command_start);
        for error in self.candidates.errors_since(since).iter_mut().filter(|error| error.fate == Fate::BuildWentOn) {
            error.fate = Fate::Excused;
        }
        self.signs.note_failure(self.now);
        self.edges.list(&edge.facts, self.now.position);
        self.edges.open = Some((self.now, edge));
    }

    pub(super) fn close_edge(&mut self, lookback: &mut Lookback) {
        let Some((place, _)) = self.edges.open else { return };
        if !self.now.concerns(place) {
            return;
        }
        let opened = place.position;
        let is_output = |role| !matches!(role, Role::Context | Role::Quotation | Role::Frame);
        let has_output = self.candidates.has_blamed_since(opened)
            || lookback.roles_between(opened, self.now.position).any(is_output);
        // An edge that has the console to itself prints its output before it is named.
        let start = if has_output { opened } else { self.last_progress };
        self.weigh_passage(FailedOutput::of_edge(start), lookback);
        let Some((_, edge)) = self.edges.open.take() else { return };
        for candidate in self.candidates.since(start) {
            if place.concerns(candidate.at) && candidate.stands() {
                put_in_edge(candidate, &edge, opened);
            }
        }
        self.last_progress = self.now.position;
        self.note_if_explained(start);
    }

    /// The output of parallel recipes is mixed, so a compiler's error is tied to its recipe by the file's name.
    pub(super) fn fail_recipe(&mut self, edge: Edge, lookback: &mut Lookback) {
        let now = self.now.position;
        self.signs.note_failure(self.now);
        self.edges.list(&edge.facts, now);
        let output = edge.facts.outputs.first().map_or("", String::as_str);
        let makes_object = matches!(extension(output), "o" | "obj" | "lo");
        let is_named = |error: &Candidate| error.finding().outputs.is_empty() && error.is_made_into(output);
        let is_at_hand = |error: &Candidate| {
            let is_recent = error.is_guess() && now - error.at.position < LINES_TO_REPORT;
            error.unit.is_none() && (error.fate == Fate::Undecided || is_recent)
        };
        let is_unexplained = |error: &Candidate| error.fate == Fate::Undecided && !makes_object;
        let errors = self.candidates.errors_since(self.command_start);
        let choices: [&dyn Fn(&Candidate) -> bool; 3] = [&is_named, &is_at_hand, &is_unexplained];
        if let Some(is_meant) = choices.into_iter().find(|choice| errors.iter().any(choice)) {
            for error in errors.iter_mut().filter(|error| is_meant(error)) {
                error.name_edge(&edge);
                error.fate = Fate::InFailedEdge;
            }
        }
        self.weigh_passage(FailedOutput::of_command(false), lookback);
        for lead in self.candidates.leads_since(self.steps.start_position()) {
            if *lead.failure_at.get_or_insert(now) == now {
                lead.name_edge(&edge);
            }
            if lead.fate == Fate::Undecided {
                lead.fate = Fate::FailureFollows;
            }
        }
        self.note_if_explained(self.steps.start_position());
    }

    /// The errors just above did no harm, and nor did those of the compilation that makes `output`.
    pub(super) fn excuse(&mut self, output: Option<&str>) {
        let start = self.now.position.saturating_sub(EXCUSED_LINES);
        for error in self.candidates.errors_since(self.command_start) {
            let is_meant = error.at.position >= start || output.is_some_and(|output| error.is_made_into(output));
            if is_meant && !error.fate.is_failure() {
                error.fate = Fate::Excused;
            }
        }
        self.candidates.retain_since(start, |kept| kept.is_known());
        self.passage_start = self.now.position;
    }
}
