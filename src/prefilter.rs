//! Finds which of many literals a line holds, so that the rules which need other words never see it.
//!
//! The search is exact and ignores ASCII case. It decides how cheaply a line is dismissed, never whether it counts.
//! aho-corasick's vector search stops at 64 patterns, and its automaton is several times slower than this.

/// A literal that starts with this must start the line.
pub const ANCHOR: u8 = b'^';

/// A line is sampled at every second byte, four bytes at a time. Any five bytes hold one such sample.
const SAMPLE_BYTES: usize = 4;
pub const SHORTEST_INNER_LITERAL: usize = SAMPLE_BYTES;

/// With some hundred literals, a set of this size lets one sample in 300 through, and stays in the fastest cache.
const SAMPLE_HASH_BITS: u32 = 18;
const SAMPLE_HASH_WORDS: usize = (1 << SAMPLE_HASH_BITS) / 32;
const BYTE_CLASSES: usize = 64;

/// The number by which the caller knows the owner of a literal.
pub type Owner = usize;

#[derive(Clone)]
struct Literal {
    bytes: Box<[u8]>,
    owner: Owner,
}

/// Four bytes of an inner literal, and where in it they are.
#[derive(Clone)]
struct Sample {
    value: u32,
    offset: isize,
    literal: usize,
}

#[derive(Clone)]
pub struct Prefilter {
    /// The anchored literals, by their first two bytes.
    starts: Vec<Vec<Literal>>,
    inner: Vec<Literal>,
    /// Sorted by value.
    samples: Vec<Sample>,
    /// One bit for each hash.
    sample_hashes: Box<[u32; SAMPLE_HASH_WORDS]>,
}

impl Prefilter {
    pub fn new() -> Self {
        Self {
            starts: (0..BYTE_CLASSES * BYTE_CLASSES).map(|_| Vec::new()).collect(),
            inner: Vec::new(),
            samples: Vec::new(),
            sample_hashes: Box::new([0; SAMPLE_HASH_WORDS]),
        }
    }

    /// Adds a literal that must start the line.
    pub fn add_start(&mut self, bytes: &[u8], owner: Owner) {
        let seconds = match bytes.get(1) {
            Some(second) => class(*second)..class(*second) + 1,
            None => 0..BYTE_CLASSES,
        };
        for second in seconds {
            self.starts[class(bytes[0]) * BYTE_CLASSES + second].push(Literal { bytes: bytes.into(), owner });
        }
    }

    /// Adds a literal that may stand anywhere. It needs [`SHORTEST_INNER_LITERAL`] bytes.
    pub fn add_inner(&mut self, bytes: &[u8], owner: Owner) {
        let windows = bytes.windows(SAMPLE_BYTES + 1).enumerate();
        if let Some((start, _)) = windows.max_by_key(|(_, window)| rarity(window)) {
            self.add_sample(&bytes[start..], start as isize);
            self.add_sample(&bytes[start + 1..], start as isize + 1);
        } else {
            // At an odd position so short a literal is sampled with whichever byte is before it.
            self.add_sample(bytes, 0);
            for before in (0..=u8::MAX).filter(|byte| byte & 0x20 != 0) {
                self.add_sample(&[before, bytes[0], bytes[1], bytes[2]], -1);
            }
        }
        self.inner.push(Literal { bytes: bytes.into(), owner });
    }

    fn add_sample(&mut self, bytes: &[u8], offset: isize) {
        let value = sample(bytes);
        self.sample_hashes[hash(value) / 32] |= 1 << (hash(value) % 32);
        let index = self.samples.partition_point(|other| other.value < value);
        self.samples.insert(index, Sample { value, offset, literal: self.inner.len() });
    }

    /// Adds the owner of each anchored literal that the line starts with.
    #[inline]
    pub fn find_starts(&self, line: &[u8], owners: &mut Vec<Owner>) {
        let Some(first) = line.first() else { return };
        let second = line.get(1).copied().unwrap_or(0);
        for literal in &self.starts[class(*first) * BYTE_CLASSES + class(second)] {
            if starts_with(line, &literal.bytes) {
                owners.push(literal.owner);
            }
        }
    }

    /// Adds the owner of each inner literal that the line holds.
    #[inline]
    pub fn find_inner(&self, line: &[u8], owners: &mut Vec<Owner>) {
        let mut position = 0;
        while position + SAMPLE_BYTES <= line.len() {
            let value = sample(&line[position..]);
            if self.sample_hashes[hash(value) / 32] & 1 << (hash(value) % 32) != 0 {
                self.verify(line, position, value, owners);
            }
            position += 2;
        }
    }

    #[inline(never)]
    fn verify(&self, line: &[u8], position: usize, value: u32, owners: &mut Vec<Owner>) {
        let first = self.samples.partition_point(|sample| sample.value < value);
        for sample in self.samples[first..].iter().take_while(|sample| sample.value == value) {
            let literal = &self.inner[sample.literal];
            let is_there = position
                .checked_add_signed(-sample.offset)
                .is_some_and(|start| starts_with(&line[start..], &literal.bytes));
            if is_there && !owners.contains(&literal.owner) {
                owners.push(literal.owner);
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
    line.len() >= literal.len() && line.iter().zip(literal).all(|(left, right)| left.eq_ignore_ascii_case(right))
}

/// Equal for both cases of a letter, and for some other bytes, which only costs a comparison.
#[inline]
fn class(byte: u8) -> usize {
    usize::from((byte & 0x1f) | (byte & 0x40) >> 1)
}

#[inline]
fn sample(bytes: &[u8]) -> u32 {
    u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]) | 0x2020_2020
}

/// Knuth's multiplicative hash.
#[inline]
fn hash(sample: u32) -> usize {
    (sample.wrapping_mul(0x9E37_79B1) >> (u32::BITS - SAMPLE_HASH_BITS)) as usize
}

/// How seldom a build log has these bytes. A space between two words makes them rarer than either word.
fn rarity(window: &[u8]) -> usize {
    const COMMONEST_FIRST: &[u8] = b"eitrsnolac/dupm-.gb_hf01 wvky:x";
    let is_indentation = window.windows(3).any(|bytes| bytes == b"   ");
    if is_indentation {
        return 0;
    }
    let rank = |byte: &u8| memchr::memchr(byte.to_ascii_lowercase(), COMMONEST_FIRST).unwrap_or(COMMONEST_FIRST.len());
    window.iter().map(rank).sum()
}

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
