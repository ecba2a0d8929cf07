//! `run` and `--tee` never change a job's result or lose its output.

use crate::support::*;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};

fn wrap(options: &[&str], script: &str) -> Ran {
    Folder::with(&[("log", ERROR_LOG)]).run(&[&["run"], options, &["--", "sh", "-c", script]].concat(), "")
}

#[test]
fn run_passes_output_through_and_diagnoses_a_failure() {
    let ran = wrap(&[], "cat log; echo aside >&2; exit 7");
    assert_eq!((ran.code, ran.err.as_str()), (7, "aside\n"));
    assert_has(ran.out.strip_prefix(ERROR_LOG).unwrap(), "compile error: 'total' undeclared");
}

#[test]
fn a_passing_command_stays_quiet_whatever_it_printed() {
    let ran = wrap(&[], "cat log");
    assert_eq!((ran.code, ran.out.as_str(), ran.err.as_str()), (0, ERROR_LOG, ""));
    assert_has(wrap(&[], &format!("cat '{ROOT}/fixtures/written/gn-bot.log'")).out, "but nothing was tested");
}

#[test]
fn our_own_trouble_does_not_change_the_result() {
    for options in [["--output", "json=absent/a.json"], ["--rules", "absent.toml"]] {
        for code in [0, 3] {
            let ran = wrap(&options, &format!("cat log; exit {code}"));
            assert!(ran.code == code && ran.out.starts_with(ERROR_LOG) && ran.err.contains("absent"), "{}", ran.err);
        }
    }
    assert_eq!(run(&["--exit-zero", "absent.log"], "").code, 0);
}

#[test]
fn exit_codes_are_a_shells() {
    assert_eq!(wrap(&[], "kill -9 $$").code, 137);
    assert_eq!(run(&["run", "--", "no-such-program"], "").code, 127);
}

#[test]
fn output_comes_at_once_and_signals_reach_the_command() {
    let script = "trap 'exit 9' TERM; echo ready; while :; do sleep 0.1; done";
    let mut child =
        Command::new(BINARY).args(["run", "--", "sh", "-c", script]).stdout(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    rustix::process::kill_process(rustix::process::Pid::from_child(&child), rustix::process::Signal::TERM).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(9));
}

#[test]
fn a_daemon_that_keeps_the_pipe_does_not_hold_the_job() {
    let folder = Folder::with(&[]);
    // The daemon ends only when told to, which happens after we have returned.
    let (passed, out) = folder.shell("mkfifo stop; \"$BUILDTRIAGE\" run -- sh -c 'cat stop & echo built'; echo >stop");
    assert_eq!((passed, out.as_str()), (true, "built\n"));
}

#[test]
fn a_slow_reader_loses_nothing() {
    let (_, out) = Folder::with(&[]).shell("\"$BUILDTRIAGE\" run -- head -c 150000 /dev/zero | (sleep 2.5; wc -c)");
    assert_eq!(out.trim(), "150000");
}

#[test]
fn a_chatty_daemon_is_cut_off_and_that_is_said() {
    // Each ends at its first write after we have gone.
    for daemon in ["while echo tick; do sleep 0.01; done", "yes tick"] {
        let ran = wrap(&[], &format!("cat log; ({daemon}) & exit 3"));
        let (_, diagnosis) = ran.out.rsplit_once("FAILED  ").unwrap();
        assert!(ran.code == 3 && ran.out.starts_with(ERROR_LOG) && !diagnosis.contains("tick\ntick\ntick\ntick"));
        assert_has(ran.err, "still writing");
    }
}

#[test]
fn a_stream_that_does_not_block_loses_nothing() {
    let numbers: String = (1..=100_000).map(|n| format!("{n}\n")).collect();
    let folder = Folder::with(&[("numbers", &numbers)]);
    for args in [&["run", "cat", "numbers"][..], &["--tee", "numbers"]] {
        let (mut reader, writer) = std::io::pipe().unwrap();
        rustix::fs::fcntl_setfl(&writer, rustix::fs::OFlags::NONBLOCK).unwrap();
        let mut child = Command::new(BINARY).current_dir(folder.path("")).args(args).stdout(writer).spawn().unwrap();
        // Byte by byte, so that the pipe is full most of the time.
        let mut copy = Vec::new();
        let mut byte = [0];
        while reader.read(&mut byte).unwrap() == 1 {
            copy.push(byte[0]);
        }
        assert!(child.wait().unwrap().success() && copy == numbers.as_bytes(), "{args:?}: {}", copy.len());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_not_lost_in_silence() {
    let (passed, out) = Folder::with(&[]).shell("\"$BUILDTRIAGE\" run -- echo built >/dev/full");
    assert!(passed);
    assert_has(out, "output could not be written");
}

#[test]
fn a_command_that_cannot_start_has_a_report() {
    let folder = Folder::with(&[("plain", "")]);
    for (program, code) in [("./absent", 127), ("./plain", 126)] {
        assert_eq!(folder.run(&["run", "--output", "json=report", "--", program], "").code, code);
        assert_has(folder.read("report"), &format!("\"message\": \"cannot run {program}: "));
    }
}

#[test]
fn tee_copies_as_it_reads() {
    let mut child = Command::new(BINARY).arg("--tee").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(b"first\n").unwrap();
    let mut line = String::new();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert_eq!((line.as_str(), child.wait().unwrap().code()), ("first\n", Some(0)));
}

#[test]
fn tee_diagnoses_only_a_failure_and_always_copies() {
    let failed = run(&["--tee"], ERROR_LOG.trim_end());
    assert!(failed.code == 1 && failed.out.starts_with(&format!("{ERROR_LOG}FAILED")), "{}", failed.out);
    assert_eq!(run(&["--tee"], "[1/1] LINK till\n").out, "[1/1] LINK till\n");
    let broken = run(&["--tee", "--exit-zero", "--rules", "absent.toml"], ERROR_LOG);
    assert_eq!((broken.code, broken.out.as_str()), (0, ERROR_LOG));
}

#[test]
fn the_exit_code_overrules_a_verdict_in_the_output() {
    for (script, verdict) in
        [("cat log; echo 'Finished: FAILURE'", "passed"), ("echo 'Finished: SUCCESS'; exit 1", "failed")]
    {
        let folder = Folder::with(&[("log", ERROR_LOG)]);
        folder.run(&["run", "--output", "json=report.json", "--", "sh", "-c", script], "");
        let json: serde_json::Value = serde_json::from_str(&folder.read("report.json")).unwrap();
        assert_eq!(json["reports"][0]["verdict"], verdict);
        assert!(verdict == "failed" || json["reports"][0]["findings"][0].is_null(), "{json}");
    }
}
