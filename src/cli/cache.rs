//! The folders in which logs are kept. A log may hold secrets, so only its user can enter them.

use anyhow::{Context, Result};
use std::fs::{self, DirBuilder, File};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub fn path(name: &str) -> Result<PathBuf> {
    Ok(dirs::cache_dir().context("this user has no cache folder")?.join("buildtriage").join(name))
}

/// It is made if it is missing.
pub fn folder(name: &str) -> Result<PathBuf> {
    let folder = path(name)?;
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    Ok(folder)
}

/// With a new name. It is deleted when it is dropped.
pub fn private_folder(parent: &Path, prefix: &str) -> Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    Ok(builder.prefix(prefix).tempdir_in(parent)?)
}

pub fn private_file(path: &Path) -> Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(path).with_context(|| format!("cannot write {}", path.display()))
}

/// Deletes all entries of the folder but those that changed last.
pub fn keep_newest(folder: &Path, count: usize) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut dated: Vec<_> =
        entries.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()))).collect();
    dated.sort();
    for (_, path) in dated.iter().rev().skip(count) {
        // Another run may be tidying up too.
        let _ = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    }
}
