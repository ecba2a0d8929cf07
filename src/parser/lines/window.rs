//! The lines around the current one. How far a rule can see is counted in lines, so it never depends on the blocks.

use super::{Block, Line};

/// How many lines a rule can see on either side.
const REACH: usize = 100;
/// How far back the judge looks for an unknown tool's reason, and for where a log stops.
const PASSAGE_REACH: usize = 250;

/// Delays each line until enough after it have arrived, and keeps its block while later lines can look back at it.
#[derive(Default)]
pub struct Window {
    /// None is empty.
    blocks: Vec<Block>,
    lines_pushed: u64,
    lines_visited: u64,
}

/// A line in the window. It is two words, so that it is passed in registers: most lines meet several rules.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    window: &'a Window,
    /// The block's index in the upper half, and the line's in the lower.
    address: u64,
}

impl Window {
    /// Visits the lines that are ready; `visit` returns how many of the next it has dealt with too.
    /// Returns a block that is no longer needed, if there is one.
    pub fn push(&mut self, mut block: Block, visit: &mut impl FnMut(Cursor) -> usize) -> Option<Block> {
        if block.len() == 0 {
            return Some(block);
        }
        block.lines_before = self.lines_pushed;
        self.lines_pushed += block.len() as u64;
        self.blocks.push(block);
        self.visit_until(self.lines_pushed.saturating_sub(REACH as u64), visit);
        let first_needed = self.lines_visited.saturating_sub((2 * PASSAGE_REACH + REACH) as u64);
        let spent = self.blocks[1..].partition_point(|next| next.lines_before <= first_needed);
        self.blocks.drain(..spent).next()
    }

    /// Visits what is left, since no more lines will come.
    pub fn drain(&mut self, visit: &mut impl FnMut(Cursor) -> usize) {
        self.visit_until(self.lines_pushed, visit);
    }

    /// Forgets the lines, since the next will not be adjacent to them.
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.lines_visited = self.lines_pushed;
    }

    /// The last line, once all have been visited.
    pub fn last(&self) -> Option<Cursor<'_>> {
        let index = self.blocks.last()?.len() - 1;
        Some(Cursor::new(self, self.blocks.len() - 1, index))
    }

    /// `end` counts the lines of the whole log.
    fn visit_until(&mut self, end: u64, visit: &mut impl FnMut(Cursor) -> usize) {
        while self.lines_visited < end {
            let number = self.blocks.partition_point(|block| block.lines_before <= self.lines_visited) - 1;
            let block = &self.blocks[number];
            let mut index = (self.lines_visited - block.lines_before) as usize;
            let ready = block.len().min((end - block.lines_before) as usize);
            while index < ready {
                index += 1 + visit(Cursor::new(self, number, index));
            }
            self.lines_visited = block.lines_before + index as u64;
        }
    }
}

impl<'a> Cursor<'a> {
    #[inline]
    fn new(window: &'a Window, block: usize, index: usize) -> Self {
        Self { window, address: (block as u64) << 32 | index as u64 }
    }

    #[inline]
    fn block(self) -> usize {
        (self.address >> 32) as usize
    }

    #[inline]
    fn index(self) -> usize {
        self.address as u32 as usize
    }

    #[inline(always)]
    pub fn line(self) -> Line<'a> {
        self.window.blocks[self.block()].line(self.index())
    }

    /// Without white space at its ends.
    #[inline(always)]
    pub fn text(self) -> &'a str {
        self.line().trimmed()
    }

    /// Counts the lines that are not blank, from 1. Unlike the number, it orders lines that end in a lone CR.
    #[inline]
    pub fn position(self) -> u64 {
        self.window.blocks[self.block()].lines_before + self.index() as u64 + 1
    }

    #[inline(always)]
    fn step_back(self) -> Option<Self> {
        if self.index() > 0 {
            return Some(Self { address: self.address - 1, ..self });
        }
        let block = self.block().checked_sub(1)?;
        Some(Self::new(self.window, block, self.window.blocks[block].len() - 1))
    }

    #[inline(always)]
    fn step_forward(self) -> Option<Self> {
        if self.index() + 1 < self.window.blocks[self.block()].len() {
            return Some(Self { address: self.address + 1, ..self });
        }
        (self.block() + 1 < self.window.blocks.len()).then(|| Self::new(self.window, self.block() + 1, 0))
    }

    /// Unlike `successors` it takes no step before that is asked for, and most rules want one line.
    #[inline(always)]
    fn steps(mut self, step: impl Fn(Self) -> Option<Self> + Clone) -> impl Iterator<Item = Self> + Clone {
        (0..REACH).map_while(move |_| {
            self = step(self)?;
            Some(self)
        })
    }

    /// Gives this line's role to the run of alike lines below it, but for the last, and returns how many those are.
    pub fn skim(self, is_alike: fn(&[u8]) -> bool) -> usize {
        let block = &self.window.blocks[self.block()];
        let (role, channel) = (self.line().role(), self.line().channel());
        let mut last = self.index();
        while last + 1 < block.len() {
            let next = block.line(last + 1);
            if next.channel() != channel || !next.relay().is_empty() || !is_alike(next.bytes()) {
                break;
            }
            block.line(last).set_role(role);
            last += 1;
        }
        (last - self.index()).saturating_sub(1)
    }

    /// How many of the next lines have no hit, as far as this block goes.
    #[inline(always)]
    pub fn lines_without_hits(self) -> usize {
        self.window.blocks[self.block()].lines_without_hits(self.index() + 1)
    }

    /// This line and those above it, of all channels, the nearest first. Each can be looked back from in turn.
    pub fn upwards(self) -> impl Iterator<Item = Cursor<'a>> + Clone {
        std::iter::successors(Some(self), |at| at.step_back()).take(PASSAGE_REACH)
    }

    /// The lines below this one, of all channels.
    #[inline]
    pub fn downwards(self) -> impl Iterator<Item = Cursor<'a>> + Clone {
        self.steps(Self::step_forward)
    }

    /// Earlier lines of the same channel, the nearest first.
    #[inline]
    pub fn before(self) -> impl Iterator<Item = Line<'a>> + Clone {
        let channel = self.line().channel();
        self.steps(Self::step_back).map(Cursor::line).filter(move |line| line.channel() == channel)
    }

    /// Later lines of the same channel.
    #[inline]
    pub fn after(self) -> impl Iterator<Item = Line<'a>> + Clone {
        let channel = self.line().channel();
        self.downwards().map(Cursor::line).filter(move |line| line.channel() == channel)
    }

    pub fn previous_text(self) -> &'a str {
        self.before().next().map_or("", Line::trimmed)
    }

    #[inline]
    pub fn next_text(self) -> &'a str {
        match self.step_forward() {
            Some(next) if next.line().channel() == self.line().channel() => next.text(),
            _ => self.after().next().map_or("", Line::trimmed),
        }
    }
}
