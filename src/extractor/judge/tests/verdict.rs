//! Whether the build failed.

use super::*;

#[test]
fn an_error_that_nothing_follows_fails_the_log_and_one_that_the_build_survives_does_not() {
    let report = scan(&format!("{ERROR}\n{}", quiet(50)));
    assert_eq!((report.verdict, top(&report).confidence), (Verdict::Failed, Confidence::High));
    harmless(&format!("{ERROR}\n[2/9] CC b.o"));
}

#[test]
fn the_verdict_is_the_systems_then_the_tools_then_the_errors() {
    let verdict = |log: &str| scan(log).verdict;
    assert_eq!(verdict("Finished: FAILURE\nFinished: SUCCESS"), Verdict::Failed);
    assert_eq!(verdict("Build FAILED.\nFinished: SUCCESS"), Verdict::Passed);
    assert_eq!(verdict("Build FAILED.\nBuild succeeded."), Verdict::Failed);
    assert_eq!(verdict(&format!("Build succeeded.\n{}", "-- Installing: /opt/till\n".repeat(39))), Verdict::Passed);
    assert_eq!(verdict(&format!("Build succeeded.\n{}", "-- Installing: /opt/till\n".repeat(40))), Verdict::Unknown);
    assert_eq!(verdict("Build succeeded.\n+ frob"), Verdict::Unknown);
    assert_eq!(verdict("INFO:2026-01-02T03:04:05Z:root:building"), Verdict::Failed);
    assert_eq!(verdict(&format!("frob: error: no widget\n{}", quiet(3))), Verdict::Failed);
    assert_eq!(verdict(&format!("frob: error: no widget\n{}", quiet(4))), Verdict::Unknown);
    assert_eq!(verdict(&format!("not ok 1 adds\n{}", quiet(10))), Verdict::Failed);
}

#[test]
fn an_unknown_driver_fails_the_log_whatever_is_uploaded_after_it() {
    let log = "the till cannot open\n[driver] task exited with status 3\n";
    for ending in [String::new(), quiet(12), quiet(100) + &"sending a part\n".repeat(100)] {
        assert_eq!(lines_of(&scan(&format!("{log}{ending}"))), [1]);
    }
    assert_eq!(scan(&format!("{log}{}", quiet(11))).verdict, Verdict::Unknown);
    assert_eq!(scan(&format!("{log}+ frob")).verdict, Verdict::Unknown);
}

#[test]
fn a_success_proves_nothing_once_more_work_or_a_diagnostic_follows() {
    assert_eq!(super::verdict("%close command passed"), Verdict::Passed);
    for later in ["%progress", "%open test-work T | %result test-work T", "%lead mention command-error odd"] {
        assert_eq!(
            super::verdict(&format!("%close command passed | {later} | -- Installing: /opt/till")),
            Verdict::Unknown,
            "{later}"
        );
    }
}

#[test]
fn a_test_that_recovers_clears_no_other_failure() {
    let recovers = "%open program failed P | %result program retried P";
    assert_eq!(super::verdict(recovers), Verdict::Unknown);
    assert_eq!(super::verdict(&format!("%result edge failed a | {recovers}")), Verdict::Failed);
}
