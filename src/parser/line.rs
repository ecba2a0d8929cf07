//! A cleaned line, and the window of lines around it that parsers and extractors may look at.

use crate::limits::EVIDENCE_BYTES;
use crate::model::Evidence;
use crate::text::head;
use std::collections::VecDeque;

/// How many lines can be seen on either side.
const REACH: usize = 100;

/// Blank lines are dropped, since pasting often removes them; [`Line::follows_blank`] tells where they were.
#[derive(Debug, Default)]
pub struct Line {
    pub number: u64,
    pub text: String,
    pub quote_depth: usize,
    pub channel: Option<Channel>,
    /// The job and step, on the first line of each in `gh run view --log`.
    pub heading: Option<Box<(String, String)>>,
    /// Where the pieces of a hard-wrapped line start in `text`, and their line numbers.
    pub pieces: Vec<(usize, u64)>,
    pub follows_blank: bool,
}

/// One of several outputs that are interleaved and told apart by a prefix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    DockerStep(u32),
    CtestTest(u32),
}

impl Line {
    #[inline]
    pub fn trimmed(&self) -> &str {
        self.text.trim_ascii()
    }

    pub fn is_indented(&self) -> bool {
        self.text.starts_with([' ', '\t'])
    }

    /// What the input has at `number`.
    pub fn first_piece(&self) -> &str {
        self.text[..self.pieces.first().map_or(self.text.len(), |(start, _)| *start)].trim_ascii_end()
    }

    /// The line as the input has it, which is several lines if it was hard-wrapped.
    pub fn evidence(&self) -> impl Iterator<Item = Evidence> {
        let starts = std::iter::once((0, self.number)).chain(self.pieces.iter().copied());
        let ends = self.pieces.iter().map(|(start, _)| *start).chain([self.text.len()]);
        starts.zip(ends).map(|((start, log_line), end)| Evidence {
            log_line,
            text: head(self.text[start..end].trim_ascii_end(), EVIDENCE_BYTES).to_owned(),
        })
    }
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    lines: &'a VecDeque<Line>,
    index: usize,
}

impl<'a> Cursor<'a> {
    pub fn line(self) -> &'a Line {
        &self.lines[self.index]
    }

    pub fn text(self) -> &'a str {
        self.line().trimmed()
    }

    /// Earlier lines of the same channel, the nearest first.
    pub fn before(self) -> impl Iterator<Item = &'a Line> + Clone {
        self.lines.range(..self.index).rev().filter(move |line| line.channel == self.line().channel)
    }

    /// Later lines of the same channel.
    pub fn after(self) -> impl Iterator<Item = &'a Line> + Clone {
        self.lines.range(self.index + 1..).filter(move |line| line.channel == self.line().channel)
    }

    pub fn previous_text(self) -> &'a str {
        self.before().next().map_or("", Line::trimmed)
    }

    pub fn next_text(self) -> &'a str {
        self.after().next().map_or("", Line::trimmed)
    }
}

/// Delays each line until those after it have arrived.
#[derive(Default)]
pub struct Window {
    lines: VecDeque<Line>,
    visited: usize,
}

impl Window {
    pub fn push(&mut self, line: Line, visit: &mut impl FnMut(Cursor)) {
        self.lines.push_back(line);
        if self.lines.len() - self.visited > REACH {
            self.advance(visit);
        }
    }

    /// Visits what is left and forgets it, since the next line will not be adjacent.
    pub fn drain(&mut self, visit: &mut impl FnMut(Cursor)) {
        while self.visited < self.lines.len() {
            self.advance(visit);
        }
        self.lines.clear();
        self.visited = 0;
    }

    fn advance(&mut self, visit: &mut impl FnMut(Cursor)) {
        visit(Cursor { lines: &self.lines, index: self.visited });
        if self.visited == REACH {
            self.lines.pop_front();
        } else {
            self.visited += 1;
        }
    }
}
