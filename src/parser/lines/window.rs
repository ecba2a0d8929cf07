//! The lines around the current one. How far a rule can see is counted in lines, so it never depends on the blocks.

use super::{Block, Line};
use std::collections::VecDeque;

/// How many lines a rule can see on either side.
const REACH: usize = 100;
/// How far back the judge looks for an unknown tool's reason, and for where a log stops.
const PASSAGE_REACH: usize = 250;

/// Delays each block until enough lines after it have arrived, and keeps it while later lines can look back at it.
#[derive(Default)]
pub struct Window {
    blocks: VecDeque<Block>,
    visited_blocks: usize,
    visited_lines: u64,
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    blocks: &'a VecDeque<Block>,
    block: usize,
    index: usize,
    position: u64,
    line: Line<'a>,
    text: &'a str,
}

impl Window {
    /// Visits the lines that are ready. Returns a block that is no longer needed, if there is one.
    pub fn push(&mut self, block: Block, visit: &mut impl FnMut(Cursor)) -> Option<Block> {
        if block.len() == 0 {
            return Some(block);
        }
        self.blocks.push_back(block);
        while self.lines_in(self.visited_blocks + 1..self.blocks.len()) >= REACH {
            self.visit_block(visit);
        }
        let mut spent = None;
        while self.lines_in(1..self.visited_blocks) >= PASSAGE_REACH + REACH {
            spent = self.blocks.pop_front();
            self.visited_blocks -= 1;
        }
        spent
    }

    /// Visits what is left, since no more lines will come.
    pub fn drain(&mut self, visit: &mut impl FnMut(Cursor)) {
        while self.visited_blocks < self.blocks.len() {
            self.visit_block(visit);
        }
    }

    /// Forgets the lines, since the next will not be adjacent to them.
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.visited_blocks = 0;
    }

    /// The last line, once all have been visited.
    pub fn last(&self) -> Option<Cursor<'_>> {
        let index = self.blocks.back()?.len() - 1;
        Some(Cursor::new(&self.blocks, self.blocks.len() - 1, index, self.visited_lines))
    }

    fn lines_in(&self, blocks: std::ops::Range<usize>) -> usize {
        blocks.map(|index| self.blocks[index].len()).sum()
    }

    fn visit_block(&mut self, visit: &mut impl FnMut(Cursor)) {
        let block = &self.blocks[self.visited_blocks];
        for index in 0..block.len() {
            self.visited_lines += 1;
            let line = block.line(index);
            let (blocks, position) = (&self.blocks, self.visited_lines);
            visit(Cursor { blocks, block: self.visited_blocks, index, position, line, text: line.trimmed() });
        }
        self.visited_blocks += 1;
    }
}

impl<'a> Cursor<'a> {
    #[inline]
    fn new(blocks: &'a VecDeque<Block>, block: usize, index: usize, position: u64) -> Self {
        let line = blocks[block].line(index);
        Self { blocks, block, index, position, line, text: line.trimmed() }
    }

    #[inline]
    pub fn line(self) -> Line<'a> {
        self.line
    }

    /// Without white space at its ends.
    #[inline]
    pub fn text(self) -> &'a str {
        self.text
    }

    /// Counts the lines that are not blank, from 1. Unlike the number, it orders lines that end in a lone CR.
    pub fn position(self) -> u64 {
        self.position
    }

    #[inline]
    fn step_back(self) -> Option<Self> {
        if self.index > 0 {
            return Some(Self::new(self.blocks, self.block, self.index - 1, self.position - 1));
        }
        let block = self.block.checked_sub(1)?;
        Some(Self::new(self.blocks, block, self.blocks[block].len() - 1, self.position - 1))
    }

    #[inline]
    fn step_forward(self) -> Option<Self> {
        if self.index + 1 < self.blocks[self.block].len() {
            return Some(Self::new(self.blocks, self.block, self.index + 1, self.position + 1));
        }
        (self.block + 1 < self.blocks.len()).then(|| Self::new(self.blocks, self.block + 1, 0, self.position + 1))
    }

    /// This line and those above it, of all channels, the nearest first. Each can be looked back from in turn.
    pub fn upwards(self) -> impl Iterator<Item = Cursor<'a>> + Clone {
        std::iter::successors(Some(self), |at| at.step_back()).take(PASSAGE_REACH)
    }

    /// The lines below this one, of all channels.
    pub fn downwards(self) -> impl Iterator<Item = Cursor<'a>> + Clone {
        let mut at = self;
        let steps = std::iter::from_fn(move || {
            at = at.step_forward()?;
            Some(at)
        });
        steps.take(REACH)
    }

    /// Earlier lines of the same channel, the nearest first.
    pub fn before(self) -> impl Iterator<Item = Line<'a>> + Clone {
        let lines = self.upwards().skip(1).take(REACH).map(Cursor::line);
        lines.filter(move |line| line.channel == self.line.channel)
    }

    /// Later lines of the same channel.
    pub fn after(self) -> impl Iterator<Item = Line<'a>> + Clone {
        self.downwards().map(Cursor::line).filter(move |line| line.channel == self.line.channel)
    }

    pub fn previous_text(self) -> &'a str {
        self.before().next().map_or("", Line::trimmed)
    }

    pub fn next_text(self) -> &'a str {
        self.after().next().map_or("", Line::trimmed)
    }
}
