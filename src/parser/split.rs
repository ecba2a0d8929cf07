//! Cuts bytes into numbered lines of bounded length.

use crate::limits::LINE_BYTES;

/// Lines are numbered by LF alone. A lone CR ends a line too, and the pieces share a number.
#[derive(Default)]
pub struct Splitter {
    pending: Vec<u8>,
    line_ends: u64,
    /// The line in progress lost its start to a skipped block.
    torn: bool,
    dropped_from_line: u64,
    pub cut_lines: u64,
    pub dropped_bytes: u64,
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
        self.line_ends += memchr::memchr_iter(b'\n', bytes).count() as u64;
        self.pending.clear();
        self.torn = !bytes.ends_with(b"\n");
    }

    /// Ends the last line, and returns how many lines there have been.
    pub fn finish(&mut self, sink: &mut impl FnMut(u64, &str)) -> u64 {
        self.emit(sink);
        self.line_ends += 1;
        self.line_ends
    }

    fn append(&mut self, bytes: &[u8]) {
        let kept = bytes.len().min(LINE_BYTES - self.pending.len());
        self.pending.extend_from_slice(&bytes[..kept]);
        self.dropped_from_line += (bytes.len() - kept) as u64;
    }

    fn emit(&mut self, sink: &mut impl FnMut(u64, &str)) {
        if !self.torn && !self.pending.is_empty() {
            sink(self.line_ends + 1, &encoding_rs::UTF_8.decode_with_bom_removal(&self.pending).0);
        }
        self.cut_lines += u64::from(self.dropped_from_line > 0);
        self.dropped_bytes += std::mem::take(&mut self.dropped_from_line);
        self.pending.clear();
        self.torn = false;
    }
}
