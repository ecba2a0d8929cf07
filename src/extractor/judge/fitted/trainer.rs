//! Fits the weights: a linear model that is added to the judge's own table, with a softmax over each log's guesses.
//!
//! "No finding" is one more choice, at the least score, so the weights also learn when to say that the cause is missing.

use crate::extractor::guesses_in;
use crate::extractor::judge::reason::LEAST_SCORE;
use anyhow::{Context, Result};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

/// A candidate with so many more points is e times as likely.
const POINTS_PER_LOGIT: f64 = 10.0;
/// A trait must be seen in so many projects, so that no weight is about one project's words.
const LEAST_PROJECTS: usize = 8;
const LEAST_WEIGHT: f64 = 2.0;
const PULL_TO_ZERO: f64 = 1.2;
const ROUNDS: usize = 40;
const STEP: f64 = 0.25;
const FOLDS: u64 = 5;

/// A guess in a log, as the judge sees it without fitted weights.
pub struct Guess {
    pub log_line: u64,
    pub score: i32,
    pub traits: Vec<String>,
}

#[derive(Deserialize)]
struct Case {
    file: String,
    verdict: String,
    #[serde(default)]
    cause_lines: Vec<u64>,
    #[serde(default)]
    tags: Vec<String>,
    #[serde(default)]
    source: BTreeMap<String, serde_json::Value>,
    #[serde(default)]
    expect: BTreeMap<String, serde_json::Value>,
}

struct Choice {
    is_right: bool,
    score: f64,
    traits: Vec<usize>,
}

struct Example {
    project: String,
    /// No rule was switched off for it.
    has_all_rules: bool,
    choices: Vec<Choice>,
}

impl Case {
    /// Logs that were made for a folder count as one project.
    fn project(&self, folder: &Path) -> String {
        let tag = self.tags.iter().find(|tag| tag.starts_with("project:")).cloned();
        let source = |key: &str| Some(self.source.get(key)?.as_str()?.split('/').take(5).collect::<Vec<_>>().join("/"));
        tag.or_else(|| source("repo")).or_else(|| source("url")).unwrap_or_else(|| folder.display().to_string())
    }
}

/// Each folder has a `cases.jsonl`. Returns the text of `weights.txt`, and how it does on projects that it has not seen.
pub fn train(folders: &[impl AsRef<Path>]) -> Result<(String, String)> {
    let mut names = BTreeMap::new();
    let mut examples = Vec::new();
    for folder in folders {
        read_examples(folder.as_ref(), &mut names, &mut examples)?;
    }
    let weights = fit(&examples.iter().collect::<Vec<_>>(), names.len());
    let mut rows: Vec<(i32, &String)> = names.iter().map(|(name, index)| (weights[*index] as i32, name)).collect();
    rows.sort_by_key(|(weight, _)| -weight);
    let mut text = HEADING.to_owned();
    for (weight, name) in rows.into_iter().filter(|(weight, _)| *weight != 0) {
        writeln!(text, "{weight:+4} {name}")?;
    }
    Ok((text, cross_validate(&examples, names.len())))
}

const HEADING: &str = "\
# Points that a trait adds to a guess. Written by `cargo run --release --features trainer --example train`.
# docs/measurements.md names the labelled logs that they were fitted on, among them LogChunks (CC BY 4.0) by
# Carolin E. Brandt, Annibale Panichella, Andy Zaidman and Moritz Beller.
";

/// Each log counts twice: as it is, if a guess decides it, and as if the rules of its tools did not exist.
fn read_examples(folder: &Path, names: &mut BTreeMap<String, usize>, examples: &mut Vec<Example>) -> Result<()> {
    let list = folder.join("cases.jsonl");
    for line in std::fs::read_to_string(&list).with_context(|| list.display().to_string())?.lines() {
        let case: Case = serde_json::from_str(line)?;
        let lacks_cause = case.expect.contains_key("cause_missing");
        if case.verdict != "failed" || case.cause_lines.is_empty() && !lacks_cause {
            continue;
        }
        let log = crate::input::read_text(&folder.join(&case.file))?;
        for has_all_rules in [true, false] {
            let mut choices = Vec::new();
            for guess in guesses_in(&log, has_all_rules) {
                let number = |name| {
                    let next = names.len();
                    *names.entry(name).or_insert(next)
                };
                let traits = guess.traits.into_iter().map(number).collect();
                choices.push(Choice {
                    is_right: case.cause_lines.contains(&guess.log_line),
                    score: guess.score.into(),
                    traits,
                });
            }
            let has_right = choices.iter().any(|choice| choice.is_right);
            if !choices.is_empty() && (has_right || lacks_cause) {
                choices.push(Choice { is_right: lacks_cause, score: f64::from(LEAST_SCORE) - 0.5, traits: Vec::new() });
                examples.push(Example { project: case.project(folder), has_all_rules, choices });
            }
        }
    }
    Ok(())
}

fn points(choice: &Choice, weights: &[f64]) -> f64 {
    choice.score + choice.traits.iter().map(|index| weights[*index]).sum::<f64>()
}

/// Gradient ascent with Adagrad on the log of the chance that the choice is one of the right ones.
fn fit(examples: &[&Example], count: usize) -> Vec<f64> {
    let mut projects_with = vec![BTreeSet::new(); count];
    let mut logs_of: BTreeMap<&str, f64> = BTreeMap::new();
    for example in examples {
        *logs_of.entry(&example.project).or_default() += 1.0;
        for index in example.choices.iter().flat_map(|choice| &choice.traits) {
            projects_with[*index].insert(example.project.as_str());
        }
    }
    let (mut weights, mut squares) = (vec![0.0; count], vec![1e-6; count]);
    for _ in 0..ROUNDS {
        let mut gradient: Vec<f64> = weights.iter().map(|weight| -PULL_TO_ZERO * weight / POINTS_PER_LOGIT).collect();
        for example in examples {
            // A project's logs resemble each other.
            add_gradient(example, &weights, logs_of[example.project.as_str()].sqrt().recip(), &mut gradient);
        }
        for index in (0..count).filter(|index| projects_with[*index].len() >= LEAST_PROJECTS) {
            squares[index] += gradient[index].powi(2);
            weights[index] += POINTS_PER_LOGIT * STEP * gradient[index] / squares[index].sqrt();
        }
    }
    weights.into_iter().map(|weight| if weight.abs() < LEAST_WEIGHT { 0.0 } else { weight.round() }).collect()
}

fn add_gradient(example: &Example, weights: &[f64], share: f64, gradient: &mut [f64]) {
    let odds: Vec<f64> =
        example.choices.iter().map(|choice| (points(choice, weights) / POINTS_PER_LOGIT).exp()).collect();
    let all: f64 = odds.iter().sum();
    let right: f64 =
        odds.iter().zip(&example.choices).filter(|(_, choice)| choice.is_right).map(|(odds, _)| odds).sum();
    for (odds, choice) in odds.iter().zip(&example.choices) {
        let wanted = if choice.is_right { odds / right } else { 0.0 };
        for index in &choice.traits {
            gradient[*index] += share * (wanted - odds / all);
        }
    }
}

/// Among equals the first wins, as in the judge.
fn is_right(example: &Example, weights: &[f64]) -> bool {
    let best = example.choices.iter().rev().max_by(|a, b| points(a, weights).total_cmp(&points(b, weights)));
    best.is_some_and(|choice| choice.is_right)
}

fn cross_validate(examples: &[Example], count: usize) -> String {
    let fold_of = |example: &Example| xxhash_rust::xxh3::xxh3_64(example.project.as_bytes()) % FOLDS;
    let zeros = vec![0.0; count];
    // By whether all rules were on: the logs, and those that the table and the fitted weights get right.
    let mut tallies = [[0; 3]; 2];
    for fold in 0..FOLDS {
        let (unseen, seen): (Vec<&Example>, Vec<&Example>) =
            examples.iter().partition(|example| fold_of(example) == fold);
        let weights = fit(&seen, count);
        for example in unseen {
            let tally = &mut tallies[usize::from(example.has_all_rules)];
            tally[0] += 1;
            tally[1] += usize::from(is_right(example, &zeros));
            tally[2] += usize::from(is_right(example, &weights));
        }
    }
    let row = |label: &str, [logs, table, fitted]: [usize; 3]| {
        format!("{label}: {logs} logs, the table alone {table}, with fitted weights {fitted}\n")
    };
    row("without the tools' rules", tallies[0]) + &row("decided by a guess", tallies[1])
}
