//! Links through the definitions of what the failing line uses: macros, noted declarations and called functions.

use super::Comparison;
use super::footprint::{Footprint, words};
use super::modules;
use crate::explain::diff::ChangedFile;
use crate::model::Location;
use crate::support::pattern::pattern;
use crate::support::text::indentation;
use std::collections::HashSet;

/// Macros that are followed from one line, at any depth.
const MOST_MACROS: usize = 200;
/// The line that a note names may be the first of a declaration.
const DECLARATION_LINES: usize = 4;

pub struct Definition {
    /// As in "the macro ROOM".
    what: String,
    file: String,
    /// Only those that its file has once, since a diff's lines are matched by their text.
    lines: Vec<String>,
}

impl Definition {
    fn new(what: String, file: &str, text: &str, lines: &[&str]) -> Self {
        let is_unique = |line: &&str| text.lines().filter(|other| other.trim() == *line).count() == 1;
        let lines = lines.iter().map(|line| line.trim()).filter(is_unique).map(str::to_owned).collect();
        Self { what, file: file.to_owned(), lines }
    }

    fn is_written_by(&self, file: &ChangedFile) -> bool {
        let is_new = |line: &str| !file.edits.iter().flat_map(|edit| &edit.removed).any(|old| old.trim() == line);
        let mut added = file.edits.iter().flat_map(|edit| &edit.added).map(|line| line.trim());
        file.path == self.file && added.any(|line| self.lines.iter().any(|own| own == line) && is_new(line))
    }
}

pub fn of_compilation(comparison: &Comparison) -> Option<String> {
    changed(comparison).filter(|_| comparison.footprint.is_compilation())
}

/// Many functions take part in a test's result, so this is a weaker link.
pub fn of_called_function(comparison: &Comparison) -> Option<String> {
    changed(comparison).filter(|_| !comparison.footprint.is_compilation())
}

fn changed(comparison: &Comparison) -> Option<String> {
    comparison.files().filter(|file| !file.edits.is_empty()).find_map(|file| {
        let definition = comparison.footprint.definitions().iter().find(|own| own.is_written_by(file))?;
        Some(format!("it changed {}, in {}", definition.what, file.path))
    })
}

pub fn behind(footprint: &Footprint) -> Vec<Definition> {
    let failing: Vec<String> = footprint.places.iter().flat_map(|place| lines_at(footprint, place, 1)).collect();
    let used: HashSet<String> = failing.iter().flat_map(|line| words(line)).map(str::to_owned).collect();
    if used.is_empty() {
        return Vec::new();
    }
    let mut definitions = functions(footprint, &used);
    if footprint.is_compilation() {
        definitions.extend(macros(footprint, used));
        definitions.extend(noted(footprint));
    }
    definitions
}

fn lines_at(footprint: &Footprint, place: &Location, count: usize) -> Vec<String> {
    let text = footprint.project.text(&footprint.project.resolve(&place.file)).unwrap_or_default();
    let above = place.line.map_or(usize::MAX, |line| (line as usize).saturating_sub(1));
    text.lines().skip(above).take(count).map(str::to_owned).collect()
}

/// Those among the words, and those that they use in turn.
fn macros(footprint: &Footprint, used: HashSet<String>) -> Vec<Definition> {
    let mut files: Vec<&String> = footprint.included().iter().collect();
    files.sort();
    let texts: Vec<(&String, String)> =
        files.into_iter().filter_map(|file| Some((file, footprint.project.text(file)?))).collect();
    let mut all = Vec::new();
    for (file, text) in &texts {
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            let Some([name]) = pattern!(r"^\s*#\s*define\s+(\w+)").groups(line) else { continue };
            let mut body = vec![line];
            while body.last().is_some_and(|last| last.ends_with('\\'))
                && let Some(next) = lines.next()
            {
                body.push(next);
            }
            all.push((name, *file, text, body));
        }
    }
    let mut pending: Vec<&str> = used.iter().map(String::as_str).collect();
    pending.sort_unstable();
    let mut definitions = Vec::new();
    while let Some(wanted) = pending.pop().filter(|_| definitions.len() < MOST_MACROS) {
        for (name, file, text, body) in all.extract_if(.., |(name, ..)| *name == wanted) {
            pending.extend(body.iter().flat_map(|line| words(line)));
            let what = format!("the macro {name}, which the failing line uses");
            definitions.push(Definition::new(what, file, text, &body));
        }
    }
    definitions
}

/// The other places that the compiler's block names, such as an earlier declaration.
fn noted(footprint: &Footprint) -> Vec<Definition> {
    let mut definitions = Vec::new();
    for line in &footprint.finding.evidence {
        let Some([file, number]) = pattern!(r"^\s*(\S+\.\w+)[:(](\d+)[:,)]").groups(&line.text) else { continue };
        let place = Location::new(&footprint.project.resolve(file), number, "");
        let is_failing = footprint.places.iter().any(|own| own.line == place.line && own.file == place.file);
        let Some(text) = footprint.project.text(&place.file).filter(|_| !is_failing) else { continue };
        let lines = lines_at(footprint, &place, DECLARATION_LINES);
        let continued = lines.iter().take_while(|line| line.trim_end().ends_with([',', '('])).count();
        let lines: Vec<&str> = lines.iter().take(continued + 1).map(String::as_str).collect();
        definitions.push(Definition::new("a line that the error points to".to_owned(), &place.file, &text, &lines));
    }
    definitions
}

/// Of Python and Rust, where a function's lines are those that are indented below its name.
fn functions(footprint: &Footprint, used: &HashSet<String>) -> Vec<Definition> {
    let mut definitions = Vec::new();
    for file in footprint.modules() {
        let text = footprint.project.text(file).unwrap_or_default();
        let lines: Vec<&str> = text.lines().collect();
        for (index, head) in lines.iter().enumerate() {
            let Some(name) = modules::function_named_in(head).filter(|name| used.contains(*name)) else { continue };
            let is_inside = |line: &&&str| {
                indentation(line) > indentation(head) || line.trim().is_empty() || line.trim_start().starts_with(')')
            };
            let end = index + lines[index + 1..].iter().take_while(is_inside).count();
            let what = format!("{name}, which the failing line calls");
            definitions.push(Definition::new(what, file, &text, &lines[index..=end]));
        }
    }
    definitions
}
