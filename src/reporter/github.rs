//! GitHub Actions' workflow commands, which become annotations.

use super::batch::{self, Failure};
use super::{Checkout, build, facts, inert, unread};
use crate::model::Diagnosis;
use crate::support::text::{clipped, counted};

/// The runner keeps this many of each level per step, and cuts a message at 4096 characters.
const MOST: usize = 10;
const MESSAGE_BYTES: usize = 3000;

pub fn render(diagnosis: &Diagnosis, checkout: &Checkout) -> String {
    let failures = batch::by_cause(batch::failures(diagnosis));
    let mut out = String::new();
    for (index, failure) in failures.iter().take(MOST).enumerate() {
        let mut message = clipped(&failure.lines().join("\n"), MESSAGE_BYTES);
        if index + 1 == MOST && failures.len() > MOST {
            message += &format!(
                "\n{} past GitHub's limit of {MOST} annotations",
                counted(failures.len() - MOST, "more finding")
            );
        }
        out += &command("error", &properties(failure, checkout), &message);
    }
    if !diagnosis.unread.is_empty() {
        let lines: Vec<String> = unread::facts(diagnosis, MOST).iter().map(|fact| inert(&fact.text)).collect();
        let title = format!("{} not read", counted(diagnosis.unread.len(), "input"));
        out += &command("warning", &[("title", title)], &clipped(&lines.join("\n"), MESSAGE_BYTES));
    }
    let untested = diagnosis.reports.iter().filter(|report| report.tested_nothing());
    for report in untested.take(MOST.saturating_sub(failures.len())) {
        let lines: Vec<String> = build::coverage(report).iter().map(|fact| inert(&fact.to_string())).collect();
        let message = clipped(&lines.join("\n"), MESSAGE_BYTES);
        out += &command("notice", &[("title", "nothing was tested".to_owned())], &message);
    }
    out
}

fn properties(failure: &Failure, checkout: &Checkout) -> Vec<(&'static str, String)> {
    let Some(finding) = failure.finding else { return vec![("title", "build failed".to_owned())] };
    let mut properties = Vec::new();
    if let Some(place) = facts::place(finding) {
        properties.push(("file", checkout.path(&place.file)));
        if let Some(line) = place.line {
            properties.push(("line", line.to_string()));
        }
        if let Some(column) = place.column {
            properties.push(("col", column.to_string()));
        }
    }
    properties.push(("title", facts::kind_words(finding)));
    properties
}

/// `::level name=value,…::message`. The lines of the message must be disarmed already.
fn command(level: &str, properties: &[(&str, String)], message: &str) -> String {
    let mut pairs = Vec::new();
    for (name, value) in properties {
        let value = escaped(&inert(value)).replace(':', "%3A").replace(',', "%2C");
        pairs.push(format!("{name}={value}"));
    }
    format!("::{level} {}::{}\n", pairs.join(","), escaped(message))
}

fn escaped(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}
