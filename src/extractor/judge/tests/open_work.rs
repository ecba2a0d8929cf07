//! What has started and not ended.

use super::*;

fn unfinished(script: &str) -> Vec<String> {
    play(script).unfinished.into_iter().map(|work| work.name).collect()
}

#[test]
fn a_job_that_is_announced_on_several_lines_is_one_job() {
    let jobs = |lines| unfinished(&format!("{}%open job-work A | {}%open job-work B", quiet(30), quiet(lines)));
    assert_eq!(jobs(18), ["A"]);
    assert_eq!(jobs(19), ["A", "B"]);
    assert_eq!(unfinished("%open test-work A | %open test-work B | %open job-work C"), ["A", "B", "C"]);
}

#[test]
fn the_oldest_test_makes_room_or_else_the_latest_work() {
    let many = |what: &str| (1..=256).map(|number| format!(" | packing | %open {what} {number}")).collect::<String>();
    assert_eq!(unfinished(&format!("%open command-work C{}", many("test-work")))[..2], ["C", "2"]);
    assert_eq!(unfinished(&format!("%open command-work C{}", many("command-work")))[254..], ["254", "256"]);
}

#[test]
fn a_closing_line_ends_the_work_of_its_kind_name_and_job() {
    let open = "%open test-work A | %open test-work B | %open command-work A";
    assert_eq!(unfinished(&format!("{open} | %result test-work A")), ["B", "A"]);
    assert_eq!(unfinished("#7 0.1 %open test-work A | #8 0.1 %result test-work A"), ["A"]);
}

#[test]
fn a_runner_that_ends_accounts_for_its_own_tests_alone() {
    let script = "%open test-work Earlier | #7 0.1 %open command-work C | #7 0.1 %open command-work Inner | \
        #7 0.1 %open test-work Own | #8 0.1 %open test-work Other | #7 0.1 %result command-work C";
    assert_eq!(unfinished(script), ["Earlier", "Inner", "Other"]);
}

#[test]
fn only_the_latest_job_ends_and_only_a_pass_ends_its_work() {
    let open = format!("%open job-work A | {}%open job-work B | %open test-work T", quiet(20));
    assert_eq!(unfinished(&format!("{open} | %close job failed")), ["A", "T"]);
    assert_eq!(unfinished(&format!("{open} | %close job passed")), ["A"]);
}

#[test]
fn a_step_or_a_branch_that_passes_ends_what_it_ran() {
    let step = "%open test-work Earlier | %open step s | %open job-work J | %open test-work T | %close step passed";
    assert_eq!(unfinished(step), ["Earlier", "J"]);
    assert_eq!(unfinished("#7 0.1 %open test-work A | #8 0.1 %open test-work B | %result branch passed 7"), ["B"]);
}

#[test]
fn what_a_test_starts_is_its_own_affair_and_what_another_job_starts_is_not() {
    assert!(unfinished("%open program failed P | %open command-work C").is_empty());
    assert!(unfinished("1: Test command: till | 1: %open command-work C").is_empty());
    assert_eq!(unfinished("#7 0.1 %open program failed P | #8 0.1 %open command-work C"), ["C"]);
}

#[test]
fn a_stop_names_the_test_that_was_running() {
    let report = play("%open test-work T | %open command-work C | %problem halt timeout late");
    assert_eq!(top(&report).hints, ["T was running at the time"]);
}

#[test]
fn a_case_that_never_ends_stands_at_its_start() {
    let report = play("%close command passed | %open case C | %progress");
    assert_eq!((report.verdict, report.unfinished[0].log_line), (Verdict::Unknown, 2));
}

#[test]
fn a_step_is_unfinished_if_its_system_would_have_shown_its_end() {
    let second = "%open needy-step a | %close step passed | %open needy-step b";
    assert_eq!(unfinished(&format!("{second} | %close command passed")), ["b"]);
    assert_eq!(verdict(&format!("{second} | %close command passed")), Verdict::Unknown);
    assert!(unfinished(&format!("{second} | %close step passed")).is_empty());
    assert!(unfinished(&format!("{second} | %close command failed")).is_empty());
    assert_eq!(verdict("%open needy-step a | %close command passed"), Verdict::Passed);
}
