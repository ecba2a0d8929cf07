//! Reads a log in chunks of text that end at a line's end.

use super::SAMPLE_LINES;
use super::stops::Stops;
use crate::support::limits::LINE_BYTES;
use encoding_rs::UTF_8;
use std::borrow::Cow;
use std::io::{self, Read};

/// Large enough that handing a chunk to another thread costs little, and small enough to stay in the cache.
const CHUNK_BYTES: usize = 128 << 10;

pub struct Chunker {
    chunk_bytes: usize,
    is_inside_part: bool,
    /// The start of a line whose end has not been read.
    unfinished: Vec<u8>,
    dropped_bytes: usize,
}

pub struct Chunk {
    /// It ends in a line end.
    pub(super) text: String,
    pub(super) stops: Stops,
    pub(super) ends_part: bool,
    /// Of lines that were too long to hold.
    pub(super) dropped_bytes: usize,
}

/// What a read gave besides its chunk.
pub enum Rest {
    More,
    /// The part is over, with the error that ended it early if there is one.
    End(io::Result<()>),
}

impl Chunker {
    pub fn new() -> Self {
        Self { chunk_bytes: CHUNK_BYTES, is_inside_part: false, unfinished: Vec::new(), dropped_bytes: 0 }
    }

    #[cfg(test)]
    pub fn set_chunk_bytes(&mut self, bytes: usize) {
        self.chunk_bytes = bytes;
    }

    /// `bytes` is memory to be used again.
    pub fn read(&mut self, input: &mut dyn Read, mut bytes: Vec<u8>) -> (Chunk, Rest) {
        let rest = self.read_whole_lines(input, &mut bytes);
        self.is_inside_part = matches!(rest, Rest::More);
        if !self.is_inside_part {
            bytes.push(b'\n');
        }
        let text = match UTF_8.decode_without_bom_handling(&bytes).0 {
            Cow::Owned(mended) => mended,
            // SAFETY: the decoder borrows only valid UTF-8.
            Cow::Borrowed(_) => unsafe { String::from_utf8_unchecked(bytes) },
        };
        let chunk = Chunk {
            stops: Stops::of(&text),
            text,
            ends_part: !self.is_inside_part,
            dropped_bytes: std::mem::take(&mut self.dropped_bytes),
        };
        (chunk, rest)
    }

    /// Leaves whole lines in `bytes`: at least one, and at the start of a part all of the sample.
    fn read_whole_lines(&mut self, input: &mut dyn Read, bytes: &mut Vec<u8>) -> Rest {
        let mut lines_wanted = if self.is_inside_part { 0 } else { SAMPLE_LINES };
        let mut filled = self.unfinished.len();
        let mut line_start = 0;
        bytes.resize(if self.is_inside_part { self.end_of_read(filled) } else { filled }, 0);
        bytes[..filled].copy_from_slice(&self.unfinished);
        self.unfinished.clear();
        loop {
            let fresh = filled;
            let rest = fill(input, bytes, &mut filled, self.end_of_read(fresh));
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

    /// A chunk that is no larger than the one before fits into its memory.
    fn end_of_read(&self, filled: usize) -> usize {
        (filled + 1).next_multiple_of(self.chunk_bytes)
    }

    /// Bounds the unfinished line at the end of `bytes`. It stays over the limit, so that the splitter counts it.
    fn shorten_line(&mut self, bytes: &mut Vec<u8>, start: usize) {
        let hole = bytes[start..].iter().take_while(|byte| **byte == 0).count();
        bytes.drain(start..start + hole);
        let end = bytes.len().min(start + LINE_BYTES + size_of::<char>());
        self.dropped_bytes += bytes.len() - end;
        bytes.truncate(end);
    }
}

/// Reads up to `wanted` into memory that was initialised before; `read_to_end` would zero it each time.
fn fill(input: &mut dyn Read, bytes: &mut Vec<u8>, filled: &mut usize, wanted: usize) -> Rest {
    /// A small log should not pay for a whole chunk.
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
