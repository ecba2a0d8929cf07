//! Takes each raw line through the removal of colour and prefixes, and adds what is left to a block.

use super::block::Marks;
use super::environment::Environment;
use super::escapes::{is_visible, push_without_escapes};
use super::prefix::{Prefixes, Stripped};
use super::rejoin::Rejoiner;
use super::shared_prefix::{Constant, Form, Names, RUN, Tag, split_tag};
use super::spelled_colour::{has_spelled_escapes, without_spelled_escapes};
use super::stream_letters::{has_stream_letters, without_stream_letter};
use super::streams::{StreamMark, Streams};
use super::{Block, KnownStarts, Vocabulary};
use crate::support::text::contains_any;

/// Starts the relay that stands for the job and the step that `gh` puts before every line.
pub const HEADING: &str = "##[heading]";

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

struct Tagged {
    number: u64,
    text: String,
    marks: Marks,
    form: Form,
    stream: Option<StreamMark>,
}

pub struct Cleaner {
    prefixes: Prefixes,
    known_starts: &'static KnownStarts,
    constant: Option<Constant>,
    names: Names,
    /// Lines that are held back until it is known whether their tags are prefixes.
    tagged: Vec<Tagged>,
    has_stream_letters: bool,
    has_html_entities: bool,
    environment: Environment,
    /// Only where lines are known to be broken, since it has to hold each one back.
    rejoiner: Option<Rejoiner>,
    streams: Option<Streams>,
    /// The log has none of the above but prefixes.
    is_plain: bool,
    heading: String,
    /// The number that the next line has if no blank one comes between; 0 after a blank one.
    next_number: u64,
    scratch: String,
}

impl Cleaner {
    /// Learns from the start of a log what cannot be told from one line.
    pub fn for_sample(sample: &[&str], vocabulary: Vocabulary) -> Self {
        let without_constant = Self::new(sample, vocabulary, None).cleaned(sample);
        let lines: Vec<&str> = (0..without_constant.len()).map(|index| without_constant.line(index).text()).collect();
        let constant = Constant::for_sample(&lines, vocabulary.known_starts);
        let mut cleaner = Self::new(sample, vocabulary, Some(constant.clone()));
        cleaner.streams = Streams::for_sample(sample);
        if cleaner.streams.is_none() {
            let cleaned = Self::new(sample, vocabulary, Some(constant)).cleaned(sample);
            cleaner.rejoiner = Rejoiner::for_sample(sample, &cleaned);
        }
        cleaner.is_plain &= cleaner.rejoiner.is_none() && cleaner.streams.is_none();
        cleaner
    }

    /// Without a constant it learns no prefix at all.
    fn new(sample: &[&str], vocabulary: Vocabulary, constant: Option<Constant>) -> Self {
        let has_entity = sample.iter().any(|line| contains_any(line, &["&quot;", "&lt;", "&gt;", "&#39;", "&#x27;"]));
        let has_html_entities = has_entity && !sample.iter().any(|line| line.contains('<'));
        let has_stream_letters = has_stream_letters(sample);
        Self {
            prefixes: Prefixes::for_sample(sample, vocabulary.relays),
            known_starts: vocabulary.known_starts,
            is_plain: !has_html_entities && !has_stream_letters && constant.as_ref().is_none_or(Constant::is_empty),
            constant,
            names: Names::default(),
            tagged: Vec::new(),
            has_stream_letters,
            has_html_entities,
            environment: Environment::default(),
            rejoiner: None,
            streams: None,
            heading: String::new(),
            next_number: 1,
            scratch: String::new(),
        }
    }

    fn cleaned(mut self, sample: &[&str]) -> Block {
        let raw = sample.concat();
        let mut block = Block::default();
        block.start(raw.len());
        let mut start = 0;
        for (number, text) in (1..).zip(sample) {
            self.add(RawLine { number, text, start, is_printable: false, may_spell_escapes: true }, &mut block);
            start += text.len();
        }
        self.finish(&mut block);
        block.finish(raw);
        block
    }

    /// The length of the current job and step with their tabs, if `bytes` start with them; otherwise 0.
    #[inline(always)]
    pub fn repeated_heading(&self, bytes: &[u8]) -> usize {
        let length = self.heading.len();
        let is_repeated = length > 0 && bytes.get(length) == Some(&b'\t') && bytes.starts_with(self.heading.as_bytes());
        if is_repeated { length + 1 } else { 0 }
    }

    /// Adds a printable line that needs nothing but the removal of its time and of a repeated heading of that length.
    /// Returns false if it may need more. `start` is where the block has it.
    #[inline(always)]
    pub fn add_quickly(&mut self, number: u64, line: &[u8], heading: usize, start: usize, block: &mut Block) -> bool {
        let Some(text) = self.prefixes.strip_quickly(&line[heading..], heading > 0) else { return false };
        if !self.is_plain || !self.tagged.is_empty() || self.environment.may_hide(text) {
            return false;
        }
        let marks = Marks { follows_blank: number > self.next_number, ..Marks::default() };
        self.next_number = number + 1;
        block.push_raw(number, start + line.len() - text.len(), text, marks);
        true
    }

    #[inline(never)]
    pub fn add(&mut self, mut raw: RawLine, block: &mut Block) {
        // Some tools spell a CR out.
        raw.text = raw.text.strip_suffix('␍').unwrap_or(raw.text);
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
            text = without_stream_letter(text);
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
        let mut line = self.prefixes.strip(visible);
        if !line.heading.is_empty() && line.heading != self.heading {
            self.add_heading(number, line.heading, block);
        }
        if let Some(rest) = self.constant.as_ref().and_then(|constant| constant.strip(line.text)) {
            self.go_on_after_prefix(&mut line, rest);
        }
        let tag = if self.constant.is_some() { split_tag(line.text) } else { None };
        if let Some(tag) = tag
            && (self.names.has(&tag) || !self.known_starts.begin(line.text.trim_ascii_start()))
        {
            let continues_run = self.tagged.first().is_some_and(|first| first.form == tag.form);
            if !continues_run {
                self.release_tagged(block);
            }
            if continues_run || !self.names.has(&tag) {
                self.tagged.push(Tagged {
                    number,
                    text: line.text.to_owned(),
                    marks: line.marks,
                    form: tag.form,
                    stream: line.stream,
                });
                return self.learn_tags(block);
            }
            self.strip_tag(&mut line, tag);
        } else {
            self.release_tagged(block);
        }
        self.push(number, visible, line, start, block);
    }

    fn go_on_after_prefix<'t>(&mut self, line: &mut Stripped<'t>, rest: &'t str) {
        line.text = rest;
        line.marks.relay_bytes = 0;
        self.prefixes.strip_more(line);
    }

    fn strip_tag<'t>(&mut self, line: &mut Stripped<'t>, tag: Tag<'t>) {
        line.marks.channel = line.marks.channel.or(tag.channel());
        self.go_on_after_prefix(line, tag.rest);
    }

    fn learn_tags(&mut self, block: &mut Block) {
        if self.tagged.len() == RUN {
            let tags: Vec<Tag> = self.tagged.iter().filter_map(|line| split_tag(&line.text)).collect();
            self.names.learn(&tags);
            self.release_tagged(block);
        }
    }

    #[inline]
    fn release_tagged(&mut self, block: &mut Block) {
        if self.tagged.is_empty() {
            return;
        }
        for held in std::mem::take(&mut self.tagged) {
            let mut line = Stripped {
                text: &held.text,
                marks: Marks { relay_bytes: 0, ..held.marks },
                stream: held.stream,
                ..Stripped::default()
            };
            if let Some(tag) = split_tag(&held.text).filter(|tag| self.names.has(tag)) {
                self.strip_tag(&mut line, tag);
            }
            self.push(held.number, &held.text, line, None, block);
        }
    }

    #[inline(always)]
    fn push(&mut self, number: u64, visible: &str, line: Stripped, start: Option<usize>, block: &mut Block) {
        let Stripped { text, mut marks, stream, .. } = line;
        marks.follows_blank = number > self.next_number;
        if text.trim_ascii_start().is_empty() {
            // What is left of a line after its last CR is no blank line.
            if number >= self.next_number {
                self.next_number = 0;
            }
            if let Some(streams) = &mut self.streams {
                streams.note_blank(stream);
            }
            return;
        }
        self.next_number = number + 1;
        if self.environment.hides(text) {
            return;
        }
        let offset = visible.len() - text.len();
        let with_relay = || &visible[offset - usize::from(marks.relay_bytes)..];
        if let Some(streams) = &mut self.streams {
            return streams.push(number, with_relay(), marks, stream, block);
        }
        match (&mut self.rejoiner, start) {
            (Some(rejoiner), _) => rejoiner.push(number, with_relay(), marks, block),
            (None, Some(start)) => block.push_raw(number, start + offset, text.as_bytes(), marks),
            (None, None) => block.push_rewritten(number, with_relay(), marks),
        }
    }

    /// A new job or step becomes a line without text, which has them as its relay.
    #[cold]
    fn add_heading(&mut self, number: u64, heading: &str, block: &mut Block) {
        self.finish(block);
        self.heading = heading.to_owned();
        let relay = format!("{}{heading}", HEADING);
        block.push_rewritten(number, &relay, Marks { relay_bytes: relay.len() as u16, ..Marks::default() });
    }

    /// Tells that the line that was added last ended in a CR.
    pub fn note_return(&mut self) {
        if let Some(streams) = &mut self.streams {
            streams.end_line();
        }
    }

    /// Adds the lines that are held back.
    pub fn finish(&mut self, block: &mut Block) {
        self.release_tagged(block);
        if let Some(rejoiner) = &mut self.rejoiner {
            rejoiner.release(block);
        }
        if let Some(streams) = &mut self.streams {
            streams.release(block);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Block, Chunker, KnownStarts, Splitter, Vocabulary};

    fn clean(raw: &str) -> String {
        let mut block = Block::default();
        let (chunk, _) = Chunker::new().read(&mut raw.as_bytes(), Vec::new());
        let known_starts = Box::leak(Box::new(KnownStarts::new([])));
        Splitter::new(Vocabulary { relays: &["cargo:warning="], known_starts }).split(chunk, &mut block);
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
            " 0:31.25 a.c:1: error: x",
            "^[[1ma.c:1: ␛[31merror: ^[[0mx",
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
