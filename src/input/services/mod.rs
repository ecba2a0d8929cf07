//! A link is an input. Each CI service has one file or folder, which turns its URLs into [`Job`]s.

mod azure;
mod buildbot;
mod buildkite;
mod forge;
mod github;
mod gitlab;
mod http;
mod jenkins;
mod raw;
mod records;
pub mod remote;

pub use github::comment;

use super::{Log, LogVerdict};
use crate::model::{Build, ListedCommit, Unread, Verdict};
use anyhow::Result;
use std::io::Read;
use std::time::Duration;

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
    /// For `checks`: the failures, also those of other services that report here, and what still runs.
    Checks,
}

/// What a link leads to.
#[derive(Default)]
pub struct Found {
    pub jobs: Vec<Box<dyn Job>>,
    /// What was left out, and why.
    pub warnings: Vec<String>,
    /// What belongs to the link and has no result that we could read. While there is one, the link has not passed.
    pub unread: Vec<Unread>,
    pub progress: Progress,
}

/// For [`Wanted::Checks`].
#[derive(Default)]
pub struct Progress {
    /// The commit that is checked.
    pub revision: Option<String>,
    pub has_failure: bool,
    /// No run or check has been started yet.
    pub is_empty: bool,
    /// The names of the jobs and checks that have not ended.
    pub running: Vec<String>,
    /// How long the service's limits ask to wait before the same questions are put again.
    pub pause: Duration,
}

/// What a URL leads to.
pub enum Linked {
    Jobs(Found),
    File(Box<dyn Read>),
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

struct Service {
    claims: fn(&str) -> bool,
    jobs_at: fn(ServiceLink, Wanted) -> Result<Found>,
}

const SERVICES: &[Service] = &[
    Service { claims: buildbot::claims, jobs_at: buildbot::jobs_at },
    Service { claims: azure::claims, jobs_at: azure::jobs_at },
    Service { claims: buildkite::claims, jobs_at: buildkite::jobs_at },
    Service { claims: gitlab::claims, jobs_at: gitlab::jobs_at },
    Service { claims: github::claims, jobs_at: github::jobs_at },
    Service { claims: jenkins::claims, jobs_at: jenkins::jobs_at },
];

fn service_of(url: &str) -> Option<&'static Service> {
    SERVICES.iter().find(|service| (service.claims)(url))
}

pub fn jobs_at(link: ServiceLink, wanted: Wanted) -> Result<Found> {
    // A master's address may have any form.
    service_of(link.url).map_or(buildbot::jobs_at as fn(_, _) -> _, |service| service.jobs_at)(link, wanted)
}

/// For a URL that the user gave.
pub fn open(url: &str, wanted: Wanted) -> Result<Linked> {
    let link = ServiceLink { url, is_from_user: true };
    if raw::names_a_file(url) {
        return raw::open(link).map(Linked::File);
    }
    if service_of(url).is_some() {
        return jobs_at(link, wanted).map(Linked::Jobs);
    }
    match raw::open(link) {
        Ok(file) => Ok(Linked::File(file)),
        Err(error) if error.is::<http::Unreachable>() => Err(error),
        Err(error) => buildbot::jobs_at(link, wanted)
            .map(Linked::Jobs)
            .map_err(|of_master| if of_master.is::<buildbot::NoMaster>() { error } else { of_master }),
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
