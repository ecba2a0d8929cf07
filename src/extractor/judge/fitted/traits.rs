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
pub type Trait = (Class, String);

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

/// The name of the first range that holds `count`.
fn among(count: usize, ends: &[usize]) -> String {
    match ends.iter().position(|end| count <= *end) {
        Some(0) => format!("up to {}", ends[0]),
        Some(index) => format!("{} to {}", ends[index - 1] + 1, ends[index]),
        None => format!("over {}", ends[ends.len() - 1]),
    }
}

fn those_that_hold(traits: &[(bool, &str)]) -> Vec<String> {
    traits.iter().filter(|(holds, _)| *holds).map(|(_, name)| (*name).to_owned()).collect()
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

/// Paths, settings and numbers are no words.
fn count_words(text: &str) -> usize {
    let pieces = head(text, 400).split_whitespace().filter(|piece| !piece.contains(['/', '\\', '=', '_']));
    pieces.flat_map(|piece| piece.split(|c: char| !c.is_ascii_alphabetic())).filter(|word| word.len() > 1).count()
}

fn shape(own: &PassageLine) -> Vec<String> {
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
    traits.push(format!("{} words", among(count_words(text), &[1, 3, 7, 15])));
    traits
}

fn meaning(own: &PassageLine) -> Vec<String> {
    let absence = own.is_absence.then_some("it misses a file");
    meanings_of(own.line.trimmed()).chain(absence).map(str::to_owned).collect()
}

fn neighbours(lines: &[PassageLine], index: usize) -> Vec<String> {
    let (own, above) = (&lines[index], &lines[..index]);
    let follows_quiet = !above.iter().rev().take(QUIET_LINES).any(is_alarming);
    let mut traits = those_that_hold(&[(is_alarming(own) && follows_quiet, "it is the first alarm after quiet lines")]);
    for (side, other) in [("above", above.last()), ("below", lines.get(index + 1))] {
        let Some(other) = other else { continue };
        let sayings = those_that_hold(&[
            (true, loudness(other.strength)),
            (other.line.indent() > own.line.indent(), "is indented more"),
            (other.line.indent() < own.line.indent(), "is indented less"),
            (other.line.trimmed().ends_with(':'), "ends in a colon"),
        ]);
        traits.extend(sayings.iter().map(|saying| format!("the line {side} {saying}")));
    }
    traits
}

fn place(lines: &[PassageLine], index: usize) -> Vec<String> {
    let (above, own, below) = (&lines[..index], &lines[index], &lines[index + 1..]);
    let is_loudest = above.iter().all(|other| other.strength < own.strength)
        && below.iter().all(|other| other.strength <= own.strength);
    let mut traits = those_that_hold(&[
        (above.is_empty(), "it is the first line of the passage"),
        (!lines.iter().any(is_alarming), "nothing in the passage alarms"),
        (is_loudest && is_alarming(own), "it is the first of the loudest lines"),
    ]);
    traits.push(format!("{} lines of output below it", among(below.len(), &[0, 2, 5, 15, 40, 100])));
    traits
        .push(format!("{} alarms above it", among(above.iter().filter(|line| is_alarming(line)).count(), &[0, 2, 8])));
    traits
}
