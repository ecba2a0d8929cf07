//! Links through the symbol or the name that the failure is about.

use super::Comparison;
use super::footprint::{has_word, is_code, source_of, words};
use crate::explain::diff::{ChangedFile, Edit};
use crate::support::text::{is_source, stem};

/// A name as short as `size` is in most changes by chance.
const COMMON_NAME_BYTES: usize = 4;

/// Each name with each file that can declare or define it. A compiler sees no source but the one that it compiles.
fn pairs<'c>(comparison: &Comparison<'c>) -> impl Iterator<Item = (&'c str, &'c ChangedFile)> {
    let is_seen = |file: &ChangedFile| {
        let is_failing =
            || comparison.places.iter().any(|place| comparison.footprint.project.is_same_file(&place.file, &file.path));
        is_code(&file.path) && (!comparison.footprint.is_compilation() || !is_source(&file.path) || is_failing())
    };
    let names = comparison.footprint.names.iter();
    names.flat_map(move |name| {
        comparison.files().filter(move |file| is_seen(file)).map(move |file| (name.as_str(), file))
    })
}

pub fn lost_name(comparison: &Comparison) -> Option<String> {
    pairs(comparison).find_map(|(name, file)| {
        let has_name = |lines: &[String]| lines.iter().any(|line| has_word(line, name));
        let edit = file.code_edits.iter().find(|edit| has_name(&edit.removed))?;
        if file.code_edits.iter().any(|edit| has_name(&edit.added)) {
            return None;
        }
        Some(match new_name(edit, name) {
            Some(new) => format!("likely, since it renamed {name} to {new} in {}", file.path),
            None => format!("likely, since it removed a line with {name} in {}", file.path),
        })
    })
}

/// What stands in the name's place in a line that is otherwise the same.
fn new_name<'e>(edit: &'e Edit, name: &str) -> Option<&'e str> {
    let (old, new) = edit.removed.iter().zip(&edit.added).find(|(old, _)| has_word(old, name))?;
    let mut differences = words(old).zip(words(new)).filter(|(old, new)| old != new);
    let (old_word, new_word) = differences.next()?;
    let is_only_one = differences.next().is_none() && words(old).count() == words(new).count();
    (old_word == name && is_only_one).then_some(new_word)
}

pub fn changed_name(comparison: &Comparison) -> Option<String> {
    pairs(comparison).find_map(|(name, file)| {
        let is_telling = name.len() > COMMON_NAME_BYTES || !comparison.footprint.is_compilation();
        let call = format!("{name}(");
        let has_name = |line: &str| has_word(line, name) && (is_telling || line.contains(&call));
        file.code().any(has_name).then(|| format!("likely, since it changed a line with {name} in {}", file.path))
    })
}

pub fn user_of_symbol(comparison: &Comparison) -> Option<String> {
    comparison.footprint.finding.symbols.iter().zip(&comparison.footprint.names).find_map(|(symbol, name)| {
        let definitions = symbol.defined_in.iter().map(|site| site.split(':').next().unwrap_or(site));
        let file = symbol.uses().map(|(file, _)| file).chain(definitions).find_map(|site| {
            let has_object = |file: &&ChangedFile| is_source(&file.path) && source_of(site) == stem(&file.path);
            comparison.changed(&source_of(site)).or_else(|| comparison.files().find(has_object))
        })?;
        Some(format!("likely, since it touched {}, which uses or defines {name}", file.path))
    })
}
