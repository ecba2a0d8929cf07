use super::shop;
use crate::support::*;

const FILES: &str = "find ../cache -type f -name build.log";

#[test]
fn it_is_private_and_only_the_last_is_kept() {
    let Some(checkout) = shop(&[]) else { return };
    assert_has(checkout.sh("buildtriage last").err, "this checkout has no run yet");
    checkout.must("umask 0; for word in one two three; do buildtriage run echo $word; done");
    assert_has(checkout.sh(&format!("buildtriage last --output log=$({FILES})")).err, "the kept log itself");
    assert_eq!(checkout.must(&format!("cat $({FILES})")), "three\n");
    assert_eq!(checkout.must("find ../cache/buildtriage -perm -004 -o -perm -040 -o -perm -002"), "");
    assert_eq!(checkout.must("git status --porcelain --ignored"), "");
}

#[test]
fn ci_keeps_none() {
    let Some(checkout) = shop(&[]) else { return };
    let ran = checkout.sh("export CI=true; buildtriage run echo one; buildtriage last");
    assert_has(ran.err, "keeps no log while CI is set");
    assert!(!checkout.0.path("cache").exists());
}

#[test]
fn past_its_limit_the_report_is_kept_in_its_place() {
    let Some(checkout) = shop(&[]) else { return };
    checkout.0.write("error.log", ERROR_LOG);
    let long = "yes $(printf %04000d 0) | head -n 17000; cat ../error.log; exit 1";
    checkout.sh(&format!("buildtriage run --quiet -- sh -c '{long}'"));
    assert_eq!(checkout.must("find ../cache -type f -size +100k"), "");
    assert_eq!(checkout.sh("buildtriage last --format json").top()["log_line"], 17004);
    assert_has(checkout.sh("buildtriage last --context 2").err, "too long to keep");
}

#[test]
fn only_so_many_checkouts_are_remembered() {
    let Some(checkout) = shop(&[]) else { return };
    checkout.must("for n in $(seq 23); do mkdir ../$n; (cd ../$n; buildtriage run true); done");
    assert_eq!(checkout.must(FILES).lines().count(), 20);
}

#[test]
fn two_runs_at_once_do_not_mix() {
    let Some(checkout) = shop(&[]) else { return };
    // The slow one starts first and ends last, and each fifo holds one back until the other has written.
    let ran = checkout.sh("mkfifo ../started ../go
        buildtriage run -q -- sh -c 'echo a.c:1:1: error: slow; echo > ../started; read _ < ../go; echo end; exit 1' >&2 &
        read _ < ../started
        buildtriage run -q -- sh -c 'echo b.c:1:1: error: quick; exit 1' >&2 || true
        buildtriage last --output log=../first.log >&2 || true
        echo > ../go; wait
        buildtriage last --format json --output log=../second.log");
    assert_eq!(ran.top()["message"], "slow");
    assert_eq!(checkout.0.read("first.log"), "b.c:1:1: error: quick\n");
    assert_eq!(checkout.0.read("second.log"), "a.c:1:1: error: slow\nend\n");
}

#[test]
fn a_secret_in_it_reaches_no_report() {
    let Some(checkout) = shop(&[]) else { return };
    let ran = checkout.sh("export API_TOKEN=made0up1value
        buildtriage run -q -- sh -c 'echo a.c:1:1: error: bad $API_TOKEN; exit 1' || true
        unset API_TOKEN; buildtriage last --all");
    assert_eq!(ran.out.matches("FAILED").count(), 2);
    assert!(!ran.out.contains("made0up1value"), "{}", ran.out);
}
