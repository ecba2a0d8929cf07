//! Picks out of a build's output the compilers' warnings about lines that the change wrote.

use crate::explain::Change;
use crate::extractor::{WARNING_MARK, warning_in};
use crate::model::{Location, NewWarning};
use crate::support::limits::{EVIDENCE_BYTES, LINE_BYTES};
use crate::support::text::{clipped, push_new};

const MOST_WARNINGS: usize = 100;

pub struct NewWarnings<'c> {
    change: &'c Change,
    /// What has come since the last line end.
    unfinished: Vec<u8>,
    pub found: Vec<NewWarning>,
}

impl<'c> NewWarnings<'c> {
    pub fn in_lines_of(change: &'c Change) -> Self {
        Self { change, unfinished: Vec::new(), found: Vec::new() }
    }

    pub fn add(&mut self, bytes: &[u8]) {
        let mut text = std::mem::take(&mut self.unfinished);
        text.extend_from_slice(bytes);
        let end = memchr::memrchr(b'\n', &text).map_or(0, |last| last + 1);
        if memchr::memmem::find(&text[..end], WARNING_MARK.as_bytes()).is_some() {
            // A status line that is written over ends in a carriage return.
            let lines = String::from_utf8_lossy(&text[..end]);
            lines.split(['\n', '\r']).filter(|line| line.contains(WARNING_MARK)).for_each(|line| self.read(line));
        }
        self.unfinished = text.split_off(end);
        self.unfinished.truncate(LINE_BYTES);
    }

    fn read(&mut self, line: &str) {
        let line = anstream::adapter::strip_str(line).to_string();
        if let Some((place, message)) = warning_in(&line)
            && let Some(file) = place.line.and_then(|line| self.change.writer_of(&place.file, line as usize))
            && self.found.len() < MOST_WARNINGS
        {
            let location = Location { file: file.to_owned(), ..place };
            push_new(&mut self.found, NewWarning { location, message: clipped(message, EVIDENCE_BYTES) });
        }
    }
}
