//! Commits, and which builds are from before a change.

use super::Build;
use crate::support::text::{clipped, contains_any, head, starts_with_any};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;

const SHOWN_REVISION_BYTES: usize = 10;
const SHOWN_SUBJECT_BYTES: usize = 72;
/// git's shortest abbreviation of a commit.
pub(super) const SHORTEST_HASH: usize = 7;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Commit {
    pub revision: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
}

/// A commit that a CI system lists for a build.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ListedCommit {
    #[serde(flatten)]
    pub commit: Commit,
    #[serde(default)]
    pub files: Vec<String>,
    /// The builder's previous build had it too.
    #[serde(default, skip_serializing_if = "super::is_default")]
    pub built_before: bool,
}

impl Commit {
    /// Either revision may be abbreviated.
    pub fn is_at(&self, revision: &str) -> bool {
        is_same_revision(&self.revision, revision)
    }
}

fn is_same_revision(first: &str, second: &str) -> bool {
    let are_hashes = first.len().min(second.len()) >= SHORTEST_HASH;
    first == second || are_hashes && (first.starts_with(second) || second.starts_with(first))
}

impl fmt::Display for Commit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(head(&self.revision, SHOWN_REVISION_BYTES))?;
        if let Some(subject) = &self.subject {
            write!(out, " \"{}\"", clipped(subject, SHOWN_SUBJECT_BYTES))?;
        }
        if let Some(author) = &self.author {
            write!(out, " by {author}")?;
        }
        Ok(())
    }
}

impl Build {
    /// `run` has recorded it. Its revision is then only the newest of any number of commits.
    pub fn is_of_run(&self) -> bool {
        !self.settings.is_empty()
    }

    /// As GitHub, GitLab, Bitbucket and Gerrit name the branch, or as the CI system says.
    pub fn is_of_pull_request(&self) -> bool {
        let prefixes = ["pull/", "merge-requests/", "pull-requests/", "changes/"];
        let branch = self.branch.as_deref().unwrap_or("");
        self.base_branch.is_some() || starts_with_any(branch.trim_start_matches("refs/"), &prefixes)
    }

    /// What shows that this build is not from before the change that `later` tests. What is unknown shows nothing.
    pub fn why_not_before(&self, later: &Self) -> Option<&'static str> {
        let is_review = |url: &str| contains_any(url, &["/pull/", "/merge_requests/", "/pull-requests/"]);
        let is_same_review = self.change_url == later.change_url && self.change_url.as_deref().is_some_and(is_review);
        let is_same_branch = self.branch == later.branch;
        let knows_branches = self.branch.is_some() && later.branch.is_some();
        let is_same_builder = self.builder.is_some() && self.builder == later.builder;
        let revisions = self.revision.as_ref().zip(later.revision.as_ref());
        let is_before_edits = later.has_local_edits && !self.has_local_edits;
        if revisions.is_some_and(|(own, other)| is_same_revision(own, other)) && !is_before_edits {
            Some("is of the same revision")
        } else if is_same_review || is_same_branch && self.is_of_pull_request() {
            Some("is of the same pull request")
        } else if self.is_of_pull_request() || knows_branches && !is_same_branch && self.branch != later.base_branch {
            Some("is of another branch")
        } else if is_same_builder && self.number.zip(later.number).is_some_and(|(own, other)| own >= other) {
            Some("is not an earlier build")
        } else {
            None
        }
    }
}
