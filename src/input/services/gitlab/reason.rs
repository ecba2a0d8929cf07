//! What a job's `failure_reason` means. GitLab's `Enums::Ci::CommitStatus` lists the values.

use crate::input::services::records::one_line;
use crate::input::{Log, Stop};
use crate::model::Kind;
use serde_json::Value;

pub fn add(job: &Value, log: &mut Log) {
    let Some(reason) = one_line(&job["failure_reason"]) else { return };
    let has_started = !job["started_at"].is_null();
    let (kind, meaning) = match reason.as_str() {
        "script_failure" => return,
        "job_execution_timeout" | "job_execution_server_timeout" | "server_timeout_running" => {
            (Kind::Timeout, "the job ran past its time limit")
        }
        "runner_system_failure" => (Kind::WorkerLost, "the runner failed"),
        "runner_interrupted" => (Kind::WorkerLost, "the runner was stopped by a shutdown"),
        "scheduler_failure" => (Kind::WorkerLost, "GitLab could not hand the job to a runner"),
        "stuck_or_timeout_failure" | "no_updates_running" if has_started => {
            (Kind::WorkerLost, "the runner fell silent")
        }
        "stuck_pending_with_matching_runners" => (Kind::WorkerLost, "no runner took the job in time"),
        _ if !has_started => (Kind::CommandError, "GitLab did not start the job"),
        _ => return log.warnings.push(format!("GitLab's reason for the failure: {}", reason.replace('_', " "))),
    };
    log.stop = Some(Stop { kind, message: format!("{meaning} ({reason})"), source: "GitLab's failure_reason" });
}
