//! The traits of a line, and the weights that are shipped for them.

use super::*;
use crate::extractor::judge::Fitting;

/// Those of one line of a failed command's output.
fn traits(output: &str, log_line: u64) -> Vec<String> {
    let options = Options::default();
    let script = format!("{output} | %close command failed");
    let extractor = reading(&script, &options, |extractor| extractor.reader.judge.fitting = Fitting::Kept);
    let lead = extractor.reader.judge.candidates.leads.iter().find(|lead| lead.at.line == log_line).unwrap();
    lead.traits.iter().map(|(_, name)| name.to_string()).collect()
}

fn has(output: &str, log_line: u64, name: &str) -> bool {
    traits(output, log_line).iter().any(|own| own == name)
}

#[test]
fn a_line_has_traits_of_shape_meaning_neighbours_and_place() {
    let expected = [
        "it is indented",
        "it has a colon inside",
        "it quotes something",
        "it has a path",
        "4 to 7 words",
        "it denies something",
        "it is the first alarm after quiet lines",
        "the line above is plain",
        "the line above is indented less",
        "the line above ends in a colon",
        "the line below is plain",
        "the line below is indented more",
        "it is the first of the loudest lines",
        "1 to 2 lines of output below it",
        "up to 0 alarms above it",
    ];
    assert_eq!(traits("the tills:\n  till: cannot open the 'a/b' drawer\n    packing it\npacking it", 2), expected);
}

#[test]
fn a_neighbour_is_told_by_its_loudness() {
    for (line, saying) in [
        ("frob: warning: odd", "is a warning"),
        ("task exited with status 3", "only reports a failure"),
        ("the till cannot open", "complains"),
        ("one error was seen", "mentions an error"),
        ("frob: error: odd", "starts as an error"),
        ("frob: unknown option x", "has a known form"),
    ] {
        assert!(has(&format!("packing it | {line}"), 1, &format!("the line below {saying}")), "{line}");
    }
}

#[test]
fn a_shape_holds_for_its_lines_alone() {
    let long = |word: &str, length: usize| format!("frob {word} {}", "a".repeat(length - 8));
    let is_long = |line: String| has(&line, 1, "it is long and has options");
    assert_eq!([long("-x", 101), long("-x", 100), long("to", 101)].map(is_long), [true, false, false]);
    let is_marked = |line| has(line, 1, "it starts with a mark");
    assert_eq!(["* a till", "• a till", "a till"].map(is_marked), [true, true, false]);
    assert!(has("a b till", 1, "up to 1 words"));
}

#[test]
fn one_line_is_the_first_of_the_loudest() {
    let output = "packing it | the till cannot open | one error was seen | one error was seen";
    let is_loudest = |line| has(output, line, "it is the first of the loudest lines");
    assert_eq!([1, 2, 3, 4].map(is_loudest), [false, false, true, false]);
    assert!(has(output, 4, "up to 0 lines of output below it"));
    assert!(has("packing it", 1, "nothing in the passage alarms"));
    assert!(!has("packing it", 1, "it is the first of the loudest lines"));
}

#[test]
fn the_weights_prefer_a_line_that_says_what_is_wrong_to_one_that_counts() {
    let report = failed("2 files are missing\npacking it\nrow 'a' is missing, but the sum needs it");
    assert_eq!(lines_of(&report), [3]);
    assert_says(&top(&report).why, "fitted: it sets what is against what should be");
}

#[test]
fn looks_count_for_a_lead_that_a_rule_has_read_unless_it_is_sure_or_a_last_resort() {
    let is_fitted = |lead: &str| {
        reasons_at(&play(&format!("{lead} command-error odd | %close command failed")), 1).contains("fitted")
    };
    assert_eq!(["%lead error", "%problem error", "%lead mention"].map(is_fitted), [true, false, false]);
}
