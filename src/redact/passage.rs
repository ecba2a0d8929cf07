//! Lines that follow one another, for the secrets that only a neighbouring line gives away.

use super::{Spans, assignments, blocks, commands, pairs, pipes, private_keys, shapes, urls};
use foldhash::{HashMap, HashMapExt};
use std::ops::Range;

/// A secret in the line of that index.
pub type Found = (usize, Range<usize>);

/// The secrets of one text.
#[derive(Clone, Default)]
pub struct Secrets {
    /// Those that their own line gives away.
    pub in_line: Spans,
    pub by_neighbour: Spans,
}

/// The secrets of each text. `texts` are in the order of the report, where a passage's lines follow one another.
/// `is_test` says of a name that it is a test's, so that what follows it is a result and no value.
pub fn find(texts: &[&str], is_test: &dyn Fn(&str) -> bool) -> Vec<Secrets> {
    let mut secrets = vec![Secrets::default(); texts.len()];
    let mut lines = Vec::new();
    // Each line's text, and its start there.
    let mut places = Vec::new();
    for (index, text) in texts.iter().enumerate() {
        private_keys::find(text, &mut secrets[index].in_line);
        let mut start = 0;
        for line in text.split_inclusive('\n') {
            lines.push(line.trim_end());
            places.push((index, start));
            start += line.len();
        }
    }
    // A message repeats its line, and the passages of neighbouring findings overlap.
    let mut known_lines: HashMap<&str, Spans> = HashMap::with_capacity(lines.len());
    for (line, (text, start)) in lines.iter().zip(&places) {
        let spans = known_lines.entry(line).or_insert_with(|| find_in_line(line, is_test));
        secrets[*text].in_line.extend(spans.iter().map(|span| start + span.start..start + span.end));
    }
    let mut found = Vec::new();
    for find_in_passage in [pairs::find, blocks::find, pipes::find] {
        find_in_passage(&lines, &mut found);
    }
    for (line, span) in found {
        let (text, start) = places[line];
        secrets[text].by_neighbour.push(start + span.start..start + span.end);
    }
    secrets
}

fn find_in_line(line: &str, is_test: &dyn Fn(&str) -> bool) -> Spans {
    let mut spans = Spans::new();
    urls::find(line, &mut spans);
    shapes::find(line, &mut spans);
    assignments::find(line, is_test, &mut spans);
    commands::find(line, &mut spans);
    spans
}

impl Secrets {
    pub fn into_spans(self) -> Spans {
        self.in_line.into_iter().chain(self.by_neighbour).filter(|span| !span.is_empty()).collect()
    }
}
