//! Lays text out in a terminal's columns.

use super::facts::Fact;
use super::{View, inert};
use colored::{ColoredString, Colorize};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const LABEL_WIDTH: usize = 12;

pub struct Screen {
    pub view: View,
    pub lines: Vec<String>,
}

impl Screen {
    pub fn new(view: View) -> Self {
        Self { view, lines: Vec::new() }
    }

    fn paint(&self, text: &str, style: fn(&str) -> ColoredString) -> String {
        if self.view.colour && !text.trim().is_empty() { style(text).to_string() } else { text.to_owned() }
    }

    pub fn blank(&mut self) {
        self.lines.push(String::new());
    }

    /// A styled lead, then text that wraps under it with that indent, on at most so many lines.
    pub fn paragraph(
        &mut self,
        lead: &str,
        style: fn(&str) -> ColoredString,
        text: &str,
        indent: usize,
        most_lines: usize,
    ) {
        let room = self.view.width.saturating_sub(indent);
        let mut rows = wrapped(&inert(text), self.view.width.saturating_sub(lead.width()), room);
        if !self.view.all && rows.len() > most_lines {
            let rest = rows.split_off(most_lines - 1).join(" ");
            rows.push(shortened(
                &rest,
                if rows.is_empty() { self.view.width.saturating_sub(lead.width()) } else { room },
            ));
        }
        for (index, row) in rows.iter().enumerate() {
            let row = if self.view.all { inert(row) } else { inert(&without_middle(row, 2 * self.view.width)) };
            let start = if index == 0 { self.paint(lead, style) } else { " ".repeat(indent) };
            self.lines.push(format!("{start}{row}").trim_end().to_owned());
        }
    }

    /// One line as it stands, cut to the width unless everything is asked for.
    pub fn row(&mut self, indent: usize, text: &str) {
        let text = if self.view.all { inert(text) } else { shortened(&inert(text), self.view.width - indent) };
        self.lines.push(format!("{:indent$}{text}", ""));
    }

    /// Lines of the log, without the indent that they share.
    pub fn quote<'a>(&mut self, lines: impl Iterator<Item = &'a str> + Clone) {
        let shared = lines.clone().map(|line| line.len() - line.trim_start_matches(' ').len()).min().unwrap_or(0);
        for line in lines {
            let line = &line[shared..];
            // The ends of a command say the most, and folders the least.
            let is_long = !self.view.all && line.width() > self.view.width - 4;
            self.row(4, &if is_long { without_folders(line) } else { line.to_owned() });
        }
    }

    pub fn fact(&mut self, indent: usize, (label, text): &Fact) {
        let lead = format!("{:indent$}{label:LABEL_WIDTH$}", "");
        let (first, verbatim) = text.split_once('\n').unwrap_or((text, ""));
        // A command is copied, so it is never wrapped or cut.
        if matches!(*label, "reproduce" | "configure" | "command" | "build" | "known") {
            return self.lines.push(format!("{}{}", self.paint(&lead, |text| text.cyan()), inert(text)));
        }
        self.paragraph(&lead, |text| text.cyan(), first, lead.len(), if *label == "hint" { 4 } else { 2 });
        for line in verbatim.lines() {
            let line = if self.view.all { line.to_owned() } else { without_middle(line, 4 * self.view.width) };
            self.lines.push(format!("{:1$}  {2}", "", lead.len(), self.paint(&inert(&line), |text| text.bold())));
        }
    }
}

/// Breaks at spaces only, so that a path can still be clicked or copied.
fn wrapped(text: &str, first_room: usize, room: usize) -> Vec<String> {
    let mut rows = vec![String::new()];
    let (mut used, mut available) = (0, first_room);
    for word in text.split(' ') {
        if used > 0 && used + 1 + word.width() > available {
            rows.push(String::new());
            (used, available) = (0, room);
        }
        let last = rows.len() - 1;
        rows[last].extend([if used > 0 { " " } else { "" }, word]);
        used += usize::from(used > 0) + word.width();
    }
    rows
}

fn fitting(chars: impl Iterator<Item = char>, columns: usize) -> impl Iterator<Item = char> {
    chars.scan(0, move |used, c| {
        *used += c.width().unwrap_or(0);
        (*used <= columns).then_some(c)
    })
}

fn shortened(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        text.to_owned()
    } else {
        fitting(text.chars(), columns.saturating_sub(1)).chain(['…']).collect()
    }
}

fn without_middle(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.to_owned();
    }
    let end: Vec<char> = fitting(text.chars().rev(), columns / 2).collect();
    fitting(text.chars(), columns / 2 - 1).chain(['…']).chain(end.into_iter().rev()).collect()
}

fn without_folders(line: &str) -> String {
    let short = |word: &str| {
        if crate::text::is_absolute(word) && word.len() > 24 {
            format!("…/{}", crate::text::file_name(word))
        } else {
            word.to_owned()
        }
    };
    line.split(' ').map(short).collect::<Vec<_>>().join(" ")
}
