//! Each format is valid, keeps to its limits, and leaves a log's text as text.

use crate::support::*;
use serde_json::Value;

const HOSTILE: &str = "FAILED: a,b.o \ncc -c a.c\na.c:1:1: error: ##[error]x ##VSO[task.complete] @team #12 <img \
    src=x> [a](http://e.example) ``` 100% \u{9b}31m \u{202e} </details>\n    1 | x\n      | ^\nFAILED: b.o \n\
    cc -c b.c\nb.c:1:1: error: second\n::set-output name=a::b\n^\nninja: build stopped: subcommand failed.\n";
const FORMATS: [&str; 7] = ["text", "json", "markdown", "github", "sarif", "junit", "gitlab"];

fn many_errors() -> String {
    (0..300).map(|n| format!("FAILED: f{n}.o \ncc\nf{n}.c:1:1: error: {}\n", "long words ".repeat(150))).collect()
}

fn assert_valid(schema: &Value, format: &str) {
    let validator = jsonschema::validator_for(schema).unwrap();
    let all = fixtures();
    let batch: Vec<&str> = all.iter().map(String::as_str).collect();
    for inputs in batch.chunks(1).chain([&batch[..]]) {
        validator
            .validate(&run(&[&["--format", format], inputs].concat(), "").json())
            .unwrap_or_else(|error| panic!("{inputs:?}: {error}"));
    }
}

#[test]
fn json_follows_our_schema() {
    assert_valid(&run(&["--generate", "schema"], "").json(), "json");
}

#[test]
fn sarif_follows_its_schema() {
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
    assert_valid(
        &serde_json::from_str(&std::fs::read_to_string(schema).unwrap().replace("{2}]?$", "{2}$")).unwrap(),
        "sarif",
    );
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
    assert!(run(&["--format", "markdown"], ERROR_LOG).out.ends_with("</details>\n\n"));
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
