//! Searches raw text for the few bytes at which there is something to do, so that nothing else need look at each byte.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use std::ops::Range;

const STRIDE: usize = 64;
const NO_BREAK_SPACE: [u8; 2] = [0xC2, 0xA0];

pub struct Stops {
    /// Each LF and CR.
    pub line_ends: Places,
    /// Each byte that a terminal may not show as it is: a control, a no-break space, or the bracket of a colour whose
    /// ESC was spelled out or lost.
    pub oddities: Places,
}

/// A bit for each byte of a text, and then two words without any.
pub struct Places(Vec<u64>);

impl Places {
    /// The first in that range. If there is none, the result is at or past the range's end.
    #[inline(always)]
    pub fn first_in(&self, range: Range<usize>) -> usize {
        // Two words reach the end of most lines.
        let bits_from = |word: usize| u128::from(self.0[word + 1]) << STRIDE | u128::from(self.0[word]);
        let mut start = range.start;
        let mut bits = bits_from(start / STRIDE) >> (start % STRIDE);
        while bits == 0 {
            start = (start / STRIDE + 2) * STRIDE;
            if start >= range.end {
                return usize::MAX;
            }
            bits = bits_from(start / STRIDE);
        }
        start + bits.trailing_zeros() as usize
    }
}

impl Stops {
    pub fn of(text: &str) -> Self {
        dispatch!(Level::new(), simd => find_stops(simd, text.as_bytes()))
    }
}

#[inline(always)]
fn find_stops<S: Simd>(simd: S, bytes: &[u8]) -> Stops {
    let whole_strides = bytes.len().saturating_sub(1) / STRIDE;
    let mut last_stride = [b' '; STRIDE + 1];
    last_stride[..bytes.len() - whole_strides * STRIDE].copy_from_slice(&bytes[whole_strides * STRIDE..]);
    let (mut end_bits, mut odd_bits) = (vec![0; whole_strides + 3], vec![0; whole_strides + 3]);
    for ((stride, ends), oddities) in bytes.windows(STRIDE + 1).step_by(STRIDE).zip(&mut end_bits).zip(&mut odd_bits) {
        (*ends, *oddities) = stops_in(simd, stride);
    }
    (end_bits[whole_strides], odd_bits[whole_strides]) = stops_in(simd, &last_stride);
    Stops { line_ends: Places(end_bits), oddities: Places(odd_bits) }
}

/// The line ends and the oddities, with a bit for each byte but the last.
#[inline(always)]
fn stops_in<S: Simd>(simd: S, stride: &[u8]) -> (u64, u64) {
    let (byte, next) = (u8x64::from_slice(simd, &stride[..STRIDE]), u8x64::from_slice(simd, &stride[1..]));
    let is_line_end = byte.simd_eq(b'\n') | byte.simd_eq(b'\r');
    let is_control = byte.simd_lt(b' ') & !(is_line_end | byte.simd_eq(b'\t'));
    let is_no_break_space = byte.simd_eq(NO_BREAK_SPACE[0]) & next.simd_eq(NO_BREAK_SPACE[1]);
    let may_be_spelled = byte.simd_eq(b'[') & (next.simd_eq(b'0') | next.simd_eq(b'K') | next.simd_eq(b'['));
    (is_line_end.to_bitmask(), (is_control | is_no_break_space | may_be_spelled).to_bitmask())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn it_agrees_with_a_plain_search(text in r"([a-zé\t]{0,70}|[\n\r\x1b\x07\u{a0}©^\[0mK]{1,9}){0,5}") {
            let stops = Stops::of(&text);
            let is_line_end = |place: &usize| b"\n\r".contains(&text.as_bytes()[*place]);
            let is_odd = |place: &usize| {
                let odd_starts = ["\x1b", "\x07", "\u{a0}", "[0", "[K", "[["];
                odd_starts.iter().any(|start| text.as_bytes()[*place..].starts_with(start.as_bytes()))
            };
            for place in 0..=text.len() {
                let rest = place..text.len();
                prop_assert_eq!(stops.line_ends.first_in(rest.clone()), rest.clone().find(is_line_end).unwrap_or(usize::MAX));
                prop_assert_eq!(stops.oddities.first_in(rest.clone()), rest.clone().find(is_odd).unwrap_or(usize::MAX));
            }
        }
    }
}
