//! Takes each raw line through the removal of colour and prefixes, and adds what is left to a block.

use super::Block;
use super::block::Marks;
use super::escapes::{has_spelled_escapes, is_visible, push_without_escapes, without_spelled_escapes};
use super::prefix::{Prefixes, Stripped};
use super::rejoin::Rejoiner;
use crate::parser::wrappers::{actions, buildbot};
use crate::text::contains_any;

#[derive(Clone, Copy)]
pub struct RawLine<'t> {
    pub number: u64,
    pub text: &'t str,
    /// Where the text is in the block.
    pub start: usize,
    /// It is ASCII without controls.
    pub is_printable: bool,
    pub may_spell_escapes: bool,
}

pub struct Cleaner {
    prefixes: Prefixes,
    has_stream_letters: bool,
    has_html_entities: bool,
    environment: buildbot::Environment,
    /// Only where lines are known to be broken, since it has to hold each one back.
    rejoiner: Option<Rejoiner>,
    /// The log has none of the above but prefixes.
    is_plain: bool,
    heading: String,
    /// The number that the next line has if no blank one comes between; 0 after a blank one.
    next_number: u64,
    scratch: String,
}

impl Cleaner {
    /// Learns from the start of a log what cannot be told from one line.
    pub fn for_sample(sample: &[&str], relays: &'static [&'static str]) -> Self {
        let mut trial = Self::without_rejoining(sample, relays);
        let mut cleaned = Block::default();
        for (number, text) in (1..).zip(sample) {
            let line = RawLine { number, text, start: cleaned.raw.len(), is_printable: false, may_spell_escapes: true };
            trial.add(line, &mut cleaned);
            cleaned.raw.push_str(text);
        }
        let rejoiner = Rejoiner::for_sample(sample, &cleaned);
        let is_plain = rejoiner.is_none() && !trial.has_stream_letters && !trial.has_html_entities;
        Self { rejoiner, is_plain, ..Self::without_rejoining(sample, relays) }
    }

    fn without_rejoining(sample: &[&str], relays: &'static [&'static str]) -> Self {
        let has_entity = sample.iter().any(|line| contains_any(line, &["&quot;", "&lt;", "&gt;", "&#39;", "&#x27;"]));
        Self {
            prefixes: Prefixes::for_sample(sample, relays),
            has_stream_letters: buildbot::has_stream_letters(sample),
            has_html_entities: has_entity && !sample.iter().any(|line| line.contains('<')),
            environment: buildbot::Environment::default(),
            rejoiner: None,
            is_plain: false,
            heading: String::new(),
            next_number: 1,
            scratch: String::new(),
        }
    }

    /// Adds a printable line that needs nothing but the removal of its time. Returns false if it may need more.
    /// `start` is where the block has it.
    #[inline(always)]
    pub fn add_quickly(&mut self, number: u64, line: &[u8], start: usize, block: &mut Block) -> bool {
        let Some(text) = self.prefixes.strip_quickly(line) else { return false };
        if !self.is_plain || self.environment.may_hide(text) {
            return false;
        }
        let marks = Marks { follows_blank: number > self.next_number, ..Marks::default() };
        self.next_number = number + 1;
        block.push_raw(number, start + line.len() - text.len(), text, marks);
        true
    }

    #[inline(never)]
    pub fn add(&mut self, raw: RawLine, block: &mut Block) {
        let spells_escapes = raw.may_spell_escapes && has_spelled_escapes(raw.text);
        let is_verbatim = !spells_escapes && !self.has_stream_letters && !self.has_html_entities;
        if is_verbatim && (raw.is_printable || is_visible(raw.text)) {
            self.add_visible(raw.number, raw.text, Some(raw.start), block);
            return;
        }
        let mut visible = std::mem::take(&mut self.scratch);
        visible.clear();
        let mut text = raw.text;
        if self.has_stream_letters {
            text = buildbot::without_stream_letter(text);
        }
        if self.has_html_entities {
            push_without_escapes(&html_escape::decode_html_entities(text), &mut visible);
        } else {
            push_without_escapes(text, &mut visible);
        }
        if spells_escapes {
            visible = without_spelled_escapes(&visible);
        }
        self.add_visible(raw.number, &visible, None, block);
        self.scratch = visible;
    }

    /// `start` is where the block has this very text, if it has.
    fn add_visible(&mut self, number: u64, visible: &str, start: Option<usize>, block: &mut Block) {
        let Stripped { text, mut marks, continues, heading } = self.prefixes.strip(visible);
        if !heading.is_empty() && heading != self.heading {
            self.add_heading(number, heading, block);
        }
        marks.follows_blank = number > self.next_number;
        if text.trim_ascii_start().is_empty() {
            self.next_number = 0;
            return;
        }
        self.next_number = number + 1;
        if self.environment.hides(text) {
            return;
        }
        let offset = visible.len() - text.len();
        let with_relay = || &visible[offset - usize::from(marks.relay_bytes)..];
        match (&mut self.rejoiner, start) {
            (Some(rejoiner), _) => rejoiner.push(number, with_relay(), marks, continues, block),
            (None, Some(start)) => block.push_raw(number, start + offset, text.as_bytes(), marks),
            (None, None) => block.push_rewritten(number, with_relay(), marks),
        }
    }

    /// A new job or step becomes a line without text, which has them as its relay.
    #[cold]
    fn add_heading(&mut self, number: u64, heading: &str, block: &mut Block) {
        self.finish(block);
        self.heading = heading.to_owned();
        let relay = format!("{}{heading}", actions::HEADING);
        block.push_rewritten(number, &relay, Marks { relay_bytes: relay.len() as u16, ..Marks::default() });
    }

    /// Adds the line that is held back, if there is one.
    pub fn finish(&mut self, block: &mut Block) {
        if let Some(rejoiner) = &mut self.rejoiner {
            rejoiner.release(block);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Block, Splitter};

    fn clean(raw: &str) -> String {
        let mut block = Block::default();
        Splitter::new(&["cargo:warning="]).read(&mut raw.as_bytes(), &mut block);
        block.line(block.len() - 1).text().to_owned()
    }

    #[test]
    fn strips_nested_prefixes() {
        for raw in [
            "job\tstep\t\u{feff}2026-01-02T03:04:05.1234567Z #8 12.34 \x1b[1ma.c:1: error: x\x1b[0m",
            "> > 2026-01-02T03:04:05.123456Z 01E a.c:1: error: x",
            "[2026-01-02T03:04:05.123Z]    12>a.c:1: error: x",
            "\x1b_bk;t=1700000000000\x07a.c:1: error: x",
            "\x1b[8mha:////4AAA==\x1b[0m03:04:05 a.c:1: error: x",
            "[   31s] ^[[1ma.c:1: ^[[31merror: ^[[0mx",
            "Aug  2 03:04:05   cargo:warning=a.c:1:\u{a0}error: x",
        ] {
            assert_eq!(clean(raw), "a.c:1: error: x", "{raw:?}");
        }
    }

    #[test]
    fn keeps_what_only_looks_like_a_prefix() {
        for raw in [">>> referenced by a.c", "#3 0x55 in main a.c:1", "1.\tparser at end", "12: text", "[3/9] CC a.o"] {
            assert_eq!(clean(raw), raw);
        }
        assert_eq!(clean("> >>> referenced by a.c"), ">>> referenced by a.c");
    }
}
