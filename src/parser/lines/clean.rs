//! Takes the prefixes off each line, and adds what is left to a block.

use super::block::Marks;
use super::cut::ShownLine;
use super::environment::Environment;
use super::margin::Margin;
use super::prefix::{Prefixes, Stripped};
use super::rejoin::Rejoiner;
use super::shared_prefix::{Constant, Form, Names, RUN, Tag, split_tag};
use super::shortcut::{Glance, Shortcut};
use super::streams::{StreamMark, Streams};
use super::{Block, KnownStarts, Vocabulary};
use fearless_simd::{Level, Simd, dispatch};

/// Starts the relay that stands for the job and the step that `gh` puts before every line.
pub const HEADING: &str = "##[heading]";

struct Tagged {
    number: u64,
    text: String,
    marks: Marks,
    form: Form,
    stream: Option<StreamMark>,
}

enum Tagging<'t> {
    None,
    HeldBack,
    Known(Tag<'t>),
}

pub struct Cleaner {
    prefixes: Prefixes,
    known_starts: &'static KnownStarts,
    constant: Option<Constant>,
    names: Names,
    /// Lines that are held back until it is known whether their tags are prefixes.
    tagged: Vec<Tagged>,
    environment: Environment,
    /// Only where lines are known to be broken, since it has to hold each one back.
    rejoiner: Option<Rejoiner>,
    streams: Option<Streams>,
    /// Only for a log without a constant, broken lines or streams.
    shortcut: Option<Shortcut>,
    /// The number that the next line has if no blank one comes between; 0 after a blank one.
    next_number: u64,
}

impl Cleaner {
    /// `raw` are the first lines of a log, and `lines` are what they show, in `chunk`.
    pub fn for_sample(raw: &[&str], chunk: &str, lines: &[ShownLine], vocabulary: Vocabulary) -> Self {
        let without_constant = Self::new(raw, vocabulary, None).cleaned(chunk, lines);
        let texts: Vec<&str> = (0..without_constant.len()).map(|index| without_constant.line(index).text()).collect();
        let constant = Constant::for_sample(&texts, vocabulary.known_starts);
        let has_constant = !constant.is_empty();
        let mut cleaner = Self::new(raw, vocabulary, Some(constant.clone()));
        cleaner.streams = Streams::for_sample(raw);
        if cleaner.streams.is_none() {
            let cleaned = Self::new(raw, vocabulary, Some(constant)).cleaned(chunk, lines);
            cleaner.rejoiner = Rejoiner::for_sample(raw, &cleaned);
        }
        if vocabulary.takes_shortcuts && cleaner.rejoiner.is_none() && cleaner.streams.is_none() && !has_constant {
            cleaner.shortcut = Some(Shortcut::new(vocabulary.relays));
        }
        cleaner
    }

    /// Without a constant it learns no prefix at all.
    fn new(sample: &[&str], vocabulary: Vocabulary, constant: Option<Constant>) -> Self {
        Self {
            prefixes: Prefixes::for_sample(sample, vocabulary.relays),
            known_starts: vocabulary.known_starts,
            constant,
            names: Names::default(),
            tagged: Vec::new(),
            environment: Environment::default(),
            rejoiner: None,
            streams: None,
            shortcut: None,
            next_number: 1,
        }
    }

    fn cleaned(mut self, chunk: &str, lines: &[ShownLine]) -> Block {
        let mut block = Block::default();
        block.start(chunk.len(), lines.len());
        self.add_lines(chunk, lines, &mut block);
        self.finish(&mut block);
        block.finish(chunk.to_owned());
        block
    }

    pub fn add_lines(&mut self, chunk: &str, lines: &[ShownLine], block: &mut Block) {
        dispatch!(Level::new(), simd => self.add_each(simd, chunk, lines, block));
    }

    #[inline(always)]
    fn add_each<S: Simd>(&mut self, simd: S, chunk: &str, lines: &[ShownLine], block: &mut Block) {
        for line in lines {
            let glance = match &self.shortcut {
                Some(shortcut) => shortcut.glance(simd, chunk, line.place()),
                None => Glance::OtherMargin,
            };
            match glance {
                Glance::Plain { start, trimmed, channel } => {
                    let marks = Marks { channel, follows_blank: self.note_text(line.number), ..Marks::default() };
                    block.push(line.number, start, trimmed, marks);
                }
                Glance::Blank => self.note_blank(line.number),
                Glance::MoreThanMargin => self.add_any(chunk, line, true, block),
                Glance::OtherMargin => self.add_any(chunk, line, false, block),
            }
        }
    }

    #[inline(always)]
    fn note_blank(&mut self, number: u64) {
        // What is left of a line after its last CR is no blank line.
        if number >= self.next_number {
            self.next_number = 0;
        }
    }

    /// Returns whether a blank line came before.
    #[inline(always)]
    fn note_text(&mut self, number: u64) -> bool {
        number > std::mem::replace(&mut self.next_number, number + 1)
    }

    #[inline(never)]
    fn add_any(&mut self, chunk: &str, line: &ShownLine, has_usual_margin: bool, block: &mut Block) {
        let margin = self.add_visible(line.number, &chunk[line.place()], line.place().start, block);
        if chunk.as_bytes()[line.place().end] == b'\r'
            && let Some(streams) = &mut self.streams
        {
            streams.end_line();
        }
        if let Some(shortcut) = &mut self.shortcut {
            let is_at_rest = self.tagged.is_empty() && self.environment != Environment::Inside;
            shortcut.expect(margin.filter(|_| is_at_rest), has_usual_margin);
        }
    }

    /// `start` is where the block has the text. Returns the line's margin.
    fn add_visible<'t>(
        &mut self,
        number: u64,
        visible: &'t str,
        start: usize,
        block: &mut Block,
    ) -> Option<Margin<'t>> {
        let mut line = Stripped { text: visible, ..Stripped::default() };
        let mut margin = self.prefixes.strip(&mut line);
        if line.has_new_heading {
            self.add_heading(number, block);
        }
        if let Some(constant) = &self.constant {
            if !constant.is_empty()
                && let Some(rest) = constant.strip(line.text)
            {
                self.go_on_after_prefix(&mut line, rest);
            }
            match self.place_tag(number, &line, block) {
                Tagging::None => {}
                Tagging::HeldBack => return margin,
                Tagging::Known(tag) => {
                    margin = margin.map(|margin| self.with_tag(margin, visible, line.text, &tag));
                    self.strip_tag(&mut line, tag);
                }
            }
        }
        self.push(number, visible, &line, Some(start), block);
        margin
    }

    /// Holds the line back if it has a tag of which it is not known yet whether that is a prefix.
    fn place_tag<'t>(&mut self, number: u64, line: &Stripped<'t>, block: &mut Block) -> Tagging<'t> {
        let may_be_prefix = |tag: &Tag| self.names.has(tag) || !self.known_starts.begin(&line.text[line.indent..]);
        let Some(tag) = split_tag(line.text).filter(may_be_prefix) else {
            self.release_tagged(block);
            return Tagging::None;
        };
        let continues_run = self.tagged.first().is_some_and(|first| first.form == tag.form);
        if !continues_run {
            self.release_tagged(block);
        }
        if !continues_run && self.names.has(&tag) {
            return Tagging::Known(tag);
        }
        let Stripped { text, marks, stream, .. } = *line;
        self.tagged.push(Tagged { number, text: text.to_owned(), marks, form: tag.form, stream });
        self.learn_tags(block);
        Tagging::HeldBack
    }

    /// The tag with which `tagged` starts becomes part of the margin of `whole`, if it stands right after that.
    fn with_tag<'t>(&self, margin: Margin<'t>, whole: &str, tagged: &'t str, tag: &Tag) -> Margin<'t> {
        let text = &tagged[..tagged.len() - tag.rest.len()];
        if whole.len() - tagged.len() != margin.len() || !text.ends_with(' ') || self.prefixes.may_start_relay(text) {
            return margin;
        }
        Margin { tag: text, channel: margin.channel.or(tag.channel()), ..margin }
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
        if indent == text.len() {
            self.note_blank(number);
            if let Some(streams) = &mut self.streams {
                streams.note_blank(stream);
            }
            return;
        }
        marks.follows_blank = self.note_text(number);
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
    use super::super::testing::cleaned;

    fn clean(raw: &str) -> String {
        let block = cleaned(raw, true);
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
    fn a_date_with_slashes_is_no_counter() {
        let log = "[2026/01/02 03:04:05] one\n[2026/01/02 03:04:06] two\nthe end\n".to_owned() + &"\n".repeat(100);
        let block = cleaned(&log, true);
        assert_eq!([block.line(0).text(), block.line(1).text()], ["one", "two"]);
    }

    #[test]
    fn each_of_gitlabs_lines_keeps_its_own_stream() {
        let log = ["00O one", "01O two", "00O+ and more", "01O three"];
        let block = cleaned(&log.map(|line| format!("2026-01-02T03:04:05.000000Z {line}\n")).concat(), true);
        let texts: Vec<&str> = (0..block.len()).map(|index| block.line(index).text()).collect();
        assert_eq!(texts, ["one and more", "two", "three"]);
    }

    #[test]
    fn keeps_what_only_looks_like_a_prefix() {
        for raw in [">>> referenced by a.c", "#3 0x55 in main a.c:1", "1.\tparser at end", "12: text", "[3/9] CC a.o"] {
            assert_eq!(clean(raw), raw);
        }
        assert_eq!(clean("> >>> referenced by a.c"), ">>> referenced by a.c");
    }
}
