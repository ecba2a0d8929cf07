//! Whether an edit to a file that the log names can matter, by where it stands and what it adds.

use super::Comparison;
use super::built_from::is_prose;
use super::footprint::{has_word, is_program_text};
use crate::explain::diff::{ChangedFile, Edit};
use std::ops::RangeInclusive;

/// Whether the files only gain prose, comments or new definitions, none of which is likely to break an old test.
pub fn looks_harmless(files: &[ChangedFile]) -> bool {
    let only_adds = |file: &ChangedFile| {
        is_program_text(&file.path) && !file.edits.is_empty() && file.code_edits.iter().all(only_adds_definitions)
    };
    files.iter().all(|file| is_prose(&file.path) || file.is_cosmetic() || only_adds(file))
}

/// In doubt it may.
pub fn may_matter(comparison: &Comparison, file: &ChangedFile) -> bool {
    if file.code_edits.is_empty() || file.former_path.is_some() || !is_program_text(&file.path) {
        return true;
    }
    let footprint = comparison.footprint;
    let tests = footprint.finding.tests.iter().map(|test| test.short_name.as_ref().unwrap_or(&test.name));
    let names: Vec<&str> = footprint.names.iter().chain(tests).flat_map(|name| name.split(['.', ':'])).collect();
    let block = failing_block(comparison, file);
    file.code_edits.iter().any(|edit| {
        let last_line = edit.line + edit.added.len();
        let is_in_block = block.as_ref().is_some_and(|block| edit.line <= *block.end() && last_line >= *block.start());
        let is_elsewhere = (block.is_some() || footprint.is_link()) && !footprint.is_test() && stays_in_a_body(edit);
        let has_name = || edit.lines().any(|line| names.iter().any(|name| has_word(line, name)));
        has_name() || (is_in_block || !is_elsewhere) && !only_adds_definitions(edit)
    })
}

/// The lines of the function or class that has the failing line, as this edit's commit numbered them.
fn failing_block(comparison: &Comparison, file: &ChangedFile) -> Option<RangeInclusive<usize>> {
    let project = comparison.footprint.project;
    let mut places = comparison.places.iter().zip(&comparison.footprint.places);
    let (then, now) = places.find(|(then, _)| project.is_same_file(&then.file, &file.path))?;
    let text = project.text(&project.resolve(&now.file))?;
    let lines: Vec<&str> = text.lines().collect();
    let (above, below) = lines.split_at_checked(now.line? as usize)?;
    let is_inside = |line: &&&str| !is_at_margin(line) || line.starts_with(['#', '{']);
    let line = then.line? as usize;
    let first = line.saturating_sub(above.iter().rev().take_while(is_inside).count());
    Some(first..=line + below.iter().take_while(is_inside).count())
}

fn is_at_margin(line: &str) -> bool {
    line.starts_with(|first: char| !first.is_whitespace())
}

fn depth(lines: &[String]) -> isize {
    let count = |brace: char| lines.iter().map(|line| line.matches(brace).count()).sum::<usize>().cast_signed();
    count('{') - count('}')
}

fn stays_in_a_body(edit: &Edit) -> bool {
    depth(&edit.removed) == depth(&edit.added) && !edit.lines().any(is_at_margin)
}

/// Whole new functions, types or macros, which nothing old uses.
fn only_adds_definitions(edit: &Edit) -> bool {
    let starts_at_margin = edit.added.iter().find(|line| !line.trim().is_empty()).is_none_or(|line| is_at_margin(line));
    let steers_compiler = |line: &String| line.starts_with('#') && !line.starts_with("#define");
    edit.removed.is_empty() && starts_at_margin && depth(&edit.added) == 0 && !edit.added.iter().any(steers_compiler)
}
