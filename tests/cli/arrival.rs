//! A log gives the same diagnosis however it was saved, packed or mailed.

use crate::support::*;
use std::io::Read;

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
    assert_same(drained(bzip2::read::BzEncoder::new(log, bzip2::Compression::fast())), 4);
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
