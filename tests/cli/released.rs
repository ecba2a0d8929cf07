//! What users of a release rely on still holds, shown with files that the release wrote.

use crate::support::*;
use serde_json::{Value, json};

const RELEASE: &str = "fixtures/released/5233da9";
const LAST_OF_SCHEMA_1: &str = "fixtures/released/2ccd15c";

fn released_text(name: &str) -> String {
    fixture(&format!("{RELEASE}/{name}"))
}

fn stored_json(path: &str) -> Value {
    serde_json::from_str(&fixture(path)).unwrap()
}

/// Each way to give an option that a help text lists: every spelling, with every listed value.
fn uses_of_options(help: &str) -> Vec<Vec<String>> {
    let (_, options) = help.split_once("Options:").unwrap();
    // Descriptions are wrapped, so a list of values may span lines.
    let options = options.split_whitespace().collect::<Vec<_>>().join(" ");
    let flag_pattern = regex::Regex::new(r"(?:(-\w), )?(--[a-z-]+)(?: <(\S+)>)?").unwrap();
    let flags: Vec<regex::Captures> = flag_pattern.captures_iter(&options).collect();
    let descriptions = flag_pattern.split(&options).skip(1);

    let mut uses = Vec::new();
    for (flag, description) in flags.iter().zip(descriptions) {
        let long = flag[2].to_owned();
        if let Some(short) = flag.get(1) {
            uses.push(vec![short.as_str().to_owned()]);
        }
        let Some(placeholder) = flag.get(3) else {
            uses.push(vec![long]);
            continue;
        };
        for value in values_to_try(placeholder.as_str(), description) {
            uses.push(vec![long.clone(), value.to_owned()]);
        }
    }
    uses
}

fn values_to_try<'a>(placeholder: &str, description: &'a str) -> Vec<&'a str> {
    if let Some((_, rest)) = description.split_once("[possible values: ") {
        let (values, _) = rest.split_once(']').unwrap();
        return values.split(", ").collect();
    }
    match placeholder {
        "FORMAT=PATH" => vec!["json=report.json"],
        _ => vec!["anything"],
    }
}

#[test]
fn every_flag_and_format_is_still_accepted() {
    for (subcommand, help_file) in [(None, "help.txt"), (Some("run"), "run-help.txt")] {
        let uses = uses_of_options(&released_text(help_file));
        assert!(uses.iter().any(|option| *option == ["--format", "gitlab"]), "{help_file} was misread: {uses:?}");
        for option in &uses {
            let mut args: Vec<&str> = subcommand.into_iter().collect();
            args.extend(option.iter().map(String::as_str));
            // Arguments are checked in order, so this stops once the option is accepted, before a file is opened.
            args.push("--help");
            let ran = run(&args, "");
            assert_eq!(ran.code, 0, "{args:?}: {}", ran.err);
        }
    }
}

/// An enum is a list of values, or a list of constants once its values have descriptions.
fn enum_values(definition: &Value) -> Vec<&Value> {
    let mut values: Vec<&Value> = items(&definition["enum"]).iter().collect();
    values.extend(definition.get("const"));
    for alternative in items(&definition["oneOf"]) {
        values.extend(enum_values(alternative));
    }
    values
}

/// Looks through references and `Option`s, so that a type may be renamed.
fn resolve<'a>(schema: &'a Value, definition: &'a Value) -> &'a Value {
    if let Some(reference) = definition["$ref"].as_str() {
        return schema.pointer(reference.trim_start_matches('#')).unwrap();
    }
    match items(&definition["anyOf"]).iter().find(|alternative| alternative["type"] != "null") {
        Some(present) => resolve(schema, present),
        None => definition,
    }
}

struct SchemaComparison<'a> {
    old_schema: &'a Value,
    new_schema: &'a Value,
    breaks: Vec<String>,
}

impl<'a> SchemaComparison<'a> {
    fn compare(&mut self, path: &str, old: &'a Value, new: &'a Value) {
        let old = resolve(self.old_schema, old);
        let new = resolve(self.new_schema, new);

        let new_values = enum_values(new);
        for value in enum_values(old) {
            if !new_values.contains(&value) {
                self.breaks.push(format!("{path} has lost the value {value}"));
            }
        }
        for field in items(&new["required"]) {
            if !items(&old["required"]).contains(field) {
                self.breaks.push(format!("{path} now requires {field}"));
            }
        }
        if let Some(old_item) = old.get("items") {
            self.compare(&format!("{path}[]"), old_item, &new["items"]);
        }
        let Some(old_fields) = old["properties"].as_object() else {
            return;
        };
        for (name, old_field) in old_fields {
            match new["properties"].get(name) {
                Some(new_field) => self.compare(&format!("{path}.{name}"), old_field, new_field),
                None => self.breaks.push(format!("{path}.{name} is gone")),
            }
        }
    }
}

#[test]
fn the_schema_loses_only_groups_and_requires_no_more() {
    let new_schema = run(&["--generate", "schema"], "").json();
    for release in [RELEASE, LAST_OF_SCHEMA_1] {
        let old_schema = stored_json(&format!("{release}/schema.json"));
        let mut comparison = SchemaComparison { old_schema: &old_schema, new_schema: &new_schema, breaks: Vec::new() };
        comparison.compare("$", &old_schema, &new_schema);
        assert_eq!(comparison.breaks, ["$.groups is gone"], "{release}");
    }
}

/// Fields that were added since the release may appear beside the stored ones. An identity is worked out again.
fn assert_kept(path: &str, stored: &Value, reopened: &Value) {
    match stored {
        Value::Object(fields) => {
            for (name, field) in fields.iter().filter(|(name, _)| !matches!(name.as_str(), "fingerprint" | "cause_id"))
            {
                assert_kept(&format!("{path}.{name}"), field, &reopened[name]);
            }
        }
        Value::Array(elements) => {
            assert_eq!(reopened.as_array().map(Vec::len), Some(elements.len()), "the length of {path}");
            for (index, element) in elements.iter().enumerate() {
                assert_kept(&format!("{path}[{index}]"), element, &reopened[index]);
            }
        }
        _ => assert_eq!(reopened, stored, "{path}"),
    }
}

#[test]
fn a_report_of_schema_1_keeps_every_value() {
    for path in [
        &format!("{RELEASE}/report.json"),
        &format!("{LAST_OF_SCHEMA_1}/report.json"),
        "fixtures/reports/schema-1.json",
    ] {
        let reopened = run(&["--format", "json", path], "").json();
        assert_eq!((&reopened["schema"], &reopened["groups"]), (&json!(2), &Value::Null));
        let mut stored = stored_json(path)["reports"].take();
        for finding in
            stored.as_array_mut().unwrap().iter_mut().flat_map(|report| report["findings"].as_array_mut().unwrap())
        {
            if finding["message"].as_str().unwrap().ends_with(",-warnings-as-errors]") {
                finding["kind"] = json!("lint-error");
            }
        }
        assert_kept(path, &stored, &reopened["reports"]);
    }
}

/// Each failed report of the release as a file of its own, with its log's path.
fn released_failures() -> Vec<(String, Value)> {
    let stored = stored_json(&format!("{LAST_OF_SCHEMA_1}/report.json"));
    let failed = items(&stored["reports"]).iter().filter(|report| report["verdict"] == "failed");
    failed
        .map(|report| (report["input"].as_str().unwrap().to_owned(), json!({"schema": 1, "reports": [report]})))
        .collect()
}

#[test]
fn a_migrated_finding_has_the_facts_and_the_identity_of_a_fresh_one() {
    let mut new_fingerprints = 0;
    for (log, stored) in released_failures() {
        let (old, migrated) = (&stored["reports"][0]["findings"][0], top(stored.to_string()));
        let fresh = &diagnose_file(&log)["findings"][0];
        for field in ["fingerprint", "cause_id", "facts", "tests"] {
            assert_eq!(migrated[field], fresh[field], "{field} of {log}");
        }
        assert_eq!(fresh["cause_id"], old["cause_id"], "{log}");
        new_fingerprints += usize::from(fresh["fingerprint"] != old["fingerprint"]);
    }
    assert!(new_fingerprints >= 3, "{new_fingerprints}");
}

#[test]
fn a_report_of_schema_1_is_a_baseline_and_a_run_in_a_history() {
    for (log, mut stored) in released_failures() {
        stored["reports"][0]["input"] = json!("linux/1.log");
        let folder = Folder::with(&[("old.json", &stored.to_string()), ("linux/2.log", &fixture(&log))]);
        let compared = folder.run(&["--format", "json", "--baseline", "old.json", "linux/2.log"], "").top();
        assert_eq!(compared["baseline"], "existing", "{log}");
        let history = folder.run(&["--format", "json", "--history", "old.json", "linux/2.log"], "").json();
        assert_eq!(items(&history["causes"][0]["inputs"]).len(), 2, "{log}");
    }
}
