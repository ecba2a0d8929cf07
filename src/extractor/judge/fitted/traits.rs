//! What can be said of a line in a passage without knowing its tool. No trait is a single word.

use super::meanings::meanings_of;
use crate::parser::{Line, Strength};
use crate::support::text::head;

/// An alarm after so many lines without one starts something new.
const QUIET_LINES: usize = 6;

/// A class is kept only if the trainer finds that it wins on projects that were left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Shape,
    Meaning,
    Neighbours,
    Place,
}

/// With the words in which `--why` and the file of weights give it.
pub type Trait = (Class, &'static str);

pub struct PassageLine<'a> {
    pub line: Line<'a>,
    pub strength: Strength,
    pub has_place: bool,
    pub is_absence: bool,
}

/// `lines` are those of a passage, in the order of the log.
pub fn traits_of(lines: &[PassageLine], index: usize) -> Vec<Trait> {
    let own = &lines[index];
    let classes = [
        (Class::Shape, shape(own)),
        (Class::Meaning, meaning(own)),
        (Class::Neighbours, neighbours(lines, index)),
        (Class::Place, place(lines, index)),
    ];
    classes.into_iter().flat_map(|(class, names)| names.into_iter().map(move |name| (class, name))).collect()
}

fn is_alarming(line: &PassageLine) -> bool {
    line.strength >= Strength::Complaint
}

/// The name of the first range that holds `count`. Each is given by its end.
fn among(count: usize, ranges: &[(usize, &'static str)], beyond: &'static str) -> &'static str {
    ranges.iter().find(|(end, _)| count <= *end).map_or(beyond, |(_, name)| name)
}

fn those_that_hold(traits: &[(bool, &'static str)]) -> Vec<&'static str> {
    traits.iter().filter(|(holds, _)| *holds).map(|(_, name)| *name).collect()
}

/// A saying's two names: of the line above, and of the line below.
macro_rules! on_either_side {
    ($saying:literal) => {
        [concat!("the line above ", $saying), concat!("the line below ", $saying)]
    };
}

fn loudness(strength: Strength) -> [&'static str; 2] {
    match strength {
        Strength::Plain => on_either_side!("is plain"),
        Strength::Warning => on_either_side!("is a warning"),
        Strength::Consequence => on_either_side!("only reports a failure"),
        Strength::Complaint => on_either_side!("complains"),
        Strength::Mention => on_either_side!("mentions an error"),
        Strength::Error => on_either_side!("starts as an error"),
        _ => on_either_side!("has a known form"),
    }
}

/// Paths, settings and numbers are no words.
fn count_words(text: &str) -> usize {
    let pieces = head(text, 400).split_whitespace().filter(|piece| !piece.contains(['/', '\\', '=', '_']));
    pieces.flat_map(|piece| piece.split(|c: char| !c.is_ascii_alphabetic())).filter(|word| word.len() > 1).count()
}

fn shape(own: &PassageLine) -> Vec<&'static str> {
    let text = own.line.trimmed();
    let mut traits = those_that_hold(&[
        (own.has_place, "it names a place in a file"),
        (own.line.is_indented(), "it is indented"),
        (text.ends_with(':'), "it ends in a colon"),
        (text.contains(": "), "it has a colon inside"),
        (text.contains(['\'', '"', '`', '‘']), "it quotes something"),
        (text.contains(['/', '\\']), "it has a path"),
        (text.contains(" -") && text.len() > 100, "it is long and has options"),
        (text.starts_with(|c: char| c.is_ascii_digit()), "it starts with a number"),
        (text.starts_with(['*', '-', '!']) || !text.is_char_boundary(1), "it starts with a mark"),
    ]);
    let words = [(1, "up to 1 words"), (3, "2 to 3 words"), (7, "4 to 7 words"), (15, "8 to 15 words")];
    traits.push(among(count_words(text), &words, "over 15 words"));
    traits
}

fn meaning(own: &PassageLine) -> Vec<&'static str> {
    let absence = own.is_absence.then_some("it misses a file");
    meanings_of(own.line.trimmed()).chain(absence).collect()
}

fn neighbours(lines: &[PassageLine], index: usize) -> Vec<&'static str> {
    let (own, above) = (&lines[index], &lines[..index]);
    let follows_quiet = !above.iter().rev().take(QUIET_LINES).any(is_alarming);
    let mut traits = those_that_hold(&[(is_alarming(own) && follows_quiet, "it is the first alarm after quiet lines")]);
    for (side, other) in [above.last(), lines.get(index + 1)].into_iter().enumerate() {
        let Some(other) = other else { continue };
        traits.extend(those_that_hold(&[
            (true, loudness(other.strength)[side]),
            (other.line.indent() > own.line.indent(), on_either_side!("is indented more")[side]),
            (other.line.indent() < own.line.indent(), on_either_side!("is indented less")[side]),
            (other.line.trimmed().ends_with(':'), on_either_side!("ends in a colon")[side]),
        ]));
    }
    traits
}

fn place(lines: &[PassageLine], index: usize) -> Vec<&'static str> {
    let (above, own, below) = (&lines[..index], &lines[index], &lines[index + 1..]);
    let is_loudest = above.iter().all(|other| other.strength < own.strength)
        && below.iter().all(|other| other.strength <= own.strength);
    let mut traits = those_that_hold(&[
        (above.is_empty(), "it is the first line of the passage"),
        (!lines.iter().any(is_alarming), "nothing in the passage alarms"),
        (is_loudest && is_alarming(own), "it is the first of the loudest lines"),
    ]);
    let lengths = [
        (0, "up to 0 lines of output below it"),
        (2, "1 to 2 lines of output below it"),
        (5, "3 to 5 lines of output below it"),
        (15, "6 to 15 lines of output below it"),
        (40, "16 to 40 lines of output below it"),
        (100, "41 to 100 lines of output below it"),
    ];
    traits.push(among(below.len(), &lengths, "over 100 lines of output below it"));
    let alarms = [(0, "up to 0 alarms above it"), (2, "1 to 2 alarms above it"), (8, "3 to 8 alarms above it")];
    traits.push(among(above.iter().filter(|line| is_alarming(line)).count(), &alarms, "over 8 alarms above it"));
    traits
}
