//! Tells at a glance that a line needs no cleaning but for the margin of the line before. Most lines are so.
//!
//! It may turn down any line, and a test holds it to the full cleaning.

use super::block::Channel;
use super::margin::{Margin, Template};
use super::shared_prefix::split_tag;
use super::{environment, prefix};
use fearless_simd::{prelude::*, u8x32, u8x64};
use std::ops::Range;

/// So many bytes after the margin are looked at.
const SIGHT: usize = 64;
/// So many bytes from a line's first word on tell whether it may start with a prefix.
pub const START: usize = 16;
const NOTABLE_BYTES: usize = 8;

pub struct Shortcut {
    /// For each of the first bytes of a line: a bit for each notable start that has it there.
    start_bits: Box<[[u32; 256]; NOTABLE_BYTES]>,
    /// The margin of the last line that was cleaned in full.
    usual: Template,
    is_open: bool,
}

pub enum Glance {
    /// Where its text starts, and where that is without its white space.
    Plain {
        start: usize,
        trimmed: Range<usize>,
        channel: Option<Channel>,
    },
    Blank,
    MoreThanMargin,
    OtherMargin,
}

impl Shortcut {
    pub fn new(relays: &[&str]) -> Self {
        let mut start_bits = Box::new([[0; 256]; NOTABLE_BYTES]);
        // An empty line loses a relay's last space, and its number may have any length.
        let relays = relays.iter().filter_map(|relay| relay.trim_ascii_end().split_inclusive('9').next());
        let starts = prefix::STARTS.iter().chain(environment::STARTS).copied().chain(relays);
        for (bit, start) in (0..u32::BITS).cycle().zip(starts) {
            for (index, bits) in start_bits.iter_mut().enumerate() {
                let fitting = match start.as_bytes().get(index) {
                    Some(b'9') => &mut bits[usize::from(b'0')..=usize::from(b'9')],
                    Some(byte) => &mut bits[usize::from(*byte)..][..1],
                    None => &mut bits[..],
                };
                fitting.iter_mut().for_each(|bits| *bits |= 1 << bit);
            }
        }
        Self { start_bits, usual: Template::default(), is_open: false }
    }

    /// After a line that was cleaned in full. Without a margin, the next must be too.
    pub fn expect(&mut self, margin: Option<Margin>, starts_as_usual: bool) {
        self.is_open = margin.is_some();
        if let Some(margin) = margin.filter(|margin| !starts_as_usual || margin.len() != self.usual.length) {
            self.usual.learn(&margin);
        }
    }

    /// A line end follows the line in `chunk`.
    #[inline(always)]
    pub fn glance<S: Simd>(&self, simd: S, chunk: &str, line: Range<usize>) -> Glance {
        if !self.is_open || !self.usual.matches(simd, &chunk.as_bytes()[line.start..]) {
            return Glance::OtherMargin;
        }
        let start = line.start + self.usual.length;
        match self.plain_text(simd, chunk, start..line.end) {
            Some(trimmed) if trimmed.is_empty() => Glance::Blank,
            Some(trimmed) => Glance::Plain { start, trimmed, channel: self.usual.channel },
            None => Glance::MoreThanMargin,
        }
    }

    /// Where the text is without its white space, if it has no further prefix.
    #[inline(always)]
    fn plain_text<S: Simd>(&self, simd: S, chunk: &str, line: Range<usize>) -> Option<Range<usize>> {
        let bytes = chunk.as_bytes();
        let head: &[u8; SIGHT + START] = bytes.get(line.start..)?.first_chunk()?;
        let sight = u8x64::from_slice(simd, &head[..SIGHT]);
        let blanks = sight.simd_le(b' ').to_bitmask();
        let indent = blanks.trailing_ones() as usize;
        if line.start + indent >= line.end {
            return (line.start <= line.end).then_some(0..0);
        }
        if indent == SIGHT || self.may_have_prefix(head[indent..].first_chunk()?) {
            return None;
        }
        let word = FirstWord::among(blanks);
        let needs_more = match indent {
            0 => word.may_be_tag(sight) && split_tag(&chunk[line.clone()]).is_some(),
            environment::ENTRY_INDENT => word.may_be_entry(sight) && environment::is_entry(&bytes[line.clone()]),
            _ => false,
        };
        let end = trimmed_end(simd, &bytes[..line.end]);
        let ending = bytes[..end].last_chunk()?;
        (!needs_more && !prefix::may_name_robot_mark(ending)).then_some(line.start + indent..end)
    }

    #[inline(always)]
    fn may_have_prefix(&self, start: &[u8; START]) -> bool {
        let bits = |bytes: Range<usize>| {
            bytes.fold(u32::MAX, |bits, index| bits & self.start_bits[index][usize::from(start[index])])
        };
        let first_bits = bits(0..3);
        first_bits != 0 && !prefix::only_looks_like_one(start) && first_bits & bits(3..NOTABLE_BYTES) != 0
            || prefix::may_start_with_month(start)
    }
}

/// Each field has a bit for each byte in sight.
#[derive(Clone, Copy)]
struct FirstWord {
    /// With the indentation.
    whole: u64,
    last_byte: u64,
    /// The first byte of the second word. It is 0 if that is out of sight.
    next_start: u64,
}

impl FirstWord {
    #[inline(always)]
    fn among(blanks: u64) -> Self {
        let past_indent = blanks & blanks.wrapping_add(1);
        let first_blank = past_indent & past_indent.wrapping_neg();
        let next_start = past_indent.wrapping_add(first_blank) & !past_indent;
        Self { whole: first_blank.wrapping_sub(1), last_byte: first_blank >> 1, next_start }
    }

    /// `name> `, `name | ` or `package:task: `.
    #[inline(always)]
    fn may_be_tag<S: Simd>(self, sight: u8x64<S>) -> bool {
        let bars = (sight.simd_eq(b'|') | sight.simd_eq(b'>')).to_bitmask();
        let colons = sight.simd_eq(b':').to_bitmask() & self.whole;
        let letters = sight.simd_ge(b'A').to_bitmask();
        let task_end = if colons.count_ones() > 1 { colons & letters << 1 & self.last_byte } else { 0 };
        let is_far_from_next = self.last_byte != 0 && self.next_start == 0;
        (bars & (self.last_byte | self.next_start) | task_end) != 0 || is_far_from_next
    }

    #[inline(always)]
    fn may_be_entry<S: Simd>(self, sight: u8x64<S>) -> bool {
        sight.simd_eq(b'=').to_bitmask() & self.whole != 0 || self.last_byte == 0
    }
}

#[inline(always)]
fn trimmed_end<S: Simd>(simd: S, bytes: &[u8]) -> usize {
    let tail = bytes.last_chunk::<32>().map(|tail| u8x32::from_slice(simd, tail));
    match tail.map(|tail| tail.simd_le(b' ').to_bitmask() as u32) {
        Some(blanks) if blanks != u32::MAX => bytes.len() - blanks.leading_ones() as usize,
        _ => bytes.trim_ascii_end().len(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::described;
    use proptest::prelude::*;

    const MARGINS: &[&str] = &[
        "",
        "2026-01-02T03:04:05.1234567Z ",
        "job\tstep\t2026-01-02T03:04:05.1234567Z ",
        "job\tother\t",
        "[03:04:05] ",
        "[03:04:05] : ",
        "[    8s] ",
        "9:04:05 PM: ",
        "web-1  | ",
        "[linux] ",
        "| ",
        "03:04:05 shop> ",
        "03:04:05 ",
        "#8 12.34 ",
        "2026-01-02T03:04:05.1234567Z #9 1.5 ",
    ];
    const PIECES: &[&str] = &[
        " ",
        " ",
        "  ",
        "\t",
        "7",
        "42",
        "a",
        "word",
        "é",
        ":",
        ": ",
        ".",
        "/",
        "%",
        "s",
        "=",
        "|",
        "| ",
        ">",
        ">> ",
        "#",
        "[",
        "]",
        "] ",
        "(",
        ")",
        "&& ",
        "UTC ",
        "01O ",
        "\u{feff}",
        "03:04:05 ",
        "2026/01/02 ",
        "2026 01 02 ",
        "Aug  2 ",
        "web-1  | ",
        "shop:build: ",
        "[linux] ",
        "cargo:warning=",
        "DEBUG util.py:44: ",
        "# |",
        "argv: [",
        "environment:",
        "using PTY: False",
        "NAME=",
        "1: Test command: ",
        "(new ones prefixed by >>)",
        "\x1b[1m",
        "\r",
        "                                        ",
        "a-name-that-takes-forty-bytes-of-a-line-",
    ];

    /// A few lines, each of which comes up to five times in a row, since a tag is learned from a run.
    fn lines() -> impl Strategy<Value = String> {
        let margin = prop::option::weighted(0.1, prop::sample::select(MARGINS));
        let text = prop::collection::vec(prop::sample::select(PIECES), 0..6);
        (prop::sample::select(MARGINS), prop::collection::vec((margin, text, 1..6_usize), 1..12)).prop_map(
            |(usual, lines)| {
                let line = |(margin, text, count): &(Option<&str>, Vec<&str>, usize)| {
                    format!("{}{}\n", margin.unwrap_or(usual), text.concat()).repeat(*count)
                };
                // Other lines keep the log from having a constant prefix, and give the last line room.
                let start = if usual.starts_with("job") { usual } else { "" };
                let others: String =
                    (0..12).map(|index| format!("{start}{}\n", ["tidy", "up"][index % 2].repeat(60))).collect();
                [others.clone(), lines.iter().map(line).collect(), others].concat()
            },
        )
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(1000))]
        #[test]
        fn it_gives_what_the_full_cleaning_gives(log in lines()) {
            prop_assert_eq!(described(&log, true), described(&log, false));
        }
    }
}
