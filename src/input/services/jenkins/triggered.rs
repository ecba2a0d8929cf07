//! The builds that a failed build started, in which the cause may be.

use super::console::Console;
use super::{JenkinsBuild, split_path, verdict};
use crate::input::services::records::{encoded, items};
use crate::input::services::{Found, Job, MOST_NESTING, unread};
use crate::model::Verdict;
use anyhow::Result;
use serde_json::Value;
use std::sync::Arc;

/// Jenkins gives the trigger plugin's builds only when it is asked for them by name.
const TRIGGERED_BUILDS: &str = "actions[triggeredBuilds[number,url]]";

impl JenkinsBuild {
    /// The failed builds that it started, and itself unless they are all that failed.
    pub(super) fn add_failures(mut self, found: &mut Found, depth: usize) -> Result<()> {
        if found.jobs.iter().any(|job| job.url() == self.url()) {
            return Ok(());
        }
        let record = self.record()?;
        if verdict(&record) != Verdict::Failed {
            found.add(self);
            return Ok(());
        }
        let mut children = self.listed_children(&record)?;
        let mut has_own_failure = false;
        if children.is_empty() && is_pipeline(&record) {
            // If this fails, the download is tried once more for the report, which then says why.
            self.console = self.text().and_then(Console::read).ok().map(Arc::new);
        }
        if let Some(console) = &self.console {
            children
                .extend(console.failed_builds.iter().map(|(job, number)| self.on_same_server(job.clone(), *number)));
            has_own_failure = !console.ends_with_their_failure;
        }
        let mut failed = Vec::new();
        for child in children {
            let reason = match child.record() {
                Ok(record) if verdict(&record) != Verdict::Failed || !self.may_have_started(&record) => continue,
                Ok(_) if depth < MOST_NESTING => {
                    failed.push(child);
                    continue;
                }
                Ok(_) => format!("builds that start builds are followed only {MOST_NESTING} deep"),
                Err(error) => format!("{error:#}"),
            };
            found.unread.push(unread(&child.url(), reason));
        }
        if has_own_failure || failed.is_empty() {
            found.add(self);
        }
        failed.into_iter().try_for_each(|child| child.add_failures(found, depth + 1))
    }

    /// Of a matrix, a multi-job and the trigger plugin. Only their paths are used.
    fn listed_children(&self, record: &Value) -> Result<Vec<Self>> {
        let is_trigger =
            |action: &Value| action["_class"].as_str().is_some_and(|name| name.ends_with(".BuildInfoExporterAction"));
        let triggers = if items(&record["actions"]).iter().any(is_trigger) {
            self.server.client.json(&format!("{}api/json?tree={}", self.path(), encoded(TRIGGERED_BUILDS)))?
        } else {
            Value::Null
        };
        let triggered = items(&triggers["actions"]).iter().flat_map(|action| items(&action["triggeredBuilds"]));
        // A matrix also lists the older runs of what it did not build this time.
        let runs = items(&record["runs"]).iter().filter(|run| run["number"] == self.number);
        let at_url = |child: &Value| {
            let path = format!("/{}", child["url"].as_str()?);
            let (job, number) = split_path(&path)?;
            Some(self.on_same_server(job, number.parse().ok()?))
        };
        Ok(runs.chain(items(&record["subBuilds"])).chain(triggered).filter_map(at_url).collect())
    }

    /// A log can name any build, so one that says that something else started it is not read.
    fn may_have_started(&self, child: &Value) -> bool {
        let causes: Vec<&Value> = items(&child["actions"]).iter().flat_map(|action| items(&action["causes"])).collect();
        self.console.is_none() || causes.is_empty() || causes.iter().any(|cause| cause["upstreamBuild"] == self.number)
    }
}

fn is_pipeline(record: &Value) -> bool {
    record["_class"].as_str().is_none_or(|name| name.ends_with(".WorkflowRun"))
}
