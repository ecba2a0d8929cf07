//! Takes each raw line through the removal of colour and prefixes, and adds what is left to a block.

use super::block::Marks;
use super::environment::Environment;
use super::escapes::push_without_escapes;
use super::prefix::{Prefixes, Stripped};
use super::rejoin::Rejoiner;
use super::shared_prefix::{Constant, Form, Names, RUN, Tag, may_have_tag, split_tag};
use super::spelled_colour::without_spelled_escapes;
use super::stops::Oddities;
use super::stream_letters::{has_stream_letters, without_stream_letter};
use super::streams::{StreamMark, Streams};
use super::{Block, KnownStarts, Vocabulary};
use crate::support::text::contains_any;

/// Starts the relay that stands for the job and the step that `gh` puts before every line.
pub const HEADING: &str = "##[heading]";
/// Some tools spell a CR out.
const SPELLED_RETURN: &str = "␍";

#[derive(Clone, Copy)]
pub struct RawLine<'t> {
    pub number: u64,
    pub text: &'t str,
    /// Where the text is in the block.
    pub start: usize,
    pub oddities: Oddities,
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
    /// The log has none of the above but prefixes, and the shortcut for such logs is on.
    is_plain: bool,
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
        let has_constant = !constant.is_empty();
        let mut cleaner = Self::new(sample, vocabulary, Some(constant.clone()));
        cleaner.streams = Streams::for_sample(sample);
        if cleaner.streams.is_none() {
            let cleaned = Self::new(sample, vocabulary, Some(constant)).cleaned(sample);
            cleaner.rejoiner = Rejoiner::for_sample(sample, &cleaned);
        }
        let has_no_layout = cleaner.rejoiner.is_none() && cleaner.streams.is_none() && !has_constant;
        cleaner.is_plain =
            vocabulary.takes_shortcuts && has_no_layout && !cleaner.has_stream_letters && !cleaner.has_html_entities;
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
            constant,
            names: Names::default(),
            tagged: Vec::new(),
            has_stream_letters,
            has_html_entities,
            environment: Environment::default(),
            rejoiner: None,
            streams: None,
            is_plain: false,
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
            self.add(RawLine { number, text, start, oddities: Oddities::of(text) }, &mut block);
            start += text.len();
        }
        self.finish(&mut block);
        block.finish(raw);
        block
    }

    #[inline(always)]
    pub fn add(&mut self, raw: RawLine, block: &mut Block) {
        let bytes = raw.text.as_bytes();
        if self.is_plain
            && raw.oddities == Oddities::default()
            && self.tagged.is_empty()
            && bytes.last() != SPELLED_RETURN.as_bytes().last()
            && let Some((text, indent)) = self.prefixes.strip_quickly(bytes)
            && !self.environment.may_hide(text)
        {
            let marks = Marks { follows_blank: raw.number > self.next_number, ..Marks::default() };
            self.next_number = raw.number + 1;
            block.push_raw(raw.number, raw.start + bytes.len() - text.len(), text, indent, marks);
        } else {
            self.add_any(raw.number, raw.text, raw.start, raw.oddities, block);
        }
    }

    #[inline(never)]
    fn add_any(&mut self, number: u64, text: &str, start: usize, oddities: Oddities, block: &mut Block) {
        let text = text.strip_suffix(SPELLED_RETURN).unwrap_or(text);
        if oddities == Oddities::default() && !self.has_stream_letters && !self.has_html_entities {
            self.add_visible(number, text, Some(start), block);
        } else {
            self.add_rewritten(RawLine { number, text, start, oddities }, block);
        }
    }

    fn add_rewritten(&mut self, raw: RawLine, block: &mut Block) {
        let mut visible = std::mem::take(&mut self.scratch);
        visible.clear();
        let text = if self.has_stream_letters { without_stream_letter(raw.text) } else { raw.text };
        if self.has_html_entities {
            let decoded = html_escape::decode_html_entities(text);
            push_without_escapes(&decoded, Oddities::of(&decoded), &mut visible);
        } else {
            push_without_escapes(text, raw.oddities, &mut visible);
        }
        if raw.oddities.spells_escape {
            visible = without_spelled_escapes(&visible);
        }
        self.add_visible(raw.number, &visible, None, block);
        self.scratch = visible;
    }

    /// `start` is where the block has this very text, if it has.
    fn add_visible(&mut self, number: u64, visible: &str, start: Option<usize>, block: &mut Block) {
        let mut line = Stripped { text: visible, ..Stripped::default() };
        self.prefixes.strip(&mut line);
        if line.has_new_heading {
            self.add_heading(number, block);
        }
        if let Some(constant) = &self.constant {
            if !constant.is_empty()
                && let Some(rest) = constant.strip(line.text)
            {
                self.go_on_after_prefix(&mut line, rest);
            }
            if (may_have_tag(line.text.as_bytes(), line.indent) || !self.tagged.is_empty())
                && self.holds_back(number, &mut line, block)
            {
                return;
            }
        }
        self.push(number, visible, &line, start, block);
    }

    /// Takes off a tag that is known to be a prefix, or holds the line back until that is known.
    #[inline(never)]
    fn holds_back(&mut self, number: u64, line: &mut Stripped, block: &mut Block) -> bool {
        let may_be_prefix = |tag: &Tag| self.names.has(tag) || !self.known_starts.begin(&line.text[line.indent..]);
        let Some(tag) = split_tag(line.text).filter(may_be_prefix) else {
            self.release_tagged(block);
            return false;
        };
        let continues_run = self.tagged.first().is_some_and(|first| first.form == tag.form);
        if !continues_run {
            self.release_tagged(block);
        }
        if !continues_run && self.names.has(&tag) {
            self.strip_tag(line, tag);
            return false;
        }
        let Stripped { text, marks, stream, .. } = *line;
        self.tagged.push(Tagged { number, text: text.to_owned(), marks, form: tag.form, stream });
        self.learn_tags(block);
        true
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
                indent: held.text.len() - held.text.trim_ascii_start().len(),
                marks: Marks { relay_bytes: 0, ..held.marks },
                stream: held.stream,
                ..Stripped::default()
            };
            if let Some(tag) = split_tag(&held.text).filter(|tag| self.names.has(tag)) {
                self.strip_tag(&mut line, tag);
            }
            self.push(held.number, &held.text, &line, None, block);
        }
    }

    #[inline(always)]
    fn push(&mut self, number: u64, visible: &str, line: &Stripped, start: Option<usize>, block: &mut Block) {
        let Stripped { text, indent, mut marks, stream, .. } = *line;
        marks.follows_blank = number > self.next_number;
        if indent == text.len() {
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
            (None, Some(start)) => block.push_raw(number, start + offset, text.as_bytes(), indent, marks),
            (None, None) => block.push_rewritten(number, with_relay(), marks),
        }
    }

    /// A new job or step becomes a line without text, which has them as its relay.
    #[cold]
    fn add_heading(&mut self, number: u64, block: &mut Block) {
        self.finish(block);
        let relay = format!("{HEADING}{}", self.prefixes.heading());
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
        Splitter::new(Vocabulary { relays: &["cargo:warning="], known_starts, takes_shortcuts: true })
            .split(chunk, &mut block);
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
