//! The list of steps, and how each ended.

use super::*;
use Verdict::{Failed, Passed, Unknown};

fn statuses(script: &str) -> Vec<Verdict> {
    play(script).steps.iter().map(|step| step.status).collect()
}

#[test]
fn a_listed_step_is_the_one_whose_log_comes_later() {
    let report = play("%result step passed a | %result step failed b | %open listed-step b | %open step c");
    let steps: Vec<_> = report.steps.iter().map(|step| (step.number, &step.name[..], step.log_line)).collect();
    assert_eq!(steps, [(1, "a", Some(1)), (2, "b", Some(2)), (3, "c", Some(4))]);
    let report = play(&format!("%result step passed a | %result step failed b | %open listed-step b | {ERROR}"));
    assert_eq!(top(&report).steps, [2]);
}

#[test]
fn what_is_known_from_outside_comes_between_the_lines_and_concerns_every_job() {
    use crate::parser::{Ending, Event, Scope, ScopeKind, StepStart};
    let options = Options::default();
    let step = Event::Open(Scope::Step(Box::new(StepStart::named("a"))), Ending::Unknown);
    let mut extractor = reading(&format!("#7 0.1 {ERROR} | #8 0.1 packing"), &options, |early| early.tell(step));
    extractor.tell(Event::Close(ScopeKind::Command, Ending::Failed));
    extractor.tell(Event::Progress);
    let report = extractor.finish(Unknown);
    assert_eq!((&top(&report).why[0][..], report.steps[0].log_line), ("tier 1, blamed", None));
}

#[test]
fn only_a_failure_changes_the_status_of_a_step_that_has_ended() {
    assert_eq!(statuses("%open step a | %close step passed | %open step b | %close step failed"), [Passed, Failed]);
    assert_eq!(statuses("%open step a | %close step passed | %close step failed"), [Failed]);
    assert_eq!(statuses("%open step a | %close step | %close step passed"), [Passed]);
}

#[test]
fn a_log_that_passes_passes_its_open_steps_and_no_failed_one() {
    assert_eq!(statuses("%open step a | %close step failed | %open step b | %close job passed"), [Failed, Passed]);
    assert_eq!(statuses("%open step a"), [Unknown]);
}

#[test]
fn the_step_in_which_a_failed_log_stops_failed_unless_it_or_a_failed_one_has_ended() {
    assert_eq!(statuses("%open step a | %close job failed"), [Failed]);
    assert_eq!(statuses("%open step a | %close step passed | %close job failed"), [Passed]);
    assert_eq!(statuses("%open step a | %close step failed | %open step b"), [Failed, Unknown]);
}

#[test]
fn an_error_after_the_last_step_is_blamed_for_a_failed_job() {
    let after = "%open step a | %close step passed | %lead error command-error odd | %close job failed";
    assert_says(&top(&play(after)).why, "a failure is reported next");
}

#[test]
fn a_step_without_a_stated_end_is_judged_by_its_last_words() {
    let end = |output: &str| {
        let report = play(&format!("frob: cannot pack | %open step a | {output} | %close step untold | %close job"));
        (report.verdict, report.unfinished.len())
    };
    assert_eq!(end("packing"), (Passed, 0));
    assert_eq!(end("the till cannot open"), (Unknown, 1));
    assert_eq!(end("one error was seen"), (Unknown, 1));
    assert_eq!(end(&format!("{ERROR} | {}packing", quiet(3))), (Unknown, 1));
    assert_eq!(end(&format!("%lead mention command-error odd | {}packing", quiet(2))), (Failed, 0));
    assert_eq!(end("task exited with status 3"), (Failed, 0));
}

#[test]
fn the_last_lines_are_those_of_the_failed_step_and_only_stand_in_for_a_finding() {
    let last = |script: &str| play(script).last_lines.iter().map(|line| line.text.clone()).collect::<Vec<_>>().concat();
    assert!(!last("%open step a | packing | %close step failed | %open step b | sending").contains("sending"));
    assert!(last("%open step a | %open cleanup | %open step b | sending | %close step failed").contains("sending"));
    assert_eq!([last(ERROR), last("packing | %close command passed")], ["", ""]);
}

#[test]
fn a_step_that_is_only_known_to_fail_blames_its_errors() {
    let report = play(&format!("%open step failed a | {ERROR} | %open step b"));
    assert_eq!(top(&report).why[0], "tier 1, blamed");
    let report = play("%open step failed a | the till cannot open | %close step failed");
    assert_eq!(lines_of(&report), [2]);
}

#[test]
fn a_guess_about_a_later_step_is_of_a_lower_tier() {
    let step = |strength| format!("%open step a | %problem {strength} command-error {strength} | %close step failed");
    let report = play(&format!("{} | {}", step("error"), step("telling")));
    let tiers: Vec<&str> = report.findings.iter().map(|finding| &finding.why[0][..]).collect();
    assert_eq!(
        (lines_of(&report), tiers),
        (vec![2, 5], vec!["tier 3, a guess", "tier 4, a guess after a failed step"])
    );
}

#[test]
fn the_lines_above_a_clean_up_are_weighed_in_case_their_step_failed() {
    let script = format!("%open step a | the till cannot open | %open cleanup | {}%close job failed", quiet(300));
    assert_eq!(lines_of(&play(&script)), [2]);
    let after_a_pass = "%open step a | %close step passed | the till cannot open | %open cleanup | %close job failed";
    assert!(play(after_a_pass).findings.is_empty());
}

#[test]
fn a_command_of_the_clean_up_does_not_reopen_a_job_that_ran_to_its_end() {
    assert_eq!(verdict("%close job | %open cleanup | %open command"), Passed);
    assert_eq!(verdict("%close job | %open command"), Unknown);
}
