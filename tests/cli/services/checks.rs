//! `buildtriage checks`, against the GitHub, GitLab and Jenkins that the other tests play.

use super::{github, gitlab, jenkins};
use crate::server::*;
use crate::support::*;
use serde_json::{Value, json};

/// On the branch `cart`, with that remote as `origin`.
fn clone_of(remote: &str) -> Option<Checkout> {
    let checkout = Checkout::with(&[("src/cart.c", "\n\nint n = total;\n")], &[])?;
    checkout.must(&format!("git remote add origin {remote}; git switch -qc cart"));
    Some(checkout)
}

fn checks(checkout: &Checkout, variables: &[(&str, &str)], options: &str) -> Ran {
    let script = format!("cd {}; {BINARY} checks {options}", checkout.0.path("shop").display());
    run_with(variables, "sh", &["-c", &script])
}

/// `ada/shop` is a fork with pull request 7. `own` answers before the usual GitHub does.
fn github_with(own: impl Fn(&str, &Request) -> Option<Value> + Send + 'static) -> Server {
    Server::start(move |request| {
        let usual = || github::answer(request, &format!("http://{}", request.header("host")), None);
        match request.path.trim_start_matches("/api/v3/repos/") {
            "ada/shop" => json_of(json!({"fork": true, "parent": {"full_name": "acme/shop"}})),
            path if path.ends_with("/pulls") && request.parameter("head") != "ada:cart" => json_of(json!([])),
            path => own(path.trim_start_matches("acme/shop"), request).map_or_else(usual, json_of),
        }
    })
}

fn at_github(server: &Server) -> [(&str, &str); 2] {
    [("GH_HOST", server.host()), ("GH_ENTERPRISE_TOKEN", github::TOKEN)]
}

#[test]
fn a_forks_branch_leads_to_its_pull_request_over_https_and_ssh() {
    let server = github_with(|_, _| None);
    for remote in [format!("{}/ada/shop.git", server.url), "git@127.0.0.1:ada/shop.git".to_owned()] {
        let Some(checkout) = clone_of(&remote) else { return };
        let ran = checks(&checkout, &at_github(&server), "--format json");
        assert_eq!((ran.code, diagnoses(&ran)), (1, github::TWO_FAILURES.map(String::from).to_vec()), "{remote}");
        assert_eq!(ran.top()["baseline"], "existing");
        assert_has(&ran.err, "the checkout is at another commit");
        assert_eq!(diagnoses(&checks(&checkout, &at_github(&server), "7 --format json")), github::TWO_FAILURES);
        assert_has(checks(&checkout, &at_github(&server), "unpushed").err, "has no branch unpushed; push it first");
    }
}

/// The run is at work until it has been asked for `looks` times. The two statuses end with it.
fn slow_github(looks: usize, jenkins: String, unknown: String) -> Server {
    let status = |context: &str, state: &str, url: &str| json!({"context": context, "state": state, "target_url": url});
    github_with(move |path, request| match path {
        "/actions/runs" if request.query.contains_key("head_sha") && request.repeats < looks => {
            Some(json!({"total_count": 1, "workflow_runs": [github::run_record("", 6)]}))
        }
        "/commits/main/status" => Some(json!({"statuses": [status("nightly", "success", &jenkins)]})),
        _ if path.ends_with("/status") => {
            let state = if request.repeats < looks { "pending" } else { "failure" };
            Some(json!({"statuses": [status("nightly", state, &jenkins), status("lint", state, &unknown)]}))
        }
        _ => None,
    })
}

#[test]
fn watch_follows_a_pull_request_from_pending_to_red_and_each_host_gets_only_its_own_token() {
    let (jenkins, unknown) = (jenkins::jenkins(), Server::start(|_| status(404)));
    let server = slow_github(2, format!("{}/ci/job/acme/job/shop/3/", jenkins.url), format!("{}/lint/9", unknown.url));
    let Some(checkout) = clone_of(&format!("{}/ada/shop", server.url)) else { return };
    checkout.0.write("netrc", "machine 127.0.0.1 login ada password p@ss\n");
    let netrc = checkout.0.path("netrc").display().to_string();
    let variables = [&at_github(&server)[..], &[("NETRC", &netrc)]].concat();

    let pending = checks(&checkout, &variables, "");
    assert_eq!(pending.code, 3);
    assert_has(pending.out, "still running: job 0, job 1, nightly");

    let ran = checks(&checkout, &variables, "--watch --format json");
    assert_has(&ran.err, "waiting for 4 checks");
    let others = ["acme/shop: 'total' undeclared", "lint: failed"];
    assert_eq!((ran.code, diagnoses(&ran).join("; ")), (1, [github::TWO_FAILURES, others].concat().join("; ")));
    assert_eq!(ran.json()["reports"][2]["findings"][0]["baseline"], "new");
    assert_eq!(items(&ran.json()["causes"]).len(), 2);
    assert_has(&unread(&ran)[0], &format!("{}/lint/9: the check lint failed", unknown.url));

    assert!(unknown.requests().is_empty());
    assert!(jenkins.requests().iter().all(|request| request.header("authorization") == jenkins::AUTHORIZATION));
    assert!(server.requests().iter().all(|request| request.header("authorization").ends_with(github::TOKEN)));
}

#[test]
fn a_green_branch_passes_and_its_checkout_is_used_when_it_is_at_that_commit() {
    let Some(checkout) = clone_of("git@127.0.0.1:acme/shop.git") else { return };
    let head = checkout.must("git rev-parse HEAD").trim().to_owned();
    let server = github_with(move |path, request| {
        let run = |id| json!({"workflow_runs": [changed(github::run_record("", id), json!({"head_sha": head}))]});
        match path {
            _ if path.starts_with("/commits/") && path.matches('/').count() == 2 => Some(json!({"sha": head})),
            "/actions/runs" if request.query.contains_key("head_sha") => Some(run(request.repeats as u64 + 1)),
            _ => None,
        }
    });
    let green = checks(&checkout, &at_github(&server), "");
    assert!(green.code == 0 && green.out.starts_with("PASSED"), "{}{}", green.out, green.err);
    let red = checks(&checkout, &at_github(&server), "");
    assert!(red.code == 1 && !red.err.contains("another commit") && !red.out.contains("--source"), "{}", red.err);
}

#[test]
fn a_merge_request_is_found_from_a_fork_on_gitlab() {
    let storage = Server::start(|request| gitlab::trace(&request.path[1..]));
    let storage_url = storage.url.clone();
    let server = Server::start(move |request| match request.path.trim_start_matches("/api/v4/projects/") {
        "ada%2Fshop" => json_of(
            json!({"id": 30, "path_with_namespace": "ada/shop", "forked_from_project": {"path_with_namespace": "acme/tools/shop"}}),
        ),
        "acme%2Ftools%2Fshop/merge_requests" => {
            json_of(json!([{"iid": 8, "source_project_id": 31}, {"iid": 7, "source_project_id": 30}]))
        }
        _ => gitlab::answer(request, &storage_url),
    });
    let Some(checkout) = clone_of("ssh://git@127.0.0.1:2222/ada/shop.git") else { return };
    let ran = checks(&checkout, &[("GITLAB_HOST", &server.url), ("GITLAB_TOKEN", gitlab::TOKEN)], "--format json");
    assert_eq!((ran.code, diagnoses(&ran)), (1, github::TWO_FAILURES.map(String::from).to_vec()), "{}", ran.err);
    storage.assert_got_no_token();
}

#[test]
fn without_a_service_it_says_why() {
    let Some(checkout) = clone_of("../origin") else { return };
    assert_has(checks(&checkout, &[], "").err, "the remote is on no server");
    assert_has(run_with(&[], BINARY, &["checks"]).err, "checks needs a git checkout");
}
