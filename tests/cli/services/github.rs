//! GitHub, played on loopback.
//!
//! The replies are parts of these schemas of the npm package `@octokit/openapi` 24.0.0: `workflow-run`, `job`,
//! `pull-request`, `commit`, `commit-comparison` and `basic-error`. That a log is a redirect is from the same description.
//!
//! On main, run 1 passes, and runs 2 and 3 have a compile error in `linux`. Run 4 is of pull request 7: it has 130 jobs,
//! that error, and a link error in `mac`. Runs 5 and 6 are still going: in 5 only the job that asks, in 6 all.

mod jobs;
mod repository;
mod standing;

use crate::server::*;
use crate::support::*;
use serde_json::{Value, json};

pub const TOKEN: &str = "made-up-for-github";

fn sha(run: u64) -> String {
    run.to_string().repeat(40)
}

pub fn run_record(site: &str, id: u64) -> Value {
    let is_pull = id >= 4;
    let conclusion = match id {
        1 => json!("success"),
        5 | 6 => Value::Null,
        _ => json!("failure"),
    };
    json!({
        "id": id, "name": "CI", "workflow_id": 9, "run_number": id + 10, "run_attempt": 1, "head_sha": sha(id),
        "event": if is_pull { "pull_request" } else { "push" }, "head_branch": if is_pull { "cart" } else { "main" },
        "status": if id >= 5 { "in_progress" } else { "completed" }, "conclusion": conclusion,
        "created_at": format!("2026-03-0{id}T10:00:00Z"), "head_commit": {"message": "Edit\n\nWhy."},
        // As for a fork.
        "pull_requests": [], "head_repository": {"id": 2, "owner": {"login": "ada"}},
        "jobs_url": format!("{site}/api/v3/repos/acme/shop/actions/runs/{id}/jobs"),
    })
}

fn job_record(id: u64) -> Value {
    let (run, position) = (id / 1000, id % 1000);
    let (name, conclusion) = match (run, position) {
        (1, 0) => ("linux".to_owned(), "success"),
        (5, 1) | (6, _) => (format!("job {position}"), ""),
        (_, 0) => ("linux".to_owned(), "failure"),
        (4, 120) => ("mac".to_owned(), "failure"),
        (4, 121) => ("windows".to_owned(), "cancelled"),
        _ => (format!("shard {position}"), "success"),
    };
    let step = |number: u32, name: &str, conclusion: &str| {
        let (status, conclusion) =
            if conclusion.is_empty() { ("in_progress", None) } else { ("completed", Some(conclusion)) };
        json!({"number": number, "name": name, "status": status, "conclusion": conclusion,
            "started_at": format!("2026-03-01T10:0{number}:00Z"), "completed_at": format!("2026-03-01T10:0{number}:59Z")})
    };
    let is_running = conclusion.is_empty();
    let steps = [
        step(1, "Set up job", "success"),
        step(2, "Try the new compiler", "success"),
        step(3, "Build", conclusion),
        step(4, "Test", "skipped"),
    ];
    json!({"id": id, "run_id": run, "run_attempt": 1, "name": name,
        "status": if is_running { "in_progress" } else { "completed" }, "conclusion": (!is_running).then_some(conclusion),
        "started_at": format!("2026-03-0{run}T10:00:00Z"), "runner_name": "runner-1", "steps": steps})
}

/// Step 2 fails and is forgiven. In `mac` it is a composite action, with a header inside it.
fn job_log(id: u64) -> String {
    let step = |minute: u32, command: &str, output: &str| {
        let text = format!(
            "##[group]Run {command}\n{command}\nshell: /usr/bin/bash -e {{0}}\n##[endgroup]\n{output}\
                ##[error]Process completed with exit code 1.\n"
        );
        text.lines().map(|line| format!("2026-03-01T10:0{minute}:01.1234567Z {line}\n")).collect::<String>()
    };
    let is_mac = id % 1000 == 120;
    let composite = if is_mac { "2026-03-01T10:02:00.1234567Z ##[group]Run ./.github/try\n" } else { "" };
    let forgiven = step(2, "make next", "next.c:1:1: error: unknown type name 'bit'\nmake: *** [next.o] Error 1\n");
    format!("\u{feff}{composite}{forgiven}{}", step(3, "ninja", if is_mac { LINK_LOG } else { ERROR_LOG }))
}

fn storage() -> Server {
    Server::start(|request| ok(job_log(request.path[1..].parse().unwrap())))
}

/// Logs are at `storage`, or else here.
pub fn answer(request: &Request, site: &str, storage: Option<&str>) -> Response {
    let given = request.header("authorization");
    if !given.ends_with(TOKEN) {
        return status(401).with_body(json!({"message": format!("Bad credentials {given}")}).to_string());
    }
    let path = request.path.trim_start_matches("/api/v3/repos/acme/shop");
    let parts: Vec<&str> = path.split('/').skip(1).collect();
    let number = |text: &str| text.parse::<u64>().unwrap();
    let runs = |is_wanted: &dyn Fn(&Value) -> bool| {
        let runs: Vec<Value> = (1..=4).rev().map(|id| run_record(site, id)).filter(is_wanted).collect();
        json_of(json!({"total_count": runs.len(), "workflow_runs": runs}))
    };
    let diff = || ok(format!("diff --git a/src/cart.c b/src/cart.c\n--- a/src/cart.c\n+++ b/src/cart.c\n{CART_DIFF}"));
    let commit = |id, name, message| json!({"sha": sha(id), "commit": {"author": {"name": name}, "message": message}});
    match parts[..] {
        [] => json_of(json!({"default_branch": "main"})),
        ["actions", "runs"] if request.query.contains_key("head_sha") => {
            runs(&|run| run["head_sha"] == request.parameter("head_sha"))
        }
        ["actions", "runs"] | ["actions", "workflows", _, "runs"] => {
            runs(&|run| run["head_branch"] == request.parameter("branch"))
        }
        ["actions", "workflows", _] => json_of(json!({"id": 9, "name": "CI"})),
        ["actions", "runs", id] => json_of(run_record(site, number(id))),
        ["actions", "runs", "4", "jobs"]
            if storage.is_some() && request.parameter("page") == "2" && request.repeats == 0 =>
        {
            status(429).with("Retry-After", "1")
        }
        ["actions", "runs", id, "jobs"] => {
            let count = if id == "4" { 130 } else { 2 };
            let jobs: Vec<Value> = (0..count).map(|position| job_record(number(id) * 1000 + position)).collect();
            request.page(site, &jobs, |jobs| json!({"total_count": count, "jobs": jobs}))
        }
        ["actions", "jobs", id] => json_of(job_record(number(id))),
        ["check-runs", _, "annotations"] => json_of(json!([])),
        ["commits", _, "check-runs"] => json_of(json!({"total_count": 0, "check_runs": []})),
        ["commits", _, "status"] => json_of(json!({"state": "pending", "total_count": 0, "statuses": []})),
        ["actions", "jobs", "4121", "logs"] => status(410),
        ["actions", "jobs", id, "logs"] => match storage {
            Some(storage) => redirect(&format!("{storage}/{id}?sig=made-up-signature")),
            None => ok(job_log(number(id))),
        },
        ["pulls"] if request.parameter("head") == "ada:cart" => json_of(json!([{"number": 7}])),
        ["pulls", "7"] | ["compare", _] if request.header("accept").contains("diff") => diff(),
        ["pulls", "7"] => json_of(json!({"head": {"sha": sha(4)}, "base": {"ref": "main", "sha": sha(3)}})),
        ["compare", _] => {
            json_of(json!({"commits": [commit(6, "Ada", "Count the cart"), commit(2, "Bo", "Mend a typo")]}))
        }
        ["commits", id] => {
            json_of(json!({"files": [{"filename": if id == sha(6) { "src/cart.c" } else { "README.md" }}]}))
        }
        _ => status(404),
    }
}

struct GitHub {
    api: Server,
    storage: Server,
}

impl GitHub {
    fn start() -> Self {
        let storage = storage();
        let url = storage.url.clone();
        let api =
            Server::start(move |request| answer(request, &format!("http://{}", request.header("host")), Some(&url)));
        Self { api, storage }
    }

    fn run(&self, page: &str, options: &[&str]) -> Ran {
        let variables = [("GH_HOST", self.api.host()), ("GH_ENTERPRISE_TOKEN", TOKEN)];
        run_with(&variables, BINARY, &[&[&*format!("{}/acme/shop/{page}", self.api.url)], options].concat())
    }

    fn json(&self, page: &str, options: &[&str]) -> Ran {
        self.run(page, &[&["--format", "json"], options].concat())
    }
}

pub const TWO_FAILURES: [&str; 2] = ["linux: 'total' undeclared", "mac: undefined symbol weigh in shop"];

#[test]
fn a_run_of_130_jobs_gives_its_two_failures_through_paging_a_429_and_a_redirect() {
    let github = GitHub::start();
    let ran = github.json("actions/runs/4", &["--no-redact"]);
    assert_eq!((ran.code, diagnoses(&ran)), (1, TWO_FAILURES.map(String::from).to_vec()));
    assert_has(&ran.err, "1 cancelled job not read: windows");
    assert!(!format!("{}{}", ran.out, ran.err).contains("made-up"));
    github.storage.assert_got_no_token();
    assert_eq!(github.storage.requests().len(), 2);
    assert!(github.api.requests().iter().any(|request| request.repeats == 1));
    assert_eq!(diagnoses(&github.json("pull/7/checks", &[])), TWO_FAILURES);
}

#[test]
fn the_service_names_the_step_and_forgives_another() {
    let github = GitHub::start();
    for (job, name) in [(4000, "linux"), (4120, "mac")] {
        let text = github.run(&format!("actions/runs/4/job/{job}#step:3:1"), &[]).out;
        assert!(text.starts_with(&format!("FAILED  {name} #14, step 3 \"Build\"\n\n")), "{text}");
        assert!(!text.lines().nth(2).unwrap().contains("bit"), "{text}");
    }
    assert_eq!(github.json("actions/runs/4/job/4000", &[]).top()["log_line"], 15);
}

#[test]
fn fetch_takes_the_change_from_the_pull_request_and_the_baseline_from_its_target() {
    let json = GitHub::start().json("actions/runs/4/job/4000", &["--fetch"]).top();
    assert_eq!(json["baseline"], "existing");
    assert_has(&json["baseline_match"], "/actions/runs/3/job/3000");
    assert!(json["change"].is_object());
}

#[test]
fn a_branch_has_a_first_bad_run_and_a_commit() {
    let github = GitHub::start();
    for page in ["actions/workflows/ci.yml", "actions?query=branch%3Amain", "tree/main", "actions/runs/3"] {
        let cause = github.json(page, &["--history"]).json()["causes"][0].take();
        assert_eq!((&cause["state"], &cause["suspects"][0]["author"]), (&json!("ongoing"), &json!("Ada")), "{page}");
        assert_has(&cause["first_bad"], "/runs/2/job/2000");
        assert_has(&cause["last_good"], "/runs/1/job/1000");
    }
    assert_has(github.run("actions/runs/3", &["--fetch"]).out, "\"Count the cart\" by Ada");
}

#[test]
fn what_cannot_be_read_says_what_to_do() {
    let github = GitHub::start();
    assert_eq!(github.run("actions/runs/1", &[]).code, 0);
    assert_has(&unread(&github.json("actions/runs/4/job/4121", &[]))[0], "expired or was deleted; run the job again");
    assert_has(github.run("actions/runs/5", &[]).err, "still running");
    let url = format!("{}/acme/shop/actions/runs/4", github.api.url);
    let wrong =
        run_with(&[("GH_HOST", github.api.host()), ("GH_ENTERPRISE_TOKEN", "made-up")], BINARY, &[&url, "--no-redact"]);
    assert_has(wrong.err, "(HTTP 401: Bad credentials Bearer [redacted]); check that your credentials are valid");
}

#[test]
fn a_token_goes_only_to_the_host_that_it_is_for() {
    let github = GitHub::start();
    let variables = [
        ("GH_TOKEN", TOKEN),
        ("GITHUB_TOKEN", TOKEN),
        ("GH_ENTERPRISE_TOKEN", TOKEN),
        ("GH_HOST", github.storage.host()),
    ];
    let ran = run_with(&variables, BINARY, &[&format!("{}/acme/shop/actions/runs/4", github.api.url)]);
    assert_eq!(ran.code, 2);
    assert_has(ran.err, &format!("set GH_ENTERPRISE_TOKEN and GH_HOST={}", github.api.host()));
    github.api.assert_got_no_token();
}

#[cfg(all(unix, feature = "https"))]
#[test]
fn gh_reads_the_same_server_and_lends_its_token() {
    if !has_tools(&["gh", "openssl"]) {
        return;
    }
    let folder = Folder::with(&[]);
    let api =
        Server::start_tls(&folder, |request| answer(request, &format!("https://{}", request.header("host")), None));
    // gh's own requests look the token up without the port.
    let entries = [api.host(), "127.0.0.1"].map(|host| format!("\"{host}\":\n  oauth_token: {TOKEN}\n  user: ada\n"));
    folder.write("gh/hosts.yml", entries.concat());
    folder.write("gh/config.yml", "version: \"1\"\n");
    let (authority, config) = (folder.path("ca.pem"), folder.path("gh"));
    let variables = [
        ("SSL_CERT_FILE", authority.to_str().unwrap()),
        ("GH_CONFIG_DIR", config.to_str().unwrap()),
        ("GH_NO_UPDATE_NOTIFIER", "1"),
        ("GH_TELEMETRY", "false"),
    ];
    let repository = format!("{}/acme/shop", api.host());
    let failed = "[.jobs | length] + [.jobs[] | select(.conclusion == \"failure\") | .name] | @csv";
    let gh = run_with(&variables, "gh", &["run", "view", "4", "--repo", &repository, "--json", "jobs", "--jq", failed]);
    assert_eq!(gh.out.trim(), "130,\"linux\",\"mac\"", "{}", gh.err);
    let url = format!("https://{repository}/actions/runs/4");
    assert_eq!(diagnoses(&run_with(&variables, BINARY, &["--format", "json", &url])), TWO_FAILURES);
    assert_has(run_with(&[], BINARY, &[&url]).err, "or set SSL_CERT_FILE");
}
