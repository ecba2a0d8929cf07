//! The change under test: from a diff, from git, or as the log lists it.

use crate::model::Report;
use crate::text::normal_path;
use anyhow::{Context, Result, bail, ensure};
use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};
use std::path::Path;
use std::process::Command;

pub struct Change {
    pub files: Vec<ChangedFile>,
}

#[derive(Default)]
pub struct ChangedFile {
    pub path: String,
    /// The path that no longer exists, if the file was renamed or deleted.
    pub former_path: Option<String>,
    /// Numbers in the new file.
    pub added_lines: Vec<usize>,
    /// The lines that were added or removed.
    pub text: String,
    /// Empty if only the file's name is known.
    pub edits: Vec<Edit>,
}

/// A run of changed lines, without their line ends.
#[derive(Default)]
pub struct Edit {
    /// The number in the new file of the first added line, or of the line that follows the removed ones.
    pub line: usize,
    pub removed: Vec<String>,
    pub added: Vec<String>,
}

impl Change {
    pub fn from_file(path: &Path) -> Result<Self> {
        Self::parse(&crate::input::read_text(path)?)
    }

    /// What the checkout has beyond the point where it left that revision.
    pub fn since(revision: &str, checkout: &Path) -> Result<Self> {
        ensure!(!revision.starts_with('-'), "not a revision");
        let git_diff = |mode: &[&str]| {
            let mut git = Command::new("git");
            git.arg("-C").arg(checkout).args([
                "diff", "--no-ext-diff", "--no-textconv", "--no-color", "--relative", "-M", "--src-prefix=a/",
                "--dst-prefix=b/",
            ]);
            git.args(mode).args([revision, "--"]).output().context("cannot run git")
        };
        // A shallow clone or a range has no merge base.
        let mut output = git_diff(&["--merge-base"])?;
        if !output.status.success() {
            output = git_diff(&[])?;
        }
        ensure!(
            output.status.success(),
            "git says: {}",
            String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("")
        );
        Self::parse(&String::from_utf8_lossy(&output.stdout))
    }

    /// gn analyze and Buildbot name the files, but not the lines.
    pub fn listed_in(report: &Report) -> Option<Self> {
        let paths = report.gn_analyze.iter().flat_map(|analysis| &analysis.files).chain(&report.build.changed_files);
        let files: Vec<_> = paths
            .map(|path| ChangedFile { path: path.trim_start_matches('/').to_owned(), ..ChangedFile::default() })
            .collect();
        if files.is_empty() { None } else { Some(Self { files }) }
    }

    fn parse(text: &str) -> Result<Self> {
        let text = text.replace("\r\n", "\n");
        let is_git = text.starts_with("diff --git ") || text.contains("\ndiff --git ");
        let mut files = Vec::new();
        if text.trim().is_empty() {
            return Ok(Self { files });
        }
        for patch in PatchSet::parse(&text, if is_git { ParseOptions::gitdiff() } else { ParseOptions::unidiff() }) {
            let patch = patch.context("not a diff that can be read")?;
            let bare = |path: &str| normal_path(path.strip_prefix("a/").or(path.strip_prefix("b/")).unwrap_or(path));
            let (path, former_path) = match patch.operation() {
                FileOperation::Create(path) | FileOperation::Modify { modified: path, .. } => (bare(path), None),
                FileOperation::Delete(path) => (bare(path), Some(bare(path))),
                FileOperation::Rename { from, to } => (normal_path(to), Some(normal_path(from))),
                FileOperation::Copy { to, .. } => (normal_path(to), None),
            };
            let mut file = ChangedFile { path, former_path, ..ChangedFile::default() };
            if let Some(text) = patch.patch().as_text() {
                for hunk in text.hunks() {
                    file.add_hunk(hunk);
                }
            }
            files.push(file);
        }
        if files.is_empty() {
            bail!("not a diff that can be read");
        }
        Ok(Self { files })
    }
}

impl ChangedFile {
    fn add_hunk(&mut self, hunk: &diffy::Hunk<str>) {
        // An empty range is numbered by the line before it.
        let mut number = hunk.new_range().start() + usize::from(hunk.new_range().is_empty());
        let mut open: Option<Edit> = None;
        for line in hunk.lines() {
            let start = || Edit { line: number, ..Edit::default() };
            match line {
                diffy::Line::Context(_) => {
                    self.edits.extend(open.take());
                    number += 1;
                }
                diffy::Line::Delete(text) => {
                    self.text.push_str(text);
                    open.get_or_insert_with(start).removed.push(text.trim_end_matches('\n').to_owned());
                }
                diffy::Line::Insert(text) => {
                    self.text.push_str(text);
                    open.get_or_insert_with(start).added.push(text.trim_end_matches('\n').to_owned());
                    self.added_lines.push(number);
                    number += 1;
                }
            }
        }
        self.edits.extend(open);
    }
}
