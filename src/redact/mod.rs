//! Takes secrets out of a report, once, before any reporter sees it.
//!
//! A secret is found by what stands around it or by its shape, and then removed wherever else it shows.
//! Nothing here is a regex, since every report passes through.

mod assignments;
mod blocks;
mod commands;
mod known;
mod names;
mod pairs;
mod passage;
mod phrases;
mod pipes;
mod private_keys;
mod shapes;
mod subjects;
#[cfg(test)]
mod tests;
mod urls;
mod values;

use crate::model::{Report, Test, Unread};
use crate::support::text::flattened;
use crate::support::text::push_new;
use aho_corasick::AhoCorasick;
use anyhow::{Context, Result};
use known::KnownSecrets;
use serde_json::Value;
use std::collections::BTreeSet;
use std::io::Read;
use std::ops::Range;
use subjects::Subjects;

pub const MARK: &str = "[redacted]";
/// Fields that hold our own words and hashes, never a log's text.
const OWN_FIELDS: &[&str] = &[
    "fingerprint", "cause_id", "kind", "verdict", "status", "previous", "confidence", "relation", "baseline", "rule",
    "nature", "how", "complaint", "generic_reason",
];
const COMMAND_WITHHELD: &str = "the command to reproduce is withheld, since it holds a secret; --no-redact shows it";
const PATCH_WITHHELD: &str = "a patch is withheld, since its lines hold a secret; --no-redact gives it";

/// The places of secrets in one text. They may overlap.
type Spans = Vec<Range<usize>>;

pub fn holds_secret(line: &str) -> bool {
    passage::find(&[line], &|_| false).into_iter().any(|secrets| !secrets.into_spans().is_empty())
}

#[derive(Default)]
pub struct Redactor {
    known: KnownSecrets,
}

impl Redactor {
    /// Knows the secrets in this process's environment and arguments.
    pub fn of_this_process() -> Self {
        let mut redactor = Self::default();
        for (name, value) in std::env::vars_os() {
            redactor.known.add_variable(&name.to_string_lossy(), &value.to_string_lossy());
        }
        let arguments: Vec<String> = std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
        // Only here is it known where a value with spaces ends.
        let quote = |word: &String| if word.contains(' ') { format!("'{word}'") } else { word.clone() };
        redactor.known.add_found_in(&arguments.iter().map(quote).collect::<Vec<_>>().join(" "));
        redactor
    }

    /// The known secrets that stand in a log. Whoever reads it later, in another environment, must know them too.
    pub fn known_in(&self, log: impl Read) -> Result<Vec<String>> {
        let values: Vec<&String> = self.known.values().collect();
        if values.is_empty() {
            return Ok(Vec::new());
        }
        // A stream is searched for the shortest match, which may be the start of a longer secret.
        let mut found = BTreeSet::new();
        for hit in AhoCorasick::new(&values)?.stream_find_iter(log) {
            found.insert(values[hit?.pattern()]);
        }
        Ok(values.into_iter().filter(|value| found.iter().any(|part| value.contains(*part))).cloned().collect())
    }

    pub fn knowing(mut self, secrets: &[String]) -> Self {
        secrets.iter().for_each(|secret| self.known.add(secret));
        self
    }

    pub fn text(&self, text: &str) -> String {
        self.passage(&[text], &Subjects::default()).remove(0).unwrap_or_else(|| text.to_owned())
    }

    pub fn unread(&self, unread: &Unread) -> Unread {
        let mut clean = self.passage(&[&unread.input, &unread.reason], &Subjects::default());
        let mut next = |text: &String| clean.remove(0).unwrap_or_else(|| text.clone());
        Unread { input: next(&unread.input), reason: next(&unread.reason) }
    }

    /// Each text without its secrets, or `None` if it has none.
    fn passage(&self, texts: &[&str], subjects: &Subjects) -> Vec<Option<String>> {
        let secrets = passage::find(texts, &|name| subjects.is_test(name));
        let mut known = self.known.clone();
        texts.iter().zip(&secrets).for_each(|(text, secrets)| known.learn(text, secrets));
        private_keys::body_lines(texts).into_iter().for_each(|line| known.add(line));
        let searcher = known.into_searcher(subjects);
        let clean = |(text, secrets): (&&str, passage::Secrets)| {
            let mut spans = secrets.into_spans();
            searcher.find(text, &mut spans);
            without(text, spans)
        };
        texts.iter().zip(secrets).map(clean).collect()
    }

    /// It walks the serialised report, so that no field can be forgotten.
    pub fn report(&self, mut report: Report) -> Result<Report> {
        let mut json = serde_json::to_value(&report)?;
        let mut texts = Vec::new();
        collect_texts(&mut json, &mut texts);
        let readable: Vec<&str> = texts.iter().map(|text| text.as_str()).collect();
        let cleaned = self.passage(&readable, &Subjects::of(&report));
        let mut has_changed = false;
        for (text, clean) in texts.into_iter().zip(cleaned) {
            if let Some(clean) = clean {
                *text = clean;
                has_changed = true;
            }
        }
        if !has_changed {
            return Ok(report);
        }
        // serde's own message would quote the value.
        let clean = serde_json::from_value(json).ok().context("its report could not be redacted");
        let mut clean: Report = clean.with_context(|| report.input.clone())?;
        clean.is_stored = report.is_stored;
        clean.again = std::mem::take(&mut report.again);
        clean.is_incomplete = report.is_incomplete;
        clean.unread_beside = std::mem::take(&mut report.unread_beside);
        clean.line_keys = std::mem::take(&mut report.line_keys);
        drop_facts_of_secrets(&mut clean);
        withhold_altered_advice(&mut clean, &report);
        Ok(clean)
    }
}

fn collect_texts<'j>(json: &'j mut Value, texts: &mut Vec<&'j mut String>) {
    match json {
        Value::String(text) => texts.push(text),
        Value::Array(items) => items.iter_mut().for_each(|item| collect_texts(item, texts)),
        Value::Object(fields) => {
            for (name, field) in fields {
                if !(field.is_string() && OWN_FIELDS.contains(&name.as_str())) {
                    collect_texts(field, texts);
                }
            }
        }
        _ => {}
    }
}

/// A fact may hold a piece of a secret, which nothing marks as one away from its line.
fn drop_facts_of_secrets(clean: &mut Report) {
    clean.recovered_tests.iter_mut().for_each(Test::keep_named_facts);
    for finding in &mut clean.findings {
        finding.tests.iter_mut().for_each(Test::keep_named_facts);
        let lines = finding.key_lines().map(|line| &line.text).chain([&finding.message]);
        let shown: Vec<String> = lines.map(|line| flattened(line)).collect();
        finding.facts.keep_texts(|text| shown.iter().any(|line| line.contains(text)));
    }
}

/// A command or a patch with a hole in it would fail when pasted.
fn withhold_altered_advice(clean: &mut Report, original: &Report) {
    for (finding, before) in clean.findings.iter_mut().zip(&original.findings) {
        if finding.reproduce != before.reproduce {
            finding.reproduce = None;
            push_new(&mut clean.warnings, COMMAND_WITHHELD.to_owned());
        }
        if finding.fix != before.fix {
            finding.fix = None;
            push_new(&mut clean.warnings, PATCH_WITHHELD.to_owned());
        }
    }
}

/// `None` if there is nothing to hide.
fn without(text: &str, mut spans: Spans) -> Option<String> {
    spans.sort_by_key(|span| span.start);
    let mut clean = String::new();
    let mut hidden_to = None;
    for span in spans {
        if hidden_to.is_none_or(|end| span.start > end) {
            clean.push_str(&text[hidden_to.unwrap_or(0)..span.start]);
            clean.push_str(MARK);
        }
        hidden_to = hidden_to.max(Some(span.end));
    }
    Some(clean + &text[hidden_to?..])
}

/// Each longest run of bytes that `belongs` accepts. It must treat all bytes beyond ASCII alike.
fn runs(text: &str, belongs: impl Fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(|byte| belongs(*byte))?;
        end = start + bytes[start..].iter().take_while(|byte| belongs(**byte)).count();
        Some(start..end)
    })
}
