//! The one vocabulary in which every tool tells the judge what a line means.

use super::{Channel, Problem};
use crate::model::{Activity, Evidence, FailedEdge, Verdict};

#[derive(Debug)]
pub enum Event {
    /// A scope starts. Some tools say at once how it ended, and print its output below.
    Open(Scope, Ending),
    /// The open scope of this kind is over.
    Close(ScopeKind, Ending),
    /// A line names a scope and its ending. The scope's output, if the log has any, is above.
    Result(Scope, Ending),
    Problem(Box<Problem>),
    /// The build went on, which casts doubt on the errors so far.
    Progress,
}

#[derive(Debug)]
pub enum Scope {
    /// The job's own log starts, so what came before was someone's prose.
    Job,
    Step(Box<StepStart>),
    /// Uploads and other work after the build. It lasts until the next step.
    Cleanup,
    /// A person's text around a pasted log.
    Prose,
    Command,
    /// Work that is known to print a closing line, which is a `Result` of the same work. Until then nothing has passed.
    Work(Activity, String),
    /// A check that a configure script makes, and that is meant to fail on some machines.
    Probe,
    /// One command of a build tool.
    Edge(Box<Edge>),
    /// One of several interleaved outputs, with its name. A test's has the test instead, as a `Program` that follows.
    Branch(Channel, String),
    /// A test as a driver such as lit or ctest runs it.
    Program(Box<Problem>),
    /// One command of such a test, as the log quotes it.
    TestCommand(Vec<Evidence>),
    /// A test as a framework such as gtest runs it, perhaps inside a program.
    Case(Box<Problem>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScopeKind {
    Job,
    Step,
    Prose,
    Command,
    Probe,
    Edge,
    Program,
    Case,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ending {
    Passed,
    Failed,
    /// It failed, and was meant or allowed to.
    Forgiven,
    /// It failed, and is tried again.
    Retried,
    /// The system does not write how such a step ended, so only its last words tell.
    Untold,
    /// Nothing is said. A job that closes so ran to its end.
    #[default]
    Unknown,
}

#[derive(Debug, Default)]
pub struct StepStart {
    pub name: String,
    /// Empty unless the log may hold several jobs.
    pub job: String,
    pub number: Option<u32>,
    /// A notification may have listed a step of this name, with its number.
    pub is_listed: bool,
    /// The step is one command, so that whatever follows is that command's own output.
    pub is_command: bool,
    /// The system runs it only if the steps before it passed or were allowed to fail, unless it is told otherwise.
    pub needs_earlier_steps: bool,
}

#[derive(Debug, Default)]
pub struct Edge {
    pub facts: FailedEdge,
}

impl Event {
    /// The problem or the test that it is about.
    #[inline]
    pub fn problem_mut(&mut self) -> Option<&mut Problem> {
        match self {
            Self::Problem(problem)
            | Self::Open(Scope::Program(problem) | Scope::Case(problem), _)
            | Self::Result(Scope::Program(problem) | Scope::Case(problem), _) => Some(problem),
            _ => None,
        }
    }
}

impl Ending {
    pub fn of(has_passed: bool) -> Self {
        if has_passed { Self::Passed } else { Self::Failed }
    }
}

impl From<Verdict> for Ending {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Passed => Self::Passed,
            Verdict::Failed => Self::Failed,
            Verdict::Unknown => Self::Unknown,
        }
    }
}

impl From<Ending> for Verdict {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Passed | Ending::Forgiven => Self::Passed,
            Ending::Failed => Self::Failed,
            Ending::Retried | Ending::Untold | Ending::Unknown => Self::Unknown,
        }
    }
}

impl StepStart {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn command(name: &str) -> Self {
        Self { is_command: true, ..Self::named(name) }
    }
}
