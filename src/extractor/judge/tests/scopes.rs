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

#[test]
fn a_probe_has_two_hundred_lines_wherever_they_stand() {
    let probe = |lines| verdict(&format!("{}%open probe | {ERROR} | {}%close probe", quiet(300), quiet(lines)));
    assert_eq!([probe(197), probe(198)], [Verdict::Unknown, Verdict::Failed]);
}

#[test]
fn a_known_error_in_prose_is_a_last_resort_until_something_fails() {
    let heard = |before: &str, line: &str| {
        let report = play(&format!("{before} | %open prose | {line} | %close prose | %close job failed"));
        let losers = report.passed_over.iter().map(|lost| &lost.why);
        report
            .findings
            .iter()
            .map(|finding| &finding.why)
            .chain(losers)
            .any(|why| why.concat().contains("outside the log (-"))
    };
    assert!(heard("packing", ERROR));
    assert!(!heard("packing", "%lead error command-error odd"));
    assert!(!heard("%close command failed", ERROR));
    assert!(!heard("%open step failed a", ERROR));
    assert!(!heard("%open step failed a | %open step b | %close command retried", ERROR));
}

#[test]
fn an_error_in_the_clean_up_counts_against_itself() {
    assert_says(&top(&play(&format!("%open cleanup | {ERROR} | %close job failed"))).why, "after the build (-");
}

#[test]
fn a_job_goes_on_only_by_its_own_lines_and_by_those_of_no_job() {
    assert_eq!(verdict(&format!("#7 0.1 {ERROR} | #8 0.1 %progress")), Verdict::Failed);
    assert_eq!(verdict(&format!("#7 0.1 {ERROR} | #8 0.1 %progress | #7 0.1 %progress")), Verdict::Unknown);
    assert_eq!(verdict(&format!("#7 0.1 {ERROR} | %progress")), Verdict::Unknown);
    assert_eq!(verdict(&format!("{ERROR} | #7 0.1 %progress")), Verdict::Unknown);
}
