//! A repository whose runs, jobs and checks each test lays out itself.
//!
//! The replies are parts of these schemas of the npm package `@octokit/openapi` 24.0.0: `workflow-run`, `workflow`, `job`,
//! `check-run`, `check-annotation`, `combined-commit-status`, `content-file`, `pull-request` and `commit`.

use super::TOKEN;
use crate::server::*;
use crate::support::*;
use serde_json::{Value, json};
use std::collections::BTreeSet;

pub const API: &str = "/api/v3/repos/acme/shop";
pub const HEAD: &str = "c0ffee1c0ffee1c0ffee1c0ffee1c0ffee1c0ffe";

#[derive(Default)]
pub struct Repository {
    pub runs: Vec<Value>,
    /// A run without any has one that ended as it did.
    pub jobs: Vec<Value>,
    pub check_runs: Vec<Value>,
    pub statuses: Vec<Value>,
    /// By the path within the repository. They come before all others.
    pub replies: Vec<(String, Response)>,
}

pub fn run(id: u64, conclusion: &str, fields: Value) -> Value {
    let run = json!({"id": id, "name": "Tests", "workflow_id": 40, "run_number": id, "run_attempt": 1, "event": "push",
        "path": ".github/workflows/tests.yml",
        "head_sha": HEAD, "head_branch": "main", "status": "completed", "conclusion": conclusion, "pull_requests": [],
        "created_at": "2026-05-04T09:00:00Z", "repository": {"id": 1}, "head_repository": {"id": 1, "owner": {"login": "acme"}}});
    changed(run, fields)
}

/// Its run is its hundreds.
pub fn job(id: u64, name: &str, conclusion: &str, steps: Value) -> Value {
    json!({"id": id, "run_id": id / 100, "run_attempt": 1, "name": name, "status": "completed", "conclusion": conclusion,
        "started_at": "2026-05-04T09:00:00Z", "steps": steps,
        "check_run_url": format!("https://github.example.org{API}/check-runs/{id}")})
}

pub fn annotation(job: u64, message: &str) -> (String, Response) {
    let annotation =
        json!({"path": ".github", "start_line": 1, "annotation_level": "failure", "title": "", "message": message});
    (format!("/check-runs/{job}/annotations"), json_of(json!([annotation])))
}

pub fn step_text(second: u32, command: &str, output: &str) -> String {
    let text = format!("##[group]Run {command}\n{command}\nshell: /usr/bin/bash -e {{0}}\n##[endgroup]\n{output}");
    text.lines().map(|line| format!("2026-05-04T09:00:{second:02}.5000000Z {line}\n")).collect()
}

pub fn failed_step_text(second: u32, command: &str, output: &str) -> String {
    step_text(second, command, &format!("{output}##[error]Process completed with exit code 1.\n"))
}

impl Repository {
    pub fn of(runs: impl IntoIterator<Item = Value>) -> Self {
        Self { runs: runs.into_iter().collect(), ..Self::default() }
    }

    pub fn serve(self) -> Server {
        Server::start(move |request| self.answer(request, request.path.trim_start_matches(API)))
    }

    pub fn answer(&self, request: &Request, path: &str) -> Response {
        if let Some((_, reply)) = self.replies.iter().find(|(own, _)| own == path) {
            return reply.clone();
        }
        let list = |key: &str, records: &[Value]| {
            request.page("", records, |page| json!({"total_count": records.len(), key: page}))
        };
        let run = |id: &str| self.runs.iter().find(|run| run["id"] == id.parse::<u64>().unwrap()).unwrap();
        match path.split('/').skip(1).collect::<Vec<_>>()[..] {
            [] => json_of(json!({"default_branch": "main"})),
            ["actions", "runs"] => list("workflow_runs", &self.found_runs(request, None)),
            ["actions", "workflows", id, "runs"] => list("workflow_runs", &self.found_runs(request, id.parse().ok())),
            ["actions", "workflows"] => {
                let ids: BTreeSet<u64> = self.runs.iter().filter_map(|run| run["workflow_id"].as_u64()).collect();
                list("workflows", &ids.iter().map(|id| json!({"id": id, "state": "active"})).collect::<Vec<_>>())
            }
            ["actions", "runs", id] => json_of(run(id).clone()),
            ["actions", "runs", id, "jobs"] => list("jobs", &self.jobs_of(run(id))),
            ["actions", "jobs", _, "logs"] => ok(failed_step_text(1, "ninja", ERROR_LOG)),
            ["check-runs", _, "annotations"] => json_of(json!([])),
            ["commits", _, "check-runs"] => list("check_runs", &self.check_runs),
            ["commits", _, "status"] => list("statuses", &self.statuses),
            ["commits", start] if HEAD.starts_with(start) => json_of(json!({"sha": HEAD})),
            ["pulls", "12"] => json_of(json!({"number": 12, "head": {"sha": HEAD}, "base": {"ref": "main"}})),
            _ => status(404),
        }
    }

    fn found_runs(&self, request: &Request, workflow: Option<u64>) -> Vec<Value> {
        let filters = [("branch", "head_branch"), ("head_sha", "head_sha"), ("event", "event")];
        let is_found = |run: &&Value| {
            workflow.is_none_or(|id| run["workflow_id"] == id)
                && filters.iter().all(|(name, field)| request.query.get(*name).is_none_or(|value| run[field] == *value))
        };
        self.runs.iter().rev().filter(is_found).cloned().collect()
    }

    fn jobs_of(&self, run: &Value) -> Vec<Value> {
        let own: Vec<Value> = self.jobs.iter().filter(|job| job["run_id"] == run["id"]).cloned().collect();
        let usual = job(run["id"].as_u64().unwrap() * 100, "linux", "", json!([]));
        if own.is_empty() {
            vec![changed(usual, json!({"status": run["status"], "conclusion": run["conclusion"]}))]
        } else {
            own
        }
    }
}

pub fn ask(server: &Server, page: &str, options: &[&str]) -> Ran {
    ask_with(&[], server, page, &[&["--format", "json"], options].concat())
}

pub fn ask_with(variables: &[(&str, &str)], server: &Server, page: &str, options: &[&str]) -> Ran {
    let variables = [&[("GH_HOST", server.host()), ("GH_ENTERPRISE_TOKEN", TOKEN)], variables].concat();
    run_with(&variables, BINARY, &[&[&*format!("{}/acme/shop/{page}", server.url)], options].concat())
}
