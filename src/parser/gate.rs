//! Decides which stretches of a log are worth parsing, with one vectorised search over raw bytes.
//!
//! A block is parsed if it or a neighbour holds an alarm word, or if it is at either end of the log.
//! Of the others only the line ends are counted. Blocks are cut at fixed offsets, so the result
//! does not depend on how the input arrives.

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use std::io::{self, Read};
use std::sync::LazyLock;

const BLOCK_BYTES: usize = 64 << 10;

/// Pieces of the words that mark a failure or a step. Each starts at its rarest four bytes,
/// which are what the vector search compares, and there are at most 32, which is its fast case.
const ALARMS: &[&str] = &[
    "ror:",
    "ror[",
    "ror\x1b",
    "ror C",
    "ror L",
    "ror :",
    "RROR",
    "FAIL",
    "ailed",
    "*** ",
    "XPASS",
    "UNRESOLVED",
    "TIMEOUT",
    "ndefined ",
    "multiple def",
    "No space",
    "of memory",
    "Killed",
    "imed out",
    "xit code",
    "xited with",
    "Traceback",
    "k dump",
    "@@@B",
    "@@@S",
    "##[",
    "travis_",
    "_start:",
    "Z:root:",
    "[Pipeline]",
    " OK ]",
];
const LONGEST_ALARM: usize = 12;

static SEARCH: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let mut builder = AhoCorasick::builder();
    builder.match_kind(MatchKind::LeftmostFirst).kind(Some(AhoCorasickKind::NoncontiguousNFA));
    builder.build(ALARMS).expect("a small set of literals")
});

pub enum Block<'a> {
    Parse(&'a [u8]),
    Skip(&'a [u8]),
}

/// Hands every byte of `input` to `sink`, also those that came before an error.
pub fn for_each_block(input: &mut dyn Read, parse_all: bool, mut sink: impl FnMut(Block)) -> io::Result<()> {
    let (mut current, mut next) = (Vec::with_capacity(BLOCK_BYTES), Vec::new());
    let mut outcome = fill(input, &mut current);
    let (mut alarm_before, mut alarm_here) = (true, true);
    while outcome.is_ok() && current.len() == BLOCK_BYTES {
        outcome = fill(input, &mut next);
        let alarm_next = parse_all || next.len() < BLOCK_BYTES || has_alarm(&next) || has_alarm_across(&current, &next);
        sink(if alarm_before || alarm_here || alarm_next { Block::Parse(&current) } else { Block::Skip(&current) });
        (alarm_before, alarm_here) = (alarm_here, alarm_next);
        std::mem::swap(&mut current, &mut next);
    }
    sink(Block::Parse(&current));
    outcome
}

/// Reads into the same initialised memory each time; `read_to_end` would zero it again.
fn fill(input: &mut dyn Read, block: &mut Vec<u8>) -> io::Result<()> {
    block.resize(BLOCK_BYTES, 0);
    let mut filled = 0;
    let outcome = loop {
        match input.read(&mut block[filled..]) {
            Ok(count) if count == 0 || filled + count == BLOCK_BYTES => {
                filled += count;
                break Ok(());
            }
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => break Err(error),
        }
    };
    block.truncate(filled);
    outcome
}

fn has_alarm(bytes: &[u8]) -> bool {
    // lit prints XFAIL for thousands of healthy tests.
    SEARCH.find_iter(bytes).any(|found| !bytes[..found.end()].ends_with(b"XFAIL"))
}

fn has_alarm_across(left: &[u8], right: &[u8]) -> bool {
    has_alarm(&[&left[left.len() - LONGEST_ALARM..], &right[..LONGEST_ALARM]].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed_blocks(log: &[u8]) -> Vec<bool> {
        let mut parsed = Vec::new();
        for_each_block(&mut &log[..], false, |block| parsed.push(matches!(block, Block::Parse(_)))).unwrap();
        parsed
    }

    #[test]
    fn an_alarm_across_two_blocks_opens_them_and_their_neighbour() {
        let mut log = vec![b'.'; 10 * BLOCK_BYTES + 1];
        assert!(!parsed_blocks(&log)[4..7].contains(&true));
        log[5 * BLOCK_BYTES - 2..][..7].copy_from_slice(b"FAILED:");
        assert_eq!(parsed_blocks(&log)[3..8], [false, true, true, true, false]);
    }

    #[test]
    fn healthy_lines_raise_no_alarm() {
        assert!(!has_alarm(b"XFAIL: a :: Error.ll\ncc -Werror=all Failure.c\na.c:1:2: warning: unused 'error1'"));
        assert!(ALARMS.len() <= 32 && ALARMS.iter().all(|word| (3..=LONGEST_ALARM).contains(&word.len())));
    }
}
