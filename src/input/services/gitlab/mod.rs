//! GitLab's pipelines, through its REST API.

pub mod merge_requests;
mod reason;
mod statuses;

use super::forge::{self, Attempts, Check, Forge, JobRecord, Repository, Run, Standing, State, Subject};
use super::http::{self, Client, Credentials, Origin, PAGE};
use super::records::{decoded, encoded, items, listed_commit, path_parts, text};
use super::{Found, MOST_NESTING, ServiceLink, Wanted, unread};
use crate::input::{Log, Numbering, Part};
use crate::model::{Build, ListedCommit};
use crate::support::environment::variable;
use crate::support::pattern::pattern;
use anyhow::{Context, Result, bail};
use serde_json::Value;
use std::sync::Arc;

const PUBLIC_HOST: &str = "gitlab.com";

struct GitLab {
    client: Client,
    /// `/api/v4/projects`, after the folder that GitLab is installed in.
    projects: String,
    /// The project's path in the API, and its page.
    api: String,
    web: String,
}

pub fn claims(url: &str) -> bool {
    url.contains("/-/")
}

pub fn jobs_at(link: ServiceLink, wanted: Wanted) -> Result<Found> {
    let (gitlab, page) = at(link)?;
    let mut subject = gitlab.subject(&page)?;
    if let Subject::Whole(standing) = &mut subject
        && wanted == Wanted::Checks
    {
        gitlab.add_statuses(standing);
    }
    let url = format!("{}/-/{page}", gitlab.web);
    forge::jobs_of(Arc::new(gitlab), subject, &url, wanted)
}

/// The link's project, and the page in it.
fn at(link: ServiceLink) -> Result<(GitLab, String)> {
    let (mut site, path) = Origin::split(link.url)?;
    if site.host_and_port() == PUBLIC_HOST {
        site = Origin::https(PUBLIC_HOST);
    }
    let (project, page) = path.split_once("/-/").context("not a link into a project")?;
    let setting = variable("GITLAB_HOST").unwrap_or(PUBLIC_HOST.to_owned());
    let is_named = site.is_named_by(&setting);
    // Only the setting can tell the folder of an installation from a group.
    let folder = pattern!(r"^(?:\w+://)?[^/:]+(?::\d+)?(/.*[^/])").groups(&setting).map_or("", |[folder]| folder);
    let folder = if is_named && project.starts_with(&format!("{folder}/")) { folder } else { "" };
    let token = || if is_named { variable("GITLAB_TOKEN") } else { None };
    let how_to_give = format!("set GITLAB_TOKEN to a token with read_api, and GITLAB_HOST={site}");
    let projects = format!("{folder}/api/v4/projects");
    let gitlab = GitLab {
        api: format!("{projects}/{}", encoded(project[folder.len()..].trim_matches('/'))),
        web: format!("{site}{project}"),
        projects,
        client: Client::new("GitLab", site, Credentials::token(link, token, how_to_give))?,
    };
    Ok((gitlab, page.to_owned()))
}

fn state(record: &Value) -> State {
    match record["status"].as_str() {
        Some("success") => State::Passed,
        Some("failed") if record["allow_failure"] == true => State::Forgiven,
        Some("failed") => State::Failed,
        Some("canceled" | "canceling") => State::Cancelled,
        Some("skipped" | "manual" | "scheduled") => State::Skipped,
        _ => State::Running,
    }
}

/// It waits at a manual or delayed job, perhaps for ever. That status hides whether another job has failed.
fn is_paused(pipeline: &Value) -> bool {
    matches!(pipeline["status"].as_str(), Some("manual" | "scheduled"))
}

/// GitLab lists each file's hunks without git's header.
fn as_git_diff(files: &[Value]) -> String {
    let mut diff = String::new();
    for file in files {
        let field = |name: &str| file[name].as_str().unwrap_or_default();
        let (old, new, hunks) = (field("old_path"), field("new_path"), field("diff"));
        diff += &format!("diff --git a/{old} b/{new}\n");
        let (mut before, mut after) = (format!("a/{old}"), format!("b/{new}"));
        if file["new_file"] == true {
            diff += "new file mode 100644\n";
            before = "/dev/null".to_owned();
        } else if file["deleted_file"] == true {
            diff += "deleted file mode 100644\n";
            after = "/dev/null".to_owned();
        } else if old != new {
            diff += &format!("rename from {old}\nrename to {new}\n");
        }
        if hunks.starts_with("@@") {
            diff += &format!("--- {before}\n+++ {after}\n{}\n", hunks.strip_suffix('\n').unwrap_or(hunks));
        }
    }
    diff
}

impl GitLab {
    fn get(&self, path: &str) -> Result<Value> {
        self.client.json(&format!("{}{path}", self.api))
    }

    fn subject(&self, page: &str) -> Result<Subject> {
        let parts = path_parts(page);
        let runs = match parts[..] {
            ["jobs", job, ..] => {
                let job = self.get(&format!("/jobs/{job}"))?;
                let mut run = self.run(&job["pipeline"])?;
                run.build.subject = text(&job["commit"]["title"]);
                return Ok(Subject::Job(Box::new(run), Box::new(self.job(&job, &self.api))));
            }
            ["pipelines", pipeline, ..] => vec![self.run(&self.get(&format!("/pipelines/{pipeline}"))?)?],
            ["merge_requests", number, ..] => return Ok(Subject::Whole(self.standing_of_merge_request(number)?)),
            ["tree" | "commits", ..] => self.runs_of_branch(Some(decoded(&parts[1..].join("/"))))?,
            ["pipelines"] => {
                self.runs_of_branch(pattern!(r"[?&]ref=([^&#]+)").groups(page).map(|[branch]| decoded(branch)))?
            }
            _ => bail!("not the link of a pipeline, a job, a merge request or a branch"),
        };
        Ok(Subject::Whole(runs.into()))
    }

    fn standing_of_merge_request(&self, number: &str) -> Result<Standing> {
        let request = self.get(&format!("/merge_requests/{number}"))?;
        let build = Build {
            revision: text(&request["sha"]),
            base_branch: text(&request["target_branch"]).or(Some(String::new())),
            change_url: Some(format!("{}/-/merge_requests/{number}", self.web)),
            ..Build::default()
        };
        let pipeline = match &request["head_pipeline"] {
            Value::Null => self.get(&format!("/merge_requests/{number}/pipelines"))?[0].clone(),
            pipeline => pipeline.clone(),
        };
        let mut runs = if pipeline.is_null() { Vec::new() } else { vec![self.run(&pipeline)?] };
        for run in &mut runs {
            (run.build.base_branch, run.build.change_url) = (build.base_branch.clone(), build.change_url.clone());
        }
        Ok(Standing { runs, build, ..Standing::default() })
    }

    /// Without a name it is the project's default branch.
    fn runs_of_branch(&self, branch: Option<String>) -> Result<Vec<Run>> {
        let branch = match branch {
            Some(branch) => branch,
            None => text(&self.get("")?["default_branch"]).with_context(|| self.client.not_json())?,
        };
        let runs = self.runs(&format!("ref={}", encoded(&branch)))?;
        Ok(runs.into_iter().filter(|run| run.state.is_decided()).max_by_key(|run| run.id).into_iter().collect())
    }

    /// One page, the newest.
    fn runs(&self, query: &str) -> Result<Vec<Run>> {
        items(&self.get(&format!("/pipelines?{query}&per_page={PAGE}"))?)
            .iter()
            .map(|record| self.run(record))
            .collect()
    }

    fn run(&self, record: &Value) -> Result<Run> {
        let id = record["id"].as_u64().with_context(|| self.client.not_json())?;
        let branch = text(&record["ref"]);
        let request = pattern!(r"^refs/merge-requests/(\d+)/").groups(branch.as_deref().unwrap_or_default());
        let build = Build {
            number: Some(id),
            started: text(&record["created_at"]),
            revision: text(&record["sha"]),
            change_url: request.map(|[number]| format!("{}/-/merge_requests/{number}", self.web)),
            branch,
            ..Build::default()
        };
        let url = text(&record["web_url"]).unwrap_or_else(|| format!("{}/-/pipelines/{id}", self.web));
        let is_ours = variable("CI_PIPELINE_ID") == Some(id.to_string()) && state(record) == State::Running;
        let state = if is_paused(record) { State::Paused } else { state(record) };
        Ok(Run { id, url, state, build, record: record.clone(), is_ours })
    }

    /// A fork's pipeline, or a triggered one, is in another project than the link's.
    fn project_of(&self, pipeline: &Value) -> String {
        let is_in_own = pipeline["web_url"].as_str().is_some_and(|url| url.starts_with(&format!("{}/-/", self.web)));
        match pipeline["project_id"].as_u64() {
            Some(id) if !is_in_own => format!("{}/{id}", self.projects),
            _ => self.api.clone(),
        }
    }

    fn job(&self, record: &Value, project: &str) -> JobRecord {
        let mut record = record.clone();
        if let Some(fields) = record.as_object_mut() {
            fields.insert("project_in_api".to_owned(), project.into());
        }
        JobRecord {
            name: text(&record["name"]).unwrap_or_default(),
            url: text(&record["web_url"]).unwrap_or_else(|| format!("{}/-/jobs/{}", self.web, record["id"])),
            state: state(&record),
            started: text(&record["started_at"]),
            worker: text(&record["runner"]["description"]),
            steps: Vec::new(),
            record,
        }
    }

    fn jobs_below(&self, pipeline: &Value, attempts: Attempts, depth: usize) -> Result<Vec<JobRecord>> {
        let project = self.project_of(pipeline);
        let path = format!("{project}/pipelines/{}", pipeline["id"]);
        let query = if attempts == Attempts::All { "?include_retried=true" } else { "" };
        let records = self.client.pages(&format!("{path}/jobs{query}"), "")?;
        let mut jobs: Vec<JobRecord> = records.iter().rev().map(|record| self.job(record, &project)).collect();
        let triggers = match self.client.pages(&format!("{path}/bridges"), "") {
            Err(error) if http::is_missing(&error) => Vec::new(),
            triggers => triggers?,
        };
        for trigger in triggers.iter().filter(|trigger| trigger["allow_failure"] != true) {
            let child = &trigger["downstream_pipeline"];
            let below = if child.is_null() || depth == MOST_NESTING {
                Ok(Vec::new())
            } else {
                self.jobs_below(child, attempts, depth + 1)
            };
            match below {
                Ok(below) if state(trigger) != State::Failed || below.iter().any(|job| job.state != State::Passed) => {
                    jobs.extend(below);
                }
                // The trigger stands for what it could not start, and for what we may not read.
                _ => jobs.push(self.job(trigger, &project)),
            }
        }
        if is_paused(pipeline) {
            // These are behind the job that it waits at.
            for job in jobs.iter_mut().filter(|job| job.record["status"] == "created") {
                job.state = State::Skipped;
            }
        }
        Ok(jobs)
    }

    fn merge_request(&self, run: &Run) -> Option<String> {
        Some(format!("/merge_requests/{}", run.build.change_url.as_ref()?.rsplit('/').next()?))
    }

    fn comparison(&self, from: &str, to: &str) -> Result<Value> {
        self.get(&format!("/repository/compare?from={}&to={}", encoded(from), encoded(to)))
    }
}

impl Forge for GitLab {
    fn client(&self) -> &Client {
        &self.client
    }

    fn jobs(&self, run: &Run, attempts: Attempts) -> Result<Vec<JobRecord>> {
        self.jobs_below(&run.record, attempts, 0)
    }

    fn runs_until(&self, run: &Run, branch: &str) -> Result<Vec<Run>> {
        let until = text(&run.record["created_at"]).map(|time| format!("&created_before={}", encoded(&time)));
        self.runs(&format!("ref={}{}", encoded(branch), until.unwrap_or_default()))
    }

    fn add_text(&self, job: &JobRecord, log: &mut Log) -> Result<()> {
        let record = &job.record;
        log.build.subject = log.build.subject.take().or(text(&record["commit"]["title"]));
        reason::add(record, log);
        if let Some(child) = record.get("downstream_pipeline") {
            match text(&child["web_url"]) {
                Some(url) => log.unread.push(unread(&url, format!("{} triggered this pipeline", job.name))),
                None => log.warnings.push("it could not trigger its pipeline".to_owned()),
            }
        } else if !record["erased_at"].is_null() {
            log.unread.push(unread(&job.url, "its log was erased; run the job again to get one"));
        } else {
            let project = record["project_in_api"].as_str().unwrap_or(&self.api);
            let text = self.client.stored_log(&format!("{project}/jobs/{}/trace", record["id"]))?;
            log.parts.push(Part::new(text, Numbering::After(0)));
        }
        Ok(())
    }

    fn target_branch(&self, run: &Run) -> Result<Option<String>> {
        let Some(request) = self.merge_request(run) else { return Ok(None) };
        Ok(text(&self.get(&request)?["target_branch"]))
    }

    fn repository(&self) -> Option<&dyn Repository> {
        Some(self)
    }
}

impl Repository for GitLab {
    fn checks_of(&self, branch: &str) -> Result<Vec<Check>> {
        let head = self.get(&format!("/repository/commits/{}", encoded(branch)))?;
        self.statuses(&self.api, head["id"].as_str().unwrap_or(branch))
    }

    fn review_diff(&self, run: &Run) -> Result<Option<String>> {
        let Some(path) = self.merge_request(run) else { return Ok(None) };
        let request = self.get(&path)?;
        let is_outdated =
            request["head_pipeline"]["id"].as_u64().is_some_and(|latest| latest != run.id) && !run.record.is_null();
        let diff = match (text(&request["target_branch"]), &run.build.revision) {
            (Some(target), Some(own)) if is_outdated => self.diff_between(&target, own)?,
            _ => as_git_diff(&self.client.pages(&format!("{}{path}/diffs", self.api), "")?),
        };
        Ok(Some(diff))
    }

    fn diff_between(&self, from: &str, to: &str) -> Result<String> {
        Ok(as_git_diff(items(&self.comparison(from, to)?["diffs"])))
    }

    fn commits_between(&self, from: &str, to: &str) -> Result<Vec<ListedCommit>> {
        let commit =
            |record: &Value| listed_commit(&record["id"], &record["author_name"], &record["title"], Vec::new());
        Ok(items(&self.comparison(from, to)?["commits"]).iter().map(commit).collect())
    }

    fn files_of(&self, revision: &str) -> Result<Vec<String>> {
        let files = self.client.pages(&format!("{}/repository/commits/{}/diff", self.api, encoded(revision)), "")?;
        let mut names: Vec<String> =
            files.iter().flat_map(|file| [&file["old_path"], &file["new_path"]]).filter_map(text).collect();
        names.dedup();
        Ok(names)
    }
}
