//! The runs that tell how a commit, a pull request or a branch stands.

use super::GitHub;
use crate::input::services::forge::{Attempts, Forge, Run, Standing, State};
use crate::input::services::http::PAGE;
use crate::input::services::records::{encoded, text};
use crate::input::services::unread;
use anyhow::{Context, Result};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

/// GitHub gives no more for one search.
const MOST_RUNS_FOUND: usize = 1000;
/// Of one workflow. Each costs a request for every cancelled job.
const CANCELLED_RUNS_OPENED: usize = 3;
/// What to ask for when a page of a workflow's runs has none that counts for the branch.
const BRANCH_EVENTS: [&str; 2] = ["push", "schedule"];

impl GitHub {
    /// With the hash of its head.
    pub(super) fn runs_of_pull_request(&self, number: &str) -> Result<(Standing, String)> {
        let pull = self.get(&format!("/pulls/{number}"))?;
        let head = text(&pull["head"]["sha"]).with_context(|| self.client.not_json())?;
        let mut standing = self.runs_of_commit(&head)?;
        standing.build.base_branch = text(&pull["base"]["ref"]).or(Some(String::new()));
        standing.build.change_url = Some(format!("{}/pull/{number}", self.web));
        // The runs of a fork name no pull request, and neither do those of a push to its branch.
        for run in &mut standing.runs {
            run.build.base_branch = standing.build.base_branch.clone();
            run.build.change_url = standing.build.change_url.clone();
        }
        Ok((standing, head))
    }

    /// The newest for each workflow and event.
    pub(super) fn runs_of_commit(&self, hash: &str) -> Result<Standing> {
        let query = format!("{}/actions/runs?head_sha={}", self.api, encoded(hash));
        let records = self.client.pages(&query, "workflow_runs")?;
        let runs = records.iter().map(|record| self.run(record)).collect::<Result<_>>()?;
        let mut standing = Standing::from(newest_of_each_event(runs));
        standing.build.revision = Some(hash.to_owned());
        if records.len() >= MOST_RUNS_FOUND {
            let reason = format!("GitHub lists only the newest {MOST_RUNS_FOUND} runs of a commit");
            standing.unread.push(unread(&format!("{}/commit/{hash}", self.web), reason));
        }
        Ok(standing)
    }

    /// Of one workflow, or of all.
    pub(super) fn runs_of_branch(&self, branch: &str, workflow: Option<&str>) -> Result<Standing> {
        if let Some(workflow) = workflow {
            return self.runs_of_workflow(workflow, branch);
        }
        let newest = self.runs(&format!("/actions/runs?branch={}", encoded(branch)))?;
        let mut standing = Standing::default();
        if newest.len() < PAGE {
            let mut workflows: BTreeMap<Option<u64>, Vec<Run>> = BTreeMap::new();
            for run in newest {
                workflows.entry(run.record["workflow_id"].as_u64()).or_default().push(run);
            }
            for runs in workflows.into_values() {
                standing.runs.extend(self.latest_results(runs)?);
            }
        } else {
            // Bots' runs are all of the default branch, and can crowd the others off any number of pages.
            let mut workflows = self.client.pages(&format!("{}/actions/workflows", self.api), "workflows")?;
            workflows.retain(|workflow| workflow["state"] == "active");
            let each = workflows.par_iter().map(|workflow| self.runs_of_workflow(&workflow["id"].to_string(), branch));
            for own in each.collect::<Result<Vec<_>>>()? {
                standing.runs.extend(own.runs);
                standing.unread.extend(own.unread);
            }
        }
        standing.runs.sort_by_cached_key(|run| Reverse(run.id));
        Ok(standing)
    }

    fn runs_of_workflow(&self, workflow: &str, branch: &str) -> Result<Standing> {
        let query = format!("/actions/workflows/{workflow}/runs?branch={}", encoded(branch));
        let newest = self.runs(&query)?;
        let has_more = newest.len() >= PAGE;
        let mut standing = Standing::from(self.latest_results(newest)?);
        if !standing.runs.is_empty() || !has_more {
            return Ok(standing);
        }
        let mut runs = Vec::new();
        let mut has_more = false;
        for event in BRANCH_EVENTS {
            let of_event = self.runs(&format!("{query}&event={event}"))?;
            has_more |= of_event.len() >= PAGE;
            runs.extend(of_event);
        }
        standing.runs = self.latest_results(runs)?;
        if standing.runs.is_empty() && has_more {
            let reason = format!("none of the last {PAGE} runs of workflow {workflow} on {branch} has a result");
            standing.unread.push(unread(&format!("{}/actions", self.web), reason));
        }
        Ok(standing)
    }

    /// Of one workflow's runs: the newest that has a result, and those for other events on the same commit.
    fn latest_results(&self, mut runs: Vec<Run>) -> Result<Vec<Run>> {
        runs.retain(|run| !run.build.is_of_pull_request());
        runs.sort_by_cached_key(|run| Reverse(run.id));
        // A run in which a job met its time limit is listed as cancelled.
        let undecided = runs.iter_mut().take_while(|run| !run.state.is_decided());
        for run in undecided.filter(|run| run.state == State::Cancelled).take(CANCELLED_RUNS_OPENED) {
            if self.jobs(run, Attempts::Last)?.iter().any(|job| job.state == State::Failed) {
                run.state = State::Failed;
                break;
            }
        }
        runs.retain(|run| run.state.is_decided());
        let revision = runs.first().and_then(|run| run.build.revision.clone());
        runs.retain(|run| run.build.revision == revision);
        Ok(newest_of_each_event(runs))
    }
}

/// A run's name is no key, since `run-name` gives each its own.
fn newest_of_each_event(mut runs: Vec<Run>) -> Vec<Run> {
    runs.sort_by_cached_key(|run| Reverse(run.id));
    let mut seen = HashSet::new();
    runs.retain(|run| seen.insert((run.record["workflow_id"].as_u64(), text(&run.record["event"]))));
    runs
}
