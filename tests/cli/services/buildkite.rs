//! Buildkite, played on loopback.
//!
//! The replies are parts of the examples in `builds.md` and `jobs.md` of Buildkite's REST API manual. Build 1 of main
//! passes, and 2 has a compile error. Build 3 is of a pull request: it has that error, a soft failure, a failure that a
//! retry mended, a lost agent, and it triggers a build of `parts` that has a link error.

use crate::server::*;
use crate::support::*;
use serde_json::{Value, json};

const TOKEN: &str = "made-up-for-buildkite";

fn job_id(number: u8) -> String {
    format!("0190046e-e199-453b-a302-a21a4d649d3{number}")
}

fn job(number: u8, name: &str, state: &str) -> Value {
    json!({"id": job_id(number), "type": "script", "name": name, "state": state, "soft_failed": false, "retried": false,
        "exit_status": i32::from(state == "failed"), "agent": {"name": "agent-1"}})
}

fn build(number: u64) -> Value {
    let state = if number == 1 { "passed" } else { "failed" };
    let mut jobs = vec![job(1, "linux", state), json!({"id": job_id(9), "type": "waiter"})];
    if number == 3 {
        let triggered = json!({"url": "https://api.buildkite.com/v2/organizations/acme/pipelines/parts/builds/5"});
        jobs.extend([
            changed(job(2, "parts", "failed"), json!({"type": "trigger", "triggered_build": triggered})),
            changed(job(3, "nightly", "failed"), json!({"soft_failed": true})),
            changed(job(4, "flaky", "failed"), json!({"retried": true})),
            job(5, "flaky", "passed"),
            changed(job(6, "arm", "failed"), json!({"exit_status": -1})),
        ]);
    }
    json!({"number": number, "state": state, "blocked": false, "commit": number.to_string().repeat(40), "message": "Edit",
        "branch": if number == 3 { "ada:cart" } else { "main" }, "created_at": format!("2026-03-0{number}T10:00:00.000Z"),
        "pull_request": (number == 3).then(|| json!({"id": "7", "base": "main"})), "jobs": jobs})
}

fn buildkite() -> Server {
    Server::start(|request| {
        if request.header("authorization") != format!("Bearer {TOKEN}") {
            return status(401).with_body(r#"{"message": "Authentication required."}"#);
        }
        let log = |output: &str| ok(format!("\x1b_bk;t=1772359200000\x07~~~ Running commands\n{output}"));
        match request.path.trim_start_matches("/v2/organizations/acme/pipelines/").split('/').collect::<Vec<_>>()[..] {
            ["shop"] => json_of(json!({"default_branch": "main"})),
            ["shop", "builds"] if request.parameter("branch") == "main" => json_of(json!([build(2), build(1)])),
            ["shop", "builds", number] => json_of(build(number.parse().unwrap())),
            ["parts", "builds", "5"] => {
                json_of(json!({"number": 5, "state": "failed", "jobs": [job(7, "mac", "failed")]}))
            }
            ["shop", "builds", _, "jobs", id, "log.txt"] => {
                log(if id == job_id(1) { ERROR_LOG } else { "[1/9] CC a.o\n" })
            }
            ["parts", "builds", "5", "jobs", _, "log.txt"] => log(LINK_LOG),
            _ => status(404),
        }
    })
}

fn json(server: &Server, page: &str, options: &[&str]) -> Ran {
    let variables = [("BUILDKITE_REST_API_ENDPOINT", server.url.as_str()), ("BUILDKITE_API_TOKEN", TOKEN)];
    run_with(
        &variables,
        BINARY,
        &[&[&*format!("https://buildkite.com/acme/shop{page}"), "--format", "json"], options].concat(),
    )
}

#[test]
fn a_build_gives_the_jobs_that_failed_it_and_those_of_a_triggered_build() {
    let server = buildkite();
    let ran = json(&server, "/builds/3", &[]);
    let lost = ["arm: the job's agent was lost"];
    assert_eq!(
        (ran.code, diagnoses(&ran).join("; ")),
        (1, [&super::github::TWO_FAILURES[..], &lost].concat().join("; "))
    );
    assert_eq!(diagnoses(&json(&server, &format!("/builds/3#{}", job_id(6)), &[])), lost);
    assert_eq!(json(&server, "/builds/1", &[]).json()["reports"][0]["verdict"], "passed");
}

#[test]
fn the_target_branch_is_the_baseline_and_a_pipeline_has_a_history() {
    let server = buildkite();
    assert_eq!(json(&server, &format!("/builds/3#{}", job_id(1)), &["--fetch"]).top()["baseline"], "existing");
    assert_has(&json(&server, "", &["--history"]).json()["causes"][0]["first_bad"], "/builds/2#");
}

#[test]
fn without_a_token_it_says_which_to_set() {
    let server = buildkite();
    let ran = run_with(
        &[("BUILDKITE_REST_API_ENDPOINT", &server.url)],
        BINARY,
        &["https://buildkite.com/acme/shop/builds/3"],
    );
    assert_has(ran.err, "set BUILDKITE_API_TOKEN");
}
