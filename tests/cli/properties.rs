mod proof;

use crate::support::{fixture, fixtures};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use std::io::Read;

fn diagnose(input: impl Read) -> Value {
    buildtriage::diagnose("log", input).unwrap()["reports"][0].take()
}

fn any_fixture() -> impl Strategy<Value = String> {
    prop::sample::select(fixtures()).prop_map(|path| fixture(&path))
}

/// Lines of several fixtures in any order, which puts each parser in states that no one tool would.
fn shuffled_lines() -> impl Strategy<Value = String> {
    let lines: Vec<String> =
        fixtures().iter().flat_map(|path| fixture(path).lines().map(str::to_owned).collect::<Vec<_>>()).collect();
    prop::collection::vec(prop::sample::select(lines), 0..60).prop_map(|lines| lines.join("\n"))
}

fn assert_evidence_is_in(log: &str) {
    let lines: Vec<String> = log.split('\n').map(|line| anstream::adapter::strip_str(line).to_string()).collect();
    let report = diagnose(log.as_bytes());
    let evidence = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| &finding["evidence"])
        .chain([&report["last_lines"]]);
    for quoted in evidence.filter_map(Value::as_array).flatten() {
        let line = &lines[quoted["log_line"].as_u64().unwrap() as usize - 1];
        assert!(line.contains(quoted["text"].as_str().unwrap()), "{quoted} is not in {line:?}");
    }
}

struct InPieces<'a>(&'a [u8], std::iter::Cycle<std::vec::IntoIter<usize>>);

impl Read for InPieces<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let size = self.1.next().unwrap().min(buffer.len());
        self.0.read(&mut buffer[..size])
    }
}

const WRAPPERS: &[fn(&str) -> String] = &[
    |line| format!("2026-03-02T10:00:00.1234567Z {line}"),
    |line| format!("[2026-03-02T10:00:00.123Z] {line}"),
    |line| format!("> {line}"),
    |line| format!("{line}\r"),
    |line| line.split(' ').map(|word| format!("\x1b[1;31m{word}\x1b[0m")).collect::<Vec<_>>().join(" "),
];

#[test]
fn every_fixture_survives_being_cut_off() {
    for log in fixtures().iter().map(|path| fixture(path)) {
        let line_ends = log.match_indices('\n').map(|(end, _)| end);
        for end in line_ends.chain((0..log.len()).step_by(97)) {
            assert_evidence_is_in(&log[..log.floor_char_boundary(end)]);
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_bytes_get_an_answer_or_a_refusal(log in any_fixture(), edits in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 0..200), noise: Vec<u8>) {
        let mut damaged = log.into_bytes();
        for (index, byte) in &edits {
            *index.get_mut(&mut damaged) = *byte;
        }
        for bytes in [damaged, noise] {
            if let Ok(json) = buildtriage::diagnose("log", &bytes[..]) {
                prop_assert!(json["reports"][0]["verdict"].is_string());
            }
        }
    }

    #[test]
    fn evidence_is_in_the_input_at_its_line(log in shuffled_lines()) {
        assert_evidence_is_in(&log);
    }

    #[test]
    fn wrapping_changes_no_finding(log in any_fixture(), wrappers in prop::collection::vec(prop::sample::select(WRAPPERS), 1..4)) {
        let wrapped: String = log.lines().map(|line| wrappers.iter().fold(line.to_owned(), |line, wrap| wrap(&line)) + "\n").collect();
        let (plain, wrapped) = (diagnose(log.as_bytes()), diagnose(wrapped.as_bytes()));
        prop_assert_eq!((&plain["verdict"], &plain["findings"]), (&wrapped["verdict"], &wrapped["findings"]));
    }
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_size_of_reads_changes_nothing(log in any_fixture(), quiet_lines in 0..5000usize, sizes in prop::collection::vec(1..5000usize, 1..8)) {
        let log = "[1/9] Building CXX object lib/Shop/CMakeFiles/Shop.dir/Basket.cpp.o\n".repeat(quiet_lines) + &log;
        prop_assert_eq!(diagnose(InPieces(log.as_bytes(), sizes.into_iter().cycle())), diagnose(log.as_bytes()));
    }
}
