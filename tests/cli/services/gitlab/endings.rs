//! How jobs and pipelines end. The runner's lines are those of gitlab-runner's `common/build.go`, the reasons those of
//! GitLab's `Enums::Ci::CommitStatus`, and the replies parts of the examples in `doc/api/jobs.md` and `pipelines.md`.

use crate::server::*;
use crate::support::*;
use serde_json::{Value, json};

const START: &str = "Running with gitlab-runner 18.2.1 (0a1b2c3d)\n$ ./soak.sh\nround 7\n";

/// Pipeline 1 failed, and pipeline 2 has this status and these jobs.
fn project(pipeline_status: &'static str, jobs: &[Value], trace: &str, page: &str) -> Ran {
    let pipeline =
        |id: u64, status: &str| json!({"id": id, "status": status, "ref": "main", "sha": id.to_string().repeat(40)});
    let usual = json!({"id": 20, "name": "soak", "started_at": "2026-05-04T09:00:00.000Z", "pipeline": pipeline(2, pipeline_status)});
    let jobs: Vec<Value> = jobs.iter().map(|fields| changed(usual.clone(), fields.clone())).collect();
    let trace = trace.to_owned();
    let server = Server::start(move |request| match request.path.trim_start_matches("/api/v4/projects/acme%2Fshop/") {
        "pipelines" => json_of(json!([pipeline(2, pipeline_status), pipeline(1, "failed")])),
        "pipelines/2/jobs" => json_of(json!(jobs)),
        "pipelines/2/bridges" => json_of(json!([])),
        "jobs/20" => json_of(jobs[0].clone()),
        "jobs/20/trace" => ok(&trace),
        _ => status(404),
    });
    run_with(&[], BINARY, &[&format!("{}/acme/shop/-/{page}", server.url), "--format", "json"])
}

#[test]
fn the_runners_last_line_gives_the_kind() {
    for (ending, wanted) in [
        (": script timeout: context deadline exceeded", "kind=timeout\nretry=false"),
        (": aborted: interrupt", "kind=worker-lost\nretry=true"),
        (" (system failure): aborted: quit", "kind=worker-lost\nretry=true"),
        (": canceled", "kind=worker-lost\nretry=false"),
    ] {
        assert_has(run(&["--output", "dotenv=-"], format!("{START}ERROR: Job failed{ending}\n")).out, wanted);
    }
}

#[test]
fn the_failure_reason_gives_the_kind_where_the_log_just_stops() {
    for (reason, kind) in [
        ("job_execution_timeout", "timeout"),
        ("runner_system_failure", "worker-lost"),
        ("stuck_or_timeout_failure", "worker-lost"),
    ] {
        let top = project("failed", &[json!({"status": "failed", "failure_reason": reason})], START, "jobs/20").top();
        assert_eq!((&top["kind"], &top["log_part"]), (&json!(kind), &json!("GitLab's failure_reason")));
    }
    let unstarted = json!({"status": "failed", "failure_reason": "ci_quota_exceeded", "started_at": null});
    assert_eq!(
        diagnoses(&project("failed", &[unstarted], "", "jobs/20")),
        ["soak: GitLab did not start the job (ci_quota_exceeded)"]
    );
}

#[test]
fn a_pipeline_that_waits_at_a_manual_job_is_judged_by_its_jobs() {
    let with = |status: &str| {
        let jobs =
            [json!({"status": status}), json!({"id": 21, "status": "manual"}), json!({"id": 22, "status": "created"})];
        diagnoses(&project("manual", &jobs, ERROR_LOG, "tree/main"))
    };
    assert_eq!(with("success"), ["-: passed"]);
    assert_eq!(with("failed"), ["soak: 'total' undeclared"]);
    assert_eq!(with("skipped"), ["-: unknown"]);
}

#[test]
fn a_red_pipeline_whose_only_failed_job_is_allowed_to_fail_stays_red() {
    let ran = project("failed", &[json!({"status": "failed", "allow_failure": true})], ERROR_LOG, "tree/main");
    assert_eq!(diagnoses(&ran), ["-: failed"]);
}

/// The marks are those of the runner's `timestamper.go`.
#[test]
fn a_continued_line_is_joined_to_its_own_stream() {
    for pieces in [
        ["01E src/till.c:8:2: error: 'sum' und", "01O linking", "01E+eclared"],
        ["01E fetching 40%\r", "01O linking", "01E+src/till.c:8:2: error: 'sum' undeclared"],
    ] {
        let lines = ["01O $ make"].iter().chain(&pieces).chain(&["00O ERROR: Job failed: exit code 2"]);
        let top = top(lines.map(|line| format!("2026-05-04T09:00:00.000001Z {line}\n")).collect::<String>());
        assert_eq!((&top["message"], &top["location"]["file"]), (&json!("'sum' undeclared"), &json!("src/till.c")));
    }
}

#[test]
fn a_second_job_in_the_log_drops_no_failure_of_the_first() {
    let log = format!("{START}{ERROR_LOG}ERROR: Job failed: exit code 1\n{START}Job succeeded\n");
    assert_eq!(top(log)["message"], "'total' undeclared");
}
