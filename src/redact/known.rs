//! Secrets whose value is known, and which can be found with nothing around them.

use super::passage::{self, Secrets};
use super::subjects::Subjects;
use super::values::{CUT, is_opaque, is_random};
use super::{Spans, names};
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

/// A shorter value would be found in harmless text.
const SHORTEST: usize = 6;
/// What test databases are given for a password, and logs are full of.
const EVERYDAY_WORDS: &[&str] =
    &["postgres", "password", "secret", "testing", "example", "docker", "jenkins", "runner"];

#[derive(Clone, Default)]
pub struct KnownSecrets {
    values: BTreeSet<String>,
}

impl KnownSecrets {
    pub fn add(&mut self, value: &str) {
        if value.len() >= SHORTEST && !EVERYDAY_WORDS.contains(&value) {
            self.values.insert(value.to_owned());
        }
    }

    pub fn values(&self) -> impl Iterator<Item = &String> {
        self.values.iter()
    }

    pub fn add_variable(&mut self, name: &str, value: &str) {
        if names::secrecy(name).fits(value) {
            // A report holds a log's lines one by one.
            value.lines().map(str::trim).filter(|line| !line.starts_with("-----")).for_each(|line| self.add(line));
        }
        if value.contains("://") {
            self.add_found_in(value);
        }
    }

    pub fn add_found_in(&mut self, text: &str) {
        passage::find(&[text], &|_| false).iter().for_each(|secrets| self.learn(text, secrets));
    }

    pub fn learn(&mut self, text: &str, secrets: &Secrets) {
        for value in secrets.in_line.iter().map(|span| &text[span.clone()]) {
            // A plain word is hidden only where it stands as a secret.
            if is_random(value) || value.contains(' ') {
                self.add(value);
            }
            value.split(' ').filter(|word| is_opaque(word)).for_each(|word| self.add(word));
        }
        // Such a line may be quoted again without its neighbour, as a finding's message.
        secrets.by_neighbour.iter().for_each(|span| self.add(&text[span.clone()]));
    }

    /// A password that is also a word of the project, such as its database's name, does not take that word from
    /// the paths and names that the findings are about.
    pub fn into_searcher(self, subjects: &Subjects) -> Searcher<'_> {
        let mut searcher = Searcher::of(self.values.into_iter().collect());
        let mut in_longer_names = HashSet::new();
        let mut names = HashSet::new();
        let path_words = searcher.whole_values_in(&subjects.paths).filter(|(value, _)| !is_opaque(value));
        let name_words = searcher.whole_values_in(&subjects.names).filter(|(value, _)| !is_random(value));
        for (value, is_alone) in path_words.chain(name_words) {
            if is_alone { &mut names } else { &mut in_longer_names }.insert(value);
        }
        searcher.values.retain(|value| !names.contains(value.as_str()));
        searcher.only_alone = in_longer_names;
        searcher
    }
}

pub struct Searcher<'s> {
    /// The values' first bytes, so that one is found even if a limit has cut it.
    starts: Option<AhoCorasick>,
    /// Sorted, since thousands of tokens may start alike.
    values: Vec<String>,
    /// These stay where they are part of a longer name or a path.
    only_alone: HashSet<&'s str>,
}

impl Searcher<'_> {
    fn of(values: Vec<String>) -> Self {
        let starts: BTreeSet<&[u8]> = values.iter().map(|value| &value.as_bytes()[..SHORTEST]).collect();
        let build = || {
            let built = AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(&starts);
            built.expect("a report's short patterns fit")
        };
        Self { starts: (!starts.is_empty()).then(build), values, only_alone: HashSet::new() }
    }

    pub fn find(&self, text: &str, spans: &mut Spans) {
        let Some(starts) = &self.starts else { return };
        let mut found_to = 0;
        for found in starts.find_overlapping_iter(text) {
            if found.end() <= found_to {
                continue;
            }
            let rest = &text[found.start()..];
            let Some(length) = self.cut_value_at(rest).or_else(|| self.longest_value_at(rest.as_bytes())) else {
                continue;
            };
            let span = found.start()..found.start() + length;
            if !self.only_alone.contains(&rest[..length]) || stands_alone(text, &span) {
                found_to = found_to.max(span.end);
                spans.push(span);
            }
        }
    }

    /// Each with whether it stands alone there.
    fn whole_values_in<'t>(&self, text: &'t str) -> impl Iterator<Item = (&'t str, bool)> + use<'t> {
        let mut spans = Spans::new();
        self.find(text, &mut spans);
        spans.into_iter().map(|span| (&text[span.clone()], stands_alone(text, &span)))
    }

    /// The length of what the text starts with, if that is the start of a value and the text is cut there.
    fn cut_value_at(&self, text: &str) -> Option<usize> {
        let next = self.values.partition_point(|value| value.as_str() < text);
        let neighbours = self.values.iter().skip(next.saturating_sub(1)).take(2);
        let equal_bytes = neighbours.map(|value| common_length(value.as_bytes(), text.as_bytes())).max()?;
        let length = text.floor_char_boundary(equal_bytes);
        let is_cut = text[length..].starts_with(CUT) || length == text.len() && length >= 2 * SHORTEST;
        (is_cut && length > 0).then_some(length)
    }

    fn longest_value_at(&self, mut text: &[u8]) -> Option<usize> {
        loop {
            let before = self.values.partition_point(|value| value.as_bytes() <= text).checked_sub(1)?;
            let value = self.values[before].as_bytes();
            if text.starts_with(value) {
                return Some(value.len());
            }
            // Any value that the text starts with is a start of this one too.
            text = &text[..common_length(value, text)];
        }
    }
}

fn common_length(one: &[u8], other: &[u8]) -> usize {
    one.iter().zip(other).take_while(|(ours, theirs)| ours == theirs).count()
}

fn stands_alone(text: &str, word: &Range<usize>) -> bool {
    let joins = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '/' | '\\');
    let (before, after) = (&text[..word.start], &text[word.end..]);
    let is_joined_before = before.strip_suffix("::").or(before.strip_suffix('.')).unwrap_or(before).ends_with(joins);
    let is_joined_after = after.strip_prefix("::").or(after.strip_prefix('.')).unwrap_or(after).starts_with(joins);
    !is_joined_before && !is_joined_after
}
