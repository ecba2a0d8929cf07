//! Finds names in C and C++ source, and tells their role by their look alone. Nothing is parsed or expanded.

pub mod includes;
mod look;

pub use look::{Look, blanked};

use super::tree::Tree;
use crate::support::text::{extension, is_source};
use aho_corasick::AhoCorasick;
use rayon::prelude::*;
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Occurrence {
    /// Index of the name that was searched for.
    pub name: usize,
    pub file: String,
    pub range: Range<usize>,
    pub line: usize,
    pub look: Look,
    pub is_function: bool,
    /// `Cart` for `shop::Cart::total`, or nothing.
    pub qualifier: String,
    /// The start of the declaration: its specifiers and its type.
    pub lead: Range<usize>,
}

pub fn is_header(file: &str) -> bool {
    matches!(extension(file), "h" | "hh" | "hpp" | "hxx" | "inc" | "inl" | "def" | "tcc" | "ipp")
}

pub fn is_code(file: &str) -> bool {
    is_source(file) || is_header(file)
}

pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub fn has_name(text: &str, name: &str) -> bool {
    text.split(|character| !is_name_character(character)).any(|word| word == name)
}

pub struct Names(AhoCorasick);

impl Names {
    pub fn new<T: AsRef<str>>(names: &[T]) -> Option<Self> {
        AhoCorasick::new(names.iter().map(AsRef::as_ref)).ok().map(Self)
    }

    /// Outside comments, strings and `#include` lines.
    pub fn in_text(&self, file: &str, text: &str) -> Vec<Occurrence> {
        if !self.0.is_match(text) {
            return Vec::new();
        }
        let code = blanked(text);
        let mut occurrences = Vec::new();
        let (mut line, mut counted_to) = (1, 0);
        for hit in self.0.find_overlapping_iter(&code).filter(|hit| !hit.is_empty()) {
            if code[..hit.start()].ends_with(is_name_character) || code[hit.end()..].starts_with(is_name_character) {
                continue;
            }
            line += code[counted_to..hit.end()].matches('\n').count();
            counted_to = hit.end();
            if let Some(seen) = look::at(&code, hit.range()) {
                occurrences.push(Occurrence {
                    name: hit.pattern().as_usize(),
                    file: file.to_owned(),
                    range: hit.range(),
                    line,
                    look: seen.look,
                    is_function: seen.is_function,
                    qualifier: seen.qualifier.to_owned(),
                    lead: seen.lead,
                });
            }
        }
        occurrences
    }

    /// Reads all the code of the checkout.
    pub fn in_tree(&self, source: &Tree, is_wanted: fn(&Occurrence) -> bool) -> Vec<Occurrence> {
        let in_file = |file: &String| {
            let mut found = self.in_text(file, &source.text(file).unwrap_or_default());
            found.retain(is_wanted);
            found
        };
        source.files().par_iter().filter(|file| is_code(file)).flat_map_iter(in_file).collect()
    }
}

pub fn occurrences(name: &str, file: &str, text: &str) -> Vec<Occurrence> {
    Names::new(&[name]).map(|names| names.in_text(file, text)).unwrap_or_default()
}

impl Occurrence {
    pub fn place(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }
}
