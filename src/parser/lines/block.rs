//! A stretch of clean lines in one buffer, so that a line costs no allocation.

use crate::limits::EVIDENCE_BYTES;
use crate::model::Evidence;
use crate::text::head;
use std::cell::Cell;

/// One of several outputs that are interleaved and told apart by a prefix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    Branch(u32),
    Test(u32),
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
    /// A command, a status line, a summary or quoted source: part of the log, but never a cause.
    Context,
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
}

#[derive(Debug)]
pub(super) struct Span {
    pub number: u64,
    pub start: u32,
    pub end: u32,
    pub marks: Marks,
    /// The text is in `rewritten` and not in `raw`.
    pub is_rewritten: bool,
    pub role: Cell<Role>,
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
    pub(super) raw: String,
    /// Lines that had colour inside them, or were joined.
    pub(super) rewritten: String,
    pub(super) spans: Vec<Span>,
    /// By the index of the line.
    pub(super) pieces: Vec<(usize, Vec<Piece>)>,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: u64,
    /// With its indentation, and without prefixes.
    pub text: &'a str,
    pub channel: Option<Channel>,
    pub quote_depth: u16,
    pub follows_blank: bool,
    block: &'a Block,
    index: usize,
}

impl Block {
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    #[inline]
    pub fn line(&self, index: usize) -> Line<'_> {
        let span = &self.spans[index];
        Line {
            number: span.number,
            text: &self.buffer_of(span)[span.start as usize..span.end as usize],
            channel: span.marks.channel,
            quote_depth: span.marks.quote_depth,
            follows_blank: span.marks.follows_blank,
            block: self,
            index,
        }
    }

    #[inline]
    fn buffer_of(&self, span: &Span) -> &str {
        if span.is_rewritten { &self.rewritten } else { &self.raw }
    }

    /// Adds a line whose text is no part of `raw`. `text` starts with the relay's prefix.
    pub(super) fn push_rewritten(&mut self, number: u64, text: &str, marks: Marks) {
        let start = self.rewritten.len() + usize::from(marks.relay_bytes);
        self.rewritten.push_str(text);
        self.push_span(number, start..self.rewritten.len(), marks, true);
    }

    #[inline]
    pub(super) fn push_span(&mut self, number: u64, range: std::ops::Range<usize>, marks: Marks, is_rewritten: bool) {
        let (start, end) = (range.start as u32, range.end as u32);
        self.spans.push(Span { number, start, end, marks, is_rewritten, role: Cell::default() });
    }
}

impl<'a> Line<'a> {
    #[inline]
    pub fn trimmed(self) -> &'a str {
        self.text.trim_ascii()
    }

    pub fn is_indented(self) -> bool {
        self.text.starts_with([' ', '\t'])
    }

    pub fn indent(self) -> usize {
        self.text.len() - self.text.trim_ascii_start().len()
    }

    /// The prefix of the tool that relayed this line, or nothing.
    #[inline]
    pub fn relay(self) -> &'a str {
        let span = &self.block.spans[self.index];
        if span.marks.relay_bytes == 0 {
            return "";
        }
        let start = span.start as usize;
        &self.block.buffer_of(span)[start - usize::from(span.marks.relay_bytes)..start]
    }

    /// Known once the rules have seen the line.
    pub fn role(self) -> Role {
        self.block.spans[self.index].role.get()
    }

    #[inline]
    pub fn set_role(self, role: Role) {
        self.block.spans[self.index].role.set(role);
    }

    /// The line as the input has it, which is several lines if it was hard-wrapped.
    pub fn evidence(self) -> impl Iterator<Item = Evidence> {
        let listed = self.block.pieces.binary_search_by_key(&self.index, |(index, _)| *index);
        let pieces = listed.map_or(&[][..], |position| &self.block.pieces[position].1);
        let starts = std::iter::once(Piece { offset: 0, number: self.number }).chain(pieces.iter().copied());
        let ends = pieces.iter().map(|piece| piece.offset).chain([self.text.len()]);
        starts.zip(ends).map(move |(piece, end)| Evidence {
            log_line: piece.number,
            text: head(self.text[piece.offset..end].trim_ascii_end(), EVIDENCE_BYTES).to_owned(),
        })
    }
}
