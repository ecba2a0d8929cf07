//! A copy of one git repository and its submodules. It borrows the original's objects, and writes only to itself.

use crate::explain::Generator;
use crate::rerun::is_compiled;
use crate::support::git::{ask, git, output};
use crate::support::text::extension;
use anyhow::Result;
use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

/// git's mode for a submodule.
const SUBMODULE: &str = "160000";
/// Enough to tell a file's type.
const HEAD_BYTES: u64 = 1024;

pub struct Repository {
    original: PathBuf,
    pub root: PathBuf,
    git_folder: PathBuf,
    /// By path. One stays when a commit lacks it, for the next that has it.
    submodules: BTreeMap<String, Repository>,
}

impl Repository {
    pub fn copy(original: &Path, root: &Path, git_folder: &Path) -> Result<Self> {
        // A mirror has the tags and the remote's branches too, which a build may ask for.
        output(
            git(original).args(["clone", "--quiet", "--mirror", "--shared", "--origin=origin", "."]).arg(git_folder),
        )?;
        // No command may push to the original.
        ask(git_folder, &["config", "--remove-section", "remote.origin"])?;
        ask(git_folder, &["config", "core.bare", "false"])?;
        Ok(Self {
            original: original.to_owned(),
            root: root.to_owned(),
            git_folder: git_folder.to_owned(),
            submodules: BTreeMap::new(),
        })
    }

    pub fn git(&self) -> Command {
        let mut command = git(&self.root);
        command.arg("--git-dir").arg(&self.git_folder).arg("--work-tree").arg(&self.root);
        command
    }

    /// Files that do not change keep their times, so that the build stays incremental.
    pub fn check_out(&mut self, revision: &str) -> Result<()> {
        fs::create_dir_all(&self.root)?;
        output(
            self.git().args(["checkout", "--quiet", "--force", "--no-recurse-submodules", "--detach", revision, "--"]),
        )?;
        let wanted = submodules_in(&self.root, self.git())?;
        for (path, gone) in &self.submodules {
            if !wanted.contains_key(path) && gone.root.join(".git").is_file() {
                fs::remove_dir_all(&gone.root)?;
            }
        }
        for (path, revision) in wanted {
            if let Some(submodule) = self.submodule(&path)? {
                submodule.check_out(&revision)?;
                fs::write(submodule.root.join(".git"), format!("gitdir: {}\n", submodule.git_folder.display()))?;
            }
        }
        Ok(())
    }

    /// `None` for one that the user has not checked out.
    fn submodule(&mut self, path: &str) -> Result<Option<&mut Self>> {
        let original = self.original.join(path);
        if !self.submodules.contains_key(path) && original.join(".git").exists() {
            let git_folder = self.git_folder.join("copies").join(self.submodules.len().to_string());
            self.submodules.insert(path.to_owned(), Self::copy(&original, &self.root.join(path), &git_folder)?);
        }
        Ok(self.submodules.get_mut(path))
    }

    /// A commit of the original's files as they are, which only this copy has. It is `HEAD` if nothing differs.
    pub fn snapshot(&mut self) -> Result<String> {
        let original = self.original.clone();
        let (index, objects) = (self.git_folder.join("snapshot-index"), self.git_folder.join("objects"));
        // The index knows which files are unchanged, which spares reading them all.
        let own_index = original.join(ask(&original, &["rev-parse", "--git-path", "index"])?);
        fs::copy(&own_index, &index)?;
        // git mistrusts its record of a file that is no older than the index.
        fs::File::options().write(true).open(&index)?.set_modified(own_index.metadata()?.modified()?)?;
        let aside = || {
            let mut command = git(&original);
            command.env("GIT_INDEX_FILE", &index).env("GIT_OBJECT_DIRECTORY", &objects);
            command.args([
                "-c", "core.splitIndex=false", "-c", "user.name=buildtriage", "-c", "user.email=buildtriage@localhost",
            ]);
            command
        };
        output(aside().args(["add", "--update"]))?;
        let untracked = output(aside().args(["ls-files", "-z", "--others", "--exclude-standard"]))?;
        let new_files: Vec<&str> =
            untracked.split_terminator('\0').filter(|path| is_written_by_hand(&original, path)).collect();
        if !new_files.is_empty() {
            let list = self.git_folder.join("snapshot-files");
            fs::write(&list, new_files.join("\0"))?;
            output(aside().args(["update-index", "--add", "-z", "--stdin"]).stdin(fs::File::open(list)?))?;
        }
        for path in submodules_in(&original, aside())?.into_keys() {
            if let Some(submodule) = self.submodule(&path)? {
                output(aside().args(["update-index", "--cacheinfo", SUBMODULE, &submodule.snapshot()?, &path]))?;
            }
        }
        let tree = output(aside().arg("write-tree"))?;
        if tree.trim() == ask(&original, &["rev-parse", "HEAD^{tree}"])? {
            return ask(&original, &["rev-parse", "HEAD"]);
        }
        let commit = output(aside().args(["commit-tree", "--no-gpg-sign", "-p", "HEAD", "-m", "edits", tree.trim()]))?;
        Ok(commit.trim().to_owned())
    }
}

/// The revision of each, by its path.
fn submodules_in(root: &Path, mut git: Command) -> Result<BTreeMap<String, String>> {
    if !root.join(".gitmodules").exists() {
        return Ok(BTreeMap::new());
    }
    let submodule = |entry: &str| {
        let (details, path) = entry.strip_prefix(SUBMODULE)?.split_once('\t')?;
        Some((path.to_owned(), details.split_whitespace().next()?.to_owned()))
    };
    Ok(output(git.args(["ls-files", "-z", "--stage"]))?.split('\0').filter_map(submodule).collect())
}

/// What an earlier build has left would be taken for up to date. A path that ends in a slash is another repository.
fn is_written_by_hand(root: &Path, path: &str) -> bool {
    let mut folders = Path::new(path).ancestors().skip(1);
    let is_in_build_folder = folders.any(|folder| Generator::of(&root.join(folder)).is_some());
    !is_in_build_folder && !path.ends_with('/') && extension(path) != "log" && !is_machine_code(&root.join(path))
}

pub fn is_machine_code(file: &Path) -> bool {
    let mut head = Vec::new();
    // A file that cannot be read is told by its name alone.
    let _ = fs::File::open(file).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
    is_compiled(&file.to_string_lossy()) || infer::app::is_elf(&head) || infer::app::is_mach(&head)
}
