//! Which jobs have `continue-on-error`. The API lists them as failed, so only the workflow's file tells.

use super::GitHub;
use crate::input::services::forge::{JobRecord, Run, State};
use crate::input::services::records::encoded;
use crate::support::text::starts_with_any;
use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Deserialize)]
struct Workflow {
    jobs: BTreeMap<String, Definition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Definition {
    name: Option<String>,
    /// It may be an expression, whose value we cannot know.
    #[serde(default)]
    continue_on_error: Value,
}

impl GitHub {
    /// Where the file cannot be read or leaves a doubt, a job stays failed.
    pub(super) fn forgive_allowed_failures(&self, run: &Run, jobs: &mut [JobRecord]) {
        let failed: Vec<&mut JobRecord> = jobs.iter_mut().filter(|job| job.state == State::Failed).collect();
        // For this event the file is the base's, and not that of the commit.
        if failed.is_empty() || run.record["event"] == "pull_request_target" {
            return;
        }
        let Ok(workflow) = self.workflow_of(run) else { return };
        let count = failed.len();
        let allowed: Vec<&mut JobRecord> =
            failed.into_iter().filter(|job| workflow.allows_failure(&job.name)).collect();
        // Something made a red run fail, whatever the file says.
        if run.state != State::Failed || allowed.len() < count {
            allowed.into_iter().for_each(|job| job.state = State::Forgiven);
        }
    }

    fn workflow_of(&self, run: &Run) -> Result<Workflow> {
        let path = run.record["path"].as_str().and_then(|path| path.split('@').next());
        let name = path.and_then(|path| path.strip_prefix(".github/workflows/")).context("the run has no file")?;
        let revision = run.build.revision.as_deref().context("the run has no commit")?;
        let file = self.get(&format!("/contents/.github/workflows/{}?ref={}", encoded(name), encoded(revision)))?;
        let content = file["content"].as_str().with_context(|| self.client.not_json())?;
        Ok(serde_saphyr::from_slice(&BASE64_STANDARD.decode(content.replace('\n', ""))?)?)
    }
}

impl Workflow {
    /// Every definition that could have made a job of this name has to allow it.
    fn allows_failure(&self, job: &str) -> bool {
        let could_make = |(id, definition): &(&String, &Definition)| {
            let name = definition.name.as_ref().unwrap_or(id);
            match name.split_once("${{") {
                Some((start, _)) => job.starts_with(start),
                // A matrix adds its values, and a called workflow its own job's name.
                None => {
                    job.strip_prefix(name).is_some_and(|rest| rest.is_empty() || starts_with_any(rest, &[" (", " / "]))
                }
            }
        };
        let mut makers = self.jobs.iter().filter(could_make).peekable();
        makers.peek().is_some() && makers.all(|(_, definition)| definition.continue_on_error == true)
    }
}
