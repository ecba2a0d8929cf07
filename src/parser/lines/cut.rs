//! Cuts a chunk into numbered lines of bounded length, as a screen shows them.

use super::screen::Screen;
use super::stops::{Places, Stops};
use crate::support::limits::LINE_BYTES;
use crate::support::text::counted;
use std::ops::Range;

/// A line without colour or controls. The chunk has its LF or CR right after it.
pub struct ShownLine {
    pub number: u64,
    start: u32,
    end: u32,
}

impl ShownLine {
    #[inline(always)]
    fn new(number: u64, place: Range<usize>) -> Self {
        Self { number, start: place.start as u32, end: place.end as u32 }
    }

    #[inline(always)]
    pub fn place(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Lines are numbered by LF alone. A lone CR ends a line too, and the pieces share a number.
#[derive(Default)]
pub struct Cutter {
    /// Those of the last chunk, but for the empty ones.
    pub lines: Vec<ShownLine>,
    pub line_ends: u64,
    cut_lines: usize,
    pub dropped_bytes: usize,
}

impl Cutter {
    pub fn warning(&self) -> Option<String> {
        let Self { cut_lines, dropped_bytes, .. } = *self;
        let lines = counted(cut_lines, "line");
        (cut_lines > 0).then(|| format!("{lines} cut at {} KiB; {dropped_bytes} bytes were left out", LINE_BYTES >> 10))
    }

    /// A line that shows as another text is added to the end of `text`.
    #[inline(never)]
    pub fn cut(&mut self, text: &mut String, stops: &Stops, screen: &Screen) {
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
