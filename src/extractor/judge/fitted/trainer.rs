//! Fits the weights: a linear model that is added to the judge's own table, with a softmax over each log's guesses.
//!
//! "No finding" is one more choice, at the least score, so the weights also learn when to say that the cause is missing.

use super::traits::{Class, Trait};
use crate::extractor::guesses_in;
use crate::extractor::judge::reason::{LEAST_SCORE, Tier};
use crate::extractor::judge::{Candidate, Judge, Unclaimed};
use crate::model::Verdict;
use crate::parser::Cursor;
use anyhow::{Context, Result};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A candidate with so many more points is e times as likely.
const POINTS_PER_LOGIT: f64 = 10.0;
/// A trait must be seen in so many projects, so that no weight is about one project's habits.
const LEAST_PROJECTS: usize = 8;
const LEAST_WEIGHT: f64 = 2.0;
const PULL_TO_ZERO: f64 = 0.5;
const ROUNDS: usize = 40;
const STEP: f64 = 0.25;
const FOLDS: u64 = 5;
/// One split of the projects into folds is too noisy to tell whether a class of traits wins.
const SPLITS: u64 = 5;

/// A guess in a log, as the judge sees it without fitted weights.
pub struct Guess {
    pub log_line: u64,
    pub score: i32,
    pub tier: Tier,
    pub traits: Vec<Trait>,
}

impl Judge {
    /// The guesses of a failed log, unless a known error decides it.
    pub fn into_guesses(mut self, last: Option<Cursor>, unclaimed: &mut dyn Unclaimed) -> Vec<Guess> {
        self.end_log(Verdict::Failed, last, unclaimed);
        if self.candidates.has_standing_error() {
            return Vec::new();
        }
        let guess = |lead: Candidate| Guess {
            log_line: lead.finding().log_line,
            score: lead.score(),
            tier: lead.tier(),
            traits: if lead.is_sure() { Vec::new() } else { lead.traits },
        };
        self.candidates.into_list().into_iter().map(guess).collect()
    }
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
    tier: Tier,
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
    let classes: Vec<Class> = {
        let mut by_number: Vec<_> = names.iter().map(|((class, _), number)| (*number, *class)).collect();
        by_number.sort_unstable();
        by_number.into_iter().map(|(_, class)| class).collect()
    };
    let weights = fit(&examples.iter().collect::<Vec<_>>(), &vec![true; names.len()]);
    let mut rows: Vec<_> = names.iter().map(|((_, name), number)| (weights[*number] as i32, name)).collect();
    rows.sort_by_key(|(weight, _)| -weight);
    let mut text = HEADING.to_owned();
    for (weight, name) in rows.into_iter().filter(|(weight, _)| *weight != 0) {
        writeln!(text, "{weight:+4} {name}")?;
    }
    let mut figures = cross_validate("the table alone", &examples, &vec![false; names.len()]);
    figures += &cross_validate("all traits", &examples, &vec![true; names.len()]);
    for left_out in BTreeSet::from_iter(&classes) {
        let is_used: Vec<bool> = classes.iter().map(|class| class != left_out).collect();
        figures += &cross_validate(&format!("without {left_out:?}"), &examples, &is_used);
    }
    Ok((text, figures))
}

const HEADING: &str = "\
# Points that a trait adds to a guess. Written by `cargo run --release --features trainer --example train`.
# docs/measurements.md names the labelled logs that they were fitted on, among them LogChunks (CC BY 4.0) by
# Carolin E. Brandt, Annibale Panichella, Andy Zaidman and Moritz Beller.
";

/// Each log counts twice: as it is, if a guess decides it, and as if the rules of its tools did not exist.
fn read_examples(folder: &Path, names: &mut BTreeMap<Trait, usize>, examples: &mut Vec<Example>) -> Result<()> {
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
                    tier: guess.tier,
                    score: guess.score.into(),
                    traits,
                });
            }
            let has_right = choices.iter().any(|choice| choice.is_right);
            if !choices.is_empty() && (has_right || lacks_cause) {
                let score = f64::from(LEAST_SCORE) - 0.5;
                choices.push(Choice { is_right: lacks_cause, tier: Tier::LaterGuess, score, traits: Vec::new() });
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
fn fit(examples: &[&Example], is_used: &[bool]) -> Vec<f64> {
    let count = is_used.len();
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
        for index in (0..count).filter(|index| is_used[*index] && projects_with[*index].len() >= LEAST_PROJECTS) {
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

/// The judge's order: the tier, the sum, and among equals the first.
fn is_right(example: &Example, weights: &[f64]) -> bool {
    let offered = example.choices.iter().filter(|choice| points(choice, weights) >= f64::from(LEAST_SCORE));
    let best = offered.min_by_key(|choice| (choice.tier, -points(choice, weights) as i64));
    best.or(example.choices.last()).is_some_and(|choice| choice.is_right)
}

fn cross_validate(label: &str, examples: &[Example], is_used: &[bool]) -> String {
    // By whether all rules were on: the logs that are right, and all.
    let mut tallies = [(0, 0); 2];
    for (split, fold) in (0..SPLITS).flat_map(|split| (0..FOLDS).map(move |fold| (split, fold))) {
        let fold_of = |example: &Example| xxh3_64_with_seed(example.project.as_bytes(), split) % FOLDS;
        let (unseen, seen): (Vec<&Example>, Vec<&Example>) =
            examples.iter().partition(|example| fold_of(example) == fold);
        let weights = fit(&seen, is_used);
        for example in unseen {
            let (right, all) = &mut tallies[usize::from(example.has_all_rules)];
            *right += u64::from(is_right(example, &weights));
            *all += 1;
        }
    }
    let [bare, guessed] = tallies.map(|(right, all)| format!("{:.1}/{}", right as f64 / SPLITS as f64, all / SPLITS));
    format!("{label}: {guessed} where a guess decides, {bare} without the tools' rules\n")
}
