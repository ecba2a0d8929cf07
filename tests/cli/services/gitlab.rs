//! GitLab, played on loopback.
//!
//! The replies are parts of the examples in GitLab's `doc/api`: `pipelines.md`, `jobs.md`, `merge_requests.md`,
//! `repositories.md` and `commits.md`.
//!
//! On main, pipeline 1 passes, and 2 and 3 have a compile error in `linux`. Pipeline 4 is of merge request 7: it has 130
//! jobs, that error, and a link error in `mac`. Pipeline 5 fails only through pipeline 6 of another project.

mod endings;

use crate::server::*;
use crate::support::*;
use serde_json::{Value, json};

pub const TOKEN: &str = "made-up-for-gitlab";

fn pipeline(site: &str, id: u64) -> Value {
    let project = if id == 6 { "acme/parts" } else { "acme/tools/shop" };
    let branch = match id {
        4 => "refs/merge-requests/7/head",
        5 => "release",
        _ => "main",
    };
    json!({"id": id, "iid": id, "project_id": if id == 6 { 22 } else { 21 }, "sha": id.to_string().repeat(40), "ref": branch,
        "status": if id == 1 { "success" } else { "failed" }, "created_at": format!("2026-03-0{id}T10:00:00.000Z"),
        "web_url": format!("{site}/{project}/-/pipelines/{id}"), "user": {"username": "ada"}})
}

fn job(site: &str, id: u64) -> Value {
    let (name, status) = match (id / 1000, id % 1000) {
        (1 | 5, 0) => ("linux".to_owned(), "success"),
        (_, 0) => ("linux".to_owned(), "failed"),
        (4, 120) => ("mac".to_owned(), "failed"),
        (4, 121) => ("nightly compiler".to_owned(), "failed"),
        (_, position) => (format!("shard {position}"), "success"),
    };
    json!({"id": id, "name": name, "stage": "build", "status": status, "allow_failure": id == 4121,
        "pipeline": pipeline(site, id / 1000), "started_at": format!("2026-03-0{}T10:01:00.000Z", id / 1000)})
}

pub fn trace(id: &str) -> Response {
    let output = if id == "4120" { LINK_LOG } else { ERROR_LOG };
    ok(format!("Running with gitlab-runner 18.0.0\n$ ninja\n{output}ERROR: Job failed: exit code 1\n"))
}

pub fn answer(request: &Request, storage: &str) -> Response {
    if !request.header("authorization").ends_with(TOKEN) && request.header("private-token") != TOKEN {
        return status(404).with_body(r#"{"message": "404 Project Not Found"}"#);
    }
    let site = &format!("http://{}", request.header("host"));
    let parts: Vec<&str> = request.path.trim_start_matches("/api/v4/projects/").split('/').collect();
    let is_of_other_project = matches!(parts[1..], ["pipelines", "6", ..] | ["jobs", "6000", ..]);
    if !matches!((parts[0], is_of_other_project), ("acme%2Ftools%2Fshop" | "21", false) | ("22", true)) {
        return status(404);
    }
    let number = |text: &str| text.parse::<u64>().unwrap();
    let file = |path: &str| json!({"old_path": path, "new_path": path, "diff": CART_DIFF});
    let commit = |id: &str, name, title| json!({"id": id.repeat(40), "author_name": name, "title": title});
    match parts[1..] {
        [] => json_of(json!({"id": 21, "default_branch": "main"})),
        ["pipelines"] => json_of(
            (1..=5).rev().map(|id| pipeline(site, id)).filter(|it| it["ref"] == request.parameter("ref")).collect(),
        ),
        ["pipelines", id] => json_of(pipeline(site, number(id))),
        ["pipelines", "4", "jobs"] if request.parameter("page") == "2" && request.repeats == 0 => {
            status(429).with("Retry-After", "1")
        }
        ["pipelines", id, "jobs"] => {
            let positions = (0..if id == "4" { 130 } else { 2 }).rev();
            let jobs: Vec<Value> = positions.map(|position| job(site, number(id) * 1000 + position)).collect();
            request.page(site, &jobs, |jobs| json!(jobs))
        }
        ["pipelines", "5", "bridges"] => json_of(
            json!([{"id": 5999, "name": "parts", "status": "failed", "downstream_pipeline": pipeline(site, 6)}]),
        ),
        ["pipelines", _, "bridges" | "variables"] => json_of(json!([])),
        ["jobs", id] => json_of(job(site, number(id))),
        ["jobs", id, "trace"] => redirect(&format!("{storage}/{id}")),
        ["merge_requests", "7"] => json_of(json!({"target_branch": "main", "head_pipeline": pipeline(site, 4)})),
        ["merge_requests", "7", "diffs"] => {
            let moved = json!({"old_path": "a.txt", "new_path": "b.txt", "renamed_file": true, "diff": ""});
            let added =
                json!({"old_path": "n.txt", "new_path": "n.txt", "new_file": true, "diff": "@@ -0,0 +1 @@\n+a\n"});
            json_of(json!([moved, file("src/cart.c"), added]))
        }
        ["repository", "compare"] => {
            let commits = [commit("6", "Ada", "Count the cart"), commit("2", "Bo", "Mend a typo")];
            json_of(json!({"commits": commits, "diffs": [file("src/cart.c")]}))
        }
        ["repository", "commits", id, "diff"] => {
            json_of(json!([file(if id.starts_with('6') { "src/cart.c" } else { "README.md" })]))
        }
        _ => status(404),
    }
}

struct GitLab {
    api: Server,
    storage: Server,
}

impl GitLab {
    fn start() -> Self {
        let storage = Server::start(|request| trace(&request.path[1..]));
        let url = storage.url.clone();
        Self { api: Server::start(move |request| answer(request, &url)), storage }
    }

    fn json(&self, page: &str, options: &[&str]) -> Ran {
        let url = format!("{}/acme/tools/shop/-/{page}", self.api.url);
        let variables = [("GITLAB_HOST", &*self.api.url), ("GITLAB_TOKEN", TOKEN)];
        run_with(&variables, BINARY, &[&[&url, "--format", "json"], options].concat())
    }
}

const TWO_FAILURES: [&str; 2] = ["linux: 'total' undeclared", "mac: undefined symbol weigh in shop"];

#[test]
fn a_pipeline_of_130_jobs_gives_its_two_failures_through_paging_a_429_and_a_redirect() {
    let gitlab = GitLab::start();
    let ran = gitlab.json("pipelines/4", &["--no-redact"]);
    assert_eq!((ran.code, diagnoses(&ran), &*ran.err), (1, TWO_FAILURES.map(String::from).to_vec(), ""));
    assert!(!ran.out.contains(TOKEN));
    gitlab.storage.assert_got_no_token();
    assert!(gitlab.api.requests().iter().any(|request| request.repeats == 1));
    assert_eq!(diagnoses(&gitlab.json("merge_requests/7/diffs", &[])), TWO_FAILURES);
    assert_has(gitlab.json("jobs/4121", &[]).err, "allowed to fail");
}

#[test]
fn a_triggered_pipeline_is_followed() {
    assert_eq!(diagnoses(&GitLab::start().json("pipelines/5", &[])), ["linux: 'total' undeclared"]);
}

#[test]
fn fetch_takes_the_change_and_the_baseline() {
    let gitlab = GitLab::start();
    let ran = gitlab.json("merge_requests/7", &["--fetch"]);
    assert_eq!((&ran.top()["baseline"], &*ran.err), (&json!("existing"), ""));
    let first_bad = gitlab.json("pipelines/2", &["--fetch"]).top();
    assert_eq!((&first_bad["baseline"], &first_bad["change"]["relation"]), (&json!("new"), &json!("related")));
}

#[test]
fn a_branch_has_a_first_bad_pipeline_and_a_commit() {
    let cause = GitLab::start().json("pipelines?ref=main", &["--history"]).json()["causes"][0].take();
    assert_eq!((&cause["state"], &cause["suspects"][0]["author"]), (&json!("ongoing"), &json!("Ada")));
    assert_has(&cause["first_bad"], "/jobs/2000");
}

#[test]
fn the_token_is_for_gitlab_com_unless_the_host_is_named() {
    let gitlab = GitLab::start();
    let ran =
        run_with(&[("GITLAB_TOKEN", TOKEN)], BINARY, &[&format!("{}/acme/tools/shop/-/jobs/4000", gitlab.api.url)]);
    assert_has(ran.err, &format!("set GITLAB_TOKEN to a token with read_api, and GITLAB_HOST={}", gitlab.api.url));
    gitlab.api.assert_got_no_token();
}

#[cfg(unix)]
#[test]
fn glab_reads_the_same_server() {
    if !has_tools(&["glab"]) {
        return;
    }
    let gitlab = GitLab::start();
    let host = gitlab.api.host();
    let settings = format!(
        "check_update: false\ntelemetry: false\nhost: {host}\nhosts:\n  {host}:\n    api_protocol: http\n    api_host: {host}\n    token: {TOKEN}\n"
    );
    let folder = Folder::with(&[("config.yml", &settings)]);
    folder.shell("chmod 600 config.yml");
    let config = folder.path("");
    let args = ["ci", "get", "--pipeline-id", "4", "--repo", "acme/tools/shop", "--output", "json"];
    let variables = [("GLAB_CONFIG_DIR", config.to_str().unwrap()), ("GITLAB_HOST", &gitlab.api.url)];
    let jobs = run_with(&variables, "glab", &args).json()["jobs"].take();
    let failed: Vec<&Value> = items(&jobs)
        .iter()
        .filter(|job| job["status"] == "failed" && job["allow_failure"] == false)
        .map(|job| &job["name"])
        .collect();
    assert_eq!((items(&jobs).len(), json!(failed)), (130, json!(["mac", "linux"])));
}
