//! Jenkins, played on loopback. Build 1 of `acme/shop` passes, and 2 and 3 fail. Build 1 of `all` starts that build 3
//! through the trigger plugin, and each build of `flow` through a pipeline's `build` step.
//!
//! The replies have what Jenkins's source marks as `@Exported` in `Run`, `ChangeLogSet` and `Cause.UpstreamCause`, in the
//! git plugin's `BuildData` and in the trigger plugin's `BuildInfoExporterAction`, whose builds need `tree`. The `build`
//! step's `DownstreamBuildAction` exports nothing; the console's lines about that step are as public logs have them.

use crate::server::*;
use crate::support::*;
use serde_json::json;

/// `ada:p@ss`
pub const AUTHORIZATION: &str = "Basic YWRhOnBAc3M=";

/// Build 4 fails by itself after the build that it started. Build 5 names one that it did not start, and 7 one that is gone.
fn flow_console(number: &str) -> String {
    let child = match number {
        "4" => "acme » shop #2",
        "7" => "retired #3",
        _ => "acme » shop #3",
    };
    let end = "[Pipeline] End of Pipeline\n";
    let rest = match number {
        "4" => format!("[Pipeline] sh\n+ ninja\n{LINK_LOG}{end}ERROR: script returned exit code 1"),
        _ => format!("{end}{child} completed with status FAILURE (propagate: false to ignore)"),
    };
    format!(
        "[Pipeline] build\nStarting building: {child}\nBuild {child} completed: FAILURE\n{rest}\nFinished: FAILURE\n"
    )
}

pub fn jenkins() -> Server {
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
                "actions": [{}, {"causes": [{"upstreamProject": "flow", "upstreamBuild": number * 2}]}, {"lastBuiltRevision": {"SHA1": revision, "branch": [{"name": "refs/remotes/origin/main"}]}}],
                "changeSets": [{"items": [{"commitId": revision, "author": {"fullName": "Ada"}, "msg": subject, "affectedPaths": [file]}]}]})
        };
        let parts: Vec<&str> = request.path.trim_start_matches("/ci/job/acme/job/shop/").split('/').collect();
        match parts[..] {
            ["api", "json"] => json_of(json!({"builds": [build(3), build(2), build(1)]})),
            ["lastCompletedBuild", "api", "json"] => json_of(build(3)),
            [number, "api", "json"] => json_of(build(number.parse().unwrap())),
            [_, "consoleText"] => ok(format!("[Pipeline] {{ (Build)\n+ ninja\n{ERROR_LOG}Finished: FAILURE\n")),
            ["", "ci", "job", "all", "1", "api", "json"] => {
                let mut action = json!({"_class": "hudson.plugins.parameterizedtrigger.BuildInfoExporterAction"});
                if request.parameter("tree").contains("triggeredBuilds") {
                    action["triggeredBuilds"] =
                        json!([{"number": 3, "url": "http://jenkins.example.org/ci/job/acme/job/shop/3/"}]);
                }
                json_of(json!({"_class": "hudson.model.FreeStyleBuild", "result": "FAILURE", "actions": [action]}))
            }
            ["", "ci", "job", "flow", _, "api", "json"] => json_of(
                json!({"_class": "org.jenkinsci.plugins.workflow.job.WorkflowRun", "result": "FAILURE", "actions": [{}]}),
            ),
            ["", "ci", "job", "flow", number, "consoleText"] => ok(flow_console(number)),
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
    for page in [
        "job/acme/job/shop/3/",
        "view/all/job/acme/job/shop/3/console",
        "job/acme/job/shop/",
        "job/all/1",
        "job/flow/6",
        "job/acme/view/change-requests/job/shop/3/",
    ] {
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

#[test]
fn a_pipeline_is_reported_itself_unless_a_build_that_it_started_is_all_that_failed() {
    let server = jenkins();
    let both = ["flow: undefined symbol weigh in shop", "acme/shop: 'total' undeclared"];
    assert_eq!(diagnoses(&signed_in(&server, "job/flow/4", &[])), both);
    for page in ["job/flow/5", "job/flow/7"] {
        let diagnoses = diagnoses(&signed_in(&server, page, &[]));
        assert!(diagnoses.len() == 1 && diagnoses[0].starts_with("flow: "), "{diagnoses:?}");
    }
    assert_has(&unread(&signed_in(&server, "job/flow/7", &[]))[0], "/ci/job/retired/3/");
}

#[test]
fn a_branch_that_fail_fast_stopped_is_not_the_one_that_failed() {
    let markup = |steps: &[&str]| steps.iter().map(|step| format!("[Pipeline] {step}\n")).collect::<String>();
    let log = [
        &markup(&["parallel", "{ (Branch: arm)", "{ (Branch: x86)", "{ (arm)", "{ (x86)", "sh", "sh"]),
        ERROR_LOG,
        "[Pipeline] }\nFailed in branch arm\nSending interrupt signal to process\nTerminated\n[Pipeline] }\nFailed in branch x86\n",
        &markup(&["// parallel", "End of Pipeline"]),
        "ERROR: script returned exit code 1\nFinished: FAILURE\n",
    ];
    let text = run(&[], log.concat()).out;
    assert!(text.lines().next().unwrap().contains("Branch: arm") && !text.contains("x86"), "{text}");
}
