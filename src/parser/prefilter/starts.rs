//! Literals that must start the line.

use super::lists::{EMPTY, List, Lists, first_word, table};
use super::{Hits, Owner};

const KEY_BYTES: usize = 4;
const KEY_BITS: u32 = 14;
const BYTE_CLASSES: usize = 64;

#[derive(Clone)]
pub struct StartLiterals {
    lists: Lists,
    /// By the hash of their first four bytes.
    long: Box<[List; 1 << KEY_BITS]>,
    /// Those with fewer, by their first two.
    short: Box<[List; BYTE_CLASSES * BYTE_CLASSES]>,
}

impl StartLiterals {
    pub fn new() -> Self {
        Self { lists: Lists::new(), long: table(EMPTY), short: table(EMPTY) }
    }

    pub fn add(&mut self, literal: &[u8], owner: Owner) {
        let entry = self.lists.add_literal(literal, owner, true);
        let word = first_word(literal);
        let lists = match literal.len() {
            1 => &mut self.short[short_key(word)..][..BYTE_CLASSES],
            ..KEY_BYTES => &mut self.short[short_key(word)..][..1],
            _ => &mut self.long[long_key(word)..][..1],
        };
        lists.iter_mut().for_each(|list| self.lists.link(list, entry, 0));
    }

    /// Adds the owner of each literal that the line starts with.
    pub fn find(&self, line: &[u8], hits: &mut Hits) {
        self.find_in(line, line.len(), hits);
    }

    /// As `find`, for a line that is the first `length` bytes of `text`. It is faster if more follow.
    #[inline(always)]
    pub fn find_in(&self, text: &[u8], length: usize, hits: &mut Hits) {
        let word = first_word(text);
        let (short, long) = (self.short[short_key(word)], self.long[long_key(word)]);
        if short | long != EMPTY {
            self.lists.find(short, text, length, 0, hits);
            self.lists.find(long, text, length, 0, hits);
        }
    }
}

/// Equal for both cases of a letter, and for some other bytes, which only costs a comparison.
#[inline(always)]
fn short_key(word: u64) -> usize {
    let class = |byte: u8| usize::from((byte & 0x1f) | (byte & 0x40) >> 1);
    class(word as u8) * BYTE_CLASSES + class((word >> 8) as u8)
}

/// Knuth's multiplicative hash, of either case.
#[inline(always)]
fn long_key(word: u64) -> usize {
    ((word as u32 | 0x2020_2020).wrapping_mul(0x9E37_79B1) >> (u32::BITS - KEY_BITS)) as usize
}
