//! What a finding keeps of the log around it.

use crate::extractor::testing::*;
use crate::model::{Finding, Salience};
use crate::support::limits::{PASSAGE_LINES, PASSAGES};

fn first(log: &str) -> Finding {
    failed(log).findings.remove(0)
}

fn texts(finding: &Finding) -> Vec<&str> {
    finding.evidence.iter().map(|line| line.text.trim()).collect()
}

/// Lines that all differ, also in their first word.
fn chatter(count: usize) -> String {
    let word =
        |number: usize| number.to_string().bytes().map(|digit| char::from(digit - b'0' + b'g')).collect::<String>();
    (0..count).map(|number| format!("{} is packed\n", word(number))).collect()
}

#[test]
fn a_failed_test_keeps_its_own_output_and_no_other() {
    let log = "1/3 Test #1: adds ....***Failed 0.1 sec\ntotal was 3\nand not 4\n    Start 2: till\n\
        2/3 Test #2: till ....***Failed 0.1 sec\nthe till is shut\n0% tests passed, 2 tests failed out of 2";
    let report = failed(log);
    assert_eq!(texts(&report.findings[0])[1..], ["total was 3", "and not 4"]);
    assert_eq!(texts(&report.findings[1])[1..], ["the till is shut"]);
}

#[test]
fn a_case_keeps_what_it_printed_before_its_result() {
    let finding = first(
        "[ RUN      ] A.a\nsecret of a\n[       OK ] A.a\n[ RUN      ] A.b\ntotal was 3\n[  FAILED  ] A.b (0 ms)",
    );
    assert_eq!(texts(&finding), ["[ RUN      ] A.b", "total was 3", "[  FAILED  ] A.b (0 ms)"]);
}

#[test]
fn interleaved_tests_keep_their_own_lines() {
    let log = "1: Test command: a\n2: Test command: b\n1: apples\n2: pears\n1/2 Test #1: a ....   Passed 0.1 sec\n\
        2/2 Test #2: b ....***Failed 0.1 sec";
    let finding = first(log);
    assert!(texts(&finding).contains(&"pears") && !texts(&finding).contains(&"apples"));
}

#[test]
fn a_long_output_keeps_its_start_its_reason_and_its_end() {
    let log = format!(
        "1/1 Test #1: a ....***Failed 0.1 sec\nfirst words\n{0}t.c:9: main: Assertion `n' failed.\nn was zero\n{0}last words\n\
            0% tests passed, 1 tests failed out of 1",
        chatter(700)
    );
    let finding = first(&log);
    assert!(["first words", "n was zero", "last words"].iter().all(|text| texts(&finding).contains(text)));
    assert!(finding.evidence.len() <= PASSAGE_LINES);
    for pair in finding.evidence.windows(2) {
        assert_eq!(pair[1].follows_gap, pair[1].log_line > pair[0].log_line + 1, "{pair:?}");
    }
}

#[test]
fn a_block_has_its_command_and_ends_where_the_build_goes_on() {
    let finding =
        first("+ pack\npacked\n+ gn gen out\nERROR at //BUILD.gn:1:2: Undefined identifier\nis it set?\n+ frob");
    assert_eq!(texts(&finding), ["+ gn gen out", "ERROR at //BUILD.gn:1:2: Undefined identifier", "is it set?"]);
}

#[test]
fn a_block_is_kept_although_much_follows_it() {
    let finding = first(&format!(
        "CMake Error at a.cmake:3 (message):\n  no till\nCall Stack (most recent call first):\n  CMakeLists.txt:9 (include)\n{}",
        chatter(2000)
    ));
    assert!(texts(&finding).contains(&"CMakeLists.txt:9 (include)"));
}

#[test]
fn a_compile_error_keeps_its_notes_and_nothing_else() {
    let finding = first(
        "cc -c a.c\na.c:3:1: error: 'n' is ambiguous\na.h:1:5: note: candidate found\nb.c:2:1: warning: unused 'm'\ncc -c c.c",
    );
    assert_eq!(texts(&finding), ["a.c:3:1: error: 'n' is ambiguous", "a.h:1:5: note: candidate found"]);
}

#[test]
fn the_projects_frames_tell_more_than_the_librarys() {
    let log = "Traceback (most recent call last):\n  File \"gen.py\", line 3, in f\n    load(n)\n  \
        File \"/usr/lib/python3.11/json.py\", line 9, in load\n    raise Bad()\nValueError: no till";
    let salience = |text: &str| first(log).evidence.iter().find(|line| line.text.contains(text)).unwrap().salience;
    assert_eq!(["gen.py", "json.py", "raise Bad"].map(salience), [Salience::Telling, Salience::Noise, Salience::Noise]);
}

#[test]
fn only_the_first_findings_have_whole_passages() {
    let log: String =
        (0..2 * PASSAGES).map(|line| format!("a.c:{line}:1: error: no n{line}\na.h:1:1: help: add it\n")).collect();
    let report = failed(&log.replace("a.h:1:1: help", "  help"));
    assert_eq!(report.findings.iter().filter(|finding| finding.evidence.len() > 1).count(), PASSAGES);
}

#[test]
fn a_guess_comes_with_the_next_lead_and_the_end() {
    let report = failed(&format!("frob: error: no widget\n{0}bake: error: no oven\n{0}giving up", chatter(5)));
    let mut leads = [report.findings[0].log_line, report.next_lead[0].log_line];
    leads.sort_unstable();
    assert_eq!(leads, [1, 7]);
    assert!(report.last_lines.iter().any(|line| line.text == "giving up"));
    let sure = failed("a.c:1:1: error: no n\nfrob: error: no widget");
    assert!(sure.next_lead.is_empty() && sure.last_lines.is_empty());
}

#[test]
fn a_diff_keeps_its_marks() {
    let finding = first(
        "1/1 Test #1: a ....***Failed 0.1 sec\n1c1\n< total=2\n---\n> total=3\n0% tests passed, 1 tests failed out of 1",
    );
    assert!(texts(&finding).contains(&"> total=3"), "{finding:#?}");
}
