//! Asks git where the checkout is, what it is at, and where its branch began.

use crate::cli::job;
use crate::model::Build;
use crate::support::git::ask;
use anyhow::Result;
use std::path::{Path, PathBuf};

pub fn root(folder: &Path) -> Result<PathBuf> {
    Ok(Path::new(&ask(folder, &["rev-parse", "--show-toplevel"])?).canonicalize()?)
}

/// Its revision, and whether it has edits beyond that.
pub fn state(checkout: &Path) -> Option<Build> {
    let revision = ask(checkout, &["rev-parse", "--verify", "HEAD"]).ok()?;
    let edits = ask(checkout, &["status", "--porcelain", "--untracked-files=no"]).ok()?;
    Some(Build { revision: Some(revision), has_local_edits: !edits.is_empty(), ..Build::default() })
}

/// The pull request's base, or else the remote's default branch. A fork has two, and the branch left the nearer one.
pub fn base_branch(checkout: &Path) -> Option<String> {
    let remotes = ask(checkout, &["remote"]).ok()?;
    let mut remotes: Vec<&str> = remotes.lines().collect();
    if remotes.len() > 1 {
        remotes.retain(|remote| matches!(*remote, "origin" | "upstream"));
    }
    let of_pull_request = job::base_branch();
    let branch_of = |remote: &str| match &of_pull_request {
        Some(name) => Some(format!("{remote}/{name}")),
        None => default_branch(checkout, remote),
    };
    let distance = |branch: &str| {
        ask(checkout, &["rev-list", "--count", &format!("refs/remotes/{branch}..HEAD"), "--"]).ok()?.parse::<u64>().ok()
    };
    let branches = remotes.into_iter().filter_map(branch_of);
    branches.filter_map(|branch| Some((distance(&branch)?, branch))).min().map(|(_, branch)| branch)
}

/// Only a clone records it. Otherwise it is sure if just one of the usual names exists.
pub fn default_branch(checkout: &Path, remote: &str) -> Option<String> {
    if let Ok(branch) = ask(checkout, &["symbolic-ref", "--short", &format!("refs/remotes/{remote}/HEAD")]) {
        return Some(branch);
    }
    let exists = |branch: &String| ask(checkout, &["show-ref", "--verify", &format!("refs/remotes/{branch}")]).is_ok();
    let mut usual = ["main", "master"].map(|name| format!("{remote}/{name}")).into_iter().filter(exists);
    usual.next().filter(|_| usual.next().is_none())
}
