//! What C-family compilers print around an error: include chains, quoted source and instantiations.

use crate::parser::prelude::*;
use crate::support::text::is_system_file;

pub fn has_gutter(line: Line) -> bool {
    line.trimmed().trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ').starts_with('|')
}

/// Adds the include chain, the quoted source, and the place that instantiated a template or used a macro.
pub fn with_context(at: Cursor, mut finding: Finding, wrapped_lines: usize) -> Finding {
    let is_include = |text: &str| {
        starts_with_any(
            text,
            &["In file included from ", "from ", "Included from ", "Mit Datei", "Dans le fichier inclus"],
        )
    };
    let is_context = |line: &Line| {
        is_include(line.trimmed())
            || has_gutter(*line)
            || contains_any(line.text(), &[": In ", ": At ", " required ", "In function", "inlined from"])
    };
    let above: Vec<Line> = at.before().take_while(is_context).collect();
    let includes = above.iter().map(|line| line.trimmed()).filter(|text| is_include(text));
    finding.include_chain = includes.clone().filter_map(place_at_end).collect();
    // gcc lists the innermost first, which is the right order when read upwards.
    if !includes.clone().any(|text| text.starts_with("from ")) {
        finding.include_chain.reverse();
    }

    let below = at.after().skip(wrapped_lines);
    let has_caret = below.clone().nth(1).is_some_and(|line| line.trimmed().trim_matches(['~', ' ']) == "^");
    let quoted = if has_caret { 2 } else { below.clone().take(3).take_while(|line| has_gutter(*line)).count() };
    let is_over = |line: &Line| {
        ["error", ": warning", "generated."].iter().any(|word| line.text().contains(word))
            && !line.text().contains(": note: ")
            && !has_gutter(*line)
            || line.text().starts_with('[')
    };
    let is_note = |line: &Line| line.text().contains(": note: ");
    let notes: Vec<Line> = below.clone().take_while(|line| !is_over(line)).filter(is_note).collect();
    let notes = notes.into_iter();
    let is_use = |line: &Line| {
        contains_any(
            line.text(),
            &["required from", "requested here", "required here", "in expansion of macro", "see reference to"],
        )
    };
    let uses =
        notes.clone().filter(is_use).collect::<Vec<_>>().into_iter().rev().chain(above.iter().copied().filter(is_use));
    let mut places = uses.filter_map(|line| place_at_end(line.trimmed().split(": ").next()?));
    finding.origin =
        places.find(|place| !is_system_file(&place.file)).filter(|place| Some(place) != finding.location.as_ref());

    // gfortran quotes the source above its message, which points at a mark in it.
    let quoted_above = if finding.message.contains("(1)") { 2 } else { 0 };
    let source_above = above.iter().copied().take_while(|line| has_gutter(*line)).take(quoted_above);
    let advice = below.clone().take(1).filter(|line| line.trimmed().starts_with("note: please "));
    finding.quoting(below.take(quoted).chain(deciding_notes(notes)).chain(advice).chain(source_above))
}

/// The notes that say what to change. Of many rejected overloads, none does.
fn deciding_notes<'a>(notes: impl Iterator<Item = Line<'a>> + Clone) -> Vec<Line<'a>> {
    const MOST_CANDIDATES: usize = 3;
    const CANDIDATE: &[&str] = &["candidate: ", "candidate function", "candidate constructor", "candidate template"];
    const REJECTION: &[&str] = &["candidate expects", "no known conversion"];
    const ADVICE: &[&str] = &[
        "previous", "did you mean", "declared here", "did you forget", "is defined in header", "evaluates to",
        "reduces to", "is pure", "unimplemented pure",
    ];
    let is_written = |line: &Line| !line.text().contains("(the implicit ");
    let candidates = notes.clone().filter(is_written).filter(|line| contains_any(line.text(), CANDIDATE));
    // The standard library's overloads are nothing that the reader could mend.
    if candidates.clone().any(|line| is_system_file(line.trimmed().split(": ").next().unwrap_or_default())) {
        return Vec::new();
    }
    match candidates.count() {
        0 => notes.take(1).filter(|line| contains_any(line.text(), ADVICE)).collect(),
        1..=MOST_CANDIDATES => notes
            .filter(is_written)
            .filter(|line| contains_any(line.text(), CANDIDATE) || contains_any(line.text(), REJECTION))
            .collect(),
        _ => Vec::new(),
    }
}

/// gcc gives its reason for rejecting a template as an error, under the note that names the candidate.
pub fn explains_a_candidate(at: Cursor) -> bool {
    let leads_to_it = |line: &Line| {
        has_gutter(*line)
            || starts_with_any(line.trimmed(), &["In file included from ", "from "])
            || contains_any(line.text(), &[": In substitution of ", "  required "])
    };
    let note = at.before().take(30).find(|line| !leads_to_it(line));
    note.is_some_and(|line| line.text().ends_with("template argument deduction/substitution failed:"))
}
