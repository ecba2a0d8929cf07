//! One finding with all that is known around it. What costs a read is worked out on first use.

use super::alterations::{Altered, AlteredFile};
use crate::explain::build_files::{Language, Project};
use crate::explain::code::is_code;
use crate::explain::diff::{ChangedFile, Edit};
use crate::explain::edit::Replacement;
use crate::explain::tree::Tree;
use crate::explain::workspace::Workspace;
use crate::model::{FailedEdge, Finding, Report};
use std::cell::OnceCell;

pub struct Inquiry<'a> {
    pub workspace: &'a Workspace,
    pub finding: &'a Finding,
    edge: Option<&'a FailedEdge>,
    is_sandboxed: bool,
    /// Empty if the change is not known, or the failure is older.
    pub changed: &'a [ChangedFile],
    project: OnceCell<Option<&'a Project>>,
    altered: OnceCell<Vec<AlteredFile<'a>>>,
}

impl<'a> Inquiry<'a> {
    pub fn new(workspace: &'a Workspace, finding: &'a Finding, report: &'a Report, changed: &'a [ChangedFile]) -> Self {
        let (edge, is_sandboxed) = (report.edge_of(finding), report.is_sandboxed);
        Self { workspace, finding, edge, is_sandboxed, changed, project: OnceCell::new(), altered: OnceCell::new() }
    }

    /// All that advice depends on, beside the trees and the change.
    pub fn identity(&self) -> String {
        let Finding { kind, location, origin, include_chain, header, symbols, targets, outputs, .. } = self.finding;
        let output: Vec<&str> = self.output().collect();
        let facts = (kind, location, origin, include_chain, header, symbols, targets, outputs, self.is_sandboxed);
        format!("{facts:?} {output:?} {:?} {}", self.command(), self.changed.len())
    }

    pub(super) fn source(&self) -> Option<&'a Tree> {
        self.workspace.source()
    }

    pub(super) fn has_file(&self, file: &str) -> bool {
        self.source().is_some_and(|source| source.file(file).is_some())
    }

    pub(super) fn text(&self, file: &str) -> Option<String> {
        self.source()?.text(file)
    }

    pub(super) fn project(&self) -> Option<&'a Project> {
        *self.project.get_or_init(|| {
            let by_trees = || Language::of(self.finding, self.source()?, self.workspace.build());
            self.workspace.project(if self.is_sandboxed { Language::Bazel } else { by_trees()? })
        })
    }

    pub(super) fn target(&self) -> Option<String> {
        self.workspace.failed_target(self.finding)
    }

    /// The failed command, if the log has all of it.
    pub(super) fn command(&self) -> Option<&'a str> {
        self.edge.filter(|edge| !edge.command_is_partial)?.command.as_deref()
    }

    /// The file and the line of the finding.
    pub(super) fn place(&self) -> Option<(&'a str, usize)> {
        let location = self.finding.location.as_ref()?;
        Some((&location.file, location.line? as usize))
    }

    /// The message and its evidence.
    pub(super) fn output(&self) -> impl Iterator<Item = &'a str> + Clone {
        let evidence = self.finding.key_lines().map(|line| line.text.as_str());
        std::iter::once(self.finding.message.as_str()).chain(evidence)
    }

    /// Each edit of C or C++ code, with its file.
    pub(super) fn code_edits(&self) -> impl Iterator<Item = (&'a str, &'a Edit)> + Clone + use<'a> {
        let files = self.changed.iter().filter(|file| is_code(&file.path));
        files.flat_map(|file| file.edits.iter().map(|edit| (file.path.as_str(), edit)))
    }

    pub(super) fn undoing(&self, file: &str, edit: &Edit) -> Option<Replacement> {
        Replacement::undoing(file, &self.text(file)?, edit)
    }

    pub(super) fn altered_files(&self) -> &[AlteredFile<'a>] {
        self.altered.get_or_init(|| {
            let edited = self.changed.iter().filter(|file| !file.edits.is_empty());
            edited.filter_map(|file| AlteredFile::new(self.project()?.file(&file.path)?, &file.edits)).collect()
        })
    }

    /// The words that the change took out of build files.
    pub(super) fn removed_words(&self) -> Vec<Altered<'_>> {
        self.altered_files().iter().flat_map(AlteredFile::removed).collect()
    }

    pub(super) fn added_words(&self) -> Vec<Altered<'_>> {
        self.altered_files().iter().flat_map(AlteredFile::added).collect()
    }
}
