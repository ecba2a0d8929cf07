//! Makes one finding of each failure, however often the log shows it.

use super::passages;
use crate::model::{Finding, Kind, Salience, fingerprint};
use crate::parser::Problem;
use crate::support::limits::{FAILED_EDGES, FINDINGS, USES_PER_SYMBOL};
use crate::support::pattern::pattern;
use crate::support::text::{clipped, counted, push_new};
use std::collections::HashMap;

/// The problems come best first, and a merged one keeps the place of its best mention.
pub fn merged(problems: Vec<Problem>, warnings: &mut Vec<String>) -> Vec<Finding> {
    let problems = merge_by(problems, test_names, absorb_test);
    let problems = merge_by(problems, repeat_keys, |first, later| absorb_repeat(&mut first.finding, later.finding));
    if problems.len() > FINDINGS {
        warnings
            .push(format!("{} past the limit of {FINDINGS} left out", counted(problems.len() - FINDINGS, "finding")));
    }
    problems.into_iter().take(FINDINGS).map(completed).collect()
}

/// Folds each problem into the first that shares one of its keys.
fn merge_by(
    problems: Vec<Problem>,
    keys: fn(&Problem) -> Vec<String>,
    absorb: fn(&mut Problem, Problem),
) -> Vec<Problem> {
    let mut merged: Vec<Problem> = Vec::new();
    let mut known = HashMap::new();
    for problem in problems {
        let keys = keys(&problem);
        let index = keys.iter().find_map(|key| known.get(key).copied()).unwrap_or(merged.len());
        known.extend(keys.into_iter().map(|key| (key, index)));
        match merged.get_mut(index) {
            Some(first) => absorb(first, problem),
            None => merged.push(problem),
        }
    }
    merged
}

/// Runners name a test in its result, above its output and in their summary.
fn test_names(problem: &Problem) -> Vec<String> {
    problem.finding.tests.iter().map(|test| test.name.clone()).chain(problem.alias.clone()).collect()
}

fn repeat_keys(problem: &Problem) -> Vec<String> {
    let finding = &problem.finding;
    if finding.tests.is_empty() { vec![finding.repeat_key()] } else { Vec::from_iter(problem.shared_reason.clone()) }
}

fn absorb_test(first: &mut Problem, mut later: Problem) {
    let gives_a_reason = first.is_bare && !later.is_bare;
    if first.finding.location.is_none() && (later.finding.location.is_some() || gives_a_reason) {
        // The reasons stay with the place in the order that they have earned.
        std::mem::swap(&mut first.finding.why, &mut later.finding.why);
        std::mem::swap(first, &mut later);
    }
    if first.has_short_name && !later.has_short_name {
        first.finding.tests = std::mem::take(&mut later.finding.tests);
        first.finding.rerun = later.finding.rerun.take();
        first.has_short_name = false;
    } else if later.has_short_name {
        later.finding.tests.clear();
    }
    // The output may stand at another mention than the name does.
    if first.is_bare && later.passage.len() > first.passage.len() {
        first.passage = later.passage;
    }
    absorb_repeat(&mut first.finding, later.finding);
}

fn push_all_new<T: PartialEq>(list: &mut Vec<T>, items: Vec<T>) {
    for item in items {
        push_new(list, item);
    }
}

fn absorb_repeat(first: &mut Finding, later: Finding) {
    push_all_new(&mut first.steps, later.steps);
    push_all_new(&mut first.tests, later.tests);
    if first.outputs.len() < FAILED_EDGES {
        push_all_new(&mut first.targets, later.targets);
        push_all_new(&mut first.outputs, later.outputs);
    }
    first.rerun = first.rerun.take().or(later.rerun);
    for (known, symbol) in first.symbols.iter_mut().zip(later.symbols) {
        if known.raw == symbol.raw {
            push_all_new(&mut known.referenced_from, symbol.referenced_from);
            known.referenced_from.truncate(USES_PER_SYMBOL);
        }
    }
}

/// The reason of a test that has none, if it printed one sentence and no more. Of several, any may be a greeting.
fn only_sentence(test: &Finding) -> Option<String> {
    let is_bare = !test.tests.is_empty() && test.kind == Kind::TestFailure && test.message.split(' ').count() == 1;
    let mut output = test.evidence.iter().filter(|line| is_bare && line.salience == Salience::Plain);
    let text = output.next().filter(|_| output.next().is_none())?.text.trim();
    let is_sentence = text.split(' ').filter(|word| word.chars().all(char::is_alphabetic)).count() > 1;
    let is_announcement = pattern!(r"^\W*\w+ing\b|\.\.\.$").matches(text);
    (is_sentence && !is_announcement).then(|| clipped(text, 300))
}

/// Gives the finding its fingerprint and a message that can stand alone.
fn completed(mut problem: Problem) -> Finding {
    passages::into_evidence(&mut problem);
    let mut finding = problem.finding;
    if problem.is_bare
        && let Some(sentence) = only_sentence(&finding)
    {
        finding.message = sentence;
    }
    finding.fingerprint = fingerprint(&finding);
    if let Some(symbol) = finding.symbols.first() {
        let noun = if finding.kind == Kind::DuplicateSymbol { "duplicate symbol" } else { "undefined symbol" };
        finding.message = match finding.symbols.len() {
            1 => format!("{noun} {}", clipped(&symbol.name, 300)),
            count => counted(count, noun),
        };
        if let Some(output) = finding.outputs.first() {
            finding.message += &format!(" in {output}");
        }
    } else if let Some(test) = finding.tests.first() {
        finding.message = format!("{}: {}", test.name, finding.message);
    }
    finding.steps.sort_unstable();
    finding.steps.dedup();
    finding
}
