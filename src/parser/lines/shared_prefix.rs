//! Prefixes that no list knows, recognised from the lines that share them.
//!
//! One that nearly all of the first lines have is learned from those, whatever it looks like. One that starts later, or
//! that names one of several jobs, must have one of a few forms and is learned from a run of lines.

use super::KnownStarts;
use super::block::Channel;
use crate::parser::place::place_at_end;
use crate::support::text::{contains_any, leading_digits, split_digits};

const LONGEST: usize = 120;
/// So many lines in a row show that a form is a prefix, if a name comes twice. The rows of a table all differ.
pub const RUN: usize = 4;
const NAMES_KEPT: usize = 64;

/// What the whole log has before its lines. A `0` stands for any number, and a space for any run of spaces.
#[derive(Clone, Default)]
pub struct Constant {
    outline: String,
    /// For each of its marks: whether a prefix may end there. The rarer lines lack the last words of the usual one.
    ends: Vec<bool>,
}

/// The text with each number and each run of white space as one byte, and where each byte of that ends in the text.
fn outline(text: &str) -> impl Iterator<Item = (char, usize)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let (mark, length) = match first {
            '0'..='9' => ('0', leading_digits(rest.as_bytes())),
            ' ' | '\t' => (' ', rest.len() - rest.trim_ascii_start().len()),
            other => (other, other.len_utf8()),
        };
        rest = &rest[length..];
        Some((mark, text.len() - rest.len()))
    })
}

impl Constant {
    /// `lines` are without the prefixes that are known.
    pub fn for_sample(lines: &[&str], known_starts: &KnownStarts) -> Self {
        let Some(middle) = lines.get(lines.len() / 2) else { return Self::default() };
        // An empty line has lost the space after its prefix.
        let line = format!("{middle} ");
        let marks: Vec<char> = outline(&line).map(|(mark, _)| mark).take(LONGEST).collect();
        let shared_with_middle = |other: &&str| {
            let other = outline(other).map(|(mark, _)| mark).chain([' ']);
            other.zip(&marks).take_while(|(theirs, ours)| theirs == *ours).count()
        };
        let mut lengths: Vec<usize> = lines.iter().map(shared_with_middle).collect();
        lengths.sort_unstable();
        // One line in twenty may be the wrapper's own.
        let shared = lengths[lines.len() / 20];
        let word_ends = outline(&line).take(shared).enumerate().filter(|(_, (mark, _))| *mark == ' ');
        let mut ends = Vec::new();
        let mut word_start = 0;
        for (index, (_, end)) in word_ends {
            let word = line[word_start..end].trim_ascii();
            // A bar belongs to the name before it, whatever a tool's own lines start with.
            let is_tools_own = known_starts.begin(&line[word_start..]) && (word != "|" || word_start == 0);
            if is_diagnostic(word)
                || is_counter(word) && !line[..word_start].contains('[')
                || is_tools_own && !word.starts_with('[')
            {
                break;
            }
            let ends_in_mark = word.ends_with(['|', '│', '>', '»', ']', ':', ')', '-']);
            // The fewer signs of a prefix there are, the more lines must share it.
            let least_lines =
                match (ends_in_mark, word_start == 0 && word.trim_end_matches(':').chars().all(char::is_alphabetic)) {
                    (true, false) => 2,
                    (true, true) => 4,
                    (false, false) if ends.is_empty() => 5,
                    (false, _) => usize::MAX,
                };
            if lines.len() >= least_lines && !is_tools_own {
                ends.resize(index, false);
                ends.push(true);
            }
            word_start = end;
        }
        let constant = Self { outline: marks[..ends.len()].iter().collect(), ends };
        if constant.wraps_a_log(lines, known_starts) { constant } else { Self::default() }
    }

    /// Lines that only start alike are whole sentences, and their first word is part of what they say.
    fn wraps_a_log(&self, lines: &[&str], known_starts: &KnownStarts) -> bool {
        let mut rests = lines.iter().filter_map(|line| self.strip(line));
        if rests.clone().all(str::is_empty) {
            return false;
        }
        let is_word = |word: &str| word.chars().all(|mark| mark.is_alphabetic() || mark == ':');
        let has_no_mark = !self.outline.contains(['|', '│', '>', '»', ']', ':', ')']);
        let is_words =
            self.outline.split(' ').all(is_word) || has_no_mark && self.outline.split(' ').next().is_some_and(is_word);
        let starts_a_line = |rest: &str| {
            let first_word = rest.split(' ').next().unwrap_or(rest);
            first_word.is_empty() || first_word.ends_with(':') || known_starts.begin(rest)
        };
        !is_words || rests.any(starts_a_line)
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// Leaves the line's own indentation.
    pub fn strip<'t>(&self, line: &'t str) -> Option<&'t str> {
        let mut marks = outline(line);
        let mut rest = None;
        let mut start = 0;
        for (expected, is_end) in self.outline.chars().zip(&self.ends) {
            let (mark, end) = marks.next().unwrap_or((' ', start));
            if mark != expected {
                break;
            }
            if *is_end {
                rest = Some(&line[end.min(start + 1)..]);
            }
            start = end;
        }
        rest
    }
}

/// A place in a file, or a word of alarm: what many lines of one tool start with.
fn is_diagnostic(word: &str) -> bool {
    place_at_end(word).is_some() && !word.ends_with(']')
        || contains_any(&word.to_ascii_lowercase(), &["err", "warn", "fail", "fatal"])
}

/// `[3/9]`, `45%]`, `3/9`.
fn is_counter(word: &str) -> bool {
    split_digits(word.trim_start_matches(['[', '('])).is_some_and(|(_, rest)| rest.starts_with(['/', '%']))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// `name  | `, where the name may be missing.
    Bar,
    /// `name> `.
    Arrow,
    /// `[name] `.
    Bracket,
    /// `package:task: `.
    Colons,
}

/// A start of a line that may be a job's name.
pub struct Tag<'t> {
    pub form: Form,
    pub name: &'t str,
    pub rest: &'t str,
}

const LONGEST_NAME: usize = 64;

pub fn split_tag(line: &str) -> Option<Tag<'_>> {
    let (form, name, rest) = if let Some(inside) = line.trim_ascii_start().strip_prefix('[') {
        let (name, rest) = inside.split_at(inside.bytes().take(LONGEST_NAME).position(|byte| byte == b']')?);
        if !name.starts_with(char::is_alphabetic) || is_level(name) {
            return None;
        }
        (Form::Bracket, name, &rest[1..])
    } else {
        let (word, rest) = line.split_at(memchr::memchr(b' ', line.as_bytes()).unwrap_or(line.len()));
        match word.as_bytes() {
            _ if word.is_empty() || word.len() >= LONGEST_NAME => return None,
            [.., b'>'] => (Form::Arrow, &word[..word.len() - 1], rest),
            [.., b'|'] => (Form::Bar, &word[..word.len() - 1], rest),
            [name @ .., b':'] if name.last()?.is_ascii_alphabetic() && name.contains(&b':') => {
                (Form::Colons, &word[..word.len() - 1], rest)
            }
            [.., b':'] => return None,
            _ => (Form::Bar, word, rest.trim_ascii_start().strip_prefix('|')?),
        }
    };
    let rest = if rest.is_empty() { rest } else { rest.strip_prefix(' ')? };
    let is_name =
        name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | '/' | ':' | '@' | '#' | '+' | ' '))
            && (name.contains(char::is_alphabetic) || name.is_empty() && form == Form::Bar)
            && !name.as_bytes().array_windows().any(|pair| pair == b"::")
            && !(form == Form::Colons && (name.contains('.') || is_diagnostic(name)));
    is_name.then_some(Tag { form, name, rest })
}

fn is_level(name: &str) -> bool {
    const LEVELS: &[&str] = &[
        "info", "debug", "warn", "warning", "error", "fatal", "trace", "fail", "failed", "ok", "pass", "success", "x",
        "e",
    ];
    let name = name.trim_ascii();
    LEVELS.iter().any(|level| name.eq_ignore_ascii_case(level))
}

/// The tags that have turned out to be prefixes, the latest first.
#[derive(Default)]
pub struct Names(Vec<(Form, String)>);

impl Names {
    pub fn has(&self, tag: &Tag) -> bool {
        // Names are short and often empty, and glibc's memcmp is slow on an empty string.
        self.0.iter().any(|(form, name)| *form == tag.form && name.bytes().eq(tag.name.bytes()))
    }

    /// Learns the tags of a run of lines, if they are prefixes.
    pub fn learn(&mut self, run: &[Tag]) {
        let repeats = |(index, tag): (usize, &Tag)| run[..index].iter().any(|earlier| earlier.name == tag.name);
        if !run.iter().enumerate().any(repeats) {
            return;
        }
        for tag in run {
            if !self.has(tag) {
                self.0.truncate(NAMES_KEPT);
                self.0.insert(0, (tag.form, tag.name.to_owned()));
            }
        }
    }
}

impl Tag<'_> {
    /// A tool that only quotes another's output has no name.
    pub fn channel(&self) -> Option<Channel> {
        (!self.name.is_empty()).then(|| Channel::named(self.name))
    }
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    const LOG: &str = "[1/2] CC b.o\n[2/2] CC a.o\nFAILED: a.o\ncc -c a.c\na.c:1:5: error: no name 'n'\n    1 | int n\n\n\
        1 error generated.\nninja: build stopped: subcommand failed.";

    fn prefixed(prefix: &str, log: &str) -> String {
        log.lines().map(|line| format!("{prefix}{line}\n")).collect()
    }

    #[test]
    fn a_prefix_on_every_line_changes_nothing() {
        let plain = serde_json::to_value(scan(LOG)).unwrap();
        for prefix in [
            "web-1  | ", "[05:06:07]W:\t [Step 1/2] ", "Aug 12 09:58:44 host runner[812]: ", "[pod/shop-7/build] ",
            "shop> ", "@shop/till:build: ", "Step #3 - \"build\": ", "==> default: ", "(worker 3) ",
            "I0812 09:58:44.123456 1 run.go:12] ",
        ] {
            assert_eq!(serde_json::to_value(scan(&prefixed(prefix, LOG))).unwrap(), plain, "{prefix}");
        }
    }

    #[test]
    fn it_is_learned_from_blank_lines_from_two_lines_and_without_the_usual_first_word() {
        let half_blank = format!("one\n\n{}{LOG}", "\n".repeat(20));
        let mostly_notes = format!("{}{LOG}", "NOTE: packing a picture\n".repeat(300));
        for log in [&half_blank, &mostly_notes, "bake: widget 7 is too wide\nmake: *** [all] Error 1"] {
            let [plain, with_prefix] = [scan(log), scan(&prefixed("web-1  | ", log))].map(|report| report.findings);
            assert_eq!(serde_json::to_value(&with_prefix[0]).unwrap(), serde_json::to_value(&plain[0]).unwrap());
        }
    }

    #[test]
    fn a_prefix_may_start_in_the_middle() {
        for prefix in ["web-1  | ", "| ", "shop-1.0> ", "[linux] ", "till:build: "] {
            let log = format!("{}{}", "packing a picture\n".repeat(300), prefixed(prefix, LOG));
            let finding = cause(&log, CompileError, 305);
            assert_eq!((place(&finding).as_str(), &finding.outputs[0][..]), ("a.c:1:5", "a.o"), "{prefix}");
        }
    }

    #[test]
    fn interleaved_jobs_are_kept_apart() {
        let other = ["[1/9] CC x.o", "probe.c:1:1: error: survived", "[2/9] CC y.o"].into_iter().cycle();
        let mixed: String =
            LOG.lines().zip(other).map(|(ours, theirs)| format!("app-1 | {ours}\ndb-1  | {theirs}\n")).collect();
        let report = scan(&mixed);
        assert_eq!((lines_of(&report), &report.findings[0].outputs[0][..]), (vec![9], "a.o"));
    }

    #[test]
    fn what_a_tool_starts_its_own_lines_with_stays() {
        let errors = "a.c:1:1: error: no name 'n'\n".repeat(20);
        assert_eq!(place(&cause(&errors, CompileError, 1)), "a.c:1:1");
        let status: String = (1..=20).map(|edge| format!("[{edge}/20] Building C object {edge}.o\n")).collect();
        assert_eq!(scan(&status).verdict, crate::model::Verdict::Passed);
    }

    #[test]
    fn lines_that_only_start_alike_stay_whole() {
        for line in ["Packing a", "Packing: pictures", "Packing 12", "Packing (a)"] {
            let report = failed(&format!("{line}\n").repeat(50));
            let shown = serde_json::to_string(&report).unwrap();
            assert!(shown.contains(line), "{shown}");
        }
    }
}
