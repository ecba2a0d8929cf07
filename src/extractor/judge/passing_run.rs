//! The lines of a run that passed. One that a failed run has too, numbers and paths aside, is not its cause.

use std::collections::HashSet;

/// About 20 MB. Lines beyond so many different ones are not remembered.
pub const MOST_LINES: usize = 1_000_000;

pub type LineKeys = HashSet<u64>;

pub fn key_of(text: &str) -> u64 {
    let mut stable = Vec::with_capacity(text.len());
    for word in text.split_ascii_whitespace() {
        // Of a path only the file's name is kept, since the same message about another file is another message.
        let word = crate::support::text::file_name(word);
        let tokens = word.split(|c: char| !c.is_alphanumeric());
        stable.extend(tokens.filter(|token| !token.contains(|c: char| c.is_ascii_digit())).flat_map(str::bytes));
    }
    xxhash_rust::xxh3::xxh3_64(&stable)
}
