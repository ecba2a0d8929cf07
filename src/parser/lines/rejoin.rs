//! Joins lines that a mail client or PowerShell broke at a fixed width.

use super::block::{Marks, Piece};
use super::{Block, Line};
use crate::support::limits::LINE_BYTES;
use crate::support::pattern::pattern;
use crate::support::text::{contains_any, starts_with_any};

const MAIL_WIDTHS: std::ops::RangeInclusive<usize> = 50..=100;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Wrap {
    /// Broken at a space, which is lost.
    Mail(usize),
    /// Broken after a space or inside a word; nothing is lost.
    PowerShell(usize),
}

/// The line that may be the rest of the one before.
#[derive(Clone, Copy)]
struct Next<'t> {
    text: &'t str,
    follows_blank: bool,
}

/// Holds each line back until the next shows that it is complete.
pub struct Rejoiner {
    wrap: Wrap,
    /// With its relay's prefix. Empty if no line is held.
    held: String,
    number: u64,
    marks: Marks,
    pieces: Vec<Piece>,
}

impl Rejoiner {
    /// `None` if nothing shows that this log's lines are broken.
    pub fn for_sample(raw: &[&str], cleaned: &Block) -> Option<Self> {
        let lines: Vec<Line> = (0..cleaned.len()).map(|index| cleaned.line(index)).collect();
        let wrap = powershell_wrap(raw, &lines).or_else(|| mail_wrap(&lines))?;
        Some(Self { wrap, held: String::new(), number: 0, marks: Marks::default(), pieces: Vec::new() })
    }

    /// `line` starts with its relay's prefix.
    pub fn push(&mut self, number: u64, line: &str, marks: Marks, block: &mut Block) {
        let next = Next { text: &line[usize::from(marks.relay_bytes)..], follows_blank: marks.follows_blank };
        let Some(glue) = self.glue_for(next) else {
            self.release(block);
            self.held.push_str(line);
            self.number = number;
            self.marks = marks;
            return;
        };
        if !self.held.ends_with(' ') {
            self.held.push_str(glue);
        }
        self.pieces.push(Piece { offset: self.held.len() - usize::from(self.marks.relay_bytes), number });
        self.held.push_str(next.text);
    }

    /// What was lost between the held line and `next`, if they are one.
    fn glue_for(&self, next: Next) -> Option<&'static str> {
        if self.held.is_empty() || self.held.len() >= LINE_BYTES {
            return None;
        }
        let start = usize::from(self.marks.relay_bytes) + self.pieces.last().map_or(0, |piece| piece.offset);
        let last_piece = &self.held[start..];
        match self.wrap {
            Wrap::Mail(columns) => {
                let overflows = overflows(last_piece, next, columns - slack(last_piece, next));
                (overflows && continues_in_mail(last_piece, next)).then_some(" ")
            }
            Wrap::PowerShell(columns) => continues_in_powershell(last_piece, next, columns).then_some(""),
        }
    }

    pub fn release(&mut self, block: &mut Block) {
        if self.held.is_empty() {
            return;
        }
        if !self.pieces.is_empty() {
            let start = block.next_rewritten(self.marks);
            block.pieces.push((start as u32, std::mem::take(&mut self.pieces)));
        }
        block.push_rewritten(self.number, &self.held, self.marks);
        self.held.clear();
    }
}

fn width(text: &str) -> usize {
    text.chars().count()
}

/// Whether the next line's first word would not have fitted.
fn overflows(text: &str, next: Next, columns: usize) -> bool {
    let first_word = next.text.split(' ').next().unwrap_or("");
    !next.follows_blank && width(text.trim_ascii_end()) + 1 + width(first_word) > columns
}

/// lit's `# | ` counted towards the width, but is gone from the text.
fn slack(text: &str, next: Next) -> usize {
    if text.contains("error: ") && next.text.starts_with(char::is_lowercase) { "# | ".len() } else { 0 }
}

fn is_indented(text: &str) -> bool {
    text.starts_with([' ', '\t'])
}

/// Short lines alone prove nothing: some statement has to be visibly cut in two.
fn mail_wrap(lines: &[Line]) -> Option<Wrap> {
    let breakable = lines.iter().filter(|line| line.trimmed().contains(' '));
    let columns = breakable.map(|line| width(line.text().trim_ascii_end())).max()?;
    if !MAIL_WIDTHS.contains(&columns) {
        return None;
    }
    for index in 1..lines.len() {
        let (line, next) =
            (lines[index - 1], Next { text: lines[index].text(), follows_blank: lines[index].follows_blank() });
        // A line with a caret under it is quoted source, not the rest of a message.
        let below = lines.get(index + 1).map_or("", |line| line.trimmed());
        let is_quoted = below.trim_start_matches(['~', ' ']).starts_with('^');
        if overflows(line.text(), next, columns) && !is_quoted && is_visibly_cut(line.trimmed(), next) {
            return Some(Wrap::Mail(columns));
        }
    }
    None
}

fn last_word(text: &str) -> &str {
    text.rsplit(' ').next().unwrap_or(text)
}

/// Whether the statement cannot end here, whatever the next line looks like.
fn is_unfinished(text: &str, next: Next) -> bool {
    const OPEN_ENDS: &[&str] = &[
        "a", "the", "to", "of", "in", "on", "by", "for", "from", "with", "is", "was", "not", "while", "builder",
        "object", "error:", "warning:", "note:", "fatal", "FAILED:", "undefined", "reference", "symbol:", "function",
        "such", "or", "and", "-o", "-c", "&&", "->", "::", "TEST", "FAILED",
    ];
    let after_location = text.ends_with(':')
        && starts_with_any(next.text, &["error", "fatal", "warning", "note", "undefined", "in function"]);
    let is_banner_end = last_word(text) == "FAILED" && !next.text.starts_with("***");
    let is_structure =
        starts_with_any(next.text, &["program finished", "make:", "make[", "ninja: ", "FAILED: ", "+ ", "@@@", "```"]);
    after_location || OPEN_ENDS.contains(&last_word(text)) && !is_banner_end && !is_structure
}

fn is_visibly_cut(text: &str, next: Next) -> bool {
    let starts_with_flag =
        matches!(next.text.as_bytes(), [b'-', letter, ..] | [b'[', b'-', letter, ..] if letter.is_ascii_alphabetic());
    let closes = |open, close| text.matches(open).count() > text.matches(close).count() && next.text.contains(close);
    let is_message = contains_any(text, &["error: ", "ERROR at ", "curl: ("]) && !text.ends_with(['.', ']', ')']);
    let is_plain_words = next.text.starts_with(char::is_lowercase)
        && !next.text.contains([';', '{', '#', '=', ':'])
        && !starts_a_statement(next.text);
    let goes_on = is_message && (is_plain_words || next.text.starts_with(['"', '\'', '‘']));
    !is_indented(next.text)
        && (is_unfinished(text, next) || starts_with_flag || goes_on || closes('(', ')') || closes('[', ']'))
}

fn continues_in_mail(text: &str, next: Next) -> bool {
    let ends_banner = text.ends_with("FAILED") && next.text.starts_with("***");
    let is_complete = text.starts_with("FAILED: ") && !next.text.starts_with('/')
        || [": Failure", ": FAILURE", "@@@", "***", "---", "===", "___"].iter().any(|end| text.ends_with(end));
    !is_indented(next.text)
        && (ends_banner
            || is_unfinished(text, next) && !next.text.starts_with('[')
            || !is_complete && !starts_a_statement(next.text))
}

fn starts_a_statement(text: &str) -> bool {
    pattern!(
        r"^(?:\[ *\d|\[[ =]|\[--|[+$#] |-- |--$|>>>|@@@|```|</?[a-z]+>|\^|\.\.\.$|\d+ (?:errors?|warnings?) ",
        r"|\d+\.\s|#\d+ |\d+/\d+ |[*=_-]{4}|\*\*\* |E  ",
        r"|(?:[A-Z]:)?[^ :(]+(?::\d+[:,]|\(\d+(?:,\d+)?\) ?:|:\(|\.o:|: [Ii]n )",
        r"|[\w./+-]+(?:\[\d+\])?: (?:error|fatal|warning|note|\*\*\*|\(\d+\)|cannot |\S+:)",
        r"|(?:g?make|ninja|FAILED|X?FAIL|X?PASS|UNSUPPORTED|UNRESOLVED|TIMEOUT|NOEXE|INFO|result|configure",
        r"|[\w.]*Error|error|\S*/ld)(?:\[\w+\])?:",
        r"|Step \d+ \(|In file included|Traceback|CMake (?:Error|Warning)|compilation terminated|checking ",
        r"|Exit Code|Stack dump|PLEASE",
        r"|program finished|command (?:timed out|interrupted)|process killed|Full details|Worker|Sincerely",
        r"|: && |cd /|(?:\S*/)?(?:ccache|(?:clang|g|c)\+\+|gcc|clang) -)"
    )
    .matches(text)
}

/// The decoration of an error record is padded to the console's width if it has to be broken.
fn powershell_wrap(raw: &[&str], lines: &[Line]) -> Option<Wrap> {
    let record = lines.windows(2).find(|pair| pair[0].trimmed().contains("+ CategoryInfo"))?;
    // Spaces at the end count, and a clean line has lost them.
    let padded_width = |line: &Line| {
        let raw = raw[line.number() as usize - 1];
        width(line.text()) + raw.len() - raw.trim_ascii_end().len()
    };
    let count = |columns: &usize| lines.iter().filter(|line| padded_width(line) == *columns).count();
    let columns = if record[1].trimmed().contains("+ FullyQualified") {
        lines.iter().map(padded_width).max().filter(|columns| count(columns) > 1)?
    } else {
        let about = padded_width(&record[0]);
        (about.saturating_sub(2)..=about + 2).max_by_key(count)?
    };
    Some(Wrap::PowerShell(columns))
}

fn continues_in_powershell(text: &str, next: Next, columns: usize) -> bool {
    let is_decoration = next.text.trim_ascii().starts_with("+ ");
    let broken_at_space = text.ends_with(' ') && overflows(text, next, columns - 1) && !is_indented(next.text);
    let broken_in_word =
        width(text) == columns && !next.follows_blank && (text.ends_with(' ') || !is_indented(next.text));
    !is_decoration && width(text) <= columns && (broken_at_space || broken_in_word)
}
