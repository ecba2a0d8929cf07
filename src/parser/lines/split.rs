//! Makes a block of clean lines from each chunk, by what the first lines of its log have shown.

use super::clean::Cleaner;
use super::cut::Cutter;
use super::screen::Screen;
use super::stops::Stops;
use super::{Block, Chunk, SAMPLE_LINES, Vocabulary};
use crate::support::limits::LINE_BYTES;
use crate::support::text::head;

#[repr(align(128))]
pub struct Splitter {
    vocabulary: Vocabulary,
    /// Made from the first lines of each part.
    layout: Option<(Screen, Cleaner)>,
    cutter: Cutter,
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
        self.cutter.warning()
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
