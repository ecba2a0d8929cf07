//! An optional input that cannot be used costs only its own part, and `--output` destroys no input.

#[cfg(unix)]
mod outputs;

use crate::support::*;

#[test]
fn an_unusable_option_costs_a_warning() {
    let folder = Folder::with(&[]);
    for option in ["--source", "--build-dir", "--baseline", "--since"] {
        let ran = folder.run(&[option, "absent", "--format=json"], ERROR_LOG);
        assert_eq!((ran.code, &ran.top()["message"]), (1, &"'total' undeclared".into()), "{option}");
        assert!(ran.top()["baseline"].is_null() && ran.top()["change"].is_null());
        assert_has(&ran.json()["reports"][0]["warnings"], option);
        assert_has(ran.err, option);
        assert_has(folder.run(&[option, "absent", "--tee"], ERROR_LOG).out, "compile error: ");
    }
}

#[test]
fn the_other_options_still_apply_and_a_batch_warns_once() {
    let folder = Folder::with(&[("old", ERROR_LOG), ("a", ERROR_LOG), ("b", ERROR_LOG)]);
    let ran = folder.run(&["--since=absent", "--baseline=absent", "--baseline=old", "--format=json", "a", "b"], "");
    assert_eq!(ran.top()["baseline"], "existing");
    assert_eq!(ran.err.lines().count(), 2, "{}", ran.err);
}

#[cfg(unix)]
#[test]
fn run_keeps_the_good_options_and_finds_a_folder_that_the_build_makes() {
    let folder = Folder::with(&[("log", ERROR_LOG)]);
    let options = ["run", "--rules=absent", "--baseline=log", "--build-dir=out", "--output=json=report"];
    let ran = folder.run(&[&options[..], &["sh", "-c", "mkdir out; cat log; exit 4"]].concat(), "");
    assert_eq!((ran.code, &top(folder.read("report"))["baseline"]), (4, &"existing".into()));
    assert!(ran.err.contains("absent") && !ran.err.contains("--build-dir"), "{}", ran.err);
}

#[cfg(unix)]
#[test]
fn an_input_is_not_overwritten_under_any_name() {
    let folder = Folder::with(&[("logs/a", ERROR_LOG)]);
    folder.shell("ln -s logs/a link");
    for args in ["logs/a --output json=./logs/a", "logs --output json=link", "--output json=logs/a <logs/a"] {
        let (_, out) = folder.shell(&format!("\"$BUILDTRIAGE\" {args} || echo code $?"));
        assert_eq!(folder.read("logs/a"), ERROR_LOG);
        for wanted in ["compile error", "one of the inputs", "code 2"] {
            assert_has(&out, wanted);
        }
    }
}

#[test]
fn a_report_may_replace_its_baseline() {
    let folder = Folder::with(&[]);
    for novelty in [serde_json::Value::Null, "existing".into()] {
        let ran = folder.run(&["--baseline=last", "--output=json=last", "--format=json"], ERROR_LOG);
        assert_eq!((ran.code, &ran.top()["baseline"]), (1, &novelty));
    }
}

#[test]
fn a_dash_is_standard_output() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.run(&["--output", "json=-"], ERROR_LOG).top()["kind"], "compile-error");
    assert!(!folder.path("-").exists());
}
