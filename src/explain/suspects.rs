//! Ranks the commits between a good run and a bad one.

use super::change::{self, Project};
use super::diff::{Change, ChangedCommit};
use super::workspace::Workspace;
use crate::model::{Commit, Finding, Report, Suspect};
use std::collections::HashSet;

/// Of the commits without a link to the failure, only the newest are listed.
const MOST_UNLINKED: usize = 50;

/// `runs` are those after `last_good`, up to and with the first bad one.
pub fn between(last_good: &Report, runs: &[&Report], finding: &Finding, workspace: &Workspace) -> Vec<Suspect> {
    // What was not committed may be the whole cause.
    if last_good.build.has_local_edits || runs.last().is_some_and(|bad| bad.build.has_local_edits) {
        return Vec::new();
    }
    let from_git = runs.last().and_then(|bad| in_checkout(last_good, bad, workspace));
    let commits = from_git.unwrap_or_else(|| as_listed(last_good, runs));
    let linked = change::suspects(finding, &commits, &Project::new(workspace));
    let is_unlinked = |commit: &&ChangedCommit| !linked.iter().any(|suspect| suspect.commit == commit.commit);
    let others = commits.iter().rev().filter(is_unlinked).take(MOST_UNLINKED).map(|commit| {
        let reason = match commits.len() {
            _ if commit.files.is_empty() => "it was built after the last good run, and its files are not known",
            1 => "it is the only commit after the last good run",
            _ => "it came after the last good run, but no link to the failure was found",
        };
        Suspect { commit: commit.commit.clone(), reason: reason.to_owned(), is_linked: false, is_tied: false }
    });
    linked.iter().cloned().chain(others).collect()
}

/// git has the lines too, where a service has only the files' names.
fn in_checkout(good: &Report, bad: &Report, workspace: &Workspace) -> Option<Vec<ChangedCommit>> {
    let (good, bad) = (good.build.revision.as_ref()?, bad.build.revision.as_ref()?);
    // A log's text must not become any other argument of git.
    let is_hash = |revision: &str| revision.bytes().all(|byte| byte.is_ascii_hexdigit());
    let checkout = workspace.source().filter(|_| is_hash(good) && is_hash(bad))?;
    Change::since(&format!("{good}..{bad}"), checkout.root()).ok().map(|change| change.commits)
}

/// A run may list the commits of earlier failed runs again.
fn as_listed(last_good: &Report, runs: &[&Report]) -> Vec<ChangedCommit> {
    let mut seen: HashSet<String> = commits_of(last_good).into_iter().map(|commit| commit.commit.revision).collect();
    runs.iter().flat_map(|run| commits_of(run)).filter(|commit| seen.insert(commit.commit.revision.clone())).collect()
}

fn commits_of(run: &Report) -> Vec<ChangedCommit> {
    let build = &run.build;
    if !build.changes.is_empty() {
        return build.changes.iter().map(ChangedCommit::from).collect();
    }
    if build.is_of_run() {
        return Vec::new();
    }
    let files = Change::listed_in(run).unwrap_or_default().files;
    let commit = |revision| Commit { revision, author: None, subject: build.subject.clone() };
    let head =
        build.revision.clone().map(|revision| ChangedCommit { commit: commit(revision), files, built_before: false });
    head.into_iter().collect()
}
