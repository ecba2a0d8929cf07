//! Turns the command line's inputs into files, URLs and standard input.

use super::{Outcomes, Unpacker, buildbot, paste};
use anyhow::{Context, anyhow};
use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

pub const STDIN_NAME: &str = "<stdin>";

pub enum Source {
    Stdin,
    File(PathBuf),
    Url(String),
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
            _ if input.is_dir() => sources.extend(walk(input, notice)),
            _ => sources.push(Source::File(input.clone())),
        }
    }
    sources
}

fn walk(folder: &Path, notice: &mut dyn FnMut(String)) -> Vec<Source> {
    let root = folder.canonicalize().unwrap_or_default();
    let mut sources = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| entry.file_name() != ".git")
    {
        match entry {
            Err(error) => sources.push(Source::Unreadable(error.to_string())),
            Ok(entry) if entry.file_type().is_dir() || entry.depth() == 0 => {}
            Ok(entry) if entry.path().canonicalize().is_ok_and(|real| real.is_file() && real.starts_with(&root)) => {
                sources.push(Source::File(entry.into_path()))
            }
            Ok(entry) => {
                notice(format!("{}: skipped, since it is not a regular file in this folder", entry.path().display()))
            }
        }
    }
    if sources.is_empty() {
        sources.push(Source::Unreadable(format!("{}: the folder holds no files", folder.display())));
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
    pub fn open(&self) -> anyhow::Result<Box<dyn io::Read>> {
        Ok(match self {
            Self::Stdin if io::stdin().is_terminal() => Box::new(io::Cursor::new(paste::read().context(STDIN_NAME)?)),
            Self::Stdin => Box::new(io::stdin()),
            Self::File(path) => Box::new(File::open(path).with_context(|| self.name())?),
            Self::Url(url) => return Err(anyhow!("{url}: a URL has no bytes to copy")),
            Self::Unreadable(problem) => return Err(anyhow!("{problem}")),
        })
    }

    pub fn diagnose(&self, diagnose: super::Diagnose) -> Outcomes {
        match self {
            Self::Url(url) => {
                vec![buildbot::Build::at(url).and_then(|build| diagnose(build.log()?)).with_context(|| self.name())]
            }
            _ => self
                .open()
                .map_or_else(|error| vec![Err(error)], |bytes| Unpacker::new(diagnose).unpack(&self.name(), bytes)),
        }
    }
}
