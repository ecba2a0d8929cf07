//! JSON as input: our own reports, and API answers that hold a log in a string.

use super::unpack::ByteStream;
use super::{Log, Numbering, Part};
use anyhow::Result;
use serde_json::Value;
use std::io::{Cursor, Read};

/// A larger document is read as plain text.
const MOST_PARSED_BYTES: u64 = 4 << 20;

/// Whether the text starts as our own JSON output does, even after a tool has sorted its keys.
pub(super) fn is_stored(start: &str) -> bool {
    let first_key = start.trim_start().strip_prefix('{').and_then(|rest| rest.split('"').nth(1));
    matches!(first_key, Some("schema" | "reports" | "groups"))
        && (start.contains("\"reports\"") || start.contains("\"fingerprint\""))
}

/// An object or a list of objects. A log may start with `[` or `{` too, but not with a key after it.
pub(super) fn is_document(start: &str) -> bool {
    let inside_lists = start.trim_start().trim_start_matches('[').trim_start();
    let Some(fields) = inside_lists.strip_prefix('{') else { return false };
    fields.trim_start().starts_with('"')
}

/// The strings that hold whole lines are the log, as in Buildbot's `logchunks` and a GitHub comment's `body`.
pub(super) fn document_log<'a>(name: &str, mut input: ByteStream<'a>) -> Result<Log<'a>> {
    let mut bytes = Vec::new();
    input.by_ref().take(MOST_PARSED_BYTES).read_to_end(&mut bytes)?;
    let is_whole = (bytes.len() as u64) < MOST_PARSED_BYTES;
    let text = if is_whole { lines_in(&bytes).unwrap_or_default() } else { String::new() };
    if text.is_empty() {
        return Ok(Log::of_text(name, Cursor::new(bytes).chain(input)));
    }
    let parts = vec![Part::new(Cursor::new(text), Numbering::Own("the text in the JSON".into()))];
    Ok(Log { name: name.to_owned(), parts, ..Log::default() })
}

/// `None` unless all of it is JSON: one value, or several in a row.
fn lines_in(json: &[u8]) -> Option<String> {
    let mut text = String::new();
    for value in serde_json::Deserializer::from_slice(json).into_iter() {
        collect_lines(&value.ok()?, &mut text);
    }
    Some(text)
}

fn collect_lines(value: &Value, text: &mut String) {
    match value {
        Value::String(lines) if lines.contains('\n') => {
            text.push_str(lines.trim_end_matches('\n'));
            text.push('\n');
        }
        Value::Array(items) => {
            for item in items {
                collect_lines(item, text);
            }
        }
        Value::Object(fields) => {
            for field in fields.values() {
                collect_lines(field, text);
            }
        }
        _ => {}
    }
}
