//! Tells the files that lie among logs and are none: programs, pictures, and our own pages.

use crate::support::text::{contains_any, file_name};
use std::fmt;

/// Formats whose first bytes may pass for text.
const BINARY_MAGICS: &[&[u8]] = &[
    b"\x7fELF", b"!<arch>\n", b"%PDF-", b"MZ\x90\0", b"MZx\0", b"SQLite format 3\0", b"\x89PNG", b"\xff\xd8\xff",
    b"\xca\xfe\xba\xbe",
];
/// These may well hold a log, so they must not be passed over.
const FOREIGN_PACKINGS: &[(&[u8], &str)] =
    &[(b"7z\xbc\xaf\x27\x1c", "7z"), (b"Rar!\x1a\x07", "RAR"), (b"\x04\x22\x4d\x18", "LZ4"), (b"\x1f\x9d", "compress")];
/// A log may dump binary data, but does not open with it.
const OPENING_BYTES: usize = 128;
/// Of random bytes, one in twelve is a control that no terminal knows.
const BINARY_IF_ONE_IN: usize = 32;
/// A binary file that is mostly text ends each of its strings with a NUL. A log has no more runs of them than this.
const MOST_HOLES: usize = 16;

/// The error for a file that says nothing of any build, so that skipping it loses nothing.
#[derive(Debug)]
pub enum NoLog {
    Binary,
    OwnOutput,
    Marker,
}

impl fmt::Display for NoLog {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Binary => "it is a binary file, not a log",
            Self::OwnOutput => "buildtriage wrote it, and reads only its JSON again",
            Self::Marker => "it is an empty marker file",
        })
    }
}

impl std::error::Error for NoLog {}

/// `head` is the start of the file's unpacked and decoded bytes.
pub fn recognise(name: &str, head: &[u8]) -> Option<NoLog> {
    if head.is_empty() {
        return own_name(name).starts_with('.').then_some(NoLog::Marker);
    }
    if is_binary(head) {
        return why_unreadable(name, head).is_none().then_some(NoLog::Binary);
    }
    is_own_output(&String::from_utf8_lossy(head)).then_some(NoLog::OwnOutput)
}

/// For a file that should have told of a build, and cannot.
pub fn why_unreadable(name: &str, head: &[u8]) -> Option<String> {
    if let Some((_, packing)) = FOREIGN_PACKINGS.iter().find(|(magic, _)| head.starts_with(magic)) {
        return Some(format!("it is packed with {packing}; unpack it first"));
    }
    let has_extension = |wanted: &[&str]| own_name(name).split('.').skip(1).any(|part| wanted.contains(&part));
    if has_extension(&["json", "xml"]) && head.iter().all(|byte| byte.is_ascii_whitespace() || *byte == 0) {
        return Some("the report is empty".to_owned());
    }
    let is_garbled = has_extension(&["log", "txt", "json", "xml"]) && !has_magic(head) && is_binary(head);
    is_garbled.then(|| "it is not text, so it is damaged or packed in an unknown way".to_owned())
}

/// Without its folders and the archives around it.
fn own_name(name: &str) -> &str {
    file_name(name.rsplit('!').next().unwrap_or(name))
}

fn has_magic(head: &[u8]) -> bool {
    BINARY_MAGICS.iter().any(|magic| head.starts_with(magic))
}

fn is_binary(head: &[u8]) -> bool {
    let ended_strings = || head.windows(2).filter(|pair| pair[0] != 0 && pair[1] == 0).count();
    let opens_as_binary = is_full_of_controls(&head[..head.len().min(OPENING_BYTES)]);
    has_magic(head) || opens_as_binary && (is_full_of_controls(head) || ended_strings() > MOST_HOLES)
}

/// NULs do not count, since a log that was truncated while it was written is full of them. But text has none.
fn is_full_of_controls(bytes: &[u8]) -> bool {
    let filled = bytes.iter().filter(|byte| **byte != 0).count();
    let controls = bytes.iter().filter(|byte| matches!(byte, 1..=6 | 0x10..=0x1a | 0x1c..=0x1d)).count();
    controls * BINARY_IF_ONE_IN > filled && (filled < bytes.len() || str::from_utf8(bytes).is_err())
}

fn is_own_output(start: &str) -> bool {
    const PAGE_POLICY: &str = "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\"";
    if start.starts_with("<!DOCTYPE html>") {
        start.contains(PAGE_POLICY) && contains_any(start, &["<title>failed: ", "<title>passed: ", "<title>unknown: "])
    } else if start.starts_with("<?xml") {
        start.lines().nth(1).is_some_and(|root| root.starts_with("<testsuites name=\"buildtriage\""))
    } else {
        start.starts_with('{') && start.contains("/sarif-2.1.0.json\"") && start.contains("\"name\": \"buildtriage\"")
    }
}
