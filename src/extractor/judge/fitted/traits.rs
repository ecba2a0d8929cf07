//! What can be said of a line in a passage without knowing its tool: its words, its shape, its neighbours and its place.

use crate::parser::{Line, Strength};
use crate::support::text::head;
use std::collections::HashMap;

/// Words further into a line are mostly names and values.
const WORDS_OF_A_LINE: usize = 24;
const WORDS_OF_A_NEIGHBOUR: usize = 8;

pub struct PassageLine<'a> {
    pub line: Line<'a>,
    pub strength: Strength,
    pub has_place: bool,
}

pub struct Traits<'a> {
    /// In the order of the log.
    lines: &'a [PassageLine<'a>],
    words: Vec<Vec<String>>,
    /// For lines that start with the same two words: the first of them, and how many they are.
    alike: HashMap<String, (usize, usize)>,
    first_alarm: Option<usize>,
    /// The first of the lines that sound the most like an error.
    loudest: Option<usize>,
}

fn is_alarming(line: &PassageLine) -> bool {
    line.strength >= Strength::Complaint
}

/// In lower case, without paths and numbers. A class such as `KeyError` counts as its last word.
fn words_of(text: &str) -> Vec<String> {
    let pieces = head(text, 400).split_whitespace().filter(|piece| !piece.contains(['/', '\\', '=', '_']));
    let words = pieces.flat_map(|piece| piece.split(|c: char| !c.is_ascii_alphabetic())).filter(|word| word.len() > 1);
    let word =
        |word: &str| match ["Error", "Exception"].iter().find(|end| word.len() > end.len() && word.ends_with(**end)) {
            Some(end) => format!("…{end}"),
            None => word.to_ascii_lowercase(),
        };
    words.take(WORDS_OF_A_LINE).map(word).collect()
}

fn start_of(words: &[String]) -> String {
    words[..words.len().min(2)].join(" ")
}

/// The name of the first range that holds `count`.
fn among(count: usize, ends: &[usize]) -> String {
    match ends.iter().position(|end| count <= *end) {
        Some(0) => format!("up to {}", ends[0]),
        Some(index) => format!("{} to {}", ends[index - 1] + 1, ends[index]),
        None => format!("over {}", ends[ends.len() - 1]),
    }
}

fn loudness(strength: Strength) -> &'static str {
    match strength {
        Strength::Plain => "is plain",
        Strength::Warning => "is a warning",
        Strength::Consequence => "only reports a failure",
        Strength::Complaint => "complains",
        Strength::Mention => "mentions an error",
        Strength::Error => "starts as an error",
        _ => "has a known form",
    }
}

/// The traits of a lead that is too far above any failure to be in its passage.
pub fn outside_passages(strength: Strength) -> Vec<String> {
    vec![format!("it {}, far above the failure", loudness(strength))]
}

impl<'a> Traits<'a> {
    pub fn of_passage(lines: &'a [PassageLine<'a>]) -> Self {
        let words: Vec<Vec<String>> = lines.iter().map(|line| words_of(line.line.trimmed())).collect();
        let mut alike = HashMap::new();
        for (index, words) in words.iter().enumerate() {
            alike.entry(start_of(words)).or_insert((index, 0)).1 += 1;
        }
        let loudest = (0..lines.len()).rev().max_by_key(|index| lines[*index].strength);
        Self { lines, words, alike, first_alarm: lines.iter().position(is_alarming), loudest }
    }

    /// Each as the words in which `--why` and the file of weights give it.
    pub fn of_line(&self, index: usize) -> Vec<String> {
        let mut traits = self.of_text(index);
        self.add_neighbours(index, &mut traits);
        self.add_place(index, &mut traits);
        traits.sort_unstable();
        traits.dedup();
        traits
    }

    fn of_text(&self, index: usize) -> Vec<String> {
        let PassageLine { line, strength, has_place } = self.lines[index];
        let (text, words) = (line.trimmed(), &self.words[index]);
        let mut traits: Vec<String> = words.iter().map(|word| format!("the word \"{word}\"")).collect();
        traits.extend(words.first().map(|word| format!("it starts with \"{word}\"")));
        traits.push(format!("it {}", loudness(strength)));
        traits.push(format!("{} words", among(words.len(), &[1, 3, 7, 15])));
        let shapes = [
            (has_place, "it names a place in a file"),
            (line.is_indented(), "it is indented"),
            (line.follows_blank(), "it follows a blank line"),
            (text.ends_with(':'), "it ends in a colon"),
            (text.ends_with("..."), "it ends in dots"),
            (text.contains(": "), "it has a colon inside"),
            (text.contains(['\'', '"', '`', '‘']), "it quotes something"),
            (text.contains(['/', '\\']), "it has a path"),
            (text.contains(" -") && text.len() > 100, "it is long and has options"),
            (text.starts_with(|c: char| c.is_ascii_digit()), "it starts with a number"),
            (text.starts_with(['*', '-', '!']) || !text.is_char_boundary(1), "it starts with a mark"),
        ];
        traits.extend(shapes.iter().filter(|(holds, _)| *holds).map(|(_, name)| (*name).to_owned()));
        traits
    }

    fn add_neighbours(&self, index: usize, traits: &mut Vec<String>) {
        let own = &self.lines[index];
        let sides =
            [("above", index.checked_sub(1)), ("below", Some(index + 1).filter(|below| *below < self.lines.len()))];
        for (side, neighbour) in sides {
            let Some(neighbour) = neighbour else { continue };
            let other = &self.lines[neighbour];
            traits.push(format!("the line {side} {}", loudness(other.strength)));
            for word in self.words[neighbour].iter().take(WORDS_OF_A_NEIGHBOUR) {
                traits.push(format!("\"{word}\" in the line {side}"));
            }
            if other.line.indent() != own.line.indent() {
                let depth = if other.line.indent() > own.line.indent() { "more" } else { "less" };
                traits.push(format!("the line {side} is indented {depth}"));
            }
            if other.line.trimmed().ends_with(':') {
                traits.push(format!("the line {side} ends in a colon"));
            }
        }
        if is_alarming(own) && !self.lines[index.saturating_sub(6)..index].iter().any(is_alarming) {
            traits.push("it is the first alarm after quiet lines".to_owned());
        }
    }

    fn add_place(&self, index: usize, traits: &mut Vec<String>) {
        let below = &self.lines[index + 1..];
        traits.push(format!("{} lines of output below it", among(below.len(), &[0, 2, 5, 15, 40, 100])));
        traits.push(format!(
            "{} alarms above it",
            among(self.lines[..index].iter().filter(|line| is_alarming(line)).count(), &[0, 2, 8])
        ));
        let (first, count) = self.alike[&start_of(&self.words[index])];
        if count > 1 {
            let which = if first == index { "the first" } else { "a later one" };
            traits.push(format!("{which} of {} alike lines", among(count, &[3, 12])));
        }
        let ranks = [
            (index == 0, "it is the first line of the passage"),
            (self.first_alarm.is_none(), "nothing in the passage alarms"),
            (self.loudest == Some(index) && self.first_alarm.is_some(), "it is the first of the loudest lines"),
        ];
        traits.extend(ranks.iter().filter(|(holds, _)| *holds).map(|(_, name)| (*name).to_owned()));
    }
}
