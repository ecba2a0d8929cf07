//! The order of the findings, and the reasons that they give for it.

use super::*;
use crate::extractor::judge::reason::LEAST_SCORE;

#[test]
fn the_winner_and_the_losers_have_their_reasons() {
    let report = scan(&format!("{ERROR}\n+ cc b.c\n{OTHER_ERROR}\n{EXIT_1}"));
    assert_eq!(top(&report).rule, "compiler/error");
    assert_eq!(
        top(&report).why,
        ["tier 1, blamed", "a known tool's error (+100)", "a failure is reported next (+20)", "sum 120"]
    );
    assert_eq!((lines_of(&report), report.passed_over[0].log_line), (vec![3], 1));
    assert_says(&report.passed_over[0].why, "the build went on after it (-");
}

#[test]
fn the_first_error_of_each_compilation_comes_before_its_later_ones() {
    let report = failed(&format!("{ERROR}\na.h:5:1: error: no type 'u'\n{OTHER_ERROR}"));
    assert_eq!(lines_of(&report), [1, 3, 2]);
    let again = scan(&format!(
        "FAILED: x/a.o\ncc\n{ERROR}\nFAILED: y/a.o\ncc\na.c:9:1: error: other\n{OTHER_ERROR}\n{STOPPED}"
    ));
    assert_eq!(lines_of(&again), [3, 6, 7]);
}

#[test]
fn a_full_disk_comes_first_and_once() {
    let log = format!("{ERROR}\ncp: error writing 'a': No space left on device\nar: b: No space left on device");
    assert_eq!(lines_of(&failed(&log)), [2, 1]);
}

#[test]
fn survived_errors_are_a_guess_when_nothing_else_explains_a_failure() {
    let report = scan(&format!("{ERROR}\n{OTHER_ERROR}\n+ frob\n{EXIT_1}"));
    assert_eq!((lines_of(&report), top(&report).confidence), (vec![1, 2], Confidence::Low));
}

#[test]
fn each_failed_edge_gets_a_guess_and_beside_known_errors_only_a_sure_one() {
    let edge = |name: &str, output: &str| format!("FAILED: {name}.inc\nsh {name}.sh\n{output}\n");
    let vague = edge("a", "frob: error: no widget");
    let sure = edge("b", "sh: 1: frob: not found");
    assert_eq!(lines_of(&scan(&format!("{vague}{sure}{STOPPED}\nerror: late"))), [6, 3]);
    assert_eq!(lines_of(&scan(&format!("{vague}{sure}{}{STOPPED}", edge("c", ERROR)))), [9, 6]);
    assert_eq!(lines_of(&scan(&edge("c", &format!("sh: 1: frob: not found\n{ERROR}")))), [4]);
}

#[test]
fn each_failed_step_gets_a_guess_and_a_later_pass_clears_neither() {
    let report =
        actions(&[("frob: error: no widget", true), ("sh: 1: zap: not found", true), ("fine", false), ("", false)]);
    assert_eq!(lines_of(&report), [3, 7]);
    assert_eq!(report.findings[1].steps, [2]);
}

#[test]
fn a_line_of_a_passing_run_is_no_cause_unless_its_edge_failed() {
    use crate::extractor::Extractor;
    let lines_with_baseline = |log: &str| {
        let passing = ["/w/7/cache: error: 12 entries are stale", ERROR].map(crate::extractor::passing_run::key_of);
        let options = Options { passing_lines: std::sync::Arc::new(passing.into()), ..Options::default() };
        let mut extractor = Extractor::new(&options);
        extractor.read(&mut log.as_bytes()).unwrap();
        lines_of(&extractor.finish(Verdict::Failed))
    };
    assert_eq!(
        lines_with_baseline(&format!("/w/8/cache: error: 3 entries are stale\n{ERROR}\nfrob: cannot open the till")),
        [3]
    );
    assert_eq!(lines_with_baseline(&format!("FAILED: a.o\ncc a.c\n{ERROR}")), [3]);
}

/// The tier, and the sum of the printed weights, which the printed sum must equal. The lower, the better.
fn printed_rank(why: &[String]) -> (u8, i32) {
    let [tier, reasons @ .., sum] = why else { panic!("{why:?}") };
    let weight = |reason: &String| reason.rsplit_once('(').unwrap().1.trim_end_matches(')').parse::<i32>().unwrap();
    let total: i32 = reasons.iter().map(weight).sum();
    assert_eq!(*sum, format!("sum {total}"));
    (tier["tier ".len()..][..1].parse().unwrap(), -total)
}

#[test]
fn the_printed_reasons_add_up_to_the_order_in_every_fixture() {
    let fixtures = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
    let mut pairs = 0;
    for folder in ["real", "written", "misleading"] {
        for entry in fixtures.join(folder).read_dir().unwrap() {
            let path = entry.unwrap().path();
            let report = scan(&String::from_utf8_lossy(&std::fs::read(&path).unwrap()));
            let findings: Vec<_> =
                report.findings.iter().map(|found| (printed_rank(&found.why), found.log_line)).collect();
            let losers: Vec<_> =
                report.passed_over.iter().map(|lost| (printed_rank(&lost.why), lost.log_line)).collect();
            // A test that is named several times stands at the line of its most telling mention.
            let has_tests = report.findings.iter().any(|finding| !finding.tests.is_empty());
            let is_sorted = if has_tests { findings.is_sorted_by_key(|(rank, _)| rank) } else { findings.is_sorted() };
            assert!(is_sorted && losers.is_sorted(), "{path:?}: {findings:?} {losers:?}");
            for (rank, _) in losers.iter().filter(|((_, sum), _)| -sum >= LEAST_SCORE) {
                assert!(findings[0].0 <= *rank, "{path:?}: {findings:?} {losers:?}");
            }
            pairs += (findings.len() + losers.len()).saturating_sub(1);
        }
    }
    assert!(pairs > 100, "{pairs}");
}

#[test]
fn an_unanswered_error_above_a_blamed_one_is_passed_over_and_one_below_it_is_not() {
    let report = play(&format!(
        "%problem known command-error odd | %open edge a | {ERROR} | %close edge | {OTHER_ERROR} | %open step b"
    ));
    assert_eq!(top(&report).log_line, 3);
    let after_a_step = |errors: &str| play(&format!("%close step failed | {errors}"));
    let report = after_a_step(&format!("{ERROR} | %open program failed P | %close program | {OTHER_ERROR}"));
    assert_eq!((lines_of(&report), report.passed_over[0].log_line), (vec![3, 5], 2));
    assert!(reasons_at(&after_a_step(&format!("%lead error command-error odd | {ERROR}")), 2).starts_with("tier 4"));
}

#[test]
fn a_line_of_a_passing_run_keeps_its_words_and_loses_its_marks() {
    use crate::extractor::passing_run::key_of;
    assert_eq!(key_of("[till]: 3 stale"), key_of("till 12 stale!"));
    assert_ne!(key_of("till: stale"), key_of("till: fresh"));
}
