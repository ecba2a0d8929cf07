//! Cuts chunks into numbered lines of bounded length.

use super::clean::{Cleaner, RawLine};
use super::stops::Oddities;
use super::{Block, Chunk, SAMPLE_LINES, Vocabulary};
use crate::support::limits::LINE_BYTES;
use crate::support::text::{counted, head};

/// Lines are numbered by LF alone. A lone CR ends a line too, and the pieces share a number.
#[repr(align(128))]
pub struct Splitter {
    vocabulary: Vocabulary,
    /// Made from the first lines of each part.
    cleaner: Option<Cleaner>,
    line_ends: u64,
    cut_lines: usize,
    dropped_bytes: usize,
}

impl Splitter {
    pub fn new(vocabulary: Vocabulary) -> Self {
        Self { vocabulary, cleaner: None, line_ends: 0, cut_lines: 0, dropped_bytes: 0 }
    }

    /// The lines so far, counted through all parts.
    pub fn lines_read(&self) -> u64 {
        self.line_ends
    }

    pub fn warning(&self) -> Option<String> {
        if self.cut_lines == 0 {
            return None;
        }
        let lines = counted(self.cut_lines, "line");
        Some(format!("{lines} cut at {} KiB; {} bytes were left out", LINE_BYTES >> 10, self.dropped_bytes))
    }

    /// Replaces the contents of `block`, whose memory is used again.
    pub fn split(&mut self, chunk: Chunk, block: &mut Block) {
        block.start(chunk.text.len());
        self.dropped_bytes += chunk.dropped_bytes;
        let learn = || Cleaner::for_sample(&sample_of(&chunk.text), self.vocabulary);
        let mut cleaner = self.cleaner.take().unwrap_or_else(learn);
        self.add_lines(&chunk, &mut cleaner, block);
        if chunk.ends_part {
            cleaner.finish(block);
            self.line_ends += 1;
        } else {
            self.cleaner = Some(cleaner);
        }
        block.finish(chunk.text);
    }

    #[inline(never)]
    fn add_lines(&mut self, chunk: &Chunk, cleaner: &mut Cleaner, block: &mut Block) {
        let bytes = chunk.text.as_bytes();
        let (mut start, mut oddities) = (0, Oddities::default());
        for stop in chunk.stops.iter().map(|stop| *stop as usize) {
            let byte = bytes.get(stop).copied();
            if byte == Some(0) && stop == start {
                // A log that was truncated while it was being written goes on after a hole of NULs.
                start += 1;
                continue;
            }
            if !matches!(byte, None | Some(b'\n' | b'\r')) {
                oddities.note(bytes, stop);
                continue;
            }
            if start < stop {
                let mut line = RawLine { number: self.line_ends + 1, text: &chunk.text[start..stop], start, oddities };
                if line.text.len() > LINE_BYTES {
                    line = self.cut(line);
                }
                cleaner.add(line, block);
                if byte == Some(b'\r') {
                    cleaner.note_return();
                }
            }
            self.line_ends += u64::from(byte == Some(b'\n'));
            (start, oddities) = (stop + 1, Oddities::default());
        }
    }

    #[cold]
    fn cut<'t>(&mut self, line: RawLine<'t>) -> RawLine<'t> {
        self.cut_lines += 1;
        self.dropped_bytes += line.text.len() - LINE_BYTES;
        let text = head(line.text, LINE_BYTES);
        RawLine { text, oddities: Oddities::of(text), ..line }
    }
}

fn sample_of(raw: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut start = 0;
    for end in memchr::memchr2_iter(b'\n', b'\r', raw.as_bytes()).chain([raw.len()]).take(SAMPLE_LINES) {
        // The LF of a CRLF ends no line of its own.
        if start < end || !raw[..start].ends_with('\r') {
            lines.push(head(&raw[start..end], LINE_BYTES));
        }
        start = end + 1;
    }
    lines
}
