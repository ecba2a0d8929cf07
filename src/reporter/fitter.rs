//! Chooses the lines of a passage that fit the room which a format has. Every format for people goes through it.

use super::brevity::{in_brief, without_folders};
use crate::model::{Confidence, Evidence, Finding, Kind, Salience};
use std::collections::HashSet;

/// The most characters of a quoted line, and of one that states the failure.
const LINE_CHARS: usize = 200;
const KEY_LINE_CHARS: usize = 360;
const LONGEST_LINE_CHARS: usize = 440;
/// A line is news if it has more letters and digits than this in words that the headline lacks.
const LEAST_NEWS: usize = 12;
/// A plain line is worth showing only so near to one that matters.
const PLAIN_REACH: usize = 3;
const LAST_ACTIVITY: usize = 3;
/// Marks a line that does not follow the one above it in the log.
pub const GAP: char = '⋮';

/// What a passage may take.
#[derive(Clone, Copy, PartialEq)]
pub struct Room {
    pub lines: usize,
    pub chars: usize,
    /// Lines that say nothing notable are added only while the quote has fewer lines than this.
    pub plain_until: usize,
}

pub struct Quoted {
    pub log_line: u64,
    pub text: String,
    pub follows_gap: bool,
    /// It is the line that the finding is about.
    pub is_own: bool,
}

impl Room {
    pub const UNLIMITED: Self = Self { lines: usize::MAX, chars: usize::MAX, plain_until: usize::MAX };

    /// For a format that has no other findings to fit beside this one.
    pub fn of_lines(lines: usize) -> Self {
        Self { lines, chars: lines.saturating_mul(super::CHARS_PER_LINE), plain_until: lines / 2 }
    }
}

impl Quoted {
    /// With a margin that marks a gap above it.
    pub fn row(&self) -> String {
        format!("{} {}", if self.follows_gap { GAP } else { ' ' }, self.text)
    }
}

/// The lines of the finding's passage that add the most to `headline`, in the order of the log.
pub fn quote(finding: &Finding, headline: &str, room: Room) -> Vec<Quoted> {
    let lines = &finding.evidence;
    let own = lines.iter().position(|line| line.log_line == finding.log_line).unwrap_or(0);
    let said = Said::by(finding, headline);
    let is_guess = finding.confidence == Confidence::Low;
    let has_neighbours = lines.iter().filter(|line| line.salience != Salience::Noise).count() > 1;
    let is_wanted = |index: usize| {
        let line = &lines[index];
        match finding.symbols.len() {
            // A guess may be a line off, so it stays among its neighbours.
            0 if index == own && is_guess && has_neighbours => true,
            0 | 1 => said.lacks(&line.text, index == own),
            _ => line.salience != Salience::Noise && has_source_line(&line.text) && said.lacks(&line.text, false),
        }
    };
    let room = if finding.symbols.is_empty() { room } else { room.for_symbols() };
    let is_explained = finding.confidence == Confidence::High && finding.location.is_some() && finding.tests.is_empty();
    let room = if is_explained { room.for_explained() } else { room };
    let mut quoted = choose(lines, own, &is_wanted, room);
    // A job that was stopped has said nothing wrong, and what it last did is all that there is to see.
    if quoted.is_empty() && matches!(finding.kind, Kind::Timeout | Kind::WorkerLost) {
        let last = lines[own.saturating_sub(LAST_ACTIVITY)..own]
            .iter()
            .map(|line| Evidence { salience: Salience::Key, ..line.clone() });
        quoted = last_of(&last.collect::<Vec<_>>(), &HashSet::new(), room);
    }
    for line in &mut quoted {
        line.is_own = line.log_line == finding.log_line;
    }
    quoted
}

impl Room {
    /// A rule has read the error and its place, so the lines around it add little.
    fn for_explained(self) -> Self {
        const PLAIN_LINES: usize = 5;
        if self.takes_all() { self } else { Self { plain_until: self.plain_until.min(PLAIN_LINES), ..self } }
    }

    fn takes_all(self) -> bool {
        self.plain_until > super::DEFAULT_LINES
    }

    /// The symbols and their users are listed anyway.
    fn for_symbols(self) -> Self {
        const LINKERS_LINES: usize = 4;
        if self.lines == usize::MAX {
            self
        } else {
            Self { lines: self.lines.min(LINKERS_LINES), plain_until: 0, ..self }
        }
    }
}

/// The numbers of the lines that the headline and the quote have put on the screen.
pub fn shown(finding: &Finding, quote: &[Quoted]) -> HashSet<u64> {
    quote.iter().map(|line| line.log_line).chain([finding.log_line]).collect()
}

/// The last of these lines that fit, less those that are on the screen already.
pub fn last_of(lines: &[Evidence], shown: &HashSet<u64>, room: Room) -> Vec<Quoted> {
    let is_wanted = |index: usize| lines[index].salience != Salience::Noise && !shown.contains(&lines[index].log_line);
    choose(lines, lines.len().saturating_sub(1), &is_wanted, room)
}

fn choose(lines: &[Evidence], own: usize, is_wanted: &dyn Fn(usize) -> bool, room: Room) -> Vec<Quoted> {
    let is_whole = room.lines == usize::MAX;
    let mut texts: Vec<Option<String>> = vec![None; lines.len()];
    let (mut count, mut chars) = (0, 0);
    let order = by_worth(lines, own, room.takes_all());
    for index in order.iter().copied() {
        let line = &lines[index];
        let most_lines = if line.salience >= Salience::Plain { room.plain_until.min(room.lines) } else { room.lines };
        if count >= most_lines || !is_wanted(index) {
            continue;
        }
        let most_chars = if line.salience == Salience::Key { KEY_LINE_CHARS } else { LINE_CHARS };
        let text = if is_whole { line.text.clone() } else { in_brief(&line.text, most_chars) };
        if chars + text.len() <= room.chars {
            count += 1;
            chars += text.len();
            texts[index] = Some(text);
        }
    }
    if !is_whole {
        let spare_chars = (room.chars / 2).saturating_sub(chars);
        lengthen(lines, &order, &mut texts, spare_chars);
        drop_stray_carets(lines, &mut texts);
    }
    let mut quoted: Vec<Quoted> = Vec::new();
    let mut follows_gap = false;
    for (line, text) in lines.iter().zip(texts) {
        follows_gap |= line.follows_gap;
        let Some(text) = text else {
            follows_gap = true;
            continue;
        };
        let follows_gap = std::mem::take(&mut follows_gap) && !quoted.is_empty();
        quoted.push(Quoted { log_line: line.log_line, text, follows_gap, is_own: false });
    }
    without_shared_indent(quoted)
}

/// Spends what a short passage has left on the lines that matter and have lost their middle.
fn lengthen(lines: &[Evidence], order: &[usize], texts: &mut [Option<String>], mut spare_chars: usize) {
    for index in order.iter().copied().filter(|index| lines[*index].salience <= Salience::Telling) {
        let Some(text) = texts[index].as_mut().filter(|text| text.chars().count() >= LINE_CHARS) else { continue };
        let longer = in_brief(&lines[index].text, LONGEST_LINE_CHARS);
        let Some(left) = spare_chars.checked_sub(longer.len().saturating_sub(text.len())) else { break };
        (spare_chars, *text) = (left, longer);
    }
}

/// The rule's lines, then the telling ones, then their plain neighbours. Each sort has the nearest to `own` first.
fn by_worth(lines: &[Evidence], own: usize, takes_all: bool) -> Vec<usize> {
    let to_notable = |index: usize| {
        let near = index.saturating_sub(PLAIN_REACH)..lines.len().min(index + PLAIN_REACH + 1);
        near.filter(|other| lines[*other].salience <= Salience::Telling).map(|other| other.abs_diff(index)).min()
    };
    // What explains a line mostly stands below it.
    let distance = |index: usize| if index >= own { index - own } else { 2 * (own - index) };
    let is_worth_it = |index: &usize| match lines[*index].salience {
        Salience::Key | Salience::Telling => true,
        Salience::Plain => takes_all || lines.len() - index <= 2 * PLAIN_REACH || to_notable(*index).is_some(),
        Salience::Noise => takes_all,
    };
    let mut order: Vec<usize> = (0..lines.len()).filter(is_worth_it).collect();
    order.sort_by_key(|index| {
        let salience = lines[*index].salience;
        // A line beside the finding's own often names what that was about.
        let is_beside = salience == Salience::Plain && index.abs_diff(own) == 1;
        (if is_beside { Salience::Telling } else { salience }, distance(*index))
    });
    order
}

/// A caret points at nothing if the line above it is missing or has been shortened.
fn drop_stray_carets(lines: &[Evidence], texts: &mut [Option<String>]) {
    for index in 1..lines.len() {
        let text = &lines[index].text;
        let is_caret = text.contains(['^', '~']) && !text.contains(char::is_alphanumeric);
        if is_caret && texts[index - 1].as_ref() != Some(&lines[index - 1].text) {
            texts[index] = None;
        }
    }
}

fn without_shared_indent(mut quoted: Vec<Quoted>) -> Vec<Quoted> {
    let indent = |line: &Quoted| line.text.len() - line.text.trim_start_matches(' ').len();
    let shared = quoted.iter().map(indent).min().unwrap_or(0);
    for line in &mut quoted {
        line.text.drain(..shared);
    }
    quoted
}

/// As in `cart.c:12`.
fn has_source_line(text: &str) -> bool {
    crate::support::pattern::pattern!(r"\w\.[a-z+]{1,4}:\d+\b").matches(text)
}

/// The words that the reader has without the passage.
struct Said<'f> {
    words: HashSet<String>,
    finding: &'f Finding,
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).map(str::to_lowercase)
}

impl<'f> Said<'f> {
    fn by(finding: &'f Finding, headline: &str) -> Self {
        let mut texts = vec![headline.to_owned(), finding.kind.label().to_owned(), "error fatal failed".to_owned()];
        texts.extend(
            finding.location.iter().chain(&finding.origin).chain(&finding.include_chain).map(ToString::to_string),
        );
        // What a shortened headline has lost, its line would lose too.
        texts.extend((!headline.is_empty()).then(|| without_folders(&finding.message)));
        texts.extend(finding.symbols.iter().flat_map(|symbol| &symbol.referenced_from).cloned());
        Self { words: texts.iter().flat_map(|text| words(text)).collect(), finding }
    }

    /// Whether the line says more than the headline. Quoted source does, whatever its words.
    fn lacks(&self, line: &str, is_own: bool) -> bool {
        let line = without_folders(line);
        let (known, new): (Vec<String>, Vec<String>) = words(&line).partition(|word| self.words.contains(word));
        let bytes = |words: &[String]| words.iter().map(String::len).sum::<usize>();
        let names_the_test = self.finding.tests.iter().any(|test| line.contains(&test.name));
        if is_own || names_the_test {
            return bytes(&new) > LEAST_NEWS;
        }
        line.contains(" | ") || !new.is_empty() || bytes(&known) <= LEAST_NEWS
    }
}
