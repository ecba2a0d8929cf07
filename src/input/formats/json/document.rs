//! API answers and other JSON documents that hold a log in their strings.

use crate::input::files::unpack::{ByteStream, read_up_to};
use crate::input::{Log, Numbering, Part};
use crate::support::limits::DOCUMENT_BYTES;
use json_event_parser::{JsonEvent, SliceJsonParser};
use serde::de::IgnoredAny;
use serde_json::Deserializer;
use std::io::Cursor;

/// Each holds one line without its end: in `journalctl -o json-pretty`, and in an export from Google's Cloud Logging.
const KEYS_OF_LINES: &[&str] = &["MESSAGE", "textPayload"];

/// An object or a list of objects. A log may start with `[` or `{` too, but not with a key after it.
pub fn is_one(start: &str) -> bool {
    let inside_lists = start.trim_start().trim_start_matches('[').trim_start();
    let Some(fields) = inside_lists.strip_prefix('{') else { return false };
    fields.trim_start().starts_with('"')
}

/// The strings that hold whole lines are the log, as in Buildbot's `logchunks` and a GitHub comment's `body`.
/// A document that is too large to hold is read as plain text.
pub fn log<'a>(name: &str, input: ByteStream<'a>) -> Log<'a> {
    let bytes = match read_up_to(input, DOCUMENT_BYTES) {
        Ok(bytes) => bytes,
        Err(stream) => return Log::of_text(name, stream),
    };
    let text = lines_in(&bytes).unwrap_or_default();
    if text.is_empty() {
        return Log::of_text(name, Cursor::new(bytes));
    }
    log_of_strings(name, Cursor::new(text))
}

pub(super) fn log_of_strings<'a>(name: &str, text: impl std::io::Read + 'a) -> Log<'a> {
    let parts = vec![Part::new(text, Numbering::Own("the text in the JSON".into()))];
    Log { name: name.to_owned(), parts, ..Log::default() }
}

/// `None` unless all of it is JSON: one value, or several in a row.
fn lines_in(json: &[u8]) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    let mut values = Deserializer::from_slice(json).into_iter::<IgnoredAny>();
    let mut start = 0;
    while let Some(value) = values.next() {
        value.ok()?;
        add_lines(&json[start..values.byte_offset()], &mut text)?;
        start = values.byte_offset();
    }
    Some(text)
}

/// No tree is built, since that can take thirty times the document's size.
fn add_lines(value: &[u8], text: &mut Vec<u8>) -> Option<()> {
    let mut is_in_line = false;
    for event in SliceJsonParser::new(value) {
        match event.ok()? {
            JsonEvent::ObjectKey(key) => is_in_line = KEYS_OF_LINES.contains(&&*key),
            JsonEvent::String(string) if is_in_line || string.contains('\n') => {
                text.extend(string.trim_end_matches('\n').bytes().chain([b'\n']));
            }
            // journald writes a line that has colour as a list of its bytes.
            JsonEvent::Number(byte) if is_in_line => text.extend(byte.parse::<u8>()),
            JsonEvent::EndArray if is_in_line => text.push(b'\n'),
            JsonEvent::EndObject => is_in_line = false,
            _ => {}
        }
    }
    Some(())
}
