//! Finds the call behind an undefined symbol, where the linker names only the file and the function.

use super::code::{Look, occurrences};
use super::objects::source_of_use;
use super::signature::Wanted;
use super::workspace::Workspace;
use crate::model::{Finding, Kind, Location, Symbol};
use crate::support::cxx_name::bare_name;

pub fn of(finding: &Finding, workspace: &Workspace) -> Option<Location> {
    let has_line = finding.location.as_ref().is_some_and(|place| place.line.is_some());
    if finding.kind != Kind::UndefinedSymbol || has_line {
        return None;
    }
    let (source, symbol) = (workspace.source()?, finding.symbols.first()?);
    let in_link = finding.outputs.first().map(|output| workspace.sources_in_checkout(output)).unwrap_or_default();
    symbol.uses().find_map(|(site, function)| {
        let file = source_of_use(site, &in_link).or_else(|| source_of_use(site, source.files()))?;
        let line = line_of_use(symbol, function, &source.text(file)?)?;
        Some(Location { file: file.clone(), line: Some(line.try_into().ok()?), column: None })
    })
}

/// The first use in the function, or else in the file: the function may have been inlined or made by a macro.
fn line_of_use(symbol: &Symbol, function: &str, text: &str) -> Option<usize> {
    let lines_of = |name: &str, look: Look| -> Vec<usize> {
        occurrences(name, "", text).iter().filter(|found| found.look == look).map(|found| found.line).collect()
    };
    let uses = lines_of(&Wanted::new(symbol).identifier, Look::Use);
    let start = lines_of(&bare_name(function), Look::Definition).first().copied().unwrap_or(0);
    uses.iter().find(|line| **line >= start).or(uses.first()).copied()
}
