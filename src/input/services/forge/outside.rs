//! A failed check of another service, read through its link.

use super::{Check, Forge, Run, State};
use crate::input::Log;
use crate::input::services::http::Origin;
use crate::input::services::{Found, Job, Outcome, ServiceLink, Wanted, service_of};
use crate::model::{Build, Verdict};
use anyhow::{Result, bail};
use std::sync::Arc;

/// One of that service's jobs. The pull request and the target branch are known only where the check is listed.
struct OutsideJob {
    job: Box<dyn Job>,
    check: String,
    forge: Arc<dyn Forge>,
    checked: Build,
}

/// `None` for a service that is not known. It is asked with its own host's credentials, if the way there is safe.
fn jobs_behind(check: &Check) -> Option<Result<Found>> {
    let is_from_user = Origin::split(&check.url).ok()?.0.is_confidential();
    Some((service_of(&check.url)?.jobs_at)(ServiceLink { url: &check.url, is_from_user }, Wanted::Failures))
}

/// Returns whether the check's service is known. Several checks may lead to one job.
pub fn add(check: &Check, checked: &Build, forge: &Arc<dyn Forge>, found: &mut Found) -> Result<bool> {
    let Some(Found { jobs, warnings, unread, .. }) = jobs_behind(check).transpose()? else { return Ok(false) };
    for job in jobs {
        if found.jobs.iter().all(|known| known.url() != job.url()) {
            found.add(OutsideJob { job, check: check.name.clone(), forge: forge.clone(), checked: checked.clone() });
        }
    }
    found.warnings.extend(warnings);
    found.unread.extend(unread);
    Ok(true)
}

impl Job for OutsideJob {
    fn url(&self) -> String {
        self.job.url()
    }

    fn log(&self) -> Result<Log<'static>> {
        let unreadable = |reason: String| {
            let build = Build { builder: Some(self.check.clone()), ..Build::default() };
            let unread = vec![super::super::unread(&self.url(), format!("the check {} failed; {reason}", self.check))];
            Outcome { url: self.url(), verdict: Verdict::Failed, build, unread }.log()
        };
        let mut log = match self.job.log() {
            Ok(log) if matches!(log.verdict, crate::input::LogVerdict::Stated(Verdict::Failed)) => log,
            Ok(_) => unreadable("its own service does not show a failure there".to_owned())?,
            Err(error) => unreadable(format!("its log could not be read: {error:#}"))?,
        };
        // Its own list of changes may be of all that it has not built yet.
        log.build = Build { changes: Vec::new(), ..self.checked.clone().or(log.build) };
        Ok(log)
    }

    fn baseline(&self, own: &Build) -> Result<Option<(Box<dyn Job>, Verdict)>> {
        let target = self.checked.base_branch.as_deref().filter(|branch| !branch.is_empty());
        let checks = target.zip(self.forge.repository()).map(|(branch, repository)| repository.checks_of(branch));
        let Some(same) = checks.transpose()?.into_iter().flatten().find(|check| check.name == self.check) else {
            return self.job.baseline(own);
        };
        match same.state {
            State::Passed => {
                let passed = Outcome { url: same.url, verdict: Verdict::Passed, ..Outcome::default() };
                Ok(Some((Box::new(passed), Verdict::Passed)))
            }
            State::Failed => match jobs_behind(&same).transpose()?.map(|found| found.jobs) {
                Some(mut jobs) if jobs.len() == 1 => Ok(Some((jobs.remove(0), Verdict::Failed))),
                Some(_) => self.job.baseline(own),
                None => bail!("{} fails on the target branch too, at {}", self.check, same.url),
            },
            _ => self.job.baseline(own),
        }
    }

    fn diff(&self) -> Result<Option<String>> {
        let Some(repository) = self.forge.repository().filter(|_| self.checked.is_of_pull_request()) else {
            return self.job.diff();
        };
        repository.review_diff(&Run::of(self.checked.clone()))
    }
}
