//! Azure Pipelines, through the REST API of Azure DevOps: a build, its timeline, and the logs of its failed tasks.

use super::forge::{self, Attempts, Forge, JobRecord, Run, State, Subject};
use super::http::{Client, Credentials, Origin, PAGE};
use super::records::{encoded, items, one_line, text};
use super::{Found, ServiceLink, Wanted};
use crate::input::{Log, Numbering, Part, PartStep, Stop};
use crate::model::{Build, Kind, Verdict};
use crate::support::environment::variable;
use crate::support::pattern::pattern;
use anyhow::{Context, Result};
use serde_json::{Value, json};
use std::sync::Arc;

/// The oldest that has all that is needed, so that servers of 2020 answer too.
const VERSION: &str = "api-version=6.0";
const TOKEN_VARIABLE: &str = "AZURE_DEVOPS_EXT_PAT";

struct Azure {
    client: Client,
    /// The project's path in the API, and its page.
    api: String,
    web: String,
}

pub fn claims(url: &str) -> bool {
    pattern!(r"/_build\b[^?]*\?(?:.*&)?(?:buildId|definitionId)=\d").matches(url)
}

pub fn jobs_at(link: ServiceLink, wanted: Wanted) -> Result<Found> {
    let (site, path) = Origin::split(link.url)?;
    let (project, page) = path.split_once("/_build").context("not the link of a build")?;
    let is_public = site.is_https() && (site.host() == "dev.azure.com" || site.host().ends_with(".visualstudio.com"));
    let credentials = match variable(TOKEN_VARIABLE) {
        Some(token) if is_public && link.is_from_user => Credentials::basic("", &token),
        _ if is_public => {
            Credentials::token(link, || None, format!("set {TOKEN_VARIABLE} to a token that can read builds"))
        }
        _ => Credentials::password(link, &site)?,
    };
    let (api, web) = (format!("{project}/_apis/build"), format!("{site}{project}"));
    let azure = Azure { client: Client::new("Azure Pipelines", site, credentials)?, api, web };
    let subject = azure.subject(page)?;
    let url = format!("{}/_build{page}", azure.web);
    forge::jobs_of(Arc::new(azure), subject, &url, wanted)
}

/// A build calls its state `status`.
fn state(record: &Value) -> State {
    match record["result"].as_str() {
        _ if record["state"] != "completed" && record["status"] != "completed" => State::Running,
        Some("succeeded" | "succeededWithIssues" | "partiallySucceeded") => State::Passed,
        Some("failed" | "abandoned") => State::Failed,
        Some("canceled") => State::Cancelled,
        _ => State::Skipped,
    }
}

fn errors(record: &Value) -> impl Iterator<Item = String> {
    items(&record["issues"])
        .iter()
        .filter(|issue| issue["type"] == "error")
        .filter_map(|issue| one_line(&issue["message"]))
}

/// What the service, and no task, says of a job's end.
fn stop_of(job: &Value) -> Option<Stop> {
    let message = errors(job).next()?;
    let kind = if message.contains("ran longer than the maximum time") {
        Kind::Timeout
    } else if message.contains("stopped hearing from agent") {
        Kind::WorkerLost
    } else {
        Kind::CommandError
    };
    Some(Stop { kind, message, source: "the job's timeline" })
}

impl Azure {
    fn get(&self, path: &str, query: &str) -> Result<Value> {
        self.client.json(&format!("{}{path}?{query}{VERSION}", self.api))
    }

    fn subject(&self, page: &str) -> Result<Subject> {
        let Some([build]) = pattern!(r"[?&]buildId=(\d+)").groups(page) else {
            let [definition] = pattern!(r"[?&]definitionId=(\d+)").groups(page).context("not the link of a build")?;
            let branch = self.get(&format!("/definitions/{definition}"), "")?["repository"]["defaultBranch"].take();
            let runs = self.runs(definition, branch.as_str().with_context(|| self.client.not_json())?, "")?;
            return Ok(Subject::Whole(Vec::from_iter(runs.into_iter().find(|run| run.state.is_decided())).into()));
        };
        let run = self.run(&self.get(&format!("/builds/{build}"), "")?)?;
        if let Some([id]) = pattern!(r"[?&](?:j|jobId)=([\w-]+)").groups(page)
            && let Some(job) = self.jobs(&run, Attempts::Last)?.into_iter().find(|job| job.record["job"]["id"] == id)
        {
            return Ok(Subject::Job(Box::new(run), Box::new(job)));
        }
        Ok(Subject::Whole(vec![run].into()))
    }

    /// One page, the newest first.
    fn runs(&self, definition: &str, branch: &str, query: &str) -> Result<Vec<Run>> {
        let branch = if branch.starts_with("refs/") { branch.to_owned() } else { format!("refs/heads/{branch}") };
        let order = "queryOrder=queueTimeDescending";
        let query = format!("definitions={definition}&branchName={}&{order}&$top={PAGE}&{query}", encoded(&branch));
        items(&self.get("/builds", &query)?["value"]).iter().map(|record| self.run(record)).collect()
    }

    fn run(&self, record: &Value) -> Result<Run> {
        let id = record["id"].as_u64().with_context(|| self.client.not_json())?;
        // They are JSON within a string.
        let parameters: Value = serde_json::from_str(record["parameters"].as_str().unwrap_or("")).unwrap_or_default();
        let branch = |name: &Value| text(name).map(|name| name.trim_start_matches("refs/heads/").to_owned());
        let build = Build {
            builder: text(&record["definition"]["name"]),
            number: Some(id),
            started: text(&record["startTime"]).or(text(&record["queueTime"])),
            revision: text(&parameters["system.pullRequest.sourceCommitId"]).or(text(&record["sourceVersion"])),
            branch: branch(&record["sourceBranch"]),
            base_branch: branch(&parameters["system.pullRequest.targetBranch"]),
            ..Build::default()
        };
        let url = format!("{}/_build/results?buildId={id}", self.web);
        let is_ours = variable("BUILD_BUILDID") == Some(id.to_string()) && state(record) == State::Running;
        Ok(Run { id, url, state: state(record), build, record: record.clone(), is_ours })
    }
}

impl Forge for Azure {
    fn client(&self) -> &Client {
        &self.client
    }

    /// The timeline has only each job's last attempt.
    fn jobs(&self, run: &Run, _: Attempts) -> Result<Vec<JobRecord>> {
        // A build that has not started, or whose file is wrong, has no timeline.
        let has_started = run.record["status"] != "notStarted"
            && items(&run.record["validationResults"]).iter().all(|it| it["result"] != "error");
        let timeline = if has_started { self.get(&format!("/builds/{}/timeline", run.id), "")? } else { Value::Null };
        let records = items(&timeline["records"]);
        let parent = |record: &Value| records.iter().find(|other| other["id"] == record["parentId"]);
        let job = |job: &Value| {
            let mut tasks: Vec<&Value> = records.iter().filter(|task| task["parentId"] == job["id"]).collect();
            tasks.sort_by_key(|task| task["order"].as_u64());
            // A job stands in a phase, and that in a stage. Two stages may each have a job of one name.
            let stage =
                parent(job).and_then(parent).and_then(|stage| text(&stage["name"])).filter(|name| name != "__default");
            let name = text(&job["name"]).unwrap_or_default();
            JobRecord {
                name: stage.map_or(name.clone(), |stage| format!("{stage} / {name}")),
                url: format!("{}&view=logs&j={}", run.url, encoded(job["id"].as_str().unwrap_or_default())),
                state: match state(job) {
                    State::Cancelled if stop_of(job).is_some_and(|stop| stop.kind == Kind::Timeout) => State::Failed,
                    state => state,
                },
                started: text(&job["startTime"]),
                worker: text(&job["workerName"]),
                steps: Vec::new(),
                record: json!({"build": run.id, "job": job, "tasks": tasks}),
            }
        };
        Ok(records.iter().filter(|record| record["type"] == "Job").map(job).collect())
    }

    fn runs_until(&self, run: &Run, branch: &str) -> Result<Vec<Run>> {
        let until = text(&run.record["queueTime"]).map(|time| format!("maxTime={}&", encoded(&time)));
        self.runs(&run.record["definition"]["id"].to_string(), branch, &until.unwrap_or_default())
    }

    /// A task with `continueOnError` is listed as a success, and so is not read.
    fn add_text(&self, job: &JobRecord, log: &mut Log) -> Result<()> {
        let tasks = items(&job.record["tasks"]);
        if tasks.iter().all(|task| task["result"] != "failed") {
            log.stop = stop_of(&job.record["job"]);
        }
        for task in tasks.iter().filter(|task| matches!(state(task), State::Failed | State::Cancelled)) {
            let Some(id) = task["log"]["id"].as_u64() else { continue };
            let text =
                self.client.stored_log(&format!("{}/builds/{}/logs/{id}?{VERSION}", self.api, job.record["build"]))?;
            let name = one_line(&task["name"]).unwrap_or_default();
            let number = task["order"].as_u64().and_then(|order| order.try_into().ok());
            let part = Part::new(text, Numbering::Own(format!("the task \"{name}\"")));
            let step = PartStep { name, number, status: Verdict::Failed, is_command: false };
            log.parts.push(Part { step: Some(step), ..part });
        }
        Ok(())
    }
}
