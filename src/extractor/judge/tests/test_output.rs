//! What a test prints.

use super::*;

#[test]
fn a_test_shows_the_most_telling_thing_that_it_printed() {
    let message =
        |output: &str| top(&scan(&format!("1/1 Test #1: cart ....***Failed    0.01 sec\n{output}"))).message.clone();
    assert_eq!(message("packing\nthe till cannot open"), "cart: the till cannot open");
    assert_eq!(message(&format!("frob: error: no widget\n{ERROR}\n{OTHER_ERROR}")), "cart: no name 'n'");
    assert_eq!(message(&format!("{ERROR}\nLLVM ERROR: no room")), "cart: LLVM ERROR: no room");
    assert_eq!(message(&format!("{ERROR}\nt.cpp(5): error: in \"adds\": n is 2")), "cart: n is 2");
    assert_eq!(message(&format!("+ make\n[1/1] CC a.o\nmake: *** [a.o] Error 1\n{ERROR}")), "cart: no name 'n'");
    cause("1/1 Test #1: cart ....***Failed    0.01 sec\nLLVM ERROR: x\ncp: a: No space left on device", OutOfDisk, 3);
}

fn messages(script: &str) -> Vec<String> {
    play(script).findings.into_iter().map(|finding| finding.message).collect()
}

#[test]
fn a_crash_is_more_telling_than_an_error_only_if_it_is_known() {
    let script = "%open program failed P | %lead telling command-error first | %lead telling compiler-crash second";
    assert_eq!(messages(script), ["P: first"]);
}

#[test]
fn a_timeout_keeps_its_message_unless_the_output_tells_of_one() {
    let message = |kind| messages(&format!("%open timed-out-program failed P | %problem known {kind} odd"));
    assert_eq!([message("command-error"), message("timeout")], [["P: late"], ["P: odd"]]);
}

#[test]
fn a_case_that_never_ends_has_failed_if_it_printed_a_known_error_or_its_program_failed() {
    let reading = |strength| {
        let script = format!("%open case C | %problem {strength} command-error odd | %close job failed");
        top(&play(&script)).why[1].clone()
    };
    let readings = ["a known tool's error (+100)", "it names a cause outright (+85)", "it mentions an error (+40)"];
    assert_eq!(["known", "specific", "error"].map(reading), readings);
    assert_eq!(test_names(top(&play("%open program failed P | %open case C"))), ["P", "C"]);
}

#[test]
fn a_result_names_the_running_case_and_takes_its_vague_output() {
    assert_eq!(messages("%open case C | the till cannot open | %result case failed D"), ["D: the till cannot open"]);
}

#[test]
fn vague_output_is_a_reason_only_for_the_last_command_of_a_test_that_has_no_better() {
    let program = "%open program failed P";
    assert_eq!(messages(&format!("{program} | the till cannot open | %open test-command passed")), ["P: failed"]);
    assert_eq!(messages(&format!("{program} | frob: unknown option x | %lead error command-error odd")), ["P: odd"]);
    assert_eq!(
        messages(&format!("{program} | one error was seen | %lead consequence command-error odd")),
        ["P: one error was seen"]
    );
    assert_eq!(
        messages(&format!("{program} | echo the till cannot open\n+ the till cannot open"))[0],
        "P: echo the till cannot open"
    );
}

#[test]
fn what_follows_the_end_of_a_program_is_not_its_output() {
    assert_eq!(lines_of(&play(&format!("%open program failed P | %close program | {ERROR}"))), [1, 3]);
    assert!(play("the till cannot open | %close case passed | %close command failed").findings.is_empty());
}

#[test]
fn a_program_hides_the_failures_of_its_own_commands_and_another_jobs_do_not_end_it() {
    let script = format!("%open program failed P | %close command failed | {ERROR}");
    assert_eq!(messages(&script), ["P: no name 'n'"]);
    let jobs = format!("#7 0.1 %open program failed P | #8 0.1 %open edge a | #8 0.1 {OTHER_ERROR} | #7 0.1 {ERROR}");
    assert_eq!(messages(&jobs), ["P: no name 'n'", "no type 't'"]);
}

#[test]
fn interleaved_tests_each_keep_their_own_output() {
    let interleaved = |lines: &str| {
        play(&format!("1: Test command: till | {lines} | %result test-branch failed 1 | %open program failed P"))
    };
    let report =
        interleaved("2: one error was seen | 1: the till cannot open | 1: %close command failed | 1: %open edge a");
    assert_eq!((&top(&report).message[..], report.failed_edges.len()), ("P: the till cannot open", 0));
    let report = interleaved("1: %open program failed Inner | 1: %close program");
    assert_eq!((report.findings.len(), test_names(top(&report))), (1, vec!["P", "Inner"]));
}

#[test]
fn the_only_sentence_of_a_test_is_its_reason() {
    let reason = |output: &str| {
        let log = format!(
            "1/1 Test #1: till ....***Failed    0.01 sec\n{output}\n\n0% tests passed, 1 tests failed out of 1"
        );
        crate::extractor::testing::failed(&log).findings[0].reason().to_owned()
    };
    assert_eq!(reason("the sum is one cent short"), "the sum is one cent short");
    assert_eq!(reason("Opening the till"), "failed");
    assert_eq!(reason("the till is open\nthe till is shut"), "failed");
}

#[test]
fn a_line_that_a_rule_has_claimed_is_no_vague_output() {
    assert_eq!(messages("%open program failed P | %close probe the till cannot open | packing"), ["P: failed"]);
}

#[test]
fn a_failed_command_ends_a_case_that_is_in_no_program() {
    assert_eq!(super::verdict("%open case C | %close command failed"), Verdict::Failed);
}

#[test]
fn what_an_interleaved_test_runs_is_not_the_builds() {
    assert_eq!(super::verdict(&format!("1: Test command: till | {ERROR} | 1: %progress")), Verdict::Failed);
    let inner = "1: Test command: till | 1: %open case failed A | 1: %open program failed B";
    let report = play(&format!("{inner} | %result test-branch failed 1 | %open program failed P"));
    assert_eq!(test_names(top(&report)), ["P", "A", "B"]);
}
