//! Reads a build from a Buildbot master's REST API.

use super::http::{Client, Download};
use super::{Job, Link, RECENT_RUNS, Wanted};
use crate::input::unpack::whole;
use crate::input::{Log, LogVerdict, Numbering, Part, PartStep};
use crate::model::{Build, Commit, ListedCommit, Step, Verdict};
use crate::pattern::pattern;
use crate::text::{non_empty, push_new};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::io::{self, Read};

/// A step can have a log for each failed test.
const MOST_LOGS: usize = 500;
/// Records in one answer, and answers for one list.
const PAGE: usize = 100;
const MOST_PAGES: usize = 50;
/// How far back to look for a build of the same branch that was not skipped, retried or cancelled.
const EARLIER_BUILDS: usize = 30;

/// The properties in which the hooks and pollers for GitHub, GitLab and Gerrit put a pull request's target.
const BASE_BRANCH: &[&str] = &["basename", "github.base.ref", "target_branch", "event.change.branch"];
const PULL_REQUEST_URL: &str = "pullrequesturl";

/// Buildbot's codes in `results`. The one left out, 3, is "skipped".
const SUCCESS: u64 = 0;
const WARNINGS: u64 = 1;
const FAILURE: u64 = 2;
const EXCEPTION: u64 = 4;
const RETRY: u64 = 5;
const CANCELLED: u64 = 6;

/// The `type` of a log that is a web page, such as a traceback of the master.
const HTML_LOG: &str = "h";

/// The address of a build on a master.
#[derive(Clone)]
pub struct RemoteBuild {
    client: Client,
    base: String,
    builder: u64,
    number: u64,
}

/// Of a build or of a step.
fn verdict(record: &Value) -> Verdict {
    match record["results"].as_u64() {
        Some(SUCCESS | WARNINGS) => Verdict::Passed,
        Some(FAILURE | EXCEPTION | RETRY | CANCELLED) => Verdict::Failed,
        _ => Verdict::Unknown,
    }
}

fn text(value: &Value) -> Option<String> {
    value.as_str().and_then(non_empty)
}

/// A build's record has only the properties that are asked for.
fn property_query() -> String {
    let names = ["branch", "revision", PULL_REQUEST_URL].iter().chain(BASE_BRANCH);
    names.map(|name| format!("property={name}")).collect::<Vec<_>>().join("&")
}

/// Which source a build is of, from its record and its newest change.
fn add_source(record: &Value, latest: Option<&Value>, build: &mut Build) {
    let property = |name: &str| text(&record["properties"][name][0]);
    let latest = latest.unwrap_or(&Value::Null);
    build.revision = text(&latest["revision"]).or(property("revision"));
    build.change_url = text(&latest["revlink"]);
    build.subject = listed_commit(latest).commit.subject;
    build.branch = property("branch").or(text(&latest["branch"]));
    let is_pull_request = property(PULL_REQUEST_URL).is_some() || latest["category"] == "pull";
    let base = BASE_BRANCH.iter().find_map(|name| property(name));
    // Gerrit names the change's branch also when it has been merged there.
    build.base_branch = base.filter(|base| is_pull_request || Some(base) != build.branch.as_ref());
    if is_pull_request {
        build.base_branch.get_or_insert_default();
    }
}

fn listed_commit(change: &Value) -> ListedCommit {
    let commit = Commit {
        revision: text(&change["revision"]).unwrap_or_default(),
        author: change["author"].as_str().and_then(|author| non_empty(author.split(" <").next()?)),
        subject: change["comments"].as_str().and_then(|comments| non_empty(comments.lines().next()?)),
    };
    let files = change["files"].as_array().into_iter().flatten().filter_map(text).collect();
    ListedCommit { commit, files, built_before: false }
}

pub fn claims(url: &str) -> bool {
    url.contains("builders/")
}

pub fn jobs_at(link: Link, wanted: Wanted) -> Result<Vec<Box<dyn Job>>> {
    let build = RemoteBuild::at(link.url)?;
    let mut jobs = Vec::new();
    if wanted == Wanted::RecentRuns {
        jobs = build.earlier(&build.log()?.build, RECENT_RUNS)?;
    }
    jobs.push(Box::new(build));
    Ok(jobs)
}

impl Job for RemoteBuild {
    fn url(&self) -> String {
        self.url()
    }

    fn log(&self) -> Result<Log<'static>> {
        self.log()
    }

    fn earlier(&self, _: &Build, most: usize) -> Result<Vec<Box<dyn Job>>> {
        let numbers = (1..self.number).rev().take(most);
        Ok(numbers.map(|number| Box::new(Self { number, ..self.clone() }) as Box<dyn Job>).collect())
    }

    fn baseline(&self, own: &Build) -> Result<Option<(Box<dyn Job>, Verdict)>> {
        Ok(self.previous(own)?.map(|(build, verdict)| (Box::new(build) as Box<dyn Job>, verdict)))
    }
}

impl RemoteBuild {
    /// From the URL in the browser or in the API. A builder's name is looked up on the master.
    pub fn at(url: &str) -> Result<Self> {
        let [base, builder, number] =
            pattern!(r"^(https?://[^#?\s]+?)/*(?:#/?|/api/v2/)builders/([\w.%-]+)/builds/(\d+)")
                .groups(url)
                .context("not the URL of a Buildbot build, which ends in #/builders/ID/builds/NUMBER")?;
        let mut build = Self { client: Client::new(), base: base.to_owned(), builder: 0, number: number.parse()? };
        build.builder = match builder.parse() {
            Ok(id) => id,
            Err(_) => build.one(&format!("builders?name={builder}"), "builders")?["builderid"]
                .as_u64()
                .context("a builder without an id")?,
        };
        Ok(build)
    }

    pub fn url(&self) -> String {
        format!("{}/#/builders/{}/builds/{}", self.base, self.builder, self.number)
    }

    fn path(&self) -> String {
        format!("builders/{}/builds/{}", self.builder, self.number)
    }

    /// The records under `key` in one answer.
    fn list(&self, path: &str, key: &str) -> Result<Vec<Value>> {
        let body = whole(self.client.get(&format!("{}/api/v2/{path}", self.base)))?;
        ensure!(!body.is_empty(), "the master sent an empty page");
        let mut answer: Value = serde_json::from_slice(&body).context("the answer is not Buildbot's JSON")?;
        serde_json::from_value(answer.get_mut(key).map(Value::take).unwrap_or_default())
            .context("the answer is not Buildbot's JSON")
    }

    fn one(&self, path: &str, key: &str) -> Result<Value> {
        self.list(path, key)?
            .into_iter()
            .next()
            .with_context(|| format!("the master has no such build: its list of {key} is empty"))
    }

    /// `meta.total` cannot be trusted, so pages are read until one is short.
    fn all(&self, path: &str, key: &str) -> Result<Vec<Value>> {
        let mut items = Vec::new();
        for page in 0..MOST_PAGES {
            let found = self.list(&format!("{path}?limit={PAGE}&offset={}", page * PAGE), key)?;
            let is_last = found.len() != PAGE;
            items.extend(found);
            if is_last {
                return Ok(items);
            }
        }
        anyhow::bail!("the build has more than {} {key}", PAGE * MOST_PAGES)
    }

    /// The builder's latest build that ran to a result, and is from before the change that `own` tests.
    pub fn previous(&self, own: &Build) -> Result<Option<(Self, Verdict)>> {
        let Self { builder, number, .. } = self;
        let query = format!("number__lt={number}&order=-number&limit={EARLIER_BUILDS}&{}", property_query());
        let mut records = self.list(&format!("builders/{builder}/builds?{query}"), "builds")?;
        // A master may ignore the query's filter and order.
        records.sort_by_key(|record| std::cmp::Reverse(record["number"].as_u64()));
        records.retain(|record| {
            matches!(record["results"].as_u64(), Some(SUCCESS | WARNINGS | FAILURE | EXCEPTION))
                && record["number"].as_u64().is_some_and(|earlier| earlier < *number)
        });
        let wanted_branch = if own.is_of_pull_request() { &own.base_branch } else { &own.branch };
        if own.is_of_pull_request() && wanted_branch.as_ref().is_none_or(String::is_empty) {
            return Ok(None);
        }
        for record in records.iter().take(EARLIER_BUILDS) {
            let build = Self { number: record["number"].as_u64().unwrap_or_default(), ..self.clone() };
            // Without the property, only a build's changes tell its branch.
            let needs_changes = record["properties"]["branch"].is_null() && own.branch.is_some();
            let changes = if needs_changes { build.changes()? } else { Vec::new() };
            let mut facts = Build::default();
            add_source(record, changes.last(), &mut facts);
            if facts.branch == *wanted_branch && facts.why_not_before(own).is_none() {
                return Ok(Some((build, verdict(record))));
            }
        }
        Ok(None)
    }

    /// All since the last success, the oldest first.
    fn changes(&self) -> Result<Vec<Value>> {
        let mut changes = self.list(&format!("{}/changes", self.path()), "changes")?;
        changes.sort_by_key(|change| change["changeid"].as_u64());
        Ok(changes)
    }

    /// A part for each log of each failed step. None is downloaded before it is read.
    pub fn log(&self) -> Result<Log<'static>> {
        let record = self.one(&format!("{}?{}", self.path(), property_query()), "builds")?;
        let build_verdict = verdict(&record);
        let mut log = Log { name: self.url(), verdict: LogVerdict::Stated(build_verdict), ..Log::default() };
        for step in self.all(&format!("{}/steps", self.path()), "steps")? {
            let number =
                step["number"].as_u64().and_then(|number| number.try_into().ok()).context("a step without a number")?;
            let listed =
                Step { number, name: text(&step["name"]).unwrap_or_default(), status: verdict(&step), log_line: None };
            if listed.status == Verdict::Failed
                && build_verdict != Verdict::Passed
                && let Err(error) = self.add_logs(&listed, &mut log)
            {
                log.warnings.push(format!("the logs of step {number} could not be listed: {error:#}"));
            }
            log.steps.push(listed);
        }
        if record["complete"] == false {
            ensure!(
                log.steps.iter().any(|step| step.status == Verdict::Failed),
                "the build is still running, and no step has failed so far"
            );
            log.warnings.push("the build is still running; these are its failures so far".into());
        }
        log.build = Build { url: Some(self.url()), number: Some(self.number), ..Build::default() };
        if let Err(error) = self.describe(&record, &mut log.build) {
            log.warnings.push(format!("some of the build's details could not be read: {error:#}"));
        }
        Ok(log)
    }

    fn add_logs(&self, step: &Step, log: &mut Log) -> Result<()> {
        for record in self.all(&format!("{}/steps/{}/logs", self.path(), step.number), "logs")? {
            if log.parts.len() == MOST_LOGS {
                push_new(&mut log.warnings, format!("only the first {MOST_LOGS} logs were read"));
            } else if let Some(id) = record["logid"].as_u64()
                && record["type"] != HTML_LOG
            {
                let text = LazyDownload {
                    client: self.client.clone(),
                    url: format!("{}/api/v2/logs/{id}/raw", self.base),
                    started: None,
                };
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
        let builder = self.name_of("builders", self.builder);
        if let Ok(name) = &builder {
            build.builder = name.clone();
        }
        let worker = match record["workerid"].as_u64() {
            Some(id) => self.name_of("workers", id),
            None => Ok(None),
        };
        if let Ok(name) = &worker {
            build.worker = name.clone();
        }
        let changes = self.changes();
        let listed = changes.as_deref().unwrap_or_default();
        add_source(record, listed.last(), build);
        build.changes = listed.iter().map(listed_commit).collect();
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
            let earlier: Vec<ListedCommit> = previous.changes()?.iter().map(listed_commit).collect();
            // The newest is this build's own, whatever the master lists.
            for change in build.changes.iter_mut().rev().skip(1) {
                change.built_before = earlier.contains(change);
            }
        }
        Ok(())
    }

    fn name_of(&self, collection: &str, id: u64) -> Result<Option<String>> {
        let record = self.one(&format!("{collection}/{id}"), collection)?;
        Ok(text(&record["name"]))
    }
}

/// Connects only when its turn comes, so that one log is in flight at a time.
struct LazyDownload {
    client: Client,
    url: String,
    started: Option<Download>,
}

impl Read for LazyDownload {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.started.get_or_insert_with(|| self.client.get(&self.url)).read(buffer)
    }
}
