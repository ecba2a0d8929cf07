//! The change under test: from a diff, from git, or as the log lists it.

mod comments;
mod git;
mod names;
mod parse;
mod pool;

pub use git::Span;

use crate::model::{Commit, ListedCommit, Report};
use crate::support::text::{normal_path, path_ends_with};
use anyhow::Result;
use std::path::Path;

#[derive(Default)]
pub struct Change {
    /// The whole change, with each file once.
    pub files: Vec<ChangedFile>,
    /// The oldest first. Empty if the input does not tell them apart.
    pub commits: Vec<ChangedCommit>,
    /// The revision that it was asked of git for.
    pub since: Option<String>,
}

/// One commit with its own files. Its line numbers are those of its time.
#[derive(Default)]
pub struct ChangedCommit {
    pub commit: Commit,
    pub files: Vec<ChangedFile>,
    /// A CI system lists it for this build, but it is no part of the change under test.
    pub built_before: bool,
}

#[derive(Clone, Default)]
pub struct ChangedFile {
    pub path: String,
    /// The path that no longer exists, if the file was renamed or deleted.
    pub former_path: Option<String>,
    /// Empty if only the file's name is known.
    pub edits: Vec<Edit>,
    /// The edits that change more than comments and layout, each line without its comment.
    pub code_edits: Vec<Edit>,
    /// The unchanged lines that the diff shows.
    pub context: String,
}

/// A run of changed lines, without their line ends.
#[derive(Clone, Default)]
pub struct Edit {
    /// The number in the new file of the first added line, or of the line that follows the removed ones.
    pub line: usize,
    pub removed: Vec<String>,
    pub added: Vec<String>,
}

impl Change {
    pub fn from_file(path: &Path) -> Result<Self> {
        Self::from_diff(&crate::input::read_text(path)?)
    }

    pub fn from_diff(text: &str) -> Result<Self> {
        Ok(Self::of_commits(parse::commits(text)?))
    }

    /// What the checkout has beyond the point where it left that revision.
    pub fn since(revision: &str, checkout: &Path) -> Result<Self> {
        git::since(revision, checkout)
    }

    /// gn analyze and Buildbot name the files, but not the lines.
    pub fn listed_in(report: &Report) -> Option<Self> {
        let build = &report.build;
        let mut change = Self::of_commits(build.changes.iter().map(ChangedCommit::from).collect());
        change.files.extend(report.gn_analyze.iter().flat_map(|analysis| &analysis.files).map(|path| named(path)));
        if build.changes.is_empty() {
            change.files.extend(build.changed_files.iter().map(|path| named(path)));
        }
        let has_files = !change.files.is_empty() || change.commits.iter().any(|commit| !commit.files.is_empty());
        has_files.then_some(change)
    }

    /// The changed file's path, if the change wrote this line. A log may name the file from any folder.
    pub fn writer_of(&self, logged: &str, line: usize) -> Option<&str> {
        let logged = normal_path(logged);
        let is_it = |file: &&ChangedFile| {
            path_ends_with(&logged, &file.path) || path_ends_with(&file.path, logged.trim_start_matches("../"))
        };
        let mut files = self.files.iter().filter(is_it);
        files.find(|file| file.line_before(line).is_none()).map(|file| file.path.as_str())
    }

    fn of_commits(mut commits: Vec<ChangedCommit>) -> Self {
        let files = pool::pooled(commits.iter().filter(|commit| !commit.built_before));
        commits.retain(|commit| !commit.commit.revision.is_empty());
        Self { files, commits, since: None }
    }
}

fn named(path: &str) -> ChangedFile {
    ChangedFile { path: path.trim_start_matches('/').to_owned(), ..ChangedFile::default() }
}

impl From<&ListedCommit> for ChangedCommit {
    fn from(listed: &ListedCommit) -> Self {
        let files = listed.files.iter().map(|path| named(path)).collect();
        Self { commit: listed.commit.clone(), files, built_before: listed.built_before }
    }
}

impl ChangedFile {
    /// Only comments or layout changed.
    pub fn is_cosmetic(&self) -> bool {
        self.former_path.is_none() && !self.edits.is_empty() && self.code_edits.is_empty()
    }

    /// The code that was removed or added.
    pub fn code(&self) -> impl Iterator<Item = &str> {
        self.code_edits.iter().flat_map(Edit::lines)
    }

    /// The number that a line of the new file had before, or `None` if it was added.
    pub fn line_before(&self, line: usize) -> Option<usize> {
        let mut before = line;
        for edit in self.edits.iter().take_while(|edit| edit.line <= line) {
            if line - edit.line < edit.added.len() {
                return None;
            }
            before = (before + edit.removed.len()).saturating_sub(edit.added.len());
        }
        Some(before)
    }
}

impl Edit {
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.removed.iter().chain(&self.added).map(String::as_str)
    }
}
