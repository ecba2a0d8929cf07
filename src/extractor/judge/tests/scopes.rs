//! Steps, retries, probes, branches and prose.

use super::*;

#[test]
fn a_retry_reaches_a_few_lines_or_the_whole_step() {
    harmless("curl: (6) Could not resolve host: a\nBuild FAILED.\nretrying in 5 seconds");
    assert_eq!(scan(&format!("Build FAILED.\n{}retrying", quiet(9))).verdict, Verdict::Failed);
    harmless(&format!("FAILED: a.o\ncc a.c\n{ERROR}\n{STOPPED}\n{}[1/1] CC a.o", quiet(20)));
}

#[test]
fn a_passed_step_keeps_what_was_blamed_in_it_as_a_last_resort() {
    let hidden = format!("{ERROR}\nmake: *** [a.o] Error 1");
    assert_eq!(actions(&[(&hidden, false), ("", false)]).verdict, Verdict::Unknown);
    let report = actions(&[(&hidden, false), ("", true)]);
    assert_says(&top(&report).why, "its step passed");
    assert!(actions(&[(ERROR, false), ("", true)]).findings.is_empty());
    assert_eq!(lines_of(&actions(&[(&hidden, false), ("frob: error: no widget", true)])), [7]);
}

#[test]
fn a_forgiven_step_fails_nothing() {
    let log = format!(
        "##[group]Run a\n##[endgroup]\n{ERROR}\n##[error]Process completed with exit code 1.\n\
            ##[end-action id=a;outcome=failure;conclusion=success]\nCleaning up orphan processes"
    );
    let report = scan(&log);
    assert_eq!((report.verdict, report.steps[0].status), (Verdict::Passed, Verdict::Passed));
}

#[test]
fn clean_up_holds_no_cause_and_is_not_where_the_log_stops() {
    let report = scan(
        "section_start:1:step_script\npacking\nsection_start:2:after_script\nERROR: late\nERROR: Job failed: exit code 1",
    );
    assert!(report.findings.is_empty());
    assert_eq!(report.last_lines.iter().map(|line| line.log_line).collect::<Vec<_>>(), [2]);
    let report = scan(&format!("section_start:2:after_script\n{ERROR}\nERROR: Job failed: exit code 1"));
    assert_says(&top(&report).why, "clean-up");
}

#[test]
fn a_probe_is_forgiven_unless_it_never_ends_or_a_tool_stops_in_it() {
    let probe = |lines| format!("checking for z...\nFAILED: a.o\ncc a.c\n{ERROR}\n{}result: no", quiet(lines));
    harmless(&probe(190));
    assert_eq!(scan(&probe(200)).verdict, Verdict::Failed);
    assert!(failed(&probe(0)).failed_edges.is_empty());
    assert_eq!(
        scan("checking for z...\nMakefile:4: *** missing separator.  Stop.\nresult: no").verdict,
        Verdict::Failed
    );
}

#[test]
fn a_reply_and_prose_are_hearsay() {
    assert_eq!(lines_of(&scan(&format!("> {ERROR}\n> make: *** [a.o] Error 1\n{OTHER_ERROR}"))), [1]);
    let prose = format!("```\npacking\n```\n{ERROR}\nBuild FAILED.");
    harmless(&prose);
    assert_eq!(scan(&format!("{prose}\n```\n{OTHER_ERROR}")).verdict, Verdict::Failed);
}

#[test]
fn only_the_failed_branch_counts() {
    let log =
        format!("#7 0.1 {ERROR}\n#7 0.2 Build FAILED.\n#7 DONE 1s\n#8 0.1 prices differ in row 4\n#9 0.1 packing");
    harmless(&log);
    let report = scan(&format!("{log}\n#8 ERROR: process \"a\" did not complete successfully: exit code: 1"));
    assert_eq!((lines_of(&report), &top(&report).steps[..]), (vec![4], &[1][..]));
}

#[test]
fn lines_without_a_prefix_belong_to_the_first_branch_that_fails() {
    let report =
        scan(&format!("[Pipeline] {{ (Build)\n{ERROR}\nFailed in branch arm\nFailed in branch mac\nFinished: FAILURE"));
    let step = report.steps.iter().find(|step| report.findings[0].steps == [step.number]).unwrap();
    assert_eq!(step.name, "Branch: arm");
}
