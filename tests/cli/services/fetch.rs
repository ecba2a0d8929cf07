//! A master that misbehaves, played by a server on loopback.
//!
//! The sound replies are parts of the entity types in `buildbot/data` of Buildbot 4.3.

use crate::server::*;
use crate::support::*;
use std::net::TcpListener;

/// Serves one failed build, but answers `path` with `answer`. Returns the build's URL.
fn master(path: &'static str, answer: Response) -> String {
    let server = Server::start(move |request| match request.path.trim_start_matches("/ci/api/v2/") {
        asked if asked == path => answer.clone(),
        "builders/1" | "builders" => ok(r#"{"builders": [{"builderid": 1, "name": "shop"}]}"#),
        "builders/1/builds" => ok(r#"{"builds": []}"#),
        "builders/1/builds/2" => ok(r#"{"builds": [{"complete": true, "results": 2}]}"#),
        "builders/1/builds/2/changes" => ok(r#"{"changes": []}"#),
        "builders/1/builds/2/steps" => ok(r#"{"steps": [{"number": 3, "name": "compile", "results": 2}]}"#),
        "builders/1/builds/2/steps/3/logs" => ok(r#"{"logs": [{"logid": 5, "name": "stdio", "type": "s"}]}"#),
        "logs/5/raw" | "/moved" => ok(ERROR_LOG),
        _ => status(404),
    });
    format!("{}/ci/#/builders/1/builds/2", server.url)
}

fn notification(url: &str) -> String {
    fixture("fixtures/written/llvm-comment.txt").replace("https://buildbot.example.org/#/builders/7/builds/120", url)
}

#[test]
fn each_failure_has_its_message_and_the_excerpt_is_still_diagnosed() {
    let answers = [
        (status(404), "HTTP 404"),
        (status(403), "denies access"),
        (ok(""), "empty page"),
        (ok("<html>"), "not Buildbot's JSON"),
        (hang_up(), "connection"),
    ];
    for (answer, message) in answers {
        let url = master("builders/1/builds/2", answer);
        let direct = run(&[&url], "");
        assert_eq!(direct.code, 2);
        assert_has(direct.err, message);
        let fetched = run(&["--fetch"], notification(&url));
        assert_has(fetched.err, message);
        assert_has(fetched.out, "2 undefined symbols");
    }
}

#[test]
fn a_running_build_says_so() {
    assert_has(
        run(&[&master("builders/1/builds/2", ok(r#"{"builds": [{"complete": false, "results": null}]}"#))], "").err,
        "still running",
    );
}

#[test]
fn a_dropped_log_gives_what_arrived() {
    let url = master("logs/5/raw", ok(ERROR_LOG).cut_off());
    let ran = run(&[&url], "");
    assert_has(ran.out, "'total' undeclared");
    assert_has(ran.err, "the connection dropped");
}

#[test]
fn redirects_stay_on_the_host() {
    assert_has(run(&[&master("logs/5/raw", redirect("/moved"))], "").out, "'total' undeclared");
    let other = TcpListener::bind("127.0.0.1:0").unwrap();
    let ran = run(&[&master("logs/5/raw", redirect(&format!("http://{}/", other.local_addr().unwrap())))], "");
    assert_has(ran.err, "another host");
    other.set_nonblocking(true).unwrap();
    assert!(other.accept().is_err());
}

#[test]
fn nothing_is_fetched_unasked() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    assert_eq!(
        run(&[], notification(&format!("http://{}/#/builders/1/builds/2", listener.local_addr().unwrap()))).code,
        1
    );
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());
}

#[test]
fn a_page_in_place_of_a_log_gets_a_warning() {
    let ran = run(&[&master("logs/5/raw", ok("<!DOCTYPE html>\n<title>Sign in</title>"))], "");
    assert_has(ran.err, "an HTML page in place of the log");
}
