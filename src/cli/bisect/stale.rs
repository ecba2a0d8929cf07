//! Removes what one commit's build has left, where the build tool would wrongly keep it for the next.

use super::build_folders;
use super::repository::is_machine_code;
use super::scratch::Scratch;
use crate::explain::Generator;
use crate::support::git::output;
use crate::support::text::{extension, is_source};
use anyhow::Result;
use std::fs;
use std::path::Path;
use std::time::SystemTime;

/// Returns whether it has removed a setting.
pub fn remove(scratch: &Scratch, from: &str, to: &str) -> Result<bool> {
    let diff = |options: &[&str], paths: &[&str]| {
        output(scratch.repository.git().args(["diff-tree", "-r"]).args(options).args([from, to, "--"]).args(paths))
    };
    let changed = diff(&["-z", "--name-only"], &[])?;
    let is_seen_by_make = |path: &str| is_source(path) || matches!(extension(path), "md" | "rst");
    if !changed.split_terminator('\0').all(is_seen_by_make) {
        remove_products_of_make(scratch)?;
    }
    let edits = diff(&["--unified=0"], &["*CMakeLists.txt", "*.cmake"])?;
    let mut has_removed = false;
    // A generator is not run again for a file that it only looked for, or only read.
    let must_generate = scratch.generates_always || !diff(&["--name-only", "--diff-filter=AD"], &[])?.is_empty();
    for (folder, generator) in build_folders::in_copy(scratch) {
        if let Some(trigger) =
            generator.trigger().map(|file| folder.join(file)).filter(|file| must_generate && file.exists())
        {
            fs::File::options().write(true).open(trigger)?.set_modified(SystemTime::now())?;
        }
        has_removed |= forget_defaults(&folder, generator, &edits)?;
    }
    Ok(has_removed)
}

/// A makefile seldom knows all headers, and never its own flags.
pub fn remove_products_of_make(scratch: &Scratch) -> Result<()> {
    let keeps_itself_fresh = |folder: &Path| {
        // cargo marks its folder as a cache, and Python's environments have a file of their own.
        let marks = ["build.ninja", "CACHEDIR.TAG", "pyvenv.cfg", "node_modules"];
        Generator::of(folder).is_some_and(Generator::tracks_all_inputs)
            || marks.iter().any(|mark| folder.join(mark).exists())
    };
    let tracked = output(scratch.repository.git().args(["ls-files", "-z", "--recurse-submodules"]))?;
    let tracked: std::collections::HashSet<&Path> = tracked.split('\0').map(Path::new).collect();
    let walk = walkdir::WalkDir::new(scratch.root()).into_iter();
    let walk = walk.filter_entry(|entry| {
        entry.file_name() != ".git" && !(entry.file_type().is_dir() && keeps_itself_fresh(entry.path()))
    });
    for entry in walk.flatten().filter(|entry| entry.file_type().is_file()) {
        if !tracked.contains(entry.relative_path()) && is_machine_code(entry.path()) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

/// A generator keeps the first default that it saw for a setting, so a commit that changes one would change nothing.
fn forget_defaults(folder: &Path, generator: Generator, diff: &str) -> Result<bool> {
    let edited = diff.lines().filter_map(|line| line.strip_prefix(['+', '-']));
    let names: Vec<&str> = edited.filter_map(|line| generator.setting_declared_in(line)).collect();
    let Some(file) = generator.settings_file().filter(|_| !names.is_empty()) else { return Ok(false) };
    let settings = fs::read_to_string(folder.join(file))?;
    fs::write(folder.join(file), generator.without_settings(&settings, &names))?;
    Ok(true)
}
