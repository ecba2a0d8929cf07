//! The GitHub Action, its install script, and the manual's recipes for other CI systems.

use crate::server::*;
use crate::services::github::{self, TOKEN};
use crate::support::*;
use serde_json::{Value, json};
use std::sync::{Arc, Mutex};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PULL_REQUEST: &str = r#"{"number": 7, "pull_request": {"number": 7}}"#;

/// A release of the binary under test, made by the release workflow's own scripts.
fn release() -> (Server, Folder) {
    let folder = Folder::with(&[]);
    let files = folder.path("");
    let server = Server::start(move |request| match request.path.split_once("/releases/download/") {
        Some((_, path)) => std::fs::read(files.join(path)).map_or(status(404), ok),
        None => status(404),
    });
    // The package holds a stand-in, since packing an unoptimised binary takes seconds.
    folder.write("buildtriage", format!("#!/bin/sh\nexec '{BINARY}' \"$@\"\n"));
    let (is_made, output) = folder.shell(&format!(
        "chmod +x buildtriage; sh '{ROOT}/.github/pack.sh' buildtriage $(uname -m)-unknown-linux-gnu v{VERSION}
        sh '{ROOT}/.github/seal.sh' v{VERSION} {}/releases/download {VERSION}",
        server.url
    ));
    assert!(is_made, "{output}");
    (server, folder)
}

/// GitHub, with the comments of pull request 7. There are 120 of other people's, one of which quotes ours.
/// They are parts of the schema `issue-comment` of `@octokit/openapi`.
fn github_with_comments(may_comment: bool) -> (Server, Arc<Mutex<Vec<Value>>>) {
    let others = (0..120).map(|id| json!({"id": id, "body": "> <!-- buildtriage"}));
    let comments: Arc<Mutex<Vec<Value>>> = Arc::new(Mutex::new(others.collect()));
    let shared = comments.clone();
    let server = Server::start(move |request| {
        let site = format!("http://{}", request.header("host"));
        let Some((_, path)) = request.path.split_once("/issues/") else { return github::answer(request, &site, None) };
        let mut comments = shared.lock().unwrap();
        let body = || serde_json::from_str::<Value>(&request.body).unwrap()["body"].take();
        match (&*request.method, path) {
            ("GET", "7/comments") => request.page(&site, &comments, |page| json!(page)),
            _ if !may_comment || !request.header("authorization").ends_with(TOKEN) => status(403),
            ("POST", "7/comments") => {
                let id = comments.len();
                comments.push(json!({"id": id, "body": body()}));
                status(201)
            }
            ("PATCH", "comments/120") => {
                comments[120]["body"] = body();
                status(200)
            }
            _ => status(404),
        }
    });
    (server, comments)
}

/// Runs the action's script with the binary on `PATH`. Returns what it printed, and its outputs.
fn script(folder: &Folder, variables: &str) -> (String, String) {
    let (passed, out) = folder.shell(&format!(
        "rm -f outputs; PATH='{}' RUNNER_TEMP=$PWD GITHUB_OUTPUT=outputs GITHUB_STEP_SUMMARY=summary.md INPUT_SOURCE=. \
            {variables} bash '{ROOT}/.github/action.sh'",
        path_with_binary()
    ));
    assert!(passed, "{out}");
    (out, folder.read("outputs"))
}

fn in_run(server: &Server, run: u32) -> String {
    format!(
        "GITHUB_SERVER_URL={0} GITHUB_API_URL={0}/api/v3 GITHUB_REPOSITORY=acme/shop GITHUB_RUN_ID={run} \
            GITHUB_EVENT_PATH=event.json INPUT_TOKEN={TOKEN} INPUT_COMMENT=true",
        server.url
    )
}

#[test]
fn a_saved_log_is_annotated_and_added_to_the_summary() {
    let folder = Folder::with(&[("-$(touch pwned) [a].log", ERROR_LOG), ("summary.md", "earlier\n")]);
    let (out, outputs) = script(&folder, "INPUT_LOG='-$(touch pwned) [a].log'");
    assert!(out.starts_with("::error file=src/cart.c,line=3") && !folder.path("pwned").exists(), "{out}");
    assert!(folder.read("summary.md").starts_with("earlier\n\n## Failed"));
    let report = outputs.strip_prefix("verdict=failed\nkind=compile-error\nretry=false\nreport=").unwrap();
    assert_has(folder.read(report.trim()), "\"schema\": 2");
    assert_has(script(&folder, "INPUT_LOG=absent.log").1, "verdict=unknown\nkind=\nretry=false\nunread=absent.log\n");
}

#[test]
fn globs_are_expanded_and_only_the_machines_faults_ask_for_a_retry() {
    let network = "curl: (6) Could not resolve host: example.org\nmake: *** [fetch] Error 6\n";
    let folder = Folder::with(&[("build.log", network), ("a b/c/x86.log", ERROR_LOG), ("a b/arm.log", network)]);
    assert_has(script(&folder, "").1, "kind=network\nretry=true\n");
    assert_has(script(&folder, "INPUT_LOG='a b/**/*.log\n'").1, "kind=compile-error\nretry=false\n");
}

#[test]
fn one_comment_follows_the_runs() {
    let (server, comments) = github_with_comments(true);
    let folder = Folder::with(&[("event.json", PULL_REQUEST)]);
    let after = |run| {
        script(&folder, &in_run(&server, run));
        comments.lock().unwrap()[120..].iter().map(|comment| comment["body"].to_string()).collect::<Vec<_>>()
    };
    assert!(after(1).is_empty());
    for (run, wanted, gone) in [(4, "weigh", "Passed"), (3, "'total' undeclared", "weigh"), (1, "Passed", "undeclared")]
    {
        let [comment] = &after(run)[..] else { panic!("not one comment after run {run}") };
        assert!(comment.contains(wanted) && !comment.contains(gone), "{comment}");
    }
}

#[test]
fn a_token_that_may_not_comment_costs_only_the_comment() {
    let (server, _) = github_with_comments(false);
    let (out, outputs) = script(&Folder::with(&[("event.json", PULL_REQUEST)]), &in_run(&server, 3));
    assert!(
        out.starts_with("::error file=src/cart.c") && outputs.starts_with("verdict=failed") && !out.contains(TOKEN)
    );
    assert_has(out, "no comment was written");
}

#[test]
fn a_run_is_not_called_green_while_other_jobs_are_going() {
    let (server, _) = github_with_comments(true);
    let (out, outputs) = script(&Folder::with(&[("event.json", PULL_REQUEST)]), &in_run(&server, 6));
    assert_has(out, "still running");
    assert_has(outputs, "verdict=unknown");
}

#[test]
fn the_install_script_refuses_a_wrong_checksum() {
    if !has_tools(&["curl"]) {
        return;
    }
    let (_server, folder) = release();
    let install = |to: &str| folder.shell(&format!("no_proxy=127.0.0.1 sh v{VERSION}/install.sh '{to}'"));
    assert!(install("my bin").0 && folder.shell("'my bin/buildtriage' --version").0);
    folder.shell("for archive in v*/*.tar.gz; do echo >>$archive; done");
    let (passed, out) = install("other");
    assert!(!passed && out.contains("checksum") && !folder.path("other/buildtriage").exists(), "{out}");
}

#[test]
fn the_last_resort_builds_away_from_the_jobs_settings() {
    if !has_tools(&["curl"]) {
        return;
    }
    let cargo = "#!/bin/sh\necho \"in $PWD with [$CFLAGS$RUSTFLAGS$CARGO_BUILD_TARGET]: $*\"; ls\n";
    let (folder, nothing) = (Folder::with(&[("bin/cargo", cargo)]), Server::start(|_| status(404)));
    let (_, out) = folder.shell(&format!(
        "chmod +x bin/cargo; PATH=$PWD/bin:$PATH CFLAGS=-m32 RUSTFLAGS=-Dwarnings CARGO_BUILD_TARGET=wasm32-wasip1 \
            no_proxy=127.0.0.1 BUILDTRIAGE_RELEASES={} bash '{ROOT}/.github/action-install.sh' \"$PWD\"",
        nothing.url
    ));
    assert_has(&out, "with []: install --quiet --locked");
    assert!(out.contains("Cargo.lock") && !out.contains(&format!("in {}", folder.path("").display())), "{out}");
}

#[test]
fn under_act_a_last_job_goes_from_nothing_to_annotations() {
    if !has_tools(&["act", "curl", "git"]) {
        return;
    }
    let ((releases, _files), (server, comments)) = (release(), github_with_comments(true));
    let workflow = format!(
        "on: pull_request
jobs:
  build:
    runs-on: ubuntu-latest
    steps: [{{ run: exit 1 }}]
  triage:
    needs: build
    if: failure()
    runs-on: ubuntu-latest
    steps:
      - run: mkdir -p own && cp -R '{ROOT}'/{{action.yml,install.sh,Cargo.toml,.github}} own
      - {{ id: triage, uses: ./own, with: {{ comment: true, releases: '{}/releases/download' }} }}
      - run: test -s '${{{{ steps.triage.outputs.report }}}}' && echo 'got ${{{{ steps.triage.outputs.kind }}}}'
",
        releases.url
    );
    let folder = Folder::with(&[("shop/.github/workflows/ci.yml", &workflow), ("event.json", PULL_REQUEST)]);
    let site = &server.url;
    let (_, out) = folder.shell(&format!(
        "cd shop; git init -q; git -c user.name=dev -c user.email=dev@example.org commit -q --allow-empty -m Start
        env -i PATH=\"$PATH\" HOME=\"$PWD/..\" ACT_DISABLE_VERSION_CHECK=1 act pull_request -P ubuntu-latest=-self-hosted \
            --no-cache-server --cache-server-addr 127.0.0.1 --artifact-server-addr 127.0.0.1 --action-offline-mode \
            -e ../event.json -s GITHUB_TOKEN={TOKEN} --env GITHUB_RUN_ID=5 --env GITHUB_REPOSITORY=acme/shop \
            --env GITHUB_SERVER_URL={site} --env GITHUB_API_URL={site}/api/v3"
    ));
    for wanted in ["installed ", "::error file=src/cart.c,line=3", "got compile-error"] {
        assert_has(&out, wanted);
    }
    assert_has(&comments.lock().unwrap()[120], "'total' undeclared");
    assert_has(&comments.lock().unwrap()[120], &format!("<{site}/acme/shop/actions/runs/5/job/5000>"));
}

#[test]
fn the_recipes_for_gitlab_and_jenkins_write_the_files_that_they_name() {
    if !has_tools(&["ninja", "cc"]) {
        return;
    }
    let manual = fixture("docs/ci.md");
    for (heading, before, after) in [("## GitLab", "    - buildtriage", "\n"), ("## Jenkins", "sh 'buildtriage", "'")] {
        let recipe = manual.split_once(heading).unwrap().1.split("\n## ").next().unwrap();
        let (arguments, rest) = recipe.split_once(before).unwrap().1.split_once(after).unwrap();
        let ninja = "rule cc\n  command = cc -c $in\nbuild cart.o: cc ../cart.c\n";
        let folder = Folder::with(&[("build/build.ninja", ninja), ("cart.c", "int n = total;\n")]);
        let (passed, out) = folder.shell(&format!("$BUILDTRIAGE {arguments}"));
        assert!(!passed && out.contains("compile error"), "{out}");
        let files = rest.split([' ', ',', '\'']).filter(|word| word.starts_with("triage."));
        let texts: Vec<String> = files.map(|file| folder.read(file)).collect();
        assert!(!texts.is_empty() && texts.iter().all(|text| text.contains("compile-error")), "{texts:?}");
    }
}
