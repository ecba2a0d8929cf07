//! Searches raw text for the few bytes at which there is something to do, so that nothing else need look at each byte.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use std::ops::Range;

const STRIDE: usize = 64;
const NO_BREAK_SPACE: [u8; 2] = [0xC2, 0xA0];
/// Few strides have more line ends. So many are always written, since the processor cannot foresee their number.
const USUAL_ENDS: usize = 4;

pub struct Stops {
    /// The place of each LF and CR.
    pub line_ends: Vec<u32>,
    pub oddities: Oddities,
}

/// A bit for each byte that a terminal may not show as it is: a control, a no-break space, or the bracket of a colour
/// whose ESC was spelled out or lost.
pub struct Oddities(Vec<u64>);

impl Oddities {
    /// The place of the first in that range. If there is none, it is at or past the range's end.
    #[inline]
    pub fn next_within(&self, range: Range<usize>) -> usize {
        let first = range.start / STRIDE;
        let own_bits = self.0.get(first).map_or(0, |bits| bits >> (range.start % STRIDE));
        if own_bits != 0 {
            return range.start + own_bits.trailing_zeros() as usize;
        }
        let later = (first + 1..range.end.div_ceil(STRIDE).min(self.0.len())).find(|index| self.0[*index] != 0);
        later.map_or(usize::MAX, |index| index * STRIDE + self.0[index].trailing_zeros() as usize)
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
    let (mut end_bits, mut odd_bits) = (vec![0; whole_strides + 1], vec![0; whole_strides + 1]);
    for ((stride, ends), oddities) in bytes.windows(STRIDE + 1).step_by(STRIDE).zip(&mut end_bits).zip(&mut odd_bits) {
        (*ends, *oddities) = stops_in(simd, stride);
    }
    (end_bits[whole_strides], odd_bits[whole_strides]) = stops_in(simd, &last_stride);
    let mut line_ends = Vec::with_capacity(bytes.len() / 32);
    for (index, bits) in end_bits.into_iter().enumerate() {
        push_places((index * STRIDE) as u32, bits, &mut line_ends);
    }
    Stops { line_ends, oddities: Oddities(odd_bits) }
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

#[inline(always)]
fn push_places(start: u32, mut bits: u64, places: &mut Vec<u32>) {
    let wanted = places.len() + bits.count_ones() as usize;
    loop {
        let mut next_places = [0; USUAL_ENDS];
        for place in &mut next_places {
            *place = start + bits.trailing_zeros();
            bits &= bits.wrapping_sub(1);
        }
        places.extend_from_slice(&next_places);
        if bits == 0 {
            return places.truncate(wanted);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn it_agrees_with_a_plain_search(text in r"([a-zé\t]{0,70}|[\n\r\x1b\x07\u{a0}©^\[0mK]{1,9}){0,5}") {
            let stops = Stops::of(&text);
            let line_ends: Vec<u32> = text.match_indices(['\n', '\r']).map(|(place, _)| place as u32).collect();
            prop_assert_eq!(stops.line_ends, line_ends);
            let is_odd = |place: &usize| {
                let odd_starts = ["\x1b", "\x07", "\u{a0}", "[0", "[K", "[["];
                odd_starts.iter().any(|start| text.as_bytes()[*place..].starts_with(start.as_bytes()))
            };
            for place in 0..=text.len() {
                prop_assert_eq!(stops.oddities.next_within(place..text.len()), (place..text.len()).find(is_odd).unwrap_or(usize::MAX));
            }
        }
    }
}
