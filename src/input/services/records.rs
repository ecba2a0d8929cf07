//! Reads the services' JSON, in which any field may be missing, and the parts of their URLs.

use crate::model::{Commit, ListedCommit};
use crate::support::text::{clipped, flattened, non_empty};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

pub fn text(value: &Value) -> Option<String> {
    value.as_str().and_then(non_empty)
}

/// Free text as one line of a report.
pub fn one_line(value: &Value) -> Option<String> {
    const MOST_BYTES: usize = 300;
    non_empty(&clipped(&flattened(value.as_str()?), MOST_BYTES))
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn subject(message: &Value) -> Option<String> {
    non_empty(message.as_str()?.lines().next()?)
}

pub fn listed_commit(revision: &Value, author: &Value, message: &Value, files: Vec<String>) -> ListedCommit {
    let commit = Commit {
        revision: text(revision).unwrap_or_default(),
        author: author.as_str().and_then(|author| non_empty(author.split(" <").next()?)),
        subject: subject(message),
    };
    ListedCommit { commit, files, built_before: false }
}

/// As one part of a path, or as a value in a query.
pub fn encoded(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(text, RESERVED).to_string()
}

pub fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// Without the query and the fragment.
pub fn path_parts(page: &str) -> Vec<&str> {
    page.split(['?', '#']).next().unwrap_or_default().split('/').filter(|part| !part.is_empty()).collect()
}
