//! A commit's statuses, through which other CI systems report to GitLab.

use super::{GitLab, state};
use crate::input::services::forge::{Attempts, Check, Forge, Standing, State};
use crate::input::services::records::{encoded, one_line, text};
use crate::input::services::{http, unread};
use anyhow::Result;

impl GitLab {
    pub(super) fn add_statuses(&self, standing: &mut Standing) {
        let of_run = standing.runs.first().and_then(|run| run.build.revision.clone());
        let Some(revision) = standing.build.revision.clone().or(of_run) else { return };
        let project = standing.runs.first().map_or(self.api.clone(), |run| self.project_of(&run.record));
        match self.statuses(&project, &revision) {
            Ok(checks) => standing.checks = checks,
            Err(error) if http::is_missing(&error) => {}
            Err(error) => {
                standing.unread.push(unread(&self.web, format!("its statuses could not be listed: {error:#}")))
            }
        }
        // A status is a part of the pipeline, which so fails without a failed job.
        if standing.checks.iter().any(|check| check.state == State::Failed) {
            let has_only_passes = |jobs: Vec<super::JobRecord>| {
                jobs.iter().all(|job| !matches!(job.state, State::Failed | State::Cancelled))
            };
            standing
                .runs
                .retain(|run| run.state != State::Failed || !self.jobs(run, Attempts::Last).is_ok_and(has_only_passes));
        }
    }

    /// The list has GitLab's own jobs too, which have no link of their own there.
    pub(super) fn statuses(&self, project: &str, revision: &str) -> Result<Vec<Check>> {
        let records = self.client.pages(&format!("{project}/repository/commits/{}/statuses", encoded(revision)), "")?;
        let check = |record: &serde_json::Value| {
            let url = text(&record["target_url"]).filter(|url| url.starts_with("http") && !url.contains("/-/jobs/"))?;
            Some(Check {
                name: one_line(&record["name"])?,
                url,
                state: state(record),
                summary: one_line(&record["description"]),
            })
        };
        Ok(records.iter().filter_map(check).collect())
    }
}
