//! What GitHub, GitLab, Azure Pipelines and Buildkite share: runs that have named jobs, on a branch or for a pull request.

mod choice;
mod job;
mod outside;

pub use choice::jobs_of;

use super::http::Client;
use crate::input::Log;
use crate::model::{Build, ListedCommit, Step, Unread, Verdict};
use anyhow::Result;

pub trait Forge: Send + Sync {
    fn client(&self) -> &Client;

    /// Those of the runs that it triggered too. Of a job that was retried, `Attempts::Last` gives one.
    fn jobs(&self, run: &Run, attempts: Attempts) -> Result<Vec<JobRecord>>;

    /// The latest runs of the same workflow on a branch that began no later than `run`, in any order.
    fn runs_until(&self, run: &Run, branch: &str) -> Result<Vec<Run>>;

    /// Adds the job's text to its log.
    fn add_text(&self, job: &JobRecord, log: &mut Log) -> Result<()>;

    /// The branch that a run's pull request is to be merged into.
    fn target_branch(&self, run: &Run) -> Result<Option<String>> {
        Ok(run.build.base_branch.clone().filter(|branch| !branch.is_empty()))
    }

    /// `None` for a service that only builds what another one holds.
    fn repository(&self) -> Option<&dyn Repository> {
        None
    }
}

pub trait Repository {
    /// Of the run's pull request, as it was then.
    fn review_diff(&self, run: &Run) -> Result<Option<String>>;

    fn diff_between(&self, from: &str, to: &str) -> Result<String>;

    /// The oldest first, without their files.
    fn commits_between(&self, from: &str, to: &str) -> Result<Vec<ListedCommit>>;

    fn files_of(&self, revision: &str) -> Result<Vec<String>>;

    /// What other services say of a branch's newest commit.
    fn checks_of(&self, branch: &str) -> Result<Vec<Check>>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Attempts {
    Last,
    All,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Passed,
    Failed,
    /// It failed, and was allowed to.
    Forgiven,
    Cancelled,
    Skipped,
    Running,
    /// Someone has to allow it to start, or to act on it.
    Unapproved,
    /// A run that has gone as far as it goes by itself. It is judged by its jobs.
    Paused,
}

/// A workflow's run, or a pipeline.
#[derive(Clone)]
pub struct Run {
    /// Later runs have higher ones.
    pub id: u64,
    pub url: String,
    pub state: State,
    pub build: Build,
    /// The service's own.
    pub record: serde_json::Value,
    /// We are one of its jobs, so it cannot have ended.
    pub is_ours: bool,
}

impl Run {
    /// It stands for a commit that only other services have checked.
    fn of(build: Build) -> Self {
        Self { id: 0, url: String::new(), state: State::Failed, build, record: serde_json::Value::Null, is_ours: false }
    }
}

#[derive(Clone)]
pub struct JobRecord {
    pub name: String,
    pub url: String,
    pub state: State,
    pub started: Option<String>,
    pub worker: Option<String>,
    pub steps: Vec<Step>,
    /// The service's own.
    pub record: serde_json::Value,
}

/// What a program outside the service's own runs says of a commit.
pub struct Check {
    pub name: String,
    pub url: String,
    pub state: State,
    pub summary: Option<String>,
}

/// All that decides how a run, a commit, a pull request or a branch stands.
#[derive(Default)]
pub struct Standing {
    /// One run, or the latest of each workflow.
    pub runs: Vec<Run>,
    pub checks: Vec<Check>,
    /// The commit that the checks are of, and its pull request.
    pub build: Build,
    /// Lists that could not be read, or not to their end.
    pub unread: Vec<Unread>,
}

impl From<Vec<Run>> for Standing {
    fn from(runs: Vec<Run>) -> Self {
        Self { runs, ..Self::default() }
    }
}

/// What a link names.
#[expect(clippy::large_enum_variant, reason = "there is one for each link")]
pub enum Subject {
    Whole(Standing),
    Job(Box<Run>, Box<JobRecord>),
}

impl State {
    fn verdict(self) -> Verdict {
        match self {
            Self::Passed => Verdict::Passed,
            Self::Failed | Self::Forgiven | Self::Cancelled => Verdict::Failed,
            Self::Skipped | Self::Running | Self::Unapproved | Self::Paused => Verdict::Unknown,
        }
    }

    /// It ran to a result.
    pub fn is_decided(self) -> bool {
        matches!(self, Self::Passed | Self::Failed | Self::Paused)
    }
}
