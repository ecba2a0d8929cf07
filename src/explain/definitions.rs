//! Finds where source code defines a function or a variable, by its look alone.

use super::tree::Tree;
use crate::model::Symbol;
use crate::text::extension;
use rayon::prelude::*;
use regex::Regex;

pub fn is_header(file: &str) -> bool {
    matches!(extension(file), "h" | "hh" | "hpp" | "hxx" | "inc" | "inl")
}

pub struct DefinitionPattern {
    identifier: String,
    scope: Option<String>,
    regex: Regex,
}

impl DefinitionPattern {
    pub fn of(symbol: &Symbol) -> Option<Self> {
        let wanted = super::signature::Wanted::new(symbol);
        let name = regex::escape(Some(&wanted.identifier).filter(|name| !name.is_empty())?);
        // A type, the name, and then a body or a value; a call has no type before it, and a declaration ends in `;`.
        let pattern = format!(
            r#"(?m)^(?:[ \t]*(?:[\w:<>"{{,*&]+[ \t*&]+)+|)(?:[\w<>]+::)*~?_*{name}[ \t]*(?:\([^;{{}}]*\)[^;{{}}()]*(?::[^;{{}}]*)?\{{|=[^=])"#
        );
        Some(Self { scope: wanted.scope(), identifier: wanted.identifier, regex: Regex::new(&pattern).ok()? })
    }

    /// The line of the first definition.
    pub fn line_in(&self, text: &str) -> Option<usize> {
        if !text.contains(&self.identifier) || self.scope.as_ref().is_some_and(|scope| !text.contains(scope)) {
            return None;
        }
        let is_statement = |found: &regex::Match| {
            crate::text::starts_with_any(found.as_str().trim_start(), &["return ", "else ", "if ", "* ", "case "])
        };
        let found = self.regex.find_iter(text).find(|found| !is_statement(found))?;
        Some(1 + text[..found.start()].matches('\n').count())
    }

    pub fn search<'t>(&self, source: &'t Tree, is_candidate: fn(&str) -> bool) -> Vec<(&'t str, usize)> {
        source
            .files()
            .par_iter()
            .filter(|file| is_candidate(file))
            .filter_map(|file| Some((file.as_str(), self.line_in(&source.text(file)?)?)))
            .collect()
    }
}
