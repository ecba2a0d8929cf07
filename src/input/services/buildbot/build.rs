//! One build on a master: its logs, its changes, and the builds before it.

use super::master::{Master, has_result, verdict};
use super::steps;
use crate::input::services::records::{items, listed_commit, subject, text};
use crate::input::services::{FAILURES_SO_FAR, Job, NO_FAILURE_YET, stated, unread};
use crate::input::{Log, Numbering, Part, PartStep};
use crate::model::{Build, ListedCommit, Step, Verdict};
use crate::support::pattern::pattern;
use crate::support::text::{push_new, rfc3339};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::io::{self, Read};
use std::sync::Arc;

/// A step can have a log for each failed test.
const MOST_LOGS: usize = 500;
/// How far back to look for builds of the same branch that were not skipped, retried or cancelled.
const EARLIER_BUILDS: usize = 50;

/// The properties in which the hooks and pollers for GitHub, GitLab and Gerrit put a pull request's target.
const BASE_BRANCH: &[&str] = &["basename", "github.base.ref", "target_branch", "event.change.branch"];
const PULL_REQUEST_URL: &str = "pullrequesturl";

/// The `type` of a log that is a web page, such as a traceback of the master.
const HTML_LOG: &str = "h";

#[derive(Clone)]
pub struct RemoteBuild {
    master: Arc<Master>,
    builder: u64,
    number: u64,
}

/// A build's record has only the properties that are asked for.
fn property_query() -> String {
    let names = ["branch", "revision", PULL_REQUEST_URL].iter().chain(BASE_BRANCH);
    names.map(|name| format!("property={name}")).collect::<Vec<_>>().join("&")
}

/// Which source a build is of, from its record and its newest change.
fn source_of(record: &Value, latest: Option<&Value>) -> Build {
    let property = |name: &str| text(&record["properties"][name][0]);
    let latest = latest.unwrap_or(&Value::Null);
    let branch = property("branch").or(text(&latest["branch"]));
    let is_pull_request = property(PULL_REQUEST_URL).is_some() || latest["category"] == "pull";
    let base = BASE_BRANCH.iter().find_map(|name| property(name));
    // Gerrit names the change's branch also when it has been merged there.
    let base = base.filter(|base| is_pull_request || Some(base) != branch.as_ref());
    Build {
        revision: text(&latest["revision"]).or(property("revision")),
        change_url: text(&latest["revlink"]),
        subject: subject(&latest["comments"]),
        branch,
        base_branch: base.or(is_pull_request.then(String::new)),
        ..Build::default()
    }
}

fn commit_of(change: &Value) -> ListedCommit {
    let files = items(&change["files"]).iter().filter_map(text).collect();
    listed_commit(&change["revision"], &change["author"], &change["comments"], files)
}

impl RemoteBuild {
    pub fn new(master: &Arc<Master>, builder: u64, number: u64) -> Self {
        Self { master: master.clone(), builder, number }
    }

    /// The builder's latest build that ran to a result. A pull request's tells how it stands only if it has no other.
    pub fn latest(master: &Arc<Master>, builder: u64) -> Result<Option<(Self, Verdict)>> {
        let builds = Self::new(master, builder, i32::MAX as u64).finished_before()?;
        let latest = builds.into_iter().min_by_key(|(_, record)| source_of(record, None).is_of_pull_request());
        Ok(latest.map(|(build, record)| (build, verdict(&record))))
    }

    /// A request has another build for each lost worker. The last one counts.
    pub fn of_request(master: &Arc<Master>, request: u64) -> Result<Option<Self>> {
        let builds = master.list(&format!("buildrequests/{request}/builds"), "builds")?;
        let ids = builds.iter().filter_map(|record| record["number"].as_u64().zip(record["builderid"].as_u64()));
        Ok(ids.max().map(|(number, builder)| Self::new(master, builder, number)))
    }

    fn path(&self) -> String {
        format!("builders/{}/builds/{}", self.builder, self.number)
    }

    fn record(&self) -> Result<Value> {
        self.master.one(&format!("{}?{}", self.path(), property_query()), "builds")
    }

    fn steps(&self) -> Result<Vec<Value>> {
        self.master.all(&format!("{}/steps", self.path()), "steps")
    }

    /// All since the last success, the oldest first.
    fn changes(&self) -> Result<Vec<Value>> {
        let mut changes = self.master.list(&format!("{}/changes", self.path()), "changes")?;
        changes.sort_by_cached_key(|change| change["changeid"].as_u64());
        Ok(changes)
    }

    pub fn source(&self) -> Result<Build> {
        Ok(source_of(&self.record()?, self.changes()?.last()))
    }

    pub fn failed_steps(&self) -> Result<Vec<Value>> {
        Ok(steps::that_failed(&self.record()?, &self.steps()?))
    }

    /// A `Trigger` step links to its requests. Only their numbers are used, so they are on this master.
    pub fn failures_triggered_by(&self, step: &Value) -> Result<Vec<Self>> {
        let request =
            |link: &Value| pattern!(r"#/?buildrequests/(\d+)").groups::<1>(link["url"].as_str()?)?[0].parse().ok();
        let mut failed = Vec::new();
        for request in items(&step["urls"]).iter().filter_map(request) {
            if let Some(build) = Self::of_request(&self.master, request)?
                && verdict(&build.record()?) == Verdict::Failed
            {
                failed.push(build);
            }
        }
        Ok(failed)
    }

    /// The builder's builds before this one that ran to a result, the newest first, with their records.
    fn finished_before(&self) -> Result<Vec<(Self, Value)>> {
        let Self { master, builder, number } = self;
        let query = format!("number__lt={number}&order=-number&limit={EARLIER_BUILDS}&{}", property_query());
        let mut builds = Vec::new();
        for record in master.list(&format!("builders/{builder}/builds?{query}"), "builds")? {
            if let Some(earlier) = record["number"].as_u64().filter(|earlier| earlier < number && has_result(&record)) {
                builds.push((Self::new(master, *builder, earlier), record));
            }
        }
        // A master may ignore the query's filter and order.
        builds.sort_by_cached_key(|(build, _)| std::cmp::Reverse(build.number));
        builds.truncate(EARLIER_BUILDS);
        Ok(builds)
    }

    /// Like `source`, with no request where the record is enough to compare branches with `own`.
    fn source_beside(&self, record: &Value, own: &Build) -> Result<Build> {
        let needs_changes = record["properties"]["branch"].is_null() && own.branch.is_some();
        let changes = if needs_changes { self.changes()? } else { Vec::new() };
        Ok(source_of(record, changes.last()))
    }

    /// The builder's latest build that ran to a result, and is from before the change that `own` tests.
    fn previous(&self, own: &Build) -> Result<Option<(Self, Verdict)>> {
        let wanted_branch = if own.is_of_pull_request() { &own.base_branch } else { &own.branch };
        if own.is_of_pull_request() && wanted_branch.as_ref().is_none_or(String::is_empty) {
            return Ok(None);
        }
        for (build, record) in self.finished_before()? {
            let source = build.source_beside(&record, own)?;
            if source.branch == *wanted_branch && source.why_not_before(own).is_none() {
                return Ok(Some((build, verdict(&record))));
            }
        }
        Ok(None)
    }

    /// A part for each of the step's logs. None is downloaded before it is read.
    fn add_logs(&self, step: &Step, log: &mut Log) -> Result<()> {
        for record in self.master.all(&format!("{}/steps/{}/logs", self.path(), step.number), "logs")? {
            if log.parts.len() == MOST_LOGS {
                push_new(&mut log.unread, unread(&self.url(), format!("only the first {MOST_LOGS} logs were read")));
            } else if let Some(id) = record["logid"].as_u64()
                && record["type"] != HTML_LOG
            {
                let text = LazyDownload { master: self.master.clone(), id, started: None };
                let label = format!("step {}'s {}", step.number, record["name"].as_str().unwrap_or("log"));
                let step = PartStep {
                    name: step.name.clone(),
                    number: Some(step.number),
                    status: Verdict::Failed,
                    is_command: false,
                };
                log.parts.push(Part { step: Some(step), ..Part::new(text, Numbering::Own(label)) });
            }
        }
        Ok(())
    }

    /// Reads as much as it can before it reports the first problem.
    fn describe(&self, record: &Value, build: &mut Build) -> Result<()> {
        let builder = self.name_of("builders", Some(self.builder));
        let worker = self.name_of("workers", record["workerid"].as_u64());
        let changes = self.changes();
        let listed = changes.as_deref().unwrap_or_default();
        *build = std::mem::take(build).or(source_of(record, listed.last()));
        build.builder = builder.as_ref().ok().cloned().flatten();
        build.worker = worker.as_ref().ok().cloned().flatten();
        build.changes = listed.iter().map(commit_of).collect();
        build.changed_files = build.changes.iter().flat_map(|change| change.files.clone()).collect();
        build.changed_files.sort();
        build.changed_files.dedup();
        let previous = self.compare_with_previous(build);
        changes?;
        builder?;
        worker?;
        previous
    }

    fn compare_with_previous(&self, build: &mut Build) -> Result<()> {
        let Some((previous, verdict)) = self.previous(build)? else { return Ok(()) };
        build.previous = Some(verdict);
        if verdict == Verdict::Failed && build.changes.len() > 1 {
            let earlier: Vec<ListedCommit> = previous.changes()?.iter().map(commit_of).collect();
            // The newest is this build's own, whatever the master lists.
            for change in build.changes.iter_mut().rev().skip(1) {
                change.built_before = earlier.contains(change);
            }
        }
        Ok(())
    }

    fn name_of(&self, collection: &str, id: Option<u64>) -> Result<Option<String>> {
        let Some(id) = id else { return Ok(None) };
        Ok(text(&self.master.one(&format!("{collection}/{id}"), collection)?["name"]))
    }
}

impl Job for RemoteBuild {
    fn url(&self) -> String {
        format!("{}/#/{}", self.master.url, self.path())
    }

    fn log(&self) -> Result<Log<'static>> {
        let record = self.record()?;
        let started = record["started_at"].as_i64().and_then(rfc3339);
        let mut log =
            stated(self.url(), verdict(&record), Build { number: Some(self.number), started, ..Build::default() });
        let failed_steps = self.failed_steps()?;
        for step in self.steps()? {
            let number =
                step["number"].as_u64().and_then(|number| number.try_into().ok()).context("a step without a number")?;
            let status = match verdict(&step) {
                _ if failed_steps.contains(&step) => Verdict::Failed,
                // It was forgiven.
                Verdict::Failed => Verdict::Passed,
                status => status,
            };
            let listed = Step { number, name: text(&step["name"]).unwrap_or_default(), status, log_line: None };
            if status == Verdict::Failed
                && let Err(error) = self.add_logs(&listed, &mut log)
            {
                let reason = format!("the logs of step {number} could not be listed: {error:#}");
                log.unread.push(unread(&self.url(), reason));
            }
            log.steps.push(listed);
        }
        if record["complete"] == false {
            ensure!(!failed_steps.is_empty(), NO_FAILURE_YET);
            log.warnings.push(FAILURES_SO_FAR.to_owned());
        }
        if let Err(error) = self.describe(&record, &mut log.build) {
            log.warnings.push(format!("some of the build's details could not be read: {error:#}"));
        }
        Ok(log)
    }

    fn earlier(&self, own: &Build, most: usize) -> Result<Vec<Box<dyn Job>>> {
        let mut jobs: Vec<Box<dyn Job>> = Vec::new();
        for (build, record) in self.finished_before()? {
            if jobs.len() < most && build.source_beside(&record, own)?.branch == own.branch {
                jobs.push(Box::new(build));
            }
        }
        Ok(jobs)
    }

    fn baseline(&self, own: &Build) -> Result<Option<(Box<dyn Job>, Verdict)>> {
        Ok(self.previous(own)?.map(|(build, verdict)| (Box::new(build) as Box<dyn Job>, verdict)))
    }
}

/// Connects only when its turn comes, so that one log of a build is in flight at a time.
struct LazyDownload {
    master: Arc<Master>,
    id: u64,
    started: Option<Box<dyn Read>>,
}

impl Read for LazyDownload {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let text = match self.started.take() {
            Some(text) => text,
            None => self.master.log(self.id).map_err(|error| io::Error::other(format!("{error:#}")))?,
        };
        self.started.insert(text).read(buffer)
    }
}
