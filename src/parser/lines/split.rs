//! Cuts chunks into numbered lines of bounded length.

use super::clean::{Cleaner, RawLine};
use super::{Block, Chunk, SAMPLE_LINES, Vocabulary};
use crate::support::limits::LINE_BYTES;
use crate::support::text::{counted, head};
use wide::{i8x32, u8x32};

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
        self.add_lines(&chunk.text, chunk.may_spell_escapes, &mut cleaner, block);
        if chunk.ends_part {
            cleaner.finish(block);
            self.line_ends += 1;
        } else {
            self.cleaner = Some(cleaner);
        }
        block.finish(chunk.text);
    }

    #[inline(never)]
    fn add_lines(&mut self, raw: &str, may_spell_escapes: bool, cleaner: &mut Cleaner, block: &mut Block) {
        let bytes = raw.as_bytes();
        let mut start = 0;
        while start < bytes.len() {
            let heading = cleaner.repeated_heading(&bytes[start..]);
            let mut end = start + heading + printable_run(&bytes[start + heading..]);
            let is_printable = matches!(bytes.get(end), None | Some(b'\n' | b'\r'));
            let number = self.line_ends + 1;
            // Every escape has a bracket, however it is spelled.
            let may_spell_escapes =
                may_spell_escapes && (!is_printable || memchr::memchr(b'[', &bytes[start..end]).is_some());
            let is_ordinary = is_printable && !may_spell_escapes && end - start <= LINE_BYTES;
            if !(is_ordinary && cleaner.add_quickly(number, &bytes[start..end], heading, start, block)) {
                if !is_printable {
                    end += memchr::memchr2(b'\n', b'\r', &bytes[end..]).unwrap_or(bytes.len() - end);
                    // A log that was truncated while it was being written goes on after a hole of NULs.
                    start += bytes[start..end].iter().take_while(|byte| **byte == 0).count();
                }
                if start < end {
                    let text = self.within_limit(&raw[start..end]);
                    cleaner.add(RawLine { number, text, start, is_printable, may_spell_escapes }, block);
                    if bytes.get(end) == Some(&b'\r') {
                        cleaner.note_return();
                    }
                }
            }
            self.line_ends += u64::from(bytes.get(end) == Some(&b'\n'));
            start = end + 1;
        }
    }

    #[inline]
    fn within_limit<'t>(&mut self, text: &'t str) -> &'t str {
        if text.len() <= LINE_BYTES {
            return text;
        }
        self.cut_lines += 1;
        self.dropped_bytes += text.len() - LINE_BYTES;
        head(text, LINE_BYTES)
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

/// How many bytes come before the first that is a control or not ASCII. One search finds both the end of the usual
/// line and that it has nothing to clean.
#[inline(always)]
pub(super) fn printable_run(bytes: &[u8]) -> usize {
    let (chunks, tail) = bytes.as_chunks::<32>();
    for (index, chunk) in chunks.iter().enumerate() {
        // As signed numbers, the bytes that are not ASCII are below the space too.
        let unusual = u8x32::from(*chunk).cast_signed().simd_lt(i8x32::splat(0x20)).to_bitmask();
        if unusual != 0 {
            return 32 * index + unusual.trailing_zeros() as usize;
        }
    }
    32 * chunks.len() + tail.iter().take_while(|byte| (0x20..0x80).contains(*byte)).count()
}
