//! Joins lines that a mail client or PowerShell broke at a fixed width.

use super::clean::{Cleaned, Cleaner};
use super::line::Line;
use crate::limits::LINE_BYTES;
use crate::pattern::pattern;
use crate::text::{contains_any, starts_with_any};

const MAIL_WIDTHS: std::ops::RangeInclusive<usize> = 50..=100;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Wrap {
    #[default]
    None,
    /// Broken at a space, which is lost.
    Mail(usize),
    /// Broken after a space or inside a word; nothing is lost.
    PowerShell(usize),
}

#[derive(Default)]
pub struct Rejoiner {
    wrap: Wrap,
    held: Option<Line>,
}

impl Rejoiner {
    pub fn for_sample(sample: &str) -> Self {
        let mut cleaner = Cleaner::for_sample(sample);
        let lines = sample.lines().zip(1..).filter_map(|(raw, number)| Some(cleaner.clean(number, raw)?.line));
        let wrap = if sample.contains("+ CategoryInfo") {
            powershell_wrap(&lines.collect::<Vec<_>>())
        } else {
            mail_wrap(lines)
        };
        Self { wrap: wrap.unwrap_or_default(), held: None }
    }

    /// Returns the previous line once it is known to be complete.
    pub fn push(&mut self, Cleaned { line, continues }: Cleaned) -> Option<Line> {
        let Some(held) = self.held.as_mut().filter(|held| held.text.len() < LINE_BYTES) else {
            return self.held.replace(line);
        };
        let last_piece = &held.text[held.pieces.last().map_or(0, |(start, _)| *start)..];
        let glue = match self.wrap {
            _ if continues => "",
            Wrap::Mail(columns)
                if overflows(last_piece, &line, columns - slack(last_piece, &line))
                    && continues_in_mail(last_piece, &line) =>
            {
                " "
            }
            Wrap::PowerShell(columns) if continues_in_powershell(last_piece, &line, columns) => "",
            _ => return self.held.replace(line),
        };
        if !held.text.ends_with(' ') {
            held.text.push_str(glue);
        }
        held.pieces.push((held.text.len(), line.number));
        held.text.push_str(&line.text);
        None
    }

    pub fn take(&mut self) -> Option<Line> {
        self.held.take()
    }
}

fn width(text: &str) -> usize {
    text.chars().count()
}

/// Whether the next line's first word would not have fitted.
fn overflows(text: &str, next: &Line, columns: usize) -> bool {
    let first_word = next.text.split(' ').next().unwrap_or("");
    !next.follows_blank && width(text.trim_ascii_end()) + 1 + width(first_word) > columns
}

/// lit's `# | ` counted towards the width, but is gone from the text.
fn slack(text: &str, next: &Line) -> usize {
    if text.contains("error: ") && next.text.starts_with(char::is_lowercase) { "# | ".len() } else { 0 }
}

/// Short lines alone prove nothing: some statement has to be visibly cut in two.
fn mail_wrap(lines: impl Iterator<Item = Line>) -> Option<Wrap> {
    let mut columns = 0;
    let mut seen = Vec::new();
    for line in lines {
        if line.trimmed().contains(' ') {
            columns = columns.max(width(line.text.trim_ascii_end()));
        }
        if columns > *MAIL_WIDTHS.end() {
            return None;
        }
        seen.push(line);
    }
    // A line with a caret under it is quoted source, not the rest of a message.
    let is_quoted = |index: usize| {
        seen.get(index + 1).is_some_and(|line| line.trimmed().trim_start_matches(['~', ' ']).starts_with('^'))
    };
    let is_cut = |index: usize| {
        overflows(&seen[index - 1].text, &seen[index], columns)
            && !is_quoted(index)
            && is_visibly_cut(seen[index - 1].trimmed(), &seen[index])
    };
    (MAIL_WIDTHS.contains(&columns) && (1..seen.len()).any(is_cut)).then_some(Wrap::Mail(columns))
}

fn last_word(text: &str) -> &str {
    text.rsplit(' ').next().unwrap_or(text)
}

/// Whether the statement cannot end here, whatever the next line looks like.
fn is_unfinished(text: &str, next: &Line) -> bool {
    const OPEN_ENDS: &[&str] = &[
        "a", "the", "to", "of", "in", "on", "by", "for", "from", "with", "is", "was", "not", "while", "builder",
        "object", "error:", "warning:", "note:", "fatal", "FAILED:", "undefined", "reference", "symbol:", "function",
        "such", "or", "and", "-o", "-c", "&&", "->", "::", "TEST", "FAILED",
    ];
    let after_location = text.ends_with(':')
        && starts_with_any(&next.text, &["error", "fatal", "warning", "note", "undefined", "in function"]);
    let is_banner_end = last_word(text) == "FAILED" && !next.text.starts_with("***");
    let is_structure =
        starts_with_any(&next.text, &["program finished", "make:", "make[", "ninja: ", "FAILED: ", "+ ", "@@@", "```"]);
    after_location || OPEN_ENDS.contains(&last_word(text)) && !is_banner_end && !is_structure
}

fn is_visibly_cut(text: &str, next: &Line) -> bool {
    let starts_with_flag =
        matches!(next.text.as_bytes(), [b'-', letter, ..] | [b'[', b'-', letter, ..] if letter.is_ascii_alphabetic());
    let closes = |open, close| text.matches(open).count() > text.matches(close).count() && next.text.contains(close);
    let is_message = contains_any(text, &["error: ", "ERROR at ", "curl: ("]) && !text.ends_with(['.', ']', ')']);
    let is_plain_words = next.text.starts_with(char::is_lowercase)
        && !next.text.contains([';', '{', '#', '=', ':'])
        && !starts_a_statement(&next.text);
    let goes_on = is_message && (is_plain_words || next.text.starts_with(['"', '\'', '‘']));
    !next.is_indented()
        && (is_unfinished(text, next) || starts_with_flag || goes_on || closes('(', ')') || closes('[', ']'))
}

fn continues_in_mail(text: &str, next: &Line) -> bool {
    let ends_banner = text.ends_with("FAILED") && next.text.starts_with("***");
    let is_complete = text.starts_with("FAILED: ") && !next.text.starts_with('/')
        || [": Failure", ": FAILURE", "@@@", "***", "---", "===", "___"].iter().any(|end| text.ends_with(end));
    !next.is_indented()
        && (ends_banner
            || is_unfinished(text, next) && !next.text.starts_with('[')
            || !is_complete && !starts_a_statement(&next.text))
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
fn powershell_wrap(lines: &[Line]) -> Option<Wrap> {
    let record = lines.windows(2).find(|pair| pair[0].text.contains("+ CategoryInfo"))?;
    let count = |columns: &usize| lines.iter().filter(|line| width(&line.text) == *columns).count();
    let columns = if record[1].text.contains("+ FullyQualified") {
        lines.iter().map(|line| width(&line.text)).max().filter(|columns| count(columns) > 1)?
    } else {
        let about = width(&record[0].text);
        (about.saturating_sub(2)..=about + 2).max_by_key(count)?
    };
    Some(Wrap::PowerShell(columns))
}

fn continues_in_powershell(text: &str, next: &Line, columns: usize) -> bool {
    let is_decoration = next.trimmed().starts_with("+ ");
    let broken_at_space = text.ends_with(' ') && overflows(text, next, columns - 1) && !next.is_indented();
    let broken_in_word = width(text) == columns && !next.follows_blank && (text.ends_with(' ') || !next.is_indented());
    !is_decoration && width(text) <= columns && (broken_at_space || broken_in_word)
}
