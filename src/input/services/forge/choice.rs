//! Which jobs a link stands for.

use super::job::{ForgeJob, earlier_runs};
use super::{Attempts, Check, Forge, JobRecord, Run, Standing, State, Subject, outside};
use crate::input::services::{FAILURES_SO_FAR, Found, NO_FAILURE_YET, Outcome, Progress, RECENT_RUNS, Wanted, unread};
use crate::model::{Build, Verdict};
use crate::support::text::{counted, listed};
use anyhow::{Result, bail, ensure};
use rayon::prelude::*;
use std::collections::HashSet;
use std::sync::Arc;

const NAMES_LISTED: usize = 3;
const NO_RUNS: &str = "it has no runs";

pub fn jobs_of(forge: Arc<dyn Forge>, subject: Subject, url: &str, wanted: Wanted) -> Result<Found> {
    match (subject, wanted) {
        (Subject::Whole(Standing { runs, unread, .. }), Wanted::RecentRuns) => {
            ensure!(!runs.is_empty(), NO_RUNS);
            Ok(Found { unread, ..recent_runs(&forge, &runs, None)? })
        }
        (Subject::Whole(standing), _) => failures(&forge, standing, url, wanted),
        (Subject::Job(run, job), Wanted::RecentRuns) => recent_runs(&forge, &[*run], Some(&job.name)),
        (Subject::Job(_, job), _) if job.state == State::Running => {
            bail!("the job is still running; try again when it has ended")
        }
        (Subject::Job(run, job), _) => {
            let mut found = Found::default();
            if job.state == State::Forgiven {
                found.warnings.push("this job is allowed to fail".to_owned());
            }
            found.add(ForgeJob::known(&forge, &Arc::new(*run), *job));
            Ok(found)
        }
    }
}

fn failures(forge: &Arc<dyn Forge>, standing: Standing, url: &str, wanted: Wanted) -> Result<Found> {
    let Standing { runs, checks, build: checked, unread: unread_lists } = standing;
    let is_empty = runs.is_empty() && checks.is_empty() && unread_lists.is_empty();
    ensure!(!is_empty || wanted == Wanted::Checks, NO_RUNS);
    let mut found = Found { unread: unread_lists, ..Found::default() };
    let mut has_passed = runs.iter().any(|run| run.state == State::Passed || run.is_ours)
        || checks.iter().any(|check| check.state == State::Passed);
    let mut cancelled = Vec::new();
    let mut running = Vec::new();
    for run in runs.iter().filter(|run| !matches!(run.state, State::Passed | State::Skipped)) {
        if run.state == State::Unapproved {
            found.unread.push(unread(&run.url, "the run awaits approval"));
            continue;
        }
        let run = Arc::new(run.clone());
        let jobs = forge.jobs(&run, Attempts::Last)?;
        let has_job = |state: State| jobs.iter().any(|job| job.state == state);
        match run.state {
            State::Failed if !has_job(State::Failed) && !has_job(State::Cancelled) => {
                let unread = vec![unread(&run.url, "the run failed without a failed job; its page says why")];
                found.add(Outcome { url: run.url.clone(), verdict: Verdict::Failed, build: run.build.clone(), unread });
            }
            State::Cancelled if !has_job(State::Failed) && !has_job(State::Cancelled) => {
                found.unread.push(unread(&run.url, "the run was cancelled before it had a result"));
            }
            State::Paused => {
                has_passed |= has_job(State::Passed);
                found.warnings.push(format!("{} waits at a manual or delayed job; only what ran is judged", run.url));
            }
            _ => {}
        }
        if !(run.is_ours && is_only_ours_left(&jobs)) {
            running.extend(running_in(&run, &jobs));
        }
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
    for check in checks {
        match (wanted, check.state) {
            (Wanted::Checks, State::Running) => running.push(check.name),
            (Wanted::Checks, State::Failed) => match outside::add(&check, &checked, forge, &mut found) {
                Ok(true) => {}
                Ok(false) => add_check(check, "its service is not one that buildtriage reads", &mut found),
                Err(error) => add_check(check, &format!("its log could not be read: {error:#}"), &mut found),
            },
            _ => add_check(check, "its log is not fetched", &mut found),
        }
    }
    let has_failure = !found.jobs.is_empty();
    if !running.is_empty() && has_failure {
        found.warnings.push(FAILURES_SO_FAR.to_owned());
    } else if !running.is_empty() {
        ensure!(wanted == Wanted::Checks, NO_FAILURE_YET);
        found.unread.push(unread(url, format!("still running: {}", listed(&running, NAMES_LISTED))));
    }
    let revision = checked.revision.or(runs.first().and_then(|run| run.build.revision.clone()));
    found.progress = Progress { revision, has_failure, is_empty, running, pause: forge.client().pause() };
    if !has_failure {
        let verdict = if has_passed && found.unread.is_empty() { Verdict::Passed } else { Verdict::Unknown };
        let build = runs.first().map(|run| Build { number: None, ..run.build.clone() }).unwrap_or_default();
        found.add(Outcome { url: url.to_owned(), verdict, build, ..Outcome::default() });
    }
    Ok(found)
}

/// A run may have no job that runs, while it waits for a runner or for its next stage.
fn running_in(run: &Run, jobs: &[JobRecord]) -> Vec<String> {
    let names: Vec<String> =
        jobs.iter().filter(|job| job.state == State::Running).map(|job| job.name.clone()).collect();
    match run.state {
        State::Running if names.is_empty() => vec![run.build.builder.clone().unwrap_or(run.url.clone())],
        State::Running | State::Paused => names,
        _ => Vec::new(),
    }
}

/// Names it with its link. `why_unread` is for one that failed.
fn add_check(check: Check, why_unread: &str, found: &mut Found) {
    let how = match check.state {
        State::Passed | State::Forgiven | State::Skipped => return,
        State::Failed => "failed",
        State::Cancelled => "was cancelled",
        State::Unapproved => "waits for someone to act",
        State::Running | State::Paused => "has not ended",
    };
    let summary = check.summary.map(|summary| format!(" ({summary})")).unwrap_or_default();
    let reason = format!("the check {} {how}{summary}", check.name);
    if check.state == State::Failed {
        let build = Build { builder: Some(check.name), ..Build::default() };
        let unread = vec![unread(&check.url, format!("{reason}; {why_unread}"))];
        found.add(Outcome { url: check.url, verdict: Verdict::Failed, build, unread });
    } else {
        found.unread.push(unread(&check.url, reason));
    }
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
                // Two workflows may each have a job "build". A run's name may be its own, so all take the latest's.
                if taken_names.contains(&job.name) {
                    job.builder = format!("{} / {}", latest.build.builder.as_deref().unwrap_or("another"), job.name);
                }
                found.add(job);
            }
        }
        taken_names.extend(own_names);
    }
    ensure!(!found.jobs.is_empty(), "none of its recent runs has a job that ran to a result");
    Ok(found)
}
