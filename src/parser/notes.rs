//! What rules write to: events for the judge, facts for the report, and each tool's own state.
//!
//! The methods that add an event return the role that such a line has, so that a rule can end with one.

use super::{Channel, Cursor, Ending, Event, Problem, Role, Scope, ScopeKind, StepStart, Strength};
use crate::model::{Activity, Build, Finding, GnAnalyze, Test, TestCount};
use crate::support::limits::{EVIDENCE_BYTES, FINDINGS, PATH_BYTES};
use crate::support::text::{flattened, head, non_empty, push_new};
use std::any::{Any, TypeId};

const NAME_BYTES: usize = 300;

/// What the log says of the build, apart from how it went.
#[derive(Default)]
pub struct Facts {
    pub build: Build,
    pub gn_analyze: Option<GnAnalyze>,
    pub test_count: Option<TestCount>,
    pub recovered_tests: Vec<Test>,
    pub kept_going: bool,
    pub is_sandboxed: bool,
    pub skipped: Vec<String>,
    pub warnings: Vec<String>,
    /// Where the first command ran, which is the checkout unless the log names another.
    pub work_directory: Option<String>,
}

impl Facts {
    /// It was run again after a failure. If it then fails for good, its finding overrules this.
    pub fn note_retried_test(&mut self, name: &str) {
        if self.recovered_tests.len() < FINDINGS {
            push_new(&mut self.recovered_tests, Test::named(flattened(head(name, EVIDENCE_BYTES))));
        }
    }

    /// The first checkout is the project's.
    pub fn note_source_root(&mut self, root: &str) {
        if self.build.source_root.is_none() {
            self.build.source_root = non_empty(head(root, PATH_BYTES));
        }
    }
}

/// Sees every line, before any rule does, until it stops.
pub type Follower = fn(Cursor, &mut Notes) -> Follow;

#[derive(Clone, Copy)]
pub struct Following {
    /// The type that the follower's tool keeps its state in.
    owner: TypeId,
    pub follower: Follower,
    /// It sees only the lines of the channel on which it started, if that was one.
    pub channel: Option<Channel>,
    /// The rule that started it.
    pub rule: &'static str,
}

pub enum Follow {
    Claim(Role),
    /// The line is for the rules.
    Pass,
    /// As `Pass`, and so are all later ones.
    Stop,
}

#[derive(Default)]
pub struct Notes {
    pub facts: Facts,
    /// What `run` was given, which its log does not echo. Empty for any other log.
    pub wrapped_command: String,
    pub events: Vec<Event>,
    /// Events that come after whatever else the line turns out to say.
    pub last_events: Vec<Event>,
    /// The outermost first.
    pub followers: Vec<Following>,
    /// Set by a rule whose next lines, if this holds for them, say no more than the last of them does alone.
    pub run: Option<fn(&[u8]) -> bool>,
    /// The name of the rule that is reading.
    pub current_rule: &'static str,
    pub channel: Option<Channel>,
    states: Vec<(TypeId, Box<dyn Any + Send>)>,
}

impl Notes {
    /// What a tool remembers between the lines of one log.
    #[inline]
    pub fn state<T: Any + Default + Send>(&mut self) -> &mut T {
        let known = self.states.iter().position(|(owner, _)| *owner == TypeId::of::<T>());
        let index = known.unwrap_or_else(|| self.add_state::<T>());
        self.states[index].1.downcast_mut().expect("the type that it is stored under")
    }

    #[cold]
    fn add_state<T: Any + Default + Send>(&mut self) -> usize {
        self.states.push((TypeId::of::<T>(), Box::new(T::default())));
        self.states.len() - 1
    }

    /// Gives the next lines to `follower`, unless the tool with the state `T` follows them already.
    pub fn follow<T: Any>(&mut self, follower: Follower) {
        if !self.is_followed_by::<T>() {
            self.followers.push(Following {
                owner: TypeId::of::<T>(),
                follower,
                channel: self.channel,
                rule: self.current_rule,
            });
        }
    }

    pub fn is_followed_by<T: Any>(&self) -> bool {
        self.followers.iter().any(|following| {
            following.owner == TypeId::of::<T>()
                && following.channel.is_none_or(|channel| self.channel == Some(channel))
        })
    }

    pub fn warn(&mut self, warning: &str) {
        push_new(&mut self.facts.warnings, warning.to_owned());
    }

    #[inline(always)]
    pub fn event(&mut self, mut event: Event) -> Option<Role> {
        if let Some(problem) = event.problem_mut() {
            self.current_rule.clone_into(&mut problem.finding.rule);
        }
        self.events.push(event);
        Some(Role::Context)
    }

    pub fn open(&mut self, scope: Scope, ending: Ending) -> Option<Role> {
        self.event(Event::Open(scope, ending))
    }

    #[inline]
    pub fn close(&mut self, kind: ScopeKind, ending: Ending) -> Option<Role> {
        self.event(Event::Close(kind, ending))
    }

    /// For a line that ends a scope and may also say why. It is left for other rules to read.
    pub fn close_afterwards(&mut self, kind: ScopeKind, ending: Ending) -> Option<Role> {
        self.last_events.push(Event::Close(kind, ending));
        None
    }

    pub fn result(&mut self, scope: Scope, ending: Ending) -> Option<Role> {
        self.event(Event::Result(scope, ending))
    }

    #[inline]
    pub fn progress(&mut self) -> Option<Role> {
        self.event(Event::Progress)
    }

    pub fn failure(&mut self) -> Option<Role> {
        self.close(ScopeKind::Command, Ending::Failed)
    }

    pub fn success(&mut self) -> Option<Role> {
        self.close(ScopeKind::Command, Ending::Passed)
    }

    pub fn start_command(&mut self) -> Option<Role> {
        self.open(Scope::Command, Ending::Unknown)
    }

    /// The log has not passed before `finish` is called with the same words, or a scope around the work passes.
    pub fn begin(&mut self, what: Activity, name: &str) -> Option<Role> {
        self.open(Scope::Work(what, head(name, NAME_BYTES).to_owned()), Ending::Unknown)
    }

    pub fn finish(&mut self, what: Activity, name: &str) -> Option<Role> {
        self.result(Scope::Work(what, head(name, NAME_BYTES).to_owned()), Ending::Unknown)
    }

    /// Begins or finishes a command, if it has just started or stopped.
    pub fn track(&mut self, command: &str, was_running: bool, is_running: bool) {
        match (was_running, is_running) {
            (false, true) => self.begin(Activity::Command, command),
            (true, false) => self.finish(Activity::Command, command),
            _ => None,
        };
    }

    pub fn start_step(&mut self, step: StepStart) -> Option<Role> {
        self.open(Scope::Step(Box::new(step)), Ending::Unknown)
    }

    pub fn start_cleanup(&mut self) -> Option<Role> {
        self.open(Scope::Cleanup, Ending::Unknown)
    }

    pub fn state_problem(&mut self, problem: Problem) -> Option<Role> {
        self.event(Event::Problem(Box::new(problem)));
        Some(Role::Diagnostic)
    }

    pub fn problem(&mut self, finding: Finding, strength: Strength) -> Option<Role> {
        self.state_problem(Problem::new(finding, strength))
    }

    /// A wrapper's report that its child failed. It proves the failure, and yields to whatever the child printed.
    pub fn consequence(&mut self, finding: Finding) -> Option<Role> {
        self.problem(finding.unsure(), Strength::Consequence);
        self.failure()
    }

    /// A known tool's error.
    pub fn error(&mut self, finding: Finding) -> Option<Role> {
        self.problem(finding, Strength::Known)
    }

    /// A test's result line, or its entry in a summary.
    pub fn failed_case(&mut self, test: Finding) -> Option<Role> {
        self.result(Scope::Case(Problem::test(test)), Ending::Failed)
    }

    /// The output of a test follows, which ended in this way.
    pub fn open_case(&mut self, test: Finding, ending: Ending) -> Option<Role> {
        self.open(Scope::Case(Problem::test(test)), ending)
    }
}
