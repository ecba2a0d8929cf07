//! Secrets whose value is known, and which can be found with nothing around them.

use super::names::{self, Secrecy};
use super::values::{CUT, is_placeholder, is_random};
use super::{Spans, private_keys};
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use std::collections::{BTreeMap, BTreeSet};

/// A shorter value would be found in harmless text.
const SHORTEST: usize = 6;
/// What test databases are given for a password, and logs are full of.
const EVERYDAY_WORDS: &[&str] =
    &["postgres", "password", "secret", "testing", "example", "docker", "jenkins", "runner"];

#[derive(Clone, Default)]
pub struct KnownSecrets {
    /// By their first bytes, so that a value is found even if a limit has cut it.
    by_start: BTreeMap<[u8; SHORTEST], BTreeSet<String>>,
}

impl KnownSecrets {
    fn add(&mut self, value: &str) {
        if let Some(start) = value.as_bytes().first_chunk() {
            self.by_start.entry(*start).or_default().insert(value.to_owned());
        }
    }

    pub fn add_variable(&mut self, name: &str, value: &str) {
        let is_secret = match names::secrecy(name) {
            Secrecy::Sure => !is_placeholder(value) && !EVERYDAY_WORDS.contains(&value),
            Secrecy::Possible => !is_placeholder(value) && is_random(value),
            Secrecy::None => false,
        };
        if is_secret {
            // A report holds a log's lines one by one.
            value.lines().map(str::trim).filter(|line| !line.starts_with("-----")).for_each(|line| self.add(line));
        } else if value.contains("://") {
            self.add_found_in(value);
        }
    }

    pub fn add_found_in(&mut self, text: &str) {
        for span in super::find(text) {
            let value = &text[span];
            // A plain word is hidden only where it stands as a secret.
            if is_random(value) || value.contains(' ') {
                self.add(value);
            }
        }
    }

    /// `texts` are in the order of the report, where a key's lines follow one another.
    pub fn with_those_in(mut self, texts: &[&str]) -> Self {
        texts.iter().for_each(|text| self.add_found_in(text));
        private_keys::body_lines(texts).into_iter().for_each(|line| self.add(line));
        self
    }

    pub fn into_searcher(self) -> Searcher {
        let build = || {
            let built =
                AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(self.by_start.keys());
            built.expect("a report's few short patterns fit")
        };
        Searcher { starts: (!self.by_start.is_empty()).then(build), values: self.by_start.into_values().collect() }
    }
}

pub struct Searcher {
    starts: Option<AhoCorasick>,
    /// For each pattern, the values that start with it.
    values: Vec<BTreeSet<String>>,
}

impl Searcher {
    pub fn find(&self, text: &str, spans: &mut Spans) {
        let Some(starts) = &self.starts else { return };
        let mut found_to = 0;
        for found in starts.find_overlapping_iter(text) {
            if found.end() <= found_to {
                continue;
            }
            let rest = &text[found.start()..];
            for value in &self.values[found.pattern().as_usize()] {
                let equal_bytes = rest.bytes().zip(value.bytes()).take_while(|(ours, theirs)| ours == theirs).count();
                let length = rest.floor_char_boundary(equal_bytes);
                let is_cut = rest[length..].starts_with(CUT) || length == rest.len() && length >= 2 * SHORTEST;
                if length == value.len() || is_cut {
                    found_to = found_to.max(found.start() + length);
                    spans.push(found.start()..found.start() + length);
                }
            }
        }
    }
}
