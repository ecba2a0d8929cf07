//! What each signal of the log's structure does to the causes and leads so far.

use super::causes::Blame;
use super::{Ledger, OpenEdge};
use crate::extractor::clue::Weight;
use crate::limits::FAILED_EDGES;
use crate::model::{Confidence, Evidence, FailedEdge, Finding, Verdict};
use crate::parser::Signal;

/// How far back an excuse reaches that names no file.
const EXCUSED_LINES: u64 = 8;

impl Ledger {
    pub fn signal(&mut self, signal: Signal) {
        if matches!(signal, Signal::Gap) {
            return self.tests.forget_unless_failed();
        }
        if self.tests.swallows(&signal, self.now.channel) {
            return;
        }
        self.close_tests();
        self.causes.end_link();
        let now = self.now;
        match signal {
            Signal::StepStarted(start) => {
                self.end_step(if start.previous_passed { Verdict::Passed } else { Verdict::Unknown });
                self.outcome.went_on();
                self.command_tick = now.tick;
                self.steps.start(start, now);
            }
            Signal::StepEnded(status) => {
                self.end_step(status);
                if status == Verdict::Failed {
                    self.outcome.tool_failed(now);
                }
            }
            Signal::CleanupStarted => {
                self.close_edge();
                self.leads.anchor(now);
                self.steps.start_cleanup();
            }
            Signal::JobEnded(verdict) => self.outcome.job_ended(verdict),
            Signal::JobCompleted => self.outcome.job_completed(),
            Signal::NotificationStarted => self.drop_since_line(0),
            Signal::EdgeFinished => {
                self.close_edge();
                self.last_status_tick = now.tick;
                self.move_on();
            }
            Signal::EdgeFailed { edge, reproduce } => {
                self.close_edge();
                self.outcome.tool_failed(now);
                // ninja marks every edge that fails, so the errors of the others were survived.
                self.causes.excuse_doubted_since(self.command_tick.max(self.last_failed_edge_tick));
                self.last_failed_edge_tick = now.tick;
                let blame = self.list_edge(edge, reproduce);
                self.open_edge = Some(OpenEdge::new(blame, now.tick));
            }
            Signal::EdgeClosed => self.close_edge(),
            Signal::RecipeFailed { edge, reproduce } => self.fail_recipe(edge, reproduce),
            Signal::ChannelPassed(channel) => {
                self.causes.drop_channel(channel);
                self.leads.drop_where(|position| position.channel == Some(channel));
                self.outcome.forget_failure_if(|position| position.channel == Some(channel));
            }
            Signal::ChannelFailed { channel, name } => {
                let number = self.steps.add_inner(name, now);
                self.causes.assign_channel(channel, number);
                self.leads.assign_channel(channel, number);
                self.signal(Signal::Failed);
            }
            Signal::Failed => {
                self.outcome.tool_failed(now);
                self.anchor_leads();
                self.causes.blame_open_unless_explained(self.steps.started_at());
            }
            Signal::Succeeded => {
                self.move_on();
                self.outcome.tool_succeeded(now);
            }
            Signal::CommandStarted => {
                self.command_tick = now.tick;
                self.last_output = None;
                self.move_on();
            }
            Signal::MovedOn => self.move_on(),
            Signal::Gap => {}
            Signal::Excused { output } => {
                let since_line = now.line.saturating_sub(EXCUSED_LINES);
                self.causes.excuse(since_line, output.as_deref());
                self.leads.drop_where(|position| position.line >= since_line);
            }
            Signal::Retried { lines } => {
                let since_line = now.line.saturating_sub(lines).max(self.steps.first_line());
                self.causes.doubt_since_line(since_line);
                self.leads.doubt_since_line(since_line);
                self.outcome.forget_failure_if(|position| position.line >= since_line);
            }
            Signal::Survived { since_line } => self.drop_since_line(since_line),
        }
    }

    fn move_on(&mut self) {
        self.causes.doubt_open();
        self.leads.doubt_unanchored();
        self.outcome.went_on();
    }

    fn drop_since_line(&mut self, line: u64) {
        self.open_edge.take_if(|_| self.edges.last().is_some_and(|edge| edge.log_line >= line));
        self.edges.truncate(self.edges.partition_point(|edge| edge.log_line < line));
        self.causes.drop_since_line(line);
        self.leads.drop_where(|position| position.line >= line);
        self.outcome.forget_failure_if(|position| position.line >= line);
    }

    fn list_edge(&mut self, edge: FailedEdge, reproduce: Option<String>) -> Blame {
        let blame = Blame { output: edge.outputs.first().cloned(), target: edge.target.clone(), reproduce };
        if self.edges.len() == FAILED_EDGES {
            self.edges_left_out += 1;
        } else if !self.edges.iter().any(|known| known.outputs == edge.outputs) {
            self.edges.push(edge);
        }
        blame
    }

    pub(super) fn close_edge(&mut self) {
        let Some(mut edge) = self.open_edge.take() else { return };
        // An edge in the console pool prints its output before its FAILED line.
        let since = if edge.has_output() { edge.started } else { self.last_status_tick.max(self.command_tick) };
        self.causes.blame_since(since, &edge.blame);
        self.leads.anchor_since(since);
        if !self.explain_by_lead(since, Some(&edge.blame))
            && let Some(output) = edge.take_guess()
        {
            self.add_blamed(output, true, Some(&edge.blame));
        }
        self.last_status_tick = self.now.tick;
    }

    /// `tool: text` or `file:line: text` right above a report of failure is telling, whatever its words.
    fn anchor_leads(&mut self) {
        if let Some((_, line)) = self.unclaimed_output.take().filter(|(tick, _)| tick + 1 == self.now.tick) {
            self.leads.add(guess(line), Weight::Mention, self.now);
        }
        self.leads.anchor(self.now);
    }

    fn fail_recipe(&mut self, edge: FailedEdge, reproduce: Option<String>) {
        self.outcome.tool_failed(self.now);
        self.anchor_leads();
        let blame = self.list_edge(edge, reproduce);
        self.causes.blame_recipe(self.command_tick, self.now, &blame, self.leads.has_one_near(self.now));
        self.explain_by_lead(self.steps.started_at(), Some(&blame));
    }

    /// Promotes the best lead if no cause is blamed since that tick. Returns whether the failure is now explained.
    fn explain_by_lead(&mut self, since: u64, blame: Option<&Blame>) -> bool {
        let explained_at = self.causes.first_blamed_line(since);
        let Some(lead) = self.leads.take_best(since, explained_at) else { return explained_at.is_some() };
        let is_guess = explained_at.is_none() && (lead.confidence == Confidence::Low || !lead.kind.is_exhaustion());
        self.add_blamed(lead, is_guess, blame);
        true
    }

    pub(super) fn end_step(&mut self, status: Verdict) {
        self.close_edge();
        let since = self.steps.started_at();
        if status != Verdict::Failed && self.steps.current_is_known_to_fail() {
            self.leads.drop_vague_unanchored();
        }
        match self.steps.end(status, self.now) {
            Verdict::Failed => self.explain_step(since),
            Verdict::Passed => {
                let since = since.max(self.steps.after_last_failure());
                self.causes.pass_step(since);
                self.leads.drop_where(|position| position.tick >= since);
                self.outcome.forget_failure_if(|position| position.tick >= since);
                self.last_output = None;
            }
            Verdict::Unknown => self.move_on(),
        }
    }

    pub(super) fn explain_step(&mut self, since: u64) {
        self.leads.anchor(self.now);
        self.causes.blame_open_unless_explained(since);
        let last_output = self.last_output.take().filter(|line| !line.text.contains(".log"));
        if !self.explain_by_lead(since, None)
            && !self.causes.has_any_since(since)
            && let Some(line) = last_output
        {
            self.add_blamed(guess(line), true, None);
        }
    }
}

fn guess(line: Evidence) -> Finding {
    Finding {
        message: line.text.trim().to_owned(),
        log_line: line.log_line,
        evidence: vec![line],
        ..Finding::default()
    }
    .unsure()
}
