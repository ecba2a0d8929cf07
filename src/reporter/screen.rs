//! Lays text out in a terminal's columns.

use super::brevity::{in_brief, tidied, to_fit};
use super::context::ContextLine;
use super::fitter::{GAP, Quoted};
use super::label::{Fact, Label};
use super::{View, inert};
use crate::model::COMMAND_FOLLOWS;
use colored::Colorize;
use textwrap::WordSeparator;
use textwrap::core::Word;
use textwrap::wrap_algorithms::wrap_first_fit;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Of what belongs to a finding, and of what is quoted from the log.
pub const INDENT: usize = 2;
pub const QUOTE_INDENT: usize = 4;
/// The longest label, "your change", and a space.
const LABEL_WIDTH: usize = 12;
/// Lines that a fact may wrap to. A hint is a sentence, and is no use without its end.
const FACT_LINES: usize = 2;
const HINT_LINES: usize = 4;
/// What cannot be wrapped loses its middle past this many times the width. An edit is copied, so it gets more.
const WORD_WIDTHS: usize = 2;
const VERBATIM_WIDTHS: usize = 4;
/// A row of a pipe needs to fit no window, and may be so many times as long.
const PIPED_ROW_WIDTHS: usize = 2;
/// A message that takes more lines than this loses its folders and templates, even if it would not be cut.
const EASY_LINES: usize = 2;
/// Columns that the text of a row gets, however long its lead is.
const LEAST_ROOM: usize = 30;

#[derive(Clone, Copy)]
pub enum Style {
    Plain,
    Strong,
    Label,
    Failure,
    Success,
    Doubt,
}

/// The lines so far. Every method disarms the text that it is given.
pub struct Screen {
    pub view: View,
    pub lines: Vec<String>,
}

impl Screen {
    pub fn new(view: View) -> Self {
        Self { view, lines: Vec::new() }
    }

    /// `count`, unless everything is asked for.
    pub fn most(&self, count: usize) -> usize {
        if self.view.all { usize::MAX } else { count }
    }

    fn paint(&self, text: &str, style: Style) -> String {
        if !self.view.colour || text.trim().is_empty() {
            return text.to_owned();
        }
        let painted = match style {
            Style::Plain => text.normal(),
            Style::Strong => text.bold(),
            Style::Label => text.cyan(),
            Style::Failure => text.red().bold(),
            Style::Success => text.green().bold(),
            Style::Doubt => text.yellow().bold(),
        };
        painted.to_string()
    }

    /// A form of the text that fits, or the shortest there is, unless everything is asked for.
    pub fn brief(&self, text: &str, fits: impl Fn(&str) -> bool) -> String {
        if self.view.all { text.to_owned() } else { to_fit(&tidied(text), fits) }
    }

    pub fn blank(&mut self) {
        self.lines.push(String::new());
    }

    /// A styled lead, then text that wraps under it with that indent, on at most so many lines.
    pub fn paragraph(&mut self, lead: &str, style: Style, text: &str, indent: usize, most_lines: usize) {
        if !self.view.wraps {
            let most_chars = most_lines.saturating_add(1).saturating_mul(self.view.width);
            let text = if self.view.all { text.to_owned() } else { in_brief(text, most_chars) };
            self.lines.push(format!("{}{}", self.paint(lead, style), inert(&text)).trim_end().to_owned());
            return;
        }
        let first_room = self.view.width.saturating_sub(lead.width());
        let room = self.view.width.saturating_sub(indent);
        // Only a hint is our own prose, in which each path is there to be used.
        let easy_lines = if most_lines < HINT_LINES { most_lines.min(EASY_LINES) } else { most_lines };
        let text = self.brief(text, |text| wrapped(text, first_room, room).len() <= easy_lines);
        let mut rows = wrapped(&inert(&text), first_room, room);
        if rows.len() > self.most(most_lines) {
            let rest = rows.split_off(most_lines - 1).join(" ");
            let last_room = if rows.is_empty() { first_room } else { room };
            rows.push(without_middle(&rest, last_room));
        }
        for (index, row) in rows.iter().enumerate() {
            // Wrapping can bring `::` to the start of a row, so each is disarmed again.
            let row = inert(&without_middle(row, self.most(WORD_WIDTHS * self.view.width)));
            let start = if index == 0 { self.paint(lead, style) } else { " ".repeat(indent) };
            self.lines.push(format!("{start}{row}").trim_end().to_owned());
        }
    }

    /// One line as it stands, cut to the width unless everything is asked for.
    pub fn row(&mut self, indent: usize, text: &str) {
        let text = self.fitted(text, indent);
        self.lines.push(format!("{:indent$}{text}", ""));
    }

    /// A styled lead, then text that is cut to the width.
    pub fn styled_row(&mut self, lead: &str, style: Style, text: &str) {
        let lead = inert(lead);
        let text = self.fitted(text, lead.width().min(self.view.width - LEAST_ROOM));
        self.lines.push(format!("{}{text}", self.paint(&lead, style)));
    }

    /// Lines that the fitter has chosen. Those of a guess have its own line marked.
    pub fn quote(&mut self, lines: &[Quoted], marks_own_line: bool) {
        for line in lines {
            let is_marked = marks_own_line && line.is_own;
            let margin = format!(" {}{} ", if line.follows_gap { GAP } else { ' ' }, if is_marked { '>' } else { ' ' });
            let text = inert(&line.text);
            let room = self.view.width - QUOTE_INDENT;
            let rows =
                if self.view.wraps && text.width() > room { wrapped(&text, room, room - INDENT) } else { vec![text] };
            for (index, row) in rows.iter().enumerate() {
                let margin = if index == 0 { margin.clone() } else { " ".repeat(QUOTE_INDENT + INDENT) };
                let style = if is_marked { Style::Strong } else { Style::Plain };
                self.lines.push(format!("{margin}{}", self.paint(&inert(row), style)));
            }
        }
    }

    /// Numbered lines of the log.
    pub fn context(&mut self, lines: &[ContextLine]) {
        for line in lines {
            let text = self.fitted(line.text, INDENT + line.margin.len());
            let row = format!("{}{text}", line.margin);
            let style = if line.is_own { Style::Strong } else { Style::Plain };
            self.lines.push(format!("{:INDENT$}{}", "", self.paint(row.trim_end(), style)));
        }
    }

    /// A line of the log, made to fit beside a margin of that width.
    fn fitted(&self, line: &str, margin: usize) -> String {
        let width = if self.view.wraps { self.view.width } else { PIPED_ROW_WIDTHS * self.view.width };
        let room = self.most(width - margin);
        // The ends of a command say the most, and folders the least.
        let line = self.brief(line, |line| line.width() <= room);
        without_middle(&inert(&line), room)
    }

    pub fn facts(&mut self, indent: usize, facts: &[Fact]) {
        for fact in facts {
            self.fact(indent, fact);
        }
    }

    pub fn fact(&mut self, indent: usize, Fact { label, text }: &Fact) {
        let lead = format!("{:indent$}{label:LABEL_WIDTH$}", "");
        let most_lines = match label {
            // A command or a link is copied, so it is never wrapped or cut.
            Label::Reproduce | Label::Apply | Label::Configure | Label::Command | Label::Build | Label::Known => {
                self.lines.push(format!("{}{}", self.paint(&lead, Style::Label), inert(text)));
                return;
            }
            _ if label.has_rows() => {
                for (index, row) in text.lines().enumerate() {
                    let start = if index == 0 { self.paint(&lead, Style::Label) } else { " ".repeat(lead.len()) };
                    self.lines.push(format!("{start}{}", self.fitted(row, lead.len())));
                }
                return;
            }
            // The reasons were asked for, and add up only if all are there.
            Label::Why => usize::MAX,
            Label::Hint => HINT_LINES,
            _ => FACT_LINES,
        };
        let (first, verbatim) = text.split_once('\n').unwrap_or((text, ""));
        self.paragraph(&lead, Style::Label, first, lead.len(), most_lines);
        let margin = " ".repeat(lead.len() + INDENT);
        for line in verbatim.lines() {
            let is_command = *label == Label::Hint && text.contains(COMMAND_FOLLOWS);
            let line = without_middle(
                line,
                if is_command { usize::MAX } else { self.most(VERBATIM_WIDTHS * self.view.width) },
            );
            self.lines.push(format!("{margin}{}", self.paint(&inert(&line), Style::Strong)));
        }
    }
}

/// Breaks at spaces only, so that a path can still be clicked or copied.
fn wrapped(text: &str, first_room: usize, room: usize) -> Vec<String> {
    let words: Vec<Word> = WordSeparator::AsciiSpace.find_words(text.trim_start_matches(' ')).collect();
    let row_of = |words: &[Word]| {
        let row: String = words.iter().flat_map(|word| [word.word, word.whitespace]).collect();
        row.trim_end_matches(' ').to_owned()
    };
    wrap_first_fit(&words, &[first_room as f64, room as f64]).into_iter().map(row_of).collect()
}

/// The first characters, as many as fit.
fn fitting(chars: impl Iterator<Item = char>, columns: usize) -> String {
    let mut text = String::new();
    let mut used = 0;
    for c in chars {
        used += c.width().unwrap_or(0);
        if used > columns {
            break;
        }
        text.push(c);
    }
    text
}

pub fn without_middle(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.to_owned();
    }
    let start = fitting(text.chars(), (columns / 2).saturating_sub(1));
    let end: String = fitting(text.chars().rev(), columns / 2).chars().rev().collect();
    format!("{start}…{end}")
}
