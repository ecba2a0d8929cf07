//! A stretch of clean lines in one buffer, so that a line costs no allocation.

use crate::model::Evidence;
use crate::parser::prefilter::{Hits, Owner};
use std::cell::Cell;
use std::ops::Range;

/// Room for lines grows in such steps, since a block is used again and doubling would waste much of it.
const SPANS_AT_ONCE: usize = 512;

/// One of several outputs that are interleaved and told apart by a prefix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    Branch(u32),
    Test(u32),
}

impl Channel {
    /// The channel of a job that has a name. Those of numbered steps are small numbers.
    pub fn named(name: &str) -> Self {
        Self::Branch(xxhash_rust::xxh3::xxh3_64(name.as_bytes()) as u32 | 1 << 31)
    }
}

/// What a line turned out to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// No rule claimed it, so it may be an unknown tool's reason for failing.
    #[default]
    Output,
    /// A rule read a problem from it.
    Diagnostic,
    /// A compiler's warning or note.
    Remark,
    /// Another tool's warning, on which it may have been told to fail.
    Warning,
    /// A command, a status line or a summary: part of the log, but never a cause.
    Context,
    /// Source code or a file's name, whose words mean nothing for the build but much to a reader.
    Quotation,
    /// Markup, or prose that is known not to be the log.
    Frame,
}

/// What the prefixes of a line said.
#[derive(Clone, Copy, Debug, Default)]
pub struct Marks {
    pub channel: Option<Channel>,
    pub quote_depth: u16,
    /// The innermost relay's prefix is this long, and stands right before the text.
    pub relay_bytes: u16,
    pub follows_blank: bool,
    /// A `> ` stood right before the text.
    pub follows_quote_mark: bool,
}

/// Where a line is in its block's buffer.
#[derive(Debug)]
pub(super) struct Span {
    number: u64,
    start: u32,
    /// After the indentation.
    text_start: u32,
    end: u32,
    marks: Marks,
    /// Its part of the block's hits.
    hits: Range<u32>,
    is_partly_searched: bool,
    role: Cell<Role>,
}

/// Where a further piece of a hard-wrapped line starts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub offset: usize,
    pub number: u64,
}

/// Blank lines are dropped, since pasting often removes them; [`Line::follows_blank`] tells where they were.
#[derive(Debug, Default)]
pub struct Block {
    /// How many lines the log has before it.
    pub(super) lines_before: u64,
    /// The chunk as it was read, and after it the rewritten lines.
    text: String,
    raw_bytes: usize,
    /// Lines that had colour inside them, or were joined, until the block is finished.
    rewritten: String,
    spans: Vec<Span>,
    hits: Hits,
    /// By where the line starts.
    pub(super) pieces: Vec<(u32, Vec<Piece>)>,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    block: &'a Block,
    span: &'a Span,
}

impl Block {
    #[inline]
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    #[inline(always)]
    pub fn line(&self, index: usize) -> Line<'_> {
        Line { block: self, span: &self.spans[index] }
    }

    /// The memory of its text, for another chunk.
    pub fn take_memory(&mut self) -> Vec<u8> {
        self.spans.clear();
        std::mem::take(&mut self.text).into_bytes()
    }

    /// Keeps for each line the hits that `search` adds, and whether it says that there may be more.
    #[inline(always)]
    pub fn search(&mut self, mut search: impl FnMut(Line, &mut Hits) -> bool) {
        let mut hits = std::mem::take(&mut self.hits);
        for index in 0..self.spans.len() {
            let is_partly_searched = search(self.line(index), &mut hits);
            let span = &mut self.spans[index];
            (span.hits, span.is_partly_searched) = (hits.end_line(), is_partly_searched);
        }
        self.hits = hits;
    }

    /// How many lines from this one on have no hit.
    #[inline(always)]
    pub(super) fn lines_without_hits(&self, index: usize) -> usize {
        self.spans[index..].iter().take_while(|span| span.hits.is_empty()).count()
    }

    /// Empties it for a chunk of so many bytes and lines.
    pub(super) fn start(&mut self, raw_bytes: usize, lines: usize) {
        self.raw_bytes = raw_bytes;
        self.rewritten.clear();
        self.spans.clear();
        self.spans.reserve_exact(lines.next_multiple_of(SPANS_AT_ONCE));
        self.hits.clear();
        self.pieces.clear();
    }

    /// No line can be read before this.
    pub(super) fn finish(&mut self, raw: String) {
        self.text = raw;
        self.text.reserve_exact(self.rewritten.len());
        self.text.push_str(&self.rewritten);
    }

    /// Where the text of the next rewritten line will start.
    #[inline]
    pub(super) fn next_rewritten(&self, marks: Marks) -> usize {
        self.raw_bytes + self.rewritten.len() + usize::from(marks.relay_bytes)
    }

    /// Adds a line whose text is no part of the chunk. `text` starts with the relay's prefix.
    #[inline]
    pub(super) fn push_rewritten(&mut self, number: u64, text: &str, marks: Marks) {
        let start = self.next_rewritten(marks);
        self.rewritten.push_str(text);
        let own = &text.as_bytes()[usize::from(marks.relay_bytes)..];
        self.push_raw(number, start, own, own.trim_ascii_end().len() - own.trim_ascii().len(), marks);
    }

    /// Adds a line whose text is in the chunk at `start`.
    #[inline(always)]
    pub(super) fn push_raw(&mut self, number: u64, start: usize, text: &[u8], indent: usize, marks: Marks) {
        self.push(number, start, start + indent..start + text.trim_ascii_end().len(), marks);
    }

    /// As `push_raw`, where it is known where the text is without its white space.
    #[inline(always)]
    pub(super) fn push(&mut self, number: u64, start: usize, trimmed: Range<usize>, marks: Marks) {
        self.spans.push(Span {
            number,
            start: start as u32,
            text_start: trimmed.start as u32,
            end: trimmed.end as u32,
            marks,
            hits: 0..0,
            is_partly_searched: false,
            role: Cell::default(),
        });
    }
}

impl<'a> Line<'a> {
    #[inline(always)]
    fn slice(self, start: u32, end: u32) -> &'a str {
        &self.block.text[start as usize..end as usize]
    }

    /// With its indentation, and without prefixes or white space at its end.
    #[inline]
    pub fn text(self) -> &'a str {
        self.slice(self.span.start, self.span.end)
    }

    #[inline(always)]
    pub fn trimmed(self) -> &'a str {
        self.slice(self.span.text_start, self.span.end)
    }

    /// As `trimmed`, without the checks that a `str` needs.
    #[inline(always)]
    pub fn bytes(self) -> &'a [u8] {
        &self.block.text.as_bytes()[self.span.text_start as usize..self.span.end as usize]
    }

    /// `bytes`, and whatever the block has after them, for a search that reads many at once.
    #[inline(always)]
    pub fn bytes_and_more(self) -> (&'a [u8], usize) {
        (&self.block.text.as_bytes()[self.span.text_start as usize..], (self.span.end - self.span.text_start) as usize)
    }

    #[inline(always)]
    pub fn hits(self) -> &'a [Owner] {
        self.block.hits.of_earlier_line(&self.span.hits)
    }

    pub fn is_partly_searched(self) -> bool {
        self.span.is_partly_searched
    }

    pub fn number(self) -> u64 {
        self.span.number
    }

    #[inline]
    pub fn channel(self) -> Option<Channel> {
        self.span.marks.channel
    }

    pub fn quote_depth(self) -> u16 {
        self.span.marks.quote_depth
    }

    pub fn follows_blank(self) -> bool {
        self.span.marks.follows_blank
    }

    pub fn indent(self) -> usize {
        (self.span.text_start - self.span.start) as usize
    }

    pub fn is_indented(self) -> bool {
        self.indent() > 0
    }

    /// The prefix of the tool that relayed this line, or nothing.
    #[inline(always)]
    pub fn relay(self) -> &'a str {
        match u32::from(self.span.marks.relay_bytes) {
            0 => "",
            length => self.slice(self.span.start - length, self.span.start),
        }
    }

    /// Known once the rules have seen the line.
    pub fn role(self) -> Role {
        self.span.role.get()
    }

    #[inline]
    pub fn set_role(self, role: Role) {
        self.span.role.set(role);
    }

    pub fn follows_quote_mark(self) -> bool {
        self.span.marks.follows_quote_mark
    }

    /// The line as the input has it, which is several lines if it was hard-wrapped.
    pub fn evidence(self) -> impl Iterator<Item = Evidence> {
        let text = self.text();
        let listed = self.block.pieces.binary_search_by_key(&self.span.start, |(start, _)| *start);
        let pieces = match listed {
            // A line without text starts where the next does.
            Ok(index) if !text.is_empty() => &self.block.pieces[index].1[..],
            _ => &[],
        };
        let starts = std::iter::once(Piece { offset: 0, number: self.number() }).chain(pieces.iter().copied());
        let ends = pieces.iter().map(|piece| piece.offset).chain([text.len()]);
        starts.zip(ends).map(move |(piece, end)| {
            Evidence::new(piece.number, super::abridged(text[piece.offset..end].trim_ascii_end()))
        })
    }
}
