//! Signs that a failure may be a flake that got past the first runs. They are worth more runs before anyone is named.

use super::trial::Trial;
use super::wanted::Wanted;
use crate::explain::{Change, looks_harmless};
use crate::model::{Kind, Relation, stable_text};
use std::collections::{BTreeSet, HashSet};

pub struct Doubts {
    /// The revisions of the commits that seem unable to break a test.
    harmless: HashSet<String>,
}

impl Doubts {
    pub fn about(change: &Change) -> Self {
        let harmless = change.commits.iter().filter(|commit| looks_harmless(&commit.files));
        Self { harmless: harmless.map(|commit| commit.commit.revision.clone()).collect() }
    }

    pub fn are_raised_by(&self, revision: &str, wanted: &Wanted, trial: &Trial) -> bool {
        let is_linked = wanted.finding.change.as_ref().is_some_and(|link| link.relation == Relation::Related);
        wanted.finding.kind == Kind::Timeout || self.harmless.contains(revision) && !is_linked || varies(wanted, trial)
    }
}

/// Whether the tip's last two runs printed different things for it, apart from numbers and order.
fn varies(wanted: &Wanted, trial: &Trial) -> bool {
    let runs = trial.runs.iter().rev().filter(|run| run.revision == trial.range.tip);
    let mut passages = runs.filter_map(|run| run.report.findings.iter().find(|own| wanted.is(own))).map(|finding| {
        finding.evidence.iter().map(|line| stable_text(&line.text, Kind::TestFailure)).collect::<BTreeSet<_>>()
    });
    passages.next() != passages.next()
}
