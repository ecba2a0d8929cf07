//! Decides from the log's structure which clues explain the failure.
//!
//! A known tool's error is a *cause* and anything vaguer a *lead*. What follows in the log settles
//! each: a failed edge, recipe or step blames it, a passed one drops it, and progress casts doubt on it.

mod causes;
mod leads;
mod merge;
mod open_edge;
mod settle;
mod steps;
mod tests_in_progress;
mod verdict;

use super::clue::{Clue, Weight};
use super::tools::machine::fault_in;
use crate::limits::FAILED_EDGES;
use crate::model::{Evidence, FailedEdge, Finding, Kind, Report, Step, Verdict};
use crate::parser::{Channel, Line, Role, Signal};
use crate::text::counted;
use causes::{Blame, Causes, Standing};
use leads::Leads;
use open_edge::OpenEdge;
use std::collections::VecDeque;
use steps::Steps;
use tests_in_progress::{Ended, TestsInProgress};
use verdict::Outcome;

const LAST_LINES: usize = 8;

/// A place in the log. `tick` counts the lines that were parsed, so it orders lines that share a number.
#[derive(Clone, Copy, Debug, Default)]
struct Position {
    tick: u64,
    line: u64,
    channel: Option<Channel>,
    quote_depth: usize,
}

#[derive(Default)]
pub struct Ledger {
    now: Position,
    causes: Causes,
    leads: Leads,
    tests: TestsInProgress,
    steps: Steps,
    outcome: Outcome,
    edges: Vec<FailedEdge>,
    edges_left_out: usize,
    open_edge: Option<OpenEdge>,
    last_status_tick: u64,
    last_failed_edge_tick: u64,
    command_tick: u64,
    /// The current step's latest output, if the step is one command.
    last_output: Option<Evidence>,
    /// The latest line in the shape of a message that no rule claimed, with its tick.
    unclaimed_output: Option<(u64, Evidence)>,
    last_lines: VecDeque<Evidence>,
}

impl Ledger {
    pub fn list_steps(&mut self, steps: &mut Vec<Step>) {
        self.steps.adopt(steps);
    }

    /// No further error would be kept, so none need be read.
    pub fn is_full(&self) -> bool {
        self.causes.is_full()
    }

    pub fn count_unread_error(&mut self) {
        self.causes.left_out += 1;
    }

    pub fn signal_between_lines(&mut self, signal: Signal) {
        self.now = Position { tick: self.now.tick + 1, channel: None, ..self.now };
        self.signal(signal);
    }

    pub fn start_line(&mut self, line: &Line, role: Role) {
        self.now = Position {
            tick: self.now.tick + 1,
            line: line.number,
            channel: line.channel,
            quote_depth: line.quote_depth,
        };
        if role != Role::Frame && !self.steps.is_cleaning_up() && !self.steps.has_ended_in_failure() {
            // Reuses the oldest entry's memory, since this runs for every line.
            let oldest = (self.last_lines.len() == LAST_LINES).then(|| self.last_lines.pop_front()).flatten();
            let mut kept = oldest.unwrap_or(Evidence { log_line: 0, text: String::new() });
            kept.log_line = line.number;
            kept.text.replace_range(.., crate::text::head(line.first_piece(), crate::limits::EVIDENCE_BYTES));
            self.last_lines.push_back(kept);
        }
    }

    pub fn record(&mut self, line: &Line, role: Role, clue: Option<Clue>, signals: &mut Vec<Signal>) {
        let opening =
            signals.iter().take_while(|signal| matches!(signal, Signal::Gap | Signal::StepStarted(_))).count();
        signals.drain(..opening).for_each(|signal| self.signal(signal));
        // What stands outside the quote in which the build failed is someone's reply.
        let is_reply = self.outcome.first_failure().is_some_and(|failure| line.quote_depth < failure.quote_depth);
        let role = if is_reply && role == Role::Output { Role::Hearsay } else { role };
        let clue = clue
            .filter(|_| role != Role::Hearsay || self.outcome.first_failure().is_none() && !self.steps.any_failed());
        if role == Role::Output && !matches!(clue, Some(Clue::Signal(_) | Clue::Halt(_))) && signals.is_empty() {
            self.note_output(line, matches!(clue, Some(Clue::Noise)));
        }
        if role == Role::Output
            && clue.is_none()
            && line.trimmed().split(' ').next().is_some_and(|word| word.ends_with(':') && !word.contains("ake"))
            && !line.text.contains("arning")
        {
            self.unclaimed_output = line.evidence().next().map(|line| (self.now.tick, line));
        }
        // A line that ends a step can also say why, and that belongs to the step.
        if let Some(clue) = clue {
            self.clue(clue, role == Role::Hearsay);
        }
        signals.drain(..).for_each(|signal| self.signal(signal));
    }

    fn note_output(&mut self, line: &Line, is_noise: bool) {
        if let Some(edge) = &mut self.open_edge {
            edge.note_output(line, is_noise);
        }
        if self.steps.is_one_command() && !is_noise && line.text.contains(char::is_alphabetic) {
            self.last_output = self.last_lines.back().cloned();
        }
    }

    fn clue(&mut self, clue: Clue, is_hearsay: bool) {
        let (finding, weight, is_fatal) = match clue {
            Clue::Noise => return,
            Clue::Lead(..) | Clue::Signal(_) if is_hearsay => return,
            Clue::Signal(signal) => return self.signal(signal),
            Clue::Halt(finding) => return self.halt(finding),
            Clue::Test(event) => {
                let ended = self.tests.event(event, self.now.channel);
                return self.add_tests(ended);
            }
            Clue::Cause(finding) => (finding, None, false),
            Clue::Fatal(finding) => (finding, None, true),
            Clue::Lead(finding, weight) => (finding, Some(weight), false),
        };
        let Some(finding) = self.tests.absorb(with_fault(finding), weight, self.now.channel) else { return };
        match weight {
            Some(_) if self.steps.is_cleaning_up() => {}
            Some(weight) => self.leads.add(finding, weight, self.now),
            None => self.add_cause(finding, is_hearsay || self.steps.is_cleaning_up()),
        }
        if is_fatal && !is_hearsay && !self.steps.is_cleaning_up() {
            self.signal(Signal::Failed);
        }
    }

    fn add_cause(&mut self, finding: Finding, is_doubtful: bool) {
        let blame = self.open_edge.as_ref().map(|edge| &edge.blame);
        let standing = match blame {
            Some(_) => Standing::Blamed,
            None if is_doubtful => Standing::Doubtful,
            None => Standing::Open,
        };
        self.causes.add(finding, standing, blame, self.now, self.steps.current_number());
    }

    fn add_blamed(&mut self, finding: Finding, is_guess: bool, blame: Option<&Blame>) {
        let blame = blame.or(self.open_edge.as_ref().map(|edge| &edge.blame));
        let standing = if is_guess { Standing::Guessed } else { Standing::Blamed };
        self.causes.add(finding, standing, blame, self.now, self.steps.current_number());
    }

    fn add_tests(&mut self, ended: Vec<Ended>) {
        for test in ended {
            match test {
                Ended::Failed(finding) => {
                    self.outcome.tool_failed(self.now);
                    self.add_blamed(finding, false, None);
                }
                Ended::Recovered(name) => {
                    self.causes.drop_test(&name);
                    self.outcome.forget_failure_if(|_| !self.causes.has_undoubted() && self.edges.is_empty());
                }
                Ended::Unfinished(finding, weight) => self.leads.add(finding, weight, self.now),
            }
        }
    }

    fn close_tests(&mut self) {
        let ended = self.tests.close_all();
        self.add_tests(ended);
    }

    fn halt(&mut self, mut finding: Finding) {
        finding.hints.extend(self.tests.running_case().map(|name| format!("{name} was running at the time")));
        self.close_tests();
        self.outcome.halted();
        if !self.causes.absorbs_halt(&finding) {
            self.add_blamed(finding, false, None);
        }
    }

    pub fn finish(mut self, mut report: Report) -> Report {
        self.steps.adopt(&mut report.steps);
        self.close_tests();
        self.close_edge();
        let ends_in_error = self.causes.has_undoubted() || self.leads.ends_the_log(self.now, Weight::Error);
        report.verdict = self.outcome.verdict(self.steps.any_failed(), ends_in_error, self.now);
        if report.verdict == Verdict::Failed {
            if self.steps.is_unsettled() {
                let is_excerpt = self.steps.current_is_known_to_fail();
                self.end_step(if is_excerpt { Verdict::Unknown } else { Verdict::Failed });
            }
            if !self.causes.has_undoubted() {
                self.explain_step(0);
            }
            self.causes.warn_of_limits(&mut report.warnings);
            report.findings = merge::ranked(self.causes.into_entries(), &mut report.warnings);
            report.failed_edges = self.edges;
            report.warnings.extend((self.edges_left_out > 0).then(|| {
                format!("{} past the limit of {FAILED_EDGES} left out", counted(self.edges_left_out, "failed edge"))
            }));
        }
        if report.findings.is_empty() && report.verdict != Verdict::Passed {
            report.last_lines = self.last_lines.into();
        }
        report.steps = self.steps.finish(report.verdict, &mut report.warnings);
        report
    }
}

/// A script or a configure step that relays a fault of the machine is that fault.
fn with_fault(mut finding: Finding) -> Finding {
    if matches!(finding.kind, Kind::CommandError | Kind::ConfigureError) {
        finding.kind = finding.evidence.iter().find_map(|line| fault_in(&line.text)).unwrap_or(finding.kind);
    }
    finding
}
