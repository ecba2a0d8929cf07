//! The lists and records of a Buildbot master.

use crate::input::services::ServiceLink;
use crate::input::services::http::{Client, Credentials, MOST_PAGES, Origin, PAGE};
use crate::model::Verdict;
use anyhow::{Context, Result, bail};
use serde_json::Value;
use std::io::Read;

/// Buildbot's codes in `results`. The one left out, 3, is "skipped".
const SUCCESS: u64 = 0;
pub const WARNINGS: u64 = 1;
const FAILURE: u64 = 2;
const EXCEPTION: u64 = 4;
const RETRY: u64 = 5;
const CANCELLED: u64 = 6;

pub struct Master {
    client: Client,
    /// Its page, without a password.
    pub url: String,
    api: String,
}

/// Of a build or of a step.
pub fn verdict(record: &Value) -> Verdict {
    match record["results"].as_u64() {
        Some(SUCCESS | WARNINGS) => Verdict::Passed,
        Some(FAILURE | EXCEPTION | RETRY | CANCELLED) => Verdict::Failed,
        _ => Verdict::Unknown,
    }
}

/// The build was not skipped, retried or cancelled.
pub fn has_result(record: &Value) -> bool {
    matches!(record["results"].as_u64(), Some(SUCCESS | WARNINGS | FAILURE | EXCEPTION))
}

impl Master {
    pub fn at(link: ServiceLink) -> Result<Self> {
        let (origin, folder) = Origin::split(link.url)?;
        let (url, api) = (format!("{origin}{folder}"), format!("{folder}/api/v2"));
        let credentials = Credentials::password(link, &origin)?;
        Ok(Self { client: Client::new("Buildbot", origin, credentials)?, url, api })
    }

    /// The records under `key` in one answer.
    pub fn list(&self, path: &str, key: &str) -> Result<Vec<Value>> {
        let answer = self.client.json(&format!("{}/{path}", self.api))?;
        answer[key].as_array().cloned().with_context(|| self.client.not_json())
    }

    pub fn one(&self, path: &str, key: &str) -> Result<Value> {
        let first = self.list(path, key)?.into_iter().next();
        first.with_context(|| format!("the master has no such build: its list of {key} is empty"))
    }

    /// `meta.total` cannot be trusted, so pages are read until one is short.
    pub fn all(&self, path: &str, key: &str) -> Result<Vec<Value>> {
        let mut items = Vec::new();
        for page in 0..MOST_PAGES {
            let found = self.list(&format!("{path}?limit={PAGE}&offset={}", page * PAGE), key)?;
            let is_last = found.len() != PAGE;
            items.extend(found);
            if is_last {
                return Ok(items);
            }
        }
        bail!("the master lists more than {} {key}", PAGE * MOST_PAGES)
    }

    pub fn log(&self, id: u64) -> Result<Box<dyn Read>> {
        self.client.log(&format!("{}/logs/{id}/raw", self.api))
    }
}
