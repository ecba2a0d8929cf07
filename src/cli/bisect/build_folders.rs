//! The build folders of the scratch copy. They start with the settings of the user's own, and with nothing built.

use super::command::paths_in;
use super::scratch::Scratch;
use crate::explain::Generator;
use anyhow::Result;
use regex::{Captures, Regex};
use std::fs;
use std::path::{Path, PathBuf};

/// As `out/release` has.
const MOST_DEPTH: usize = 2;

/// Those at or near the place where the command starts, the nearest first.
pub fn in_copy(scratch: &Scratch) -> Vec<(PathBuf, Generator)> {
    let near = |top: PathBuf| {
        let walk = walkdir::WalkDir::new(top).max_depth(MOST_DEPTH).into_iter();
        walk.filter_entry(|entry| entry.file_type().is_dir() && entry.file_name() != ".git").flatten()
    };
    // A build folder may stand beside the checkout.
    let beside = scratch.root().parent().map(Path::to_owned);
    let folders = near(scratch.here()).chain(beside.into_iter().flat_map(near)).map(|entry| entry.path().to_owned());
    let mut found: Vec<_> = folders.filter_map(|folder| Some((folder.clone(), Generator::of(&folder)?))).collect();
    found.sort_by_cached_key(|(folder, _)| (folder.components().count(), folder.clone()));
    found.dedup();
    found
}

/// The user's build folders that the command names, as it names them, or else the one in which it starts.
pub fn named<'w>(words: &'w [String], scratch: &Scratch) -> Vec<(&'w str, Generator)> {
    let generator_of = |path: &'w str| Some((path, Generator::of(&scratch.here_in_original().join(path))?));
    let named: Vec<_> = paths_in(words).filter(|path| Path::new(path).is_relative()).filter_map(generator_of).collect();
    if named.is_empty() { Vec::from_iter(generator_of(".")) } else { named }
}

pub fn take_settings(words: &[String], scratch: &Scratch) -> Result<()> {
    for (path, generator) in named(words, scratch) {
        let (original, copy) = (scratch.here_in_original().join(path).canonicalize()?, scratch.here().join(path));
        // From anywhere else the path could lead out of our temporary folder.
        let is_inside = !path.contains("..") && original.starts_with(&scratch.original);
        let Some(file) = generator.settings_file().filter(|_| is_inside) else { continue };
        fs::create_dir_all(&copy)?;
        fs::write(copy.join(file), for_copy(&fs::read_to_string(original.join(file))?, &original, scratch)?)?;
    }
    Ok(())
}

/// A file that git ignores and that the build does not make, such as a compiler, is used where it is.
fn for_copy(settings: &str, build_folder: &Path, scratch: &Scratch) -> Result<String> {
    let path = Regex::new(&format!(r#"(?m){}(/[^;\s"]*|$)"#, regex::escape(&scratch.original.to_string_lossy())))?;
    let moved = |found: &Captures| {
        let (original, copy) = (Path::new(&found[0]), format!("{}{}", scratch.root().display(), &found[1]));
        let stays = original.is_file() && !original.starts_with(build_folder) && !Path::new(&copy).exists();
        if stays { found[0].to_owned() } else { copy }
    };
    Ok(path.replace_all(settings, moved).into_owned())
}
