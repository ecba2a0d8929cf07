//! Decides from a log's events what explains its failure, and keeps its reasons. It knows no tool's text.
//!
//! Each problem becomes a candidate. As the scopes around it end, they give it a fate or drop it. At the end
//! `choose` orders what is left by tier and by the weights in `reason`.

mod candidate;
mod candidates;
mod choose;
mod context;
mod edges;
mod effects;
mod fitted;
mod guesses;
mod last_words;
mod merge;
mod open_work;
mod passages;
pub mod passing_run;
mod reason;
mod result_rows;
mod scopes;
mod steps;
mod test_scopes;
#[cfg(test)]
mod tests;
mod verdict;

#[cfg(feature = "trainer")]
pub use fitted::trainer;
pub use guesses::Unclaimed;
pub use last_words::Epilogue;

use crate::model::{Confidence, Evidence, Finding, Kind, Report, Unfinished, Verdict};
use crate::parser::{Cursor, Ending, Event, Problem, Scope, ScopeKind, Strength};
use candidate::{Candidate, Place};
use candidates::Candidates;
use edges::Edges;
pub use fitted::Fitting;
use guesses::Lookback;
use open_work::OpenWork;
use passages::Passages;
use passing_run::LineKeys;
use reason::{Fate, Reason};
use std::sync::Arc;
use steps::Steps;
use test_scopes::{TestOutcome, TestScopes};
use verdict::Signs;

#[derive(Default)]
pub struct Judge {
    context_lines: usize,
    passing_lines: Arc<LineKeys>,
    pub fitting: Fitting,
    now: Place,
    candidates: Candidates,
    steps: Steps,
    edges: Edges,
    tests: TestScopes,
    signs: Signs,
    work: OpenWork,
    passages: Passages,
    /// The first step that may have failed, though its system does not say.
    doubtful_step: Option<Unfinished>,
    in_prose: bool,
    probe_start: Option<u64>,
    /// The positions at which the last command started, and at which the build last went on.
    command_start: u64,
    last_progress: u64,
    /// No line up to this position is looked at again for a guess: it passed, or has been weighed.
    passage_start: u64,
    passages_weighed: usize,
    /// Where the build itself stopped, once something that is not the build follows.
    last_lines: Option<Vec<Evidence>>,
}

impl Judge {
    pub fn new(context_lines: usize, passing_lines: Arc<LineKeys>) -> Self {
        Self { context_lines, passing_lines, ..Self::default() }
    }

    /// Most events of most logs say that an edge or a test is done, while no test's output is being read.
    /// Returns whether this is one of them; it is then taken as `hear` would take it.
    #[inline(always)]
    pub fn hear_if_routine(&mut self, event: &Event, at: Cursor) -> bool {
        if !self.tests.is_idle(at.line().channel()) || self.passages.has_open_block() {
            return false;
        }
        self.now = Place::of(at);
        match event {
            Event::Progress => self.go_on(),
            Event::Close(ScopeKind::Program | ScopeKind::Case, _) => self.passage_start = self.now.position,
            Event::Close(ScopeKind::Probe, _) if self.probe_start.is_none() => {}
            _ => return false,
        }
        self.passages.start_after(self.now.position);
        true
    }

    /// For every line, before its events.
    #[inline(always)]
    pub fn see(&mut self, at: Cursor, unclaimed: &mut dyn Unclaimed) {
        if self.passages.is_due(at) {
            self.keep_up(&Lookback { at: Some(at), unclaimed });
        }
    }

    /// How many lines after this one need not be seen, if they have no events.
    #[inline(always)]
    pub fn lines_it_can_miss(&self, at: Cursor) -> usize {
        self.passages.lines_before_due(at)
    }

    /// Takes an event of the line at the cursor.
    pub fn hear(&mut self, mut event: Event, at: Cursor, unclaimed: &mut dyn Unclaimed) {
        self.now = Place::of(at);
        if self.context_lines > 0
            && let Some(problem) = event.problem_mut()
        {
            context::add(&mut problem.finding, at, self.context_lines);
        }
        self.take(event, &mut Lookback { at: Some(at), unclaimed });
    }

    /// Takes an event that is known from outside the text. `last` is the line before it.
    pub fn hear_between_lines(&mut self, event: Event, last: Option<Cursor>, unclaimed: &mut dyn Unclaimed) {
        self.move_past(last);
        self.take(event, &mut Lookback { at: last, unclaimed });
    }

    fn move_past(&mut self, last: Option<Cursor>) {
        if let Some(last) = last {
            self.now = Place { position: last.position() + 1, channel: None, ..Place::of(last) };
        }
    }

    fn take(&mut self, event: Event, lookback: &mut Lookback) {
        self.end_blocks_at(&event, lookback);
        match event {
            Event::Problem(problem) => self.take_problem(problem, lookback),
            Event::Open(Scope::Work(what, name), _) => {
                // What a test runs is the test's own affair.
                if !self.tests.is_in_program(self.now.channel) {
                    self.signs.note_new_work();
                    self.work.begin(what, name, self.now);
                }
            }
            Event::Result(Scope::Work(what, name), _) => self.work.finish(what, &name, self.now),
            event if TestScopes::is_about_a_test(&event) => {
                if self.tests.lacks_a_reason(Some(&event), self.now.channel) {
                    self.weigh_test_output(None, lookback);
                }
                if let Event::Result(Scope::Branch(channel, _), Ending::Failed) = event {
                    self.weigh_test_output(Some(channel), lookback);
                    self.keep_output_of_channel(channel, lookback);
                }
                self.passage_start = self.now.position;
                let is_result = matches!(event, Event::Result(Scope::Case(_), Ending::Failed));
                let is_a_failure = is_result && self.tests.running_case().is_some() && !self.tests.is_in_program(None);
                let may_fail = is_a_failure || self.tests.has_failed_test();
                let output = if may_fail { self.output_of_test(is_a_failure, lookback) } else { Vec::new() };
                let outcomes = self.tests.take(event, self.now);
                self.add_tests(outcomes, output);
            }
            event if self.tests.is_another_jobs(self.now.channel) => self.take_scope(event, lookback),
            event if self.tests.swallows(&event, self.now.channel) => {}
            event => {
                self.close_tests(lookback);
                self.take_scope(event, lookback);
            }
        }
    }

    /// What stands outside the quote in which the build failed is someone's reply.
    fn is_hearsay(&self, place: Place) -> bool {
        self.in_prose || self.signs.first_failure().is_some_and(|failure| place.quote_depth < failure.quote_depth)
    }

    fn take_problem(&mut self, problem: Box<Problem>, lookback: &mut Lookback) {
        if self.is_hearsay(self.now) {
            let has_failed = self.signs.first_failure().is_some() || self.steps.any_failed();
            if problem.is_known() && !has_failed {
                self.add(problem, Fate::Hearsay);
            }
            return;
        }
        if problem.strength == Strength::Halt {
            return self.halt(problem, lookback);
        }
        let Some(problem) = self.tests.absorb(problem, self.now.channel) else { return };
        if problem.is_kill && self.candidates.errors.iter().any(Candidate::is_halt) {
            return;
        }
        if self.steps.is_cleaning_up() {
            if problem.is_known() {
                self.add(problem, Fate::InCleanup);
            }
            return;
        }
        let is_fatal = problem.strength == Strength::Fatal;
        self.add(problem, Fate::Undecided);
        if is_fatal {
            self.fail_command(None);
        }
    }

    fn add(&mut self, problem: Box<Problem>, fate: Fate) {
        self.open_block(&problem);
        let candidate = self.candidate(problem, self.now, fate);
        self.credit_explanation(&candidate);
        self.candidates.add(candidate);
    }

    fn candidate(&mut self, mut problem: Box<Problem>, at: Place, fate: Fate) -> Candidate {
        problem.finding.steps.extend(self.steps.current_number());
        let mut candidate = Candidate {
            problem,
            at,
            fate,
            further_reasons: Vec::new(),
            failure_at: None,
            earlier_failed_steps: self.steps.failed_so_far(),
            job: self.steps.job,
            edge_at: None,
            unit: None,
            explains_next_error: false,
            follows_explained_failure: false,
            is_in_short_output: false,
            fitted_reasons: Vec::new(),
            is_weighed: false,
            traits: Vec::new(),
        };
        self.edges.claim(&mut candidate);
        self.note_earlier_causes(&mut candidate);
        // What a build tool or a runner names as failed did fail, whatever another run printed.
        let is_named = candidate.is_known() && candidate.fate.is_failure();
        if !is_named && self.is_in_passing_run(candidate.finding()) {
            candidate.further_reasons.push(Reason::AlsoInPassingRun);
        }
        candidate
    }

    fn is_in_passing_run(&self, finding: &Finding) -> bool {
        let own_line = || finding.evidence.iter().find(|line| line.log_line == finding.log_line);
        !self.passing_lines.is_empty()
            && own_line().is_some_and(|line| self.passing_lines.contains(&passing_run::key_of(&line.text)))
    }

    /// `output` is that of the test that was open, which is the first to have an outcome.
    fn add_tests(&mut self, mut outcomes: Vec<TestOutcome>, output: Vec<Evidence>) {
        self.follow_open_test();
        if let Some(TestOutcome::Failed(test) | TestOutcome::Unfinished(test)) = outcomes.first_mut() {
            test.passage = output;
        }
        for outcome in outcomes {
            match outcome {
                TestOutcome::Failed(test) => {
                    self.signs.note_failure(self.now);
                    self.add(test, Fate::FailedTest);
                }
                TestOutcome::Unfinished(test) => self.add(test, Fate::Undecided),
                TestOutcome::Recovered(test) => {
                    self.candidates.retain_since(0, |kept| kept.finding().tests.first() != Some(&test));
                    if !self.candidates.has_standing_error() && self.edges.is_empty() {
                        self.signs.forget_failure_since(0);
                    }
                }
            }
        }
    }

    fn close_tests(&mut self, lookback: &mut Lookback) {
        if self.tests.lacks_a_reason(None, None) {
            self.weigh_test_output(None, lookback);
        }
        let output = self.output_of_test(false, lookback);
        let outcomes = self.tests.close_all();
        self.add_tests(outcomes, output);
    }

    /// Systems report one stop in several ways, and a timeout is the most telling of them.
    fn halt(&mut self, mut halt: Box<Problem>, lookback: &mut Lookback) {
        let running = self.tests.running_case().map(|case| case.name).or(self.work.last_test().map(str::to_owned));
        halt.finding.hints.extend(running.map(|name| format!("{name} was running at the time")));
        self.close_tests(lookback);
        self.signs.note_halt();
        // A CI system's own kill looks like the kernel's.
        self.candidates.retain_since(0, |kept| !kept.problem.is_kill);
        match self.candidates.errors.iter_mut().rfind(|error| error.is_halt()) {
            Some(earlier) if halt.finding.kind == Kind::Timeout && earlier.finding().kind != Kind::Timeout => {
                halt.finding.steps = std::mem::take(&mut earlier.problem.finding.steps);
                if halt.finding.hints.is_empty() {
                    halt.finding.hints = std::mem::take(&mut earlier.problem.finding.hints);
                }
                halt.passage = std::mem::take(&mut earlier.problem.passage);
                earlier.problem = halt;
            }
            Some(_) => {}
            None => self.add(halt, Fate::StoppedTheJob),
        }
    }

    /// `stated` is the verdict that is known from outside the text, and `last` the log's last line.
    pub fn finish(mut self, stated: Verdict, last: Option<Cursor>, unclaimed: &mut dyn Unclaimed) -> Report {
        let verdict = self.end_log(stated, last, unclaimed);
        let open_step = self.open_step();
        let mut report = Report { verdict, ..Report::default() };
        if verdict == Verdict::Failed {
            self.candidates.warn_of_limits(&mut report.warnings);
            let mut candidates = self.candidates.into_list();
            effects::note_cancelled_siblings(&mut candidates);
            let chosen = choose::choose(candidates);
            report.findings = merge::merged(chosen.findings, &mut report.warnings);
            report.passed_over = chosen.passed_over;
            report.next_lead = chosen.next_lead;
            report.failed_edges = self.edges.finish(&mut report.warnings);
        }
        if verdict != Verdict::Passed && report.findings.first().is_none_or(|first| first.confidence == Confidence::Low)
        {
            report.last_lines = self.last_lines.unwrap_or_default();
        }
        if verdict != Verdict::Passed {
            report.unfinished = self.work.into_unfinished();
            report.unfinished.extend(self.doubtful_step.or(open_step.filter(|_| verdict == Verdict::Unknown)));
            report.unfinished.sort_by_key(|work| work.log_line);
        }
        report.steps = self.steps.finish(verdict, &mut report.warnings);
        report
    }

    fn end_log(&mut self, stated: Verdict, last: Option<Cursor>, unclaimed: &mut dyn Unclaimed) -> Verdict {
        let is_proven = self.is_proven_to_pass(&mut Lookback { at: last, unclaimed });
        if let Some(case) = self.tests.running_case() {
            self.work.begin(case.what, case.name, Place { line: case.log_line, ..self.now });
        }
        self.keep_last_lines(&mut Lookback { at: last, unclaimed });
        // An upload after the build changes nothing.
        let last = last.map(|last| guesses::before_chatter(last, self.now.position, unclaimed));
        let lookback = &mut Lookback { at: last, unclaimed };
        self.move_past(last);
        self.close_tests(lookback);
        self.end_all_blocks(lookback);
        self.close_edge(lookback);
        let mut verdict = match stated {
            Verdict::Unknown => self.signs.verdict(self.steps.any_failed(), &self.candidates, self.now, is_proven),
            stated => stated,
        };
        if verdict == Verdict::Unknown && self.ends_in_a_consequence(lookback) {
            verdict = Verdict::Failed;
        }
        if verdict == Verdict::Failed {
            self.end_failed_log(lookback);
        }
        verdict
    }

    /// The step in which a failed log stops is taken to be the failed one if no other is.
    fn end_failed_log(&mut self, lookback: &mut Lookback) {
        // No line has reported this failure, so nothing shows that a fault was outlived: attachments may follow it.
        self.candidates.decide(|error| if error.is_exhaustion() { Fate::FailureFollows } else { Fate::Undecided });
        if self.steps.is_unsettled() {
            let ending = if self.steps.current_is_known_to_fail() { Ending::Unknown } else { Ending::Failed };
            self.end_step(ending, lookback);
        } else if !self.candidates.has_standing_error() {
            self.fail_command(None);
        }
        self.allow_earlier_steps();
    }
}
