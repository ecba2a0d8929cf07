//! A folder that the user named. Every read of the explain stage goes through here, and none leaves the folder.

use crate::support::folder::is_in_git_folder;
use crate::support::limits::{SOURCE_FILE_BYTES, TREE_FILES};
use crate::support::text::{file_name, path_ends_with};
use anyhow::{Result, ensure};
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;
use walkdir::WalkDir;

pub struct Tree {
    root: PathBuf,
    /// A build tree inside the checkout is not part of it.
    excluded: Option<PathBuf>,
    files: OnceLock<Vec<String>>,
    /// Indexes of the files, in the order of their names without folders.
    by_name: OnceLock<Vec<usize>>,
}

impl Tree {
    pub fn open(root: &Path, excluded: Option<&Tree>) -> Result<Self> {
        let root = root.canonicalize()?;
        ensure!(root.is_dir(), "not a folder");
        let excluded = excluded.map(|tree| tree.root.clone()).filter(|other| *other != root);
        Ok(Self { root, excluded, files: OnceLock::new(), by_name: OnceLock::new() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Relative paths with forward slashes, in order. Links are left out: what they lead to in the tree is listed anyway.
    pub fn files(&self) -> &[String] {
        self.files.get_or_init(|| {
            let walk = WalkDir::new(&self.root)
                .into_iter()
                .filter_entry(|entry| entry.file_name() != ".git" && Some(entry.path()) != self.excluded.as_deref());
            let files = walk.flatten().filter(|entry| entry.file_type().is_file());
            let mut files: Vec<String> = files
                .filter_map(|entry| Some(entry.relative_path().to_str()?.replace('\\', "/")))
                .take(TREE_FILES)
                .collect();
            files.sort_unstable();
            files
        })
    }

    /// The files whose path is `tail`, or ends with it at a slash.
    pub fn ending_with(&self, tail: &str) -> Vec<&str> {
        let files = self.files();
        let by_name = self.by_name.get_or_init(|| {
            let mut indexes: Vec<usize> = (0..files.len()).collect();
            indexes.sort_by_cached_key(|index| file_name(&files[*index]));
            indexes
        });
        let first = by_name.partition_point(|index| file_name(&files[*index]) < file_name(tail));
        let later = by_name[first..].iter().map(|index| files[*index].as_str());
        later.take_while(|file| file_name(file) == file_name(tail)).filter(|file| path_ends_with(file, tail)).collect()
    }

    pub fn is_cut_short(&self) -> bool {
        self.files.get().is_some_and(|files| files.len() == TREE_FILES)
    }

    /// The real path of a regular file in the tree. git's own files are no part of it.
    pub fn file(&self, relative: &str) -> Option<PathBuf> {
        if !Path::new(relative).components().all(|part| matches!(part, Component::Normal(_))) {
            return None;
        }
        let real = self.root.join(relative).canonicalize().ok().filter(|real| real.is_file())?;
        let is_gits =
            is_in_git_folder(relative) || is_in_git_folder(&real.strip_prefix(&self.root).ok()?.to_string_lossy());
        (!is_gits).then_some(real)
    }

    /// `path` relative to the root, if it is an absolute path into the tree.
    pub fn strip_root<'p>(&self, path: &'p str) -> &'p str {
        Path::new(path).strip_prefix(&self.root).ok().and_then(Path::to_str).unwrap_or(path)
    }

    pub fn text(&self, relative: &str) -> Option<String> {
        let path =
            self.file(relative).filter(|path| path.metadata().is_ok_and(|file| file.len() <= SOURCE_FILE_BYTES))?;
        crate::input::read_text(&path).ok()
    }

    pub fn open_file(&self, relative: &str) -> Option<std::fs::File> {
        std::fs::File::open(self.file(relative)?).ok()
    }
}
