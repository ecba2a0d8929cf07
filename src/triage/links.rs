//! Inputs that are links: their jobs, each with what the runs before it tell.

use super::Triage;
use crate::explain::{Baseline, Change};
use crate::history;
use crate::input::services::{self, Found, Job, Linked, ServiceLink, Wanted};
use crate::model::{Finding, Onset, Report, Verdict};
use crate::triage::scan::scan;
use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use std::collections::BTreeSet;

/// More would gain little, and a service may take it for abuse.
const DOWNLOADS_AT_ONCE: usize = 4;
/// How far back to look for the run in which a failure began.
const MOST_RUNS_BACK: usize = 30;

/// What a service adds to the user's own options, for one job.
#[derive(Default)]
pub struct Surroundings {
    pub change: Option<Change>,
    pub baseline: Option<Baseline>,
}

impl Triage {
    pub(super) fn diagnose_link(&self, url: &str) -> Result<Vec<Result<Report>>> {
        let wanted = if self.history { Wanted::RecentRuns } else { Wanted::Failures };
        downloads()?.install(|| match services::open(url, wanted)? {
            Linked::Jobs(found) => Ok(self.diagnose_found(found)),
            Linked::File(bytes) => Ok(self.diagnose_bytes(url, bytes)),
        })
    }

    /// It is to be called on the threads of [`downloads`].
    pub fn diagnose_found(&self, Found { jobs, warnings, unread, .. }: Found) -> Vec<Result<Report>> {
        self.progress.expect(jobs.len());
        let diagnose = |job: &dyn Job| {
            let result = self.read(job).map(|report| self.explained(job, report));
            self.progress.advance();
            result.with_context(|| job.url())
        };
        let mut results: Vec<Result<Report>> = jobs.par_iter().map(|job| diagnose(&**job)).collect();
        if self.history {
            add_commits_of_breaks(&jobs, &mut results);
        }
        if let Some(first) = results.iter_mut().flatten().next() {
            first.warnings.extend(warnings);
            first.unread.extend(unread);
        }
        results
    }

    /// The diagnosis of the build that `excerpt` links to. It is an error if that says less than the excerpt does.
    pub(super) fn follow_link(&self, excerpt: &Report) -> Result<Report> {
        let url = excerpt.build.url.as_ref().context("the input names no build URL")?;
        let Found { jobs, unread, .. } = services::jobs_at(ServiceLink { url, is_from_user: false }, Wanted::Failures)?;
        let job = jobs.first().context("the link leads to no build")?;
        let mut full = self.read(&**job)?;
        if jobs.len() > 1 {
            full.warnings
                .push(format!("this is the first of {} failed builds; give the link itself for all", jobs.len()));
        }
        if !excerpt.findings.is_empty() && (full.findings.is_empty() || full.is_incomplete || !full.unread.is_empty()) {
            let trouble = full.unread.first().map(|unread| &unread.reason).or(full.warnings.first());
            bail!("{}", trouble.map_or("the full logs name no cause", String::as_str));
        }
        full.unread.extend(unread);
        // A triggered build is another one than the excerpt's.
        let build = if job.url() == *url || excerpt.build.number == full.build.number {
            excerpt.build.clone().or(full.build)
        } else {
            full.build
        };
        Ok(self.explained(&**job, Report { input: excerpt.input.clone(), build, ..full }))
    }

    fn read(&self, job: &dyn Job) -> Result<Report> {
        scan(job.log()?, &self.scan_options)
    }

    fn explained(&self, job: &dyn Job, mut report: Report) -> Report {
        let mut surroundings = Surroundings::default();
        if report.findings.is_empty() || self.history {
            self.explain(&mut report, &surroundings);
            return report;
        }
        if self.fetch && self.explainer.change().is_none() {
            match job.diff().and_then(|diff| diff.as_deref().map(Change::from_diff).transpose()) {
                Ok(change) => surroundings.change = change,
                Err(error) => report.warnings.push(format!("--fetch: the change could not be read: {error:#}")),
            }
        }
        if self.fetch && self.baseline.is_empty() {
            match self.baseline_of(job, &report) {
                Ok(baseline) => surroundings.baseline = baseline.map(|report| Baseline::new(vec![report])),
                Err(error) => report.warnings.push(format!("--fetch: the previous build could not be read: {error:#}")),
            }
        }
        self.explain(&mut report, &surroundings);
        let may_be_old = report.build.previous.map_or(self.fetch, |previous| previous == Verdict::Failed);
        if may_be_old
            && !report.build.is_of_pull_request()
            && let Err(error) = self.look_back(job, &mut report)
        {
            report.warnings.push(format!("since when it fails could not be read: {error:#}"));
        }
        report
    }

    fn baseline_of(&self, job: &dyn Job, own: &Report) -> Result<Option<Report>> {
        match job.baseline(&own.build)? {
            Some((earlier, Verdict::Failed)) => {
                let report = self.read(&*earlier)?;
                // A failure that was not read would make every finding look new.
                if let Some(unread) = report.unread.first() {
                    bail!("{}", unread.reason);
                }
                Ok(Some(report))
            }
            Some((earlier, verdict)) => Ok(Some(Report { input: earlier.url(), verdict, ..Report::default() })),
            None => Ok(None),
        }
    }

    /// Tells each finding that earlier runs have too where it began.
    fn look_back(&self, job: &dyn Job, own: &mut Report) -> Result<()> {
        let earlier = job.earlier(&own.build, MOST_RUNS_BACK)?;
        let mut unsettled: Vec<&Finding> = own.findings.iter().collect();
        let mut runs = Vec::new();
        for job in &earlier {
            let run = self.read(&**job)?;
            unsettled.retain(|finding| !history::is_free_of(&run, finding, own));
            runs.push(Ok(run));
            if unsettled.is_empty() {
                break;
            }
        }
        add_commits_of_breaks(&earlier, &mut runs);
        let mut runs: Vec<Report> = runs.into_iter().flatten().rev().collect();
        runs.push(own.clone());
        let onsets = history::onsets(runs, &|window| self.suspects(window));
        for finding in &mut own.findings {
            let is_older = |onset: &&Onset| onset.first_bad.as_ref() != Some(&own.input);
            if let Some(onset) = onsets.get(&finding.cause_id).filter(is_older) {
                finding.began_earlier(onset.clone());
            }
        }
        Ok(())
    }
}

/// The threads on which a service is asked.
pub fn downloads() -> Result<rayon::ThreadPool> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(DOWNLOADS_AT_ONCE).build()?)
}

/// Asks for the commits only of the runs that have a cause which the run before them lacks.
fn add_commits_of_breaks(jobs: &[Box<dyn Job>], results: &mut [Result<Report>]) {
    let causes = |report: &Report| report.findings.iter().map(|own| own.cause_id.clone()).collect::<BTreeSet<_>>();
    let mut runs: Vec<(&Box<dyn Job>, &mut Report)> =
        jobs.iter().zip(results).filter_map(|(job, result)| Some((job, result.as_mut().ok()?))).collect();
    runs.sort_by_cached_key(|(_, run)| (run.build.builder.clone(), run.build.started.clone(), run.build.number));
    for index in 1..runs.len() {
        let Ok([(_, before), (job, run)]) = runs.get_disjoint_mut([index - 1, index]) else { continue };
        let is_break = before.build.builder == run.build.builder && !causes(run).is_subset(&causes(before));
        if is_break && run.build.changes.is_empty() {
            match job.commits_since(&before.build, &run.build) {
                Ok(commits) => run.build.changes = commits,
                Err(error) => run.warnings.push(format!("its commits could not be read: {error:#}")),
            }
        }
    }
}
