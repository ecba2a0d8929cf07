//! What to do about a finding: in words, and as edits where the tree bears them out.

mod alterations;
mod blame;
mod compile;
mod declarations;
mod duplicate;
mod header;
mod inquiry;
mod lists;
mod moves;
mod renames;
mod reversal;
mod sources;
mod standard_headers;
mod undefined;

pub use blame::Blame;
pub use inquiry::Inquiry;

use super::diff::Change;
use super::edit::{self, Replacement};
use super::tree::Tree;
use crate::model::{Finding, Fix, Kind};
use crate::support::text::push_new;
use blame::Trace;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Default)]
pub struct Advice {
    pub hints: Vec<String>,
    /// Together they mend the finding. A part of a fix is never offered as one.
    pub edits: Vec<Replacement>,
    pub blame: Option<Blame>,
    /// For each symbol of the finding, the files of the build tree that define it.
    pub definitions: Vec<Vec<String>>,
}

impl Advice {
    fn words(hint: String) -> Self {
        Self { hints: vec![hint], ..Self::default() }
    }

    fn blaming(deed: String, trace: Trace, remedy: &str) -> Self {
        Self { blame: Some(Blame { deed, trace, file: None }), ..Self::words(remedy.to_owned()) }
    }

    /// Where the deed was done.
    fn in_file(mut self, file: &str) -> Self {
        if let Some(blame) = &mut self.blame {
            blame.file = Some(file.to_owned());
        }
        self
    }

    fn with(mut self, edits: impl IntoIterator<Item = Replacement>) -> Self {
        self.edits.extend(edits);
        self
    }
}

pub fn advise(inquiry: &Inquiry) -> Advice {
    let advice = match inquiry.finding.kind {
        Kind::UndefinedSymbol => Some(undefined::advise(inquiry)),
        Kind::DuplicateSymbol => Some(duplicate::advise(inquiry)),
        Kind::MissingHeader => header::advise(inquiry),
        Kind::CompileError if inquiry.place().is_some() => compile::advise(inquiry),
        Kind::CompileError | Kind::ConfigureError | Kind::BuildGraphError | Kind::MissingLibrary | Kind::LinkError => {
            lists::advise(inquiry)
        }
        _ => None,
    };
    advice.unwrap_or_default()
}

/// `edits` has a list for each finding. One whose edits collide with an earlier one's gets no patch.
pub fn add_patches(source: &Tree, findings: &mut [Finding], edits: &[Vec<Replacement>], change: Option<&Change>) {
    let mut by_file: BTreeMap<&str, Vec<&Replacement>> = BTreeMap::new();
    let mut accepted = Vec::new();
    for (finding, own) in findings.iter_mut().zip(edits).filter(|(_, own)| !own.is_empty()) {
        let collides = |edit: &Replacement| {
            let earlier = by_file.get(edit.file.as_str()).into_iter().flatten().copied();
            earlier.chain(own).any(|other| edit.collides_with(other))
        };
        if own.iter().any(collides) {
            continue;
        }
        for edit in own {
            push_new(by_file.entry(&edit.file).or_default(), edit);
        }
        accepted.push((finding, own.iter().map(|edit| edit.file.as_str()).collect::<BTreeSet<_>>()));
    }
    let diffs: BTreeMap<&str, Option<String>> =
        by_file.iter().map(|(file, edits)| (*file, edit::diff(source, file, edits))).collect();
    for (finding, files) in accepted {
        let patch: Option<String> = files.iter().map(|file| diffs[file].as_deref()).collect();
        let patch = patch.filter(|patch| change.is_none_or(|change| !reversal::is_reversal(patch, change)));
        finding.fix = patch.map(|patch| Fix { patch, verified: false });
    }
}
