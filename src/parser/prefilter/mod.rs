//! Finds which of many literals a line holds, so that the rules which need other words never see it.
//!
//! The search is exact, and ignores ASCII case unless it is told. It decides how cheaply a line is dismissed,
//! never whether it counts.
//! aho-corasick's vector search stops at 64 patterns, and its automaton is several times slower than this.

mod hits;
mod inner;
mod lists;
mod rarity;
mod starts;

pub use hits::{Hits, Owner};
pub use inner::{InnerLiterals, SHORTEST_INNER_LITERAL};
pub use starts::StartLiterals;

/// A literal that starts with this must start the line.
pub const ANCHOR: u8 = b'^';
/// One that starts with this may stand anywhere, but only in the letter case that it has.
pub const SAME_CASE: u8 = b'=';

/// What the prefilter computes, for one literal and without its tables.
pub fn holds(line: &str, literal: &str) -> bool {
    if let Some(cased) = literal.strip_prefix(char::from(SAME_CASE)) {
        return line.contains(cased);
    }
    let (line, literal) = (line.as_bytes(), literal.as_bytes());
    if let Some(start) = literal.strip_prefix(&[ANCHOR]) {
        return line.starts_with(start) || starts_with(line, start);
    }
    let mut starts = memchr::memchr2_iter(literal[0].to_ascii_lowercase(), literal[0].to_ascii_uppercase(), line);
    starts.any(|start| starts_with(&line[start..], literal))
}

#[inline]
fn starts_with(line: &[u8], literal: &[u8]) -> bool {
    // Most near misses differ at the end.
    line.len() >= literal.len() && line.iter().zip(literal).rev().all(|(left, right)| left.eq_ignore_ascii_case(right))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn agrees_with_a_plain_search(
            literals in prop::collection::vec(r"\^[abB@`]{1,10}|=?[abB@`]{4,10}|test[ab]{0,2}|[ab]test[ab]?", 1..40),
            before in "[abAB@`]{0,100}",
            after in "[abAB@`]{0,100}",
        ) {
            // Chance alone would rarely give a long one.
            let line = [&before, literals[0].trim_start_matches(['^', '=']), &after].concat();
            let (mut starts, mut inner) = (StartLiterals::new(), InnerLiterals::new());
            for (owner, literal) in (0..).zip(&literals) {
                match literal.strip_prefix('^') {
                    Some(start) => starts.add(start.as_bytes(), owner),
                    None if literal.starts_with('=') => inner.add_in_its_case(&literal.as_bytes()[1..], owner),
                    None => inner.add(literal.as_bytes(), owner),
                }
            }
            let mut found = Hits::default();
            starts.find(line.as_bytes(), &mut found);
            inner.find(line.as_bytes(), &mut found);
            let held: Vec<Owner> = (0..).zip(&literals).filter(|(_, literal)| holds(&line, literal)).map(|(owner, _)| owner).collect();
            prop_assert_eq!(found.of_line(), held);
        }
    }
}
