//! Lists of literals, of which a search looks at the one that a hash names.

use super::{Hits, Owner, starts_with};

/// The index of a list's first entry.
pub type List = u32;
/// The entry at this index is in no list.
pub const EMPTY: List = 0;

/// They share one vector, since thousands of small ones take longer to make than a small log takes to read.
#[derive(Clone)]
pub struct Lists {
    literals: Vec<u8>,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy, Default)]
pub struct Entry {
    /// The literal's first eight bytes in lower case, and the bits in which a text may differ from that.
    word: u64,
    free_bits: u64,
    /// Its place in `literals`.
    start: u32,
    length: u16,
    /// Where in the literal the sample starts that leads here.
    offset: u16,
    owner: Owner,
    ignores_case: bool,
    next: List,
}

pub fn table<T: Clone + std::fmt::Debug, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().expect("the same length")
}

/// The first eight bytes. Those past the end are zero.
#[inline(always)]
pub fn first_word(bytes: &[u8]) -> u64 {
    match bytes.first_chunk() {
        Some(word) => u64::from_le_bytes(*word),
        None => bytes.iter().rev().fold(0, |word, byte| word << 8 | u64::from(*byte)),
    }
}

impl Lists {
    pub fn new() -> Self {
        Self { literals: Vec::new(), entries: vec![Entry::default()] }
    }

    /// The literal is in no list yet.
    pub fn add_literal(&mut self, bytes: &[u8], owner: Owner, ignores_case: bool) -> Entry {
        let free_bits = u64::from_le_bytes(std::array::from_fn(|index| match bytes.get(index) {
            Some(byte) if ignores_case && byte.is_ascii_alphabetic() => b'a' ^ b'A',
            Some(_) => 0,
            None => u8::MAX,
        }));
        let (start, length) = (self.literals.len() as u32, bytes.len().try_into().expect("a short literal"));
        self.literals.extend(bytes);
        Entry { word: first_word(bytes) | free_bits, free_bits, start, length, owner, ignores_case, ..Entry::default() }
    }

    pub fn link(&mut self, list: &mut List, entry: Entry, offset: usize) {
        let next = std::mem::replace(list, self.entries.len() as List);
        self.entries.push(Entry { offset: offset as u16, next, ..entry });
    }

    /// Adds the owner of each literal in the list whose sample stands at that place.
    /// The line is the first `length` bytes of `text`.
    #[inline(always)]
    pub fn find(&self, mut list: List, text: &[u8], length: usize, place: usize, hits: &mut Hits) {
        while list != EMPTY {
            let entry = &self.entries[list as usize];
            list = entry.next;
            if let Some(start) = place.checked_sub(usize::from(entry.offset))
                && first_word(&text[start..]) | entry.free_bits == entry.word
                && start + usize::from(entry.length) <= length
                && (usize::from(entry.length) <= size_of::<u64>() || self.is_whole(entry, &text[start..]))
            {
                hits.add(entry.owner);
            }
        }
    }

    fn is_whole(&self, entry: &Entry, text: &[u8]) -> bool {
        let literal = &self.literals[entry.start as usize..][..usize::from(entry.length)];
        text.starts_with(literal) || entry.ignores_case && starts_with(text, literal)
    }
}
