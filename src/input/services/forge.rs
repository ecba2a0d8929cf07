//! What GitHub and GitLab share: runs that have named jobs, on a branch or for a pull request.

use super::{FAILURES_SO_FAR, Found, Job, NO_FAILURE_YET, Outcome, RECENT_RUNS, Wanted, http, stated};
use crate::input::Log;
use crate::model::{Build, ListedCommit, Step, Verdict};
use crate::order::OrderBy;
use crate::text::{counted, listed};
use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use std::collections::HashSet;
use std::sync::Arc;

/// How far back to look for a run in which a job was not skipped.
const RUNS_SEARCHED: usize = 10;
/// Each commit's files cost a request, so only the newest get them.
const COMMITS_WITH_FILES: usize = 30;
const NAMES_LISTED: usize = 3;

pub trait Forge: Send + Sync {
    /// Those of the runs that it triggered too. Of a job that was retried, `Attempts::Last` gives one.
    fn jobs(&self, run: &Run, attempts: Attempts) -> Result<Vec<JobRecord>>;

    /// The latest runs of the same workflow on a branch that began no later than `run`, in any order.
    fn runs_until(&self, run: &Run, branch: &str) -> Result<Vec<Run>>;

    /// Adds the job's text to its log.
    fn add_text(&self, job: &JobRecord, log: &mut Log) -> Result<()>;

    /// The branch that a run's pull request is to be merged into.
    fn target_branch(&self, run: &Run) -> Result<Option<String>>;

    /// Of the run's pull request, as it was then.
    fn review_diff(&self, run: &Run) -> Result<Option<String>>;

    fn diff_between(&self, from: &str, to: &str) -> Result<String>;

    /// The oldest first, without their files.
    fn commits_between(&self, from: &str, to: &str) -> Result<Vec<ListedCommit>>;

    fn files_of(&self, revision: &str) -> Result<Vec<String>>;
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

/// What a link names.
pub enum Subject {
    /// One run, or the latest of each workflow.
    Runs(Vec<Run>),
    Job(Box<Run>, Box<JobRecord>),
}

impl State {
    fn verdict(self) -> Verdict {
        match self {
            Self::Passed => Verdict::Passed,
            Self::Failed | Self::Forgiven | Self::Cancelled => Verdict::Failed,
            Self::Skipped | Self::Running => Verdict::Unknown,
        }
    }

    /// It ran to a result.
    pub fn is_decided(self) -> bool {
        matches!(self, Self::Passed | Self::Failed)
    }
}

pub fn jobs_of(forge: Arc<dyn Forge>, subject: Subject, url: &str, wanted: Wanted) -> Result<Found> {
    match (subject, wanted) {
        (Subject::Runs(runs), _) if runs.is_empty() => bail!("it has no runs"),
        (Subject::Runs(runs), Wanted::Failures) => failures(&forge, &runs, url),
        (Subject::Runs(runs), Wanted::RecentRuns) => recent_runs(&forge, &runs, None),
        (Subject::Job(run, job), Wanted::RecentRuns) => recent_runs(&forge, &[*run], Some(&job.name)),
        (Subject::Job(_, job), Wanted::Failures) if job.state == State::Running => {
            bail!("the job is still running; try again when it has ended")
        }
        (Subject::Job(run, job), Wanted::Failures) => {
            let mut found = Found::default();
            if job.state == State::Forgiven {
                found.warnings.push("this job is allowed to fail".to_owned());
            }
            found.add(ForgeJob::known(&forge, &Arc::new(*run), *job));
            Ok(found)
        }
    }
}

fn failures(forge: &Arc<dyn Forge>, runs: &[Run], url: &str) -> Result<Found> {
    let mut found = Found::default();
    let mut cancelled = Vec::new();
    let mut is_running = false;
    for run in runs.iter().filter(|run| run.state != State::Passed) {
        let run = Arc::new(run.clone());
        let jobs = forge.jobs(&run, Attempts::Last)?;
        if run.state == State::Failed && jobs.iter().all(|job| job.state.verdict() != Verdict::Failed) {
            found.warnings.push(format!("{} failed without a failed job; its page says why", run.url));
            found.add(Outcome { url: run.url.clone(), verdict: Verdict::Failed, build: run.build.clone() });
        }
        is_running |= run.state == State::Running && !(run.is_ours && is_only_ours_left(&jobs));
        for job in jobs {
            match job.state {
                State::Failed => found.add(ForgeJob::known(forge, &run, job)),
                State::Cancelled => cancelled.push(ForgeJob::known(forge, &run, job)),
                _ => {}
            }
        }
    }
    // One failure cancels the rest of a matrix. Without one, a job was stopped by its time limit or by hand.
    if found.jobs.is_empty() {
        cancelled.into_iter().for_each(|job| found.add(job));
    } else if !cancelled.is_empty() {
        let names: Vec<&str> = cancelled.iter().map(|job| job.name.as_str()).collect();
        let count = counted(names.len(), "cancelled job");
        found.warnings.push(format!("{count} not read: {}", listed(&names, NAMES_LISTED)));
    }
    if is_running {
        if found.jobs.is_empty() {
            bail!(NO_FAILURE_YET);
        }
        found.warnings.push(FAILURES_SO_FAR.to_owned());
    }
    if found.jobs.is_empty() {
        let has_passed = runs.iter().any(|run| run.state == State::Passed || run.is_ours);
        let verdict = if has_passed { Verdict::Passed } else { Verdict::Unknown };
        found.add(Outcome { url: url.to_owned(), verdict, build: Build { number: None, ..runs[0].build.clone() } });
    }
    Ok(found)
}

/// A job that looks at its own run is still running. If one of its steps has failed, it has no log to read yet.
fn is_only_ours_left(jobs: &[JobRecord]) -> bool {
    let running: Vec<&JobRecord> = jobs.iter().filter(|job| job.state == State::Running).collect();
    running.len() <= 1 && running.iter().flat_map(|job| &job.steps).all(|step| step.status != Verdict::Failed)
}

fn recent_runs(forge: &Arc<dyn Forge>, latest: &[Run], only: Option<&str>) -> Result<Found> {
    let mut found = Found::default();
    let mut taken_names = HashSet::new();
    for latest in latest {
        let mut runs = earlier_runs(&**forge, latest, RECENT_RUNS - 1)?;
        runs.insert(0, latest.clone());
        let lists = runs.par_iter().map(|run| forge.jobs(run, Attempts::All)).collect::<Result<Vec<_>>>()?;
        let mut own_names = HashSet::new();
        for (run, jobs) in runs.into_iter().zip(lists).rev() {
            let run = Arc::new(run);
            for job in jobs.into_iter().filter(|job| job.state.is_decided() && only.is_none_or(|name| name == job.name))
            {
                let mut job = ForgeJob::known(forge, &run, job);
                own_names.insert(job.name.clone());
                // Two workflows may each have a job "build".
                if taken_names.contains(&job.name) {
                    job.builder = format!("{} / {}", run.build.builder.as_deref().unwrap_or("another"), job.name);
                }
                found.add(job);
            }
        }
        taken_names.extend(own_names);
    }
    anyhow::ensure!(!found.jobs.is_empty(), "none of its recent runs has a job that ran to a result");
    Ok(found)
}

/// Of the same branch or pull request, the newest first.
fn earlier_runs(forge: &dyn Forge, run: &Run, most: usize) -> Result<Vec<Run>> {
    let Some(branch) = &run.build.branch else { return Ok(Vec::new()) };
    let mut runs = runs_before(forge, run, branch)?;
    runs.retain(|other| other.build.is_of_pull_request() == run.build.is_of_pull_request());
    runs.truncate(most);
    Ok(runs)
}

fn runs_before(forge: &dyn Forge, run: &Run, branch: &str) -> Result<Vec<Run>> {
    let mut runs = forge.runs_until(run, branch)?;
    runs.retain(|other| {
        other.id < run.id && other.state.is_decided() && other.build.branch.as_deref().is_none_or(|own| own == branch)
    });
    runs.order_by(|other| std::cmp::Reverse(other.id));
    Ok(runs)
}

#[derive(Clone)]
struct ForgeJob {
    forge: Arc<dyn Forge>,
    run: Arc<Run>,
    name: String,
    builder: String,
    /// `None` for a job of an earlier run, which is looked up when it is needed.
    record: Option<JobRecord>,
}

impl ForgeJob {
    fn known(forge: &Arc<dyn Forge>, run: &Arc<Run>, record: JobRecord) -> Self {
        let name = record.name.clone();
        Self { forge: forge.clone(), run: run.clone(), builder: name.clone(), name, record: Some(record) }
    }

    fn in_run(&self, run: Run) -> Self {
        Self { run: Arc::new(run), record: None, ..self.clone() }
    }

    /// `None` if it did not run to a result.
    fn record(&self) -> Result<Option<JobRecord>> {
        if self.record.is_some() {
            return Ok(self.record.clone());
        }
        let has_result = |job: &JobRecord| job.state.is_decided() || job.state == State::Forgiven;
        Ok(self.forge.jobs(&self.run, Attempts::Last)?.into_iter().find(|job| job.name == self.name && has_result(job)))
    }

    /// The runs from before the change that this one tests, the newest first.
    fn runs_before_change(&self) -> Result<Vec<Run>> {
        let own = &self.run.build;
        let branch = if own.is_of_pull_request() { self.forge.target_branch(&self.run)? } else { own.branch.clone() };
        let Some(branch) = branch else { return Ok(Vec::new()) };
        let mut runs = runs_before(&*self.forge, &self.run, &branch)?;
        runs.retain(|other| !other.build.is_of_pull_request() && other.build.revision != own.revision);
        Ok(runs)
    }
}

impl Job for ForgeJob {
    fn url(&self) -> String {
        self.record.as_ref().map_or(&self.run.url, |job| &job.url).clone()
    }

    fn log(&self) -> Result<Log<'static>> {
        let mut build = Build { builder: Some(self.builder.clone()), ..self.run.build.clone() };
        let Some(job) = self.record()? else { return Ok(stated(self.url(), Verdict::Unknown, build)) };
        build.started = job.started.clone().or(build.started);
        build.worker = job.worker.clone();
        let mut log = stated(job.url.clone(), job.state.verdict(), build);
        log.outline = job.steps.clone();
        if job.state.verdict() == Verdict::Failed {
            match self.forge.add_text(&job, &mut log) {
                Err(error) if http::is_missing(&error) => {
                    log.warnings.push("its log has expired or was deleted; run the job again to get one".to_owned());
                }
                outcome => outcome.context("its log could not be read")?,
            }
        }
        Ok(log)
    }

    fn earlier(&self, _: &Build, most: usize) -> Result<Vec<Box<dyn Job>>> {
        let runs = earlier_runs(&*self.forge, &self.run, most)?;
        Ok(runs.into_iter().map(|run| Box::new(self.in_run(run)) as Box<dyn Job>).collect())
    }

    fn baseline(&self, _: &Build) -> Result<Option<(Box<dyn Job>, Verdict)>> {
        for run in self.runs_before_change()?.into_iter().take(RUNS_SEARCHED) {
            let job = self.in_run(run);
            if let Some(record) = job.record()? {
                let verdict = record.state.verdict();
                return Ok(Some((Box::new(Self { record: Some(record), ..job }), verdict)));
            }
        }
        Ok(None)
    }

    fn diff(&self) -> Result<Option<String>> {
        if self.run.build.is_of_pull_request() {
            return self.forge.review_diff(&self.run);
        }
        let before = self.runs_before_change()?.into_iter().find_map(|run| run.build.revision);
        let range = before.zip(self.run.build.revision.as_ref());
        range.map(|(from, to)| self.forge.diff_between(&from, to)).transpose()
    }

    fn commits_since(&self, earlier: &Build, own: &Build) -> Result<Vec<ListedCommit>> {
        let range = earlier.revision.as_ref().zip(own.revision.as_ref());
        let Some((from, to)) = range.filter(|(from, to)| from != to) else { return Ok(Vec::new()) };
        let mut commits = self.forge.commits_between(from, to)?;
        for listed in commits.iter_mut().rev().take(COMMITS_WITH_FILES) {
            listed.files = self.forge.files_of(&listed.commit.revision)?;
        }
        Ok(commits)
    }
}
