//! An output is written whole or not at all, and a stale one never stands for this run.

use crate::support::*;

const FAILED: &str = "verdict=failed\nkind=compile-error\nretry=false\n";

/// What the script prints. In it, `write PATH` writes the dotenv of a failed log there.
#[track_caller]
fn printed(script: &str) -> String {
    let write = "write() { \"$BUILDTRIAGE\" log --exit-zero --format patch --output \"dotenv=$1\"; }";
    let (passed, out) = Folder::with(&[("log", ERROR_LOG)]).shell(&format!("{write}\n{script}"));
    assert!(passed, "{out}");
    out
}

#[test]
fn a_run_that_reads_nothing_still_writes_each_output() {
    for (args, verdict) in [
        (&["absent.log"][..], "unknown"),
        (&["--tee", "absent.log"], "unknown"),
        (&["--history", "absent"], "unknown"),
        (&["--rules=absent.toml", "log"], "unknown"),
        (&["--diff=absent.diff", "log"], "unknown"),
        (&["run", "./absent"], "failed"),
    ] {
        let formats = ["text", "json", "markdown", "github", "sarif", "junit", "gitlab", "editor", "html", "dotenv"];
        let folder = Folder::with(&[("log", ERROR_LOG), ("patch", "stale")]);
        formats.iter().for_each(|format| folder.write(format, "stale"));
        let outputs = formats.map(|format| format!("--output={format}={format}"));
        let mut all_args = vec!["--output=patch=patch"];
        all_args.extend(outputs.iter().map(String::as_str).chain(args.iter().copied()));
        assert_ne!(folder.run(&all_args, "").code, 0);
        assert_has(folder.read("dotenv"), &format!("verdict={verdict}\n"));
        assert_eq!(folder.read("patch"), "");
        for format in formats.iter().filter(|format| verdict == "unknown" || **format != "dotenv") {
            assert_has(folder.read(format), "absent");
        }
    }
}

#[test]
fn a_failed_write_leaves_the_earlier_file_whole_and_nothing_beside_it() {
    let log: String = (0..40).map(|n| format!("part{n}.c:3:5: error: 'size{n}' undeclared\n")).collect();
    // A file with a second name is written in place.
    for (setup, files) in [(":", "last\nlog\n"), ("ln last other", "last\nlog\nother\n")] {
        let folder = Folder::with(&[("log", &log), ("last", "earlier")]);
        let write = "ulimit -f 4; \"$BUILDTRIAGE\" log --format patch --output json=last --output json=new";
        let (_, out) = folder.shell(&format!("{setup}; ({write}) || echo code $?; ls -A"));
        assert_has(&out, "cannot write last");
        assert!(out.ends_with(&format!("code 2\n{files}")), "{out}");
        assert_eq!(folder.read("last"), "earlier");
    }
}

#[test]
fn links_are_written_through() {
    assert_eq!(printed("mkdir d; ln -s ../real d/link; write d/link; write d/link; test -L d/link; cat real"), FAILED);
    assert_eq!(printed("seq 100 >one; ln one two; write one; cat two"), FAILED);
}

#[test]
fn permissions_are_those_of_the_old_file_or_of_the_umask() {
    let out = printed("umask 027; touch old; chmod 604 old; write old; write new; ls -l new old | cut -c1-10");
    assert_eq!(out, "-rw-r-----\n-rw----r--\n");
}

#[test]
fn pipes_and_descriptors_stay_what_they_are() {
    assert_eq!(printed("write /dev/null; write /dev/stdout"), FAILED);
    assert_eq!(printed("mkfifo pipe; cat pipe & write pipe; wait; test -p pipe"), FAILED);
    let between = format!("before\n{FAILED}after\n");
    assert_eq!(printed("{ echo before; write /dev/stdout; echo after; } >out; cat out"), between);
    assert_eq!(printed("{ echo before >&3; write /dev/fd/3; echo after >&3; } 3>>out; cat out"), between);
}

#[test]
fn what_a_step_has_put_in_the_runners_files_stays() {
    for variable in ["GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"] {
        let out = printed(&format!("export {variable}=$PWD/shared; echo own=1 >shared; write shared; cat shared"));
        assert_eq!(out, format!("own=1\n{FAILED}"));
    }
}

#[test]
fn a_file_is_written_in_a_folder_that_takes_no_new_one() {
    assert_eq!(printed("mkdir d; seq 100 >d/out; chmod 555 d; write d/out; chmod 755 d; cat d/out"), FAILED);
}
