//! A problem, where it stands in the log, and the reasons for and against it.

use super::reason::{self, Fate, Reason, Tier};
use crate::model::{Confidence, Finding, Kind};
use crate::parser::{Channel, Cursor, Edge, Problem, Strength};
use crate::support::text::{file_name, stem};

/// An error's own notes, a stack and a summary usually fit in so many lines above the report of failure.
pub const RIGHT_ABOVE: u64 = 15;
pub const NEAR: u64 = 60;
/// A command that prints more than this after a fault of the machine did not die of it.
const OUTLIVED: u64 = 200;

#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    /// See [`Cursor::position`]. All distances are counted in these.
    pub position: u64,
    pub line: u64,
    pub channel: Option<Channel>,
    pub quote_depth: u16,
}

impl Place {
    /// Whether an event here says something of a line at `other`: a job's own lines say nothing of another job's.
    #[inline]
    pub fn concerns(self, other: Self) -> bool {
        self.channel.is_none() || other.channel.is_none() || self.channel == other.channel
    }

    #[inline]
    pub fn of(at: Cursor) -> Self {
        let line = at.line();
        Self { position: at.position(), line: line.number(), channel: line.channel(), quote_depth: line.quote_depth() }
    }
}

pub struct Candidate {
    pub problem: Box<Problem>,
    pub at: Place,
    pub fate: Fate,
    /// Reasons that do not follow from the other fields.
    pub further_reasons: Vec<Reason>,
    /// The position at which a failure was first reported after it.
    pub failure_at: Option<u64>,
    /// How many steps had failed before it. Each failed step gets a guess of its own.
    pub earlier_failed_steps: u32,
    /// The position of the line that opened its failed edge.
    pub edge_at: Option<u64>,
    /// The source file whose compilation printed it.
    pub unit: Option<String>,
    /// Its step runs only if those before it passed or were allowed to fail.
    pub needs_earlier_steps: bool,
    /// Its passage has been weighed.
    pub is_weighed: bool,
    /// Only for the trainer, which gets them in place of their weights.
    pub traits: Vec<String>,
}

impl Candidate {
    pub fn finding(&self) -> &Finding {
        &self.problem.finding
    }

    pub fn is_known(&self) -> bool {
        self.problem.is_known()
    }

    pub fn is_halt(&self) -> bool {
        self.problem.strength == Strength::Halt
    }

    pub fn is_compilers(&self) -> bool {
        matches!(self.finding().kind, Kind::CompileError | Kind::MissingHeader)
    }

    pub fn is_exhaustion(&self) -> bool {
        self.finding().kind.is_exhaustion() && self.finding().confidence == Confidence::High
    }

    fn is_fault(&self) -> bool {
        self.finding().kind.is_exhaustion() || self.finding().kind == Kind::Network
    }

    pub fn is_outlived_fault(&self, failure: u64) -> bool {
        self.is_fault() && failure - self.at.position > OUTLIVED
    }

    pub fn is_made_into(&self, output: &str) -> bool {
        self.unit.as_deref().is_some_and(|unit| file_name(output).contains(stem(unit)))
    }

    pub fn has(&self, reason: Reason) -> bool {
        self.further_reasons.contains(&reason)
    }

    pub fn tier(&self) -> Tier {
        let counts_as_known = self.is_known() || self.has(Reason::ExplainsNextError);
        match self.fate {
            _ if self.has(Reason::AlsoInPassingRun) => Tier::Guess,
            fate if counts_as_known && fate.is_failure() => Tier::Blamed,
            Fate::Undecided if counts_as_known => Tier::Unanswered,
            _ => Tier::Guess,
        }
    }

    pub fn is_right_above_failure(&self) -> bool {
        self.edge_at.is_some() || self.failure_at.is_some_and(|failure| failure - self.at.position <= RIGHT_ABOVE)
    }

    /// Among known errors in a failed scope the first is the best, so only a guess gains by being near the end.
    fn nearness(&self) -> Option<Reason> {
        if self.tier() != Tier::Guess {
            return None;
        }
        if self.is_known() {
            return self.is_fault().then_some(Reason::FaultOutlived);
        }
        if self.is_right_above_failure() {
            return Some(Reason::RightAboveFailure);
        }
        if self.failure_at? - self.at.position <= NEAR {
            return Some(Reason::NearFailure);
        }
        self.is_fault().then_some(Reason::FaultOutlived)
    }

    pub fn reasons(&self) -> impl Iterator<Item = Reason> {
        let exhaustion = (self.tier() != Tier::Guess && self.is_exhaustion()).then_some(Reason::Exhaustion);
        let own = [Reason::Reads(self.problem.strength), Reason::Fate(self.fate)];
        own.into_iter().chain(exhaustion).chain(self.nearness()).chain(self.further_reasons.iter().copied())
    }

    pub fn score(&self) -> i32 {
        reason::score(self.reasons())
    }

    /// Without the fitted weights.
    pub fn table_score(&self) -> i32 {
        reason::score(self.reasons().filter(|reason| !matches!(reason, Reason::Fitted(..))))
    }

    /// Ties it to a failed edge, unless it has one.
    pub fn name_edge(&mut self, edge: &Edge) {
        let finding = &mut self.problem.finding;
        if !finding.outputs.is_empty() {
            return;
        }
        let output = edge.facts.outputs.first();
        finding.outputs.extend(output.cloned());
        if edge.facts.target.is_some() || finding.targets.is_empty() {
            finding.targets = edge.facts.target.as_ref().or(output).cloned().into_iter().collect();
        }
    }
}
