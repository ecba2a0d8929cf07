//! What users of a release rely on still holds, shown with files that the release wrote.

use crate::support::*;
use serde_json::Value;

const RELEASE: &str = "fixtures/released/5233da9";

fn released_text(name: &str) -> String {
    fixture(&format!("{RELEASE}/{name}"))
}

fn released_json(name: &str) -> Value {
    serde_json::from_str(&released_text(name)).unwrap()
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
fn the_schema_keeps_every_field_and_value_and_requires_no_more() {
    let old_schema = released_json("schema.json");
    let new_schema = run(&["--generate", "schema"], "").json();
    let mut comparison = SchemaComparison { old_schema: &old_schema, new_schema: &new_schema, breaks: Vec::new() };
    comparison.compare("$", &old_schema, &new_schema);
    assert!(comparison.breaks.is_empty(), "{}", comparison.breaks.join("\n"));
}

/// Fields that were added since the release may appear beside the stored ones.
fn assert_kept(path: &str, stored: &Value, reopened: &Value) {
    match stored {
        Value::Object(fields) => {
            for (name, field) in fields {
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
fn the_stored_report_keeps_every_value() {
    let reopened = run(&["--format", "json", &format!("{RELEASE}/report.json")], "").json();
    assert_kept("$", &released_json("report.json"), &reopened);
}

#[test]
fn top_findings_keep_their_fingerprints() {
    let stored = released_json("report.json");
    let mut changed = Vec::new();
    for old_report in stored["reports"].as_array().unwrap() {
        let log = old_report["input"].as_str().unwrap();
        let old_top = &old_report["findings"][0];
        let new_report = diagnose_file(log);
        let new_top = &new_report["findings"][0];
        if new_top["fingerprint"] != old_top["fingerprint"] {
            changed.push(format!("{log}: was {}, is {}", old_top["message"], new_top["message"]));
        }
    }
    assert!(changed.is_empty(), "these fingerprints have changed:\n{}", changed.join("\n"));
}
