//! What is no log is skipped with a message, and what should have been one is unread.

use crate::support::*;
use serde_json::Value;

const PASSING_LOG: &str = "[1/1] CC cart.o\nprogram finished with exit code 0\n";
const PROGRAM: &str = "\x7fELF\x02\x01\0\0\0\0cc1: out of memory allocating 8 bytes\n";
const HEADERS: &str = "From: a@example.org\nTo: b@example.org\nContent-Type: multipart/mixed; boundary=B\n\n";

fn inputs(diagnosis: &Value) -> Vec<&str> {
    items(&diagnosis["reports"]).iter().map(|report| report["input"].as_str().unwrap()).collect()
}

#[test]
fn a_program_beside_a_log_is_skipped_and_spoils_no_pass() {
    let folder = Folder::with(&[("out/build.log", PASSING_LOG), ("out/shop", PROGRAM), ("out/.keep", "")]);
    folder.write("out/prices.dat", (0..=255).collect::<Vec<u8>>());
    let translations = "cc1: out of memory allocating 8 bytes\n\0".repeat(100);
    folder.write("out/de.mo", "\x01\0\0\0".repeat(32) + &translations);
    folder.write("out.zip", zip(&[("build.log", PASSING_LOG), ("shop", PROGRAM)]));
    for arguments in [&["out"][..], &["out/build.log", "out/shop"], &["out.zip"]] {
        let ran = folder.run(&[arguments, &["--format", "dotenv"]].concat(), "");
        assert_eq!(ran.code, 0);
        assert_has(ran.out, "verdict=passed");
        assert_has(&ran.err, "skipped");
        assert_has(&ran.err, "shop");
    }
}

#[test]
fn nothing_but_programs_is_no_pass() {
    let folder = Folder::with(&[("out/shop", PROGRAM), ("out/till", PROGRAM)]);
    for arguments in [&["out"][..], &["out/shop"], &["out/shop", "out/till"]] {
        assert_eq!(folder.run(arguments, "").code, 2);
    }
}

#[test]
fn a_log_that_dumps_binary_data_is_read() {
    let dump: Vec<u8> = (0..=255).cycle().take(20_000).collect();
    assert_eq!(report([ERROR_LOG.as_bytes(), &dump].concat())["verdict"], "failed");
}

#[test]
fn our_own_outputs_are_no_further_builders() {
    let folder = Folder::with(&[("out/build.log", ERROR_LOG)]);
    let outputs = ["html=out/page.html", "junit=out/tests.xml", "sarif=out/scan.sarif"];
    folder.run(&[&["out/build.log"][..], &outputs.map(|output| ["--output", output]).concat()].concat(), "");
    let ran = folder.run(&["out", "--format", "json"], "");
    assert_eq!(inputs(&ran.json()).len(), 1);
    assert_eq!(ran.err.matches("skipped, since buildtriage wrote it").count(), 3);
}

#[test]
fn an_empty_or_garbled_report_is_an_error_and_no_builder() {
    let files: [(&str, &[u8], &str); 5] = [
        ("3.json", b"", "is empty"),
        ("tests.xml", b"\0\0\0\0", "is empty"),
        ("4.json", b"{\n  \"schema\": 1,\n  \"rep", "not a whole"),
        ("arm.log", b"\x01\x02\x03\0\x9f\x04", "not text"),
        ("logs", b"7z\xbc\xaf\x27\x1c\0\x04", "packed with 7z"),
    ];
    for (name, bytes, reason) in files {
        let folder = Folder::with(&[("out/build.log", PASSING_LOG)]);
        folder.write(&format!("out/{name}"), bytes);
        let ran = folder.run(&["out", "--format", "json"], "");
        assert_eq!((ran.code, inputs(&ran.json()).len()), (2, 1), "{name}");
        assert_has(ran.err, reason);
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_nothing_is_an_error() {
    let folder = Folder::with(&[("out/build.log", PASSING_LOG)]);
    std::os::unix::fs::symlink("gone.log", folder.path("out/arm.log")).unwrap();
    let ran = folder.run(&["out"], "");
    assert_eq!(ran.code, 2);
    assert_has(ran.err, "arm.log");
}

#[test]
fn what_a_mail_or_an_archive_has_lost_is_unread() {
    let unread = |input: &[u8]| run(&["--format", "json"], input).json()["unread"].take();
    let part = format!("--B\n\n{PASSING_LOG}\n");
    assert_eq!(unread(format!("{HEADERS}{part}--B--\n").as_bytes()), Value::Null);
    assert_has(unread(format!("{HEADERS}{}--B--\n", part.repeat(501)).as_bytes()), "only the first 500 parts");
    assert_has(unread(format!("{HEADERS}{part}").as_bytes()), "cut off");
    let archive = zip(&[("build.log", PASSING_LOG)]);
    assert_has(unread(&archive[..archive.len() - 30]), "later members may be missing");
}

#[test]
fn an_archive_of_programs_beside_a_log_spoils_no_pass() {
    let folder = Folder::with(&[("out/build.log", PASSING_LOG)]);
    folder.write("out/programs.zip", zip(&[("shop", PROGRAM)]));
    let ran = folder.run(&["out", "--format", "dotenv"], "");
    assert_eq!(ran.code, 0);
    assert_has(ran.out, "verdict=passed");
}
