//! Regexes that compile on first use.
//!
//! They run in ASCII mode: Unicode classes take longer to compile than a small log takes to read.

use regex::bytes::{Regex, RegexBuilder};
use std::ops::Range;
use std::sync::OnceLock;

pub struct Pattern {
    source: &'static str,
    compiled: OnceLock<Regex>,
}

/// A `&'static Pattern` from one or more string literals, which are joined.
macro_rules! pattern {
    ($($source:expr),+ $(,)?) => {{
        static PATTERN: $crate::pattern::Pattern = $crate::pattern::Pattern::new(concat!($($source),+));
        #[cfg(test)]
        inventory::submit!($crate::pattern::Listed(&PATTERN));
        &PATTERN
    }};
}
pub(crate) use pattern;

/// A pattern for text that starts in any of these ways.
macro_rules! starting_with {
    ($first:expr $(, $other:expr)* $(,)?) => {
        $crate::pattern::pattern!("^(?:", $first, $("|", $other,)* ")")
    };
}
pub(crate) use starting_with;

impl Pattern {
    pub const fn new(source: &'static str) -> Self {
        Self { source, compiled: OnceLock::new() }
    }

    fn regex(&self) -> &Regex {
        self.compiled
            .get_or_init(|| RegexBuilder::new(self.source).unicode(false).build().expect("a valid built-in pattern"))
    }

    pub fn matches(&self, text: &str) -> bool {
        self.regex().is_match(text.as_bytes())
    }

    pub fn range(&self, text: &str) -> Option<Range<usize>> {
        let range = self.regex().find(text.as_bytes())?.range();
        text.get(range.clone()).map(|_| range)
    }

    pub fn find<'t>(&self, text: &'t str) -> Option<&'t str> {
        self.range(text).map(|range| &text[range])
    }

    /// The text after the first match.
    pub fn after<'t>(&self, text: &'t str) -> Option<&'t str> {
        self.range(text).map(|range| &text[range.end..])
    }

    /// The first `N` groups of the first match; one that took no part is empty.
    pub fn groups<'t, const N: usize>(&self, text: &'t str) -> Option<[&'t str; N]> {
        let captures = self.regex().captures(text.as_bytes())?;
        Some(std::array::from_fn(|index| {
            captures.get(index + 1).and_then(|group| text.get(group.range())).unwrap_or("")
        }))
    }

    /// Replaces every match; `$1` in `replacement` is the first group.
    pub fn replace(&self, text: &str, replacement: &str) -> String {
        String::from_utf8_lossy(&self.regex().replace_all(text.as_bytes(), replacement.as_bytes())).into_owned()
    }
}

/// Every pattern in the program, also those that no test happens to reach.
#[cfg(test)]
pub struct Listed(pub &'static Pattern);
#[cfg(test)]
inventory::collect!(Listed);

#[cfg(test)]
mod tests {
    #[test]
    fn every_pattern_compiles() {
        let patterns: Vec<_> = inventory::iter::<super::Listed>().map(|listed| listed.0.regex()).collect();
        let compiled = patterns.len();
        assert!(compiled > 100, "only {compiled} patterns were found");
    }
}
