//! Finds which of many literals a line holds, so that the rules which need other words never see it.
//!
//! The search is exact and ignores ASCII case. It decides how cheaply a line is dismissed, never whether it counts.
//! aho-corasick's vector search stops at 64 patterns, and its automaton is several times slower than this.

use std::sync::LazyLock;

/// A literal that starts with this must start the line.
pub const ANCHOR: u8 = b'^';

/// A line is sampled at every second byte, four bytes at a time. Any five bytes hold one such sample.
const SAMPLE_BYTES: usize = 4;
pub const SHORTEST_INNER_LITERAL: usize = SAMPLE_BYTES;

/// With some hundred literals, a set of this size lets one sample in 300 through.
const SAMPLE_HASH_BITS: u32 = 18;
const SAMPLE_HASHES: usize = 1 << SAMPLE_HASH_BITS;
const HASHES_PER_LIST: usize = 16;
const BYTE_CLASSES: usize = 64;

/// Makes the two cases of a letter equal, and some other bytes, which only costs a comparison.
const FOLD: u32 = 0xA0A0_A0A0;

/// The number by which the caller knows the owner of a literal.
pub type Owner = u16;

/// One way to come upon a literal, as a link in a list.
#[derive(Clone, Copy)]
struct Entry {
    /// The literal's first eight bytes in lower case, which of them are there, and the bit that tells a letter's case.
    word: u64,
    mask: u64,
    case_bits: u64,
    /// Where in the literal the sample that leads here starts. It may be the byte before.
    offset: i32,
    literal: u32,
    next: u32,
}

/// Ends a list. The entry at this index is in none.
const END: u32 = 0;

/// Lists share one vector, since thousands of small ones take longer to make than a small log takes to read.
#[derive(Clone)]
pub struct Prefilter {
    literals: Vec<(Box<[u8]>, Owner)>,
    entries: Vec<Entry>,
    /// The lists of anchored literals: by the hash of their first sample, or if they are shorter by their first two bytes.
    starts: Box<[u32; SAMPLE_HASHES / HASHES_PER_LIST]>,
    short_starts: Box<[u32; BYTE_CLASSES * BYTE_CLASSES]>,
    /// For each hash: whether an inner literal has a sample with it.
    sample_hashes: Box<[bool; SAMPLE_HASHES]>,
    /// The lists of inner literals, by the upper bits of those hashes.
    inner: Box<[u32; SAMPLE_HASHES / HASHES_PER_LIST]>,
}

fn table<T: Clone + std::fmt::Debug, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().expect("the same length")
}

impl Prefilter {
    pub fn new() -> Self {
        Self {
            literals: Vec::new(),
            entries: vec![Entry { word: 0, mask: 0, case_bits: 0, offset: 0, literal: 0, next: END }],
            starts: table(END),
            short_starts: table(END),
            sample_hashes: table(false),
            inner: table(END),
        }
    }

    fn add_literal(&mut self, bytes: &[u8], owner: Owner) -> Entry {
        let mask = u64::MAX >> (8 * (8 - bytes.len().min(8)));
        let letters: [u8; 8] =
            std::array::from_fn(|index| if bytes.get(index).is_some_and(u8::is_ascii_alphabetic) { 0x20 } else { 0 });
        let case_bits = first_word(&letters);
        let literal = self.literals.len() as u32;
        self.literals.push((bytes.into(), owner));
        Entry { word: first_word(bytes) | case_bits, mask, case_bits, offset: 0, literal, next: END }
    }

    /// Adds a literal that must start the line.
    pub fn add_start(&mut self, bytes: &[u8], owner: Owner) {
        let entry = self.add_literal(bytes, owner);
        let mut add = |list: &mut u32| {
            let next = std::mem::replace(list, self.entries.len() as u32);
            self.entries.push(Entry { next, ..entry });
        };
        let first = class(bytes[0]) * BYTE_CLASSES;
        match bytes.len() {
            1 => self.short_starts[first..][..BYTE_CLASSES].iter_mut().for_each(add),
            ..SAMPLE_BYTES => add(&mut self.short_starts[first + class(bytes[1])]),
            _ => add(&mut self.starts[hash(bytes) / HASHES_PER_LIST]),
        }
    }

    /// Adds a literal that may stand anywhere. It needs [`SHORTEST_INNER_LITERAL`] bytes.
    pub fn add_inner(&mut self, bytes: &[u8], owner: Owner) {
        let entry = self.add_literal(bytes, owner);
        let mut add = |sample: &[u8], offset: i32| {
            let hash = hash(sample);
            self.sample_hashes[hash] = true;
            let next = std::mem::replace(&mut self.inner[hash / HASHES_PER_LIST], self.entries.len() as u32);
            self.entries.push(Entry { offset, next, ..entry });
        };
        if let Some(start) = rarest_window(bytes) {
            add(&bytes[start..], start as i32);
            add(&bytes[start + 1..], start as i32 + 1);
        } else {
            // At an odd position so short a literal is sampled with whichever byte is before it.
            add(bytes, 0);
            for before in (0..=u8::MAX).filter(|byte| byte | FOLD as u8 == *byte) {
                add(&[before, bytes[0], bytes[1], bytes[2]], -1);
            }
        }
    }

    /// The owner of the entry's literal, if the text starts with that. `word` is the text's first.
    #[inline(always)]
    fn owner_at(&self, entry: &Entry, text: &[u8], word: u64) -> Option<Owner> {
        if (word | entry.case_bits) & entry.mask != entry.word {
            return None;
        }
        let (literal, owner) = &self.literals[entry.literal as usize];
        let is_whole = literal.len() <= 8 || text.starts_with(literal) || starts_with(text, literal);
        is_whole.then_some(*owner)
    }

    /// Adds the owner of each anchored literal that the line starts with.
    #[inline(always)]
    pub fn find_starts(&self, line: &[u8], owners: &mut Vec<Owner>) {
        let word = first_word(line);
        let short = self.short_starts[class(word as u8) * BYTE_CLASSES + class((word >> 8) as u8)];
        let long = self.starts[hash(&word.to_le_bytes()) / HASHES_PER_LIST];
        if short | long == END {
            return;
        }
        for mut next in [short, long] {
            while next != END {
                let entry = &self.entries[next as usize];
                if let Some(owner) = self.owner_at(entry, line, word) {
                    owners.push(owner);
                }
                next = entry.next;
            }
        }
    }

    /// Adds the owner of each inner literal that the line holds.
    #[inline(never)]
    pub fn find_inner(&self, line: &[u8], owners: &mut Vec<Owner>) {
        /// Four samples with one branch keep the processor busy.
        const ROUND: usize = 8;
        const ROUND_BYTES: usize = ROUND - 2 + SAMPLE_BYTES;
        let sample_hashes = &*self.sample_hashes;
        let is_hit = |sample: &[u8]| sample_hashes[hash(sample)];
        // Written out, since `map` is not always inlined.
        let hits_in =
            |round: &[u8; ROUND_BYTES]| [is_hit(round), is_hit(&round[2..]), is_hit(&round[4..]), is_hit(&round[6..])];
        let mut verify_hits = |start: usize, hits: [bool; 4]| {
            if hits[0] | hits[1] | hits[2] | hits[3] {
                self.verify(
                    line,
                    start,
                    u32::from_le_bytes([hits[0].into(), hits[1].into(), hits[2].into(), hits[3].into()]),
                    owners,
                );
            }
        };
        // The last round overlaps the one before, and keeps to even positions.
        let Some(last_start) = (line.len() & !1).checked_sub(ROUND_BYTES) else {
            let is_hit_at = |step: usize| line.len() >= step + SAMPLE_BYTES && is_hit(&line[step..]);
            return verify_hits(0, [is_hit_at(0), is_hit_at(2), is_hit_at(4), is_hit_at(6)]);
        };
        let mut rest = line;
        while let Some(round) = rest.first_chunk() {
            verify_hits(line.len() - rest.len(), hits_in(round));
            rest = &rest[ROUND..];
        }
        if let Some(round) = line[last_start..].first_chunk() {
            verify_hits(last_start, hits_in(round));
        }
    }

    /// `hits` has a byte for each sample from `start` on.
    #[inline(never)]
    fn verify(&self, line: &[u8], start: usize, mut hits: u32, owners: &mut Vec<Owner>) {
        while hits != 0 {
            let position = start + hits.trailing_zeros() as usize / 4;
            hits &= hits - 1;
            let mut next = self.inner[hash(&line[position..]) / HASHES_PER_LIST];
            while next != END {
                let entry = &self.entries[next as usize];
                let text = line.get(position.wrapping_add_signed(-entry.offset as isize)..).unwrap_or_default();
                if let Some(owner) = self.owner_at(entry, text, first_word(text))
                    && !owners.contains(&owner)
                {
                    owners.push(owner);
                }
                next = entry.next;
            }
        }
    }
}

/// What the prefilter computes, for one literal and without its tables.
pub fn holds(line: &str, literal: &str) -> bool {
    let (line, literal) = (line.as_bytes(), literal.as_bytes());
    if let Some(start) = literal.strip_prefix(&[ANCHOR]) {
        return starts_with(line, start);
    }
    let mut starts = memchr::memchr2_iter(literal[0].to_ascii_lowercase(), literal[0].to_ascii_uppercase(), line);
    starts.any(|start| starts_with(&line[start..], literal))
}

#[inline]
fn starts_with(line: &[u8], literal: &[u8]) -> bool {
    // Most near misses differ at the end.
    line.len() >= literal.len() && line.iter().zip(literal).rev().all(|(left, right)| left.eq_ignore_ascii_case(right))
}

/// Equal for both cases of a letter, and for some other bytes, which only costs a comparison.
#[inline]
fn class(byte: u8) -> usize {
    usize::from((byte & 0x1f) | (byte & 0x40) >> 1)
}

/// The first eight bytes. Those past the end are zero.
#[inline(always)]
fn first_word(bytes: &[u8]) -> u64 {
    match bytes.first_chunk() {
        Some(word) => u64::from_le_bytes(*word),
        None => bytes.iter().rev().fold(0, |word, byte| word << 8 | u64::from(*byte)),
    }
}

/// Knuth's multiplicative hash.
#[inline(always)]
fn hash(bytes: &[u8]) -> usize {
    let sample = u32::from_le_bytes(*bytes.first_chunk().expect("a whole sample")) | FOLD;
    (sample.wrapping_mul(0x9E37_79B1) >> (u32::BITS - SAMPLE_HASH_BITS)) as usize
}

/// Where the five bytes start that build logs have least often. It only affects speed.
fn rarest_window(literal: &[u8]) -> Option<usize> {
    /// Far more than the letters of a window can add up to.
    const RARE_SAMPLE: usize = 1000;
    static COMMON_LISTS: LazyLock<Vec<bool>> = LazyLock::new(|| {
        let mut lists = vec![false; SAMPLE_HASHES / 8];
        for sample in COMMON_TEXT.as_bytes().windows(SAMPLE_BYTES) {
            lists[hash(sample) / 8] = true;
        }
        lists
    });
    let rarity = |sample: &[u8]| {
        let letters: usize = sample.iter().map(|byte| usize::from(BYTE_RARITY[usize::from(*byte)])).sum();
        if COMMON_LISTS[hash(sample) / 8] { letters } else { letters + RARE_SAMPLE }
    };
    let starts = 0..literal.len().saturating_sub(SAMPLE_BYTES);
    starts
        .max_by_key(|start| rarity(&literal[*start..][..SAMPLE_BYTES]) + rarity(&literal[start + 1..][..SAMPLE_BYTES]))
}

const BYTE_RARITY: [u8; 256] = {
    const COMMONEST_FIRST: &[u8] = b"eitrsnolac/dupm-.gb_hf01 wvky:x";
    let mut ranks = [COMMONEST_FIRST.len() as u8; 256];
    let mut rank = 0;
    while rank < COMMONEST_FIRST.len() {
        ranks[COMMONEST_FIRST[rank] as usize] = rank as u8;
        ranks[COMMONEST_FIRST[rank].to_ascii_uppercase() as usize] = rank as u8;
        rank += 1;
    }
    ranks
};

/// Words that healthy logs are full of.
const COMMON_TEXT: &str = "     warning: error failure fatal building build/ compiling linking checking for the test \
    tests file directory include included from with package version install download library object function variable \
    exec runner work cmake make lib/ /lib .cpp not found in type https://llvm info configure connection resolving unused \
    running run passed example protocol unknown command all json debug shared default python space of to the be \
    internal exception timing  export value : warning: x86_64.amd64. ==> /reg sed- option: loading downloading \
    information format operator ing to ing pro ing for es:   change return: not found: no. ng out .proto .config  warn s: un on of";

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn agrees_with_a_plain_search(
            literals in prop::collection::vec(r"\^[abB@`]{1,3}|[abB@`]{4,7}", 1..40),
            line in "[abAB@`]{0,200}",
        ) {
            let mut prefilter = Prefilter::new();
            for (owner, literal) in (0..).zip(&literals) {
                match literal.strip_prefix('^') {
                    Some(start) => prefilter.add_start(start.as_bytes(), owner),
                    None => prefilter.add_inner(literal.as_bytes(), owner),
                }
            }
            let mut found = Vec::new();
            prefilter.find_starts(line.as_bytes(), &mut found);
            prefilter.find_inner(line.as_bytes(), &mut found);
            found.sort();
            let held: Vec<Owner> = (0..).zip(&literals).filter(|(_, literal)| holds(&line, literal)).map(|(owner, _)| owner).collect();
            prop_assert_eq!(found, held);
        }
    }
}
