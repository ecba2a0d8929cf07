//! Decides which stretches of a log are worth parsing, with one vectorised search over raw bytes.
//!
//! A block is parsed if it or a neighbour holds an alarm word, or if it is at either end of the log.
//! Of the others only the line ends are counted. Blocks are cut at fixed offsets, so the result
//! does not depend on how the input arrives.

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use std::io::{self, Read};
use std::sync::LazyLock;

const BLOCK_BYTES: usize = 64 << 10;

/// Pieces of the words that mark a failure or a step. The vector search compares their first four
/// bytes, takes at most 32 in its fast case, and filters each column of this table together.
/// The columns are arranged so that healthy logs rarely pass a filter: run the benchmark after a change.
#[rustfmt::skip]
const ALARMS: &[&str] = &[
    "ror\x1b", "Z:root:", "k dump", "xit code", "TIMEOUT", "##[e", "Killed", "aceback",
    "ror C", "_start:", "@@@S", "XPASS", "[Pipeline]", "UNRESOLVED", "ailed", "xited with",
    "ror:", "tiple def", "imed out", "FAIL", "##[s", "of memory", "ror[", "ndefined ",
    "*** ", "vis_time", "@@@B", "No space", "RROR", "##[g", "ror L", "ror a",
];
const SEAM_BYTES: usize = 256;

static SEARCH: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let mut builder = AhoCorasick::builder();
    builder.match_kind(MatchKind::LeftmostFirst).kind(Some(AhoCorasickKind::NoncontiguousNFA));
    builder.build(ALARMS).expect("a small set of literals")
});

#[derive(Clone, Copy)]
pub enum Block<'a> {
    Parse(&'a [u8]),
    Skip(&'a [u8]),
}

/// Hands every byte of `input` to `sink`, also those that came before an error.
pub fn for_each_block(
    input: &mut dyn Read,
    has_alarm: impl Fn(&[u8]) -> bool,
    mut sink: impl FnMut(Block),
) -> io::Result<()> {
    let (mut current, mut next) = (Vec::with_capacity(BLOCK_BYTES), Vec::new());
    let mut outcome = fill(input, &mut current);
    let (mut alarm_before, mut alarm_here) = (true, true);
    while outcome.is_ok() && current.len() == BLOCK_BYTES {
        outcome = fill(input, &mut next);
        let alarm_next =
            next.len() < BLOCK_BYTES || has_alarm(after_first_line(&next)) || has_alarm(&seam(&current, &next));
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

pub fn has_alarm(bytes: &[u8], is_harmless: fn(&[u8]) -> bool) -> bool {
    let line_start = |word: usize| {
        let before = &bytes[word.saturating_sub(SEAM_BYTES)..word];
        &before[memchr::memrchr(b'\n', before).map_or(0, |end| end + 1)..]
    };
    // lit prints XFAIL for thousands of healthy tests.
    let is_alarm =
        |word: std::ops::Range<usize>| !bytes[..word.end].ends_with(b"XFAIL") && !is_harmless(line_start(word.start));
    SEARCH.find_iter(bytes).any(|found| is_alarm(found.range()))
}

/// The line that two blocks share, whole if it is of ordinary length.
fn seam(left: &[u8], right: &[u8]) -> Vec<u8> {
    let (left, right) = (&left[left.len() - SEAM_BYTES..], &right[..SEAM_BYTES]);
    [&left[memchr::memrchr(b'\n', left).unwrap_or(0)..], &right[..memchr::memchr(b'\n', right).unwrap_or(SEAM_BYTES)]]
        .concat()
}

/// What the seam does not cover.
fn after_first_line(block: &[u8]) -> &[u8] {
    &block[memchr::memchr(b'\n', &block[..SEAM_BYTES]).unwrap_or(0)..]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed_blocks(log: &[u8]) -> Vec<bool> {
        let mut parsed = Vec::new();
        for_each_block(
            &mut &log[..],
            |bytes| has_alarm(bytes, |_| false),
            |block| parsed.push(matches!(block, Block::Parse(_))),
        )
        .unwrap();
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
        assert!(!has_alarm(
            b"XFAIL: a :: Error.ll\ncc -Werror=all Failure.c\na.c:1:2: warning: unused 'error1'",
            |_| false
        ));
        assert!(ALARMS.len() <= 32 && ALARMS.iter().all(|word| word.len() >= 4));
    }
}
