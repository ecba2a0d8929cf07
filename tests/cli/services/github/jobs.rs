//! What the API adds to a job's log. The annotations' messages are those that public runs show.

use super::repository::{run, *};
use crate::server::*;
use crate::support::{ERROR_LOG, Folder, LINK_LOG, assert_has};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

const TOO_LONG: &str = "The job has exceeded the maximum execution time of 45m0s";

fn log_of(job: u64, reply: Response) -> (String, Response) {
    (format!("/actions/jobs/{job}/logs"), reply)
}

fn with_slow_job(runs: Vec<Value>, other_job: Value) -> Server {
    let text = step_text(1, "./soak.sh", "round 7\n##[error]The operation was canceled.\n");
    let jobs = vec![job(200, "soak", "cancelled", json!([])), other_job];
    Repository { runs, jobs, replies: vec![annotation(200, TOO_LONG), log_of(200, ok(text))], ..Repository::default() }
        .serve()
}

#[test]
fn a_job_past_its_time_limit_is_a_timeout_also_beside_a_failure() {
    let server = with_slow_job(vec![run(2, "failure", json!({}))], job(201, "linux", "failure", json!([])));
    let ran = ask(&server, "actions/runs/2", &[]);
    assert_eq!(diagnoses(&ran), [&format!("soak: {TOO_LONG}"), "linux: 'total' undeclared"]);
    assert_eq!((&ran.top()["kind"], &ran.top()["log_part"]), (&json!("timeout"), &json!("GitHub's annotation")));
}

#[test]
fn a_branch_whose_last_run_timed_out_is_red_and_one_cancelled_by_hand_is_passed_over() {
    let runs = vec![run(1, "success", json!({})), run(2, "cancelled", json!({})), run(3, "cancelled", json!({}))];
    let server = with_slow_job(runs, job(201, "linux", "success", json!([])));
    assert_eq!(diagnoses(&ask(&server, "tree/main", &[])), [format!("soak: {TOO_LONG}")]);
}

#[test]
fn a_log_that_was_never_written_has_not_expired() {
    let lost = "The self-hosted runner lost communication with the server. Verify the machine is running.";
    let with = |replies| Repository { replies, ..Repository::of([run(1, "failure", json!({}))]) }.serve();
    let explained = with(vec![log_of(100, status(404)), annotation(100, lost)]);
    assert_has(
        ask_with(&[], &explained, "actions/runs/1", &["--output", "dotenv=-"]).out,
        "kind=worker-lost\nretry=true",
    );
    for (code, reason) in [(404, "has no log of it"), (410, "has expired"), (500, "HTTP 500")] {
        let ran = ask(&with(vec![log_of(100, status(code))]), "actions/runs/1", &[]);
        assert_eq!(diagnoses(&ran), ["linux: failed"]);
        assert_has(&unread(&ran)[0], reason);
    }
}

#[test]
fn a_job_that_the_workflow_allows_to_fail_is_left_out_of_a_red_run() {
    let workflow = "on: [push]
jobs:
  linux: { runs-on: ubuntu-latest }
  next: { name: Next compiler, continue-on-error: true }
  ports: { name: 'port ${{ matrix.os }}', continue-on-error: '${{ matrix.is-new }}' }
";
    let reported = |names: &[&str]| {
        let file = json_of(json!({"encoding": "base64", "content": BASE64_STANDARD.encode(workflow) + "\n"}));
        let replies = vec![("/contents/.github/workflows/tests.yml".to_owned(), file)];
        let jobs = (100..).zip(names).map(|(id, name)| job(id, name, "failure", json!([]))).collect();
        let server = Repository { jobs, replies, ..Repository::of([run(1, "failure", json!({}))]) }.serve();
        diagnoses(&ask(&server, "actions/runs/1", &[])).join(", ").replace(": 'total' undeclared", "")
    };
    assert_eq!(reported(&["Next compiler (15, arm)", "linux", "port haiku"]), "linux, port haiku");
    assert_eq!(reported(&["Next compiler"]), "Next compiler");
}

/// `ActionManager.cs` of actions/runner names these steps.
#[test]
fn the_steps_that_prepare_a_container_action_are_not_paired_with_a_script() {
    let step = |number: u32, name: &str, conclusion: &str| {
        json!({"number": number, "name": name, "status": "completed", "conclusion": conclusion,
            "started_at": format!("2026-05-04T09:00:{number}0Z"), "completed_at": format!("2026-05-04T09:00:{number}9Z")})
    };
    for name in ["Pull registry.example.org/style:3", "Pull busybox", "Build acme/style@v3"] {
        let steps = [
            step(1, "Set up job", "success"),
            step(2, name, "success"),
            step(3, "Pull extras", "success"),
            step(4, "Build all", "failure"),
        ];
        let text = failed_step_text(30, "make extras", ERROR_LOG) + &failed_step_text(40, "ninja", LINK_LOG);
        let jobs = vec![job(100, "linux", "failure", json!(steps))];
        let server =
            Repository { jobs, replies: vec![log_of(100, ok(text))], ..Repository::of([run(1, "failure", json!({}))]) }
                .serve();
        let report = ask(&server, "actions/runs/1", &[]).json()["reports"][0].take();
        assert_eq!(
            (&report["findings"][0]["kind"], &report["steps"][2]["log_line"]),
            (&json!("undefined-symbol"), &json!(1)),
            "{name}"
        );
    }
}

/// The event is a part of `webhook-workflow-run-completed`, whose `workflow_run` has the fields of a run.
#[test]
fn under_workflow_run_the_triggering_run_is_diagnosed_and_a_forks_pull_request_gets_a_comment_for_each_workflow() {
    let from_fork = |id, workflow: u64| {
        let elsewhere = json!({"number": 3, "base": {"ref": "main", "repo": {"id": 77}}});
        let fields = json!({"event": "pull_request", "workflow_id": workflow, "head_branch": "tidy", "pull_requests": [elsewhere],
            "head_repository": {"id": 2, "owner": {"login": "bo"}}});
        run(id, "failure", fields)
    };
    let triggers = [from_fork(1, 40), from_fork(2, 41)];
    let own =
        run(3, "", json!({"event": "workflow_run", "workflow_id": 42, "status": "in_progress", "conclusion": null}));
    let pulls = json!([{"number": 13, "head": {"sha": "d".repeat(40)}}, {"number": 12, "head": {"sha": HEAD}}]);
    let replies = vec![("/pulls".to_owned(), json_of(pulls)), ("/issues/12/comments".to_owned(), json_of(json!([])))];
    let server = Repository { replies, ..Repository::of(triggers.iter().cloned().chain([own])) }.serve();
    for trigger in triggers {
        let folder = Folder::with(&[("event.json", &json!({"workflow_run": trigger}).to_string())]);
        let event = folder.path("event.json");
        let variables = [
            ("GITHUB_EVENT_PATH", event.to_str().unwrap()),
            ("GITHUB_SERVER_URL", &server.url),
            ("GITHUB_REPOSITORY", "acme/shop"),
            ("GITHUB_RUN_ID", "3"),
        ];
        let ran = ask_with(&variables, &server, "actions/runs/3", &["--format", "json", "--comment"]);
        assert_eq!(diagnoses(&ran), ["linux: 'total' undeclared"]);
    }
    let posts = server.requests().into_iter().filter(|request| request.method == "POST");
    let markers: Vec<String> = posts.map(|post| post.body.split_once("-->").unwrap().0.to_owned()).collect();
    assert!(markers.len() == 2 && markers[0] != markers[1], "{markers:?}");
}
