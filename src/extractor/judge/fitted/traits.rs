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

pub struct Passage<'a> {
    /// In the order of the log.
    pub lines: Vec<PassageLine<'a>>,
    /// The indices of the lines that alarm, and of the first of the loudest.
    alarms: Vec<usize>,
    loudest: Option<usize>,
}

impl<'a> Passage<'a> {
    pub fn new(lines: Vec<PassageLine<'a>>) -> Self {
        let alarms: Vec<usize> = (0..lines.len()).filter(|index| is_alarming(&lines[*index])).collect();
        let loudest = alarms.iter().copied().rev().max_by_key(|index| lines[*index].strength);
        Self { lines, alarms, loudest }
    }
}

pub fn traits_of(passage: &Passage, index: usize) -> Vec<Trait> {
    /// Few lines have more.
    const ROOM: usize = 32;
    let own = &passage.lines[index];
    let mut traits = Vec::with_capacity(ROOM);
    traits.extend(shape(own).map(|name| (Class::Shape, name)));
    traits.extend(meaning(own).map(|name| (Class::Meaning, name)));
    traits.extend(neighbours(&passage.lines, index).map(|name| (Class::Neighbours, name)));
    traits.extend(place(passage, index).map(|name| (Class::Place, name)));
    traits
}

fn is_alarming(line: &PassageLine) -> bool {
    line.strength >= Strength::Complaint
}

/// The name of the first range that holds `count`. Each is given by its end.
fn among(count: usize, ranges: &[(usize, &'static str)], beyond: &'static str) -> &'static str {
    ranges.iter().find(|(end, _)| count <= *end).map_or(beyond, |(_, name)| name)
}

fn those_that_hold<const N: usize>(traits: [(bool, &'static str); N]) -> impl Iterator<Item = &'static str> {
    traits.into_iter().filter(|(holds, _)| *holds).map(|(_, name)| name)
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
    let pieces = head(text, 400).split_whitespace().map(str::as_bytes);
    let pieces = pieces.filter(|piece| !piece.iter().any(|byte| matches!(byte, b'/' | b'\\' | b'=' | b'_')));
    pieces.flat_map(|piece| piece.split(|byte| !byte.is_ascii_alphabetic())).filter(|word| word.len() > 1).count()
}

fn shape(own: &PassageLine) -> impl Iterator<Item = &'static str> {
    let text = own.line.trimmed();
    let is_quoting = memchr::memchr3(b'\'', b'"', b'`', text.as_bytes()).is_some() || text.contains('‘');
    let words = [(1, "up to 1 words"), (3, "2 to 3 words"), (7, "4 to 7 words"), (15, "8 to 15 words")];
    those_that_hold([
        (own.has_place, "it names a place in a file"),
        (own.line.is_indented(), "it is indented"),
        (text.ends_with(':'), "it ends in a colon"),
        (text.contains(": "), "it has a colon inside"),
        (is_quoting, "it quotes something"),
        (memchr::memchr2(b'/', b'\\', text.as_bytes()).is_some(), "it has a path"),
        (text.len() > 100 && text.contains(" -"), "it is long and has options"),
        (text.starts_with(|c: char| c.is_ascii_digit()), "it starts with a number"),
        (text.starts_with(['*', '-', '!']) || !text.is_char_boundary(1), "it starts with a mark"),
        (true, among(count_words(text), &words, "over 15 words")),
    ])
}

fn meaning(own: &PassageLine) -> impl Iterator<Item = &'static str> {
    meanings_of(own.line.trimmed()).chain(own.is_absence.then_some("it misses a file"))
}

fn neighbours(lines: &[PassageLine], index: usize) -> impl Iterator<Item = &'static str> {
    let (own, above) = (&lines[index], &lines[..index]);
    let follows_quiet = !above.iter().rev().take(QUIET_LINES).any(is_alarming);
    let of_neighbour = move |side: usize, other: &PassageLine| {
        those_that_hold([
            (true, loudness(other.strength)[side]),
            (other.line.indent() > own.line.indent(), on_either_side!("is indented more")[side]),
            (other.line.indent() < own.line.indent(), on_either_side!("is indented less")[side]),
            (other.line.trimmed().ends_with(':'), on_either_side!("ends in a colon")[side]),
        ])
    };
    those_that_hold([(is_alarming(own) && follows_quiet, "it is the first alarm after quiet lines")])
        .chain(above.last().into_iter().flat_map(move |other| of_neighbour(0, other)))
        .chain(lines.get(index + 1).into_iter().flat_map(move |other| of_neighbour(1, other)))
}

fn place(passage: &Passage, index: usize) -> impl Iterator<Item = &'static str> {
    let lengths = [
        (0, "up to 0 lines of output below it"),
        (2, "1 to 2 lines of output below it"),
        (5, "3 to 5 lines of output below it"),
        (15, "6 to 15 lines of output below it"),
        (40, "16 to 40 lines of output below it"),
        (100, "41 to 100 lines of output below it"),
    ];
    let alarms = [(0, "up to 0 alarms above it"), (2, "1 to 2 alarms above it"), (8, "3 to 8 alarms above it")];
    those_that_hold([
        (index == 0, "it is the first line of the passage"),
        (passage.alarms.is_empty(), "nothing in the passage alarms"),
        (passage.loudest == Some(index), "it is the first of the loudest lines"),
        (true, among(passage.lines.len() - index - 1, &lengths, "over 100 lines of output below it")),
        (true, among(passage.alarms.partition_point(|alarm| *alarm < index), &alarms, "over 8 alarms above it")),
    ])
}
