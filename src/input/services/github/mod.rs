//! GitHub Actions, through its REST API.

pub mod comment;
mod steps;
mod token;

use super::forge::{self, Attempts, Forge, JobRecord, Run, State, Subject};
use super::http::{Client, Origin, PAGE, variable};
use super::records::{decoded, encoded, items, listed_commit, path_parts, subject, text};
use super::{Found, Link, Wanted};
use crate::input::Log;
use crate::model::{Build, ListedCommit, Step, Verdict};
use crate::order::OrderBy;
use crate::pattern::{Pattern, pattern};
use anyhow::{Context, Result, bail};
use serde_json::Value;
use std::collections::HashSet;
use std::sync::Arc;

const PUBLIC_HOST: &str = "github.com";
const DIFF: &str = "application/vnd.github.diff";

/// The repository, and the page in it.
static PAGE_URL: &Pattern =
    pattern!(r"^https?://[^/]+/([\w.-]+/[\w.-]+)/((?:actions\b|pull/\d|tree/|commits?/|runs/\d).*)$");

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

pub fn jobs_at(link: Link, wanted: Wanted) -> Result<Found> {
    let [repository, page] =
        PAGE_URL.groups(link.url).context("not the link of a run, a job, a pull request, a workflow or a branch")?;
    let github = GitHub::at(link, Origin::split(link.url)?.0, repository)?;
    let subject = github.subject(page)?;
    let url = format!("{}/{page}", github.web);
    forge::jobs_of(Arc::new(github), subject, &url, wanted)
}

fn state(record: &Value) -> State {
    match record["conclusion"].as_str() {
        None => State::Running,
        Some("success" | "neutral") => State::Passed,
        Some("failure" | "timed_out" | "startup_failure") => State::Failed,
        Some("cancelled") => State::Cancelled,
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

impl GitHub {
    fn at(link: Link, site: Origin, repository: &str) -> Result<Self> {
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

    fn subject(&self, page: &str) -> Result<Subject> {
        let parts = path_parts(page);
        let runs = match parts[..] {
            ["actions", "runs", _, .., "job" | "jobs", job] | ["runs", job] => {
                let job = self.get(&format!("/actions/jobs/{job}"))?;
                let run = job["run_id"].as_u64().map_or(parts.get(2).unwrap_or(&"").to_string(), |id| id.to_string());
                let run = self.run(&self.get(&format!("/actions/runs/{run}"))?)?;
                let job = self.job(&job, &run);
                return Ok(Subject::Job(Box::new(run), Box::new(job)));
            }
            ["actions", "runs", run, "attempts", attempt] => {
                let mut record = self.get(&format!("/actions/runs/{run}/attempts/{attempt}"))?;
                record["wanted_attempt"] = attempt.into();
                vec![self.run(&record)?]
            }
            ["actions", "runs", run, ..] => vec![self.run(&self.get(&format!("/actions/runs/{run}"))?)?],
            ["pull", number, ..] => self.runs_of_pull_request(number)?,
            ["commit", revision] => self.latest_runs(&format!("/actions/runs?head_sha={revision}"), &|_| true)?,
            ["tree" | "commits", ..] => self.runs_of_branch("/actions", Some(decoded(&parts[1..].join("/"))))?,
            ["actions"] | ["actions", "workflows", _] => {
                let branch = pattern!(r"branch(?::|%3A)([^&+#]+)").groups(page).map(|[branch]| decoded(branch));
                self.runs_of_branch(&format!("/{}", parts.join("/")), branch)?
            }
            _ => bail!("not the link of a run, a job, a pull request, a workflow or a branch"),
        };
        Ok(Subject::Runs(runs))
    }

    fn runs_of_pull_request(&self, number: &str) -> Result<Vec<Run>> {
        let pull = self.get(&format!("/pulls/{number}"))?;
        let head = text(&pull["head"]["sha"]).with_context(|| self.client.not_json())?;
        let mut runs = self.latest_runs(&format!("/actions/runs?head_sha={}", encoded(&head)), &|_| true)?;
        // The runs of a fork name no pull request, and neither do those of a push to its branch.
        for run in &mut runs {
            run.build.base_branch = text(&pull["base"]["ref"]).or(Some(String::new()));
            run.build.change_url = Some(format!("{}/pull/{number}", self.web));
        }
        Ok(runs)
    }

    /// `workflows` is the path of one, or of all. Without a name it is the repository's default branch.
    fn runs_of_branch(&self, workflows: &str, branch: Option<String>) -> Result<Vec<Run>> {
        let branch = match branch {
            Some(branch) => branch,
            None => text(&self.get("")?["default_branch"]).with_context(|| self.client.not_json())?,
        };
        let is_wanted = |run: &Run| run.state.is_decided() && !run.build.is_of_pull_request();
        self.latest_runs(&format!("{workflows}/runs?branch={}", encoded(&branch)), &is_wanted)
    }

    /// The newest wanted run of each workflow.
    fn latest_runs(&self, query: &str, is_wanted: &dyn Fn(&Run) -> bool) -> Result<Vec<Run>> {
        let mut runs = self.runs(query)?;
        runs.order_by(|run| std::cmp::Reverse(run.id));
        let mut workflows = HashSet::new();
        runs.retain(|run| {
            is_wanted(run) && workflows.insert((run.record["workflow_id"].as_u64(), run.build.builder.clone()))
        });
        Ok(runs)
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
            let pull = &record["pull_requests"][0];
            build.base_branch = Some(text(&pull["base"]["ref"]).unwrap_or_default());
            build.change_url = pull["number"].as_u64().map(|number| format!("{}/pull/{number}", self.web));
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
                // Nothing but the run's own result shows a job's `continue-on-error`.
                State::Failed if run.state == State::Passed && is_last_attempt => State::Forgiven,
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
        let owner = text(&run.record["head_repository"]["owner"]["login"]);
        let Some((owner, branch)) = owner.zip(run.build.branch.as_ref()) else { return Ok(None) };
        let pulls = self.get(&format!("/pulls?state=all&head={}", encoded(&format!("{owner}:{branch}"))))?;
        Ok(pulls[0]["number"].as_u64())
    }

    fn comparison(&self, from: &str, to: &str) -> String {
        format!("{}/compare/{}...{}", self.api, encoded(from), encoded(to))
    }
}

impl Forge for GitHub {
    fn jobs(&self, run: &Run, attempts: Attempts) -> Result<Vec<JobRecord>> {
        let list = match (run.record["wanted_attempt"].as_str(), attempts) {
            (_, Attempts::All) => "jobs?filter=all".to_owned(),
            (Some(attempt), _) => format!("attempts/{attempt}/jobs"),
            (None, _) => "jobs".to_owned(),
        };
        let records = self.client.pages(&format!("{}/actions/runs/{}/{list}", self.api, run.id), "jobs")?;
        let mut jobs: Vec<JobRecord> = records.iter().map(|record| self.job(record, run)).collect();
        if attempts == Attempts::All {
            // A new attempt lists the jobs that it did not run again once more.
            let mut seen = HashSet::new();
            jobs.retain(|job| seen.insert((job.name.clone(), job.started.clone(), job.state.is_decided())));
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
        let text = self.client.stored_log(&format!("{}/actions/jobs/{}/logs", self.api, job.record["id"]))?;
        steps::add_text(text, items(&job.record["steps"]), log)
    }

    fn target_branch(&self, run: &Run) -> Result<Option<String>> {
        if let Some(branch) = run.build.base_branch.clone().filter(|branch| !branch.is_empty()) {
            return Ok(Some(branch));
        }
        let Some(number) = self.pull_request(run)? else { return Ok(None) };
        Ok(text(&self.get(&format!("/pulls/{number}"))?["base"]["ref"]))
    }

    fn review_diff(&self, run: &Run) -> Result<Option<String>> {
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
