//! Cuts an mbox into its mails.

use super::is_known_header;
use crate::input::files::refusal::PastLimit;
use crate::support::limits::DOCUMENT_BYTES;
use crate::support::pattern::pattern;
use std::io::{self, BufRead, Read};

/// Yields each mail without its `From ` line. The input must start with such a line.
pub struct Mails<R> {
    input: R,
    /// What has been read of the next mail, with its `From ` line.
    pending: Vec<u8>,
}

impl<R: BufRead> Mails<R> {
    pub fn new(input: R) -> Self {
        Self { input, pending: Vec::new() }
    }

    fn read_mail(&mut self) -> io::Result<Vec<u8>> {
        let mut mail = std::mem::take(&mut self.pending);
        let mut previous_start = 0;
        loop {
            let start = mail.len();
            if self.input.by_ref().take(DOCUMENT_BYTES).read_until(b'\n', &mut mail)? == 0 {
                return Ok(mail);
            }
            if previous_start > 0 && starts_mail(&mail[previous_start..start], &mail[start..]) {
                self.pending = mail.split_off(previous_start);
                return Ok(mail);
            }
            if mail.len() as u64 > DOCUMENT_BYTES {
                return Err(PastLimit::Document.into());
            }
            previous_start = start;
        }
    }
}

impl<R: BufRead> Iterator for Mails<R> {
    type Item = io::Result<Vec<u8>>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.read_mail() {
            Ok(mail) if mail.is_empty() => None,
            outcome => Some(outcome.map(|mail| unescaped(&mail))),
        }
    }
}

/// Not every program escapes a body's `From `, and git prints `From https://…` whenever it fetches.
fn starts_mail(line: &[u8], next_line: &[u8]) -> bool {
    if !line.starts_with(b"From ") {
        return false;
    }
    let next_line = String::from_utf8_lossy(next_line);
    let Some((header, _)) = next_line.split_once(':') else { return false };
    let has_date = pattern!(r" [A-Z][a-z]{2} +\d+ \d+:\d\d").matches(&String::from_utf8_lossy(line));
    is_known_header(header) || has_date && !header.contains(' ')
}

/// Without the first line, and with one `>` less before each `From `.
fn unescaped(mail: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(mail.len());
    for line in mail.split_inclusive(|byte| *byte == b'\n').skip(1) {
        let marks = line.iter().take_while(|byte| **byte == b'>').count();
        let is_escaped = marks > 0 && line[marks..].starts_with(b"From ");
        bytes.extend_from_slice(&line[usize::from(is_escaped)..]);
    }
    bytes
}
