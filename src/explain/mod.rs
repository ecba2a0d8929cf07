//! Goes from a cause to its fix and its author. This is the only stage that reads the source or the build tree.

mod baseline;
mod build_files;
mod change;
mod code;
mod diff;
mod edit;
mod fix;
mod graph;
mod hints;
mod objects;
mod paths;
mod reproduce;
mod signature;
mod test_log;
mod tree;
mod workspace;

pub use diff::Change;

use crate::model::{ChangeLink, Finding, Novelty, Relation, Report};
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
        let mut from_log_alone = Vec::new();
        for finding in &mut findings {
            from_log_alone.push(if report.is_stored {
                Vec::new()
            } else {
                hints::from_log(finding, report.edge_of(finding))
            });
            if !report.is_stored {
                reproduce::add(finding, report, &self.workspace, &self.command);
                paths::leave_sandbox(finding);
            }
            paths::make_relative(finding, report.build.source_root.as_deref(), self.workspace.source());
        }
        let commits = self.change.as_ref().map_or(&[][..], |change| &change.commits);
        let precedents = baseline::compare(&mut findings, report, baseline, commits);
        self.advise(report, &mut findings, from_log_alone);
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

    /// `from_log_alone` has each finding's hints for the case that the trees show nothing better.
    fn advise(&self, report: &Report, findings: &mut [Finding], from_log_alone: Vec<Vec<String>>) {
        let mut edits = Vec::new();
        for (index, (finding, plain_hints)) in findings.iter_mut().zip(from_log_alone).enumerate() {
            let changed = match &self.change {
                Some(change) if finding.baseline != Some(Novelty::Existing) => &change.files[..],
                _ => &[],
            };
            let is_looked_up = index < FINDINGS_LOOKED_UP && !(report.is_stored && self.workspace.is_empty());
            let case = fix::Case::new(&self.workspace, finding, report.edge_of(finding), changed);
            let advice = if is_looked_up { fix::advise(&case) } else { fix::Advice::default() };
            drop(case);
            for hint in if advice.hints.is_empty() { plain_hints } else { advice.hints } {
                push_new(&mut finding.hints, hint);
            }
            for (symbol, files) in finding.symbols.iter_mut().zip(advice.definitions) {
                if !files.is_empty() {
                    symbol.defined_in = files;
                }
            }
            if let Some(deed) = advice.blame {
                finding.change =
                    Some(ChangeLink { relation: Relation::Related, reason: format!("it {deed}"), commit: None });
            }
            edits.push(advice.edits);
        }
        if let Some(source) = self.workspace.source() {
            fix::add_patches(source, findings, &edits);
        }
    }
}
