//! How a pull request, a commit or a branch stands.

use super::repository::{run, *};
use crate::server::*;
use crate::support::{Ran, assert_has};
use serde_json::{Value, json};

const BROKEN: [&str; 1] = ["linux: 'total' undeclared"];

fn check_run(id: u64, name: &str, conclusion: Option<&str>) -> Value {
    json!({"id": id, "name": name, "status": if conclusion.is_some() { "completed" } else { "in_progress" },
        "conclusion": conclusion, "app": {"slug": "farm"}, "details_url": format!("https://farm.example.org/{id}"),
        "output": {"title": null}})
}

fn commit_status(context: &str, state: &str) -> Value {
    json!({"context": context, "state": state, "description": "Build 88", "target_url": "https://lab.example.org/88"})
}

fn green_with(check_runs: Vec<Value>, statuses: Vec<Value>) -> Server {
    Repository { check_runs, statuses, ..Repository::of([run(1, "success", json!({}))]) }.serve()
}

fn pull_request(runs: impl IntoIterator<Item = Value>) -> Ran {
    ask(&Repository::of(runs).serve(), "pull/12", &[])
}

#[test]
fn a_red_check_or_status_fails_the_whole_and_is_named_with_its_link() {
    let mut check_runs: Vec<Value> =
        (1..=120).map(|id| check_run(id, &format!("shard {id}"), Some("success"))).collect();
    check_runs.push(check_run(121, "riscv", Some("timed_out")));
    let server = green_with(check_runs, vec![commit_status("lab/boot", "error"), commit_status("cla", "success")]);
    for page in ["pull/12", &format!("commit/{HEAD}"), "tree/main"] {
        let ran = ask(&server, page, &[]);
        assert_eq!((ran.code, diagnoses(&ran)), (1, vec!["riscv: failed".to_owned(), "lab/boot: failed".to_owned()]));
        assert_has(&unread(&ran)[0], "https://farm.example.org/121: the check riscv failed");
        assert_has(&unread(&ran)[1], "https://lab.example.org/88: the check lab/boot failed");
    }
}

#[test]
fn a_check_without_a_result_is_no_pass() {
    let undecided = [None, Some("cancelled"), Some("action_required")];
    let servers = undecided.map(|conclusion| green_with(vec![check_run(1, "riscv", conclusion)], vec![]));
    for server in servers.iter().chain([&green_with(vec![], vec![commit_status("riscv", "pending")])]) {
        let ran = ask(server, "pull/12", &[]);
        assert_eq!(diagnoses(&ran), ["Tests: unknown"]);
        assert_has(&unread(&ran)[0], "the check riscv ");
    }
}

#[test]
fn checks_that_may_not_be_listed_are_no_pass() {
    let replies = vec![(format!("/commits/{HEAD}/check-runs"), status(403))];
    let ran = ask(&Repository { replies, ..Repository::of([run(1, "success", json!({}))]) }.serve(), "pull/12", &[]);
    assert_eq!(diagnoses(&ran), ["Tests: unknown"]);
    assert_has(&unread(&ran)[0], "checks: read");
}

#[test]
fn a_check_that_passed_on_a_second_run_or_is_a_forgiven_job_leaves_a_pass() {
    let of_actions = |url: &str| {
        let fields = json!({"app": {"slug": "github-actions"}, "details_url": format!("https://github.example.org/acme/shop/{url}")});
        changed(check_run(9, "report", Some("failure")), fields)
    };
    let again = [check_run(1, "riscv", Some("failure")), check_run(2, "riscv", Some("success"))];
    let others = [check_run(3, "docs", Some("skipped")), of_actions("actions/runs/1/job/9")];
    assert_eq!(diagnoses(&ask(&green_with([again, others].concat(), vec![]), "pull/12", &[])), ["Tests: passed"]);
    assert_eq!(diagnoses(&ask(&green_with(vec![of_actions("runs/9")], vec![]), "pull/12", &[])), ["report: failed"]);
}

#[test]
fn a_repository_without_actions_is_judged_by_its_checks() {
    let server = Repository { statuses: vec![commit_status("lab/boot", "success")], ..Repository::default() }.serve();
    assert_eq!(diagnoses(&ask(&server, "pull/12", &[])), ["-: passed"]);
}

#[test]
fn the_runs_for_a_push_and_for_its_pull_request_both_count() {
    let red = run(1, "failure", json!({"event": "pull_request"}));
    assert_eq!(diagnoses(&pull_request([red, run(2, "success", json!({}))])), BROKEN);
}

#[test]
fn a_run_that_awaits_approval_is_no_pass() {
    let ran = pull_request([run(1, "action_required", json!({})), run(2, "success", json!({"workflow_id": 41}))]);
    assert_eq!(diagnoses(&ran), ["Tests: unknown"]);
    assert_has(&unread(&ran)[0], "/actions/runs/1: the run awaits approval");
}

#[test]
fn a_run_with_a_name_of_its_own_replaces_the_one_before() {
    let runs = [run(1, "failure", json!({"name": "Test by ada"})), run(2, "success", json!({"name": "Test by bo"}))];
    let server = Repository::of(runs).serve();
    for page in ["tree/main", "pull/12"] {
        assert_eq!(diagnoses(&ask(&server, page, &[])), ["Test by bo: passed"]);
    }
}

#[test]
fn the_runs_of_bots_hide_no_failure() {
    for (workflow, conclusion) in [(41, "success"), (40, "skipped")] {
        let bots = (2..250).map(|id| run(id, conclusion, json!({"workflow_id": workflow, "event": "issue_comment"})));
        let server = Repository::of([run(1, "failure", json!({}))].into_iter().chain(bots)).serve();
        for page in ["tree/main", "actions", &format!("commit/{HEAD}")] {
            assert_eq!(diagnoses(&ask(&server, page, &[])), BROKEN, "{page}");
        }
    }
}

#[test]
fn a_short_hash_is_looked_up() {
    let server = Repository::of([run(1, "failure", json!({}))]).serve();
    assert_eq!(diagnoses(&ask(&server, &format!("commit/{}", &HEAD[..7]), &[])), BROKEN);
}

#[test]
fn a_merge_queue_is_compared_with_its_base() {
    let parent = "ab".repeat(20);
    let queued = json!({"event": "merge_group", "head_branch": format!("gh-readonly-queue/release/2/pr-12-{parent}")});
    let runs = [run(1, "failure", json!({"head_sha": parent, "head_branch": "release/2"})), run(2, "failure", queued)];
    let diff = format!("diff --git a/src/cart.c b/src/cart.c\n--- a/src/cart.c\n+++ b/src/cart.c\n{CART_DIFF}");
    let replies = vec![(format!("/compare/{parent}...{HEAD}"), ok(diff))];
    let ran = ask(&Repository { replies, ..Repository::of(runs) }.serve(), "actions/runs/2", &["--fetch"]);
    assert_has(&ran.top()["baseline_match"], "/actions/runs/1/job/100");
    assert_eq!((ran.top()["change"].is_object(), &*ran.err), (true, ""));
}

/// GitHub's manual, "Best practices for using the REST API", has this redirect.
#[test]
fn a_renamed_repository_gets_the_token_at_its_new_address() {
    let repository = Repository::of([run(1, "failure", json!({}))]);
    let server = Server::start(move |request| match request.path.strip_prefix("/api/v3/repositories/1") {
        None => status(301).with("Location", &request.path.replace(API, "/api/v3/repositories/1")),
        Some(_) if request.header("authorization").is_empty() => status(404),
        Some(path) => repository.answer(request, path),
    });
    assert_eq!(diagnoses(&ask(&server, "actions/runs/1", &[])), BROKEN);
}

/// The manual's "Rate limits for the REST API" has this reply. The retries are used up first, so that no test waits.
#[test]
fn a_secondary_rate_limit_asks_for_a_minute() {
    for code in [403, 429] {
        let server = Server::start(move |request| match request.repeats {
            0..4 => status(429).with("Retry-After", "0"),
            _ => status(code).with_body(r#"{"message": "You have exceeded a secondary rate limit."}"#),
        });
        assert_has(ask(&server, "actions/runs/1", &[]).err, "try again in 60 s");
    }
}
