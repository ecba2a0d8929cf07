//! Finds which of many literals a line holds, so that the rules which need other words never see it.
//!
//! The search is exact and ignores ASCII case. It decides how cheaply a line is dismissed, never whether it counts.
//! aho-corasick's vector search stops at 64 patterns, and its automaton is several times slower than this.

mod inner;
mod lists;
mod rarity;
mod starts;

pub use inner::{InnerLiterals, SHORTEST_INNER_LITERAL};
pub use starts::StartLiterals;

/// A literal that starts with this must start the line.
pub const ANCHOR: u8 = b'^';

/// The number by which the caller knows the owner of a literal.
pub type Owner = u16;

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

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn agrees_with_a_plain_search(
            literals in prop::collection::vec(r"\^[abB@`]{1,10}|[abB@`]{4,10}", 1..40),
            line in "[abAB@`]{0,200}",
        ) {
            let (mut starts, mut inner) = (StartLiterals::new(), InnerLiterals::new());
            for (owner, literal) in (0..).zip(&literals) {
                match literal.strip_prefix('^') {
                    Some(start) => starts.add(start.as_bytes(), owner),
                    None => inner.add(literal.as_bytes(), owner),
                }
            }
            let mut found = Vec::new();
            starts.find(line.as_bytes(), &mut found);
            inner.find(line.as_bytes(), &mut found);
            found.sort();
            let held: Vec<Owner> = (0..).zip(&literals).filter(|(_, literal)| holds(&line, literal)).map(|(owner, _)| owner).collect();
            prop_assert_eq!(found, held);
        }
    }
}
