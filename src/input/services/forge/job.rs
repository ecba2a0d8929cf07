//! One job of a run, and the same job in the runs before it.

use super::{Attempts, Forge, JobRecord, Run, State};
use crate::input::Log;
use crate::input::services::{Job, http, stated, unread};
use crate::model::{Build, ListedCommit, Verdict};
use anyhow::Result;
use std::sync::Arc;

/// How far back to look for a run in which a job was not skipped.
const RUNS_SEARCHED: usize = 10;
/// Each commit's files cost a request, so only the newest get them.
const COMMITS_WITH_FILES: usize = 30;

/// Of the same branch or pull request, the newest first.
pub fn earlier_runs(forge: &dyn Forge, run: &Run, most: usize) -> Result<Vec<Run>> {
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
    runs.sort_by_cached_key(|other| std::cmp::Reverse(other.id));
    Ok(runs)
}

#[derive(Clone)]
pub struct ForgeJob {
    forge: Arc<dyn Forge>,
    run: Arc<Run>,
    pub name: String,
    pub builder: String,
    /// `None` for a job of an earlier run, which is looked up when it is needed.
    record: Option<JobRecord>,
}

impl ForgeJob {
    pub fn known(forge: &Arc<dyn Forge>, run: &Arc<Run>, record: JobRecord) -> Self {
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
        if job.state.verdict() == Verdict::Failed
            && let Err(error) = self.forge.add_text(&job, &mut log)
        {
            let reason = if http::is_gone(&error) {
                "its log has expired or was deleted; run the job again to get one".to_owned()
            } else if !http::is_missing(&error) {
                format!("its log could not be read: {error:#}")
            } else if log.stop.is_none() {
                "the service has no log of it; the job may have ended before one was stored".to_owned()
            } else {
                // The stop is all that there is to know.
                return Ok(log);
            };
            log.unread.push(unread(&job.url, reason));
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
        let Some(repository) = self.forge.repository() else { return Ok(None) };
        if self.run.build.is_of_pull_request() {
            return repository.review_diff(&self.run);
        }
        let before = self.runs_before_change()?.into_iter().find_map(|run| run.build.revision);
        let range = before.zip(self.run.build.revision.as_ref());
        range.map(|(from, to)| repository.diff_between(&from, to)).transpose()
    }

    fn commits_since(&self, earlier: &Build, own: &Build) -> Result<Vec<ListedCommit>> {
        let Some(repository) = self.forge.repository() else { return Ok(Vec::new()) };
        let range = earlier.revision.as_ref().zip(own.revision.as_ref());
        let Some((from, to)) = range.filter(|(from, to)| from != to) else { return Ok(Vec::new()) };
        let mut commits = repository.commits_between(from, to)?;
        for listed in commits.iter_mut().rev().take(COMMITS_WITH_FILES) {
            listed.files = repository.files_of(&listed.commit.revision)?;
        }
        Ok(commits)
    }
}
