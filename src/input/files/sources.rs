//! Turns the command line's inputs into files, URLs and standard input.

use super::paste;
use super::unpack::{unpack, why_no_log};
use crate::input::Visitor;
use crate::model::STDIN_NAME;
use anyhow::{Context, Result, anyhow};
use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// What only such a tree has at its top. A folder of a job's artifacts often holds `CMakeCache.txt` beside its logs.
const BUILD_TREE_FILES: &[&str] = &["build.ninja", "cmake_install.cmake", "config.status"];
/// The most telling first.
pub const SOURCE_TREE_FILES: &[&str] = &[
    "CMakeLists.txt", "meson.build", "BUILD.gn", "MODULE.bazel", "configure.ac", "Cargo.toml", "go.mod",
    "package.json", "pyproject.toml", "pom.xml", "build.gradle", "Makefile",
];

/// One input, not yet opened.
pub enum Source {
    Stdin,
    File(PathBuf),
    Url(String),
    /// What went wrong while listing a folder. It keeps its place, so that errors come in order.
    Unreadable(String),
}

/// Lists folders in the order of their names. `notice` hears of each entry that is passed over.
pub fn expand(inputs: &[PathBuf], notice: &mut dyn FnMut(String)) -> Vec<Source> {
    let mut sources = Vec::new();
    for input in inputs {
        match input.to_str() {
            Some("-") => sources.push(Source::Stdin),
            Some(url) if url.starts_with("http://") || url.starts_with("https://") => {
                sources.push(Source::Url(url.to_owned()))
            }
            _ if let Some(advice) = advice_on_tree(input) => sources.push(Source::Unreadable(advice)),
            _ if input.is_dir() => sources.extend(walk(input, notice)),
            // A shell's pattern catches as much as a folder holds. A pipe must not be read twice.
            _ if inputs.len() > 1 && input.is_file() => sources.extend(file_unless_no_log(input.clone(), notice)),
            _ => sources.push(Source::File(input.clone())),
        }
    }
    if sources.is_empty() && !inputs.is_empty() {
        sources.push(Source::Unreadable(format!("{}: none of the inputs is a log", inputs[0].display())));
    }
    sources
}

/// Nearly all of a source or build tree's text would be taken for logs.
fn advice_on_tree(folder: &Path) -> Option<String> {
    let has_any = |names: &[&str]| names.iter().any(|name| folder.join(name).is_file());
    let (what, option) = if has_any(BUILD_TREE_FILES) {
        ("a build tree", "--build-dir")
    } else if has_any(SOURCE_TREE_FILES) {
        ("a source tree", "--source")
    } else {
        return None;
    };
    Some(format!(
        "{}: it is {what}, not a folder of logs; name the logs and give the tree as {option}, \
        or build with: buildtriage run -- COMMAND",
        folder.display()
    ))
}

fn file_unless_no_log(path: PathBuf, notice: &mut dyn FnMut(String)) -> Option<Source> {
    let Some(reason) = why_no_log(&path) else { return Some(Source::File(path)) };
    notice(format!("{}: skipped, since {reason}", path.display()));
    None
}

/// A link is followed only to a regular file within the folder.
fn walk(folder: &Path, notice: &mut dyn FnMut(String)) -> Vec<Source> {
    let root = folder.canonicalize().unwrap_or_default();
    let mut sources = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| entry.file_name() != ".git")
    {
        match entry {
            Err(error) => {
                let reason = error.io_error().map_or_else(|| error.to_string(), io::Error::to_string);
                sources.push(Source::Unreadable(format!("{}: {reason}", error.path().unwrap_or(folder).display())))
            }
            Ok(entry) if entry.file_type().is_dir() || entry.depth() == 0 => {}
            Ok(entry) => match entry.path().canonicalize() {
                Ok(real) if real.is_file() && real.starts_with(&root) => {
                    sources.extend(file_unless_no_log(entry.into_path(), notice))
                }
                Ok(_) => notice(format!(
                    "{}: skipped, since it is not a regular file in this folder",
                    entry.path().display()
                )),
                Err(error) => sources.push(Source::Unreadable(format!("{}: {error}", entry.path().display()))),
            },
        }
    }
    if sources.is_empty() {
        sources.push(Source::Unreadable(format!("{}: the folder holds no logs", folder.display())));
    }
    sources
}

impl Source {
    pub fn name(&self) -> String {
        match self {
            Self::Stdin => STDIN_NAME.to_owned(),
            Self::File(path) => path.display().to_string(),
            Self::Url(text) | Self::Unreadable(text) => text.clone(),
        }
    }

    /// The raw bytes of a file or of standard input.
    pub fn open(&self) -> Result<Box<dyn io::Read>> {
        Ok(match self {
            Self::Stdin if io::stdin().is_terminal() => Box::new(io::Cursor::new(paste::read().context(STDIN_NAME)?)),
            Self::Stdin => Box::new(io::stdin()),
            Self::File(path) => Box::new(File::open(path).with_context(|| self.name())?),
            Self::Url(url) => return Err(anyhow!("{url}: a URL has no bytes to copy")),
            Self::Unreadable(problem) => return Err(anyhow!("{problem}")),
        })
    }

    /// Shows the visitor every log of a file or of standard input. Returns a result for each, in order.
    pub fn visit<V: Visitor>(&self, visitor: &V) -> Vec<Result<V::Output>> {
        match self.open() {
            Ok(bytes) => unpack(&self.name(), bytes, visitor),
            Err(error) => vec![Err(error)],
        }
    }
}
