//! A link is an input. Each CI service has one file, which turns its URLs into [`Job`]s.

mod buildbot;
mod http;

use super::Log;
use crate::model::{Build, ListedCommit, Verdict};
use anyhow::{Result, bail};

/// The address of a run, a job, a pull request, a builder or a master.
#[derive(Clone, Copy)]
pub struct Link<'u> {
    pub url: &'u str,
    /// A host that only a log names gets no credentials.
    #[expect(dead_code)]
    pub is_from_user: bool,
}

/// One run of one job. Making one downloads no log.
pub trait Job: Send + Sync {
    /// Its page, which is the report's `input`.
    fn url(&self) -> String;

    /// What the service knows of it, with the text of what failed. A job that passed needs no text.
    fn log(&self) -> Result<Log<'static>>;

    /// Finished runs of the same job on the same branch before this one, the newest first. `own` is its own build.
    fn earlier(&self, own: &Build, most: usize) -> Result<Vec<Box<dyn Job>>>;

    /// Its last run from before the change that `own` tests: for a pull request, on the target branch.
    fn baseline(&self, own: &Build) -> Result<Option<(Box<dyn Job>, Verdict)>>;

    /// The diff of its pull request, if it has one.
    fn diff(&self) -> Result<Option<String>> {
        Ok(None)
    }

    /// The commits that `own` has beyond an earlier run, the oldest first, for a service whose logs do not list them.
    fn commits_since(&self, _earlier: &Build, _own: &Build) -> Result<Vec<ListedCommit>> {
        Ok(Vec::new())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// The jobs that failed and were not forgiven. If there are none, one job that stands for the whole.
    Failures,
    /// For `--history`: recent runs of each job, failed or not.
    RecentRuns,
}

/// How many runs of one job `--history` asks for.
pub const RECENT_RUNS: usize = 20;

pub fn jobs_at(link: Link, wanted: Wanted) -> Result<Vec<Box<dyn Job>>> {
    if buildbot::claims(link.url) {
        return buildbot::jobs_at(link, wanted);
    }
    bail!("not the URL of a Buildbot build, which ends in #/builders/ID/builds/NUMBER")
}
