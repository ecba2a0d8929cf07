//! CI systems name the failed step, and what passed or came after it is no finding.

use crate::support::*;

const SURVIVED: &str = "probe.c:1:1: error: survived";
const CAUSE: &str = "frob: error: no widget";

fn prefixed(prefix: &str, text: &str) -> String {
    text.lines().map(|line| format!("{prefix}{line}\n")).collect()
}

#[track_caller]
fn assert_fails_in(log: &str, step: &str) {
    let report = report(log);
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report:#}") };
    assert_eq!(finding["message"], CAUSE);
    assert_has(log.split('\n').nth(finding["log_line"].as_u64().unwrap() as usize - 1).unwrap(), "frob: e");
    let number = finding["steps"].as_array().unwrap().last().unwrap();
    let named = report["steps"].as_array().unwrap().iter().find(|step| step["number"] == *number).unwrap();
    assert_eq!((&named["name"], &named["status"]), (&step.into(), &"failed".into()));
}

const STAMP: &str = "2026-03-02T10:00:00.1234567Z ";

#[test]
fn github_actions() {
    let log = format!(
        "##[group]Run probe\n##[endgroup]\n{SURVIVED}\n##[group]Run frob\n##[endgroup]\n{CAUSE}\n\
            ##[error]Process completed with exit code 1.\nPost job cleanup.\nerror: late"
    );
    assert_fails_in(&prefixed(STAMP, &log), "Run frob");
    assert_fails_in(&prefixed(&format!("linux\tUNKNOWN STEP\t{STAMP}"), &log), "linux / Run frob");
    assert_fails_in(
        &prefixed(&format!("linux\tFrob\t{STAMP}"), &format!("{CAUSE}\n##[error]Process completed with exit code 1.")),
        "linux / Frob",
    );
    assert_eq!(
        report(prefixed(
            STAMP,
            &format!("##[group]Run probe\n##[endgroup]\n##[error]{SURVIVED}\nCleaning up orphan processes")
        ))["verdict"],
        "passed"
    );
}

#[test]
fn docker_inside_github_actions() {
    let docker = format!(
        "#7 [2/3] RUN probe\n#8 [3/3] RUN frob\n#7 0.512 {SURVIVED}\n#8 0.513 {CAUSE}\n#7 DONE 1.0s\n\
            #8 ERROR: process \"frob\" did not complete successfully: exit code: 1"
    );
    assert_fails_in(
        &prefixed(
            STAMP,
            &format!(
                "##[group]Run docker build .\n##[endgroup]\n{docker}\n##[error]Process completed with exit code 1."
            ),
        ),
        "[3/3] RUN frob",
    );
}

#[test]
fn azure() {
    let log = format!(
        "##[section]Starting: Probe\n{SURVIVED}\n##[section]Finishing: Probe\n##[section]Starting: Frob\n{CAUSE}\n\
            ##[error]Bash exited with code '1'."
    );
    assert_fails_in(&prefixed(STAMP, &log), "Frob");
}

#[test]
fn gitlab() {
    let log = format!(
        "section_start:1:step_script\r\x1b[0K$ probe\n{SURVIVED}\n$ frob\n{CAUSE}\n\
            section_start:2:after_script\r\x1b[0K$ tidy\nERROR: late\nERROR: Job failed: exit code 1"
    );
    assert_fails_in(&log, "frob");
    let stamped = prefixed("2026-03-02T10:00:00.123456Z 01O ", &log)
        .replace("no widget", "no wi\n2026-03-02T10:00:00.123456Z 01O+dget");
    assert_fails_in(&stamped, "frob");
}

#[test]
fn jenkins() {
    let log = format!(
        "[Pipeline] {{ (Probe)\n[Pipeline] {{ (Frob)\n+ frob\n{CAUSE}\n[Pipeline] {{ (Declarative: Post Actions)\nERROR: no reports\nERROR: script returned exit code 1\nFinished: FAILURE"
    );
    assert_fails_in(&log, "Frob");
    assert_eq!(report(format!("{SURVIVED}\nFinished: SUCCESS"))["verdict"], "passed");
}

#[test]
fn travis() {
    let command = |name: &str, output: &str, code: u8| {
        format!(
            "travis_time:start:1\r\x1b[0K$ {name}\n{output}\n\
                travis_time:end:1\r\x1b[0KThe command \"{name}\" exited with {code}.\n"
        )
    };
    assert_fails_in(
        &[
            command("probe", SURVIVED, 0),
            command("frob", CAUSE, 1),
            command("tidy", "error: late", 0),
            "Done. Your build exited with 1.".into(),
        ]
        .concat(),
        "frob",
    );
}

#[test]
fn buildkite() {
    assert_fails_in(
        &prefixed(
            "\x1b_bk;t=1700000000000\x07",
            &format!("~~~ Running commands\n{CAUSE}\n🚨 Error: The command exited with status 1\n~~~ Uploading"),
        ),
        "Running commands",
    );
}

#[test]
fn buildbot_annotations() {
    assert_fails_in(
        &format!(
            "@@@BUILD_STEP probe@@@\n{SURVIVED}\n@@@BUILD_STEP frob@@@\n@@@HALT_ON_FAILURE@@@\n{CAUSE}\n\
                @@@STEP_FAILURE@@@\nprogram finished with exit code 1"
        ),
        "frob",
    );
}
