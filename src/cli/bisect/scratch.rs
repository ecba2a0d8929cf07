//! The scratch copy in which the command runs. It is deleted when it is dropped.

use super::repository::Repository;
use super::stale;
use crate::cli::cache::private_folder;
use crate::model::Report;
use crate::support::git::output;
use anyhow::{Context, Result};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub struct Scratch {
    pub repository: Repository,
    pub original: PathBuf,
    /// The failure is the generator's, so that must run on each commit.
    pub generates_always: bool,
    /// Where the user stands, from the checkout's root.
    start: PathBuf,
    revision: Option<String>,
    _folder: TempDir,
}

impl Scratch {
    pub fn of(original: &Path) -> Result<Self> {
        let folder = private_folder(&std::env::temp_dir(), "buildtriage-bisect-")?;
        // One level down, so that a build folder beside the checkout is ours too.
        let root = folder.path().canonicalize()?.join(original.file_name().unwrap_or("checkout".as_ref()));
        let here = Path::new(".").canonicalize()?;
        Ok(Self {
            repository: Repository::copy(original, &root, &root.join(".git")).context("cannot copy the checkout")?,
            original: original.to_owned(),
            start: here.strip_prefix(original).unwrap_or(Path::new("")).to_owned(),
            generates_always: false,
            revision: None,
            _folder: folder,
        })
    }

    pub fn root(&self) -> &Path {
        &self.repository.root
    }

    /// Where the command starts.
    pub fn here(&self) -> PathBuf {
        self.root().join(&self.start)
    }

    pub fn here_in_original(&self) -> PathBuf {
        self.original.join(&self.start)
    }

    /// Returns whether a setting of the build was forgotten, which the user's whole command must then give again.
    pub fn move_to(&mut self, revision: &str) -> Result<bool> {
        let mut has_forgotten = false;
        match self.revision.replace(revision.to_owned()) {
            Some(former) if former == revision => return Ok(false),
            Some(former) => has_forgotten = stale::remove(self, &former, revision)?,
            None => {}
        }
        self.repository.check_out(revision)?;
        fs::create_dir_all(self.here())?;
        Ok(has_forgotten)
    }

    /// This comes last, since the copy is then at no revision.
    pub fn patch(&mut self, revision: &str, patch: &Path) -> Result<()> {
        self.move_to(revision)?;
        stale::remove_products_of_make(self)?;
        output(self.repository.git().arg("apply").arg(patch)).map(drop)
    }

    /// The report with the checkout's paths in place of the copy's, which will be gone.
    pub fn as_of_original(&self, report: &Report) -> Result<Report> {
        let mut json = serde_json::to_value(report)?;
        replace_in(&mut json, &self.root().to_string_lossy(), &self.original.to_string_lossy());
        Ok(serde_json::from_value(json)?)
    }
}

fn replace_in(json: &mut Value, old: &str, new: &str) {
    match json {
        Value::String(text) => *text = text.replace(old, new),
        Value::Array(items) => items.iter_mut().for_each(|item| replace_in(item, old, new)),
        Value::Object(fields) => fields.values_mut().for_each(|field| replace_in(field, old, new)),
        _ => {}
    }
}
