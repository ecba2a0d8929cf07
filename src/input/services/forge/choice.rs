//! Which jobs a link stands for.

use super::job::{ForgeJob, earlier_runs};
use super::{Attempts, Forge, JobRecord, Run, State, Subject};
use crate::input::services::{FAILURES_SO_FAR, Found, NO_FAILURE_YET, Outcome, RECENT_RUNS, Wanted};
use crate::model::{Build, Verdict};
use crate::text::{counted, listed};
use anyhow::{Result, bail, ensure};
use rayon::prelude::*;
use std::collections::HashSet;
use std::sync::Arc;

const NAMES_LISTED: usize = 3;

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
    ensure!(!found.jobs.is_empty(), "none of its recent runs has a job that ran to a result");
    Ok(found)
}
