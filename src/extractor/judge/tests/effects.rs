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
