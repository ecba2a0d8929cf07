//! A URL that is no service's page.

use crate::server::*;
use crate::support::*;

fn server() -> Server {
    let page = |body: &str| ok(format!("<!DOCTYPE html>\n<html><body>{body}</body></html>"));
    Server::start(move |request| match request.path.as_str() {
        "/work/tasks/7/build.log" | "/logs/7" => ok(ERROR_LOG),
        "/results/builder-live.log.gz" => ok(gzip(ERROR_LOG)),
        "/status/fetch.php" if request.parameter("raw") == "1" => ok(ERROR_LOG),
        "/private.log" => redirect("/login"),
        "/login" => page("<form><input type=\"password\"></form>"),
        "/gone.log" => page("<h1>error: no such build</h1>"),
        "/bucket.txt" => ok("<?xml version=\"1.0\"?>\n<Error><Code>AccessDenied</Code></Error>"),
        "/cut.log" => ok("[1/1] CC cart.o\nBUILD SUCCESSFUL in 2s\n").cut_off(),
        _ => status(404),
    })
}

fn json(server: &Server, path: &str) -> Ran {
    run_with(&[("GH_TOKEN", "made-up")], BINARY, &["--format", "json", &format!("{}{path}", server.url)])
}

#[test]
fn it_is_a_log_compressed_or_not() {
    let server = server();
    for path in ["/work/tasks/7/build.log", "/logs/7", "/results/builder-live.log.gz", "/status/fetch.php?pkg=shop"] {
        let ran = json(&server, path);
        assert_eq!((ran.code, &ran.top()["log_line"]), (1, &4.into()), "{path}: {}", ran.err);
    }
    server.assert_got_no_token();
}

#[test]
fn a_page_in_its_place_is_a_message_and_never_a_verdict() {
    let server = server();
    for (path, words) in [
        ("/private.log", "asking you to sign in"),
        ("/gone.log", "may be an error page"),
        ("/bucket.txt", "an error or a listing"),
        ("/nothing", "404"),
    ] {
        let ran = json(&server, path);
        assert_eq!((ran.code, items(&ran.json()["reports"]).len()), (2, 0), "{path}");
        assert_has(&unread(&ran)[0], words);
    }
    assert_ne!(json(&server, "/cut.log").json()["reports"][0]["verdict"], "passed");
}
