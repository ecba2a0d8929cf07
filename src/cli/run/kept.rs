//! The last run of each checkout, in the user's cache.
//!
//! Each run has a folder of its own, which counts once its record is there. So two runs at once never mix.

use super::Facts;
use crate::cli::args::Flags;
use crate::cli::cache;
use crate::cli::detect::project;
use crate::model::Report;
use crate::redact::Redactor;
use crate::support::environment::variable;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

const LOG_BYTES: usize = 64 << 20;
const CHECKOUTS: usize = 20;
const LOG: &str = "build.log";
const RECORD: &str = "run.json";
/// In place of a log that is past the limit.
const REPORT: &str = "report.json";
/// Its run holds a lock on it while it lasts.
const LOCK: &str = "lock";

/// All that `last` needs beside the log. Paths start in `folder`.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub facts: Facts,
    pub folder: PathBuf,
    pub source: Option<PathBuf>,
    pub build_dir: Option<PathBuf>,
    pub since: Option<String>,
    pub diff: Option<PathBuf>,
    pub baseline: Vec<PathBuf>,
    pub rules: Option<PathBuf>,
    pub name: Option<String>,
    pub no_detect: bool,
    /// Those of the run's environment that the log or the command holds anyway.
    pub secrets: Vec<String>,
}

impl Record {
    pub fn of(facts: Facts, flags: &Flags) -> Self {
        let Flags { source, build_dir, since, diff, baseline, rules, name, no_detect, .. } = flags.clone();
        let folder = std::env::current_dir().unwrap_or_default();
        Self { facts, folder, source, build_dir, since, diff, baseline, rules, name, no_detect, secrets: Vec::new() }
    }
}

pub struct KeptRun {
    folder: PathBuf,
    /// `None` once it has passed the limit, or could not be written.
    log: Option<File>,
    bytes: usize,
    _lock: File,
}

/// Its name is the same from any folder of the checkout.
fn name_of_checkout() -> Result<String> {
    let root = project::root_above(Path::new(".")).map_or_else(std::env::current_dir, Ok)?;
    Ok(format!("{:016x}", xxhash_rust::xxh3::xxh3_64(root.as_os_str().as_encoded_bytes())))
}

impl KeptRun {
    /// `None` in CI, where nobody comes back, and where the cache may be shared.
    pub fn begin() -> Result<Option<Self>> {
        if variable("CI").is_some() {
            return Ok(None);
        }
        let runs = cache::folder(&format!("runs/{}", name_of_checkout()?))?;
        let folder = cache::private_folder(&runs, "")?.keep();
        // It is locked before it has its name, so that no other run takes this one for dead.
        let lock = tempfile::NamedTempFile::new_in(&folder)?;
        lock.as_file().lock()?;
        let lock = lock.persist(folder.join(LOCK))?;
        cache::keep_newest(&cache::folder("runs")?, CHECKOUTS);
        Ok(Some(Self { log: Some(cache::private_file(&folder.join(LOG))?), folder, bytes: 0, _lock: lock }))
    }

    pub fn add(&mut self, bytes: &[u8]) {
        self.bytes = self.bytes.saturating_add(bytes.len());
        if let Some(log) = &mut self.log
            && (self.bytes > LOG_BYTES || log.write_all(bytes).is_err())
        {
            self.log = None;
            // A part of a log could show another cause than the whole.
            let _ = fs::remove_file(self.folder.join(LOG));
        }
    }

    /// Makes this the last run, and returns the path of its log if that is kept.
    pub fn finish(&mut self, mut record: Record, report: &Report) -> Result<Option<String>> {
        // First, so that `last` gives no earlier run if this one cannot be written.
        for other in self.folder.parent().context("no folder")?.read_dir()?.flatten().map(|entry| entry.path()) {
            let has_ended = File::open(other.join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok());
            if other != self.folder && has_ended {
                // Another run may be removing it too.
                let _ = fs::remove_dir_all(other);
            }
        }
        let (redactor, command) = (Redactor::of_this_process(), record.facts.command.join(" "));
        record.secrets = redactor.known_in(command.as_bytes())?;
        if self.log.is_some() {
            record.secrets.extend(redactor.known_in(File::open(self.folder.join(LOG))?)?);
        } else {
            let text = serde_json::to_vec(&redactor.report(report.clone())?)?;
            cache::private_file(&self.folder.join(REPORT))?.write_all(&text)?;
        }
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(&serde_json::to_vec(&record)?)?;
        file.persist(self.folder.join(RECORD))?;
        Ok(self.log.as_ref().map(|_| self.folder.join(LOG).display().to_string()))
    }
}

pub enum Kept {
    Log(PathBuf),
    /// The log was too long.
    Report(Box<Report>),
}

/// Of this checkout: the one that ended last.
pub fn last() -> Result<(Record, Kept)> {
    let runs = cache::path("runs")?.join(name_of_checkout()?);
    let folders = runs.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let newest =
        folders.filter_map(|folder| Some((folder.join(RECORD).metadata().ok()?.modified().ok()?, folder))).max();
    ensure!(
        newest.is_some() || variable("CI").is_none(),
        "`run` keeps no log while CI is set; give it --output log=FILE"
    );
    let (_, folder) = newest.context("this checkout has no run yet; start one with: buildtriage run -- COMMAND")?;
    let stale = "the last run was kept by another release of buildtriage; run it again";
    let record = serde_json::from_slice(&fs::read(folder.join(RECORD))?).context(stale)?;
    if folder.join(LOG).exists() {
        return Ok((record, Kept::Log(folder.join(LOG))));
    }
    Ok((record, Kept::Report(serde_json::from_slice(&fs::read(folder.join(REPORT))?).context(stale)?)))
}
