//! Input at and past each limit. The benchmark has the full sizes, with time and memory.

use crate::support::*;

#[test]
fn a_long_line_is_cut_and_counted() {
    let report = report(format!("{}\n{ERROR_LOG}", "x".repeat(3 << 20)));
    assert_eq!(report["findings"][0]["log_line"], 5);
    assert_has(&report["warnings"], &format!("{} bytes were left out", (3 << 20) - (64 << 10)));
}

#[test]
fn too_many_errors_and_edges_keep_the_first_and_a_late_fault() {
    let edges: String = (0..3000).map(|n| format!("FAILED: f{n}.o \ncc\nf{n}.c:1:1: error: no name{n}\n")).collect();
    let plain = report(&edges);
    assert_eq!((&plain["findings"][0]["log_line"], plain["findings"].as_array().unwrap().len()), (&3.into(), 1000));
    assert_has(&plain["warnings"], "2800 failed edges past the limit");
    assert_eq!(top(edges + "a.c:1:1: fatal error: No space left on device\n")["kind"], "out-of-disk");
}

#[test]
fn survived_errors_do_not_crowd_out_the_cause() {
    let survived: String = (0..5000).map(|n| format!("[{n}/9999] GEN probe\nprobe{n}.c:1:1: error: meant\n")).collect();
    assert_eq!(top(survived + ERROR_LOG)["log_line"], 10_004);
}

#[test]
fn a_cause_deep_in_quiet_text_keeps_its_line_number() {
    let quiet: String = (0..30_000).map(|n| format!("[{n}/99999] CC file{n}.o\n")).collect();
    assert_eq!(top(format!("{quiet}{ERROR_LOG}{quiet}"))["log_line"], 30_004);
}

#[test]
fn nuls_and_endless_escapes_spare_the_error() {
    assert_eq!(top(format!("{}{ERROR_LOG}", "\0".repeat(1 << 20)))["log_line"], 4);
    assert_eq!(top(format!("\x1b]0;title without end\n{ERROR_LOG}"))["log_line"], 5);
}

#[test]
fn a_deeply_nested_name_stays_mangled() {
    assert_eq!(
        top(format!("a.c:(.text+0x1): undefined reference to `_Z1f{}i'\n", "P".repeat(60_000)))["kind"],
        "undefined-symbol"
    );
}

#[test]
fn deep_nesting_is_refused_or_answered() {
    let nested = run(&[], (0..50).fold(ERROR_LOG.as_bytes().to_vec(), |bytes, _| gzip(bytes)));
    assert_eq!(nested.code, 2);
    assert_has(nested.err, "nested more than 4 deep");
    assert_eq!(run(&[], format!("{{\"schema\":1,\"reports\":{}", "[".repeat(1 << 20))).code, 2);
    assert_eq!(run(&[], "{\"a\":".repeat(1 << 20)).code, 0);
    assert_eq!(run(&[], "> ".repeat(1 << 20)).code, 0);
    let parts: String =
        (0..60_000).map(|n| format!("Content-Type: multipart/mixed; boundary=b{n}\n\n--b{n}\n")).collect();
    assert_has(run(&[], format!("From: a@example.org\nTo: b@example.org\n{parts}")).err, "more than 50000");
}

#[test]
fn endless_expansion_is_refused() {
    let ran = run(&[], zstd::encode_all(&vec![b'.'; 32 << 20][..], 1).unwrap().repeat(100));
    assert_eq!(ran.code, 2);
    assert_has(ran.err, "unpacks to more than 512 MiB");
}
