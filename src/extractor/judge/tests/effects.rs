//! What one candidate says of another.

use super::*;

#[test]
fn what_follows_an_explained_failure_is_its_effect() {
    let report = failed("frob: error: no widget\nmake: *** [all] Error 1\nsh: 1: upload: not found");
    assert_eq!(lines_of(&report), [1]);
    assert_says(&report.passed_over[0].why, "after another failure");
}

#[test]
fn a_failed_download_explains_a_configure_error_right_below_but_no_compile_error() {
    let download = "curl: (6) Could not resolve host: a\n";
    let configure = "CMake Error at a.cmake:3 (message):\n  No archive";
    assert_eq!(lines_of(&failed(&format!("{download}{configure}"))), [1, 2]);
    assert_eq!(lines_of(&failed(&format!("{download}{}{configure}", quiet(15)))), [17]);
    assert_eq!(lines_of(&failed(&format!("{download}+ cmake .\n{configure}"))), [3]);
    assert_eq!(lines_of(&failed(&format!("{download}{ERROR}"))), [2]);
}

#[test]
fn a_stop_is_one_finding_and_its_kill_is_not_about_memory() {
    let log = "make: *** [a.o] Killed\ncommand interrupted, attempting to kill\ncommand timed out: 9 seconds elapsed\nremoteFailed: lost";
    let report = scan(log);
    assert_eq!((lines_of(&report), top(&report).kind, report.passed_over.len()), (vec![3], Timeout, 0));
    let report = scan("[ RUN      ] Cart.Adds\ncommand timed out: 9 seconds elapsed");
    assert_eq!(top(&report).hints, ["Cart.Adds was running at the time"]);
}

#[test]
fn a_fault_that_the_command_outlived_explains_little() {
    let log = |lines| format!("curl: (6) Could not resolve host: a\n{}frob: error: no widget", quiet(lines));
    cause(&log(50), Network, 1);
    cause(&log(70), CommandError, 72);
    let log = |lines| format!("cache: error: out of memory\n{}frob: error: no widget", quiet(lines));
    cause(&log(190), OutOfMemory, 1);
    cause(&log(210), CommandError, 212);
    assert_eq!(lines_of(&scan(&format!("ld.lld: error: out of memory\n{}", quiet(210)))), [1]);
}

#[test]
fn a_failed_step_was_allowed_if_a_later_one_compiles() {
    assert_eq!(lines_of(&actions(&[(ERROR, true), (OTHER_ERROR, true)])), [7, 3]);
    assert_eq!(lines_of(&actions(&[(ERROR, true), ("ninja: error: loading 'build.ninja'", true)])), [3, 7]);
    assert_eq!(lines_of(&actions(&[(&format!("{ERROR}\n{OTHER_ERROR}"), true), (OTHER_ERROR, true)]))[0], 3);
}

#[test]
fn a_missing_program_yields_to_the_error_that_kept_it_from_being_built() {
    let log = |lines| format!("{ERROR}\n+ ./till\n{}sh: 4: ./till: not found", quiet(lines));
    cause(&log(50), CompileError, 1);
    cause(&log(60), CommandError, 63);
}

#[test]
fn a_generator_that_dies_explains_a_missing_header() {
    let traceback = "  File \"gen.py\", line 3, in f\nKeyError: 'n'\n";
    cause(&format!("{traceback}a.c:1:1: fatal error: gen.h: No such file or directory"), CommandError, 2);
    cause(&format!("{traceback}{ERROR}"), CompileError, 3);
}

#[test]
fn a_timeout_that_explains_a_cancellation_keeps_the_running_test() {
    let report = scan(
        "[ RUN      ] Till.Waits\nThe operation was canceled.\nThe job has exceeded the maximum execution time of 1h",
    );
    assert_eq!(report.findings[0].hints, ["Till.Waits was running at the time"]);
}

#[test]
fn only_a_likely_reason_at_a_failure_makes_what_follows_its_effect() {
    let is_effect = |above: &str| {
        let script = format!("{above} | %problem telling command-error late | %close command failed");
        let report = play(&script);
        let line = script.replace(" | ", "\n").lines().count() as u64 - 1;
        reasons_at(&report, line).contains("after another failure")
    };
    let (lead, fails) = ("%problem error command-error odd", "%close command failed");
    assert!(is_effect(&format!("{lead} | {fails}")));
    assert!(!is_effect(&format!("packing it | {fails}")));
    assert!(!is_effect(&format!("{lead} | {}{fails}", "%close probe\n".repeat(20))));
    assert!(!is_effect(&format!("%problem telling command-error odd | %progress | {fails}")));
    assert!(!is_effect(&format!("{lead} | {fails} | %close command retried")));
    assert!(!is_effect(&format!("#7 0.1 {lead} | #7 0.1 {fails} | %result branch passed 7")));
}

#[test]
fn an_effect_or_what_was_never_built_is_not_sure() {
    let effect = "%lead error command-error odd | %close command failed | %problem telling command-error late";
    assert!(!reasons_at(&play(&format!("{effect} | %close command failed")), 3).contains("a rule knows"));
    let report = play(&format!("{ERROR} | %progress | %problem telling command-error absent | %close command failed"));
    assert!(!reasons_at(&report, 3).contains("a rule knows"));
}

#[test]
fn what_is_missing_yields_only_to_an_error_above_it_that_could_have_made_it() {
    let absence = |above: &str, strength: &str| {
        let report = play(&format!("{above} | %problem {strength} command-error absent | %close command failed"));
        reasons_at(&report, above.split(" | ").count() as u64 + 1)
    };
    assert!(absence("%lead specific command-error odd", "error").contains("did not make (-"));
    for (above, strength) in [
        ("%lead error command-error odd", "error"),
        ("%lead specific command-error absent", "error"),
        ("%lead specific command-error odd | %progress", "error"),
        ("%lead specific command-error odd", "known"),
        (ERROR, "error"),
    ] {
        assert!(!absence(above, strength).contains("what it misses"), "{above}");
    }
    let above_the_error =
        "frob: a: No such file or directory | %lead specific command-error odd | %close command failed";
    assert!(!reasons_at(&play(above_the_error), 1).contains("what it misses"));
}

#[test]
fn a_lead_explains_only_the_first_error_that_stands() {
    let (download, error) = ("%problem telling network down", "%problem known configure-error odd");
    let explains = |script: String, line| {
        reasons_at(&play(&format!("{script} | %close command failed")), line).contains("explains")
    };
    assert!(explains(format!("{ERROR} | %progress | {download} | {error}"), 3));
    assert!(!explains(format!("{ERROR} | {download} | {error}"), 2));
    assert!(!explains(format!("{download} | %lead error command-error odd"), 1));
    assert!(!explains("%lead error command-error odd | %problem known missing-header gen.h".to_owned(), 1));
}

#[test]
fn a_fault_is_outlived_after_two_hundred_lines() {
    let tier = |lines| {
        let script = format!("{}%problem known out-of-memory odd | {}%close command failed", quiet(300), quiet(lines));
        reasons_at(&play(&script), 301)
    };
    assert!(tier(199).starts_with("tier 1") && tier(200).starts_with("tier 3"));
}

#[test]
fn a_fault_that_was_tried_again_is_still_a_fault() {
    let report = play("%problem telling network down | %close command retried | %close command failed");
    assert!(top(&report).fault.is_some());
    assert_says(&top(&report).why, "tried again (-");
}

#[test]
fn a_stop_fails_the_log_and_only_a_first_timeout_replaces_it() {
    let stops = |first, second| {
        let report = play(&format!("{ERROR} | %problem halt {first} a | %problem halt {second} b"));
        lines_of(&report)
    };
    assert_eq!([stops("worker-lost", "worker-lost"), stops("timeout", "timeout")], [[1, 2], [1, 2]]);
    assert_eq!(verdict("%open step a | %problem halt timeout late | %close step passed"), Verdict::Failed);
}
