//! Why GitHub stopped a job. It says so in an annotation of the job's check run, and not in the log.

use super::GitHub;
use crate::input::Stop;
use crate::input::services::records::one_line;
use crate::model::Kind;
use crate::support::pattern::pattern;
use anyhow::Result;
use serde_json::Value;

impl GitHub {
    /// `None` for a job that failed by itself, or that a person or another job cancelled.
    pub(super) fn stop_of(&self, job: &Value) -> Result<Option<Stop>> {
        // Only the number is taken from the address, so that it cannot lead the token astray.
        let in_url = job["check_run_url"].as_str().and_then(|url| url.rsplit('/').next()?.parse().ok());
        let check_run = in_url.or(job["id"].as_u64()).unwrap_or_default();
        let annotations = self.client.pages(&format!("{}/check-runs/{check_run}/annotations", self.api), "")?;
        Ok(annotations.iter().filter(|annotation| annotation["annotation_level"] == "failure").find_map(stop))
    }
}

fn stop(annotation: &Value) -> Option<Stop> {
    let message = one_line(&annotation["message"])?;
    let lost = pattern!(
        r"^The .*(?:lost communication with the server|was not acquired by Runner|while awaiting a runner)",
        r"|^The runner has received a shutdown signal|^GitHub Actions has encountered an internal error"
    );
    let kind = if lost.matches(&message) {
        Kind::WorkerLost
    } else if pattern!(r"^The job .*has exceeded the maximum execution time").matches(&message) {
        Kind::Timeout
    } else if message.starts_with("The job was not started because") {
        Kind::CommandError
    } else {
        return None;
    };
    Some(Stop { kind, message, source: "GitHub's annotation" })
}
