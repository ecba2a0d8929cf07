//! The `#include` lines of a file, and the files of the checkout that they lead to.

use crate::explain::edit::{Replacement, folder_of, joined, shared_folders};
use crate::explain::tree::Tree;
use std::collections::HashSet;
use std::ops::Range;

/// One translation unit of LLVM reaches about a thousand.
const MOST_HEADERS: usize = 3000;

pub struct Include<'t> {
    /// Between the quotes or angle brackets.
    pub spelling: &'t str,
    pub range: Range<usize>,
    pub is_quoted: bool,
}

fn directive(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix('#').map(str::trim_start)
}

pub fn in_line(line: &str) -> Option<Include<'_>> {
    let argument = directive(line)?.strip_prefix("include")?.trim_start();
    let rest = argument.strip_prefix(['"', '<'])?;
    let spelling = &rest[..rest.find(['"', '>'])?];
    let start = line.len() - rest.len();
    Some(Include { spelling, range: start..start + spelling.len(), is_quoted: argument.starts_with('"') })
}

fn lines_with_starts(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end - line.len(), line))
    })
}

pub fn in_text(text: &str) -> impl Iterator<Item = Include<'_>> {
    lines_with_starts(text).filter_map(|(start, line)| {
        let include = in_line(line)?;
        Some(Include { range: start + include.range.start..start + include.range.end, ..include })
    })
}

/// The compiler's search path is not known, so of several files the nearest is taken.
pub fn resolved(source: &Tree, includer: &str, spelling: &str) -> Option<String> {
    let beside = joined(folder_of(includer), spelling);
    if source.file(&beside).is_some() {
        return Some(beside);
    }
    source.ending_with(spelling).into_iter().max_by_key(|file| shared_folders(file, includer)).map(str::to_owned)
}

/// The files themselves, and all that they include at any depth, under any condition.
pub fn reached_from(source: &Tree, files: &[String]) -> Vec<String> {
    let mut reached = files.to_vec();
    let mut seen: HashSet<String> = files.iter().cloned().collect();
    let mut next = 0;
    while next < reached.len().min(MOST_HEADERS) {
        let file = reached[next].clone();
        let text = source.text(&file).unwrap_or_default();
        let headers = in_text(&text).filter_map(|include| resolved(source, &file, include.spelling));
        reached.extend(headers.filter(|header| seen.insert(header.clone())));
        next += 1;
    }
    reached
}

/// Adds an include before the line that needs it: after the last of its kind that stands under no further condition.
pub fn addition(file: &str, text: &str, needed_at: usize, argument: &str) -> Replacement {
    let code = super::blanked(text);
    // For each `#if` that is open, the end of its opening lines and of the includes directly in it.
    let mut blocks = vec![Block::default()];
    let mut has_code = false;
    let lines = lines_with_starts(text).zip(code.split_inclusive('\n')).take(needed_at.saturating_sub(1));
    for ((start, line), code) in lines {
        let end = start + line.len();
        match directive(code) {
            Some(word) if word.starts_with("endif") && blocks.len() > 1 => drop(blocks.pop()),
            Some(word) if word.starts_with("if") => blocks.push(Block::default()),
            Some(word) if word.starts_with("el") && blocks.len() > 1 => *blocks.last_mut().unwrap() = Block::default(),
            Some(_) if has_code => {}
            Some(_) => blocks.last_mut().unwrap().note(line, end, argument),
            None => has_code |= !code.trim().is_empty(),
        }
    }
    let best = |place: fn(&Block) -> Option<usize>| blocks.iter().find_map(place);
    let at = best(|block| block.same_kind).or(best(|block| block.any_include)).or(best(|block| block.preamble));
    let first_code = || code.find(|character: char| !character.is_whitespace()).unwrap_or(0);
    let at = at.unwrap_or_else(|| code[..first_code()].rfind('\n').map_or(0, |end| end + 1));
    Replacement::insertion(file, at, format!("#include {argument}\n"))
}

#[derive(Default)]
struct Block {
    same_kind: Option<usize>,
    any_include: Option<usize>,
    /// A guard, `#pragma once`, or a feature macro that must come before any header.
    preamble: Option<usize>,
}

impl Block {
    fn note(&mut self, line: &str, end: usize, argument: &str) {
        match in_line(line) {
            Some(include) if include.is_quoted == argument.starts_with('"') => self.same_kind = Some(end),
            Some(_) => self.any_include = Some(end),
            None if !line.trim_end().ends_with('\\') => self.preamble = Some(end),
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    fn with_map(text: &str) -> String {
        let line = text.lines().position(|line| line.contains("use")).unwrap() + 1;
        crate::explain::edit::applied(text, &[&super::addition("a.h", text, line, "<map>")])
    }

    #[test]
    fn an_include_goes_inside_the_guard_and_under_no_other_condition() {
        assert_eq!(
            with_map(
                "#ifndef A\n#define A\n#include <set>\n#if B\n#include <b>\n#endif\n#include \"c.h\"\nuse\n#endif\n"
            ),
            "#ifndef A\n#define A\n#include <set>\n#include <map>\n#if B\n#include <b>\n#endif\n#include \"c.h\"\nuse\n#endif\n"
        );
        assert_eq!(with_map("#pragma once\nuse\n"), "#pragma once\n#include <map>\nuse\n");
        assert_eq!(
            with_map("// Licence\nint a;\n#include <b>\nuse\n"),
            "// Licence\n#include <map>\nint a;\n#include <b>\nuse\n"
        );
    }
}
