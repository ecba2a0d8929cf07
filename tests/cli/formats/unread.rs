//! What was not read is named in every format, and keeps the whole from passing.

use crate::server::*;
use crate::support::*;
use serde_json::{Value, json};

const PASS: &str = "[1/1] Linking C executable till\n";
const DAMAGED: &str = "{\"schema\": 1, \"reports\": [{\"input\": \"arm";

fn jobs() -> Folder {
    Folder::with(&[("x86.log", PASS), ("mac.log", ERROR_LOG), ("arm.json", DAMAGED)])
}

fn unread_inputs(diagnosis: &Value) -> Vec<&str> {
    items(&diagnosis["unread"]).iter().map(|unread| unread["input"].as_str().unwrap()).collect()
}

#[test]
fn every_format_names_what_was_not_read_and_none_says_passed() {
    let folder = jobs();
    for (format, verdict) in [
        ("text", "UNKNOWN  1 log: 1 passed; 1 input unread"),
        ("json", "\"unread\""),
        ("markdown", "## Unknown: "),
        ("github", "::warning title=1 input not read::"),
        ("sarif", "\"executionSuccessful\": false"),
        ("junit", "errors=\"1\""),
        ("gitlab", "\"check_name\": \"unread\""),
        ("editor", "warning: not read"),
        ("html", "<title>unknown: "),
        ("dotenv", "verdict=unknown\n"),
    ] {
        let beside_pass = folder.run(&["--format", format, "x86.log", "arm.json"], "");
        assert_eq!(beside_pass.code, 2);
        assert_has(&beside_pass.out, verdict);
        assert_has(&beside_pass.out, "arm.json");
        let beside_failure = folder.run(&["--format", format, "mac.log", "arm.json"], "");
        assert_eq!(beside_failure.code, 1);
        assert_has(&beside_failure.out, "arm.json");
    }
}

#[test]
fn it_survives_being_stored_and_is_listed_once() {
    let folder = jobs();
    for inputs in [&["x86.log", "arm.json"][..], &["arm.json"]] {
        let stored = folder.run(&[&["--format=json"], inputs].concat(), "");
        assert_eq!(unread_inputs(&stored.json()), ["arm.json"]);
        assert_eq!(run(&["--format=json"], &stored.out).json(), stored.json());
        folder.write("stored.json", &stored.out);
        let merged = folder.run(&["--format=json", "x86.log", "stored.json", "stored.json"], "").json();
        assert_eq!(unread_inputs(&merged), ["arm.json"]);
        assert_has(folder.run(&["--history", "--format=dotenv", "x86.log", "stored.json"], "").out, "verdict=unknown");
    }
}

#[test]
fn a_log_that_breaks_off_is_unread() {
    let packed = gzip(PASS.repeat(3));
    let cut = &packed[..packed.len() - 4];
    for diagnosis in [run(&["--format=json"], cut).json(), buildtriage::diagnose("<stdin>", cut).unwrap()] {
        assert_eq!(unread_inputs(&diagnosis), ["<stdin>"]);
        assert_eq!(diagnosis["reports"][0]["verdict"], "unknown");
    }
}

#[test]
fn it_is_redacted_and_outlives_the_redaction_of_its_report() {
    let unread = |name: &str| json!({"input": format!("https://bot:Made0Up1@ci.example.org/{name}"), "reason": "gone"});
    let report = json!({"input": "x86.log", "verdict": "passed", "unread": [unread("part")]});
    let stored = format!(r#"{{"schema": 1, "reports": [{report}], "unread": [{}]}}"#, unread("other"));
    let from_library = buildtriage::diagnose("stored", stored.as_bytes()).unwrap();
    for diagnosis in [run(&["--format=json"], &stored).json(), from_library] {
        let names = ["part", "other"].map(|name| format!("https://bot:[redacted]@ci.example.org/{name}"));
        assert_eq!(unread_inputs(&diagnosis), names);
        assert_eq!(diagnosis["reports"][0]["verdict"], "unknown");
    }
}

#[test]
fn a_name_cannot_act_in_dotenv() {
    let out = Folder::with(&[]).run(&["--format=dotenv", "a $(id)\nverdict=passed"], "").out;
    assert_eq!(out, "verdict=unknown\nkind=\nretry=false\nunread=a___id__verdict_passed\n");
}

#[test]
fn junit_has_no_green_case_for_a_log_without_a_verdict() {
    let xml = run(&["--format=junit"], "unpacking the sources\n").out;
    let document = roxmltree::Document::parse(&xml).unwrap();
    let case = document.descendants().find(|node| node.has_tag_name("testcase")).unwrap();
    assert!(case.first_element_child().unwrap().has_tag_name("skipped"));
}

#[test]
fn only_a_proven_pass_asks_to_take_the_comment_back() {
    let folder = jobs();
    folder.write("event.json", r#"{"pull_request": {"number": 7}}"#);
    let path = |name: &str| folder.path(name).display().to_string();
    let asks = |inputs: &[&str]| {
        let server = Server::start(|_| json_of(json!([])));
        let (api, event) = (format!("{}/api/v3", server.url), path("event.json"));
        let variables = [
            ("GITHUB_SERVER_URL", &*server.url),
            ("GITHUB_API_URL", &api),
            ("GITHUB_REPOSITORY", "acme/shop"),
            ("GITHUB_EVENT_PATH", &event),
        ];
        run_with(&variables, BINARY, &[&["--comment"], inputs].concat());
        !server.requests().is_empty()
    };
    assert!(asks(&[&path("x86.log")]));
    assert!(!asks(&[&path("x86.log"), &path("arm.json")]));
    assert!(!asks(&[&path("absent.log")]));
    assert!(!asks(&[&format!("{ROOT}/fixtures/written/gn-bot.log")]), "a pass that tested nothing");
}
