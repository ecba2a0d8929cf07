//! Under `run`, signals do what they would without us, and the report names them.

use crate::support::*;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use serde_json::Value;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};

struct Job {
    folder: Folder,
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Job {
    /// In a process group of its own. It returns after the command's first line.
    fn start(command: &[&str]) -> Self {
        let folder = Folder::with(&[("log", ERROR_LOG)]);
        let mut job = Command::new(BINARY);
        job.current_dir(folder.path("")).args(["run", "--output=json=report", "--"]).args(command);
        let restore_signals = || {
            // A shell starts a background job, as the tests may be, with these ignored.
            for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT] {
                // SAFETY: no handler is installed.
                unsafe { libc::signal(signal, libc::SIG_DFL) };
            }
            Ok(())
        };
        // SAFETY: the closure only makes system calls.
        unsafe { job.pre_exec(restore_signals) };
        let mut child = job.process_group(0).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let mut job = Self { folder, child, output };
        job.line();
        job
    }

    fn line(&mut self) -> String {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        line
    }

    fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    /// Its status and findings.
    fn finish(mut self) -> (ExitStatus, Vec<Value>) {
        self.output.read_to_end(&mut Vec::new()).unwrap();
        (self.child.wait().unwrap(), items(&report(self.folder.read("report"))["findings"]).to_vec())
    }
}

fn messages(findings: &[Value]) -> Vec<&str> {
    findings.iter().map(|finding| finding["message"].as_str().unwrap()).collect()
}

#[test]
fn we_die_of_the_signal_that_stopped_the_command_and_blame_no_line() {
    for (signal, name) in [(Signal::TERM, "SIGTERM"), (Signal::HUP, "SIGHUP"), (Signal::INT, "SIGINT (interrupt)")] {
        for send in [kill_process, kill_process_group] {
            let job = Job::start(&["sh", "-c", "echo linking the shop; exec sleep 600"]);
            send(job.pid(), signal).unwrap();
            let (status, findings) = job.finish();
            assert_eq!(status.signal(), Some(signal.as_raw()));
            assert_eq!(messages(&findings), [format!("sh died of {name}")]);
        }
    }
}

#[test]
fn a_crash_is_named_after_the_errors_that_may_explain_it() {
    let crash = "sh died of SIGSEGV (segmentation fault)";
    for (output, wanted) in [("echo linking", &[crash][..]), ("cat log", &["'total' undeclared", crash])] {
        let (status, findings) = Job::start(&["sh", "-c", &format!("ulimit -c 0; {output}; kill -SEGV $$")]).finish();
        assert_eq!((status.code(), &messages(&findings)[..]), (Some(139), wanted));
    }
}

#[test]
fn an_interrupted_ninja_is_no_lost_worker() {
    if !has_tools(&["ninja"]) {
        return;
    }
    let script = r"printf 'rule wait\n command = echo ready >&3; exec sleep 600\nbuild a: wait\n' >build.ninja
        exec ninja 3>&1";
    let job = Job::start(&["sh", "-c", script]);
    kill_process_group(job.pid(), Signal::INT).unwrap();
    let (status, findings) = job.finish();
    assert!(!status.success());
    assert_eq!(messages(&findings), ["sh was stopped by SIGINT (interrupt)"]);
}

#[test]
fn a_signal_reaches_the_command_once() {
    if !has_tools(&["perl"]) {
        return;
    }
    let script = r#"$| = 1; $SIG{$_} = sub { print "$_[0]\n" } for qw(USR1 USR2); $SIG{TERM} = sub { exit };
        print "ready\n"; select(undef, undef, undef, 0.05) while 1"#;
    let mut job = Job::start(&["perl", "-e", script]);
    for _ in 0..5 {
        kill_process_group(job.pid(), Signal::USR1).unwrap();
        assert_eq!(job.line(), "USR1\n");
        // A second USR1 would be forwarded before this one.
        kill_process(job.pid(), Signal::USR2).unwrap();
        assert_eq!(job.line(), "USR2\n");
    }
    kill_process(job.pid(), Signal::TERM).unwrap();
    let (status, findings) = job.finish();
    assert!(status.success() && findings.is_empty());
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let script = "trap '' HUP; \"$BUILDTRIAGE\" run -- sh -c 'kill -HUP $PPID $$; echo survived'";
    assert_eq!(Folder::with(&[]).shell(script), (true, "survived\n".to_owned()));
}

#[cfg(target_os = "linux")]
#[test]
fn the_command_does_not_outlive_a_kill() {
    // `cat` ends when the command's end of the named pipe closes.
    let script = "mkfifo alive; \"$BUILDTRIAGE\" run -- sh -c 'exec >alive; kill -KILL $PPID; exec sleep 600' &
        timeout 100 cat alive";
    assert!(Folder::with(&[]).shell(script).0);
}
