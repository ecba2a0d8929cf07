//! JUnit XML as an input.

use crate::support::*;
use serde_json::{Value, json};

fn recorded(name: &str) -> Value {
    diagnose_file(&format!("fixtures/forms/{name}"))
}

/// Each finding as `message @ file:line`.
fn failures(report: &Value) -> Vec<String> {
    let line = |finding: &Value| {
        let message = finding["message"].as_str().unwrap();
        match finding["location"]["file"].as_str() {
            Some(file) => format!("{message} @ {file}:{}", finding["location"]["line"]),
            None => message.to_owned(),
        }
    };
    items(&report["findings"]).iter().map(line).collect()
}

fn suite(cases: &str) -> String {
    format!("<?xml version=\"1.0\"?>\n<testsuite name=\"shop.CartTest\">\n{cases}\n</testsuite>\n")
}

#[test]
fn each_producers_failures_have_their_test_message_and_place() {
    let weigh = "weigh: Assertion `grams == 4' failed";
    // It prints two plain sentences, and either could be the reason.
    let count = "count: failed";
    let expected: &[(&str, &[&str])] = &[
        ("catch2.xml", &["adds: total == 5 @ cart_test.cpp:5"]),
        (
            "ctest.xml",
            &[
                &format!("{weigh} @ /srv/ci/shop/weigh.c:4"),
                count,
                "waits: failed",
                "unbuilt: Unable to find executable",
            ],
        ),
        ("gotestsum.xml", &["TestAdds/euros: total is 4, want 5 @ cart_test.go:6"]),
        ("gtest.xml", &["Cart.Adds: Expected equality of these values: @ cart_test.cpp:3"]),
        (
            "jest.xml",
            &["cart adds: Error: expect(received).toBe(expected) // Object.is equality @ /srv/ci/shop/cart.test.js:3"],
        ),
        ("lit.xml", &["Shop :: prints.test: ls: cannot access 'no-such-receipt': No such file or directory"]),
        ("meson.xml", &[&format!("{weigh} @ weigh.c:4"), count]),
        ("mocha.xml", &["cart.adds: AssertionError [ERR_ASSERTION]: 4 == 5 @ test/cart.js:3"]),
        ("nextest.xml", &["adds: assertion `left == right` failed @ src/lib.rs:3"]),
        ("node.xml", &["adds: Expected values to be strictly equal:4 !== 5 @ /srv/ci/shop/cart.test.js:3"]),
        ("pytest-import.xml", &["test_till.py: ModuleNotFoundError: No module named 'no_such_till' @ test_till.py:1"]),
        (
            "pytest.xml",
            &[
                "tests/test_cart.py::TestCart::test_total: assert 6 == 5 @ tests/test_cart.py:13",
                "tests/test_cart.py::test_opens: OSError: the till is <locked> @ tests/test_cart.py:8",
            ],
        ),
        ("unittest.xml", &["test_cart.Cart.test_adds: 4 != 5 @ /srv/ci/shop/test_cart.py:4"]),
    ];
    for (name, wanted) in expected {
        assert_eq!(failures(&recorded(name)), *wanted, "{name}");
    }
}

#[test]
fn a_failure_quotes_its_text_and_output_at_their_lines_in_the_file() {
    let file = fixture("fixtures/forms/pytest.xml");
    let finding = &recorded("pytest.xml")["findings"][0];
    let line_of = |number: &Value| file.lines().nth(number.as_u64().unwrap() as usize - 1).unwrap();
    assert_has(line_of(&finding["log_line"]), "E       assert 6 == 5");
    let printed = items(&finding["evidence"]).last().unwrap();
    assert_eq!((&printed["text"], line_of(&printed["log_line"])), (&json!("adding 2 & 3"), "adding 2 &amp; 3"));
}

#[test]
fn a_failure_is_the_same_as_on_the_console() {
    let console = "____ TestCart.test_total ____\nE   assert 6 == 5\n\ntests/test_cart.py:13: AssertionError\n\
        === short test summary info ===\nFAILED tests/test_cart.py::TestCart::test_total - assert 6 == 5";
    let (from_console, from_xml) = (top(console), recorded("pytest.xml")["findings"][0].take());
    for field in ["fingerprint", "cause_id", "reproduce"] {
        assert_eq!(from_xml[field], from_console[field], "{field}");
    }
}

#[test]
fn skipped_disabled_and_unfinished_tests_are_not_counted() {
    for (name, failed, total) in [("pytest.xml", 2, 3), ("ctest.xml", 4, 5), ("gtest.xml", 1, 2), ("node.xml", 1, 2)] {
        assert_eq!(recorded(name)["test_count"], json!({"failed": failed, "total": total}), "{name}");
    }
}

#[test]
fn any_line_end_gives_the_same_failures() {
    let file = fixture("fixtures/forms/pytest.xml");
    for line_end in ["\r\n", "\r"] {
        assert_eq!(failures(&report(file.replace('\n', line_end))), failures(&recorded("pytest.xml")));
    }
}

#[test]
fn what_a_passing_test_prints_is_harmless() {
    assert_eq!(recorded("pytest-passed.xml")["verdict"], "passed");
}

#[test]
fn a_file_that_is_cut_anywhere_never_passes() {
    let file = fixture("fixtures/forms/pytest-passed.xml");
    for end in 0..file.trim_end().len() {
        if let Ok(diagnosis) = buildtriage::diagnose("results", &file.as_bytes()[..end]) {
            assert_ne!(diagnosis["reports"][0]["verdict"], "passed", "cut at {end}");
        }
    }
}

#[test]
fn a_damaged_file_shows_the_failures_before_the_damage_and_is_unread() {
    let file = fixture("fixtures/forms/ctest.xml");
    let diagnosis = run(&["--format", "json"], &file[..file.find("opening the till").unwrap()]).json();
    assert_eq!(items(&diagnosis["reports"][0]["findings"]).len(), 1);
    assert_has(&diagnosis["unread"], "cut off or damaged at line 18");
    assert_has(run(&[], suite("<testcase name=\"adds\"></testsuite>")).err, "damaged");
    assert_has(run(&[], suite("<testcase name=\"adds\"/>") + "Segmentation fault\n").err, "other text follows");
}

#[test]
fn a_flaky_test_has_recovered_and_a_rerun_is_no_second_failure() {
    let flaky = "<testcase name=\"opens\" classname=\"shop.CartTest\"><flakyError message=\"busy\">\
        <stackTrace>busy</stackTrace></flakyError></testcase>";
    let passed = report(suite(flaky).replace("<testsuite ", "<testsuite errors=\"1\" "));
    assert_eq!(
        (&passed["verdict"], &passed["recovered_tests"]),
        (&json!("passed"), &json!([{"name": "shop.CartTest.opens"}]))
    );

    let rerun = "<testcase name=\"adds\" classname=\"shop.CartTest\">\
        <error message=\"closed\" type=\"java.lang.IllegalStateException\"><![CDATA[java.lang.IllegalStateException: closed\n\
        \tat shop.Till.open(Till.java:7)\n\tat shop.CartTest.adds(CartTest.java:12)\n]]></error>\
        <rerunError message=\"still closed\"><stackTrace>still closed</stackTrace></rerunError></testcase>";
    assert_eq!(
        failures(&report(suite(rerun))),
        ["shop.CartTest.adds: java.lang.IllegalStateException: closed @ CartTest.java:12"]
    );
}

#[test]
fn a_suite_can_fail_without_a_failed_case() {
    assert_eq!(failures(&report(suite("<error message=\"no database\"/>"))), ["shop.CartTest: no database"]);
    assert_eq!(report("<testsuites tests=\"0\" errors=\"1\"></testsuites>")["verdict"], "failed");
    assert_eq!(report("<testsuites tests=\"3\"/>")["verdict"], "unknown");
}

#[test]
fn a_long_output_gives_its_end() {
    let output: String = (0..5000).map(|number| format!("step {number}\n")).collect();
    let case = format!(
        "<testcase name=\"adds\"><failure/><system-out>{output}a.c:3:5: error: no till</system-out></testcase>"
    );
    let finding = top(suite(&case));
    assert_eq!((&finding["message"], &finding["log_line"]), (&json!("adds: no till"), &json!(5003)));
}

#[test]
fn failures_past_the_limit_are_counted() {
    let cases: String =
        (0..1002).map(|n| format!("<testcase name=\"t{n}\"><failure message=\"no\"/></testcase>")).collect();
    let report = report(suite(&cases));
    assert_eq!((items(&report["findings"]).len(), &report["test_count"]["failed"]), (1000, &json!(1002)));
    assert_has(&report["warnings"], "2 findings past the limit");
}

#[test]
fn a_report_is_read_in_an_archive_and_attached_to_a_mail() {
    let file = fixture("fixtures/forms/gtest.xml");
    let mail = format!(
        "From: a@example.org\nTo: b@example.org\nContent-Type: multipart/mixed; boundary=B\n\n--B\n\nSee this.\n\
        --B\nContent-Type: application/xml; name=results.xml\n\n{file}\n--B--\n"
    );
    for input in [zip(&[("results.xml", &file)]), mail.into_bytes()] {
        assert_eq!(failures(&report(input)), failures(&recorded("gtest.xml")));
    }
}
