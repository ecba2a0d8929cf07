//! Joins the pieces of lines that GitLab's runner flushed early. Lines of other streams may stand between them.

use super::Block;
use super::block::{Marks, Piece};
use crate::support::limits::LINE_BYTES;
use crate::support::text::{contains_any, head};
use std::collections::VecDeque;

/// How many lines may wait behind one that could still go on.
const MOST_HELD: usize = 32;

/// What the runner puts after a line's time.
#[derive(Clone, Copy, Default)]
pub struct StreamMark {
    /// The number of the writer, and `O` or `E`.
    pub stream: [u8; 3],
    /// The line is the rest of that stream's last one.
    pub continues: bool,
}

struct Held {
    /// With its relay's prefix.
    text: String,
    number: u64,
    marks: Marks,
    pieces: Vec<Piece>,
    /// `None` once nothing can be added to it.
    stream: Option<[u8; 3]>,
}

#[derive(Default)]
pub struct Streams {
    held: VecDeque<Held>,
    /// That of the last line. What follows a CR within a line has no mark of its own.
    current: [u8; 3],
    /// Kept for their memory.
    spare: Vec<String>,
}

impl Streams {
    pub fn for_sample(raw: &[&str]) -> Option<Self> {
        raw.iter().any(|line| contains_any(head(line, 60), &["Z 00O", "Z 01O", "Z 01E"])).then(Self::default)
    }

    /// `line` starts with its relay's prefix.
    pub fn push(&mut self, number: u64, line: &str, marks: Marks, mark: Option<StreamMark>, block: &mut Block) {
        self.current = mark.map_or(self.current, |mark| mark.stream);
        let stream = Some(self.current);
        if mark.is_some_and(|mark| mark.continues)
            && let Some(open) = self.held.iter_mut().find(|held| held.stream == stream && held.text.len() < LINE_BYTES)
        {
            open.pieces.push(Piece { offset: open.text.len() - usize::from(open.marks.relay_bytes), number });
            open.text.push_str(&line[usize::from(marks.relay_bytes)..]);
            return;
        }
        self.end_line();
        while self.held.len() >= MOST_HELD || self.held.front().is_some_and(|first| first.stream.is_none()) {
            self.release_first(block);
        }
        let mut text = self.spare.pop().unwrap_or_default();
        line.clone_into(&mut text);
        self.held.push_back(Held { text, number, marks, pieces: Vec::new(), stream });
    }

    pub fn note_blank(&mut self, mark: Option<StreamMark>) {
        if let Some(mark) = mark {
            self.current = mark.stream;
            if !mark.continues {
                self.end_line();
            }
        }
    }

    /// Nothing is added to the current stream's last line, as after a CR, at which a terminal starts it again.
    pub fn end_line(&mut self) {
        if let Some(open) = self.held.iter_mut().rfind(|held| held.stream == Some(self.current)) {
            open.stream = None;
        }
    }

    pub fn release(&mut self, block: &mut Block) {
        while !self.held.is_empty() {
            self.release_first(block);
        }
    }

    fn release_first(&mut self, block: &mut Block) {
        let Some(Held { text, number, marks, pieces, .. }) = self.held.pop_front() else { return };
        if !pieces.is_empty() {
            let start = block.next_rewritten(marks);
            block.pieces.push((start as u32, pieces));
        }
        block.push_rewritten(number, &text, marks);
        self.spare.push(text);
    }
}
