//! A commit's check runs and statuses, through which other CI systems and bots report to GitHub.

use super::{GitHub, state};
use crate::input::services::forge::{Check, Standing, State};
use crate::input::services::records::{encoded, one_line, text};
use crate::input::services::{http, unread};
use crate::support::text::starts_with_any;
use anyhow::Result;
use serde_json::Value;
use std::collections::HashSet;

impl GitHub {
    /// `revision` is a hash or a branch. The jobs of Actions are left out, since their runs tell more.
    pub(super) fn add_checks(&self, revision: &str, standing: &mut Standing) {
        let commit = format!("{}/commits/{}", self.api, encoded(revision));
        let page = format!("{}/commit/{}", self.web, encoded(revision));
        let lists = [
            ("check runs", "checks: read", self.check_runs(&commit, &page)),
            ("statuses", "statuses: read", self.statuses(&commit, &page)),
        ];
        for (name, permission, list) in lists {
            match list {
                Ok(checks) => standing.checks.extend(checks),
                // The repository could be read, and for a lack of permission GitHub then answers 403.
                Err(error) if http::is_missing(&error) => {}
                Err(error) => {
                    let reason = format!("its {name}, which need `{permission}`, could not be listed: {error:#}");
                    standing.unread.push(unread(&page, reason));
                }
            }
        }
    }

    fn check_runs(&self, commit: &str, page: &str) -> Result<Vec<Check>> {
        let mut records = self.client.pages(&format!("{commit}/check-runs"), "check_runs")?;
        // A check that was run again in a new suite is listed once for each.
        records.sort_by_cached_key(|record| std::cmp::Reverse(record["id"].as_u64()));
        let mut seen = HashSet::new();
        records.retain(|record| !is_job(record) && seen.insert((text(&record["app"]["slug"]), text(&record["name"]))));
        let check = |record: &Value| Check {
            name: one_line(&record["name"]).unwrap_or_default(),
            url: link(&record["details_url"]).or(link(&record["html_url"])).unwrap_or(page.to_owned()),
            state: state(record),
            summary: one_line(&record["output"]["title"]),
        };
        Ok(records.iter().rev().map(check).collect())
    }

    /// The combined status has only the latest of each context.
    fn statuses(&self, commit: &str, page: &str) -> Result<Vec<Check>> {
        let check = |record: &Value| Check {
            name: one_line(&record["context"]).unwrap_or_default(),
            url: link(&record["target_url"]).unwrap_or(page.to_owned()),
            state: match record["state"].as_str() {
                Some("success") => State::Passed,
                Some("failure" | "error") => State::Failed,
                _ => State::Running,
            },
            summary: one_line(&record["description"]),
        };
        Ok(self.client.pages(&format!("{commit}/status"), "statuses")?.iter().map(check).collect())
    }
}

/// A step can add a check run of its own, as test reporters do. That is of the same app, and links to no run.
fn is_job(check_run: &Value) -> bool {
    let url = check_run["details_url"].as_str().or(check_run["html_url"].as_str());
    check_run["app"]["slug"] == "github-actions" && url.is_none_or(|url| url.contains("/actions/runs/"))
}

fn link(url: &Value) -> Option<String> {
    text(url).filter(|url| starts_with_any(url, &["https://", "http://"]))
}
