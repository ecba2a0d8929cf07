//! How the compilers of any language speak of the source: its names, its lines, its layout and its files.

use crate::model::{Finding, Kind};
use crate::support::text::{contains_any, flattened};

const MOST_NAMES: usize = 8;
const KEYWORDS: &[&str] = &[
    "auto", "bool", "char", "class", "const", "double", "enum", "float", "int", "long", "return", "short", "size_t",
    "static", "string", "struct", "unsigned", "void",
];
const LAYOUT: &[&str] = &["comment", "indentation", "fall through", "-Wdocumentation", "trigraph", "space", "newline"];

pub fn read(finding: &mut Finding) {
    let Finding { kind, message, evidence, tests, symbols, facts, .. } = finding;
    if *kind == Kind::CompileError {
        facts.names = quoted_names(message);
    }
    if tests.is_empty() && symbols.is_empty() {
        // As in `3 | int n;`.
        let quoted = evidence.iter().find_map(|line| line.text.split_once(" | "));
        facts.quoted_source = quoted.map(|(_, source)| flattened(source));
    }
    let subject = message.replace("namespace", "").replace("space left", "");
    facts.is_about_layout = tests.is_empty() && contains_any(&subject, LAYOUT);
    facts.lacks_file = message.contains("o such file");
}

/// `total` for `'int shop::total(int)'`. What follows "did you mean" is not at fault.
fn quoted_names(message: &str) -> Vec<String> {
    let message = message.split("did you mean").next().unwrap_or(message);
    let quoted = message.split(['\'', '‘', '’', '`', '"']).skip(1).step_by(2).take(MOST_NAMES);
    let names = quoted.filter_map(|text| last_name(text.split(['(', '<']).next()?));
    names.map(str::to_owned).collect()
}

fn last_name(text: &str) -> Option<&str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').rfind(|word| !word.is_empty() && !KEYWORDS.contains(word))
}
