//! JSON as input: our own reports, and API answers that hold a log in a string.

use super::unpack::{ByteStream, read_up_to};
use super::{Log, Numbering, Part};
use crate::limits::DOCUMENT_BYTES;
use serde::de::IgnoredAny;
use serde_json::Deserializer;
use std::io::Cursor;

/// Whether the text starts as our own JSON output does, even after a tool has sorted its keys.
pub(super) fn is_stored(start: &str) -> bool {
    let first_key = start.trim_start().strip_prefix('{').and_then(|rest| rest.split('"').nth(1));
    matches!(first_key, Some("schema" | "reports" | "groups" | "causes"))
        && crate::text::contains_any(start, &["\"reports\"", "\"fingerprint\"", "\"builders\""])
}

/// An object or a list of objects. A log may start with `[` or `{` too, but not with a key after it.
pub(super) fn is_document(start: &str) -> bool {
    let inside_lists = start.trim_start().trim_start_matches('[').trim_start();
    let Some(fields) = inside_lists.strip_prefix('{') else { return false };
    fields.trim_start().starts_with('"')
}

/// The strings that hold whole lines are the log, as in Buildbot's `logchunks` and a GitHub comment's `body`.
/// A document that is too large to hold is read as plain text.
pub(super) fn document_log<'a>(name: &str, input: ByteStream<'a>) -> Log<'a> {
    let bytes = match read_up_to(input, DOCUMENT_BYTES) {
        Ok(bytes) => bytes,
        Err(stream) => return Log::of_text(name, stream),
    };
    let text = lines_in(&bytes).unwrap_or_default();
    if text.is_empty() {
        return Log::of_text(name, Cursor::new(bytes));
    }
    let parts = vec![Part::new(Cursor::new(text), Numbering::Own("the text in the JSON".into()))];
    Log { name: name.to_owned(), parts, ..Log::default() }
}

/// `None` unless all of it is JSON: one value, or several in a row.
/// No tree is built, since that can take thirty times the document's size.
fn lines_in(json: &[u8]) -> Option<String> {
    for value in Deserializer::from_slice(json).into_iter::<IgnoredAny>() {
        value.ok()?;
    }
    let mut text = String::new();
    let mut rest = json;
    while let Some(quote) = memchr::memchr(b'"', rest) {
        let mut strings = Deserializer::from_slice(&rest[quote..]).into_iter::<String>();
        let string = strings.next()?.ok()?;
        if string.contains('\n') {
            text.push_str(string.trim_end_matches('\n'));
            text.push('\n');
        }
        rest = &rest[quote + strings.byte_offset()..];
    }
    Some(text)
}
