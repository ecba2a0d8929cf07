//! Jenkins, played on loopback. Build 1 of `acme/shop` passes, and 2 and 3 fail. Build 1 of `all` starts that build 3.

use crate::server::*;
use crate::support::*;
use serde_json::json;

/// `ada:p@ss`
const AUTHORIZATION: &str = "Basic YWRhOnBAc3M=";

fn jenkins() -> Server {
    Server::start(|request| {
        if request.header("authorization") != AUTHORIZATION {
            return status(403);
        }
        let build = |number: u64| {
            let (subject, file) =
                if number == 2 { ("Count the cart", "src/cart.c") } else { ("Mend a typo", "README.md") };
            let revision = number.to_string().repeat(40);
            json!({"number": number, "building": false, "result": if number == 1 { "SUCCESS" } else { "FAILURE" },
                "timestamp": 1_772_359_200_000 + number * 1000,
                "actions": [{}, {"lastBuiltRevision": {"SHA1": revision, "branch": [{"name": "refs/remotes/origin/main"}]}}],
                "changeSets": [{"items": [{"commitId": revision, "author": {"fullName": "Ada"}, "msg": subject, "affectedPaths": [file]}]}]})
        };
        let parts: Vec<&str> = request.path.trim_start_matches("/ci/job/acme/job/shop/").split('/').collect();
        match parts[..] {
            ["api", "json"] => json_of(json!({"builds": [build(3), build(2), build(1)]})),
            ["lastCompletedBuild", "api", "json"] => json_of(build(3)),
            [number, "api", "json"] => json_of(build(number.parse().unwrap())),
            [_, "consoleText"] => ok(format!("[Pipeline] {{ (Build)\n+ ninja\n{ERROR_LOG}Finished: FAILURE\n")),
            ["", "ci", "job", "all", "1", "api", "json"] => json_of(json!({"number": 1, "result": "FAILURE",
                "actions": [{"downstreamBuilds": [{"jobFullName": "acme/shop", "buildNumber": 3}]}]})),
            _ => status(404),
        }
    })
}

fn signed_in(server: &Server, page: &str, options: &[&str]) -> Ran {
    let folder = Folder::with(&[(
        "netrc",
        "# Jenkins\nmachine other login bo password x\nmachine 127.0.0.1 login ada password p@ss\n",
    )]);
    let url = format!("{}/ci/{page}", server.url);
    run_with(
        &[("NETRC", folder.path("netrc").to_str().unwrap())],
        BINARY,
        &[&[&url, "--format", "json"], options].concat(),
    )
}

#[test]
fn a_build_a_job_and_a_build_that_started_it_give_the_failure() {
    let server = jenkins();
    for page in ["job/acme/job/shop/3/", "view/all/job/acme/job/shop/3/console", "job/acme/job/shop/", "job/all/1"] {
        assert_eq!(diagnoses(&signed_in(&server, page, &[])), ["acme/shop: 'total' undeclared"], "{page}");
    }
    assert_eq!(signed_in(&server, "job/acme/job/shop/1/", &[]).code, 0);
}

#[test]
fn earlier_builds_name_the_commit() {
    let server = jenkins();
    let since = signed_in(&server, "job/acme/job/shop/3/", &["--fetch"]).top()["since"].take();
    assert_eq!((&since["first_bad_name"], &since["suspects"][0]["subject"]), (&json!("#2"), &json!("Count the cart")));
    assert_eq!(signed_in(&server, "job/acme/job/shop/", &["--history"]).json()["causes"][0]["state"], "ongoing");
}

#[test]
fn a_password_may_be_in_the_url_and_is_in_no_report() {
    let server = jenkins();
    let ran = run_with(
        &[],
        BINARY,
        &["--no-redact", &format!("http://ada:p%40ss@{}/ci/job/acme/job/shop/3/", server.host())],
    );
    assert_has(&ran.out, "'total' undeclared");
    assert!(!ran.out.contains("ada:"), "{}", ran.out);
    let url = format!("{}/ci/job/acme/job/shop/3/", server.url);
    assert_has(run_with(&[], BINARY, &[&url]).err, "put \"machine 127.0.0.1 login NAME password TOKEN\" in ~/.netrc");
}
