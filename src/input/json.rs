//! JSON as input: our own reports, and API answers that hold a log in a string.

use super::unpack::{Stream, whole};
use super::{Log, Numbering, Outcomes, Part};
use crate::model::{Diagnosis, Report, SCHEMA};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::io::{Cursor, Read};

/// A larger document is read as plain text.
const DOCUMENT_BYTES: u64 = 4 << 20;

pub(super) fn is_report(start: &str) -> bool {
    let first_key = start.trim_start().strip_prefix('{').and_then(|rest| rest.split('"').nth(1));
    matches!(first_key, Some("schema" | "reports" | "groups"))
        && (start.contains("\"reports\"") || start.contains("\"fingerprint\""))
}

pub(super) fn read_reports(input: Stream) -> Result<Outcomes> {
    #[derive(serde::Deserialize)]
    struct Version {
        schema: u32,
    }
    let bytes = whole(input)?;
    let Version { schema } = serde_json::from_slice(&bytes).context("not a whole buildtriage report")?;
    ensure!(schema == SCHEMA, "the report has schema {schema}, and this release reads schema {SCHEMA}");
    let diagnosis: Diagnosis = serde_json::from_slice(&bytes).context("not a valid buildtriage report")?;
    Ok(diagnosis.reports.into_iter().map(|report| Ok(Report { is_stored: true, ..report })).collect())
}

pub(super) fn is_document(start: &str) -> bool {
    start
        .trim_start()
        .trim_start_matches('[')
        .trim_start()
        .strip_prefix('{')
        .is_some_and(|rest| rest.trim_start().starts_with('"'))
}

/// The strings that hold whole lines are the log, as in Buildbot's `logchunks` and a GitHub comment's `body`.
pub(super) fn document_log<'a>(name: &str, mut input: Stream<'a>) -> Result<Log<'a>> {
    let mut bytes = Vec::new();
    input.by_ref().take(DOCUMENT_BYTES).read_to_end(&mut bytes)?;
    let mut text = String::new();
    let is_json = serde_json::Deserializer::from_slice(&bytes)
        .into_iter()
        .all(|value| value.map(|value| collect_lines(&value, &mut text)).is_ok());
    if !is_json || text.is_empty() || bytes.len() as u64 == DOCUMENT_BYTES {
        return Ok(Log::of_text(name, Cursor::new(bytes).chain(input)));
    }
    let parts = vec![Part::new(Cursor::new(text), Numbering::Own("the text in the JSON".into()))];
    Ok(Log { name: name.to_owned(), parts, ..Log::default() })
}

fn collect_lines(value: &Value, text: &mut String) {
    match value {
        Value::String(lines) if lines.contains('\n') => text.extend([lines.trim_end_matches('\n'), "\n"]),
        Value::Array(items) => items.iter().for_each(|item| collect_lines(item, text)),
        Value::Object(fields) => fields.values().for_each(|field| collect_lines(field, text)),
        _ => {}
    }
}
