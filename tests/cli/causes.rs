//! One mistake is shown as one cause, and two mistakes as two.

use crate::support::*;
use serde_json::json;

const FAILED: &str = "program finished with exit code 1\n";

#[track_caller]
fn cause(log: &str) -> String {
    top(format!("{log}\n{FAILED}"))["cause_id"].as_str().unwrap().to_owned()
}

/// What lit prints for tests that each fail with one line.
fn lit_run(failures: &[(&str, &str)], passed: usize) -> String {
    let (stars, failed) = ("*".repeat(20), failures.len());
    let mut log = String::new();
    for (number, (test, line)) in (1..).zip(failures) {
        log += &format!("FAIL: Shop :: {test} ({number} of {})\n", failed + passed);
        log += &format!("{stars} TEST 'Shop :: {test}' FAILED {stars}\nExit Code: 1\n{line}\n{stars}\n");
    }
    log + &format!("\nTesting Time: 0.1s\n  Unsupported: 2\n  Passed: {passed}\n  Failed: {failed}\n")
}

#[test]
fn each_tool_s_words_for_one_mistake_give_one_cause() {
    let mistakes = [
        [
            "a.cc:3:1: error: ‘bake’ was not declared in this scope; did you mean ‘take’?",
            "lib/b.cc:9:2: error: use of undeclared identifier 'bake'",
            r"C:\w\c.cc(7): error C3861: 'bake': identifier not found",
        ],
        [
            "a.cc:3:1: error: ‘const class shop::Cart<int>’ has no member named ‘bake’",
            "b.cc:9:2: error: no member named 'bake' in 'shop::Cart<long>'",
            "c.cc(7): error C2039: 'bake': is not a member of 'shop::Cart<int>'",
        ],
        [
            "a.cc:3:1: error: too few arguments to function ‘int bake(int, bool)’",
            "b.cc:9:2: error: no matching function for call to 'bake'",
            "c.cc(7): error C2660: 'bake': function does not take 1 arguments",
        ],
        [
            "a.cc:(.text+0xa): undefined reference to `shop::bake(char const*)'",
            "ld.lld: error: undefined symbol: shop::bake(char const*)",
            "c.obj : error LNK2019: unresolved external symbol \"int __cdecl shop::bake(char const *)\" \
                (?bake@shop@@YAHPEBD@Z) referenced in function main",
        ],
        [
            "a.cc:3:1: error: use nullptr [modernize-use-nullptr,-warnings-as-errors]",
            "a.cc:4:1: error: use nullptr [modernize-use-nullptr,-warnings-as-errors]",
            "b.cc:9:2: error: use nullptr here too [modernize-use-nullptr,-warnings-as-errors]",
        ],
    ];
    let mut seen = std::collections::HashSet::new();
    for logs in mistakes {
        let causes = logs.map(cause);
        assert!(causes.iter().all(|cause| *cause == causes[0]), "{logs:?}: {causes:?}");
        assert!(seen.insert(causes[0].clone()), "{logs:?}");
    }
}

#[test]
fn one_vague_wording_may_be_two_mistakes() {
    let mismatch =
        |test| lit_run(&[(test, &format!("{test}:2:8: error: CHECK: expected string not found in input"))], 0);
    let pairs = [
        ["arm/a.c:3:1: error: expected ';'".to_owned(), "x86/a.c:3:1: error: expected ';'".to_owned()],
        ["a.c:3:1: error: expected ';'".to_owned(), "a.c:8:1: error: expected ';'".to_owned()],
        ["a.c:3:1: error: 'i' undeclared".to_owned(), "b.c:3:1: error: 'i' undeclared".to_owned()],
        ["Cart", "Till"].map(|owner| format!("a.cc:3:1: error: no member named 'size' in '{owner}'")),
        ["cart", "till"].map(|test| format!("1/2 Test #1: {test} ......***Failed    0.01 sec")),
        ["a.ll", "b.ll"].map(mismatch),
    ];
    for [first, second] in pairs {
        assert_ne!(cause(&first), cause(&second), "{first}");
    }
}

#[test]
fn people_see_one_cause_and_programs_every_finding() {
    let error = |file| format!("{file}:3:1: error: use of undeclared identifier 'bake'\n");
    let log = ["a.cc", "b.cc", "c.cc"].map(error).concat() + FAILED;
    assert_eq!(items(&report(&log)["findings"]).len(), 3);
    for format in ["text", "markdown", "github"] {
        let out = run(&["--format", format], &log).out;
        assert_has(out.replace('`', ""), "2 more places: b.cc:3:1, c.cc:3:1");
        assert!(!out.contains("more finding") && out.matches("ompile error").count() == 1, "{out}");
    }
    assert_eq!(run(&["--all"], &log).out.matches("compile error").count(), 3);

    let fresh = run(&["--format", "json"], &log).json();
    let mut stored = fresh.clone();
    for finding in stored["reports"][0]["findings"].as_array_mut().unwrap() {
        finding.as_object_mut().unwrap().remove("cause_id");
    }
    assert_has(run(&[], stored.to_string()).err, "has no cause_id");
    stored["schema"] = json!(1);
    assert_eq!(run(&["--format", "json"], stored.to_string()).json(), fresh);
    assert_has(run(&[], stored.to_string()).out, "2 more places");
}

#[test]
fn many_failed_tests_are_counted_by_reason_and_folder() {
    let failures = [
        ("cart/a.ll", "opt: a.ll:2:1: error: expected type"),
        ("cart/b.ll", "opt: b.ll:7:1: error: expected type"),
        ("till/c.ll", "opt: c.ll:4:1: error: unknown attribute"),
    ];
    let out = run(&[], lit_run(&failures, 5)).out;
    for wanted in ["3 of 8 failed", "2 × expected type", "2 in cart/, 1 in till/", "1 more test: Shop :: cart/b.ll"] {
        assert_has(&out, wanted);
    }
}

#[test]
fn each_runner_s_summary_is_counted() {
    let ctest = |failed, total| {
        format!("0% tests passed, {failed} tests failed out of {total}\nTotal Test time (real) = 1 sec\n")
    };
    let gtest = "[==========] 6 tests from 1 test suite ran. (0 ms total)\n[  PASSED  ] 3 tests.\n\
        [  SKIPPED ] 1 test, listed below:\n[  SKIPPED ] A.b\n[  FAILED  ] 2 tests, listed below:\n";
    let summaries = [
        ctest(2, 5),
        format!("{gtest}{gtest}{}", ctest(2, 5)),
        ctest(3, 5) + &ctest(2, 3),
        gtest.to_owned(),
        "[==========] 5 tests from 1 test suite ran. (0 ms total)\n[  PASSED  ] 3 tests.\n".to_owned(),
        "Ok:   2\nExpected Fail: 1\nFail:  1\nUnexpected Pass: 0\nSkipped: 4\nTimeout: 1\n".to_owned(),
        "=== 1 failed, 3 passed, 2 skipped, 4 warnings, 1 error in 61.20s (0:01:01) ===\n".to_owned(),
        "=== short test summary info ===\nFAILED a.py::b\nFAILED a.py::c\n2 failed, 3 passed in 0.12s\n".to_owned(),
        "test result: ok. 3 passed; 0 failed; 1 ignored\ntest result: FAILED. 0 passed; 2 failed; 0 ignored\n"
            .to_owned(),
    ];
    for summary in summaries {
        assert_eq!(report(&summary)["test_count"], json!({"failed": 2, "total": 5}), "{summary}");
    }
}

#[test]
fn a_pass_without_a_test_says_so() {
    let no_test = "[==========] 0 tests from 0 test suites ran. (0 ms total)\n[  PASSED  ] 0 tests.\n";
    let all_skipped = "Testing Time: 0.01s\n\nTotal Discovered Tests: 2\n  Unsupported: 2 (100.00%)\n";
    for log in [no_test, all_skipped] {
        assert_has(run(&[], log).out, "PASSED  but nothing was tested");
    }
    assert!(!run(&[], no_test.replace(" 0 ", " 2 ") + no_test).out.contains("nothing"));
}

#[test]
fn no_path_or_template_crowds_out_the_message() {
    let folder = "/srv/workers/linux-large-17/workspace/shop/release/checkout/libraries/payments/include";
    let text = "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >";
    let log =
        format!("a.cc:1:1: error: '{folder}/a.h', '{folder}/b.h' and '{folder}/c.h' disagree on {text}\n{FAILED}");
    assert_has(run(&[], &log).out, "'…/c.h' disagree on std::string");
    assert_has(run(&["--all"], &log).out, folder);

    let bazel = "/home/u/.cache/bazel/_bazel_u/0f3a/sandbox/linux-sandbox/12/execroot/_main";
    for sandbox in [bazel, "/build/source", "/tmp/nix-build-shop-1.0.drv-0/source"] {
        assert_eq!(top(format!("{sandbox}/src/a.c:3:1: error: no name\n"))["location"]["file"], "src/a.c");
    }
}

#[test]
fn a_guess_shows_its_passage_with_its_own_line_marked() {
    let lines = [(4, "checking the till"), (5, "the drawer is stuck"), (6, "giving up")];
    let evidence = lines.map(|(log_line, text)| json!({"log_line": log_line, "text": text}));
    let finding = json!({
        "kind": "command-error", "message": lines[1].1, "log_line": 5, "confidence": "low", "fingerprint": "0",
        "evidence": evidence,
    });
    let stored = json!({"schema": 1, "reports": [{"input": "log", "verdict": "failed", "findings": [finding]}]});
    assert_has(run(&[], stored.to_string()).out, "> the drawer");
    for format in ["text", "markdown", "github"] {
        let out = run(&["--format", format], stored.to_string()).out;
        let places = ["checking", "the drawer", "giving up"].map(|row| out.rfind(row));
        assert!(places[0].is_some() && places.is_sorted(), "{out}");
    }
}

#[test]
fn each_compiler_s_words_for_a_misused_name_give_one_fact() {
    for line in [
        "a.cc:3:1: error: no member named 'total' in 'shop::Cart'",
        "a.cc:3:1: error: ‘class shop::Cart’ has no member named ‘total’",
        "a.cc(3): error C2039: 'total': is not a member of 'shop::Cart'",
        "a.ts:3:1 - error TS2339: Property 'total' does not exist on type 'Cart'.",
        "error[E0609]: no field `total` on type `Cart`\n --> src/a.rs:3:1",
    ] {
        let misuse = json!({"how": "no-member", "name": "total", "owner": "Cart"});
        assert_eq!(top(format!("{line}\n{FAILED}"))["facts"]["misuse"], misuse, "{line}");
    }
}

#[test]
fn no_fact_keeps_a_piece_of_a_secret() {
    let log = format!("a.c:3:1: error: stray 'DB_PASSWORD=Kq7vR2-zT9xWm4Lp' in program\n{FAILED}");
    assert_eq!(run(&["--format", "json", "--no-redact"], &log).top()["facts"]["names"], json!(["zT9xWm4Lp"]));
    assert!(!run(&["--format", "json"], &log).out.contains("zT9xWm4Lp"));
}
