//! The lines above a failure that no known error explains.

use super::*;

#[test]
fn a_guess_gains_by_being_near_the_failure() {
    let why = |lines| top(&failed(&format!("sh: 1: frob: not found\n{}", quiet(lines).trim_end()))).clone();
    assert_says(&why(14).why, "right above");
    assert_eq!(why(14).confidence, Confidence::High);
    assert_says(&why(15).why, "near the failure");
    assert_eq!(why(15).confidence, Confidence::Low);
    assert_says(&why(59).why, "near the failure");
    assert!(!why(60).why.concat().contains("the failure ("));
}

#[test]
fn last_words_count_if_the_step_is_one_command_or_they_name_their_tool() {
    assert_eq!(lines_of(&actions(&[("checking\nprices differ in row 4", true)])), [4]);
    cause("bake: widget 7 is too wide", CommandError, 1);
    assert!(failed("widget 7 is too wide").findings.is_empty());
    assert!(failed("bake: widget 7 is too wide\n-- done").findings.is_empty());
}

#[test]
fn a_flood_of_vague_lines_keeps_the_best_and_the_latest() {
    let flood: String = (0..900).map(|number| format!("frob: error: widget {number}\n")).collect();
    assert_eq!(lines_of(&failed(&format!("E: Unable to locate package zip\n{flood}"))), [1]);
    assert!(lines_of(&failed(&flood))[0] > 880);
}

#[test]
fn a_guess_shows_the_lines_around_it() {
    let report = failed(&format!("{}the till cannot open\nwidget 7 is too wide\nthe drawer is missing", quiet(20)));
    let shown: Vec<u64> = top(&report).evidence.iter().map(|line| line.log_line).collect();
    assert_eq!(shown, (1..=24).collect::<Vec<_>>());
}

#[test]
fn context_is_the_lines_around_a_finding_or_a_guess() {
    use crate::extractor::Extractor;
    for line in [ERROR, "the till cannot open"] {
        let options = Options { context_lines: 1, ..Options::default() };
        let mut extractor = Extractor::new(&options);
        extractor.read(&mut format!("one\ntwo\n{line}\nfour\nfive").as_bytes()).unwrap();
        let context = extractor.finish(Verdict::Failed).findings.remove(0).context;
        assert_eq!(context.iter().map(|line| &line.text[..]).collect::<Vec<_>>(), ["two", line, "four"]);
    }
}

#[test]
fn the_letters_of_a_hash_decide_nothing() {
    let why = |hash| failed(&format!("the shelf is stocked\nbuilt from {hash}")).passed_over.remove(0).why;
    assert_eq!(why("77ab301"), why("90fe214"));
    assert!(failed("packing\nthe shelf is stocked\nbuilt from 77ab301").findings.is_empty());
}

#[test]
fn last_words_pass_over_a_line_that_only_sums_up() {
    let has_last_words = |last: &str| {
        let report = play(&format!("%open command-step a | prices differ in row 4 | {last} | %close command failed"));
        reasons_at(&report, 2).contains("last words")
    };
    assert_eq!(
        ["checked 3 files", "help at https://a.example/b", "packing it"].map(has_last_words),
        [true, true, false]
    );
    let complaint = play("%open command-step a | the till cannot open | %close command failed");
    assert!(!reasons_at(&complaint, 2).contains("last words"));
}

#[test]
fn a_line_that_a_rule_has_read_is_one_candidate() {
    let report = play("the till cannot open | frob: error: no widget | %close command failed");
    assert_eq!((lines_of(&report), report.passed_over.len(), report.passed_over[0].log_line), (vec![2], 1, 1));
}

#[test]
fn the_ten_best_lines_of_a_passage_are_kept() {
    let options = Options::default();
    let extractor = reading(&format!("{}%close command failed", quiet(30)), &options, |_| {});
    assert_eq!(extractor.reader.judge.candidates.leads.len(), 10);
}

#[test]
fn nothing_is_guessed_in_a_clean_up_or_beside_a_blamed_error() {
    for above in ["%open cleanup", ERROR] {
        let report = play(&format!("{above} | the till cannot open | %close command failed"));
        assert!(!lines_of(&report).contains(&2) && report.passed_over.is_empty(), "{above}");
    }
}

#[test]
fn a_guess_has_its_own_line_among_its_evidence() {
    let report = failed(&format!("{}frob: error: no widget", "the till cannot open\n".repeat(10)));
    assert!(top(&report).evidence.iter().any(|line| line.log_line == top(&report).log_line));
}

#[test]
fn there_is_no_context_unless_it_is_asked_for() {
    for line in [ERROR, "the till cannot open"] {
        assert!(top(&failed(line)).context.is_empty());
    }
}

#[test]
fn an_unknown_runners_odd_row_beats_a_passing_test_that_is_named_for_an_error() {
    let passing = |count| "till opens its drawer (3 ms) .... Passed\n".repeat(count);
    let rows = |count| {
        format!("{}till adds tax (9 ms) .... Wrong\ntill prints error: no paper (2 ms) .... Passed", passing(count))
    };
    assert_eq!(lines_of(&failed(&rows(5))), [6]);
    assert_eq!(lines_of(&failed(&rows(4))), [6], "four rows and one more are no table");
}

#[test]
fn the_last_try_says_more_than_giving_up() {
    let tries = [2, 1, 0].map(|left| format!("upload failed with status: 403\nretrying... ({left} retries left)\n"));
    assert_eq!(lines_of(&failed(&format!("{}error: too many retries, aborting", tries.concat()))), [5]);
}

fn job(name: &str, output: &str, end: &str) -> String {
    let lines = ["##[group]Run make", "##[endgroup]", output, end];
    lines.map(|line| format!("{name}\tBuild\t2026-01-02T03:04:05.0000000Z {line}\n")).concat()
}

#[test]
fn each_failed_job_has_a_finding_and_a_cancelled_sibling_leads_none() {
    let failed = |name, output| job(name, output, "##[error]Process completed with exit code 1.");
    let cancelled = job("mac", "packing", "##[error]The operation was canceled.");
    assert_eq!(lines_of(&scan(&(cancelled + &failed("linux", "frob: error: no widget")))), [7]);
    assert_eq!(lines_of(&scan(&(failed("docs", "frob: error: no widget") + &failed("linux", ERROR)))), [7, 3]);
}

#[test]
fn a_guess_shows_its_own_line_though_better_ones_stand_above() {
    let options = Options::default();
    let script = format!("{}packing it | packing it | %close command failed", "one error was seen\n".repeat(8));
    for lead in reading(&script, &options, |_| {}).reader.judge.candidates.leads {
        assert!(lead.finding().evidence.iter().any(|line| line.log_line == lead.at.line), "{}", lead.at.line);
    }
}

#[test]
fn a_line_that_a_rule_has_read_from_above_is_not_its_own_rival() {
    let report = failed("/w/till.js:2\nopen(null);\n^\n\nRangeError: no drawer 'b'\n    at /w/till.js:2:1");
    assert_eq!(top(&report).rule, "node/uncaught");
    assert!(report.passed_over.iter().all(|lost| lost.log_line != 5), "{report:#?}");
}
