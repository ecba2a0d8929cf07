//! Regexes that compile on first use.
//!
//! They run in ASCII mode: Unicode classes take longer to compile than a small log takes to read. So does the
//! search for their literals, which the prefilter makes needless, and only regex's engine crate can turn that off.
//! Most are only asked whether they match, which needs half of what a whole regex compiles.

use regex_automata::Input;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::meta::Regex;
use regex_automata::nfa::thompson;
use regex_automata::util::syntax;
use std::ops::Range;
use std::sync::{Mutex, OnceLock};

pub struct Pattern {
    source: &'static str,
    compiled: OnceLock<Box<Regex>>,
    matcher: OnceLock<Box<Matcher>>,
}

struct Matcher {
    dfa: DFA,
    /// The states that have been met, for whichever thread gets them first.
    cache: Mutex<Cache>,
}

fn ascii_syntax() -> syntax::Config {
    syntax::Config::new().unicode(false).utf8(false)
}

/// A `&'static Pattern` from one or more string literals, which are joined.
macro_rules! pattern {
    ($($source:expr),+ $(,)?) => {{
        static PATTERN: $crate::support::pattern::Pattern = $crate::support::pattern::Pattern::new(concat!($($source),+));
        #[cfg(test)]
        inventory::submit!($crate::support::pattern::Listed(&PATTERN));
        &PATTERN
    }};
}
pub(crate) use pattern;

/// A pattern for text that starts in any of these ways.
macro_rules! starting_with {
    ($first:expr $(, $other:expr)* $(,)?) => {
        $crate::support::pattern::pattern!("^(?:", $first, $("|", $other,)* ")")
    };
}
pub(crate) use starting_with;

impl Pattern {
    pub const fn new(source: &'static str) -> Self {
        Self { source, compiled: OnceLock::new(), matcher: OnceLock::new() }
    }

    fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| {
            Regex::builder()
                .configure(Regex::config().auto_prefilter(false).utf8_empty(false))
                .syntax(ascii_syntax())
                .build(self.source)
                .expect("a valid built-in pattern")
                .into()
        })
    }

    fn matcher(&self) -> &Matcher {
        self.matcher.get_or_init(|| {
            let dfa =
                DFA::builder().syntax(ascii_syntax()).thompson(thompson::Config::new().utf8(false)).build(self.source);
            let dfa = dfa.expect("a valid built-in pattern");
            Box::new(Matcher { cache: Mutex::new(dfa.create_cache()), dfa })
        })
    }

    /// For `matches`.
    pub fn compile(&self) {
        self.matcher();
    }

    pub fn matches(&self, text: &str) -> bool {
        let Matcher { dfa, cache } = self.matcher();
        match cache.try_lock() {
            Ok(mut cache) => {
                let found = dfa.try_search_fwd(&mut cache, &Input::new(text).earliest(true));
                found.expect("no setting makes it give up").is_some()
            }
            // A whole regex has a cache for each thread.
            Err(_) => self.regex().is_match(text),
        }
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
        let mut captures = self.regex().create_captures();
        self.regex().captures(text, &mut captures);
        let group = |index: usize| captures.get_group(index + 1).and_then(|span| text.get(span.range())).unwrap_or("");
        captures.is_match().then(|| std::array::from_fn(group))
    }

    /// Replaces every match; `$1` in `replacement` is the first group.
    pub fn replace(&self, text: &str, replacement: &str) -> String {
        let bytes = text.as_bytes();
        let mut replaced = Vec::with_capacity(bytes.len());
        let mut kept_from = 0;
        for captures in self.regex().captures_iter(bytes) {
            let Some(found) = captures.get_match() else { continue };
            replaced.extend(&bytes[kept_from..found.start()]);
            captures.interpolate_bytes_into(bytes, replacement.as_bytes(), &mut replaced);
            kept_from = found.end();
        }
        replaced.extend(&bytes[kept_from..]);
        String::from_utf8_lossy(&replaced).into_owned()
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
        let patterns: Vec<_> =
            inventory::iter::<super::Listed>().map(|listed| (listed.0.regex(), listed.0.matcher())).collect();
        let compiled = patterns.len();
        assert!(compiled > 100, "only {compiled} patterns were found");
    }
}
