//! What a line shows on a screen: its text without colour and controls, and without what a log's store has added.

use super::escapes::{Met, append_without_colour, without_escapes};
use super::spelled_colour::{has_colour_code, spells_escape, without_spelled_escapes};
use super::stops::Places;
use crate::support::text::{contains_any, starts_with_any};
use std::ops::Range;

/// Some tools spell a CR out.
const SPELLED_RETURN: &str = "␍";
/// In the storage of Buildbot's master each line starts with its stream.
const STREAM_LETTERS: [char; 3] = ['h', 'o', 'e'];

pub struct Screen {
    has_stream_letters: bool,
    has_html_entities: bool,
}

impl Screen {
    pub fn for_sample(sample: &[&str]) -> Self {
        let has_entity = sample.iter().any(|line| contains_any(line, &["&quot;", "&lt;", "&gt;", "&#39;", "&#x27;"]));
        let is_lettered = |line: &&str| line.is_empty() || line.starts_with(STREAM_LETTERS);
        let is_buildbots = |line: &&str| starts_with_any(line, &["h in dir ", "h argv: ", "hprogram finished", "o["]);
        Self {
            has_stream_letters: sample.iter().all(is_lettered) && sample.iter().any(is_buildbots),
            has_html_entities: has_entity && !sample.iter().any(|line| line.contains('<')),
        }
    }

    /// Whether a line without oddities, which ends in that byte, may still show as another text.
    #[inline(always)]
    pub fn may_change(&self, last_byte: u8) -> bool {
        self.has_stream_letters | self.has_html_entities | (SPELLED_RETURN.as_bytes().last() == Some(&last_byte))
    }

    /// Appends to `text` what its line at `raw` shows.
    pub fn append(&self, mut raw: Range<usize>, oddities: &Places, text: &mut String) {
        if text[raw.clone()].ends_with(SPELLED_RETURN) {
            raw.end -= SPELLED_RETURN.len();
        }
        if self.has_stream_letters && text[raw.clone()].starts_with(STREAM_LETTERS) {
            raw.start += 1;
        }
        let start = text.len();
        let has_entity = self.has_html_entities && text[raw.clone()].contains('&');
        let met = if has_entity { Met::Control } else { append_without_colour(raw.clone(), oddities, text) };
        if met == Met::Control {
            let raw = &text[raw.clone()];
            let shown = without_escapes(&if has_entity { html_escape::decode_html_entities(raw) } else { raw.into() });
            text.replace_range(start.., &shown);
        }
        if met != Met::OnlyColour && has_colour_code(&text[start..]) && spells_escape(&text[raw]) {
            let shown = without_spelled_escapes(&text[start..]);
            text.replace_range(start.., &shown);
        }
    }
}
