//! Gives what a test prints to that test, so that it is a detail of one failure, or nothing if the test passes.

use crate::extractor::clue::{Level, TestEvent, TestState, Weight};
use crate::limits::EVIDENCE_LINES;
use crate::model::{Evidence, Finding, Kind};
use crate::parser::{Channel, Signal};
use crate::text::push_new;

/// Interleaved tests of `ctest -V -j`.
const CHANNELS: usize = 256;
const CASES_PER_PROGRAM: usize = 200;

pub enum Ended {
    Failed(Finding),
    /// It never gave a result, which matters only if the build failed.
    Unfinished(Finding, Weight),
    Recovered(String),
}

struct Scope {
    test: Finding,
    state: TestState,
    /// The most telling thing that it printed, and how telling that is.
    detail: Option<(Finding, u8)>,
    command: Vec<Evidence>,
}

#[derive(Default)]
struct Nest {
    program: Option<Scope>,
    case: Option<Scope>,
}

#[derive(Default)]
pub struct TestsInProgress {
    main: Nest,
    channels: Vec<(Channel, Nest)>,
}

/// Known errors outrank every lead.
const CAUSE: u8 = 100;

impl Scope {
    fn new(test: Finding, state: TestState) -> Self {
        Self { test, state, detail: None, command: Vec::new() }
    }

    fn offer(&mut self, finding: Finding, rank: u8) {
        if self.detail.as_ref().is_none_or(|(_, best)| rank > *best) {
            self.detail = Some((finding, rank));
        }
    }

    fn into_finding(self, level: Level) -> Finding {
        let Self { mut test, detail, command, .. } = self;
        let is_complete = test.location.as_ref().is_some_and(|place| place.line.is_some());
        test.evidence.extend(command);
        if let Some((detail, rank)) = detail.filter(|_| !is_complete && !test.message.contains("XFAIL")) {
            let is_telling = rank >= Weight::Exception as u8;
            if is_telling
                && (level == Level::Case
                    || detail.kind == Kind::TestFailure && rank >= CAUSE && detail.tests.is_empty())
            {
                test.log_line = detail.log_line;
            }
            if detail.kind == Kind::OutOfDisk && level == Level::Program {
                (test.kind, test.log_line) = (detail.kind, detail.log_line);
            }
            if test.kind != Kind::Timeout || detail.message.contains("imeout") {
                test.message = detail.message;
            }
            test.location = detail.location.or(test.location);
            test.evidence.extend(detail.evidence);
        }
        test.evidence.sort_by_key(|line| line.log_line);
        test.evidence.dedup();
        test.evidence.truncate(EVIDENCE_LINES);
        test
    }
}

impl Nest {
    /// A failed case is a detail of the program that it ran in, if there is one.
    fn report(&mut self, case: Finding, ended: &mut Vec<Ended>) {
        let Some(program) = &mut self.program else { return ended.push(Ended::Failed(case)) };
        if program.test.tests.len() < CASES_PER_PROGRAM {
            case.tests.iter().for_each(|name| push_new(&mut program.test.tests, name.clone()));
        }
        let rank = if case.location.is_some() { CAUSE + 5 } else { Weight::Error as u8 };
        program.offer(case, rank);
    }

    fn close_case(&mut self, ended: &mut Vec<Ended>) {
        let Some(case) = self.case.take() else { return };
        let rank = case.detail.as_ref().map_or(0, |(_, rank)| *rank);
        match case.state {
            TestState::Harmless => {}
            TestState::Running if rank < CAUSE && self.program.is_none() => {
                let weight = if rank >= Weight::Specific as u8 { Weight::Machine } else { Weight::Mention };
                ended.push(Ended::Unfinished(case.into_finding(Level::Case).unsure(), weight));
            }
            _ => self.report(case.into_finding(Level::Case), ended),
        }
    }

    fn close_program(&mut self, ended: &mut Vec<Ended>) {
        self.close_case(ended);
        let failed = self.program.take().filter(|program| program.state == TestState::Failed);
        ended.extend(failed.map(|program| Ended::Failed(program.into_finding(Level::Program))));
    }
}

impl TestsInProgress {
    fn nest(&mut self, channel: Option<Channel>) -> &mut Nest {
        let Some(channel @ Channel::CtestTest(_)) = channel else { return &mut self.main };
        let index = self.channels.iter().position(|(known, _)| *known == channel).unwrap_or_else(|| {
            self.channels.truncate(CHANNELS);
            self.channels.insert(
                0,
                (channel, Nest { program: Some(Scope::new(Finding::default(), TestState::Running)), case: None }),
            );
            0
        });
        &mut self.channels[index].1
    }

    pub fn event(&mut self, event: TestEvent, channel: Option<Channel>) -> Vec<Ended> {
        let mut ended = Vec::new();
        let is_relayed = matches!(channel, Some(Channel::CtestTest(_)));
        let nest = self.nest(channel);
        match event {
            TestEvent::Opened { level: Level::Program, state, test } if !is_relayed => {
                nest.close_program(&mut ended);
                nest.program = Some(Scope::new(test, state));
            }
            TestEvent::Opened { state, test, .. } => {
                // Death tests and parallel runners start a case before the last has ended.
                nest.case.take_if(|case| case.state == TestState::Running);
                nest.close_case(&mut ended);
                nest.case = Some(Scope::new(test, state));
            }
            TestEvent::Closed(Level::Program) if !is_relayed => nest.close_program(&mut ended),
            TestEvent::Closed(_) => nest.close_case(&mut ended),
            TestEvent::Recovered(name) => {
                nest.close_program(&mut ended);
                ended.push(Ended::Recovered(name));
            }
            TestEvent::Passed => drop(nest.case.take_if(|case| case.state == TestState::Running)),
            TestEvent::Failed(test) => match nest.case.take_if(|case| case.state == TestState::Running) {
                Some(case) => nest.report(Scope { test, ..case }.into_finding(Level::Case), &mut ended),
                None => {
                    nest.close_case(&mut ended);
                    nest.report(test, &mut ended);
                }
            },
            TestEvent::Command(command) => {
                if let Some(program) = &mut nest.program {
                    program.detail.take_if(|(detail, _)| !detail.message.contains("imeout"));
                    program.command = command;
                }
            }
            TestEvent::ProgramEnded(channel, test) => self.end_program(channel, test, &mut ended),
        }
        ended
    }

    fn end_program(&mut self, channel: Channel, test: Option<Finding>, ended: &mut Vec<Ended>) {
        self.main.close_program(ended);
        let index = self.channels.iter().position(|(known, _)| *known == channel);
        let mut above = index.map(|index| self.channels.remove(index).1).unwrap_or_default();
        above.close_case(ended);
        self.main.program = test.map(|mut test| {
            let (cases, detail) =
                above.program.map_or((Vec::new(), None), |program| (program.test.tests, program.detail));
            cases.into_iter().for_each(|name| push_new(&mut test.tests, name));
            Scope { detail, ..Scope::new(test, TestState::Failed) }
        });
    }

    /// Returns the finding if no test is there to take it. `weight` is that of a lead.
    pub fn absorb(&mut self, finding: Finding, weight: Option<Weight>, channel: Option<Channel>) -> Option<Finding> {
        let nest = self.nest(channel);
        let Some(scope) = nest.case.as_mut().or(nest.program.as_mut()) else { return Some(finding) };
        let rank = weight.map(|weight| weight as u8).unwrap_or(match finding.kind {
            Kind::OutOfDisk => CAUSE + 20,
            Kind::CompilerCrash => CAUSE + 10,
            _ => CAUSE,
        });
        scope.offer(finding, rank);
        None
    }

    /// A test may run scripts and builds of its own, whose structure is not the job's.
    pub fn swallows(&self, signal: &Signal, channel: Option<Channel>) -> bool {
        let in_program = self.main.program.is_some();
        match signal {
            _ if matches!(channel, Some(Channel::CtestTest(_))) => true,
            Signal::CommandStarted
            | Signal::MovedOn
            | Signal::Survived { .. }
            | Signal::Excused { .. }
            | Signal::Retried { .. } => in_program || self.main.case.is_some(),
            Signal::Failed | Signal::Succeeded | Signal::RecipeFailed { .. } | Signal::EdgeFinished => in_program,
            _ => false,
        }
    }

    /// A result that was passed over is a pass, since a failure is an alarm word.
    pub fn forget_unless_failed(&mut self) {
        self.main.case.take_if(|case| case.state != TestState::Failed);
        self.main.program.take_if(|program| program.state != TestState::Failed);
    }

    pub fn running_case(&self) -> Option<&str> {
        let case = self.main.case.as_ref().filter(|case| case.state == TestState::Running)?;
        Some(&case.test.tests.first()?.name)
    }

    pub fn close_all(&mut self) -> Vec<Ended> {
        let mut ended = Vec::new();
        self.main.close_program(&mut ended);
        ended
    }
}
