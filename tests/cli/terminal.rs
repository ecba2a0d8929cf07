//! Through a pseudo-terminal.

use crate::support::*;
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};

/// The side that a person types into, and the side that a program has.
fn terminal() -> (File, File) {
    let keyboard = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&keyboard).and_then(|()| unlockpt(&keyboard)).unwrap();
    let flags = rustix::fs::OFlags::RDWR | rustix::fs::OFlags::NOCTTY | rustix::fs::OFlags::CLOEXEC;
    let device = rustix::fs::open(ptsname(&keyboard, Vec::new()).unwrap(), flags, rustix::fs::Mode::empty()).unwrap();
    (keyboard.into(), device.into())
}

fn paste(keys: &str) -> std::process::Output {
    let (mut keyboard, device) = terminal();
    let mut child = Command::new(BINARY)
        .args(["--format", "json"])
        .stdin(device.try_clone().unwrap())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut prompt = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut prompt).unwrap();
    assert_has(prompt, "Ctrl-D");
    keyboard.write_all(keys.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(tcgetattr(&device).unwrap().local_modes.contains(LocalModes::ICANON | LocalModes::ECHO));
    output
}

#[test]
fn a_pasted_line_may_be_longer_than_the_terminals_limit() {
    let command = format!("cc {}-c src/cart.c", "-Iinclude ".repeat(2000));
    let output = paste(&format!("{}\x04", ERROR_LOG.replace("cc -c src/cart.c", &command).replace('\n', "\r")));
    let report = &serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["reports"][0];
    assert_eq!(
        (&report["failed_edges"][0]["command"], &report["findings"][0]["log_line"]),
        (&command.into(), &4.into())
    );
}

#[test]
fn cancelling_puts_the_terminal_back() {
    assert_eq!(paste("half a log\x03").status.code(), Some(2));
}

#[test]
fn colour_on_a_terminal_unless_no_color_is_set() {
    for (no_color, is_coloured) in [("", true), ("1", false)] {
        let (mut screen, device) = terminal();
        Command::new(BINARY)
            .current_dir(ROOT)
            .arg("fixtures/real/passed.log")
            .envs([("NO_COLOR", no_color), ("TERM", "xterm")])
            .stdout(device.try_clone().unwrap())
            .status()
            .unwrap();
        let mut first = [0];
        screen.read_exact(&mut first).unwrap();
        assert_eq!(first == [0x1b], is_coloured);
    }
}

/// All that the screen is sent by `run -- COMMAND`, with both streams on a terminal of 72 columns.
fn screen_of_run(folder: &Folder, command: &[&str]) -> String {
    let (mut screen, device) = terminal();
    tcsetwinsize(&device, Winsize { ws_row: 20, ws_col: 72, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
    let mut child = Command::new(BINARY)
        .current_dir(folder.path(""))
        .args(["run", "--output=json=report", "--"])
        .args(command)
        .env("TERM", "xterm")
        .stdout(device.try_clone().unwrap())
        .stderr(device)
        .spawn()
        .unwrap();
    let mut shown = Vec::new();
    // A terminal's end is an error.
    let _ = screen.read_to_end(&mut shown);
    child.wait().unwrap();
    String::from_utf8(shown).unwrap()
}

#[test]
fn a_wrapped_command_has_a_terminal_of_the_same_size_and_its_bytes_are_unchanged() {
    let script = r"test -t 1 && stty size <&2 && printf 'a\tb\r\033[1mc\n' >&2";
    assert_eq!(screen_of_run(&Folder::with(&[]), &["sh", "-c", script]), "20 72\r\na\tb\r\x1b[1mc\r\n");
}

#[test]
fn ninja_keeps_its_status_line_and_colour_and_is_still_understood() {
    if !has_tools(&["ninja", "cc"]) {
        return;
    }
    let rules =
        "rule cc\n  command = cc -fdiagnostics-color=always -c $in\nbuild a.o: cc a.c\nbuild b.o: cc b.c | a.o\n";
    let folder = Folder::with(&[("build.ninja", rules), ("a.c", "int a;\n"), ("b.c", "int b = total;\n")]);
    let shown = screen_of_run(&folder, &["ninja"]);
    assert_has(&shown, "a.c\x1b[K\r[");
    assert_has(&shown, "\x1b[31mFAILED: ");
    let finding = top(folder.read("report"));
    assert_eq!((&finding["location"]["file"], &finding["outputs"][0]), (&"b.c".into(), &"b.o".into()));
}
