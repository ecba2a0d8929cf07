//! What the opening and the ending of each kind of scope does to the candidates in it.

use super::Judge;
use super::candidate::Candidate;
use super::guesses::{FailedOutput, Lookback};
use super::reason::{Fate, Tier};
use crate::model::Verdict;
use crate::parser::{Channel, Ending, Event, Scope, ScopeKind, Strength};

/// How far back an excuse or a retry reaches that names nothing.
pub const EXCUSED_LINES: u64 = 8;
/// A probe that has printed more than this lost its result, and what follows is no longer its output.
const LONGEST_PROBE: u64 = 200;

impl Judge {
    pub(super) fn take_scope(&mut self, event: Event, lookback: &mut Lookback) {
        let position = self.now.position;
        match event {
            Event::Progress => self.go_on(),
            Event::Open(Scope::Job, presumed) => {
                self.drop_since(0);
                self.signs.presume(presumed.into());
            }
            Event::Close(ScopeKind::Job, ending) => {
                self.work.end_job(ending == Ending::Passed);
                self.signs.end_job(ending.into());
            }
            Event::Open(Scope::Step(step), ending) => {
                self.end_step(Ending::Unknown, lookback);
                self.steps.start(*step, ending.into(), self.now);
                self.start_command();
                if !self.steps.is_past_the_failure() {
                    self.last_lines = None;
                }
            }
            Event::Close(ScopeKind::Step, Ending::Retried) => self.retry_since(self.steps.start_position()),
            Event::Close(ScopeKind::Step, Ending::Untold) => {
                let ending = self.ending_by_last_words(lookback);
                self.end_step(ending, lookback);
            }
            Event::Close(ScopeKind::Step, ending) => self.end_step(ending, lookback),
            Event::Result(Scope::Step(step), ending) => self.steps.list(*step, ending.into(), self.now),
            Event::Open(Scope::Cleanup, _) => self.start_cleanup(lookback),
            Event::Open(Scope::Prose, _) => self.in_prose = true,
            Event::Close(ScopeKind::Prose, _) => self.in_prose = false,
            Event::Open(Scope::Command, _) => self.start_command(),
            Event::Close(ScopeKind::Command, ending) => self.end_command(ending, lookback),
            Event::Open(Scope::Probe, _) => {
                self.end_probe();
                self.probe_start = Some(position);
            }
            Event::Close(ScopeKind::Probe, _) => return self.end_probe(),
            Event::Open(Scope::Edge(edge), _) => self.open_edge(*edge, lookback),
            Event::Close(ScopeKind::Edge, _) => self.close_edge(lookback),
            Event::Result(Scope::Edge(edge), Ending::Failed) => self.fail_recipe(*edge, lookback),
            Event::Result(Scope::Edge(edge), _) => self.excuse(edge.facts.outputs.first().map(String::as_str)),
            Event::Result(Scope::Branch(channel, name), Ending::Failed) => self.fail_branch(channel, name, lookback),
            Event::Result(Scope::Branch(channel, _), _) => self.pass_branch(channel),
            other => unreachable!("no rule makes {other:?}"),
        }
        self.candidates.end_command(position + 1);
    }

    #[inline]
    pub(super) fn go_on(&mut self) {
        let now = self.now;
        self.candidates
            .decide(|candidate| if now.concerns(candidate.at) { Fate::BuildWentOn } else { Fate::Undecided });
        self.candidates.end_command(self.now.position + 1);
        self.last_progress = self.now.position;
        self.signs.note_progress();
    }

    fn start_command(&mut self) {
        self.go_on();
        if !self.steps.is_cleaning_up() {
            self.signs.note_new_work();
        }
        self.command_start = self.now.position;
    }

    fn end_command(&mut self, ending: Ending, lookback: &mut Lookback) {
        match ending {
            Ending::Failed if self.is_hearsay(self.now) => {}
            Ending::Failed => self.fail_command(Some(lookback)),
            Ending::Passed => {
                self.go_on();
                self.signs.note_success(self.now);
            }
            Ending::Forgiven => self.excuse(None),
            Ending::Retried => {
                self.retry_since(self.now.position.saturating_sub(EXCUSED_LINES).max(self.steps.start_position()));
            }
            Ending::Untold | Ending::Unknown => self.go_on(),
        }
    }

    /// A failure that names nothing blames what is undecided. Without a lookback, the line that reports it says why.
    pub(super) fn fail_command(&mut self, lookback: Option<&mut Lookback>) {
        self.signs.note_failure(self.now);
        self.blame_undecided();
        if let Some(lookback) = lookback {
            self.weigh_passage(FailedOutput::of_command(self.steps.is_one_command()), lookback);
        }
        self.note_failure_for_leads();
    }

    /// A build tool that names its failed commands would have named a compilation that failed.
    pub(super) fn blame_undecided(&mut self) {
        let names_edges =
            self.edges.has_failed_since(self.command_start) && self.candidates.has_blamed_since(self.command_start);
        let now = self.now;
        self.candidates.decide(|candidate| {
            if !now.concerns(candidate.at) {
                Fate::Undecided
            } else if names_edges && candidate.unit.is_some() {
                Fate::NotNamed
            } else if candidate.is_outlived_fault(now.position) {
                Fate::BuildWentOn
            } else {
                Fate::FailureFollows
            }
        });
    }

    pub(super) fn note_failure_for_leads(&mut self) {
        for lead in self.candidates.leads_since(self.steps.start_position()) {
            lead.failure_at.get_or_insert(self.now.position);
        }
        self.note_if_explained(self.steps.start_position());
    }

    pub(super) fn end_step(&mut self, reported: Ending, lookback: &mut Lookback) {
        self.close_edge(lookback);
        let start = self.steps.start_position();
        let is_excerpt = reported != Ending::Failed && self.steps.current_is_known_to_fail();
        if reported == Ending::Forgiven {
            self.steps.forgive();
            return self.pass_since(start);
        }
        if is_excerpt {
            // Where an excerpt stops is no report of failure, so a vague line gains nothing by being there.
            self.candidates
                .retain_since(start, |kept| kept.failure_at.is_some() || kept.problem.strength >= Strength::Error);
            self.fail_command(None);
        } else if reported == Ending::Failed {
            self.keep_last_lines(lookback);
            self.signs.note_failure(self.now);
            self.blame_undecided();
            self.weigh_passage(FailedOutput::of_step(self.steps.is_one_command()), lookback);
            self.note_failure_for_leads();
        }
        if is_excerpt || reported == Ending::Failed {
            self.allow_earlier_steps();
        }
        let after_failures = self.steps.after_last_failure();
        match self.steps.end(reported.into(), self.now) {
            Verdict::Failed => {}
            Verdict::Passed => self.pass_since(start.max(after_failures)),
            Verdict::Unknown => self.go_on(),
        }
    }

    /// A step can hide a failure for a later step to report, so what was blamed in it stays as a last resort.
    fn pass_since(&mut self, start: u64) {
        self.candidates.retain_since(start, |candidate| {
            let was_blamed = candidate.tier() == Tier::Blamed;
            candidate.fate = Fate::InPassedStep;
            was_blamed
        });
        self.signs.forget_failure_since(start);
        self.work.pass_since(start);
        self.passage_start = self.now.position;
    }

    /// Not every system says that a step failed before it cleans up, so the passage is weighed in case it did.
    fn start_cleanup(&mut self, lookback: &mut Lookback) {
        self.close_edge(lookback);
        if !self.steps.is_cleaning_up() && self.steps.is_unsettled() {
            self.weigh_passage(FailedOutput::of_step(self.steps.is_one_command()), lookback);
            self.note_failure_for_leads();
        }
        self.keep_last_lines(lookback);
        self.steps.start_cleanup();
    }

    fn retry_since(&mut self, start: u64) {
        for candidate in self.candidates.since(start) {
            candidate.fate = Fate::Retried;
        }
        self.signs.forget_failure_since(start);
        // The line that announces the retry may say why.
        self.passage_start = self.now.position.saturating_sub(1);
    }

    /// Jobs can share a log, so an error at which a tool stops is not the probe's.
    fn end_probe(&mut self) {
        let Some(start) = self.probe_start.take() else { return };
        let has_fatal =
            self.candidates.errors_since(start).iter().any(|error| error.problem.strength == Strength::Fatal);
        if self.now.position - start < LONGEST_PROBE && !has_fatal {
            self.drop_since(start);
        }
    }

    fn drop_since(&mut self, start: u64) {
        self.edges.drop_since(start);
        self.candidates.retain_since(start, |_| false);
        self.signs.forget_failure_since(start);
        self.passage_start = self.now.position;
    }

    fn pass_branch(&mut self, channel: Channel) {
        self.candidates.retain_since(self.steps.start_position(), |kept| kept.at.channel != Some(channel));
        self.signs.forget_failure_on(channel);
        self.work.pass_channel(channel);
    }

    fn fail_branch(&mut self, channel: Channel, name: String, lookback: &mut Lookback) {
        if self.steps.is_cleaning_up() {
            return;
        }
        self.now.channel = Some(channel);
        self.signs.note_failure(self.now);
        self.blame_undecided();
        self.weigh_passage(FailedOutput::of_step(true), lookback);
        self.note_failure_for_leads();
        let number = self.steps.add_failed_inner(name, self.now);
        // Where lines do not say whose they are, those of the open step go to the first branch that fails.
        let has_own_lines = self.candidates.since(0).any(|candidate| candidate.at.channel == Some(channel));
        let (start, own_channel) = if has_own_lines { (0, Some(channel)) } else { (self.steps.start_position(), None) };
        let open_step = Vec::from_iter(self.steps.current_number());
        let is_own = |candidate: &&mut Candidate| {
            candidate.at.channel == own_channel && (has_own_lines || candidate.finding().steps == open_step)
        };
        for candidate in self.candidates.since(start).filter(is_own) {
            // A command is still the step that failed. Of a group of branches only this one did.
            if !self.steps.is_one_command() {
                candidate.problem.finding.steps.clear();
            }
            candidate.problem.finding.steps.push(number);
        }
    }
}
