//! Picks the findings from the candidates of a failed build, the best first.

use super::candidate::{Candidate, NEAR, RIGHT_ABOVE};
use super::candidates::Candidates;
use super::reason::{Fate, LEAST_SCORE, Reason, Tier, score};
use crate::model::{Confidence, Kind, PassedOver};
use crate::parser::{Problem, Strength};
use std::collections::BTreeMap;

const PASSED_OVER_SHOWN: usize = 5;
const LEAST_WEIGHT_NAMED: i32 = 8;

pub struct Chosen {
    pub findings: Vec<Problem>,
    pub passed_over: Vec<PassedOver>,
}

pub fn choose(candidates: Candidates) -> Chosen {
    let all = settled(candidates);
    let mut order = known_errors(&all);
    order.extend(guesses(&all, order.is_empty()));
    let mut rest: Vec<Option<Candidate>> = all.into_iter().map(Some).collect();
    let findings = order.into_iter().filter_map(|index| rest[index].take()).map(into_problem).collect();
    let mut lost: Vec<Candidate> = rest.into_iter().flatten().collect();
    lost.sort_by_cached_key(rank);
    Chosen { findings, passed_over: lost.iter().take(PASSED_OVER_SHOWN).map(passed_over).collect() }
}

/// Among equals the first wins.
fn rank(candidate: &Candidate) -> (Tier, i32, u64) {
    let score = if candidate.has(Reason::ExplainsNextError) { i32::MAX } else { candidate.score() };
    (candidate.tier(), -score, candidate.finding().log_line)
}

/// What comes after a failure that has a likely reason is probably its effect.
fn mark_effects(all: &mut [Candidate]) {
    let has_a_reason = |lead: &&Candidate| {
        !lead.is_known() && lead.fate.is_failure() && lead.is_right_above_failure() && lead.table_score() >= LEAST_SCORE
    };
    let Some(failure) = all.iter().filter(has_a_reason).filter_map(|lead| lead.failure_at).min() else { return };
    for lead in all.iter_mut().filter(|lead| !lead.is_known() && lead.at.position > failure && lead.edge_at.is_none()) {
        lead.further_reasons.push(Reason::AfterFailure);
    }
}

/// Steps that run after a failure report and upload. One that compiles or links shows that the failure was allowed.
fn mark_forgiven_steps(all: &mut [Candidate]) {
    let builds = |error: &&Candidate| {
        error.needs_earlier_steps
            && error.tier() == Tier::Blamed
            && (error.is_compilers() || !error.finding().symbols.is_empty())
    };
    let Some(last) = all.iter().rfind(builds) else { return };
    let (failed_steps, key) = (last.earlier_failed_steps, last.finding().repeat_key());
    // A step that prints the log again has the same errors.
    if all.iter().any(|error| {
        error.earlier_failed_steps < failed_steps && error.is_known() && error.finding().repeat_key() == key
    }) {
        return;
    }
    for candidate in all.iter_mut().filter(|candidate| candidate.earlier_failed_steps < failed_steps) {
        candidate.further_reasons.push(Reason::LaterStepRan);
    }
}

/// The candidates with all their reasons, in the order of the log.
pub fn settled(candidates: Candidates) -> Vec<Candidate> {
    let mut all = candidates.errors;
    all.extend(candidates.leads);
    all.sort_by_key(|candidate| candidate.at.position);
    // A CI system's own kill looks like the kernel's.
    if all.iter().any(Candidate::is_halt) {
        all.retain(|candidate| !candidate.problem.is_kill);
    }
    mark_effects(&mut all);
    mark_forgiven_steps(&mut all);
    mark_missing_products(&mut all);
    mark_explanations(&mut all);
    all
}

/// A script without `set -e` goes on after a compiler's error, and then misses what it should have made.
fn mark_missing_products(all: &mut [Candidate]) {
    let mut last_error = None;
    for candidate in all {
        if candidate.is_known() && candidate.fate == Fate::BuildWentOn {
            last_error = Some(candidate.at.position);
        } else if candidate.problem.is_absence && last_error.is_some_and(|error| candidate.at.position - error <= NEAR)
        {
            candidate.further_reasons.push(Reason::NeverBuilt);
        }
    }
}

/// A script that cannot download something says so in words that name no cause, and a generator that dies leaves a
/// header missing.
fn mark_explanations(all: &mut [Candidate]) {
    let Some(first) = all.iter().position(|error| error.tier() == Tier::Blamed) else { return };
    let kind = all[first].finding().kind;
    let explains = |lead: &Candidate| match kind {
        Kind::ConfigureError | Kind::CommandError => lead.finding().kind == Kind::Network,
        Kind::MissingHeader => {
            lead.problem.strength == Strength::Exception && lead.finding().kind == Kind::CommandError
        }
        _ => false,
    };
    let start = all[first].at.position.saturating_sub(RIGHT_ABOVE);
    let leads =
        all[..first].iter_mut().filter(|lead| lead.at.position >= start && lead.fate.is_failure() && explains(lead));
    if let Some(lead) = leads.min_by_key(|lead| -lead.table_score()) {
        lead.further_reasons.push(Reason::ExplainsNextError);
    }
}

/// An unanswered error above a blamed one did not stop the build.
fn known_errors(all: &[Candidate]) -> Vec<usize> {
    let first_blamed = all.iter().position(|error| error.tier() == Tier::Blamed).unwrap_or(0);
    let mut chosen: Vec<usize> = (first_blamed..all.len()).filter(|index| all[*index].tier() != Tier::Guess).collect();
    chosen.sort_by_cached_key(|index| rank(&all[*index]));
    chosen
}

/// The best guess for each failed edge, and for each failed step that has none with a guess.
/// Beside known errors, only a sure guess about an edge of its own is worth showing.
fn guesses(all: &[Candidate], are_alone: bool) -> Vec<usize> {
    let mut failures: BTreeMap<(u32, Option<u64>), Vec<usize>> = BTreeMap::new();
    for (index, guess) in all.iter().enumerate().filter(|(_, guess)| guess.tier() == Tier::Guess) {
        failures.entry((guess.earlier_failed_steps, guess.edge_at)).or_default().push(index);
    }
    let best: BTreeMap<_, usize> =
        failures.into_iter().filter_map(|(failure, guesses)| Some((failure, best_guess(all, &guesses)?))).collect();
    let mut chosen = Vec::new();
    for (&(step, edge), &index) in &best {
        let is_wanted = match edge {
            Some(_) if !are_alone => {
                is_sure(&all[index]) && !all.iter().any(|error| error.edge_at == edge && error.tier() == Tier::Blamed)
            }
            Some(_) => true,
            None => are_alone && best.range((step, Some(0))..(step + 1, None)).next().is_none(),
        };
        if is_wanted {
            chosen.extend(with_its_equals(all, index));
        }
    }
    chosen
}

/// The fitted weights decide only where the table's own choice is not sure. Among equals the first wins.
fn best_guess(all: &[Candidate], guesses: &[usize]) -> Option<usize> {
    let best_by = |score: fn(&Candidate) -> i32| {
        guesses
            .iter()
            .copied()
            .rev()
            .max_by_key(|index| score(&all[*index]))
            .filter(|best| score(&all[*best]) >= LEAST_SCORE)
    };
    best_by(Candidate::table_score).filter(|best| is_sure(&all[*best])).or_else(|| best_by(Candidate::score))
}

/// Retries repeat a line, and its first occurrence is the one to look at. A known error brings those that share its fate.
fn with_its_equals(all: &[Candidate], index: usize) -> Vec<usize> {
    let best = &all[index];
    let in_same_failure = |other: &usize| {
        all[*other].earlier_failed_steps == best.earlier_failed_steps && all[*other].edge_at == best.edge_at
    };
    let others = (0..all.len()).filter(in_same_failure);
    if best.is_known() {
        let mut errors: Vec<usize> =
            others.filter(|other| all[*other].is_known() && all[*other].fate == best.fate).collect();
        errors.sort_by_cached_key(|index| rank(&all[*index]));
        return errors;
    }
    others.filter(|other| all[*other].finding().message == best.finding().message).take(1).collect()
}

fn is_sure(candidate: &Candidate) -> bool {
    let stands_at_the_failure = (candidate.fate.is_failure() || candidate.fate == Fate::Undecided)
        && candidate.is_right_above_failure()
        && !candidate.has(Reason::AfterFailure)
        && !candidate.has(Reason::NeverBuilt);
    candidate.finding().confidence == Confidence::High
        && (candidate.tier() != Tier::Guess || candidate.problem.strength < Strength::Known && stands_at_the_failure)
}

fn why(candidate: &Candidate) -> Vec<String> {
    let is_slight = |reason: &Reason| matches!(reason, Reason::Fitted(_, weight) if weight.abs() < LEAST_WEIGHT_NAMED);
    let (slight, mut named): (Vec<Reason>, Vec<Reason>) = candidate.reasons().partition(is_slight);
    if !slight.is_empty() {
        named.push(Reason::Fitted("slighter traits", score(slight)));
    }
    named.into_iter().map(Reason::describe).collect()
}

fn into_problem(candidate: Candidate) -> Problem {
    let confidence = if is_sure(&candidate) { Confidence::High } else { Confidence::Low };
    let why = why(&candidate);
    let was_outlived = !candidate.fate.is_failure() && !matches!(candidate.fate, Fate::Undecided | Fate::Retried);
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
