//! Jenkins, through `api/json` and `consoleText`.

mod console;
mod triggered;

use super::http::{Client, Credentials, Origin};
use super::records::{decoded, encoded, items, listed_commit, text};
use super::{FAILURES_SO_FAR, Found, Job, NO_FAILURE_YET, RECENT_RUNS, ServiceLink, Wanted, stated, unread};
use crate::input::{Log, Numbering, Part};
use crate::model::{Build, ListedCommit, Verdict};
use crate::support::pattern::{Pattern, pattern};
use crate::support::text::rfc3339;
use anyhow::{Context, Result, ensure};
use console::Console;
use serde_json::Value;
use std::io::Read;
use std::sync::Arc;

/// A job's path, with its folders and views; a matrix's axes; and then perhaps a build's number or a name for one.
static JOB_PATH: &Pattern = pattern!(r"((?:/(?:job|view)/[^/?#]+)+)(/[^/?#]+=[^/?#]+)?(?:/(\d+|last\w*Build)\b)?");

struct Server {
    client: Client,
    origin: Origin,
    /// The folder that Jenkins is installed in.
    root: String,
}

#[derive(Clone)]
struct JenkinsBuild {
    server: Arc<Server>,
    /// `/job/folder/job/name`
    job: String,
    number: u64,
    /// Its text, if that has been downloaded already.
    console: Option<Arc<Console>>,
}

pub fn claims(url: &str) -> bool {
    url.contains("/job/")
}

pub fn jobs_at(link: ServiceLink, wanted: Wanted) -> Result<Found> {
    let (origin, path) = Origin::split(link.url)?;
    let (job, build) = split_path(&path).context("not the link of a Jenkins job or build")?;
    let root = pattern!(r"^(.*?)(?:/me/my-views)?/(?:view|job)/").groups(&path).map_or("", |[root]| root);
    let client = Client::new("Jenkins", origin.clone(), Credentials::password(link, &origin)?)?;
    let number = match build.parse() {
        Ok(number) => number,
        Err(_) => {
            let name = if build.is_empty() { "lastCompletedBuild" } else { build };
            client.json(&format!("{root}{job}/{name}/api/json"))?["number"]
                .as_u64()
                .with_context(|| client.not_json())?
        }
    };
    let build =
        JenkinsBuild { server: Arc::new(Server { client, origin, root: root.to_owned() }), job, number, console: None };
    let mut found = Found::default();
    if wanted == Wanted::RecentRuns {
        found.jobs = build.earlier(&Build::default(), RECENT_RUNS - 1)?;
        found.jobs.reverse();
        found.add(build);
    } else {
        build.add_failures(&mut found, 0)?;
    }
    Ok(found)
}

/// The job's path without the views that it was reached through, and the build's number or name.
fn split_path(path: &str) -> Option<(String, &str)> {
    let [folders, axes, build] = JOB_PATH.groups(path)?;
    let parts: Vec<&str> = folders.split('/').skip(1).collect();
    let jobs = parts.as_chunks().0.iter().filter(|[kind, _]| *kind == "job");
    let job: String = jobs.map(|[_, name]| format!("/job/{name}")).collect();
    (!job.is_empty()).then(|| (job + axes, build))
}

fn verdict(record: &Value) -> Verdict {
    match record["result"].as_str() {
        Some("SUCCESS") => Verdict::Passed,
        Some("FAILURE" | "UNSTABLE" | "ABORTED") => Verdict::Failed,
        _ => Verdict::Unknown,
    }
}

fn has_result(record: &Value) -> bool {
    record["building"] != true && matches!(record["result"].as_str(), Some("SUCCESS" | "FAILURE" | "UNSTABLE"))
}

/// A freestyle job has one set of changes, and a pipeline one for each checkout.
fn changes(record: &Value) -> Vec<ListedCommit> {
    let commit = |item: &Value| {
        let files = items(&item["affectedPaths"]).iter().filter_map(text).collect();
        listed_commit(&item["commitId"], &item["author"]["fullName"], &item["msg"], files)
    };
    let sets = items(&record["changeSets"]).iter().chain([&record["changeSet"]]);
    sets.flat_map(|set| items(&set["items"])).map(commit).collect()
}

impl JenkinsBuild {
    fn on_same_server(&self, job: String, number: u64) -> Self {
        Self { server: self.server.clone(), job, number, console: None }
    }

    fn text(&self) -> Result<Box<dyn Read>> {
        match &self.console {
            Some(console) => Ok(Box::new(console.text()?)),
            None => self.server.client.stored_log(&format!("{}consoleText", self.path())),
        }
    }

    fn path(&self) -> String {
        format!("{}{}/{}/", self.server.root, self.job, self.number)
    }

    fn record(&self) -> Result<Value> {
        let record = self.server.client.json(&format!("{}api/json", self.path()))?;
        ensure!(record.is_object(), self.server.client.not_json());
        Ok(record)
    }

    /// Those that ran to a result, the newest first.
    fn builds_before(&self) -> Result<Vec<(Self, Verdict)>> {
        let Server { client, root, .. } = &*self.server;
        let job =
            client.json(&format!("{root}{}/api/json?tree={}", self.job, encoded("builds[number,result,building]")))?;
        let earlier = |record: &Value| {
            let number = record["number"].as_u64().filter(|number| *number < self.number && has_result(record))?;
            Some((self.on_same_server(self.job.clone(), number), verdict(record)))
        };
        Ok(items(&job["builds"]).iter().filter_map(earlier).collect())
    }

    fn describe(&self, record: &Value) -> Build {
        let built =
            items(&record["actions"]).iter().map(|action| &action["lastBuiltRevision"]).rfind(|it| it.is_object());
        let built = built.unwrap_or(&Value::Null);
        let branch = text(&built["branch"][0]["name"]);
        let name = decoded(&decoded(&self.job.replace("/job/", "/")[1..]));
        // A multibranch project names the job of a pull request so.
        let is_pull_request = pattern!(r"/(?:PR|MR)-\d+(?:-\w+)?$").matches(&name);
        let changes = changes(record);
        Build {
            builder: Some(name),
            worker: text(&record["builtOn"]),
            number: Some(self.number),
            started: record["timestamp"].as_i64().and_then(|milliseconds| rfc3339(milliseconds / 1000)),
            revision: text(&built["SHA1"]).or(changes.last().map(|last| last.commit.revision.clone())),
            subject: changes.last().and_then(|last| last.commit.subject.clone()),
            branch: branch
                .map(|name| name.trim_start_matches("refs/remotes/").trim_start_matches("origin/").to_owned()),
            base_branch: is_pull_request.then(String::new),
            changes,
            ..Build::default()
        }
    }
}

impl Job for JenkinsBuild {
    fn url(&self) -> String {
        format!("{}{}", self.server.origin, self.path())
    }

    fn log(&self) -> Result<Log<'static>> {
        let record = self.record()?;
        let mut log = stated(self.url(), verdict(&record), self.describe(&record));
        if record["building"] == true {
            ensure!(verdict(&record) == Verdict::Failed, NO_FAILURE_YET);
            log.warnings.push(FAILURES_SO_FAR.to_owned());
        }
        if verdict(&record) == Verdict::Failed {
            match self.text() {
                Ok(text) => log.parts.push(Part::new(text, Numbering::After(0))),
                Err(error) => log.unread.push(unread(&self.url(), format!("its log could not be read: {error:#}"))),
            }
        }
        Ok(log)
    }

    fn earlier(&self, _: &Build, most: usize) -> Result<Vec<Box<dyn Job>>> {
        Ok(self.builds_before()?.into_iter().take(most).map(|(build, _)| Box::new(build) as Box<dyn Job>).collect())
    }

    fn baseline(&self, own: &Build) -> Result<Option<(Box<dyn Job>, Verdict)>> {
        if own.is_of_pull_request() {
            return Ok(None);
        }
        for (build, verdict) in self.builds_before()?.into_iter().take(RECENT_RUNS) {
            if build.describe(&build.record()?).why_not_before(own).is_none() {
                return Ok(Some((Box::new(build), verdict)));
            }
        }
        Ok(None)
    }
}
