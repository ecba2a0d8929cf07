//! A link is an input. Each CI service has one file or folder, which turns its URLs into [`Job`]s.

mod buildbot;
mod forge;
mod github;
mod gitlab;
mod http;
mod jenkins;
mod records;

pub use github::comment;

use super::{Log, LogVerdict};
use crate::model::{Build, ListedCommit, Unread, Verdict};
use anyhow::Result;

/// How many runs of one job `--history` asks for.
const RECENT_RUNS: usize = 20;
/// How deep builds that trigger builds are followed.
const MOST_NESTING: usize = 4;

const NO_FAILURE_YET: &str = "it is still running, and nothing has failed so far; try again when it has ended";
const FAILURES_SO_FAR: &str = "the build is still running; these are its failures so far";

/// The address of a run, a job, a pull request, a builder or a master.
#[derive(Clone, Copy)]
pub struct ServiceLink<'u> {
    pub url: &'u str,
    /// A host that only a log names gets no credentials.
    pub is_from_user: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// The jobs that failed and were not forgiven. If there are none, one job that stands for the whole.
    Failures,
    /// For `--history`: recent runs of each job, failed or not.
    RecentRuns,
}

/// What a link leads to.
#[derive(Default)]
pub struct Found {
    pub jobs: Vec<Box<dyn Job>>,
    /// What was left out, and why.
    pub warnings: Vec<String>,
    /// What belongs to the link and has no result that we could read. While there is one, the link has not passed.
    pub unread: Vec<Unread>,
}

/// One run of one job. Making one downloads no log.
pub trait Job: Send + Sync {
    /// Its page, which is the report's `input`.
    fn url(&self) -> String;

    /// What the service knows of it, with the text of what failed. A job that passed needs no text.
    fn log(&self) -> Result<Log<'static>>;

    /// Finished runs of the same job on the same branch before this one, the newest first. `own` is its own build.
    fn earlier(&self, _own: &Build, _most: usize) -> Result<Vec<Box<dyn Job>>> {
        Ok(Vec::new())
    }

    /// Its last run from before the change that `own` tests: for a pull request, on the target branch.
    fn baseline(&self, _own: &Build) -> Result<Option<(Box<dyn Job>, Verdict)>> {
        Ok(None)
    }

    /// The diff of its pull request or its push.
    fn diff(&self) -> Result<Option<String>> {
        Ok(None)
    }

    /// The commits that `own` has beyond an earlier run, the oldest first, for a service whose logs do not list them.
    fn commits_since(&self, _earlier: &Build, _own: &Build) -> Result<Vec<ListedCommit>> {
        Ok(Vec::new())
    }
}

pub fn jobs_at(link: ServiceLink, wanted: Wanted) -> Result<Found> {
    if buildbot::claims(link.url) {
        buildbot::jobs_at(link, wanted)
    } else if gitlab::claims(link.url) {
        gitlab::jobs_at(link, wanted)
    } else if github::claims(link.url) {
        github::jobs_at(link, wanted)
    } else if jenkins::claims(link.url) {
        jenkins::jobs_at(link, wanted)
    } else {
        // A master's address may have any form.
        buildbot::jobs_at(link, wanted)
    }
}

impl Found {
    fn add(&mut self, job: impl Job + 'static) {
        self.jobs.push(Box::new(job));
    }
}

fn unread(input: &str, reason: impl Into<String>) -> Unread {
    Unread { input: input.to_owned(), reason: reason.into() }
}

/// A run, a check or a master of which there is only a verdict to give.
#[derive(Default)]
struct Outcome {
    url: String,
    verdict: Verdict,
    build: Build,
    unread: Vec<Unread>,
}

impl Job for Outcome {
    fn url(&self) -> String {
        self.url.clone()
    }

    fn log(&self) -> Result<Log<'static>> {
        Ok(Log { unread: self.unread.clone(), ..stated(self.url(), self.verdict, self.build.clone()) })
    }
}

/// A log that has no text yet.
fn stated(url: String, verdict: Verdict, build: Build) -> Log<'static> {
    let build = Build { url: Some(url.clone()), ..build };
    Log { name: url, verdict: LogVerdict::Stated(verdict), build, ..Log::default() }
}
