//! Finds which of many literals a line holds, so that the rules which need other words never see it.
//!
//! The search is exact and ignores ASCII case. It decides how cheaply a line is dismissed, never whether it counts.
//! aho-corasick's vector search stops at 64 patterns, and its automaton is several times slower than this.

use std::sync::{Arc, LazyLock};

/// A literal that starts with this must start the line.
pub const ANCHOR: u8 = b'^';

/// A line is sampled at every second byte, four bytes at a time. Any five bytes hold one such sample.
const SAMPLE_BYTES: usize = 4;
pub const SHORTEST_INNER_LITERAL: usize = SAMPLE_BYTES;

/// With some hundred literals, a set of this size lets one sample in 300 through.
const SAMPLE_HASH_BITS: u32 = 18;
const SAMPLE_HASHES: usize = 1 << SAMPLE_HASH_BITS;
const HASHES_PER_LIST: usize = 64;
const BYTE_CLASSES: usize = 64;

/// Makes the two cases of a letter equal, and some other bytes, which only costs a comparison.
const FOLD: u32 = 0xA0A0_A0A0;

/// The number by which the caller knows the owner of a literal.
pub type Owner = usize;

#[derive(Clone)]
struct Literal {
    /// Its first eight bytes in lower case, which of them are there, and the bit that tells the case of its letters.
    word: u64,
    mask: u64,
    case_bits: u64,
    /// Where in the literal the sample that leads here starts. It may be the byte before.
    offset: isize,
    bytes: Arc<[u8]>,
    owner: Owner,
}

impl Literal {
    fn new(bytes: &Arc<[u8]>, offset: isize, owner: Owner) -> Self {
        let mask = u64::MAX >> (8 * (8 - bytes.len().min(8)));
        let letters: [u8; 8] =
            std::array::from_fn(|index| if bytes.get(index).is_some_and(u8::is_ascii_alphabetic) { 0x20 } else { 0 });
        let case_bits = first_word(&letters);
        Self { word: first_word(bytes) | case_bits, mask, case_bits, offset, bytes: bytes.clone(), owner }
    }

    /// `word` is the text's first.
    #[inline(always)]
    fn starts(&self, text: &[u8], word: u64) -> bool {
        (word | self.case_bits) & self.mask == self.word && (self.bytes.len() <= 8 || starts_with(text, &self.bytes))
    }
}

#[derive(Clone)]
pub struct Prefilter {
    /// The anchored literals, by their first two bytes.
    starts: Vec<Vec<Literal>>,
    /// For each hash: whether an inner literal has a sample with it.
    sample_hashes: Box<[bool; SAMPLE_HASHES]>,
    /// The inner literals, by the upper bits of those hashes.
    inner: Vec<Vec<Literal>>,
}

impl Prefilter {
    pub fn new() -> Self {
        Self {
            starts: vec![Vec::new(); BYTE_CLASSES * BYTE_CLASSES],
            sample_hashes: vec![false; SAMPLE_HASHES].try_into().expect("the same length"),
            inner: vec![Vec::new(); SAMPLE_HASHES / HASHES_PER_LIST],
        }
    }

    /// Adds a literal that must start the line.
    pub fn add_start(&mut self, bytes: &[u8], owner: Owner) {
        let seconds = match bytes.get(1) {
            Some(second) => class(*second)..class(*second) + 1,
            None => 0..BYTE_CLASSES,
        };
        let literal = Literal::new(&bytes.into(), 0, owner);
        for second in seconds {
            self.starts[class(bytes[0]) * BYTE_CLASSES + second].push(literal.clone());
        }
    }

    /// Adds a literal that may stand anywhere. It needs [`SHORTEST_INNER_LITERAL`] bytes.
    pub fn add_inner(&mut self, bytes: &[u8], owner: Owner) {
        let bytes: Arc<[u8]> = bytes.into();
        let mut add = |sample: [u8; SAMPLE_BYTES], offset: isize| {
            let hash = hash(&sample);
            self.sample_hashes[hash] = true;
            self.inner[hash / HASHES_PER_LIST].push(Literal::new(&bytes, offset, owner));
        };
        if let Some(start) = rarest_window(&bytes) {
            for start in [start, start + 1] {
                add([bytes[start], bytes[start + 1], bytes[start + 2], bytes[start + 3]], start as isize);
            }
        } else {
            // At an odd position so short a literal is sampled with whichever byte is before it.
            add([bytes[0], bytes[1], bytes[2], bytes[3]], 0);
            for before in (0..=u8::MAX).filter(|byte| byte | FOLD as u8 == *byte) {
                add([before, bytes[0], bytes[1], bytes[2]], -1);
            }
        }
    }

    /// Adds the owner of each anchored literal that the line starts with.
    #[inline(always)]
    pub fn find_starts(&self, line: &[u8], owners: &mut Vec<Owner>) {
        let word = first_word(line);
        for literal in &self.starts[class(word as u8) * BYTE_CLASSES + class((word >> 8) as u8)] {
            if literal.starts(line, word) {
                owners.push(literal.owner);
            }
        }
    }

    /// Adds the owner of each inner literal that the line holds.
    #[inline]
    pub fn find_inner(&self, line: &[u8], owners: &mut Vec<Owner>) {
        /// Four samples with one branch keep the processor busy.
        const ROUND: usize = 8;
        const ROUND_BYTES: usize = ROUND - 2 + SAMPLE_BYTES;
        let may_hold = |round: &[u8; ROUND_BYTES]| {
            [0, 2, 4, 6].iter().fold(false, |any, step| any | self.sample_hashes[hash(&round[*step..])])
        };
        let mut position = 0;
        while let Some(round) = line[position..].first_chunk() {
            if may_hold(round) {
                self.verify(line, position..position + ROUND, owners);
            }
            position += ROUND;
        }
        // The last round overlaps the one before, and keeps to even positions.
        if line[..line.len() & !1].last_chunk().is_none_or(may_hold) {
            self.verify(line, position..line.len(), owners);
        }
    }

    #[inline(never)]
    fn verify(&self, line: &[u8], positions: std::ops::Range<usize>, owners: &mut Vec<Owner>) {
        let mut position = positions.start;
        while position < positions.end && position + SAMPLE_BYTES <= line.len() {
            let hash = hash(&line[position..]);
            if self.sample_hashes[hash] {
                for literal in &self.inner[hash / HASHES_PER_LIST] {
                    let text = position.checked_add_signed(-literal.offset).map_or(&[][..], |start| &line[start..]);
                    if literal.starts(text, first_word(text)) && !owners.contains(&literal.owner) {
                        owners.push(literal.owner);
                    }
                }
            }
            position += 2;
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
    line.len() >= literal.len() && line.iter().zip(literal).all(|(left, right)| left.eq_ignore_ascii_case(right))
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
#[inline]
fn hash(bytes: &[u8]) -> usize {
    let sample = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]) | FOLD;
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
    starts.max_by_key(|start| rarity(&literal[*start..][..SAMPLE_BYTES]) + rarity(&literal[start + 1..][..SAMPLE_BYTES]))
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
    information format operator ing to ing pro ing for es:   change return";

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
            for (owner, literal) in literals.iter().enumerate() {
                match literal.strip_prefix('^') {
                    Some(start) => prefilter.add_start(start.as_bytes(), owner),
                    None => prefilter.add_inner(literal.as_bytes(), owner),
                }
            }
            let mut found = Vec::new();
            prefilter.find_starts(line.as_bytes(), &mut found);
            prefilter.find_inner(line.as_bytes(), &mut found);
            found.sort();
            let held: Vec<Owner> = (0..literals.len()).filter(|owner| holds(&line, &literals[*owner])).collect();
            prop_assert_eq!(found, held);
        }
    }
}
