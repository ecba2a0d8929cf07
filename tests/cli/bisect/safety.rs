//! What `bisect` leaves as it was, and what it refuses.

use super::{BREAK_TEST, CMAKE, shop};
use crate::support::*;
use std::os::unix::process::ExitStatusExt;

/// Every file of the checkout and of git, with its time and its content.
const STATE: &str = "find . -type f -not -path './.git/objects/*' -printf '%p %T@\\n' | sort; \
    find . -type f | sort | xargs cksum; ls -A $TMPDIR";

#[test]
fn the_checkout_its_index_and_its_refs_stay_as_they_were() {
    let Some(shop) = shop() else { return };
    shop.commit("Guilty", BREAK_TEST);
    shop.innocents(2);
    shop.must("echo 'int staged;' >>main.c; git add main.c; echo 'int loose;' >>till.c; touch rate.h new.c");
    let before = shop.must(STATE);
    // As in a hook, and with a command that uses git.
    let command = "sh -c 'git tag -f ours; git push -q origin ours; make'";
    let ran = shop
        .sh(&format!("GIT_DIR=$PWD/.git GIT_INDEX_FILE=$PWD/.git/index buildtriage bisect --since start -- {command}"));
    assert_has(ran.out, "Guilty");
    assert_eq!(shop.must(STATE), before);
    assert_eq!(shop.must("stat -c %a $XDG_CACHE_HOME/buildtriage/bisect/*"), "700\n");
}

#[test]
fn an_interrupt_stops_the_command_and_leaves_no_copy() {
    let Some(shop) = shop() else { return };
    shop.innocents(1);
    let before = shop.must(STATE);
    let script =
        "exec buildtriage bisect --since start -- sh -c 'sleep 600 & echo $! >$OUTSIDE/pid; kill -TERM $PPID; wait'";
    assert_eq!(shop.command(script).output().unwrap().status.signal(), Some(15));
    assert_eq!(shop.must(STATE), before);
    let state = shop.must("cat /proc/$(cat ../pid)/stat || true");
    assert!(state.is_empty() || state.contains(") Z"), "{state}");
}

#[test]
fn a_command_that_cannot_tell_the_commits_apart_is_refused() {
    let Some(shop) = shop() else { return };
    shop.commit("Guilty", BREAK_TEST);
    shop.must("cmake -B out -GNinja; cmake -B ../beside -GNinja; ninja -C out");
    for (command, advice) in [
        ("ninja -C out", "sh -c 'cmake out && "),
        ("ninja -C $OUTSIDE/beside", "is set up for other sources"),
        ("make -C $PWD", "give a relative path"),
        ("no-such-program", "it must be in PATH"),
        ("sh -c out/check", "it must build what it runs"),
    ] {
        let ran = shop.bisect(&format!("-- {command}"));
        assert_eq!((ran.code, ran.out.as_str()), (2, ""), "{command}");
        assert_has(ran.err, advice);
    }
    assert_eq!(shop.bisect(&format!("-- {CMAKE}")).code, 1);
}

#[test]
fn a_shallow_clone_is_told_to_fetch_more() {
    let Some(shop) = shop() else { return };
    shop.innocents(1);
    shop.commit("Guilty", BREAK_TEST);
    shop.must("git clone -q --depth 2 file://$PWD ../shallow");
    let ran = shop.sh("cd ../shallow; buildtriage bisect --since HEAD~2 -- make");
    assert_eq!(ran.code, 2);
    assert_has(ran.err, "git fetch --unshallow");
    assert_has(shop.sh("cd ../shallow; buildtriage bisect --since HEAD~1 -- make").out, "Guilty");
}
