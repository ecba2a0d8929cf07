//! One test for each mechanism of the judge. Where a mechanism has a reach, both sides of it are tried.

use crate::extractor::testing::*;
use crate::model::Kind::*;
use crate::model::{Confidence, Finding, Report, Verdict};

const ERROR: &str = "a.c:1:1: error: no name 'n'";
const OTHER_ERROR: &str = "b.c:2:2: error: no type 't'";
const STOPPED: &str = "ninja: build stopped: subcommand failed.";
const EXIT_1: &str = "program finished with exit code 1";

fn quiet(count: usize) -> String {
    "packing a picture\n".repeat(count)
}

#[track_caller]
fn assert_says(why: &[String], words: &str) {
    assert!(why.iter().any(|reason| reason.contains(words)), "no {words:?} in {why:?}");
}

fn top(report: &Report) -> &Finding {
    &report.findings[0]
}

fn actions(steps: &[(&str, bool)]) -> Report {
    let mut log = String::new();
    for (output, has_failed) in steps {
        log += &format!("##[group]Run a\n##[endgroup]\n{output}\n");
        if *has_failed {
            log += "##[error]Process completed with exit code 1.\n";
        }
    }
    scan(&log)
}

#[test]
fn the_winner_and_the_losers_have_their_reasons() {
    let report = scan(&format!("{ERROR}\n+ cc b.c\n{OTHER_ERROR}\n{EXIT_1}"));
    assert_eq!(top(&report).rule, "compiler/error");
    assert_eq!(top(&report).why, ["a known tool's error (+100)", "a failure is reported next (+20)"]);
    assert_eq!((lines_of(&report), report.passed_over[0].log_line), (vec![3], 1));
    assert_says(&report.passed_over[0].why, "the build went on after it (-");
}

#[test]
fn the_first_error_of_each_compilation_comes_before_its_later_ones() {
    let report = failed(&format!("{ERROR}\na.h:5:1: error: no type 'u'\n{OTHER_ERROR}"));
    assert_eq!(lines_of(&report), [1, 3, 2]);
    let again = scan(&format!(
        "FAILED: x/a.o\ncc\n{ERROR}\nFAILED: y/a.o\ncc\na.c:9:1: error: other\n{OTHER_ERROR}\n{STOPPED}"
    ));
    assert_eq!(lines_of(&again), [3, 6, 7]);
}

#[test]
fn a_full_disk_comes_first_and_once() {
    let log = format!("{ERROR}\ncp: error writing 'a': No space left on device\nar: b: No space left on device");
    assert_eq!(lines_of(&failed(&log)), [2, 1]);
}

#[test]
fn an_error_that_nothing_follows_fails_the_log_and_one_that_the_build_survives_does_not() {
    let report = scan(&format!("{ERROR}\n{}", quiet(50)));
    assert_eq!((report.verdict, top(&report).confidence), (Verdict::Failed, Confidence::High));
    harmless(&format!("{ERROR}\n[2/9] CC b.o"));
}

#[test]
fn survived_errors_are_a_guess_when_nothing_else_explains_a_failure() {
    let report = scan(&format!("{ERROR}\n{OTHER_ERROR}\n+ frob\n{EXIT_1}"));
    assert_eq!((lines_of(&report), top(&report).confidence), (vec![1, 2], Confidence::Low));
}

#[test]
fn make_names_the_compilation_that_failed() {
    let report = scan(&format!("{ERROR}\n{OTHER_ERROR}\nmake[1]: *** [b.o] Error 1\nmake: *** [all] Error 2"));
    assert_eq!((lines_of(&report), &top(&report).outputs[..]), (vec![2], &["b.o".to_owned()][..]));
    assert_says(&report.passed_over[0].why, "names other commands");
    let both = scan(&format!("{ERROR}\n{OTHER_ERROR}\nmake: *** [b.o] Error 1\nmake: *** [a.o] Error 1"));
    assert_eq!(both.findings.iter().map(|finding| &finding.outputs[0][..]).collect::<Vec<_>>(), ["a.o", "b.o"]);
}

#[test]
fn a_recipe_takes_an_error_that_names_no_file_if_it_is_recent() {
    let log = |lines| format!("ld: cannot find -lz\n[ 50%] Built target b\n{}make: *** [till] Error 1", quiet(lines));
    assert_eq!(top(&scan(&log(30))).outputs, ["till"]);
    assert_eq!(top(&scan(&log(45))).confidence, Confidence::Low);
}

#[test]
fn a_recipe_that_makes_no_object_takes_any_open_error() {
    assert_eq!(top(&scan(&format!("{ERROR}\nmake: *** [check] Error 1"))).outputs, ["check"]);
    assert!(top(&scan(&format!("{ERROR}\nmake: *** [other.o] Error 1"))).outputs.is_empty());
}

#[test]
fn an_excuse_covers_the_lines_above_it_but_not_a_parallel_jobs_error() {
    let ignored = "make: [Makefile:6: tidy] Error 1 (ignored)";
    harmless(&format!("{ERROR}\n{}{ignored}", quiet(6)));
    assert_eq!(scan(&format!("{ERROR}\n{}{ignored}", quiet(9))).verdict, Verdict::Failed);
    harmless(&format!("{ERROR}\n{}make: [Makefile:6: a.o] Error 1 (ignored)", quiet(20)));
    cause(&format!("{ERROR}\n{ignored}\nmake: *** [Makefile:5: a.o] Error 1"), CompileError, 1);
    assert!(failed(&format!("frob: error: no widget\n{ignored}")).findings.is_empty());
}

#[test]
fn a_silent_failure_is_not_blamed_on_a_survived_error() {
    for log in [
        format!("[1/3] GEN probe\n{ERROR}\n[2/3] GEN a.inc\nFAILED: a.inc\nsh gen.sh\n{STOPPED}"),
        "probe.c:1:1: error: meant\nprobe.c failed as expected\nmake: *** [Makefile:5: x.inc] Error 3".to_owned(),
    ] {
        let report = scan(&log);
        assert!(report.verdict == Verdict::Failed && report.findings.is_empty(), "{log}");
    }
}

#[test]
fn an_edge_without_output_takes_what_is_above_it() {
    let report = scan(&format!("[1/2] Testing\n{ERROR}\nFAILED: check.stamp\nsh check.sh\n{STOPPED}"));
    assert_eq!(top(&report).outputs, ["check.stamp"]);
    let with_output = scan(&format!("[1/2] CC\n{ERROR}\nFAILED: b.o\ncc b.c\n{OTHER_ERROR}\n{STOPPED}"));
    assert_eq!(lines_of(&with_output), [5]);
}

#[test]
fn any_output_of_a_failed_edge_is_a_guess_unless_a_compiler_is_talking() {
    let report = scan(&format!("FAILED: a.inc\nsh gen.sh\nrow 4 is short\nwrote 0 rows\n{STOPPED}"));
    assert_eq!((lines_of(&report), top(&report).confidence), (vec![3], Confidence::Low));
    let cut_short = scan("FAILED: a.o\ncc a.c\nIn file included from a.c:1:\na.h:1:1: warning: odd\nthe rest is lost");
    assert!(cut_short.findings.is_empty());
}

#[test]
fn each_failed_edge_gets_a_guess_and_beside_known_errors_only_a_sure_one() {
    let edge = |name: &str, output: &str| format!("FAILED: {name}.inc\nsh {name}.sh\n{output}\n");
    let vague = edge("a", "frob: error: no widget");
    let sure = edge("b", "sh: 1: frob: not found");
    assert_eq!(lines_of(&scan(&format!("{vague}{sure}{STOPPED}\nerror: late"))), [3, 6]);
    assert_eq!(lines_of(&scan(&format!("{vague}{sure}{}{STOPPED}", edge("c", ERROR)))), [9, 6]);
    assert_eq!(lines_of(&scan(&edge("c", &format!("sh: 1: frob: not found\n{ERROR}")))), [4]);
}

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
fn what_follows_an_explained_failure_is_its_effect() {
    let report = failed("frob: error: no widget\nmake: *** [all] Error 1\nsh: 1: upload: not found");
    assert_eq!(lines_of(&report), [1]);
    assert_says(&report.passed_over[0].why, "after another failure");
}

#[test]
fn a_repeated_line_is_shown_where_it_first_stands() {
    let line = "frob: error: no widget\n";
    assert_eq!(lines_of(&failed(&format!("{line}{}{line}", quiet(70)))), [1]);
}

#[test]
fn last_words_count_if_the_step_is_one_command_or_they_name_their_tool() {
    assert_eq!(lines_of(&actions(&[("checking\nprices differ in row 4", true)])), [4]);
    cause("bake: widget 7 is too wide", CommandError, 1);
    assert!(failed("widget 7 is too wide").findings.is_empty());
    assert!(failed("bake: widget 7 is too wide\n-- done").findings.is_empty());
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
fn each_failed_step_gets_a_guess_and_a_later_pass_clears_neither() {
    let report =
        actions(&[("frob: error: no widget", true), ("sh: 1: zap: not found", true), ("fine", false), ("", false)]);
    assert_eq!(lines_of(&report), [3, 7]);
    assert_eq!(report.findings[1].steps, [2]);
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
fn a_stop_is_one_finding_and_its_kill_is_not_about_memory() {
    let log = "make: *** [a.o] Killed\ncommand interrupted, attempting to kill\ncommand timed out: 9 seconds elapsed\nremoteFailed: lost";
    let report = scan(log);
    assert_eq!((lines_of(&report), top(&report).kind, report.passed_over.len()), (vec![3], Timeout, 0));
    let report = scan("[ RUN      ] Cart.Adds\ncommand timed out: 9 seconds elapsed");
    assert_eq!(top(&report).hints, ["Cart.Adds was running at the time"]);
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
    let log = format!("#7 0.1 {ERROR}\n#7 0.2 Build FAILED.\n#7 DONE 1s\n#8 0.1 row 4 is short\n#9 0.1 packing");
    harmless(&log);
    let report = scan(&format!("{log}\n#8 ERROR: process \"a\" did not complete successfully: exit code: 1"));
    assert_eq!((lines_of(&report), &top(&report).steps[..]), (vec![4], &[1][..]));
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
fn one_error_in_several_edges_and_steps_is_one_finding() {
    let edge = |output: &str| format!("FAILED: {output}\ncc\n{ERROR}\n{STOPPED}");
    let report = actions(&[(&edge("x/a.o"), true), (&edge("y/a.o"), true), (&edge("y/a.o"), true)]);
    assert_eq!((report.findings.len(), report.failed_edges.len()), (1, 2));
    assert_eq!((&top(&report).steps[..], top(&report).outputs.len()), (&[1, 2, 3][..], 2));
}

#[test]
fn the_symbols_of_one_link_are_one_finding() {
    let undefined = |file: &str, name: &str| format!("{file}:(.text+0x1): undefined reference to `{name}'\n");
    let link = [undefined("a.c", "f"), undefined("b.c", "f"), undefined("b.c", "g")].concat();
    let report = scan(&format!("{link}make: *** [till] Error 1\n{}make: *** [shop] Error 1", undefined("c.c", "h")));
    let messages: Vec<&str> = report.findings.iter().map(|finding| &finding.message[..]).collect();
    assert_eq!(messages, ["2 undefined symbols in till", "undefined symbol h in shop"]);
    assert_eq!(top(&report).symbols[0].referenced_from, ["a.c", "b.c"]);
}

#[test]
fn tests_that_stop_at_one_assertion_are_one_finding() {
    let test = |name: &str| {
        format!("******************** TEST 'S :: {name}' FAILED ********************\nLLVM ERROR: no room\n")
    };
    assert_eq!(test_names(top(&scan(&[test("a.ll"), test("b.ll")].concat()))), ["S :: a.ll", "S :: b.ll"]);
}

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

#[test]
fn a_flood_of_vague_lines_keeps_the_best_and_the_latest() {
    let flood: String = (0..900).map(|number| format!("frob: error: widget {number}\n")).collect();
    assert_eq!(lines_of(&failed(&format!("E: Unable to locate package zip\n{flood}"))), [1]);
    assert!(lines_of(&failed(&flood))[0] > 880);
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
fn an_unknown_driver_fails_the_log_whatever_is_uploaded_after_it() {
    let log = "the till cannot open\n[driver] task exited with status 3\n";
    for ending in [String::new(), quiet(12), quiet(100) + &"sending a part\n".repeat(100)] {
        assert_eq!(lines_of(&scan(&format!("{log}{ending}"))), [1]);
    }
    assert_eq!(scan(&format!("{log}{}", quiet(11))).verdict, Verdict::Unknown);
    assert_eq!(scan(&format!("{log}+ frob")).verdict, Verdict::Unknown);
}

#[test]
fn a_guess_shows_the_lines_around_it() {
    let report = failed(&format!("{}the till cannot open\nwidget 7 is too wide\nthe drawer is missing", quiet(20)));
    let shown: Vec<u64> = top(&report).evidence.iter().map(|line| line.log_line).collect();
    assert_eq!(shown, (16..=23).collect::<Vec<_>>());
}

#[test]
fn a_line_of_a_passing_run_is_no_cause_unless_its_edge_failed() {
    use crate::extractor::{Extractor, Options};
    let lines_with_baseline = |log: &str| {
        let passing = ["/w/7/cache: error: 12 entries are stale", ERROR].map(super::passing_run::key_of);
        let options = Options { passing_lines: std::sync::Arc::new(passing.into()), ..Options::default() };
        let mut extractor = Extractor::new(&options);
        extractor.read(&mut log.as_bytes()).unwrap();
        lines_of(&extractor.finish(Verdict::Failed))
    };
    assert_eq!(
        lines_with_baseline(&format!("/w/8/cache: error: 3 entries are stale\n{ERROR}\nfrob: cannot open the till")),
        [3]
    );
    assert_eq!(lines_with_baseline(&format!("FAILED: a.o\ncc a.c\n{ERROR}")), [3]);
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
fn context_is_the_lines_around_a_finding_or_a_guess() {
    use crate::extractor::{Extractor, Options};
    for line in [ERROR, "the till cannot open"] {
        let options = Options { context_lines: 1, ..Options::default() };
        let mut extractor = Extractor::new(&options);
        extractor.read(&mut format!("one\ntwo\n{line}\nfour\nfive").as_bytes()).unwrap();
        let context = extractor.finish(Verdict::Failed).findings.remove(0).context;
        assert_eq!(context.iter().map(|line| &line.text[..]).collect::<Vec<_>>(), ["two", line, "four"]);
    }
}

#[test]
fn lines_without_a_prefix_belong_to_the_first_branch_that_fails() {
    let report =
        scan(&format!("[Pipeline] {{ (Build)\n{ERROR}\nFailed in branch arm\nFailed in branch mac\nFinished: FAILURE"));
    let step = report.steps.iter().find(|step| report.findings[0].steps == [step.number]).unwrap();
    assert_eq!(step.name, "Branch: arm");
}

#[test]
fn a_timeout_that_explains_a_cancellation_keeps_the_running_test() {
    let report = scan(
        "[ RUN      ] Till.Waits\nThe operation was canceled.\nThe job has exceeded the maximum execution time of 1h",
    );
    assert_eq!(report.findings[0].hints, ["Till.Waits was running at the time"]);
}
