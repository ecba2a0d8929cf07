//! Goes from a cause to its fix and its author. This is the only stage that reads the source or the build tree.

mod baseline;
mod build_files;
mod change;
mod definitions;
mod diff;
mod duplicate;
mod graph;
mod header;
mod hints;
mod objects;
mod paths;
mod reproduce;
mod signature;
mod test_log;
mod tree;
mod undefined;
mod workspace;

pub use diff::Change;

use crate::model::{Kind, Novelty, Report};
use crate::text::push_new;
use anyhow::Result;
use std::path::Path;
use workspace::Workspace;

/// Each look-up reads the whole tree.
const FINDINGS_LOOKED_UP: usize = 10;

#[derive(Default)]
pub struct Explainer {
    workspace: Workspace,
    change: Option<Change>,
    /// The command that `run` wraps; empty for any other log.
    pub command: Vec<String>,
}

impl Explainer {
    pub fn new(source: Option<&Path>, build: Option<&Path>, change: Option<Change>) -> Result<Self> {
        Ok(Self { workspace: Workspace::new(source, build), change, command: Vec::new() })
    }

    pub fn explain(&self, report: &mut Report, baseline: &[Report]) {
        let mut findings = std::mem::take(&mut report.findings);
        for (index, finding) in findings.iter_mut().enumerate() {
            let edge = report.edge_of(finding);
            let from_tree = match finding.kind {
                _ if index >= FINDINGS_LOOKED_UP || self.workspace.is_empty() => Vec::new(),
                Kind::UndefinedSymbol => undefined::explain(&self.workspace, finding, edge),
                Kind::DuplicateSymbol => duplicate::explain(&self.workspace, finding),
                Kind::MissingHeader => header::explain(&self.workspace, finding),
                _ => Vec::new(),
            };
            // What the tree shows replaces what the log only suggests.
            let hints =
                if from_tree.is_empty() && !report.is_stored { hints::from_log(finding, edge) } else { from_tree };
            for hint in hints {
                push_new(&mut finding.hints, hint);
            }
            if !report.is_stored {
                reproduce::add(finding, report, &self.workspace, &self.command);
                paths::leave_sandbox(finding);
            }
            paths::make_relative(finding, report.build.source_root.as_deref(), self.workspace.source());
        }
        let commits = self.change.as_ref().map_or(&[][..], |change| &change.commits);
        let precedents = baseline::compare(&mut findings, report, baseline, commits);
        let from_log = if report.is_stored { None } else { Change::listed_in(report) };
        if let Some(change) = self.change.as_ref().or(from_log.as_ref()) {
            let project = change::Project::new(&self.workspace, report.is_stored);
            for (finding, precedent) in findings.iter_mut().zip(&precedents) {
                finding.change = Some(change::relate(finding, change, precedent, &project));
            }
        }
        findings.sort_by_key(|finding| finding.baseline == Some(Novelty::Existing));
        report.findings = findings;
        for warning in self.workspace.warnings() {
            push_new(&mut report.warnings, warning);
        }
    }
}
