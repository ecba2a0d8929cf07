//! Reads a log in blocks, and cuts them into numbered lines of bounded length.

use super::clean::{Cleaner, RawLine};
use super::escapes::has_spelled_escapes;
use super::{Block, SAMPLE_LINES, Vocabulary};
use crate::limits::LINE_BYTES;
use crate::text::{counted, head};
use std::io::{self, Read};
use wide::i8x32;

/// Large enough that handing a block to another thread costs little, and small enough to stay in the cache.
const BLOCK_BYTES: usize = 256 << 10;

/// Lines are numbered by LF alone. A lone CR ends a line too, and the pieces share a number.
#[repr(align(128))]
pub struct Splitter {
    vocabulary: Vocabulary,
    block_bytes: usize,
    /// Made from the first lines of each part.
    cleaner: Option<Cleaner>,
    /// The start of a line whose end has not been read.
    unfinished: Vec<u8>,
    line_ends: u64,
    cut_lines: usize,
    dropped_bytes: usize,
}

/// What a read gave besides its block.
pub enum Rest {
    More,
    /// The part is over, with the error that ended it early if there is one.
    End(io::Result<()>),
}

impl Splitter {
    pub fn new(vocabulary: Vocabulary) -> Self {
        Self {
            vocabulary,
            block_bytes: BLOCK_BYTES,
            cleaner: None,
            unfinished: Vec::new(),
            line_ends: 0,
            cut_lines: 0,
            dropped_bytes: 0,
        }
    }

    #[cfg(test)]
    pub fn set_block_bytes(&mut self, bytes: usize) {
        self.block_bytes = bytes;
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
    pub fn read(&mut self, input: &mut dyn Read, block: &mut Block) -> Rest {
        let mut bytes = std::mem::take(&mut block.raw).into_bytes();
        let rest = self.read_whole_lines(input, &mut bytes);
        let raw = String::from_utf8(bytes).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into_owned());
        block.rewritten.clear();
        block.spans.clear();
        block.pieces.clear();
        let mut cleaner = self.cleaner.take().unwrap_or_else(|| Cleaner::for_sample(&sample_of(&raw), self.vocabulary));
        self.split(&raw, &mut cleaner, block);
        block.raw = raw;
        match rest {
            Rest::More => self.cleaner = Some(cleaner),
            Rest::End(_) => {
                cleaner.finish(block);
                self.line_ends += 1;
            }
        }
        rest
    }

    /// Leaves whole lines in `bytes`: at least one, and at the start of a part all of the sample.
    fn read_whole_lines(&mut self, input: &mut dyn Read, bytes: &mut Vec<u8>) -> Rest {
        let mut lines_wanted = if self.cleaner.is_none() { SAMPLE_LINES } else { 0 };
        let mut filled = self.unfinished.len();
        let mut line_start = 0;
        bytes.resize(bytes.len().max(filled), 0);
        bytes[..filled].copy_from_slice(&self.unfinished);
        self.unfinished.clear();
        loop {
            let fresh = filled;
            let rest = fill(input, bytes, &mut filled, fresh + self.block_bytes);
            bytes.truncate(filled);
            if let Rest::End(_) = rest {
                return rest;
            }
            if let Some(last_end) = memchr::memrchr2(b'\n', b'\r', &bytes[fresh..]) {
                line_start = fresh + last_end + 1;
                lines_wanted -= memchr::memchr2_iter(b'\n', b'\r', &bytes[fresh..]).take(lines_wanted).count();
            }
            self.shorten_line(bytes, line_start);
            filled = bytes.len();
            if line_start > 0 && lines_wanted == 0 {
                self.unfinished.extend(bytes.drain(line_start..));
                return Rest::More;
            }
        }
    }

    /// Bounds the unfinished line at the end of `bytes`. It stays over the limit, so that `split` counts it.
    fn shorten_line(&mut self, bytes: &mut Vec<u8>, start: usize) {
        let hole = bytes[start..].iter().take_while(|byte| **byte == 0).count();
        bytes.drain(start..start + hole);
        let end = bytes.len().min(start + LINE_BYTES + size_of::<char>());
        self.dropped_bytes += bytes.len() - end;
        bytes.truncate(end);
    }

    #[inline(never)]
    fn split(&mut self, raw: &str, cleaner: &mut Cleaner, block: &mut Block) {
        let may_spell_escapes = has_spelled_escapes(raw);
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

/// Reads up to `wanted` into memory that was initialised before; `read_to_end` would zero it each time.
fn fill(input: &mut dyn Read, bytes: &mut Vec<u8>, filled: &mut usize, wanted: usize) -> Rest {
    /// A small log should not pay for a whole block.
    const FIRST_BYTES: usize = 16 << 10;
    while *filled < wanted {
        if bytes.len() == *filled {
            bytes.resize(wanted.min(4 * bytes.len() + FIRST_BYTES), 0);
        }
        let end = wanted.min(bytes.len());
        match input.read(&mut bytes[*filled..end]) {
            Ok(0) => return Rest::End(Ok(())),
            Ok(count) => *filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Rest::End(Err(error)),
        }
    }
    Rest::More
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
#[inline]
pub(super) fn printable_run(bytes: &[u8]) -> usize {
    let (chunks, tail) = bytes.as_chunks::<32>();
    for (index, chunk) in chunks.iter().enumerate() {
        // As signed numbers, the bytes that are not ASCII are below the space too.
        let unusual = i8x32::from_array(chunk.map(u8::cast_signed)).simd_lt(i8x32::splat(0x20)).to_bitmask();
        if unusual != 0 {
            return 32 * index + unusual.trailing_zeros() as usize;
        }
    }
    32 * chunks.len() + tail.iter().take_while(|byte| (0x20..0x80).contains(*byte)).count()
}
