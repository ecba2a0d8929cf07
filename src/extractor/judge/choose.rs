//! Picks the findings from the candidates of a failed build, the best first.

use super::candidate::Candidate;
use super::reason::{Fate, LEAST_SCORE, Reason, Tier, score};
use crate::model::{Confidence, Evidence, PassedOver};
use crate::parser::{Problem, Strength};
use std::collections::{HashMap, HashSet};

const PASSED_OVER_SHOWN: usize = 5;
/// Lines so near to a guess are shown with it.
const NEIGHBOURS: u64 = 3;
const LEAD_LINES: usize = 3;
const LEAST_WEIGHT_NAMED: i32 = 8;

pub struct Chosen {
    pub findings: Vec<Problem>,
    pub passed_over: Vec<PassedOver>,
    pub next_lead: Vec<Evidence>,
}

/// `all` is in the order of the log. It is sorted once, and the rest only leaves candidates out.
pub fn choose(mut all: Vec<Candidate>) -> Chosen {
    let first_blamed = all.iter().find(|error| error.tier() == Tier::Blamed).map_or(0, |error| error.at.position);
    all.sort_by_cached_key(Candidate::rank);
    let mut taken = Taken { first_blamed, ..Taken::default() };
    let (chosen, lost): (Vec<Candidate>, Vec<Candidate>) = all.into_iter().partition(|next| taken.admits(next));
    let lead = match chosen.first() {
        Some(first) => next_lead(first, &lost),
        // The log does not show the cause, but a fault that the build seemed to survive may still be it.
        None => lost.iter().find(|lead| lead.is_exhaustion() && lead.fate != Fate::Excused),
    };
    Chosen {
        next_lead: lead
            .map(|lead| lead.finding().evidence.iter().take(LEAD_LINES).cloned().collect())
            .unwrap_or_default(),
        findings: chosen.into_iter().map(into_problem).collect(),
        passed_over: lost.iter().take(PASSED_OVER_SHOWN).map(passed_over).collect(),
    }
}

/// Beside a guess, the best line that says something else in another part of the log.
fn next_lead<'c>(first: &Candidate, lost: &'c [Candidate]) -> Option<&'c Candidate> {
    let is_another = |lead: &&Candidate| {
        lead.problem.strength > Strength::Consequence
            && lead.at.position.abs_diff(first.at.position) > NEIGHBOURS
            && lead.finding().message != first.finding().message
    };
    lost.iter().find(is_another).filter(|lead| !first.is_sure() && lead.score() >= LEAST_SCORE)
}

/// What the better candidates have explained.
#[derive(Default)]
struct Taken {
    first_blamed: u64,
    jobs_with_known_error: HashSet<u32>,
    edges: HashSet<u64>,
    /// Steps with a guess, each by how many had failed before it.
    steps: HashSet<u32>,
    /// For each step and edge whose best guess is a known error, that error's fate.
    fates: HashMap<(u32, Option<u64>), Fate>,
}

impl Taken {
    fn admits(&mut self, next: &Candidate) -> bool {
        let is_admitted = if next.is_guess() {
            self.admits_guess(next)
        } else {
            self.jobs_with_known_error.insert(next.job);
            // An unanswered error above a blamed one did not stop the build.
            next.at.position >= self.first_blamed
        };
        if is_admitted {
            self.edges.extend(next.edge_at);
        }
        is_admitted
    }

    /// Each failed edge and step gets one guess. Beside its job's known errors, only a sure one about an edge is worth showing.
    fn admits_guess(&mut self, guess: &Candidate) -> bool {
        let failure = (guess.earlier_failed_steps, guess.edge_at);
        // A known error brings those that share its fate.
        if guess.is_known() && self.fates.get(&failure) == Some(&guess.fate) {
            return true;
        }
        let has_known_error = self.jobs_with_known_error.contains(&guess.job);
        let is_wanted = match guess.edge_at {
            Some(edge) => !self.edges.contains(&edge) && (!has_known_error || guess.is_sure()),
            None => !self.steps.contains(&guess.earlier_failed_steps) && !has_known_error,
        };
        if !is_wanted || guess.score() < LEAST_SCORE {
            return false;
        }
        self.steps.insert(guess.earlier_failed_steps);
        if guess.is_known() {
            self.fates.insert(failure, guess.fate);
        }
        true
    }
}

/// The tier, each reason with its weight, and their sum.
fn why(candidate: &Candidate) -> Vec<String> {
    let is_slight = |reason: &Reason| matches!(reason, Reason::Fitted(_, weight) if weight.abs() < LEAST_WEIGHT_NAMED);
    let (slight, mut named): (Vec<Reason>, Vec<Reason>) = candidate.reasons().into_iter().partition(is_slight);
    if !slight.is_empty() {
        named.push(Reason::Fitted("slighter traits", score(slight)));
    }
    let mut why = vec![candidate.tier().describe().to_owned()];
    why.extend(named.into_iter().map(Reason::describe));
    why.push(format!("sum {}", candidate.score()));
    why
}

fn into_problem(candidate: Candidate) -> Problem {
    let confidence = if candidate.is_sure() { Confidence::High } else { Confidence::Low };
    let why = why(&candidate);
    let was_outlived = !candidate.stands() && candidate.fate != Fate::Retried;
    let mut problem = *candidate.problem;
    if was_outlived {
        problem.finding.fault = None;
    }
    problem.finding.confidence = confidence;
    problem.finding.why = why;
    problem
}

fn passed_over(candidate: &Candidate) -> PassedOver {
    let finding = candidate.finding();
    let message = match finding.symbols.first() {
        Some(symbol) => symbol.name.clone(),
        None => finding.message.clone(),
    };
    PassedOver { log_line: finding.log_line, message, rule: finding.rule.clone(), why: why(candidate) }
}
