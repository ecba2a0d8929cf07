//! Buildkite, through its REST API.

use super::forge::{self, Attempts, Forge, JobRecord, Run, State, Subject};
use super::http::{Client, Credentials, Origin, PAGE};
use super::records::{encoded, items, one_line, subject, text};
use super::{Found, MOST_NESTING, ServiceLink, Wanted, unread};
use crate::input::{Log, Numbering, Part, Stop};
use crate::model::{Build, Kind};
use crate::support::environment::variable;
use crate::support::pattern::{Pattern, pattern};
use anyhow::{Context, Result};
use serde_json::{Value, json};
use std::sync::Arc;

const PUBLIC_HOST: &str = "buildkite.com";
/// Buildkite's own command line takes these two as well.
const TOKEN_VARIABLE: &str = "BUILDKITE_API_TOKEN";
const ENDPOINT_VARIABLE: &str = "BUILDKITE_REST_API_ENDPOINT";
/// What Buildkite gives as the exit status of a job whose agent went away.
const AGENT_LOST: i64 = -1;

/// The organization, the pipeline, and perhaps a build's number and what follows it.
static PAGE_PATH: &Pattern = pattern!(r"^/([\w-]+)/([\w-]+)(?:/builds/(\d+)(.*)|/?(?:builds/?)?(?:\?.*)?$)");

struct Buildkite {
    client: Client,
    /// The organization's pipelines in the API, and their pages.
    api: String,
    web: String,
    pipeline: String,
}

pub fn claims(url: &str) -> bool {
    let Ok((site, path)) = Origin::split(url) else { return false };
    let is_endpoint = variable(ENDPOINT_VARIABLE).is_some_and(|endpoint| site.is_named_by(&endpoint));
    (site.host() == PUBLIC_HOST || is_endpoint) && PAGE_PATH.matches(&path)
}

pub fn jobs_at(link: ServiceLink, wanted: Wanted) -> Result<Found> {
    let (site, path) = Origin::split(link.url)?;
    let [organization, pipeline, number, rest] = PAGE_PATH.groups(&path).context("not the link of a build")?;
    let endpoint = variable(ENDPOINT_VARIABLE).unwrap_or(format!("https://api.{PUBLIC_HOST}"));
    let (origin, folder) = Origin::split(endpoint.trim_end_matches('/'))?;
    let how_to_give = format!("set {TOKEN_VARIABLE} to a token with read_builds and read_build_logs");
    let buildkite = Buildkite {
        client: Client::new("Buildkite", origin, Credentials::token(link, || variable(TOKEN_VARIABLE), how_to_give))?,
        api: format!("{folder}/v2/organizations/{organization}/pipelines"),
        web: format!("{site}/{organization}"),
        pipeline: pipeline.to_owned(),
    };
    let subject = buildkite.subject(number, rest)?;
    forge::jobs_of(Arc::new(buildkite), subject, &format!("{site}{path}"), wanted)
}

/// Of a build or a job. A job is `broken` if a condition kept it from running.
fn state(record: &Value) -> State {
    match record["state"].as_str().unwrap_or_default() {
        "passed" => State::Passed,
        "failed" | "timed_out" if record["soft_failed"] == true => State::Forgiven,
        "failed" | "timed_out" | "expired" => State::Failed,
        "canceled" => State::Cancelled,
        "skipped" | "not_run" | "broken" | "blocked" | "unblocked" => State::Skipped,
        "waiting_failed" | "blocked_failed" | "unblocked_failed" => State::Skipped,
        _ => State::Running,
    }
}

impl Buildkite {
    fn get(&self, pipeline: &str, path: &str) -> Result<Value> {
        self.client.json(&format!("{}/{pipeline}{path}", self.api))
    }

    fn subject(&self, number: &str, rest: &str) -> Result<Subject> {
        if number.is_empty() {
            let branch =
                text(&self.get(&self.pipeline, "")?["default_branch"]).with_context(|| self.client.not_json())?;
            let latest = self.runs(&branch, "")?.into_iter().find(|run| run.state.is_decided());
            return Ok(Subject::Whole(Vec::from_iter(latest).into()));
        }
        let run = self.run(&self.get(&self.pipeline, &format!("/builds/{number}"))?)?;
        if let Some([id]) = pattern!(r"(?:#|jid=)([0-9a-f-]{36})").groups(rest)
            && let Some(job) = self.jobs(&run, Attempts::Last)?.into_iter().find(|job| job.record["job"]["id"] == id)
        {
            return Ok(Subject::Job(Box::new(run), Box::new(job)));
        }
        Ok(Subject::Whole(vec![run].into()))
    }

    /// One page, the newest first.
    fn runs(&self, branch: &str, query: &str) -> Result<Vec<Run>> {
        let list = self.get(&self.pipeline, &format!("/builds?branch={}&per_page={PAGE}{query}", encoded(branch)))?;
        items(&list).iter().map(|record| self.run(record)).collect()
    }

    fn run(&self, record: &Value) -> Result<Run> {
        let id = record["number"].as_u64().with_context(|| self.client.not_json())?;
        let build = Build {
            builder: Some(self.pipeline.clone()),
            number: Some(id),
            started: text(&record["started_at"]).or(text(&record["created_at"])),
            revision: text(&record["commit"]).filter(|commit| commit != "HEAD"),
            subject: subject(&record["message"]),
            branch: text(&record["branch"]),
            base_branch: text(&record["pull_request"]["base"]),
            ..Build::default()
        };
        let is_ours = variable("BUILDKITE_BUILD_ID").is_some_and(|own| record["id"] == own);
        // A build that waits at a block step keeps the state that it had.
        let state =
            if record["blocked"] == true && state(record) != State::Failed { State::Paused } else { state(record) };
        let url = format!("{}/{}/builds/{id}", self.web, self.pipeline);
        Ok(Run { id, url, state, build, record: record.clone(), is_ours })
    }

    /// With those of the failed builds that it triggered.
    fn jobs_in(&self, pipeline: &str, build: &Value, depth: usize) -> Vec<JobRecord> {
        let mut jobs = Vec::new();
        for job in items(&build["jobs"]).iter().filter(|job| job["type"] == "script" || job["type"] == "trigger") {
            let triggered =
                job["triggered_build"]["url"].as_str().filter(|_| state(job) == State::Failed && depth < MOST_NESTING);
            // Only its names are used, so that the link cannot lead the token astray.
            let child = triggered.and_then(|url| pattern!(r"/pipelines/([\w-]+)(/builds/\d+)$").groups(url));
            let below =
                child.and_then(|[other, path]| Some(self.jobs_in(other, &self.get(other, path).ok()?, depth + 1)));
            if let Some(below) = below.filter(|below| below.iter().any(|job| job.state == State::Failed)) {
                jobs.extend(below);
                continue;
            }
            let id = encoded(job["id"].as_str().unwrap_or_default());
            let is_behind_block = build["blocked"] == true && job["state"] == "waiting";
            jobs.push(JobRecord {
                name: one_line(&job["name"]).or(one_line(&job["command"])).unwrap_or_default(),
                url: format!("{}/{pipeline}/builds/{}#{id}", self.web, build["number"]),
                state: if is_behind_block { State::Skipped } else { state(job) },
                started: text(&job["started_at"]),
                worker: text(&job["agent"]["name"]),
                steps: Vec::new(),
                record: json!({"job": job, "log": format!("{}/{pipeline}/builds/{}/jobs/{id}/log.txt", self.api, build["number"])}),
            });
        }
        jobs
    }
}

impl Forge for Buildkite {
    fn client(&self) -> &Client {
        &self.client
    }

    fn jobs(&self, run: &Run, attempts: Attempts) -> Result<Vec<JobRecord>> {
        let build = match attempts {
            Attempts::Last => run.record.clone(),
            Attempts::All => self.get(&self.pipeline, &format!("/builds/{}?include_retried_jobs=true", run.id))?,
        };
        let mut jobs = self.jobs_in(&self.pipeline, &build, 0);
        jobs.retain(|job| attempts == Attempts::All || job.record["job"]["retried"] != true);
        Ok(jobs)
    }

    fn runs_until(&self, run: &Run, branch: &str) -> Result<Vec<Run>> {
        let until = text(&run.record["created_at"]).map(|time| format!("&created_to={}", encoded(&time)));
        self.runs(branch, &until.unwrap_or_default())
    }

    fn add_text(&self, job: &JobRecord, log: &mut Log) -> Result<()> {
        let record = &job.record["job"];
        let stop = |kind, message: &str| Some(Stop { kind, message: message.to_owned(), source: "the job's state" });
        log.stop = match record["state"].as_str() {
            Some("timed_out") => stop(Kind::Timeout, "the job met its time limit"),
            Some("expired") => stop(Kind::WorkerLost, "no agent took the job in time"),
            _ if record["exit_status"] == AGENT_LOST => stop(Kind::WorkerLost, "the job's agent was lost"),
            _ => None,
        };
        if record["type"] == "trigger" {
            let url = text(&record["triggered_build"]["web_url"]).unwrap_or(job.url.clone());
            log.unread.push(unread(&url, format!("{} triggered this build", job.name)));
            return Ok(());
        }
        let text = self.client.stored_log(job.record["log"].as_str().unwrap_or_default())?;
        log.parts.push(Part::new(text, Numbering::After(0)));
        Ok(())
    }
}
