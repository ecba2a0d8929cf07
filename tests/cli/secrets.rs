//! No format, warning or error shows a secret.

use crate::support::*;

const SECRET: &str = "Made0Up1Value";
const LOGS: &[&str] = &[
    "FAILED: a.o \nCACHE=redis://:Made0Up1Value@cache cc -DAPI_KEY=Made0Up1Value2 -c a.c\na.c:1:1: error: no name\n",
    "+ git clone https://bot:Made0Up1Value@git.example.org/a.git\n\
        fatal: unable to access 'https://bot:Made0Up1Value@git.example.org/a.git/': Could not resolve host\n",
    "+ export SIGNING_KEY=Made0Up1Value\nsign: error: Made0Up1Value has expired\n",
];

fn failed(log: &str) -> String {
    format!("{log}program finished with exit code 1\n")
}

#[test]
fn no_format_shows_a_secret_unless_asked_to() {
    let formats = ["text", "json", "markdown", "github", "sarif", "junit", "gitlab", "editor", "html"];
    let outputs = formats.map(|format| format!("--output={format}={format}"));
    let mut args = vec!["--all", "--why", "--context=5"];
    args.extend(outputs.iter().map(String::as_str));
    for log in LOGS {
        let folder = Folder::with(&[]);
        let ran = folder.run(&args, failed(log));
        assert_has(&ran.out, "[redacted]");
        for text in formats.map(|format| folder.read(format)).iter().chain([&ran.out, &ran.err]) {
            assert!(!text.contains(SECRET), "{text}");
        }
        let plain = run(&["--no-redact", "--context=5", "--format=json"], failed(log));
        assert_has(&plain.out, SECRET);
        for id in ["fingerprint", "cause_id"] {
            assert_eq!(plain.top()[id].as_str().unwrap(), top(failed(log))[id]);
        }
    }
}

#[test]
fn a_patch_is_whole_or_left_out() {
    let stored = |line: &str| {
        let patch = format!("diff --git a/m b/m\n--- a/m\n+++ b/m\n@@ -1 +1,2 @@\n {line}\r\n+LIBS=-lm\r\n");
        let mut json = run(&["--no-redact", "--format=json"], failed(LOGS[0])).json();
        json["reports"][0]["findings"][0]["fix"] = serde_json::json!({"patch": patch});
        (format!(r#"{{"schema": 1, "reports": {}}}"#, json["reports"]), patch)
    };
    let (input, patch) = stored("SOURCES=token.c password.c");
    assert_eq!(run(&["--format=patch"], input).out, patch);
    let (input, patch) = stored(&format!("API_TOKEN={SECRET}"));
    let withheld = run(&["--format=patch"], &input);
    assert_eq!(withheld.out, "");
    assert_has(withheld.err, "a patch is withheld");
    assert_eq!(run(&["--format=patch", "--no-redact"], input).out, patch);
}

#[test]
fn the_library_redacts_too() {
    let json = buildtriage::diagnose("log", failed(LOGS[1]).as_bytes()).unwrap();
    assert_has(&json["reports"][0]["findings"][0]["message"], "https://bot:[redacted]@git.example.org");
}

#[test]
fn our_own_errors_are_redacted() {
    let url = format!("https://bot:{SECRET}@ci.example.org/log");
    // Neither reads the URL.
    for args in [["--tee", &url], ["--format", &url]] {
        assert_has(run(&args, "").err, "https://bot:[redacted]@ci.example.org");
    }
}

#[cfg(unix)]
#[test]
fn run_hides_its_command_and_environment_but_passes_output_through() {
    let folder = Folder::with(&[("up", "echo \"up: error: $DEPLOY_TOKEN and $2 were refused\"; exit 1")]);
    let (_, out) = folder
        .shell("DEPLOY_TOKEN=plainmadeup \"$BUILDTRIAGE\" run --output json=report -- sh up --password 'also madeup'");
    let diagnosis = out.strip_prefix("up: error: plainmadeup and also madeup were refused\n").unwrap();
    assert_has(diagnosis, "[redacted] and [redacted] were refused");
    assert!(!diagnosis.contains("madeup") && !folder.read("report").contains("madeup"), "{diagnosis}");
}

/// The first finding, with that password in our environment.
fn top_with_password(password: &str, log: &str) -> serde_json::Value {
    let folder = Folder::with(&[("log", &failed(log))]);
    let path = folder.path("log").display().to_string();
    run_with(&[("DB_ROOT_PASSWORD", password)], BINARY, &["--format=json", "--context=5", &path]).top()
}

#[test]
fn a_password_that_is_a_word_of_the_project_takes_no_path_or_name() {
    let top = top_with_password("orchard", "logged in with orchard\nlib/orchard/tree.c:3:5: error: no orchard_size\n");
    assert_eq!((&top["location"]["file"], &top["message"]), (&"lib/orchard/tree.c".into(), &"no orchard_size".into()));
    assert_eq!(top["context"][0]["text"], "logged in with [redacted]");
    for log in ["a.c:3:5: error: 'orchard' undeclared\n", "/usr/bin/ld: cannot find -lorchard\n"] {
        assert_has(&top_with_password("orchard", log)["message"], "orchard");
    }
}

#[test]
fn a_real_secret_goes_even_where_the_compiler_took_it_for_a_name() {
    let top = top_with_password(SECRET, &format!("a.c:3:5: error: '{SECRET}' undeclared\n"));
    assert_eq!(top["message"], "'[redacted]' undeclared");
}

#[test]
fn a_name_or_a_reason_that_only_looks_like_a_secret_stays() {
    assert_has(
        &top("a.c:3:5: error: 'hf_x2ap_UE_ContextID_item' undeclared\n")["message"],
        "hf_x2ap_UE_ContextID_item",
    );
    let test =
        "[ RUN      ] Vault.ApiKey\nvault_test.cc:9: Failure\nP256r1 is refused\n[  FAILED  ] Vault.ApiKey (0 ms)\n";
    assert_eq!(top(test)["message"], "Vault.ApiKey: P256r1 is refused");
}

#[test]
fn no_format_shows_a_secret_that_only_its_neighbour_gives_away() {
    let log = "- name: SMTP_PASSWORD\n  value: madeupone\n+ echo madeuptwo\n+ podman login --password-stdin\n\
        push: error: denied\n";
    for format in ["text", "json", "markdown", "github", "sarif", "junit", "gitlab", "editor", "html"] {
        let out = run(&["--context=9", "--format", format], failed(log)).out;
        assert!(out.contains("denied") && !out.contains("madeup"), "{out}");
    }
}
