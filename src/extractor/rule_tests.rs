//! What holds for all rules together: each is alive, and neither the prefilter nor their order changes an answer.

use super::dispatch::Rulebook;
use super::testing::{failed, scan};
use super::{Extractor, Options};
use crate::model::Verdict;
use crate::parser::Fit;
use crate::parser::example::{Example, ITS_LINE, Outcome};
use crate::support::text::flattened;
use std::collections::HashSet;
use std::path::Path;

/// Small enough that every case spans many blocks, and no multiple of a line.
const TINY_BLOCK_BYTES: usize = 97;

fn rulebook(is_reversed: bool, is_filtered: bool) -> &'static Rulebook {
    let mut rules = Rulebook::rules_by_name();
    if is_reversed {
        rules.reverse();
    }
    Box::leak(Box::new(Rulebook::new(rules, is_filtered)))
}

fn answer(log: &[u8], options: &Options, rulebook: &'static Rulebook, block_bytes: Option<usize>) -> serde_json::Value {
    answer_of_workers(log, options, rulebook, block_bytes, None)
}

fn answer_of_workers(
    log: &[u8],
    options: &Options,
    rulebook: &'static Rulebook,
    block_bytes: Option<usize>,
    workers: Option<usize>,
) -> serde_json::Value {
    let mut extractor = Extractor { workers, ..Extractor::with_rulebook(options, rulebook) };
    if let Some(bytes) = block_bytes {
        extractor.chunker.set_chunk_bytes(bytes);
    }
    extractor.read(&mut &log[..]).unwrap();
    serde_json::to_value(extractor.finish(Verdict::Unknown)).unwrap()
}

/// Every example, in a step that fails, and every log in `fixtures` or in the folder that `BUILDTRIAGE_LOGS` names.
fn logs() -> Vec<(String, Vec<u8>)> {
    let mut logs = Vec::new();
    for rule in Rulebook::rules_by_name() {
        for example in rule.examples.iter().map(|example| example.log) {
            logs.push((
                format!("{}: {example}", rule.name),
                format!("{example}\nprogram finished with exit code 1").into(),
            ));
        }
    }
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
    let folder = std::env::var_os("BUILDTRIAGE_LOGS").map_or(fixtures, Into::into);
    for entry in walkdir::WalkDir::new(folder).follow_links(true) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "log" || extension == "txt") {
            logs.push((path.display().to_string(), std::fs::read(path).unwrap()));
        }
    }
    logs
}

/// With quiet lines after the first, in the middle and before the last.
fn padded(log: &[u8], count: usize) -> Vec<u8> {
    let lines: Vec<&[u8]> = log.split_inclusive(|byte| *byte == b'\n').collect();
    let mut padded = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        if [1, lines.len() / 2, lines.len() - 1].contains(&index) {
            padded.extend((0..count).flat_map(|number| format!("packing picture {}\n", number % 7).into_bytes()));
        }
        padded.extend_from_slice(line);
    }
    padded
}

#[track_caller]
fn assert_none_differs(differs: impl Fn(&[u8]) -> bool + Sync) {
    use rayon::prelude::*;
    let names: Vec<String> = logs().into_par_iter().filter(|(_, log)| differs(log)).map(|(name, _)| name).collect();
    assert!(names.is_empty(), "{names:#?}");
}

#[test]
fn every_rule_has_a_name_of_its_own_and_literals() {
    let mut names = HashSet::new();
    for rule in Rulebook::rules_by_name() {
        assert!(names.insert(rule.name) && rule.name.contains('/'), "{}", rule.name);
        assert_eq!(rule.literals.is_empty(), rule.fit == Fit::Quotation, "{}", rule.name);
        assert!(!rule.examples.is_empty(), "{}", rule.name);
    }
}

#[test]
fn every_example_passes_the_prefilter_and_is_read_by_its_rule() {
    let options = Options::default();
    let mut dead = Vec::new();
    for rule in Rulebook::rules_by_name() {
        for example in rule.examples.iter().map(|example| example.log) {
            let mut extractor = Extractor::new(&options);
            extractor.read(&mut example.as_bytes()).unwrap();
            let acted = &extractor.reader.dispatcher.acted;
            if !acted.contains(rule.name) {
                dead.push(format!("{}: {example:?} went to {acted:?}", rule.name));
            }
        }
    }
    assert!(dead.is_empty(), "{dead:#?}");
}

fn gives_what_it_states(example: &Example) -> bool {
    let first = failed(example.log).findings.into_iter().next();
    let verdict = match example.outcome {
        Outcome::Failure => Verdict::Failed,
        Outcome::Success => Verdict::Passed,
        Outcome::Nothing => Verdict::Unknown,
        Outcome::Finding { kind, message, place } => {
            let Some(finding) = first else { return false };
            let is_a_line = example.log.lines().any(|line| flattened(line) == finding.message);
            let has_message = if message == ITS_LINE { is_a_line } else { finding.message == message };
            let own_place = finding.location.map_or(String::new(), |place| place.to_string());
            return has_message && finding.kind == kind && own_place == place;
        }
    };
    first.is_none() && scan(example.log).verdict == verdict
}

#[test]
fn every_example_gives_what_it_states() {
    let mut wrong = Vec::new();
    for rule in Rulebook::rules_by_name() {
        for example in rule.examples.iter().filter(|example| !gives_what_it_states(example)) {
            let first = failed(example.log).findings.into_iter().next();
            let first = first.map(|finding| (finding.kind, finding.message, finding.location));
            wrong.push(format!("{}: {:?} is {:?} with {first:?}", rule.name, example.log, scan(example.log).verdict));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn neither_the_prefilter_nor_the_blocks_nor_the_workers_change_an_answer() {
    let options = Options { keeps_passed_over: true, context_lines: 2, ..Options::default() };
    let unfiltered = rulebook(false, false);
    assert_none_differs(|log| {
        [log.to_vec(), padded(log, 120)].iter().any(|log| {
            let plain = answer(log, &options, unfiltered, None);
            [(TINY_BLOCK_BYTES, 2), (701, 5), (3001, 1)].into_iter().any(|(bytes, workers)| {
                plain != answer_of_workers(log, &options, Rulebook::built_in(), Some(bytes), Some(workers))
            })
        })
    });
}

#[test]
fn the_prefilter_does_not_decide_which_last_lines_are_chatter() {
    let options = Options { keeps_passed_over: true, ..Options::default() };
    for last in ["ld: warning: odd", "a.c:1: note: odd", "CC a.o", "CC error[1].o"] {
        let log = format!("+ frob\ncannot open the till\n{}", format!("{last}\n").repeat(20));
        let [filtered, plain] = [Rulebook::built_in(), rulebook(false, false)].map(|rulebook| {
            let mut extractor = Extractor::with_rulebook(&options, rulebook);
            extractor.read(&mut log.as_bytes()).unwrap();
            serde_json::to_value(extractor.finish(Verdict::Failed)).unwrap()
        });
        assert_eq!(filtered, plain, "{last}");
    }
}

#[test]
fn more_quiet_lines_change_no_answer() {
    let options = Options::default();
    let gist = |log: &[u8]| {
        let report = answer(log, &options, Rulebook::built_in(), Some(4096));
        let fields = ["kind", "message", "location", "confidence"];
        (report["verdict"].clone(), fields.map(|field| report["findings"][0][field].clone()))
    };
    // Both counts are multiples of the padding's period, so it ends in the same lines.
    assert_none_differs(|log| gist(&padded(log, 7 * 43)) != gist(&padded(log, 7 * 300)));
}

#[test]
fn the_order_of_rules_with_one_fit_changes_no_answer() {
    let options = Options::default();
    let reversed = rulebook(true, true);
    assert_none_differs(|log| {
        answer(log, &options, reversed, None) != answer(log, &options, Rulebook::built_in(), None)
    });
}

#[test]
fn a_projects_rules_are_found_with_and_without_a_literal() {
    for pattern in ["(?i)licen[cs]e has expired", r"L\d{3}"] {
        let rules = toml::from_str(&format!("[[cause]]\npattern = '{pattern}'\nkind = 'configure-error'")).unwrap();
        let options = Options { rules, ..Options::default() };
        let log = padded(b"start\nThe Licence has expired (L104)\nend\nmake: *** [all] Error 1\n", 300);
        let report = answer(&log, &options, Rulebook::built_in(), Some(TINY_BLOCK_BYTES));
        assert_eq!(report["findings"][0]["rule"], "project/cause");
        assert_eq!(report, answer(&log, &options, rulebook(false, false), None));
    }
}
