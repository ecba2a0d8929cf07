//! Spends a screen's budget: first on the first cause, then on the other causes, and last on our own words.

use super::fitter::Room;
use super::label::Label;
use super::{CHARS_PER_LINE, DEFAULT_LINES, View};

/// Of the default budget. A larger one gives each part more in proportion.
const FIRST_PASSAGE: usize = 24;
const PLAIN_LINES: usize = 14;
const OTHER_PASSAGES: usize = 7;
const IN_FULL: usize = 3;
const IN_BRIEF: usize = 5;
const LEAD_LINES: usize = 4;

/// How much of each part a report shows.
#[derive(Clone, Copy, PartialEq)]
pub struct Plan {
    first_passage: Room,
    other_passages: Room,
    /// Findings with their passage, and findings in a line each.
    pub in_full: usize,
    pub in_brief: usize,
    /// For the next lead, and for the end of the failed step.
    pub lead_lines: usize,
    is_terse: bool,
}

impl Plan {
    const EVERYTHING: Self = Self {
        first_passage: Room::UNLIMITED,
        other_passages: Room::UNLIMITED,
        in_full: usize::MAX,
        in_brief: 0,
        lead_lines: usize::MAX,
        is_terse: false,
    };

    /// The richest plan whose text fits the budget, or else the poorest.
    /// What `--why` and `--context` add is not counted, so that they never push a finding off the screen.
    pub fn fitting(view: View, render: impl Fn(View, Self) -> String) -> Self {
        if view.all {
            return Self::EVERYTHING;
        }
        let counted = View { why: false, context: false, colour: false, ..view };
        let mut plan = Self::richest(view.lines);
        while !fits(&render(counted, plan), view.lines)
            && let Some(poorer) = plan.poorer()
        {
            plan = poorer;
        }
        plan
    }

    fn richest(lines: usize) -> Self {
        let scaled = |count: usize| (count * lines).div_ceil(DEFAULT_LINES);
        let room = |lines, plain_until| Room { lines, chars: 2 * lines * CHARS_PER_LINE, plain_until };
        // Whoever asks for more than a screen wants the log's lines, not a shorter text.
        let plain_lines = if lines > DEFAULT_LINES { lines } else { PLAIN_LINES };
        Self {
            first_passage: room(scaled(FIRST_PASSAGE), plain_lines),
            other_passages: room(scaled(OTHER_PASSAGES), plain_lines / 3),
            in_full: scaled(IN_FULL),
            in_brief: scaled(IN_BRIEF),
            lead_lines: scaled(LEAD_LINES),
            is_terse: false,
        }
    }

    fn poorer(mut self) -> Option<Self> {
        let less = |count: usize| count - count.div_ceil(8);
        if self.in_full > 1 {
            self.in_full = less(self.in_full);
        } else if !self.is_terse {
            self.is_terse = true;
        } else if self.in_brief > 2 {
            self.in_brief = less(self.in_brief);
        } else if self.first_passage.lines > OTHER_PASSAGES {
            self.first_passage.lines = less(self.first_passage.lines);
        } else if self.in_brief + self.lead_lines > 0 {
            (self.in_brief, self.lead_lines) = (less(self.in_brief), less(self.lead_lines));
        } else if self.first_passage.lines > 0 {
            self.first_passage.lines -= 1;
        } else {
            return None;
        }
        Some(self)
    }

    /// For the finding at this position.
    pub fn room(self, position: usize) -> Room {
        if position == 0 { self.first_passage } else { self.other_passages }
    }

    pub fn shows(self, label: Label) -> bool {
        let is_dispensable = matches!(
            label,
            Label::Target
                | Label::Targets
                | Label::Also
                | Label::ByFolder
                | Label::Configure
                | Label::Previous
                | Label::More
        );
        !(self.is_terse && is_dispensable)
    }
}

pub fn fits(text: &str, lines: usize) -> bool {
    text.lines().count() <= lines && text.chars().count() <= lines * CHARS_PER_LINE
}
