//! GitHub Actions, through its REST API.

mod annotations;
mod checks;
pub mod comment;
mod event;
mod latest;
pub mod pulls;
mod steps;
mod token;
mod workflow;

use super::forge::{self, Attempts, Check, Forge, JobRecord, Repository, Run, Standing, State, Subject};
use super::http::{self, Client, Origin, PAGE};
use super::records::{decoded, encoded, items, listed_commit, path_parts, subject, text};
use super::{Found, ServiceLink, Wanted};
use crate::input::Log;
use crate::model::{Build, ListedCommit, Step, Verdict};
use crate::support::environment::variable;
use crate::support::pattern::{Pattern, pattern};
use crate::support::text::non_empty;
use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use serde_json::Value;
use std::collections::HashSet;
use std::sync::Arc;

const PUBLIC_HOST: &str = "github.com";
const DIFF: &str = "application/vnd.github.diff";

/// The repository, and the page in it.
static PAGE_URL: &Pattern =
    pattern!(r"^https?://[^/]+/([\w.-]+/[\w.-]+)/((?:actions\b|pull/\d|tree/|commits?/|runs/\d).*)$");

/// The branch that a merge queue tests on: its base, the pull request, and the commit that it builds on.
static QUEUE_BRANCH: &Pattern = pattern!(r"^gh-readonly-queue/(.+)/pr-(\d+)-([0-9a-f]+)$");

struct GitHub {
    client: Client,
    /// The repository's path in the API, and its page.
    api: String,
    web: String,
}

pub fn claims(url: &str) -> bool {
    // Jenkins in a folder may have a job "actions".
    let is_page = PAGE_URL.groups(url).is_some_and(|[repository]| !repository.ends_with("/job"));
    is_page || Origin::split(url).is_ok_and(|(origin, _)| is_public(&origin))
}

fn is_public(origin: &Origin) -> bool {
    origin.host().trim_start_matches("www.") == PUBLIC_HOST
}

pub fn jobs_at(link: ServiceLink, wanted: Wanted) -> Result<Found> {
    let [repository, page] =
        PAGE_URL.groups(link.url).context("not the link of a run, a job, a pull request, a workflow or a branch")?;
    let github = GitHub::at(link, Origin::split(link.url)?.0, repository)?;
    let subject = github.subject(page, wanted)?;
    let url = format!("{}/{page}", github.web);
    forge::jobs_of(Arc::new(github), subject, &url, wanted)
}

fn state(record: &Value) -> State {
    match record["conclusion"].as_str() {
        None if record["status"] == "action_required" => State::Unapproved,
        None => State::Running,
        Some("success" | "neutral") => State::Passed,
        Some("failure" | "timed_out" | "startup_failure") => State::Failed,
        Some("cancelled" | "stale") => State::Cancelled,
        Some("action_required") => State::Unapproved,
        Some(_) => State::Skipped,
    }
}

/// A step with `continue-on-error` is listed as a success.
fn step(record: &Value) -> Option<Step> {
    let status = match state(record) {
        State::Passed => Verdict::Passed,
        State::Failed | State::Cancelled => Verdict::Failed,
        _ => return None,
    };
    Some(Step {
        number: record["number"].as_u64()?.try_into().ok()?,
        name: text(&record["name"])?,
        status,
        log_line: None,
    })
}

/// A run also lists the pull requests that forks have opened from its branch into themselves.
fn listed_pull_request(run: &Value) -> &Value {
    let repository = run["repository"]["id"].as_u64();
    let is_own =
        |pull: &&Value| repository.zip(pull["base"]["repo"]["id"].as_u64()).is_none_or(|(own, base)| own == base);
    items(&run["pull_requests"]).iter().find(is_own).unwrap_or(&Value::Null)
}

impl GitHub {
    fn at(link: ServiceLink, site: Origin, repository: &str) -> Result<Self> {
        // A runner knows the API of its own GitHub, which on ghe.com is not where it is on other hosts.
        let is_runners = variable("GITHUB_SERVER_URL").is_some_and(|url| site.is_named_by(&url));
        let api = match variable("GITHUB_API_URL") {
            Some(url) if is_runners => url,
            _ if is_public(&site) => format!("https://api.{PUBLIC_HOST}"),
            _ => format!("{site}/api/v3"),
        };
        let (origin, folder) = Origin::split(api.trim_end_matches('/'))?;
        let client = Client::new("GitHub", origin, token::for_site(link, &site))?;
        Ok(Self { client, api: format!("{folder}/repos/{repository}"), web: format!("{site}/{repository}") })
    }

    fn get(&self, path: &str) -> Result<Value> {
        self.client.json(&format!("{}{path}", self.api))
    }

    fn subject(&self, page: &str, wanted: Wanted) -> Result<Subject> {
        let parts = path_parts(page);
        let with_checks = |mut standing: Standing, revision: &str| {
            // They have no earlier runs to show.
            if wanted != Wanted::RecentRuns {
                self.add_checks(revision, &mut standing);
            }
            standing
        };
        let standing = match parts[..] {
            ["actions", "runs", _, .., "job" | "jobs", job] | ["runs", job] => {
                let job = self.get(&format!("/actions/jobs/{job}"))?;
                let run = job["run_id"].as_u64().map_or(parts.get(2).unwrap_or(&"").to_string(), |id| id.to_string());
                let run = self.run_of_id(&run)?;
                let job = self.job(&job, &run);
                return Ok(Subject::Job(Box::new(run), Box::new(job)));
            }
            ["actions", "runs", run, "attempts", attempt] => {
                let mut record = self.get(&format!("/actions/runs/{run}/attempts/{attempt}"))?;
                record["wanted_attempt"] = attempt.into();
                vec![self.run(&record)?].into()
            }
            ["actions", "runs", run, ..] => self.with_trigger(self.run_of_id(run)?)?.into(),
            ["pull", number, ..] => {
                let (standing, head) = self.runs_of_pull_request(number)?;
                with_checks(standing, &head)
            }
            ["commit", revision, ..] => {
                let revision = self.full_hash(revision)?;
                with_checks(self.runs_of_commit(&revision)?, &revision)
            }
            ["tree" | "commits", ..] => {
                let branch = self.branch_or_default(non_empty(&decoded(&parts[1..].join("/"))))?;
                with_checks(self.runs_of_branch(&branch, None)?, &branch)
            }
            ["actions"] | ["actions", "workflows", _] => {
                let branch = pattern!(r"branch(?::|%3A)([^&+#]+)").groups(page).map(|[branch]| decoded(branch));
                self.runs_of_branch(&self.branch_or_default(branch)?, parts.get(2).copied())?
            }
            _ => bail!("not the link of a run, a job, a pull request, a workflow or a branch"),
        };
        Ok(Subject::Whole(standing))
    }

    fn run_of_id(&self, id: &str) -> Result<Run> {
        self.run(&self.get(&format!("/actions/runs/{id}"))?)
    }

    /// If we are in a run that the end of another has started, that other run is what it is about.
    fn with_trigger(&self, run: Run) -> Result<Vec<Run>> {
        if !run.is_ours || run.record["event"] != "workflow_run" {
            return Ok(vec![run]);
        }
        let trigger = event::current()?["workflow_run"]["id"].as_u64().context("the event names no run")?;
        Ok(vec![self.run_of_id(&trigger.to_string())?, run])
    }

    /// Runs are found only by a whole hash.
    fn full_hash(&self, revision: &str) -> Result<String> {
        if pattern!(r"^[0-9a-f]{40}$").matches(revision) {
            return Ok(revision.to_owned());
        }
        text(&self.get(&format!("/commits/{revision}"))?["sha"]).with_context(|| self.client.not_json())
    }

    fn branch_or_default(&self, branch: Option<String>) -> Result<String> {
        match branch {
            Some(branch) => Ok(branch),
            None => text(&self.get("")?["default_branch"]).with_context(|| self.client.not_json()),
        }
    }

    /// One page, the newest.
    fn runs(&self, query: &str) -> Result<Vec<Run>> {
        let answer = self.get(&format!("{query}&per_page={PAGE}"))?;
        items(&answer["workflow_runs"]).iter().map(|record| self.run(record)).collect()
    }

    fn run(&self, record: &Value) -> Result<Run> {
        let id = record["id"].as_u64().with_context(|| self.client.not_json())?;
        let mut build = Build {
            builder: text(&record["name"]),
            number: record["run_number"].as_u64(),
            started: text(&record["run_started_at"]).or(text(&record["created_at"])),
            revision: text(&record["head_sha"]),
            subject: subject(&record["head_commit"]["message"]),
            branch: text(&record["head_branch"]),
            ..Build::default()
        };
        if record["event"].as_str().is_some_and(|event| event.starts_with("pull_request")) {
            let pull = listed_pull_request(record);
            build.base_branch = Some(text(&pull["base"]["ref"]).unwrap_or_default());
            build.change_url = pull["number"].as_u64().map(|number| format!("{}/pull/{number}", self.web));
        } else if let Some([base, number, _]) =
            record["head_branch"].as_str().and_then(|name| QUEUE_BRANCH.groups(name))
        {
            build.base_branch = Some(base.to_owned());
            build.change_url = Some(format!("{}/pull/{number}", self.web));
        }
        let is_ours = variable("GITHUB_RUN_ID") == Some(id.to_string()) && state(record) == State::Running;
        let url = format!("{}/actions/runs/{id}", self.web);
        Ok(Run { id, url, state: state(record), build, record: record.clone(), is_ours })
    }

    fn job(&self, record: &Value, run: &Run) -> JobRecord {
        let is_last_attempt = record["run_attempt"].as_u64() >= run.record["run_attempt"].as_u64();
        JobRecord {
            name: text(&record["name"]).unwrap_or_default(),
            url: format!("{}/job/{}", run.url, record["id"]),
            state: match state(record) {
                // It has `continue-on-error`, or the run would have failed.
                State::Failed if run.state == State::Passed && is_last_attempt => State::Forgiven,
                // A job that meets its time limit is listed as cancelled.
                State::Cancelled if self.stop_of(record).is_ok_and(|stop| stop.is_some()) => State::Failed,
                state => state,
            },
            started: text(&record["started_at"]),
            worker: text(&record["runner_name"]),
            steps: items(&record["steps"]).iter().filter_map(step).collect(),
            record: record.clone(),
        }
    }

    fn pull_request(&self, run: &Run) -> Result<Option<u64>> {
        if let Some(url) = &run.build.change_url {
            return Ok(url.rsplit('/').next().and_then(|number| number.parse().ok()));
        }
        Ok(self.pulls_from_branch_of(&run.record)?[0]["number"].as_u64())
    }

    /// The newest first. A fork's run lists none itself.
    fn pulls_from_branch_of(&self, run: &Value) -> Result<Value> {
        let owner = text(&run["head_repository"]["owner"]["login"]);
        let Some((owner, branch)) = owner.zip(text(&run["head_branch"])) else { return Ok(Value::Null) };
        self.get(&format!("/pulls?state=all&head={}", encoded(&format!("{owner}:{branch}"))))
    }

    fn comparison(&self, from: &str, to: &str) -> String {
        format!("{}/compare/{}...{}", self.api, encoded(from), encoded(to))
    }
}

impl Forge for GitHub {
    fn client(&self) -> &Client {
        &self.client
    }

    fn jobs(&self, run: &Run, attempts: Attempts) -> Result<Vec<JobRecord>> {
        let list = match (run.record["wanted_attempt"].as_str(), attempts) {
            (_, Attempts::All) => "jobs?filter=all".to_owned(),
            (Some(attempt), _) => format!("attempts/{attempt}/jobs"),
            (None, _) => "jobs".to_owned(),
        };
        let records = self.client.pages(&format!("{}/actions/runs/{}/{list}", self.api, run.id), "jobs")?;
        let mut jobs: Vec<JobRecord> = records.par_iter().map(|record| self.job(record, run)).collect();
        if attempts == Attempts::All {
            // A new attempt lists the jobs that it did not run again once more.
            let mut seen = HashSet::new();
            jobs.retain(|job| seen.insert((job.name.clone(), job.started.clone(), job.state.is_decided())));
        }
        // A history would ask for the file once for each run, and is about each job's own results.
        if attempts == Attempts::Last {
            self.forgive_allowed_failures(run, &mut jobs);
        }
        Ok(jobs)
    }

    fn runs_until(&self, run: &Run, branch: &str) -> Result<Vec<Run>> {
        let Some(workflow) = run.record["workflow_id"].as_u64() else { return Ok(Vec::new()) };
        let mut query = format!("/actions/workflows/{workflow}/runs?branch={}", encoded(branch));
        if let Some(created) = text(&run.record["created_at"]) {
            query += &format!("&created={}", encoded(&format!("<={created}")));
        }
        let mut runs = self.runs(&query)?;
        // Many forks have a branch of one name.
        let source = |run: &Run| run.record["head_repository"]["id"].as_u64();
        runs.retain(|other| !other.build.is_of_pull_request() || source(other) == source(run));
        Ok(runs)
    }

    fn add_text(&self, job: &JobRecord, log: &mut Log) -> Result<()> {
        let text = self.client.stored_log(&format!("{}/actions/jobs/{}/logs", self.api, job.record["id"]));
        let steps = items(&job.record["steps"]);
        let has_failed_step =
            job.record["conclusion"] == "failure" && steps.iter().any(|step| state(step) == State::Failed);
        if !has_failed_step || text.is_err() {
            match self.stop_of(&job.record) {
                Ok(stop) => log.stop = stop,
                Err(error) if http::is_missing(&error) => {}
                Err(error) => log.warnings.push(format!(
                    "its annotations may say why it stopped, and need the permission `checks: read`: {error:#}"
                )),
            }
        }
        steps::add_text(text?, steps, log)
    }

    fn target_branch(&self, run: &Run) -> Result<Option<String>> {
        if let Some(branch) = run.build.base_branch.clone().filter(|branch| !branch.is_empty()) {
            return Ok(Some(branch));
        }
        let Some(number) = self.pull_request(run)? else { return Ok(None) };
        Ok(text(&self.get(&format!("/pulls/{number}"))?["base"]["ref"]))
    }

    fn repository(&self) -> Option<&dyn Repository> {
        Some(self)
    }
}

impl Repository for GitHub {
    fn checks_of(&self, branch: &str) -> Result<Vec<Check>> {
        let mut standing = Standing::default();
        self.add_checks(branch, &mut standing);
        Ok(standing.checks)
    }

    fn review_diff(&self, run: &Run) -> Result<Option<String>> {
        let queued = run.build.branch.as_deref().and_then(|branch| QUEUE_BRANCH.groups(branch));
        if let Some(([_, _, parent], own)) = queued.zip(run.build.revision.as_ref()) {
            return self.diff_between(parent, own).map(Some);
        }
        let Some(number) = self.pull_request(run)? else { return Ok(None) };
        let pull = self.get(&format!("/pulls/{number}"))?;
        let diff = match (text(&pull["base"]["sha"]), &run.build.revision) {
            // It has been pushed to since.
            (Some(base), Some(own)) if pull["head"]["sha"] != own.as_str() => self.diff_between(&base, own),
            _ => self.client.text(&format!("{}/pulls/{number}", self.api), DIFF),
        };
        diff.map(Some)
    }

    fn diff_between(&self, from: &str, to: &str) -> Result<String> {
        self.client.text(&self.comparison(from, to), DIFF)
    }

    fn commits_between(&self, from: &str, to: &str) -> Result<Vec<ListedCommit>> {
        let commit = |record: &Value| {
            listed_commit(&record["sha"], &record["commit"]["author"]["name"], &record["commit"]["message"], Vec::new())
        };
        Ok(self.client.pages(&self.comparison(from, to), "commits")?.iter().map(commit).collect())
    }

    fn files_of(&self, revision: &str) -> Result<Vec<String>> {
        let commit = self.get(&format!("/commits/{}", encoded(revision)))?;
        let names = |file: &Value| [text(&file["filename"]), text(&file["previous_filename"])];
        Ok(items(&commit["files"]).iter().flat_map(names).flatten().collect())
    }
}
