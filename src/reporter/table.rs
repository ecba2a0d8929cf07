//! The causes of many logs, a row each, in words that the text and Markdown formats share.

use super::facts;
use crate::model::{Cause, Diagnosis, Finding, Novelty, State};
use crate::support::text::{counted, file_name, listed, non_empty};

/// What a cell holds.
pub const NAMES_BYTES: usize = 24;
const BUILDERS_LISTED: usize = 5;

pub struct Section<'d> {
    /// Empty for the first, which has the mistakes in the code.
    pub heading: &'static str,
    pub rows: Vec<Row<'d>>,
}

pub struct Row<'d> {
    pub cause: &'d Cause,
    /// Empty where it is not known.
    pub state: &'static str,
    pub since: &'d str,
    pub seen_in: String,
    pub summary: String,
    /// Its evidence, its suspect or its link.
    pub notes: Vec<String>,
}

pub fn sections(diagnosis: &Diagnosis) -> Vec<Section<'_>> {
    let mut sections: Vec<Section> = Vec::new();
    for cause in &diagnosis.causes {
        let heading = match cause {
            Cause { known_issue: Some(_), .. } => "known issues",
            Cause { fault_of_machine: true, .. } => "faults of the machine",
            _ => "",
        };
        let row = row(cause, diagnosis);
        match sections.last_mut().filter(|last| last.heading == heading) {
            Some(section) => section.rows.push(row),
            None => sections.push(Section { heading, rows: vec![row] }),
        }
    }
    sections
}

fn row<'d>(cause: &'d Cause, diagnosis: &'d Diagnosis) -> Row<'d> {
    let state = match (cause.state, cause.baseline) {
        (Some(state), _) => state.word(),
        (None, Some(Novelty::New)) => "new",
        (None, Some(Novelty::Existing)) => "existing",
        (None, None) => "",
    };
    let seen_in = match (&cause.builders[..], &cause.inputs[..]) {
        ([builder], _) => builder.clone(),
        ([], [input]) => file_name(input).to_owned(),
        ([], inputs) => counted(inputs.len(), "log"),
        (builders, _) if builders.join(", ").len() <= NAMES_BYTES => builders.join(", "),
        (builders, _) => counted(builders.len(), "builder"),
    };
    let mut notes: Vec<String> = cause.state_evidence.iter().chain(&cause.known_issue).cloned().collect();
    let suspects = facts::suspects(&cause.onset.suspects);
    if cause.state == Some(State::Fixed) {
        notes.extend(suspects.map(|commits| format!("broken by: {commits}")));
        notes.extend(facts::suspects(&cause.mended_by).map(|commits| format!("mended by: {commits}")));
    } else {
        notes.extend(suspects);
    }
    notes.extend(builders(cause));
    if !cause.also.is_empty() {
        let messages: Vec<&str> = cause.also.iter().map(|symptom| symptom.message.as_str()).collect();
        notes.push(format!("also shows as {}", listed(&messages, facts::MOST_LISTED)));
    }
    let summary = diagnosis.example_of(cause).map_or(cause.message.clone(), |(_, finding)| summary(finding));
    Row { cause, state, since: cause.onset.first_bad_name.as_deref().unwrap_or(""), seen_in, summary, notes }
}

/// Their names if the row only counts them, and what sets them apart.
fn builders(cause: &Cause) -> Option<String> {
    let mut parts = Vec::new();
    if cause.builders.len() > 1 && cause.builders.join(", ").len() > NAMES_BYTES {
        parts.push(format!("on {}", listed(&cause.builders, BUILDERS_LISTED)));
    }
    if !cause.only_with.is_empty() {
        parts.push(format!("only with {}", listed(&cause.only_with, facts::MOST_LISTED)));
    }
    non_empty(&parts.join("; "))
}

fn summary(finding: &Finding) -> String {
    let guess = if finding.confidence == crate::model::Confidence::Low { "(a guess) " } else { "" };
    match facts::place(finding).filter(|_| finding.tests.is_empty() && finding.symbols.is_empty()) {
        _ if finding.is_fault_of_machine() => facts::headline(finding),
        Some(place) => {
            let line = place.line.map_or(String::new(), |line| format!(":{line}"));
            format!("{guess}{}{line}: {}", file_name(&place.file), finding.message)
        }
        None => format!("{guess}{}", finding.message),
    }
}
