//! How a tool describes itself: as rules, each of which reads one kind of line.

use super::example::Example;
use super::problem::found;
use super::{Cursor, Dialect, Ending, Notes, Role, ScopeKind, Strength};
use crate::model::Kind;
use crate::parser::prefilter::holds;
use crate::rerun::Program;
use crate::support::pattern::Pattern;
use std::sync::LazyLock;

/// Every tool and wrapper. Each enters itself, so its `mod` line is the only list. The order is the linker's.
#[linkme::distributed_slice]
pub static TOOLS: [Tool];

pub struct Tool {
    /// What the tool puts before another tool's output, which it passes on unchanged. Rules see lines without it.
    /// A `9` in it stands for any number.
    pub relays: &'static [&'static str],
    /// Every command that it prints is one of these. Those of a stored report are held to them too.
    pub programs: &'static [Program],
    pub dialect: &'static Dialect,
    pub rules: &'static [Rule],
}

pub struct Rule {
    /// `tool/what`, for the JSON and for `--why`.
    pub name: &'static str,
    pub fit: Fit,
    /// Every line that the rule reads holds one of these, in any letter case. One that starts with `^` starts the
    /// line or its relay's prefix; any other needs four bytes, and after a `=` counts only in its own case.
    /// The prefilter is made from them and nothing else.
    pub literals: &'static [&'static str],
    /// A test checks that the rule acts in each of these, and that each gives what it states.
    #[cfg_attr(not(test), expect(dead_code))]
    pub examples: &'static [Example],
    pub read: Reading,
}

/// Which rule gets a line that several could claim, from the first to the last. Outer text can hold any inner text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// A CI system's or a mail's own markup.
    Markup,
    /// A line of a build tool, a shell or a test runner, whose commands and names can hold any words.
    Status,
    /// A warning, or quoted source. Such a rule only claims, and has no literals: it is asked whenever a later one is.
    Quotation,
    /// A fault of the machine, in whichever tool's words.
    Fault,
    /// One tool's own format.
    Exact,
    /// Whatever else a line that starts with the name of one program says.
    Program,
    /// A format that several tools share.
    Family,
    /// Whatever sounds like an error.
    Generic,
}

/// Returning a role claims the line. A reader must check all that it needs, and not count on the literals.
pub type Reader = fn(Cursor, &mut Notes) -> Option<Role>;

pub enum Reading {
    /// Every line with one of the literals means this.
    Literal(Meaning),
    /// Every line that matches means this.
    Matching(&'static Pattern, Meaning),
    /// A line that matches heads a list of what is wrong, whose first entries are quoted.
    Listing(&'static Pattern, Kind),
    With(Reader),
    /// As `With`, for a reader that sets [`Notes::run`]. Its lines are searched for other literals only if they are read.
    InRuns(Reader),
}

#[derive(Clone, Copy)]
pub enum Meaning {
    /// It proves that a command failed, and is never the cause.
    Failure,
    /// It is a CI service's word that the job failed.
    JobFailure,
    /// It proves that a command succeeded.
    Success,
    /// The build went on.
    Progress,
    /// It repeats or accompanies something else, and proves nothing.
    Aside,
    /// The whole line is the message.
    Problem(Kind, Strength),
}

impl Tool {
    pub const fn new(rules: &'static [Rule]) -> Self {
        Self { relays: &[], programs: &[], dialect: &Dialect::PLAIN, rules }
    }

    /// In the same order in every build of the program.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        static SORTED: LazyLock<Vec<&Tool>> = LazyLock::new(|| {
            let mut tools: Vec<&Tool> = TOOLS.iter().collect();
            tools.sort_by_key(|tool| tool.rules[0].name);
            tools
        });
        SORTED.iter().copied()
    }

    pub fn programs() -> Vec<&'static Program> {
        Self::all().flat_map(|tool| tool.programs).collect()
    }

    pub fn dialects() -> impl Iterator<Item = &'static Dialect> {
        Self::all().map(|tool| tool.dialect)
    }

    pub const fn speaking(self, dialect: &'static Dialect) -> Self {
        Self { dialect, ..self }
    }

    pub const fn relaying(self, relays: &'static [&'static str]) -> Self {
        Self { relays, ..self }
    }

    pub const fn running(self, programs: &'static [Program]) -> Self {
        Self { programs, ..self }
    }
}

impl Rule {
    #[inline(always)]
    pub fn apply(&self, at: Cursor, notes: &mut Notes) -> Option<Role> {
        match self.read {
            Reading::With(reader) | Reading::InRuns(reader) => reader(at, notes),
            _ => self.apply_meaning(at, notes),
        }
    }

    fn apply_meaning(&self, at: Cursor, notes: &mut Notes) -> Option<Role> {
        match self.read {
            Reading::Matching(pattern, meaning) if pattern.matches(at.text()) => meaning.note(at, notes),
            Reading::Literal(meaning) if self.literals.iter().any(|literal| holds(at.text(), literal)) => {
                meaning.note(at, notes)
            }
            Reading::Listing(pattern, kind) if pattern.matches(at.text()) => {
                notes.problem(found(at, kind, at.text()).quoting(at.after().take(2)), Strength::Exception)
            }
            _ => None,
        }
    }
}

impl Meaning {
    fn note(self, at: Cursor, notes: &mut Notes) -> Option<Role> {
        match self {
            Self::Failure => notes.failure(),
            Self::JobFailure => {
                notes.failure();
                notes.close(ScopeKind::Job, Ending::Failed)
            }
            Self::Success => notes.success(),
            Self::Progress => notes.progress(),
            Self::Aside => Some(Role::Context),
            Self::Problem(kind, strength) => notes.problem(found(at, kind, at.text()), strength),
        }
    }
}
