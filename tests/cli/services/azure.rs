//! Azure Pipelines, played on loopback.
//!
//! The replies are parts of `Build`, `Timeline` and `TimelineRecord`, as the models of Microsoft's client `azure-devops`
//! 7.1 have them. Build 1 of main passes, and 2 has a compile error. Build 3 is of a pull request: it has that error, a
//! link error, a forgiven task, and a job that met its time limit.

use crate::server::*;
use crate::support::*;
use serde_json::{Value, json};

/// `ada:made-up`
const AUTHORIZATION: &str = "Basic YWRhOm1hZGUtdXA=";

fn build(id: u64) -> Value {
    let parameters = (id == 3).then(|| json!({"system.pullRequest.targetBranch": "refs/heads/main"}).to_string());
    json!({"id": id, "buildNumber": format!("20260301.{id}"), "status": "completed",
        "result": if id == 1 { "succeeded" } else { "failed" }, "queueTime": format!("2026-03-0{id}T10:00:00.1234567Z"),
        "definition": {"id": 9, "name": "shop-ci"}, "parameters": parameters, "sourceVersion": id.to_string().repeat(40),
        "sourceBranch": if id == 3 { "refs/pull/7/merge" } else { "refs/heads/main" }})
}

fn timeline(build: &str) -> Value {
    let record = |kind: &str, name: &str, parent: Option<&str>, result: &str| json!({"id": name.replace(' ', "-"), "parentId": parent, "type": kind, "name": name, "state": "completed", "result": result});
    let task = |name: &str, job: &str, result: &str, log: u64| {
        changed(record("Task", name, Some(job), result), json!({"order": log, "log": {"id": log, "type": "Container"}}))
    };
    let result = if build == "1" { "succeeded" } else { "failed" };
    let mut records = vec![
        task("Build", "linux", result, 4),
        task("Try the new compiler", "linux", "succeededWithIssues", 3),
        record("Job", "linux", Some("Phase"), result),
        record("Phase", "Phase", Some("__default"), result),
        record("Stage", "__default", None, result),
    ];
    if build == "3" {
        let message = "The job running on agent Hosted Agent ran longer than the maximum time of 60 minutes.";
        records.extend([
            record("Job", "mac", Some("Phase"), "failed"),
            task("Link", "mac", "failed", 5),
            changed(
                record("Job", "slow", Some("Phase"), "canceled"),
                json!({"issues": [{"type": "error", "message": message}]}),
            ),
        ]);
    }
    json!({"records": records})
}

fn azure() -> Server {
    Server::start(|request| {
        if request.header("authorization") != AUTHORIZATION {
            // It answers so in place of a 401.
            return status(203).with_body("<!DOCTYPE html><html><title>Azure DevOps Services | Sign In</title></html>");
        }
        let stamped = |text: &str| {
            text.lines().map(|line| format!("2026-03-01T10:00:01.1234567Z {line}\r\n")).collect::<String>()
        };
        let log = |output: &str| {
            ok(stamped(&format!("##[section]Starting: Build\n{output}##[error]Bash exited with code '1'.\n")))
        };
        match request.path.trim_start_matches("/acme/shop/_apis/build/").split('/').collect::<Vec<_>>()[..] {
            _ if request.parameter("api-version").is_empty() => status(400),
            ["definitions", "9"] => json_of(json!({"id": 9, "repository": {"defaultBranch": "refs/heads/main"}})),
            ["builds"] if request.parameter("branchName") == "refs/heads/main" => {
                json_of(json!({"count": 2, "value": [build(2), build(1)]}))
            }
            ["builds", id] => json_of(build(id.parse().unwrap())),
            ["builds", id, "timeline"] => json_of(timeline(id)),
            ["builds", _, "logs", "4"] => log(ERROR_LOG),
            ["builds", _, "logs", "5"] => log(LINK_LOG),
            _ => status(404),
        }
    })
}

fn json(server: &Server, page: &str, options: &[&str]) -> Ran {
    let url = format!("http://ada:made-up@{}/acme/shop/_build{page}", server.host());
    run_with(&[], BINARY, &[&[&url, "--format", "json"], options].concat())
}

#[test]
fn a_build_gives_its_failed_jobs_by_their_failed_tasks() {
    let server = azure();
    let ran = json(&server, "/results?buildId=3&view=results", &[]);
    let found = diagnoses(&ran);
    assert_eq!(found[..2], super::github::TWO_FAILURES);
    assert_eq!((ran.code, &ran.json()["reports"][2]["findings"][0]["kind"]), (1, &json!("timeout")));
    assert!(!ran.out.contains("made-up"));
    assert_eq!(diagnoses(&json(&server, "/results?buildId=3&view=logs&j=mac&t=Link", &[])), found[1..2]);
    assert_eq!(json(&server, "/results?buildId=1", &[]).json()["reports"][0]["verdict"], "passed");
}

#[test]
fn the_target_branch_is_the_baseline_and_a_pipeline_has_a_history() {
    let server = azure();
    assert_eq!(json(&server, "/results?buildId=3&j=linux", &["--fetch"]).top()["baseline"], "existing");
    assert_has(&json(&server, "?definitionId=9", &["--history"]).json()["causes"][0]["first_bad"], "buildId=2");
}

#[test]
fn its_token_goes_to_no_other_host_and_a_login_page_is_a_message() {
    let server = azure();
    let url = format!("{}/acme/shop/_build/results?buildId=3", server.url);
    let ran = run_with(&[("AZURE_DEVOPS_EXT_PAT", "made-up")], BINARY, &[&url]);
    assert_eq!((ran.code, ran.out.as_str()), (2, ""));
    assert_has(ran.err, ".netrc");
    server.assert_got_no_token();
}
