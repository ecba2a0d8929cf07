//! A problem, where it stands in the log, and the reasons for and against it.

use super::fitted::Trait;
use super::reason::{self, Fate, Reason, Tier};
use crate::model::{Confidence, Finding, Kind, Novelty};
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
    /// Which of the log's jobs it is in.
    pub job: u32,
    /// The position of the line that opened its failed edge.
    pub edge_at: Option<u64>,
    /// The source file whose compilation printed it.
    pub unit: Option<String>,
    /// It is a lead that says why the known error right below it came about.
    pub explains_next_error: bool,
    /// It is a lead that comes after a failure which has a likely reason.
    pub follows_explained_failure: bool,
    /// The failed command printed little else.
    pub is_in_short_output: bool,
    /// They count only for a guess that is not sure.
    pub fitted_reasons: Vec<Reason>,
    /// Its passage has been weighed.
    pub is_weighed: bool,
    /// Only for the trainer, which gets them in place of their weights.
    pub traits: Vec<Trait>,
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
        let counts_as_known = (self.is_known() || self.explains_next_error) && !self.has(Reason::AlsoInPassingRun);
        match self.fate {
            _ if self.has(Reason::OtherJobFailed) => Tier::LaterGuess,
            fate if counts_as_known && fate.is_failure() => Tier::Blamed,
            Fate::Undecided if counts_as_known => Tier::Unanswered,
            _ if self.earlier_failed_steps > 0 => Tier::LaterGuess,
            _ => Tier::Guess,
        }
    }

    pub fn is_guess(&self) -> bool {
        self.tier().is_guess()
    }

    /// The lower, the better. Among equals the first wins.
    pub fn rank(&self) -> (Tier, i32, u64) {
        (self.tier(), -self.score(), self.finding().log_line)
    }

    /// Nothing says that the build survived it.
    pub fn stands(&self) -> bool {
        self.fate.is_failure() || self.fate == Fate::Undecided
    }

    /// A failed edge is a failure of its own, whatever failed before it.
    fn may_be_an_effect(&self) -> bool {
        self.follows_explained_failure && self.edge_at.is_none()
    }

    /// A guess is sure only if a rule knows its message, and it stands at the first failure.
    pub fn is_sure(&self) -> bool {
        if self.finding().confidence != Confidence::High {
            return false;
        }
        if !self.is_guess() {
            return true;
        }
        let has_other_cause = self.may_be_an_effect() || self.has(Reason::NeverBuilt);
        !self.is_known() && self.stands() && self.is_right_above_failure() && !has_other_cause
    }

    pub fn is_right_above_failure(&self) -> bool {
        self.edge_at.is_some() || self.failure_at.is_some_and(|failure| failure - self.at.position <= RIGHT_ABOVE)
    }

    fn nearness(&self) -> Option<Reason> {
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

    /// Among known errors in a failed scope the first is the best, so only a guess gains by its place or its looks.
    pub fn reasons(&self) -> Vec<Reason> {
        let mut reasons = vec![Reason::Reads(self.problem.strength), Reason::Fate(self.fate)];
        reasons.extend(&self.further_reasons);
        reasons.extend((self.finding().baseline == Some(Novelty::Existing)).then_some(Reason::FailingAlready));
        reasons.extend(self.problem.is_reported_warning.then_some(Reason::ReportedWarning));
        if self.is_guess() {
            reasons.extend(self.nearness());
            reasons.extend(self.may_be_an_effect().then_some(Reason::AfterFailure));
            reasons.extend(self.is_in_short_output.then_some(Reason::LittleElse));
            reasons.extend(if self.is_sure() { &[Reason::ReadByRule] } else { &self.fitted_reasons[..] });
        } else {
            reasons.extend(self.is_exhaustion().then_some(Reason::Exhaustion));
            reasons.extend(self.explains_next_error.then_some(Reason::ExplainsNextError));
        }
        reasons
    }

    pub fn score(&self) -> i32 {
        reason::score(self.reasons())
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
