//! Which earlier build, and which of the listed commits, a Buildbot build is judged by.
//!
//! The replies are parts of the entity types in `buildbot/data` of Buildbot 4.3: `builds.py`, `changes.py`, `steps.py` and `logs.py`.

use crate::server::*;
use crate::support::*;
use serde_json::{Value, json};

const PULL: &str = "refs/pull/7/merge";
const GUILTY: (&str, &str) = ("Count the cart", "src/cart.c");
const HARMLESS: (&str, &str) = ("Mend a typo", "README.md");

struct Build {
    branch: &'static str,
    has_failed: bool,
    /// The subject and the file of each commit since the last success.
    changes: &'static [(&'static str, &'static str)],
}

fn failed(branch: &'static str, changes: &'static [(&str, &str)]) -> Build {
    Build { branch, has_failed: true, changes }
}

fn answer(builds: &[Build], path: &str) -> String {
    let record = |number: usize| {
        let Build { branch, has_failed, .. } = builds[number - 1];
        let mut properties = json!({"branch": [branch, "Build"]});
        if branch == PULL {
            properties["basename"] = json!(["main", "Change"]);
        }
        json!({"number": number, "complete": true, "results": if has_failed { 2 } else { 0 }, "properties": properties})
    };
    let change = |(index, (subject, file)): (usize, &(&str, &str))| {
        json!({"changeid": index, "revision": subject.replace(' ', ""), "author": "dev <dev@example.org>",
            "comments": format!("{subject}\n\nWhy."), "files": [file]})
    };
    let parts: Vec<&str> = path.split('/').collect();
    let body = match parts[..] {
        ["builders", _] => json!({"builders": [{"name": "shop"}]}),
        [_, _, "builds"] => json!({"builds": (1..=builds.len()).map(record).collect::<Value>()}),
        [_, _, "builds", number] => json!({"builds": [record(number.parse().unwrap())]}),
        [_, _, _, number, "changes"] => {
            let changes = builds[number.parse::<usize>().unwrap() - 1].changes;
            json!({"changes": changes.iter().enumerate().rev().map(change).collect::<Value>()})
        }
        [.., "steps"] => json!({"steps": [{"number": 1, "name": "compile", "results": 2}]}),
        [.., "logs"] => json!({"logs": [{"logid": 1, "name": "stdio", "type": "s"}]}),
        _ => return ERROR_LOG.to_owned(),
    };
    body.to_string()
}

/// The finding of the last build.
fn fetched(builds: Vec<Build>) -> Value {
    let number = builds.len();
    let server = Server::start(move |request| ok(answer(&builds, request.path.trim_start_matches("/api/v2/"))));
    let url = format!("{}/#/builders/1/builds/{number}", server.url);
    run(&["--format", "json", "--fetch", &url], "").top()
}

#[test]
fn another_branch_and_an_earlier_push_are_no_baseline() {
    for (earlier, own) in [("release", "main"), (PULL, PULL), (PULL, "main")] {
        let green = Build { branch: "main", has_failed: false, changes: &[] };
        let finding = fetched(vec![green, failed(earlier, &[HARMLESS]), failed(own, &[GUILTY])]);
        assert_eq!(finding["baseline"], "new", "{earlier}, then {own}");
        assert_eq!(finding["change"]["relation"], "related", "{earlier}, then {own}");
    }
}

#[test]
fn a_pull_request_is_compared_with_its_base() {
    let finding = fetched(vec![failed("main", &[GUILTY]), failed(PULL, &[HARMLESS])]);
    assert_eq!(finding["change"]["relation"], "unrelated");
}

#[test]
fn the_commit_with_the_link_is_named_and_not_the_newest() {
    let link = fetched(vec![failed("main", &[GUILTY, HARMLESS])])["change"].take();
    assert_eq!(link["relation"], "related");
    assert_eq!(link["commit"], json!({"revision": "Countthecart", "author": "dev", "subject": GUILTY.0}));
    assert_has(&link["reason"], GUILTY.0);
}

#[test]
fn a_commit_on_top_of_a_red_build_is_cleared() {
    let finding = fetched(vec![failed("main", &[GUILTY]), failed("main", &[GUILTY, HARMLESS])]);
    assert_eq!(finding["change"]["relation"], "unrelated");
}
