//! Searches raw text for the few bytes at which there is something to do, so that nothing else need look at each byte.

use super::escapes::ESCAPE;
use super::spelled_colour::is_spelled_at;
use fearless_simd::{Level, dispatch, prelude::*, u8x64};

const STRIDE: usize = 64;
const NO_BREAK_SPACE: [u8; 2] = [0xC2, 0xA0];

/// What a line has beside the text that it shows.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Oddities {
    pub has_escape: bool,
    /// Any other control but a tab, or a no-break space.
    pub has_control: bool,
    pub spells_escape: bool,
}

impl Oddities {
    pub fn of(line: &str) -> Self {
        let mut oddities = Self::default();
        stops(line.as_bytes()).into_iter().for_each(|stop| oddities.note(line.as_bytes(), stop as usize));
        oddities
    }

    /// For a stop that ends no line.
    #[inline(never)]
    pub fn note(&mut self, bytes: &[u8], stop: usize) {
        match bytes[stop] {
            ESCAPE => self.has_escape = true,
            b'[' => self.spells_escape |= is_spelled_at(bytes, stop),
            _ => self.has_control = true,
        }
    }
}

/// The places of the line ends and of all that may be an oddity.
pub fn stops(bytes: &[u8]) -> Vec<u32> {
    dispatch!(Level::new(), simd => find_stops(simd, bytes))
}

#[inline(always)]
fn find_stops<S: Simd>(simd: S, bytes: &[u8]) -> Vec<u32> {
    let mut stops = Vec::with_capacity(bytes.len() / 32);
    let mut padded = [b' '; STRIDE + 1];
    for start in (0..bytes.len()).step_by(STRIDE) {
        let rest = &bytes[start..];
        let stride = rest.first_chunk().unwrap_or_else(|| {
            padded[..rest.len()].copy_from_slice(rest);
            &padded
        });
        let mut mask = stops_in(simd, stride);
        while mask != 0 {
            stops.push(start as u32 + mask.trailing_zeros());
            mask &= mask - 1;
        }
    }
    stops
}

/// A bit for each byte but the last.
#[inline(always)]
fn stops_in<S: Simd>(simd: S, stride: &[u8; STRIDE + 1]) -> u64 {
    let (byte, next) = (u8x64::from_slice(simd, &stride[..STRIDE]), u8x64::from_slice(simd, &stride[1..]));
    let is_control = byte.simd_lt(b' ') & !byte.simd_eq(b'\t');
    let is_no_break_space = byte.simd_eq(NO_BREAK_SPACE[0]) & next.simd_eq(NO_BREAK_SPACE[1]);
    let may_be_spelled = byte.simd_eq(b'[') & (next.simd_eq(b'0') | next.simd_eq(b'K') | next.simd_eq(b'['));
    (is_control | is_no_break_space | may_be_spelled).to_bitmask()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn it_agrees_with_a_plain_search(line in r"([a-zé\t]{0,70}|[\x1b\x07\u{a0}©^\[0mK]{1,4}){0,5}") {
            let found = Oddities::of(&line);
            prop_assert_eq!(found.has_escape, line.contains('\x1b'));
            prop_assert_eq!(found.has_control, line.contains(['\x07', '\u{a0}']));
            let line = line.replace("\x1b[", "\x1b");
            prop_assert_eq!(found.spells_escape, ["[0m", "[K", "^[["].iter().any(|spelling| line.contains(spelling)));
        }
    }
}
