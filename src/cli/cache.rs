//! The folders in which logs are kept. A log may hold secrets, so only its user can enter them.

use anyhow::{Context, Result};
use std::fs::{self, DirBuilder};
use std::path::{Path, PathBuf};

/// It is made if it is missing.
pub fn folder(name: &str) -> Result<PathBuf> {
    let folder = dirs::cache_dir().context("this user has no cache folder")?.join("buildtriage").join(name);
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    Ok(folder)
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
