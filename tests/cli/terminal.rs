//! Through a pseudo-terminal.

use crate::support::*;
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, tcgetattr};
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
