//! A log that a tool or a service wrote as JSON or HTML gives the plain log's diagnosis.

use crate::support::*;
use serde_json::{Value, json};

fn recorded(name: &str) -> String {
    fixture(&format!("fixtures/forms/{name}"))
}

/// As the plain log of the same broken build.
#[track_caller]
fn assert_as_plain(input: impl AsRef<[u8]>, log_line: u64) {
    let (found, plain) = (top(input), top(recorded("make.log")));
    assert_eq!(
        (&found["fingerprint"], &found["location"], &found["targets"], &found["log_line"]),
        (&plain["fingerprint"], &plain["location"], &plain["targets"], &log_line.into())
    );
}

fn each_line(form: impl Fn(&str) -> String) -> String {
    recorded("make.log").lines().map(form).collect()
}

fn escaped(line: &str) -> String {
    html_escape::encode_text(line).into_owned()
}

#[test]
fn gccs_diagnostics_are_read_among_makes_lines() {
    assert_as_plain(recorded("gcc-json.log"), 2);
}

#[test]
fn a_record_may_share_its_line_and_hold_bytes_of_another_encoding() {
    let log = recorded("gcc-json.log");
    assert_as_plain(log.replace("\nmake: ", "make: "), 2);
    let (before, after) = log.split_once("spare").unwrap();
    assert_as_plain([before.as_bytes(), b"caf\xe9", after.as_bytes()].concat(), 2);
}

#[test]
fn gos_and_cargos_records_are_read_among_other_lines() {
    let facts =
        |finding: Value| format!("{} {} {}", finding["message"], finding["location"]["line"], finding["log_line"]);
    assert_eq!(facts(top(recorded("go-json.log"))), r#""TestAdds/euros: total is 4, want 5" 6 12"#);
    assert_eq!(facts(top(recorded("cargo-json.log"))), r#""E0425: cannot find value `cents` in this scope" 2 2"#);
}

#[test]
fn records_are_read_deep_in_a_log_and_behind_its_times() {
    let log = "fetching\n".repeat(50_000) + &recorded("go-json.log");
    let timed: String = log.lines().map(|line| format!("2026-03-02T10:00:00.1234567Z {line}\r\n")).collect();
    let finding = top(timed);
    assert_eq!((&finding["location"]["line"], &finding["log_line"]), (&json!(6), &json!(50_012)));
}

#[test]
fn cargos_last_record_gives_the_verdict() {
    let verdict =
        |success| report(format!("{{\"reason\":\"build-finished\",\"success\":{success}}}\n"))["verdict"].take();
    assert_eq!((verdict(true), verdict(false)), (json!("passed"), json!("failed")));
}

#[test]
fn what_parallel_go_tests_print_stays_with_each() {
    let events = [
        ("TestAdds", "=== RUN   TestAdds\n"),
        ("TestOpens", "=== RUN   TestOpens\n"),
        ("TestAdds", "    cart_test.go:6: total "),
        ("TestAdds", "is 4\n"),
        ("TestOpens", "    till_test.go:9: opened\n"),
        ("TestAdds", "--- FAIL: TestAdds (0.00s)\n"),
    ];
    let log = events.map(|(test, output)| format!("{}\n", json!({"Action": "output", "Test": test, "Output": output})));
    assert_eq!(top(log.concat())["message"], "TestAdds: total is 4");
}

#[test]
fn a_journal_is_read_with_its_coloured_lines_as_bytes() {
    let journal = recorded("journald.json");
    assert_as_plain(format!("-- Journal begins --\n{journal}"), 4);
    let pretty = |line| format!("{:#}\n", serde_json::from_str::<Value>(line).unwrap());
    assert_as_plain(journal.lines().map(pretty).collect::<String>(), 3);
}

#[test]
fn a_containers_long_lines_are_joined_within_their_stream() {
    let docker =
        |stream, text: &str| format!("{}\n", json!({"log": text, "stream": stream, "time": "2026-03-02T10:00:00Z"}));
    let cri = |stream, text: &str| match text.strip_suffix('\n') {
        Some(line) => format!("2026-03-02T10:00:00.123456789+01:00 {stream} F {line}\n"),
        None => format!("2026-03-02T10:00:00.123456789+01:00 {stream} P {text}\n"),
    };
    for record in [&docker as &dyn Fn(&'static str, &str) -> String, &cri] {
        let log = each_line(|line| match line.split_once(" error: ") {
            Some((place, message)) => {
                record("stderr", place)
                    + &record("stdout", "waiting\n")
                    + &record("stderr", &format!(" error: {message}\n"))
            }
            None => record("stderr", &format!("{line}\n")),
        });
        assert_as_plain(format!("a line of the runtime's own\n{log}"), 6);
    }
}

#[test]
fn azures_answer_is_read_and_never_passes_when_cut() {
    let answer = |log: &str| {
        let lines: Vec<String> = log.lines().map(|line| format!("2026-03-02T10:00:00.1234567Z {line}")).collect();
        json!({"count": lines.len(), "value": lines})
    };
    assert_as_plain(answer(&recorded("make.log")).to_string(), 3);
    assert_as_plain(format!("{:#}", answer(&recorded("make.log"))), 3);
    let passed = answer("[1/1] CC cart.o\nprogram finished with exit code 0").to_string();
    assert_eq!(report(&passed)["verdict"], "passed");
    assert_eq!(report(passed.trim_end_matches([']', '}']))["verdict"], "unknown");
}

#[test]
fn a_saved_page_is_read_without_its_scripts_and_margins() {
    assert_as_plain(recorded("chromium.html"), 3);
    let rows = each_line(|line| {
        format!("<div title=\"a > b\"><a class=\"log-line-number\">17</a><span>{}</span></div>\n", escaped(line))
    });
    let script = "<script>if (a</b/) alert('b.c:1:1: error: scripted')</script>";
    assert_as_plain(
        format!("<!-- saved from url=(0014)about:internet -->\n<html><body>{script}\n{rows}</body></html>"),
        5,
    );
}

#[test]
fn an_html_mail_is_read_in_the_lines_that_it_shows() {
    let headers = "From: a@example.org\nTo: b@example.org\nContent-Type: text/html; charset=utf-8\n\n";
    let wrapped = |line: &str| escaped(line).replace("(first use", "(first\n      use");
    assert_as_plain(format!("{headers}<p>{}</p>", each_line(|line| format!("{}<br>\n      ", wrapped(line)))), 7);
    assert_as_plain(format!("{headers}{}", each_line(|line| format!("<div>{}</div>\n", wrapped(line)))), 7);
}

#[test]
fn another_encoding_is_named() {
    assert_has(run(&[], b"till.cpp(3,5): error C2143: \xd3\xef\xb7\xa8\xb4\xed\xce\xf3\n").err, "not in UTF-8");
    let utf_16 =
        "\u{feff}[1/1] CC cart.o\r\nprogram finished with exit code 0\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    let utf_16: Vec<u8> = utf_16.collect();
    assert_eq!(report(&utf_16)["verdict"], "passed");
    let mixed = report([&utf_16, ERROR_LOG.as_bytes()].concat());
    assert_eq!(mixed["verdict"], "unknown");
    assert_has(&mixed["warnings"], "starts as UTF-16");
}
