//! What holds for every service: waiting, proxies, and who gets a password.
//!
//! The replies are parts of what Jenkins exports of a `Run`.

use crate::server::*;
use crate::support::*;

const GREEN: &str = r#"{"number": 1, "result": "SUCCESS"}"#;

fn build_on(server: &Server) -> String {
    format!("{}/job/shop/1/", server.url)
}

#[test]
fn a_busy_server_is_asked_again_a_few_times_and_within_a_bound() {
    let past = "Sun, 01 Mar 2020 10:00:00 GMT";
    let recovering = Server::start(
        move |request| if request.repeats < 2 { status(503).with("Retry-After", past) } else { ok(GREEN) },
    );
    assert_eq!(run_with(&[], BINARY, &[&build_on(&recovering)]).code, 0);
    for (seconds, requests) in [("0", 5), ("3600", 1)] {
        let busy = Server::start(move |_| status(429).with("Retry-After", seconds));
        assert_has(run_with(&[], BINARY, &[&build_on(&busy)]).err, "(HTTP 429); try again in");
        assert_eq!(busy.requests().len(), requests);
    }
}

#[test]
fn proxies_are_chosen_as_curl_does() {
    let (server, proxy) = (Server::start(|_| ok(GREEN)), Server::start(|_| status(502)));
    let is_proxied = |variables: &[(&str, &str)]| {
        let before = proxy.requests().len();
        run_with(variables, BINARY, &[&build_on(&server)]);
        proxy.requests().len() > before
    };
    assert!(is_proxied(&[("http_proxy", &proxy.url)]));
    assert!(is_proxied(&[("ALL_PROXY", &proxy.url), ("no_proxy", "example.org")]));
    assert!(!is_proxied(&[("https_proxy", &proxy.url), ("HTTP_PROXY", &proxy.url)]));
    assert!(!is_proxied(&[("http_proxy", &proxy.url), ("no_proxy", "example.org, 127.0.0.1")]));
}

#[test]
fn a_password_stays_with_its_origin_and_follows_no_link_in_a_log() {
    let folder = Folder::with(&[("netrc", "machine 127.0.0.1 login ada password made-up\n")]);
    let netrc = folder.path("netrc");
    let variables = [("NETRC", netrc.to_str().unwrap())];
    let moved = Server::start(|request| if request.path == "/moved" { ok(GREEN) } else { redirect("/moved") });
    assert_eq!(run_with(&variables, BINARY, &[&build_on(&moved)]).code, 0);
    let has_password: Vec<bool> =
        moved.requests().iter().map(|request| !request.header("authorization").is_empty()).collect();
    assert_eq!(has_password, [true, true]);

    let storage = Server::start(|_| ok(ERROR_LOG));
    let elsewhere = redirect(&storage.url);
    let red = Server::start(move |request| {
        if request.path.ends_with("consoleText") { elsewhere.clone() } else { ok(r#"{"result": "FAILURE"}"#) }
    });
    assert_has(run_with(&variables, BINARY, &[&build_on(&red)]).out, "'total' undeclared");
    storage.assert_got_no_token();

    let named = Server::start(|_| status(401));
    folder.write("mail", format!("{}/#/builders/1/builds/2\n", named.url));
    assert_has(
        run_with(&variables, BINARY, &["--fetch", folder.path("mail").to_str().unwrap()]).err,
        "give the link itself",
    );
    named.assert_got_no_token();
}
