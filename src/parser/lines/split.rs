//! Cuts chunks into numbered lines of bounded length, as a screen shows them, and has those cleaned.

use super::clean::{Cleaner, ShownLine};
use super::screen::Screen;
use super::stops::{Places, Stops};
use super::{Block, Chunk, SAMPLE_LINES, Vocabulary};
use crate::support::limits::LINE_BYTES;
use crate::support::text::{counted, head};
use std::ops::Range;

#[repr(align(128))]
pub struct Splitter {
    vocabulary: Vocabulary,
    /// Made from the first lines of each part.
    layout: Option<(Screen, Cleaner)>,
    cutter: Cutter,
}

/// Lines are numbered by LF alone. A lone CR ends a line too, and the pieces share a number.
#[derive(Default)]
struct Cutter {
    /// Those of the last chunk, but for the empty ones.
    lines: Vec<ShownLine>,
    line_ends: u64,
    cut_lines: usize,
    dropped_bytes: usize,
}

impl Splitter {
    pub fn new(vocabulary: Vocabulary) -> Self {
        Self { vocabulary, layout: None, cutter: Cutter::default() }
    }

    /// The lines so far, counted through all parts.
    pub fn lines_read(&self) -> u64 {
        self.cutter.line_ends
    }

    pub fn warning(&self) -> Option<String> {
        let Cutter { cut_lines, dropped_bytes, .. } = self.cutter;
        let lines = counted(cut_lines, "line");
        (cut_lines > 0).then(|| format!("{lines} cut at {} KiB; {dropped_bytes} bytes were left out", LINE_BYTES >> 10))
    }

    /// Replaces the contents of `block`, whose memory is used again.
    pub fn split(&mut self, chunk: Chunk, block: &mut Block) {
        let Chunk { mut text, stops, ends_part, dropped_bytes } = chunk;
        let (screen, cleaner) = self.layout.get_or_insert_with(|| layout_of(&text, self.vocabulary));
        self.cutter.dropped_bytes += dropped_bytes;
        self.cutter.cut(&mut text, &stops, screen);
        block.start(text.len(), self.cutter.lines.len());
        cleaner.add_lines(&text, &self.cutter.lines, block);
        if ends_part {
            cleaner.finish(block);
            self.layout = None;
        }
        block.finish(text);
    }
}

impl Cutter {
    /// A line that shows as another text is added to the end of `text`.
    #[inline(never)]
    fn cut(&mut self, text: &mut String, stops: &Stops, screen: &Screen) {
        let mut lines = std::mem::take(&mut self.lines);
        lines.clear();
        let mut number = self.line_ends + 1;
        let mut start = 0;
        let raw_bytes = text.len();
        let mut next_oddity = stops.oddities.first_in(0..raw_bytes);
        while start < raw_bytes {
            let end = stops.line_ends.first_in(start..raw_bytes);
            let is_crlf = text.as_bytes()[end..raw_bytes].starts_with(b"\r\n");
            let is_numbered = is_crlf || text.as_bytes()[end] == b'\n';
            let last_byte = text.as_bytes()[end.saturating_sub(1)];
            if next_oddity < end || end - start > LINE_BYTES || screen.may_change(last_byte) {
                let shown = self.rewrite(start..end, &stops.oddities, screen, text);
                lines.extend(shown.map(|shown| ShownLine::new(number, shown)));
                if next_oddity < end {
                    next_oddity = stops.oddities.first_in(end..raw_bytes);
                }
            } else {
                // Without a branch, since the processor cannot foresee an empty line.
                let wanted = lines.len() + usize::from(start < end);
                lines.push(ShownLine::new(number, start..end));
                lines.truncate(wanted);
            }
            number += u64::from(is_numbered);
            start = end + 1;
            if is_crlf {
                start += 1;
            }
        }
        self.line_ends = number - 1;
        self.lines = lines;
    }

    /// Where the line's new text is, unless the line is empty.
    #[inline(never)]
    fn rewrite(
        &mut self,
        mut raw: Range<usize>,
        oddities: &Places,
        screen: &Screen,
        text: &mut String,
    ) -> Option<Range<usize>> {
        let line_end = char::from(text.as_bytes()[raw.end]);
        // A log that was truncated while it was being written goes on after a hole of NULs.
        raw.start += text.as_bytes()[raw.clone()].iter().position(|byte| *byte != 0)?;
        if raw.len() > LINE_BYTES {
            self.cut_lines += 1;
            self.dropped_bytes += raw.len() - LINE_BYTES;
            raw.end = text.floor_char_boundary(raw.start + LINE_BYTES);
        }
        let start = text.len();
        screen.append(raw, oddities, text);
        let shown = start..text.len();
        text.push(line_end);
        Some(shown)
    }
}

/// Learns from the start of a log what cannot be told from one line.
fn layout_of(raw: &str, vocabulary: Vocabulary) -> (Screen, Cleaner) {
    let sample = sample_of(raw);
    let screen = Screen::for_sample(&sample);
    let mut text = sample.join("\n") + "\n";
    let stops = Stops::of(&text);
    let mut cutter = Cutter::default();
    cutter.cut(&mut text, &stops, &screen);
    (screen, Cleaner::for_sample(&sample, &text, &cutter.lines, vocabulary))
}

fn sample_of(raw: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut start = 0;
    for end in memchr::memchr2_iter(b'\n', b'\r', raw.as_bytes()).take(SAMPLE_LINES) {
        // The LF of a CRLF ends no line of its own.
        if start < end || !raw[..start].ends_with('\r') {
            lines.push(head(&raw[start..end], LINE_BYTES));
        }
        start = end + 1;
    }
    lines
}
