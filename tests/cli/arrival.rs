//! A log gives the same diagnosis however it was saved, packed or mailed.

use crate::support::*;
use std::io::{Read, Write};

const HEADERS: &str =
    "From: bot@example.org\nTo: dev@example.org\nSubject: a.c:1:1: error: only the subject\nMIME-Version: 1.0\n";

#[track_caller]
fn assert_same(input: impl AsRef<[u8]>, log_line: u64) {
    let (found, clean) = (top(input), top(ERROR_LOG));
    assert_eq!(
        (&found["fingerprint"], &found["location"], &found["log_line"]),
        (&clean["fingerprint"], &clean["location"], &log_line.into())
    );
}

fn drained(mut reader: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    bytes
}

#[test]
fn encodings() {
    assert_same(format!("\u{feff}{}", ERROR_LOG.replace('\n', "\r\n")), 4);
    assert_same(format!("\u{feff}{ERROR_LOG}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), 4);
    assert_same([b"caf\xe9\n", ERROR_LOG.as_bytes()].concat(), 5);
    assert_same(ERROR_LOG.replace(' ', "\u{a0}"), 4);
    assert_same(format!("[0/2] CC a.o\r\x1b[K{ERROR_LOG}"), 4);
    assert_same(format!("BZ is not bzip2\n{ERROR_LOG}"), 5);
}

#[test]
fn compression() {
    let log = ERROR_LOG.as_bytes();
    let xz = |bytes: &[u8]| drained(liblzma::read::XzEncoder::new(bytes, 1));
    assert_same(gzip(log), 4);
    assert_same(zstd::encode_all(log, 1).unwrap(), 4);
    assert_same([xz(b"first stream\n"), xz(log)].concat(), 5);
    let bzip2 = |bytes: &[u8]| drained(bzip2::read::BzEncoder::new(bytes, bzip2::Compression::fast()));
    assert_same([bzip2(b"first stream\n"), bzip2(log)].concat(), 5);
    let skippable_frame_of_pzstd = b"\x50\x2a\x4d\x18\x04\0\0\0\x40\0\0\0";
    assert_same([&skippable_frame_of_pzstd[..], &zstd::encode_all(log, 1).unwrap()].concat(), 4);
    assert_same(gzip(zip(&[("build.log", ERROR_LOG)])), 4);
}

#[test]
fn a_cut_off_archive_gives_what_it_holds_and_a_warning() {
    let log = ERROR_LOG.to_owned() + &(0..20_000).map(|n| format!("line {n}\n")).collect::<String>();
    for archive in [gzip(&log), zip(&[("build.log", &log)])] {
        let cut = &archive[..archive.len() / 2];
        assert_same(cut, 4);
        assert_has(run(&[], cut).err, "cut off");
    }
}

#[test]
fn saved_mail_points_into_the_file() {
    assert_same(format!("{HEADERS}\n{ERROR_LOG}"), 9);
    let quoted_printable = ERROR_LOG.replace("cc -c", "cc=\n -c").replace("'total' und", "=27total=27 u=\nnd");
    assert_same(format!("{HEADERS}Content-Transfer-Encoding: quoted-printable\n\n{quoted_printable}"), 11);
    assert_same(format!("From bot Mon Mar  2 10:00:00 2026\n{HEADERS}\n{ERROR_LOG}"), 10);
}

#[test]
fn an_attached_log_has_lines_of_its_own() {
    // "h in dir /w (timeout 9 secs)", "ea.c:3:5: error: no name", "hprogram finished with exit code 1"
    let attachment = "aCBpbiBkaXIgL3cgKHRpbWVvdXQgOSBzZWNzKQplYS5jOjM6NTogZXJyb3I6IG5vIG5hbWUKaHByb2dyYW0gZmluaXNoZWQgd2l0aCBleGl0IGNvZGUgMQo=";
    let body = "A failed build has been detected on builder shop while building shop.\n- 2: compile ( failure )";
    let part = "Content-Disposition: attachment; filename=\"compile.stdio\"\nContent-Transfer-Encoding: base64";
    let found = top(format!(
        "{HEADERS}Content-Type: multipart/mixed; boundary=B\n\n--B\n\n{body}\n--B\n{part}\n\n{attachment}\n--B--\n"
    ));
    assert_eq!(
        (&found["log_line"], &found["log_part"], &found["steps"][0]),
        (&2.into(), &"compile.stdio".into(), &2.into())
    );
}

#[test]
fn a_pipermail_page_and_an_api_answer() {
    let escaped = ERROR_LOG.replace('\'', "&#39;");
    assert_same(
        format!(
            "<!DOCTYPE HTML>\n<LI>Next message: a.c:1:1: error: other\n<!--beginarticle-->\n<PRE>{escaped}</PRE>\n\
                <!--endarticle-->"
        ),
        7,
    );
    assert_same(serde_json::json!({"logchunks": [{"content": ERROR_LOG}]}).to_string(), 4);
}

#[test]
fn a_reply_with_prose_around_it() {
    let notification = fixture("fixtures/written/llvm-comment.txt");
    let quoted: String = notification.lines().map(|line| format!("> > > {line}\n")).collect();
    let reply = report(format!(
        "Last week it was\nld.lld: error: undefined symbol: old\n{quoted}\nI also saw a.c:1:1: error: hearsay\n"
    ));
    assert_eq!(
        (reply["findings"].as_array().unwrap().len(), &reply["findings"][0]["fingerprint"]),
        (1, &top(notification)["fingerprint"])
    );
}

#[test]
fn hard_wrapped_and_flattened_mail() {
    let notification = fixture("fixtures/written/llvm-comment.txt");
    let mut wrapped = String::new();
    for line in notification.lines() {
        let mut column = 0;
        for word in line.split(' ') {
            let fits = column == 0 || column + word.len() <= 72;
            wrapped += &format!(
                "{}{word}",
                if column == 0 {
                    ""
                } else if fits {
                    " "
                } else {
                    "\n"
                }
            );
            column = if fits { column } else { 0 } + word.len() + 1;
        }
        wrapped.push('\n');
    }
    let flattened: String =
        notification.lines().filter(|line| !line.is_empty()).map(|line| format!("{}\n", line.trim())).collect();
    let facts = |log: &str| (top(log)["symbols"].take(), top(log)["steps"].take(), report(log)["build"].take());
    assert_eq!(facts(&wrapped), facts(&notification));
    assert_eq!(facts(&flattened), facts(&notification));
}

#[test]
fn a_narrow_powershell_window() {
    let record = "At line:1 char:1\n    + CategoryInfo          : \n    NotSpecified: (:String)   \n    + \
        FullyQualifiedErrorId : \n    NativeCommandError\n";
    let found = top(format!("gcc.exe : source\\checkout\\bask\net.c:3:5: error: 'total' \nundeclared\n{record}"));
    assert_eq!(
        (&found["message"], &found["location"]["file"]),
        (&"'total' undeclared".into(), &"source/checkout/basket.c".into())
    );
}

#[test]
fn the_workers_environment_is_never_printed() {
    let header: String =
        fixture("fixtures/written/buildbot-timeout.log").lines().take(10).map(|line| format!("{line}\n")).collect();
    for format in ["text", "json", "markdown", "junit"] {
        assert!(
            !run(&["--all", "--format", format], format!("{header}program finished with exit code 1\n"))
                .out
                .contains("not-for-printing")
        );
    }
}

const PASSING_LOG: &str = "[1/1] CC cart.o\nprogram finished with exit code 0\n";

/// Each report's input and verdict.
fn verdicts(input: impl AsRef<[u8]>) -> Vec<String> {
    let diagnosis = run(&["--format", "json"], input).json();
    let line = |report: &serde_json::Value| format!("{} {}", report["input"], report["verdict"]).replace('"', "");
    items(&diagnosis["reports"]).iter().map(line).collect()
}

fn tar(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, text) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        archive.append_data(&mut header, name, text.as_bytes()).unwrap();
    }
    archive.into_inner().unwrap()
}

#[test]
fn a_tar_gives_a_report_for_each_member() {
    let archive = tar(&[("arm.log", ERROR_LOG), ("._arm.log", "attributes"), ("x86/all.log", PASSING_LOG)]);
    assert_eq!(verdicts(gzip(&archive)), ["<stdin>!arm.log failed", "<stdin>!x86/all.log passed"]);
    assert_same(archive, 4);
}

#[test]
fn a_member_of_a_cut_off_tar_is_never_called_passed() {
    let archive = tar(&[("all.log", &PASSING_LOG.repeat(100))]);
    let cut = &archive[..512 + 10 * PASSING_LOG.len()];
    assert_eq!(verdicts(cut), ["<stdin>!all.log unknown"]);
    assert_has(run(&[], cut).err, "cut off");
}

#[test]
fn rarer_forms_of_compression() {
    let skippable_frame = b"\x50\x2a\x4d\x18\x04\0\0\0size".to_vec();
    assert_same([skippable_frame, zstd::encode_all(ERROR_LOG.as_bytes(), 1).unwrap()].concat(), 4);

    let mut archive = zip::ZipWriter::new_stream(Vec::new());
    let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Bzip2);
    archive.start_file("build.log", options).unwrap();
    archive.write_all(ERROR_LOG.as_bytes()).unwrap();
    assert_same(archive.finish().unwrap().into_inner(), 4);
}

#[test]
fn zeros_after_a_gzip_are_padding_and_other_bytes_are_damage() {
    assert_eq!(verdicts([gzip(PASSING_LOG), vec![0; 100_000]].concat()), ["<stdin> passed"]);
    assert_same([gzip("first member\n"), gzip(ERROR_LOG), vec![0; 3]].concat(), 5);
    assert_has(run(&[], [gzip(PASSING_LOG), b"\0\0something else entirely".to_vec()].concat()).err, "damaged");
}

#[test]
fn what_git_fetches_from_starts_no_mail() {
    let fetch = "From https://git.example.org/shop\nhint: a new branch\n";
    let mail = format!("From bot Mon Mar  2 10:00:00 2026\n{HEADERS}\n{fetch}{ERROR_LOG}\n");
    assert_same(&mail, 12);
    assert_eq!(verdicts(mail.repeat(2)), ["<stdin>#1 failed", "<stdin>#2 failed"]);
}

#[test]
fn flowed_mail_is_joined() {
    let flowed = |parameters: &str, body: &str| {
        format!("{HEADERS}Content-Type: text/plain; format=flowed{parameters}\n\nIt fails \nlike this:\n{body}")
    };
    let log = ERROR_LOG.replace("cart.o \n", "cart.o\n");
    assert_same(flowed("", &log.replace("'total' ", "'total' \n")), 12);
    assert_same(flowed("; DelSp=Yes", &log.replace("'total'", "'to \ntal'")), 12);
    let quoted: String = log.replace("'total' ", "'total' \n").lines().map(|line| format!("> {line}\n")).collect();
    assert_same(flowed("", &quoted), 12);
}

#[test]
fn each_pasted_notification_has_a_report() {
    let passing = "A passing build has been detected on builder arm while building shop.\n\n";
    let failing = fixture("fixtures/written/llvm-comment.txt");
    let paste = format!("{passing}{failing}");
    assert_eq!(verdicts(&paste), ["<stdin>#1 passed", "<stdin>#2 failed"]);
    let second = run(&["--format", "json"], &paste).json()["reports"][1].take();
    assert_eq!(second["build"], report(&failing)["build"]);
    assert_eq!(second["findings"][0]["log_line"], top(&failing)["log_line"].as_u64().unwrap() + 2);
}

#[test]
fn an_attached_archive_gives_a_report_for_each_member() {
    let mail = |body: &str, archive: &[u8]| {
        let encoded: String = archive.iter().map(|byte| format!("={byte:02X}=\n")).collect();
        let part = "Content-Type: application/octet-stream; name=logs\nContent-Transfer-Encoding: quoted-printable";
        format!(
            "{HEADERS}Content-Type: multipart/mixed; boundary=B\n\n--B\n\n{body}\n--B\n{part}\n\n{encoded}\n--B--\n"
        )
    };
    let members = [("arm.log", ERROR_LOG), ("x86.log", PASSING_LOG)];
    let expected = ["<stdin>!logs!arm.log failed", "<stdin>!logs!x86.log passed"];
    assert_eq!(verdicts(mail("See the logs.", &zip(&members))), expected);
    assert_eq!(verdicts(mail("See the logs.", &gzip(tar(&members)))), expected);
    assert_eq!(verdicts(mail(ERROR_LOG, &zip(&members)))[0], "<stdin> failed");
}

#[test]
fn large_json_on_one_line() {
    let chatter = format!("{}\n", "packing \"pictures\" ".repeat(50)).repeat(5000);
    assert_same(serde_json::json!({"logchunks": [{"content": chatter}, {"content": ERROR_LOG}]}).to_string(), 5004);
}

#[test]
fn a_pasted_address_says_how_to_fetch_it() {
    let url = "https://ci.example.org/#/builders/3/builds/14";
    let ran = run(&[], format!("{url}\n"));
    assert_has(ran.out, "--fetch");
    assert_has(ran.err, &format!("buildtriage '{url}'"));
}
