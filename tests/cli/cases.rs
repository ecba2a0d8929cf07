//! The labelled logs in `fixtures`: each keeps its verdict, kind, cause line and facts.

use crate::support::*;
use serde::Deserialize;
use serde_json::Value;
use std::path::Path;

const LOG_FOLDERS: [&str; 3] = ["real", "written", "misleading"];

/// One line of a list of cases. `fixtures/README.md` describes the fields.
#[derive(Deserialize)]
struct Case {
    id: String,
    file: String,
    verdict: String,
    #[serde(default)]
    kinds: Vec<String>,
    #[serde(default)]
    cause_lines: Vec<u64>,
    #[serde(default)]
    expect: Expected,
    why: String,
}

/// Unknown fields are refused, because a misspelt fact would never be checked.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Expected {
    location: Option<Location>,
    symbols: Vec<String>,
    tests: Vec<String>,
    cause_missing: bool,
}

#[derive(Deserialize)]
struct Location {
    file: String,
    line: u64,
}

fn read_cases(list: &str) -> Vec<Case> {
    let mut cases = Vec::new();
    for (index, line) in fixture(list).lines().enumerate() {
        let case = serde_json::from_str(line).unwrap_or_else(|error| panic!("{list}:{}: {error}", index + 1));
        cases.push(case);
    }
    cases
}

fn mistakes(case: &Case, report: &Value) -> Vec<String> {
    let mut mistakes = Vec::new();
    if report["verdict"] != case.verdict {
        mistakes.push(format!("the verdict is {}, not {:?}", report["verdict"], case.verdict));
    }
    let findings = items(&report["findings"]);
    if case.verdict == "failed" {
        mistakes.extend(mistakes_of_top_finding(case, findings.first()));
    }
    mistakes.extend(missing_facts(&case.expect, findings));
    mistakes
}

fn mistakes_of_top_finding(case: &Case, top: Option<&Value>) -> Vec<String> {
    let Some(top) = top else {
        if case.expect.cause_missing {
            return Vec::new();
        }
        return vec![format!("no finding, though the cause is on one of the lines {:?}", case.cause_lines)];
    };
    let blamed = format!("line {} is blamed ({})", top["log_line"], top["message"]);
    if case.expect.cause_missing {
        return vec![format!("{blamed}, though the log holds no cause")];
    }

    let mut mistakes = Vec::new();
    if !case.cause_lines.iter().any(|line| top["log_line"] == *line) {
        mistakes.push(format!("{blamed}, not one of {:?}", case.cause_lines));
    }
    if !case.kinds.iter().any(|kind| top["kind"] == *kind) {
        mistakes.push(format!("the kind is {}, not one of {:?}", top["kind"], case.kinds));
    }
    mistakes
}

/// A fact may be in any finding, not only the top one.
fn missing_facts(expected: &Expected, findings: &[Value]) -> Vec<String> {
    let mut missing = Vec::new();
    if let Some(location) = &expected.location
        && !findings.iter().any(|finding| is_at(finding, location))
    {
        missing.push(format!("no finding is at {}:{}", location.file, location.line));
    }
    for name in &expected.symbols {
        let mut symbols = findings.iter().flat_map(|finding| items(&finding["symbols"]));
        if !symbols.any(|symbol| symbol["name"] == *name || symbol["raw"] == *name) {
            missing.push(format!("no finding names the symbol {name}"));
        }
    }
    for name in &expected.tests {
        let mut tests = findings.iter().flat_map(|finding| items(&finding["tests"]));
        if !tests.any(|test| test["name"] == *name) {
            missing.push(format!("no finding names the test {name}"));
        }
    }
    missing
}

fn is_at(finding: &Value, expected: &Location) -> bool {
    let location = &finding["location"];
    let path = location["file"].as_str().unwrap_or_default();
    file_name(path) == file_name(&expected.file) && location["line"] == expected.line
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

#[test]
fn no_case_is_lost() {
    let cases = read_cases("fixtures/cases.jsonl");
    let mut lost = Vec::new();
    for case in &cases {
        let report = diagnose_file(&format!("fixtures/{}", case.file));
        let mistakes = mistakes(case, &report);
        if !mistakes.is_empty() {
            lost.push(format!("{}: {}\n  {}", case.id, case.why, mistakes.join("\n  ")));
        }
    }
    assert!(lost.is_empty(), "{} of {} cases are lost:\n{}", lost.len(), cases.len(), lost.join("\n"));
}

#[test]
fn every_log_has_a_case() {
    let cases = read_cases("fixtures/cases.jsonl");

    let mut unlabelled = Vec::new();
    for folder in LOG_FOLDERS {
        for entry in std::fs::read_dir(Path::new(ROOT).join("fixtures").join(folder)).unwrap() {
            let file = format!("{folder}/{}", entry.unwrap().file_name().display());
            if !cases.iter().any(|case| case.file == file) {
                unlabelled.push(file);
            }
        }
    }
    assert!(unlabelled.is_empty(), "add these to fixtures/cases.jsonl: {unlabelled:?}");
}
