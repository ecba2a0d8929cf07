//! Where the two definitions of a symbol come from.

use super::definitions::{DefinitionPattern, is_header};
use super::objects::{DEFINITIONS_KEPT, Lookup, Reach, is_object};
use super::signature::{Likeness, Wanted};
use super::workspace::Workspace;
use crate::model::{Finding, Symbol};
use crate::text::{file_name, is_source, listed, stem};

/// What a hint names, so that it stays a few lines long.
const PLACES_LISTED: usize = 3;

pub fn explain(workspace: &Workspace, finding: &mut Finding) -> Vec<String> {
    let Some(symbol) = finding.symbols.first_mut() else { return Vec::new() };
    let wanted = [Wanted::new(symbol)];
    let names_both = symbol.defined_in.len() > 1;
    if !names_both
        && let Some(build) = workspace.build()
        && let Some(lookup) = Lookup::new(build, &wanted)
    {
        let same = lookup.in_objects().definitions.into_iter().filter(|found| {
            found.likeness == Likeness::Same && found.reach == Reach::Linkable && is_object(&found.file)
        });
        let files: Vec<String> = same.take(DEFINITIONS_KEPT).map(|found| found.file).collect();
        if files.len() > 1 {
            symbol.defined_in = files;
        }
    }
    in_source(workspace, symbol).into_iter().collect()
}

fn in_source(workspace: &Workspace, symbol: &Symbol) -> Option<String> {
    let source = workspace.source()?;
    let places = DefinitionPattern::of(symbol)?.search(source, |file| is_source(file) || is_header(file));
    let is_named = |file: &str| {
        symbol.defined_in.iter().any(|site| file_name(site).split(['.', '(']).any(|part| part == stem(file)))
    };
    let in_sources: Vec<String> = places
        .iter()
        .filter(|(file, _)| is_source(file) && is_named(file))
        .map(|(file, line)| format!("{file}:{line}"))
        .collect();
    if in_sources.len() > 1 {
        return Some(format!(
            "the definitions are separate, at {}; remove one, rename it or make it static",
            listed(&in_sources, PLACES_LISTED)
        ));
    }
    let (header, line) = places.iter().find(|(file, _)| is_header(file))?;
    Some(match in_sources.first() {
        Some(other) => format!("it is defined in the header {header}:{line} and again at {other}"),
        None => format!(
            "both likely come from one header, {header}:{line}; mark the definition inline, or move it to a source file"
        ),
    })
}
