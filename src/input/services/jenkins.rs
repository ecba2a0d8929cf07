//! Jenkins, through `api/json` and `consoleText`.

use super::http::{Client, Credentials, Origin};
use super::records::{decoded, encoded, items, listed_commit, text};
use super::{FAILURES_SO_FAR, Found, Job, Link, MOST_NESTING, NO_FAILURE_YET, RECENT_RUNS, Wanted, stated};
use crate::input::{Log, Numbering, Part};
use crate::model::{Build, ListedCommit, Verdict};
use crate::pattern::{Pattern, pattern};
use crate::text::rfc3339;
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::sync::Arc;

/// A job's path, with its folders and a matrix's axes, and then perhaps a build's number or a name for one.
static JOB_PATH: &Pattern = pattern!(r"((?:/job/[^/?#]+)+(?:/[^/?#]+=[^/?#]+)?)(?:/(\d+|last\w*Build)\b)?");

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
}

pub fn claims(url: &str) -> bool {
    url.contains("/job/")
}

pub fn jobs_at(link: Link, wanted: Wanted) -> Result<Found> {
    let (origin, path) = Origin::split(link.url)?;
    let [job, build] = JOB_PATH.groups(path).context("not the link of a Jenkins job or build")?;
    let root = pattern!(r"^(.*?)(?:/me/my-views)?/(?:view|job)/").groups(path).map_or("", |[root]| root);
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
    let build = JenkinsBuild {
        server: Arc::new(Server { client, origin, root: root.to_owned() }),
        job: job.to_owned(),
        number,
    };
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
    fn path(&self) -> String {
        format!("{}{}/{}/", self.server.root, self.job, self.number)
    }

    fn record(&self) -> Result<Value> {
        let record = self.server.client.json(&format!("{}api/json", self.path()))?;
        ensure!(record.is_object(), self.server.client.not_json());
        Ok(record)
    }

    /// The failed builds that it started, or else itself.
    fn add_failures(self, found: &mut Found, depth: usize) -> Result<()> {
        let record = self.record()?;
        let count = found.jobs.len();
        if verdict(&record) == Verdict::Failed && depth < MOST_NESTING {
            for child in self.children(&record) {
                match child.record() {
                    Ok(record) if verdict(&record) == Verdict::Failed => child.add_failures(found, depth + 1)?,
                    Ok(_) => {}
                    Err(error) => found.warnings.push(format!("{} was not read: {error:#}", child.url())),
                }
            }
        }
        if found.jobs.len() == count {
            found.add(self);
        }
        Ok(())
    }

    /// Of a matrix, a multi-job, the trigger plugin and a pipeline's `build` step. Only their paths are used.
    fn children(&self, record: &Value) -> Vec<Self> {
        let in_actions =
            |key: &'static str| items(&record["actions"]).iter().flat_map(move |action| items(&action[key]));
        // A matrix also lists the older runs of what it did not build this time.
        let runs = items(&record["runs"]).iter().filter(|run| run["number"] == self.number);
        let at_url = |child: &Value| {
            let path = format!("/{}", child["url"].as_str()?);
            let [job, number] = JOB_PATH.groups(&path)?;
            Some(Self { job: job.to_owned(), number: number.parse().ok()?, ..self.clone() })
        };
        let by_name = |child: &Value| {
            let job = child["jobFullName"].as_str()?.split('/').map(|part| format!("/job/{}", encoded(part))).collect();
            Some(Self { job, number: child["buildNumber"].as_u64()?, ..self.clone() })
        };
        let linked = runs.chain(items(&record["subBuilds"])).chain(in_actions("triggeredBuilds")).filter_map(at_url);
        linked.chain(in_actions("downstreamBuilds").filter_map(by_name)).collect()
    }

    /// Those that ran to a result, the newest first.
    fn builds_before(&self) -> Result<Vec<(Self, Verdict)>> {
        let Server { client, root, .. } = &*self.server;
        let job =
            client.json(&format!("{root}{}/api/json?tree={}", self.job, encoded("builds[number,result,building]")))?;
        let earlier = |record: &Value| {
            let number = record["number"].as_u64().filter(|number| *number < self.number && has_result(record))?;
            Some((Self { number, ..self.clone() }, verdict(record)))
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
            started: record["timestamp"].as_i64().map(|milliseconds| rfc3339(milliseconds / 1000)),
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
            let text = self.server.client.stored_log(&format!("{}consoleText", self.path()))?;
            log.parts.push(Part::new(text, Numbering::After(0)));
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
