//! Literals that may stand anywhere in a line.
//!
//! A line is sampled at every second byte, four bytes at a time. Each literal has two such samples in a row marked in a
//! table, once for an even place and once for an odd one. Only where a line has them is it compared with the literal.

use super::lists::{EMPTY, Entry, List, Lists, first_word, table};
use super::rarity::{is_common, rarity};
use super::{Hits, Owner};
use fearless_simd::{Level, dispatch, prelude::*, u8x32, u16x16};

const SAMPLE: usize = 4;
const STEP: usize = 2;
pub const SHORTEST_INNER_LITERAL: usize = SAMPLE;

const SAMPLES_OF_A_ROUND: usize = 16;
const ROUND: usize = STEP * SAMPLES_OF_A_ROUND;
const ROUND_BYTES: usize = ROUND - STEP + SAMPLE;

const HASHES: usize = 1 << u16::BITS;
const HASHES_PER_LIST: usize = 4;
const MULTIPLIER: u16 = 0x9E37;
/// Makes the two cases of a letter equal, and some other bytes, which only costs a comparison.
const FOLD: u8 = 0xA0;

/// What a sample can be of a literal. One may be alone if its literal is too short for two.
const ALONE: u8 = 0b001;
const SECOND: u8 = 0b010;
const FIRST: u8 = 0b100;
const MARK_BITS: usize = 3;
const ALONE_IN_EACH_SAMPLE: u64 = 0o1111_1111_1111_1111;

#[derive(Clone)]
pub struct InnerLiterals {
    lists: Lists,
    marks: Box<[u8; HASHES]>,
    /// By the hash of a sample that is second or alone.
    by_sample: Box<[List; HASHES / HASHES_PER_LIST]>,
}

impl InnerLiterals {
    pub fn new() -> Self {
        Self { lists: Lists::new(), marks: table(0), by_sample: table(EMPTY) }
    }

    /// It needs [`SHORTEST_INNER_LITERAL`] bytes.
    pub fn add(&mut self, literal: &[u8], owner: Owner) {
        let entry = self.lists.add_literal(literal, owner, true);
        self.add_samples(literal, entry);
    }

    /// As `add`, for a literal that counts only in the letter case that it has.
    pub fn add_in_its_case(&mut self, literal: &[u8], owner: Owner) {
        let entry = self.lists.add_literal(literal, owner, false);
        self.add_samples(literal, entry);
    }

    fn add_samples(&mut self, literal: &[u8], entry: Entry) {
        for parity in 0..STEP {
            let (mark, start) = match pair_in(literal, parity) {
                Some(first) => {
                    hashes_at(literal, first).for_each(|hash| self.marks[hash] |= FIRST);
                    (SECOND, first + STEP as isize)
                }
                None => (ALONE, parity as isize),
            };
            for hash in hashes_at(literal, start) {
                self.marks[hash] |= mark;
                self.lists.link(&mut self.by_sample[hash / HASHES_PER_LIST], entry, start as usize);
            }
        }
    }

    /// Adds the owner of each literal that the line holds.
    pub fn find(&self, line: &[u8], hits: &mut Hits) {
        dispatch!(Level::new(), simd => self.find_in(simd, line, line.len(), hits));
    }

    /// As `find`, for a line that is the first `length` bytes of `text`. It is faster if more follow.
    #[inline(always)]
    pub fn find_in<S: Simd>(&self, simd: S, text: &[u8], length: usize, hits: &mut Hits) {
        // Three bits for each sample, the last in the lowest.
        let mut marks = 0;
        let mut start = 0;
        while start + SAMPLE - 1 <= length {
            let hashes = match text[start..].first_chunk() {
                Some(round) => hashes_of(simd, round),
                None => hashes_of(simd, &padded(&text[start..])),
            };
            let own = hashes.iter().fold(0, |own, hash| (own << MARK_BITS) + u64::from(self.marks[usize::from(*hash)]));
            marks = marks << (MARK_BITS * SAMPLES_OF_A_ROUND) | own;
            let is_second_after_first = marks >> SECOND.ilog2() & marks >> (MARK_BITS as u32 + FIRST.ilog2());
            let suspects = (marks | is_second_after_first) & ALONE_IN_EACH_SAMPLE;
            if suspects != 0 {
                self.compare(text, length, start, suspects, hits);
            }
            start += ROUND;
        }
    }

    /// `suspects` has a bit for some samples of the round at `start`.
    #[inline(never)]
    fn compare(&self, text: &[u8], length: usize, start: usize, mut suspects: u64, hits: &mut Hits) {
        while suspects != 0 {
            let place = start + ROUND - STEP * (1 + suspects.trailing_zeros() as usize / MARK_BITS);
            suspects &= suspects - 1;
            if place < length {
                let sample = first_word(&text[place..]).to_le_bytes();
                self.lists.find(self.by_sample[hash(&sample) / HASHES_PER_LIST], text, length, place, hits);
            }
        }
    }
}

/// Where the pair of samples starts by which the literal is found at an even or an odd place. `None` if one will do.
fn pair_in(literal: &[u8], parity: usize) -> Option<isize> {
    let pairs = literal.array_windows::<{ STEP + SAMPLE }>().enumerate().skip(parity).step_by(STEP);
    if let Some((start, _)) = pairs.max_by_key(|(_, pair)| rarity(pair)) {
        return Some(start as isize);
    }
    // A sample that reaches one byte past the literal takes many places in the table, so it is the last resort.
    match literal.get(parity..parity + SAMPLE) {
        Some(only) if !is_common(only) => None,
        _ if literal.len() > parity + SAMPLE => Some(parity as isize),
        _ if parity == 1 => Some(-1),
        _ => None,
    }
}

/// The hash of the sample at `start`, or of each that it can be if it reaches past the literal.
fn hashes_at(literal: &[u8], start: isize) -> impl Iterator<Item = usize> {
    let known: [Option<u8>; SAMPLE] =
        std::array::from_fn(|index| literal.get(index.checked_add_signed(start)?).copied());
    let others = if known.contains(&None) { FOLD..=u8::MAX } else { FOLD..=FOLD };
    others.filter(|other| other | FOLD == *other).map(move |other| hash(&known.map(|byte| byte.unwrap_or(other))))
}

#[cold]
fn padded(rest: &[u8]) -> [u8; ROUND_BYTES] {
    let mut round = [0; ROUND_BYTES];
    round[..rest.len()].copy_from_slice(rest);
    round
}

#[inline(always)]
fn hash(sample: &[u8]) -> usize {
    let half = |start: usize| u16::from_ne_bytes([sample[start] | FOLD, sample[start + 1] | FOLD]);
    usize::from(half(0).wrapping_mul(MULTIPLIER).wrapping_add(half(STEP)))
}

/// [`hash`] of each sample in a round.
#[inline(always)]
fn hashes_of<S: Simd>(simd: S, round: &[u8; ROUND_BYTES]) -> [u16; SAMPLES_OF_A_ROUND] {
    let first_halves: u16x16<S> = (u8x32::from_slice(simd, &round[..ROUND]) | FOLD).bitcast();
    let second_halves: u16x16<S> = (u8x32::from_slice(simd, &round[STEP..]) | FOLD).bitcast();
    (first_halves * MULTIPLIER + second_halves).to_array()
}
