//! Each format is valid, keeps to its limits, and leaves a log's text as text.

mod unread;

use crate::support::*;
use serde_json::{Value, json};

const HOSTILE: &str = "FAILED: a,b.o \ncc -c a.c\na.c:1:1: error: ##[error]x ##VSO[task.complete] @team #12 <img \
    src=x> [a](http://e.example) ``` 100% \u{9b}31m \u{202e} </details>\n    1 | x\n      | ^\nFAILED: b.o \n\
    cc -c b.c\nb.c:1:1: error: second\n::set-output name=a::b\n^\nninja: build stopped: subcommand failed.\n";
const FORMATS: [&str; 9] = ["text", "json", "markdown", "github", "sarif", "junit", "gitlab", "editor", "html"];

fn many_errors() -> String {
    (0..300).map(|n| format!("FAILED: f{n}.o \ncc\nf{n}.c:1:1: error: {}\n", "long words ".repeat(150))).collect()
}

fn assert_valid(schema: &str, format: &str) {
    let folder = Folder::with(&[("schema.json", schema)]);
    let all = fixtures();
    let batch: Vec<&str> = all.iter().map(String::as_str).collect();
    for inputs in batch.chunks(1).chain([&batch[..]]) {
        let name = format!("reports/{}-{}.json", inputs[0].replace('/', "-"), inputs.len());
        folder.write(&name, run(&[&["--format", format], inputs].concat(), "").out);
    }
    let (is_valid, complaints) = folder.shell("check-jsonschema --schemafile schema.json reports/*");
    assert!(is_valid, "{complaints}");
}

#[test]
fn json_follows_our_schema() {
    if has_tools(&["check-jsonschema"]) {
        assert_valid(&run(&["--generate", "schema"], "").out, "json");
    }
}

#[test]
fn sarif_follows_its_schema() {
    if !has_tools(&["check-jsonschema"]) {
        return;
    }
    let metadata = std::process::Command::new(env!("CARGO"))
        .args(["metadata", "--format-version=1", "--locked"])
        .current_dir(ROOT)
        .output()
        .unwrap();
    let metadata: Value = serde_json::from_slice(&metadata.stdout).unwrap();
    let package =
        metadata["packages"].as_array().unwrap().iter().find(|package| package["name"] == "serde-sarif").unwrap();
    let schema = std::path::Path::new(package["manifest_path"].as_str().unwrap()).with_file_name("src/schema.json");
    // The standard's pattern for language codes has a stray bracket, which strict validators refuse.
    assert_valid(&std::fs::read_to_string(schema).unwrap().replace("{2}]?$", "{2}$"), "sarif");
}

#[test]
fn junit_reads_back() {
    let xml = run(&["--format", "junit"], HOSTILE).out;
    let document = roxmltree::Document::parse(&xml).unwrap();
    let failures: Vec<&str> =
        document.descendants().filter(|node| node.has_tag_name("failure")).filter_map(|node| node.text()).collect();
    assert_eq!(failures.len(), 2);
    assert_has(failures[0], "<img src=x>");
}

#[test]
fn no_format_holds_an_escape_or_a_command() {
    for format in FORMATS {
        let out = run(&["--all", "--format", format], HOSTILE).out;
        assert!(
            !out.contains("##[")
                && !out.to_lowercase().contains("##vso")
                && !out.contains(['\x1b', '\u{9b}', '\u{202e}']),
            "{format}: {out}"
        );
        let commands = out.lines().filter(|line| line.trim_start().starts_with("::")).count();
        assert_eq!(commands, if format == "github" { 2 } else { 0 }, "{format}: {out}");
    }
    assert_has(&top(HOSTILE)["message"], "##[error]x");
}

#[test]
fn markdown_has_log_text_only_in_code() {
    let log = format!("Step 1 (@team <b>#12</b> www.e.example :tada:) failure: x\n{HOSTILE}");
    let mut fence = None;
    for line in run(&["--format", "markdown"], log).out.lines().map(str::trim) {
        let ticks = line.len() - line.trim_start_matches('`').len();
        match fence {
            Some(length) if ticks >= length => fence = None,
            None if ticks >= 3 => fence = Some(ticks),
            None => assert!(
                !line.split('`').step_by(2).any(|prose| ["@", "<b>", "<img", "#12", "www.", ":tada:"]
                    .iter()
                    .any(|active| prose.contains(active))),
                "{line}"
            ),
            Some(_) => {}
        }
    }
    assert_eq!(fence, None);
    assert!(run(&["--format", "markdown", "--context", "1"], ERROR_LOG).out.ends_with("</details>\n\n"));
}

#[test]
fn limits_of_the_formats_hold() {
    let markdown = run(&["--all", "--format", "markdown"], many_errors()).out;
    assert!(markdown.chars().count() < 65_536);
    assert_has(markdown, "more findings not shown");
    let annotations = run(&["--format", "github"], many_errors()).out;
    assert_eq!(annotations.lines().count(), 10);
    assert_has(annotations, "290 more findings");
}

#[test]
fn a_reproduce_command_is_one_command() {
    assert_eq!(top("FAILED: out/$(reboot);x.o \ncc\na.c:1:1: error: e\n")["reproduce"], "ninja 'out/$(reboot);x.o'");
    assert_eq!(top("FAILED: -tclean.o \ncc\na.c:1:1: error: e\n")["reproduce"], Value::Null);
}

#[test]
fn gitlab_keeps_one_message_at_two_lines_apart() {
    let issues = run(&["--format", "gitlab"], "a.c:1:1: error: e\na.c:9:1: error: e\n").json();
    assert_ne!(issues[0]["fingerprint"], issues[1]["fingerprint"]);
}

#[test]
fn several_outputs_in_one_run() {
    let folder = Folder::with(&[("src/cart.c", "")]);
    let log = ERROR_LOG.replace("src/cart.c:", "/elsewhere/checkout/src/cart.c:");
    let ran = folder.run(&["--source", ".", "--output", "github=a.txt", "--output", "gitlab=b.json"], &log);
    assert_has(ran.out, "FAILED");
    assert_has(folder.read("a.txt"), "::error file=src/cart.c,line=3,col=5,");
    assert_has(folder.read("b.json"), "\"path\": \"src/cart.c\"");
    assert_eq!(folder.run(&["--output", "json=absent/a.json"], &log).code, 2);
}

/// A stored report with a finding at line 10, its reasons and its context, and one candidate that lost.
fn explained_report() -> Value {
    json!({
        "input": "build.log",
        "verdict": "failed",
        "findings": [{
            "kind": "compile-error",
            "message": "'total' undeclared",
            "log_line": 10,
            "confidence": "high",
            "rule": "gcc/error",
            "why": ["a known tool's error (+100)", "in a failed command (+40)"],
            "symbols": [], "tests": [], "targets": [], "steps": [], "hints": [],
            "evidence": [{"log_line": 11, "text": "only in the evidence"}],
            "context": [
                {"log_line": 9, "text": "cc -c cart.c"},
                {"log_line": 10, "text": "cart.c:3:5: error: 'total' undeclared"},
                {"log_line": 11, "text": ""},
            ],
            "fingerprint": "0123456789abcdef",
            "cause_id": "4c1e3ba8ee049cea",
        }],
        "passed_over": [
            {"log_line": 12, "message": "make: *** [all] Error 1", "rule": "make/failed", "why": ["only relays (-80)"]},
        ],
        "steps": [], "failed_edges": [], "skipped": [],
    })
}

fn stored(reports: &[Value]) -> String {
    format!(r#"{{"schema": 1, "reports": {}}}"#, json!(reports))
}

#[test]
fn why_and_context_in_text() {
    let ran = run(&["--why", "--context", "1"], stored(&[explained_report()]));
    let expected = "\
FAILED  build.log

compile error: 'total' undeclared
     9  cc -c cart.c
  > 10  cart.c:3:5: error: 'total' undeclared
    11
  log         line 10
  rule        gcc/error
  why         a known tool's error (+100); in a failed command (+40)
  cause id    4c1e3ba8ee049cea

passed over
  line 12: make: *** [all] Error 1
    rule        make/failed
    why         only relays (-80)
";
    assert_eq!((ran.out.as_str(), ran.err.as_str()), (expected, ""));
}

#[test]
fn why_and_context_in_markdown() {
    let out = run(&["--why", "--context", "1", "--format", "markdown"], stored(&[explained_report()])).out;
    assert_has(&out, "- **rule:** `gcc/error`\n- **why:** a known tool's error `(+100)`; in a failed");
    assert_has(&out, "   9  cc -c cart.c\n> 10  cart.c:3:5: error: 'total' undeclared\n  11\n");
    assert_has(&out, "### Passed over\n\n- line 12: `make: *** [all] Error 1`\n  - **rule:** `make/failed`\n");
}

#[test]
fn reasons_and_context_are_stored_but_shown_only_when_asked_for() {
    let input = stored(&[explained_report()]);
    let (opened, written) = (report(&input), explained_report());
    assert_eq!(opened["passed_over"], written["passed_over"]);
    for field in ["rule", "why", "context"] {
        assert_eq!(opened["findings"][0][field], written["findings"][0][field]);
    }
    for format in ["text", "markdown"] {
        let out = run(&["--format", format], &input).out;
        assert_has(&out, "only in the evidence");
        assert!(!out.contains("gcc/error") && !out.contains("make/failed") && !out.contains("cc -c"), "{out}");
    }
}

#[test]
fn what_was_passed_over_is_shown_without_a_finding() {
    for verdict in ["failed", "passed", "unknown"] {
        let mut report = explained_report();
        report["findings"] = json!([]);
        report["verdict"] = json!(verdict);
        for format in ["text", "markdown"] {
            assert_has(run(&["--why", "--format", format], stored(&[report.clone()])).out, "only relays (-80)");
        }
    }
}

#[test]
fn a_batch_lists_what_was_passed_over_once_for_each_cause() {
    let input = stored(&[explained_report(), explained_report()]);
    for format in ["text", "markdown"] {
        let out = run(&["--why", "--format", format], &input).out;
        assert_has(&out, "assed over in ");
        assert_eq!(out.matches("make/failed").count(), 1, "{out}");
    }
}

#[test]
fn an_old_report_says_that_it_has_no_reasons_and_once_that_it_has_no_context() {
    let mut old = explained_report();
    for field in ["rule", "why", "context"] {
        old["findings"][0].as_object_mut().unwrap().remove(field);
    }
    let input = stored(&[old.clone(), old]);
    let ran = run(&["--why", "--context", "2"], &input);
    assert_has(&ran.out, "not recorded in this report");
    assert_has(&ran.out, "only in the evidence");
    let warning = "a stored report has no log to show context from";
    assert_eq!(ran.err.matches(warning).count(), 1, "{}", ran.err);

    let stored_again = run(&["--context", "2", "--format", "json"], &input).out;
    assert_eq!(run(&["--context", "2"], stored_again).err.matches(warning).count(), 1);
    assert_eq!(run(&[], &input).err, "");
}

#[test]
fn context_has_a_limit() {
    assert_eq!(run(&["--context", "100"], ERROR_LOG).code, 1);
    for count in ["101", "-1", "many"] {
        let ran = run(&["--context", count], "");
        assert_eq!(ran.code, 2);
        assert_has(ran.err, "at most 100");
    }
}

#[test]
fn wide_context_costs_no_finding_its_place() {
    let mut report = explained_report();
    let lines: Vec<Value> = (1..=201).map(|n| json!({"log_line": n, "text": "long words ".repeat(100)})).collect();
    let mut finding = report["findings"][0].take();
    finding["log_line"] = json!(101);
    finding["context"] = json!(lines);
    report["findings"] = json!([finding, finding, finding]);
    for index in 0..3 {
        report["findings"][index]["message"] = json!(format!("'{}' undeclared", ["total", "tax", "tip"][index]));
    }
    for format in ["text", "markdown"] {
        let out = run(&["--context", "100", "--format", format], stored(&[report.clone()])).out;
        assert_eq!(out.matches("> 101  long words").count(), 3, "{format}");
        assert!(format == "text" || out.chars().count() < 65_536);
    }
}

#[test]
fn reasons_and_context_cannot_act() {
    let hostile = json!("::error::x ##[error] \u{1b}[31m\n::warning::y");
    let mut report = explained_report();
    report["findings"][0]["context"][0]["text"] = hostile.clone();
    report["findings"][0]["why"][0] = hostile.clone();
    report["findings"][0]["rule"] = hostile.clone();
    report["passed_over"][0]["message"] = hostile;
    for format in ["text", "markdown"] {
        let out = run(&["--why", "--context", "1", "--format", format], stored(&[report.clone()])).out;
        assert!(!out.contains("##[") && !out.contains('\x1b'), "{out}");
        assert!(!out.lines().any(|line| line.trim_start().starts_with("::")), "{out}");
    }
}
