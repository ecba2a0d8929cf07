//! A pass needs proof: a log that stops while something runs is never `passed`.

use super::diagnose;
use crate::support::{Folder, fixture, report, run, run_in};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

/// Each recorded runner, with the start of the line from which on its tests are known to have passed.
const RUNNERS: &[(&str, &str)] = &[
    ("automake", "Testsuite summary"),
    ("cargo-test", "test result: "),
    ("ctest", "100% tests passed"),
    ("ctest-parallel-verbose", "100% tests passed"),
    ("go-test", "ok  \t"),
    ("gtest", "[==========] 3 tests"),
    ("lit", "Testing Time: "),
    ("meson", "Ok: "),
    ("nextest", "Summary ["),
    ("node-test", "ℹ tests"),
    ("prove", "All tests successful"),
    ("pytest", "============================== 2 passed"),
    ("unittest", "OK"),
];

const JOB_START: &str = "Current runner version: '2.320.0'\n";
const JOB_END: &str = "Post job cleanup.\nCleaning up orphan processes\n";

fn step(command: &str) -> String {
    format!("##[group]Run {command}\n{command}\nshell: /usr/bin/bash -e {{0}}\n##[endgroup]\n")
}

fn runner_log(name: &str) -> String {
    fixture(&format!("fixtures/runners/{name}.log"))
}

/// The log as it stands after each line of the runner but its closing ones.
fn cuts(name: &str, closing: &str) -> Vec<String> {
    let log = runner_log(name);
    let lines: Vec<&str> = log.split_inclusive('\n').collect();
    let first = lines.iter().position(|line| line.starts_with("[6/6]")).unwrap() + 1;
    let last = lines.iter().position(|line| line.trim_start().starts_with(closing)).unwrap();
    (first..last).map(|end| lines[..=end].concat()).collect()
}

fn verdict(log: &str) -> Value {
    diagnose(log.as_bytes())["verdict"].take()
}

fn unfinished(log: &str) -> Vec<String> {
    let list = diagnose(log.as_bytes())["unfinished"].take();
    let describe = |work: &Value| format!("{} {}", work["what"].as_str().unwrap(), work["name"].as_str().unwrap());
    list.as_array().into_iter().flatten().map(describe).collect()
}

#[test]
fn a_runner_has_passed_at_its_end_and_at_no_line_before() {
    for (name, closing) in RUNNERS {
        assert_eq!(verdict(&runner_log(name)), "passed", "{name}");
        for cut in cuts(name, closing) {
            assert_ne!(verdict(&cut), "passed", "{cut}");
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_earlier_success_speaks_for_a_run_that_is_cut_off(
        earlier in prop::collection::vec(prop::sample::select(RUNNERS), 0..3),
        (name, closing) in prop::sample::select(RUNNERS),
        cut: prop::sample::Index,
        in_a_job: bool,
    ) {
        let mut outputs: Vec<String> = earlier.iter().map(|(name, _)| runner_log(name)).collect();
        outputs.push(cut.get(&cuts(name, closing)).clone());
        let log = if in_a_job {
            outputs.iter().fold(JOB_START.to_owned(), |log, output| log + &step("./ci.sh") + output)
        } else {
            outputs.concat()
        };
        prop_assert_ne!(verdict(&log), "passed", "{}", log);
    }
}

#[test]
fn the_report_names_what_never_ended() {
    let log = "[1/1] LINK till\nStart 1: adds\nStart 2: waits\n1/2 Test #1: adds ....   Passed    0.01 sec\n";
    assert_eq!(unfinished(log), ["command ctest", "test waits"]);
    assert!(run(&[], log).out.contains("never ended test waits (line 3), ctest (line 2)"));
    assert!(run(&["--format", "markdown"], log).out.contains("test waits"));
    assert_eq!(unfinished("running 2 tests\ntest waits has been running for over 60 seconds\n")[1], "test waits");
    assert_eq!(unfinished("[1/1] LINK till\n[ RUN      ] Till.Waits\n"), ["test Till.Waits"]);
}

#[test]
fn a_job_has_passed_only_at_its_own_last_line() {
    let built = format!("{JOB_START}{}[1/1] LINK till\n", step("ninja"));
    assert_eq!(verdict(&format!("{built}{JOB_END}")), "passed");
    assert_eq!(unfinished(&built), ["job GitHub Actions"]);
    assert_eq!(verdict(&format!("{built}Post job cleanup.\n")), "unknown");
    let chatter = "working\n".repeat(30);
    assert_eq!(verdict(&format!("{built}{chatter}{built}{JOB_END}")), "unknown");
    assert_eq!(verdict(&format!("{built}{JOB_END}{built}")), "unknown");
    assert_eq!(unfinished(&format!("{}{}[1/1] LINK till\n", step("cmake ."), step("ninja"))), ["step Run ninja"]);
    assert_eq!(unfinished("Worker information\n$ ninja\n[1/1] LINK till\n"), ["job Travis CI"]);
    assert_eq!(
        verdict(
            "##[section]Starting: Linux\n##[section]Starting: Build\n[1/1] LINK till\n##[section]Finishing: Build\n"
        ),
        "unknown"
    );
    let buildbot = "ninja\n in dir /w (timeout 1200 secs)\n[1/1] LINK till\n";
    assert_eq!(verdict(&format!("{buildbot}program finished with exit code 0\n")), "passed");
    assert_eq!(unfinished(&format!("{buildbot}program finished with exit code 0\n{buildbot}")), ["command ninja"]);
}

#[test]
fn an_inner_build_is_not_the_whole() {
    let inner = "[4/9] Performing build step for 'zlib'\n[1/2] CC a.o\n[2/2] AR libz.a\n";
    assert_eq!(unfinished(inner), ["command ninja"]);
    assert_eq!(verdict(&format!("{inner}[8/9] CC till.o\n[9/9] LINK till\n")), "passed");
    assert_eq!(verdict("[100%] Built target a\n[100%] Linking C executable b\n"), "unknown");
    let in_make = "make[1]: Entering directory '/w'\n[100%] Built target a\n";
    assert_eq!(verdict(in_make), "unknown");
    assert_eq!(verdict(&format!("{in_make}make[1]: Leaving directory '/w'\n")), "passed");
}

#[test]
fn a_step_that_cannot_start_has_failed() {
    let error = "##[error]An error occurred trying to start process '/usr/bin/bash' with working directory '/w/no'. No such file or directory\n";
    let failed = report(format!("{JOB_START}{}{error}{JOB_END}", step("make")));
    assert_eq!((&failed["verdict"], &failed["findings"][0]["log_line"]), (&json!("failed"), &json!(6)));
    assert_eq!(
        verdict(&format!("{JOB_START}{}##[error]a remark of the script\n{JOB_END}", step("./notes.sh"))),
        "passed"
    );
}

#[test]
fn an_action_in_a_container_is_judged_by_its_last_words() {
    let action = "##[group]Run shop/push@v1\nwith:\n  host: h\n##[endgroup]\n\
        ##[command]/usr/bin/docker run --name a1 --workdir /github/workspace --rm a:b\n";
    for (words, wanted) in
        [("Error: no key is given", "failed"), ("cannot reach h", "unknown"), ("3 files sent", "passed")]
    {
        assert_eq!(verdict(&format!("{JOB_START}{action}{words}\n{JOB_END}")), wanted, "{words}");
    }
}

#[test]
fn xcode_decides_whether_a_script_that_printed_errors_failed() {
    let phase = "a.h:5:9: fatal error: could not build module 'Till'\n\
        Command PhaseScriptExecution emitted errors but did not return a nonzero exit code to indicate failure\n";
    assert_eq!(verdict(&format!("{phase}** BUILD SUCCEEDED **\n")), "passed");
    assert_eq!(verdict(&format!("{phase}** BUILD FAILED **\n")), "failed");
}

#[test]
fn a_test_that_never_ended_is_not_fixed() {
    let start = "[1/1] LINK till\nStart 1: adds\n1/2 Test #1: adds ....";
    let failed = format!(
        "{start}   Passed 0.1 sec\nStart 2: waits\n2/2 Test #2: waits ....***Failed 0.1 sec\n\
        50% tests passed, 1 tests failed out of 2\nTotal Test time (real) = 0.2 sec\n"
    );
    for adds in ["   Passed", "***Failed"] {
        let killed = format!("{start}{adds} 0.1 sec\nStart 2: waits\n");
        let folder = Folder::with(&[("arm-1.log", &failed), ("arm-2.log", &failed), ("arm-3.log", &killed)]);
        let causes = run_in(folder.path(""), &["--history", ".", "--format", "json"], "").json()["causes"].take();
        let states: Vec<&Value> = causes.as_array().unwrap().iter().map(|cause| &cause["state"]).collect();
        assert!(states.contains(&&json!("ongoing")) && !states.contains(&&json!("fixed")), "{causes}");
    }
}
