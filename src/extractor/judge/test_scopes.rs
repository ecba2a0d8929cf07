//! Gives what a test prints to that test, so that it is a detail of one failure, or nothing if the test passes.

use super::candidate::Place;
use super::reason::{self, Reason};
use crate::model::{Activity, Evidence, Kind, Test, Unfinished};
use crate::parser::{Channel, Ending, Event, Problem, Scope, ScopeKind, Strength};
use crate::support::limits::EVIDENCE_LINES;
use crate::support::text::push_new;

/// Tests whose outputs are interleaved.
const CHANNELS: usize = 256;
const CASES_PER_PROGRAM: usize = 200;

pub enum TestOutcome {
    Failed(Box<Problem>),
    /// It never gave a result, which matters only if the build failed.
    Unfinished(Box<Problem>),
    /// It failed before, and has passed on a retry.
    Recovered(Test),
}

struct OpenTest {
    test: Box<Problem>,
    /// `Unknown` while it runs.
    ending: Ending,
    /// The most telling thing that it printed.
    detail: Option<Box<Problem>>,
    command: Vec<Evidence>,
    /// The position of its first line.
    start: u64,
}

#[derive(Default)]
struct Nest {
    program: Option<OpenTest>,
    case: Option<OpenTest>,
}

#[derive(Default)]
pub struct TestScopes {
    main: Nest,
    /// The job in which the last test started.
    job: Option<Channel>,
    /// The latest first.
    channels: Vec<(Channel, Nest)>,
    /// The output of the channel that has just failed, for the test that is named next.
    failed_channel: Option<OpenTest>,
}

/// How telling something that a test printed is.
fn score(detail: &Problem) -> i32 {
    let finding = &detail.finding;
    let further = match finding.kind {
        _ if !detail.is_known() => None,
        Kind::OutOfDisk => Some(Reason::Exhaustion),
        Kind::CompilerCrash => Some(Reason::Crash),
        _ if !finding.tests.is_empty() => Some(Reason::FailedCheck),
        _ => None,
    };
    reason::score(further.into_iter().chain([Reason::Reads(detail.strength)]))
}

impl OpenTest {
    fn new(test: Box<Problem>, ending: Ending, start: u64) -> Self {
        Self { test, ending, detail: None, command: Vec::new(), start }
    }

    fn offer(&mut self, detail: Box<Problem>) {
        if self.detail.as_ref().is_none_or(|best| score(&detail) > score(best)) {
            self.detail = Some(detail);
        }
    }

    /// The test with its detail. A case stands at its detail's line; a program only at that of a failed check.
    fn into_problem(self, is_case: bool) -> Box<Problem> {
        let Self { mut test, detail, command, .. } = self;
        test.finding.evidence.extend(command);
        if let Some(detail) = detail.filter(|_| !test.is_complete) {
            let is_check =
                detail.is_known() && detail.finding.kind == Kind::TestFailure && detail.finding.tests.is_empty();
            let fills_disk = !is_case && detail.finding.kind == Kind::OutOfDisk;
            let moves = fills_disk || is_check || is_case && detail.strength >= Strength::Exception;
            let Problem { finding: detail, shared_reason, .. } = *detail;
            let finding = &mut test.finding;
            if moves {
                finding.log_line = detail.log_line;
                finding.context = detail.context;
                finding.rule = detail.rule;
            }
            if finding.kind != Kind::Timeout || detail.kind == Kind::Timeout {
                finding.message = detail.message;
                test.shared_reason = shared_reason;
                test.is_bare = false;
            }
            if fills_disk {
                finding.kind = Kind::OutOfDisk;
                finding.fault = detail.fault;
            }
            finding.location = detail.location.or(finding.location.take());
            finding.evidence.extend(detail.evidence);
        }
        let evidence = &mut test.finding.evidence;
        evidence.sort_by_key(|line| line.log_line);
        evidence.dedup();
        evidence.truncate(EVIDENCE_LINES);
        test
    }
}

impl Nest {
    fn take_running_case(&mut self) -> Option<OpenTest> {
        self.case.take_if(|case| case.ending == Ending::Unknown)
    }

    /// A failed case is a detail of the program that it ran in, if there is one.
    fn report(&mut self, mut case: Box<Problem>, outcomes: &mut Vec<TestOutcome>) {
        let Some(program) = &mut self.program else {
            outcomes.push(TestOutcome::Failed(case));
            return;
        };
        let names = &mut program.test.finding.tests;
        for name in case.finding.tests.iter().take(CASES_PER_PROGRAM.saturating_sub(names.len())) {
            push_new(names, name.clone());
        }
        if case.finding.location.is_none() {
            case.strength = Strength::Error;
        }
        program.offer(case);
    }

    fn close_case(&mut self, outcomes: &mut Vec<TestOutcome>) {
        let Some(case) = self.case.take() else { return };
        let strength = case.detail.as_ref().map_or(Strength::Plain, |detail| detail.strength);
        match case.ending {
            Ending::Unknown if strength < Strength::Known && self.program.is_none() => {
                let mut test = case.into_problem(true);
                test.strength = if strength >= Strength::Specific { Strength::Telling } else { Strength::Mention };
                test.finding = std::mem::take(&mut test.finding).unsure();
                outcomes.push(TestOutcome::Unfinished(test));
            }
            Ending::Unknown | Ending::Failed => self.report(case.into_problem(true), outcomes),
            _ => {}
        }
    }

    fn close_program(&mut self, outcomes: &mut Vec<TestOutcome>) {
        self.close_case(outcomes);
        if let Some(program) = self.program.take()
            && program.ending == Ending::Failed
        {
            outcomes.push(TestOutcome::Failed(program.into_problem(false)));
        }
    }

    /// A result line ends the running case if there is one.
    fn fail_case(&mut self, test: Box<Problem>, outcomes: &mut Vec<TestOutcome>) {
        let test = match self.take_running_case() {
            Some(running) => OpenTest { test, ..running }.into_problem(true),
            None => {
                self.close_case(outcomes);
                test
            }
        };
        self.report(test, outcomes);
    }
}

fn is_a_tests(channel: Option<Channel>) -> bool {
    matches!(channel, Some(Channel::Test(_)))
}

impl TestScopes {
    pub fn is_about_a_test(event: &Event) -> bool {
        match event {
            Event::Open(scope, _) | Event::Result(scope, _) => matches!(
                scope,
                Scope::Program(_) | Scope::Case(_) | Scope::TestCommand(_) | Scope::Branch(Channel::Test(_), _)
            ),
            Event::Close(kind, _) => matches!(kind, ScopeKind::Program | ScopeKind::Case),
            _ => false,
        }
    }

    /// Whether a failed test's output ends at this event, and has shown no error.
    pub fn lacks_a_reason(&self, event: Option<&Event>, channel: Option<Channel>) -> bool {
        let fails_now = match event {
            Some(Event::Open(Scope::TestCommand(_), _)) => return false,
            Some(Event::Result(Scope::Case(_), ending)) => *ending == Ending::Failed,
            _ => false,
        };
        let Some(test) = self.main.case.as_ref().or(self.main.program.as_ref()) else { return false };
        let has_reason =
            test.test.is_complete || test.detail.as_ref().is_some_and(|detail| detail.strength >= Strength::Error);
        let has_failed = fails_now || test.ending == Ending::Failed;
        has_failed && !has_reason && !is_a_tests(channel)
    }

    /// No test's output is being read.
    #[inline]
    pub fn is_idle(&self, channel: Option<Channel>) -> bool {
        self.main.program.is_none() && self.main.case.is_none() && !is_a_tests(channel)
    }

    pub fn is_in_program(&self, channel: Option<Channel>) -> bool {
        is_a_tests(channel) || self.main.program.is_some() && !self.is_another_jobs(channel)
    }

    fn outermost(&self) -> Option<&OpenTest> {
        self.main.program.as_ref().or(self.main.case.as_ref())
    }

    pub fn start_of_open_test(&self) -> Option<u64> {
        Some(self.outermost()?.start)
    }

    /// The open test is known to have failed, or has printed an error that fails it.
    pub fn has_failed_test(&self) -> bool {
        let has_error = |test: &OpenTest| test.detail.as_ref().is_some_and(|detail| detail.is_known());
        self.outermost()
            .is_some_and(|test| test.ending == Ending::Failed || test.ending == Ending::Unknown && has_error(test))
    }

    /// The number of the line that explains the open test's failure best.
    pub fn line_of_detail(&self) -> Option<u64> {
        let details = [&self.main.program, &self.main.case].into_iter().flatten().flat_map(|test| &test.detail);
        details.rev().max_by_key(|detail| score(detail)).map(|detail| detail.finding.log_line)
    }

    pub fn job(&self) -> Option<Channel> {
        self.job
    }

    pub fn is_another_jobs(&self, channel: Option<Channel>) -> bool {
        matches!((self.job, channel), (Some(job), Some(other @ Channel::Branch(_))) if job != other)
    }

    fn nest(&mut self, channel: Option<Channel>) -> &mut Nest {
        let Some(channel @ Channel::Test(_)) = channel else { return &mut self.main };
        let index = self.channels.iter().position(|(known, _)| *known == channel).unwrap_or_else(|| {
            let program = Some(OpenTest::new(Box::default(), Ending::Unknown, 0));
            self.channels.truncate(CHANNELS);
            self.channels.insert(0, (channel, Nest { program, case: None }));
            0
        });
        &mut self.channels[index].1
    }

    pub fn take(&mut self, event: Event, now: Place) -> Vec<TestOutcome> {
        let channel = now.channel;
        let mut outcomes = Vec::new();
        let above = self.failed_channel.take();
        if !is_a_tests(channel) {
            self.job = channel;
        }
        // A channel is one program, so what runs in it are its cases.
        let has_programs = !is_a_tests(channel);
        let nest = self.nest(channel);
        match event {
            Event::Open(Scope::Program(test), ending) if has_programs => {
                nest.close_program(&mut outcomes);
                nest.program = Some(with_output(OpenTest::new(test, ending, now.position), above));
            }
            Event::Open(Scope::Program(test) | Scope::Case(test), ending) => {
                // Death tests and parallel runners start a case before the last has ended.
                nest.take_running_case();
                nest.close_case(&mut outcomes);
                nest.case = Some(OpenTest::new(test, ending, now.position));
            }
            Event::Open(Scope::TestCommand(command), output_above) => {
                // The output of the commands that passed no longer matters.
                if let Some(program) = &mut nest.program {
                    program.detail.take_if(|detail| detail.finding.kind != Kind::Timeout);
                    program.command = command;
                    if output_above == Ending::Passed {
                        program.start = now.position;
                    }
                }
            }
            Event::Close(ScopeKind::Program, _) if has_programs => nest.close_program(&mut outcomes),
            Event::Close(_, Ending::Passed) => drop(nest.take_running_case()),
            Event::Close(..) => nest.close_case(&mut outcomes),
            Event::Result(Scope::Program(test) | Scope::Case(test), Ending::Retried) => {
                nest.close_program(&mut outcomes);
                outcomes.extend(test.finding.tests.into_iter().map(TestOutcome::Recovered));
            }
            Event::Result(Scope::Program(test) | Scope::Case(test), _) => nest.fail_case(test, &mut outcomes),
            Event::Result(Scope::Branch(channel, _), ending) => self.end_channel(channel, ending, &mut outcomes),
            other => unreachable!("no rule makes {other:?}"),
        }
        outcomes
    }

    fn end_channel(&mut self, channel: Channel, ending: Ending, outcomes: &mut Vec<TestOutcome>) {
        self.main.close_program(outcomes);
        let Some(index) = self.channels.iter().position(|(known, _)| *known == channel) else { return };
        let (_, mut nest) = self.channels.remove(index);
        if ending == Ending::Failed {
            nest.close_case(outcomes);
            self.failed_channel = nest.program;
        }
    }

    /// Returns the problem if no test is there to take it.
    pub fn absorb(&mut self, problem: Box<Problem>, channel: Option<Channel>) -> Option<Box<Problem>> {
        if self.is_another_jobs(channel) {
            return Some(problem);
        }
        let nest = self.nest(channel);
        let Some(test) = nest.case.as_mut().or(nest.program.as_mut()) else { return Some(problem) };
        test.offer(problem);
        None
    }

    /// A test may run scripts and builds of its own, whose structure is not the job's.
    pub fn swallows(&self, event: &Event, channel: Option<Channel>) -> bool {
        let in_program = self.main.program.is_some();
        match event {
            _ if is_a_tests(channel) => true,
            Event::Close(ScopeKind::Command, Ending::Failed | Ending::Passed)
            | Event::Result(Scope::Edge(_), Ending::Failed) => in_program,
            Event::Progress
            | Event::Open(Scope::Command | Scope::Probe, _)
            | Event::Close(ScopeKind::Command | ScopeKind::Probe, _)
            | Event::Result(Scope::Edge(_), _) => in_program || self.main.case.is_some(),
            _ => false,
        }
    }

    pub fn running_case(&self) -> Option<Unfinished> {
        let case = &self.main.case.as_ref().filter(|case| case.ending == Ending::Unknown)?.test.finding;
        Some(Unfinished { what: Activity::Test, name: case.tests.first()?.name.clone(), log_line: case.log_line })
    }

    pub fn close_all(&mut self) -> Vec<TestOutcome> {
        let mut outcomes = Vec::new();
        self.main.close_program(&mut outcomes);
        outcomes
    }
}

/// Adds what the test printed on its channel before it was named.
fn with_output(mut program: OpenTest, above: Option<OpenTest>) -> OpenTest {
    let Some(above) = above else { return program };
    for case in above.test.finding.tests {
        push_new(&mut program.test.finding.tests, case);
    }
    OpenTest { detail: above.detail, ..program }
}
