//! Cuts bytes into numbered lines of bounded length.

use crate::limits::LINE_BYTES;

/// A program in an endless loop repeats one line; more copies than this tell nothing new.
const MOST_REPEATS: u64 = 5000;

/// Lines are numbered by LF alone. A lone CR ends a line too, and the pieces share a number.
#[derive(Default)]
pub struct Splitter {
    pending: Vec<u8>,
    /// Of the line in progress, with what was cut or skipped.
    length: usize,
    /// The line in progress lost its start to a skipped block.
    torn: bool,
    previous: Vec<u8>,
    repeats: u64,
    line_ends: u64,
    pub cut_lines: usize,
    pub dropped_bytes: usize,
}

impl Splitter {
    pub fn feed(&mut self, bytes: &[u8], sink: &mut impl FnMut(u64, &str)) {
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            self.append(&bytes[start..end]);
            self.emit(sink);
            self.line_ends += u64::from(bytes[end] == b'\n');
            start = end + 1;
        }
        self.append(&bytes[start..]);
    }

    pub fn skip(&mut self, bytes: &[u8]) {
        self.pending.clear();
        self.length += memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len());
        if let Some(last_end) = memchr::memrchr2(b'\n', b'\r', bytes) {
            self.end_line();
            self.length = bytes.len() - last_end - 1;
            self.line_ends += memchr::memchr_iter(b'\n', bytes).count() as u64;
        }
        self.torn = self.length > 0;
    }

    /// Ends the last line, and returns how many lines there have been.
    pub fn finish(&mut self, sink: &mut impl FnMut(u64, &str)) -> u64 {
        self.emit(sink);
        self.line_ends += 1;
        self.line_ends
    }

    fn append(&mut self, mut bytes: &[u8]) {
        // A log that was truncated while it was being written goes on after a hole of NULs.
        if self.pending.is_empty() && bytes.first() == Some(&0) {
            bytes = &bytes[bytes.iter().take_while(|byte| **byte == 0).count()..];
            (self.torn, self.length) = (false, 0);
        }
        let room = if self.torn { 0 } else { LINE_BYTES - self.pending.len() };
        self.pending.extend_from_slice(&bytes[..bytes.len().min(room)]);
        self.length += bytes.len();
    }

    fn emit(&mut self, sink: &mut impl FnMut(u64, &str)) {
        if !self.pending.is_empty() {
            self.repeats = if self.pending == self.previous { self.repeats + 1 } else { 0 };
            if self.repeats < MOST_REPEATS {
                sink(self.line_ends + 1, &encoding_rs::UTF_8.decode_with_bom_removal(&self.pending).0);
            }
            std::mem::swap(&mut self.pending, &mut self.previous);
        }
        self.end_line();
    }

    fn end_line(&mut self) {
        if self.length > LINE_BYTES {
            self.cut_lines += 1;
            self.dropped_bytes += self.length - LINE_BYTES;
        }
        self.pending.clear();
        (self.length, self.torn) = (0, false);
    }
}
