//! Goes from a cause to its fix and its author. This is the only stage that reads the source or the build tree.

mod baseline;
mod build_files;
mod build_folder;
mod call;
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
mod side_log;
mod signature;
mod suspects;
mod tree;
mod workspace;

pub use baseline::Baseline;
pub use build_folder::Generator;
pub use change::looks_harmless;
pub use diff::{Change, Span};

use crate::model::{Finding, Novelty, Report, Suspect};
use crate::support::text::push_new;
use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use workspace::Workspace;

/// Each look-up reads the whole tree.
const FINDINGS_LOOKED_UP: usize = 10;

#[derive(Default)]
pub struct Explainer {
    workspace: Workspace,
    change: Option<Change>,
    /// Many logs have the same finding, and advice on it takes a search of the trees.
    advice: Mutex<HashMap<String, fix::Advice>>,
    /// The command that `run` wraps; empty for any other log.
    pub command: Vec<String>,
}

impl Explainer {
    pub fn new(source: Option<&Path>, build: Option<&Path>, change: Option<Change>) -> Self {
        Self { workspace: Workspace::new(source, build), change, ..Self::default() }
    }

    pub fn set_trees(&mut self, source: Option<&Path>, build: Option<&Path>) {
        self.workspace = Workspace::new(source, build);
    }

    pub fn change(&self) -> Option<&Change> {
        self.change.as_ref()
    }

    /// The commits of `runs`, which follow `last_good`, the likeliest to have brought the finding first.
    pub fn suspects(&self, finding: &Finding, last_good: &Report, runs: &[&Report]) -> Vec<Suspect> {
        suspects::between(last_good, runs, finding, &self.workspace)
    }

    /// `fetched` is the change of this report's own pull request.
    pub fn explain(&self, report: &mut Report, baseline: &Baseline, fetched: Option<&Change>) {
        let given = self.change.as_ref().or(fetched);
        let mut findings = std::mem::take(&mut report.findings);
        let mut from_log_alone = Vec::new();
        let reproducer = reproduce::Reproducer::new(&self.workspace, &self.command);
        let mut warnings = Vec::new();
        for finding in &mut findings {
            from_log_alone.push(if report.is_stored {
                Vec::new()
            } else {
                hints::from_log(finding, report.edge_of(finding))
            });
            if report.is_stored {
                warnings.extend(reproducer.check_stored(finding, report));
            } else {
                reproducer.add(finding, report);
                paths::leave_sandbox(finding);
            }
            paths::make_relative(finding, report.build.source_root.as_deref(), self.workspace.source());
        }
        let commits = given.map_or(&[][..], |change| &change.commits);
        let precedents = baseline::compare(&mut findings, report, baseline, commits);
        let blames = self.advise(report, &mut findings, from_log_alone, given);
        let from_log = if report.is_stored { None } else { Change::listed_in(report) };
        if let Some(change) = given.or(from_log.as_ref()) {
            let project = change::Project::new(&self.workspace);
            for ((finding, precedent), blame) in findings.iter_mut().zip(&precedents).zip(&blames) {
                finding.change = Some(change::relate(finding, change, blame.as_ref(), precedent, &project));
            }
            // Once is enough, since `bisect` takes the first failure that the base does not have.
            if let Some(finding) = findings.iter_mut().find(|own| own.change.as_ref().is_some_and(|link| link.is_lead))
                && let Some(since) = &change.since
            {
                finding.hints.extend(reproducer.to_bisect(finding, report, since));
            }
        }
        findings.sort_by_cached_key(|finding| finding.baseline == Some(Novelty::Existing));
        report.findings = findings;
        for warning in warnings.into_iter().chain(self.workspace.warnings()) {
            push_new(&mut report.warnings, warning);
        }
    }

    /// `from_log_alone` has each finding's hints for the case that the trees show nothing better. Returns what the
    /// change did to cause each.
    fn advise(
        &self,
        report: &Report,
        findings: &mut [Finding],
        from_log_alone: Vec<Vec<String>>,
        change: Option<&Change>,
    ) -> Vec<Option<fix::Blame>> {
        let (mut edits, mut blames) = (Vec::new(), Vec::new());
        for (index, (finding, plain_hints)) in findings.iter_mut().zip(from_log_alone).enumerate() {
            let changed = match change {
                Some(change) if finding.baseline != Some(Novelty::Existing) => &change.files[..],
                _ => &[],
            };
            let is_looked_up = index < FINDINGS_LOOKED_UP && !(report.is_stored && self.workspace.is_empty());
            let inquiry = fix::Inquiry::new(&self.workspace, finding, report, changed);
            let advice = if is_looked_up { self.advice_on(&inquiry) } else { fix::Advice::default() };
            drop(inquiry);
            if is_looked_up && let Some(call) = call::of(finding, &self.workspace) {
                finding.call = Some(call);
            }
            for hint in if advice.hints.is_empty() { plain_hints } else { advice.hints } {
                push_new(&mut finding.hints, hint);
            }
            for (symbol, files) in finding.symbols.iter_mut().zip(advice.definitions) {
                if !files.is_empty() {
                    symbol.defined_in = files;
                }
            }
            blames.push(advice.blame);
            edits.push(advice.edits);
        }
        if let Some(source) = self.workspace.source() {
            fix::add_patches(source, findings, &edits, change);
        }
        blames
    }

    fn advice_on(&self, inquiry: &fix::Inquiry) -> fix::Advice {
        // A fetched change is one report's own.
        if self.workspace.is_empty() || self.change.is_none() && !inquiry.changed.is_empty() {
            return fix::advise(inquiry);
        }
        let known = || self.advice.lock().unwrap_or_else(PoisonError::into_inner);
        let key = inquiry.identity();
        if let Some(advice) = known().get(&key) {
            return advice.clone();
        }
        let advice = fix::advise(inquiry);
        known().insert(key, advice.clone());
        advice
    }
}
