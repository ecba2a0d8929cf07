//! `buildtriage checks`: every red check of a pull request or a branch, on the service that the git remote names.

use super::args::Flags;
use super::detect::{self, from_here, repository};
use super::options::Setup;
use super::output::{self, Sharing, complain};
use super::status_line::StatusLine;
use super::{FAILURE, NO_FAILURE, STILL_RUNNING, TROUBLE, gather};
use crate::input::services::remote::{self, Pages};
use crate::input::services::{self, Found, ServiceLink, Wanted};
use crate::model::{Commit, Verdict};
use crate::reporter;
use crate::support::text::{counted, listed};
use crate::triage::downloads;
use anyhow::{Context, Result, ensure};
use std::path::Path;
use std::time::{Duration, Instant};

/// The pause between two looks grows from the first to the longest, unless the service asks for more.
const FIRST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const GROWTH: f32 = 1.5;
/// How long a push may take to start its first check.
const TIME_TO_START: Duration = Duration::from_secs(90);
/// Looks in a row that may fail, once one has worked.
const MOST_ERRORS: usize = 3;
const NAMES_LISTED: usize = 3;

pub fn checks(target: Option<&str>, watches: bool, given: &Flags) -> Result<u8> {
    let checkout = repository::root(given.source.as_deref().unwrap_or(Path::new(".")))
        .context("checks needs a git checkout; run it in one, or give the pull request's link as the input")?;
    let mut flags = Flags { fetch: true, history: false, name: None, ..given.clone() };
    let defaults = detect::project::apply(&mut flags)?;
    let pushed = detect::remote::pushed(&checkout, target)?;
    let pages = remote::pages_of(&pushed.url, pushed.upstream_url.as_deref(), &pushed.target)?;
    let pool = downloads()?;
    let mut found = pool.install(|| settled(&pages, watches)).with_context(|| pages.newest.clone())?;

    let head = repository::state(&checkout).and_then(|state| state.revision);
    let checked = found.progress.revision.clone().map(|revision| Commit { revision, ..Commit::default() });
    match checked.filter(|_| flags.source.is_none() && !flags.no_detect) {
        Some(checked) if head.as_ref().is_some_and(|head| checked.is_at(head)) => {
            flags.source = defaults.source().or(Some(from_here(&checkout)));
        }
        Some(checked) => {
            found.warnings.push(format!("the checks are of {checked}, and the checkout is at another commit"))
        }
        None => {}
    }
    let Setup { triage, warnings, .. } = Setup::read(&flags).without_error()?;
    let is_running = !found.progress.running.is_empty();
    let diagnosis = gather(pool.install(|| triage.diagnose_found(found)), &warnings, &flags, &triage);
    if !output::deliver(&diagnosis, &flags, &[], Sharing::Alone) {
        return Ok(TROUBLE);
    }
    Ok(match reporter::verdict(&diagnosis) {
        Verdict::Failed => FAILURE,
        Verdict::Passed => NO_FAILURE,
        Verdict::Unknown if is_running => STILL_RUNNING,
        Verdict::Unknown => TROUBLE,
    })
}

fn look_at(url: &str) -> Result<Found> {
    services::jobs_at(ServiceLink { url, is_from_user: true }, Wanted::Checks)
}

fn settled(pages: &Pages, watches: bool) -> Result<Found> {
    let mut found = if watches { watch(&pages.newest)? } else { look_at(&pages.newest)? };
    if found.progress.is_empty
        && let Some(finished) = &pages.finished
    {
        found = look_at(finished)?;
        found.warnings.push("the branch's newest commit has no checks, so these are of an earlier one".to_owned());
    }
    ensure!(!found.progress.is_empty, "it has no checks; --watch waits for those of a new push");
    Ok(found)
}

/// Until something fails or nothing runs.
fn watch(url: &str) -> Result<Found> {
    let (started, mut pause, mut errors) = (Instant::now(), FIRST_PAUSE, 0);
    let (mut line, mut said) = (StatusLine::default(), String::new());
    let mut found = look_at(url)?;
    loop {
        let progress = &found.progress;
        let status = if progress.is_empty && started.elapsed() < TIME_TO_START {
            "waiting for the first check to start".to_owned()
        } else if !progress.running.is_empty() && !progress.has_failure {
            format!(
                "waiting for {}: {}",
                counted(progress.running.len(), "check"),
                listed(&progress.running, NAMES_LISTED)
            )
        } else {
            return Ok(found);
        };
        if line.is_seen() {
            line.draw(format!("{} min, {status}", started.elapsed().as_secs() / 60));
        } else if status != said {
            complain(&status);
            said = status;
        }
        std::thread::sleep(pause.max(progress.pause));
        pause = pause.mul_f32(GROWTH).min(LONGEST_PAUSE);
        match look_at(url) {
            Ok(later) => (found, errors) = (later, 0),
            Err(error) if errors == MOST_ERRORS => return Err(error),
            Err(_) => errors += 1,
        }
    }
}
