//! GitLab, SARIF and JUnit get paths and names that their readers can use.

use crate::support::*;
use serde_json::{Value, json};

const LINK_LOG: &str = "linking\nld: cannot find -lzip\n";

fn project() -> Folder {
    Folder::with(&[(".git/HEAD", ""), ("CMakeLists.txt", ""), ("out/link.log", LINK_LOG)])
}

fn error_in(file: &str) -> String {
    format!("{file}:3:5: error: expected '}}' after {{0}}\n")
}

fn sarif_result(folder: &Folder, log: &str) -> Value {
    folder.run(&["--format=sarif"], log).json()["runs"][0]["results"][0].take()
}

fn uri(result: &Value) -> &Value {
    &result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
}

#[test]
fn a_path_in_the_repository_that_we_run_in_is_relative_to_its_root() {
    let folder = project();
    let log = error_in(&format!("{}/src/a.c", folder.path("").canonicalize().unwrap().display()));
    for (format, wanted) in [
        ("gitlab", r#""path": "src/a.c""#),
        ("sarif", r#""uri": "src/a.c""#),
        ("junit", r#"file="src/a.c""#),
        ("github", "file=src/a.c,"),
    ] {
        assert_has(run_in(folder.path("out"), &["--format", format], &log).out, wanted);
    }
}

#[test]
fn a_path_outside_is_a_file_uri_or_part_of_the_description() {
    let folder = project();
    for (file, path, wanted) in
        [("/srv/c++/a.c", "/srv/c++/a.c", "file:///srv/c%2B%2B/a.c"), (r"C:\ci\a.c", "C:/ci/a.c", "file:///C:/ci/a.c")]
    {
        assert_eq!(uri(&sarif_result(&folder, &error_in(file))), wanted);
        let issue = &folder.run(&["--format=gitlab"], error_in(file)).json()[0];
        assert_eq!(issue["location"]["path"], "CMakeLists.txt");
        assert_has(&issue["description"], &format!("(at {path}:3)"));
    }
}

#[test]
fn a_failure_without_a_position_points_at_a_file_that_exists() {
    let folder = project();
    let of_file = folder.run(&["--format=gitlab", "./out/link.log"], "").json();
    assert_eq!(of_file[0]["location"], json!({"path": "out/link.log", "lines": {"begin": 2}}));
    assert_eq!(uri(&sarif_result(&folder, LINK_LOG)), "CMakeLists.txt");
    if cfg!(unix) {
        folder.write("build", "#!/bin/sh\ncat out/link.log; exit 1\n");
        folder.shell("chmod +x build; \"$BUILDTRIAGE\" run --output=gitlab=issues ./build");
        assert_has(folder.read("issues"), r#""path": "CMakeLists.txt""#);
    }
}

#[test]
fn sarif_doubles_braces_and_leaves_the_line_hash_to_the_uploader() {
    let result = sarif_result(&project(), &error_in("a.c"));
    assert_has(&result["message"]["text"], "expected '}}' after {{0}}");
    assert_eq!(result["partialFingerprints"], json!({"buildtriage/v1": top(error_in("a.c"))["fingerprint"]}));
}

#[test]
fn a_junit_class_has_one_dot() {
    assert_has(project().run(&["--format=junit", "out/link.log"], "").out, r#"classname="buildtriage.out/link_log""#);
}
