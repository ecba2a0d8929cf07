//! Removes what CI systems, mail and relaying tools put before a line: times, counters, quote marks and names.

use super::block::{Channel, Marks};
use super::margin::Margin;
use super::shortcut::START;
use super::streams::StreamMark;
use crate::support::text::{head, leading_digits, split_digits, starts_with_any};

/// Wrappers nest, but not without end.
const MOST_PREFIXES: usize = 12;
/// Its first byte.
const BYTE_ORDER_MARK: u8 = 0xEF;
/// What follows a heading.
const DATE: &[u8; 11] = b"9999-99-99T";

/// How a prefix can start, or go on after a time, but for a relay and a month. A `9` is any digit.
pub const STARTS: &[&str] = &[">", "#9", "# ", "(", "[", "9", "\u{feff}", ":", "UTC"];

pub struct Prefixes {
    relays: &'static [&'static str],
    /// For each byte: whether a relay starts with it.
    starts_relay: [bool; 256],
    /// `3: ` is a test's channel only once a runner has announced one.
    numbers_tests: bool,
    /// Every line starts with its job and its step, as `gh run view --log` prints them.
    has_headings: bool,
    /// The current job and step, with a tab after each.
    heading: String,
    /// The quote depth at which the kernel test robot has said that `>>` marks what is new.
    robot_depth: Option<u16>,
}

/// A line without its prefixes.
#[derive(Default)]
pub struct Stripped<'t> {
    pub text: &'t str,
    /// The bytes of white space that the text starts with.
    pub indent: usize,
    pub marks: Marks,
    pub stream: Option<StreamMark>,
    pub has_new_heading: bool,
}

impl Prefixes {
    pub fn for_sample(sample: &[&str], relays: &'static [&'static str]) -> Self {
        let mut starts_relay = [false; 256];
        relays.iter().for_each(|relay| starts_relay[usize::from(relay.as_bytes()[0])] = true);
        let has_headings = sample.iter().any(|line| split_heading(line).is_some());
        Self { relays, starts_relay, numbers_tests: false, has_headings, heading: String::new(), robot_depth: None }
    }

    /// The job and the step, with a tab between them.
    pub fn heading(&self) -> &str {
        self.heading.strip_suffix('\t').unwrap_or_default()
    }

    #[inline(always)]
    fn after_same_heading<'t>(&self, line: &'t [u8]) -> Option<&'t [u8]> {
        let rest = line.strip_prefix(self.heading.as_bytes())?;
        (!self.heading.is_empty() && skip_shape(rest, DATE).is_some()).then_some(rest)
    }

    /// Returns the line's margin, if any line that starts in the same way has the same.
    pub fn strip<'t>(&mut self, line: &mut Stripped<'t>) -> Option<Margin<'t>> {
        let text = line.text;
        let margin = self.strip_margin(line);
        self.strip_more(line);
        if line.marks.quote_depth > 0 {
            line.marks.follows_quote_mark = text.strip_suffix(line.text).is_some_and(|prefix| prefix.ends_with("> "));
        }
        self.tell_robot_mark(text, line);
        margin
    }

    fn strip_margin<'t>(&mut self, line: &mut Stripped<'t>) -> Option<Margin<'t>> {
        let taken = |before: &'t str, after: &str| &before[..before.len() - after.len()];
        let whole = line.text;
        if self.has_headings {
            self.strip_heading(line);
        }
        let after_heading = line.text;
        let after_time =
            strip_time(after_heading, line).or_else(|| strip_seconds(after_heading)).unwrap_or(after_heading);
        line.text = strip_numbered_step(after_time, &mut line.marks).unwrap_or(after_time);
        let (heading, time, step) =
            (taken(whole, after_heading), taken(after_heading, after_time), taken(after_time, line.text));
        let (step, seconds) = step.split_at(step.bytes().position(|byte| byte == b' ').unwrap_or(0));
        // Where the last space is missing or follows a level's colon, the prefix depends on the rest of the line.
        let has_level = time.ends_with(": ") && time.contains(']');
        let is_whole = |prefix: &str| prefix.is_empty() || prefix.ends_with(' ') && !has_level;
        let lacks_heading = self.has_headings && (heading.is_empty() || time.is_empty());
        let is_usual = is_whole(time) && is_whole(seconds) && !lacks_heading && line.stream.is_none();
        is_usual.then_some(Margin { heading, time, step, seconds, tag: "", channel: line.marks.channel })
    }

    #[inline(always)]
    fn strip_heading(&mut self, line: &mut Stripped) {
        if self.after_same_heading(line.text.as_bytes()).is_some() {
            line.text = &line.text[self.heading.len()..];
        } else if let Some((heading, rest)) = split_heading(line.text) {
            line.has_new_heading = heading != self.heading();
            self.heading = format!("{heading}\t");
            line.text = rest;
        }
    }

    /// Whether a relay may begin with this text and go on after it.
    pub fn may_start_relay(&self, text: &str) -> bool {
        let text = text.trim_ascii_start();
        self.relays_like(text).any(|relay| relay.starts_with(text))
    }

    /// Those that have the text's first two bytes.
    #[inline(always)]
    fn relays_like(&self, text: &str) -> impl Iterator<Item = &'static str> {
        let first_two = text.as_bytes().first_chunk::<2>().copied();
        let relays =
            if first_two.is_some_and(|two| self.starts_relay[usize::from(two[0])]) { self.relays } else { &[] };
        relays.iter().copied().filter(move |relay| relay.as_bytes().first_chunk() == first_two.as_ref())
    }

    /// The robot's `>>` is no quote, so it becomes the line's relay.
    fn tell_robot_mark(&mut self, whole: &str, line: &mut Stripped) {
        const MARK: &str = ">> ";
        let ends_in_brackets =
            matches!(line.text.trim_ascii_end().as_bytes(), [.., b'>' | b'<', b')'] | [.., b'>' | b'<', b')', b':']);
        if ends_in_brackets && line.text.contains(" prefixed by >>") {
            self.robot_depth = Some(line.marks.quote_depth);
        } else if let Some(depth) = self.robot_depth
            && line.marks.quote_depth.checked_sub(depth) == Some(2)
            && whole.strip_suffix(line.text).is_some_and(|prefix| prefix.ends_with(MARK))
        {
            line.marks.quote_depth = depth;
            line.marks.relay_bytes = MARK.len() as u16;
        }
    }

    /// Goes on after a prefix that someone else has removed.
    #[inline(always)]
    pub fn strip_more(&mut self, line: &mut Stripped) {
        for _ in 0..MOST_PREFIXES {
            let start = line.text.trim_ascii_start();
            if let Some(rest) = self.strip_shape(start, line) {
                line.marks.relay_bytes = 0;
                line.text = rest;
            } else if let Some(rest) = self.strip_relay(start) {
                line.marks.relay_bytes = (start.len() - rest.len()) as u16;
                line.text = rest;
            } else {
                line.indent = line.text.len() - start.len();
                return;
            }
        }
        line.indent = line.text.len() - line.text.trim_ascii_start().len();
    }

    /// `start` is the line's text without its indentation.
    #[inline(always)]
    fn strip_shape<'t>(&mut self, start: &'t str, line: &mut Stripped<'t>) -> Option<&'t str> {
        match *start.as_bytes().first()? {
            b'>' => strip_quotes(start, &mut line.marks.quote_depth),
            b'#' => strip_numbered_step(start, &mut line.marks).or_else(|| strip_time(start.strip_prefix("# ")?, line)),
            b'0'..=b'9' => strip_time(start, line).or_else(|| self.strip_counter(start, line)),
            b'[' => strip_time(line.text, line).or_else(|| strip_seconds(line.text)),
            b'(' | b'A'..=b'S' => strip_time(line.text, line),
            BYTE_ORDER_MARK => start.strip_prefix('\u{feff}'),
            _ => None,
        }
    }

    fn strip_relay<'t>(&self, start: &'t str) -> Option<&'t str> {
        for relay in self.relays_like(start) {
            let shared =
                relay.bytes().zip(start.bytes()).take_while(|(own, other)| own == other && *own != b'9').count();
            if relay.as_bytes().get(shared) == Some(&b'9')
                && let Some((_, rest)) = split_digits(&start[shared..])
            {
                return rest.strip_prefix(&relay[shared + 1..]);
            }
            if let Some(rest) = start.strip_prefix(relay) {
                return Some(rest);
            }
            // An empty line loses the prefix's last space.
            if start == relay.trim_ascii_end() {
                return Some(&start[start.len()..]);
            }
        }
        None
    }

    /// A project's `3>`, a test's `3: `, and the seconds that ninja and docker's summary put first.
    #[inline(always)]
    fn strip_counter<'t>(&mut self, start: &'t str, line: &mut Stripped<'t>) -> Option<&'t str> {
        let (digits, rest) = split_digits(start)?;
        if let Some(rest) = rest.strip_prefix('>') {
            return Some(rest);
        }
        // Minutes and seconds, as Firefox's mach counts them.
        if let Some(after) = skip_shape(rest.as_bytes(), b":99.99") {
            return strip_space(&rest[rest.len() - after.len()..]);
        }
        if line.text.starts_with(' ') {
            return None;
        }
        if let Some(rest) = rest.strip_prefix(':').and_then(strip_space) {
            self.numbers_tests |= rest.starts_with("Test command: ");
            if !self.numbers_tests || matches!(line.marks.channel, Some(Channel::Test(_))) {
                return None;
            }
            line.marks.channel = Some(Channel::Test(digits.parse().ok()?));
            return Some(rest);
        }
        let (fraction, rest) = split_digits(rest.strip_prefix('.')?)?;
        let is_a_version = digits.len() + fraction.len() < 4;
        if is_a_version { None } else { rest.strip_prefix(' ') }
    }
}

/// Whether a line with these last bytes may be the one in which the robot explains its mark.
#[inline(always)]
pub fn may_name_robot_mark(ending: &[u8; 2]) -> bool {
    ending == b">)" || ending == b"<)" || ending == b"):"
}

/// As in `Aug  2 03:04:05`.
#[inline(always)]
pub fn may_start_with_month(start: &[u8; START]) -> bool {
    (start[9] == b':') & (start[6] == b' ') & (start[3] == b' ')
}

/// Counters, numbers and rulers, which start many lines and are no prefix. The bytes may run on past the line.
#[inline(always)]
pub fn only_looks_like_one(start: &[u8; START]) -> bool {
    let after_digits = |bytes: &[u8]| bytes.get(leading_digits(bytes)).copied();
    match start {
        // A name in brackets needs a space after it.
        [b'[', b'a'..=b'z', name @ ..] => {
            let letters = name.iter().take_while(|byte| byte.is_ascii_lowercase()).count();
            matches!(name[letters..], [b']', next, ..] if next > b' ')
        }
        // A numbered step's own words have no seconds before them.
        [b'#', b'0'..=b'9', rest @ ..] => matches!(rest[leading_digits(rest)..], [b' ', next, ..] if next > b'9'),
        // The first colon of a time after a date.
        _ if start[13] == b':' || start[14] == b':' => false,
        [b'[' | b'(', b'A'..=b'Z' | b'a'..=u8::MAX, ..] => false,
        [b'[' | b'(', rest @ ..] => !matches!(after_digits(rest.trim_ascii_start()), None | Some(b':' | b'.' | b's')),
        [b'0'..=b'9', ..] => {
            !matches!(after_digits(start), None | Some(b'>' | b':' | b'.')) && !starts_with_stream(start)
        }
        _ => false,
    }
}

/// The command that does nothing, with which CMake starts a link and lit marks a line.
fn is_shells_colon(after: &[u8]) -> bool {
    after.starts_with(b" && ") || after.starts_with(b" '")
}

/// GitLab adds the stream to its time.
fn starts_with_stream(bytes: &[u8]) -> bool {
    matches!(bytes, [b'0'..=b'9', b'0'..=b'9' | b'a'..=b'f', b'O' | b'E', b' ' | b'+', ..])
}

/// The space after a prefix, which an empty line lacks.
fn strip_space(text: &str) -> Option<&str> {
    if text.is_empty() { Some(text) } else { text.strip_prefix(' ') }
}

fn split_heading(text: &str) -> Option<(&str, &str)> {
    let mut tabs = memchr::memchr_iter(b'\t', head(text, 600).as_bytes());
    let (first, second) = (tabs.next()?, tabs.next()?);
    let rest = &text[second + 1..];
    let has_date = skip_shape(rest.trim_start_matches('\u{feff}').as_bytes(), DATE).is_some();
    (first > 0 && has_date).then_some((&text[..second], rest))
}

/// Leaves lld's `>>>`, which looks like three more levels.
#[inline(always)]
fn strip_quotes<'t>(text: &'t str, depth: &mut u16) -> Option<&'t str> {
    let marks = &text.as_bytes()[..text.bytes().take_while(|byte| matches!(byte, b'>' | b' ')).count()];
    let mut end = marks.trim_ascii_end().len();
    let is_lld = || starts_with_any(&text[marks.len()..], &["referenced ", "defined ", "did you mean", "the vtable"]);
    if marks[..end].ends_with(b">>>") && (is_lld() || marks.len() - end > 10) {
        end = marks[..end - 3].trim_ascii_end().len();
    }
    *depth = depth.saturating_add(marks[..end].iter().filter(|mark| **mark == b'>').count() as u16);
    let rest = &text[end..];
    (end > 0).then(|| rest.strip_prefix(' ').unwrap_or(rest))
}

/// `#8 12.34 `: the step, and the seconds since it started.
#[inline(always)]
fn strip_numbered_step<'t>(text: &'t str, marks: &mut Marks) -> Option<&'t str> {
    let (step, rest) = split_digits(text.strip_prefix('#')?)?;
    let (_, fraction) = split_digits(rest.strip_prefix(' ')?)?;
    let (_, rest) = split_digits(fraction.strip_prefix('.')?)?;
    let output = strip_space(rest)?;
    marks.channel = Some(Channel::Branch(step.parse().ok()?));
    Some(output)
}

/// What follows `shape`, in which `9` is any digit, `a` any letter, and `?` any byte.
#[inline(always)]
fn skip_shape<'t, const N: usize>(bytes: &'t [u8], shape: &[u8; N]) -> Option<&'t [u8]> {
    let (start, rest) = bytes.split_first_chunk::<N>()?;
    let fits = |(byte, wanted): (&u8, &u8)| match wanted {
        b'9' => byte.is_ascii_digit(),
        b'a' => byte.is_ascii_alphabetic(),
        b'?' => byte.is_ascii(),
        _ => byte == wanted,
    };
    // No early exit, so that it becomes a few vector instructions.
    start.iter().zip(shape).fold(true, |all, pair| all & fits(pair)).then_some(rest)
}

/// A time of day, with or without a date, a fraction, a zone and brackets.
#[inline(always)]
fn strip_time<'t>(text: &'t str, line: &mut Stripped) -> Option<&'t str> {
    if let Some(rest) = strip_twelve_hours(text) {
        return Some(rest);
    }
    let mut rest = text.as_bytes();
    if let [b'[' | b'(', inside @ ..] = rest {
        rest = inside;
        // Some name the stream first, as in `[task 2026-01-02T03:04:05.678Z] `.
        let name = inside.iter().take_while(|byte| byte.is_ascii_lowercase()).count();
        if name > 0 && inside.get(name) == Some(&b' ') {
            rest = &inside[name + 1..];
        }
    }
    // Where the first colon is tells the forms apart.
    if rest.get(13) == Some(&b':')
        && let Some(time) = skip_shape(rest, b"9999?99?99?")
    {
        rest = time;
    } else if rest.get(9) == Some(&b':')
        && let Some(time) = skip_shape(rest, b"aaa ?9 ")
    {
        rest = time;
    } else if rest.get(2) != Some(&b':') {
        return None;
    }
    rest = skip_shape(rest, b"99:99:99")?;
    if let [b'.' | b',', b'0'..=b'9', ..] = rest {
        rest = &rest[1..];
        rest = &rest[rest.iter().take_while(|byte| byte.is_ascii_digit()).count()..];
    }
    rest = match rest {
        [b'Z', after @ ..] | [b' ', b'U', b'T', b'C', after @ ..] => after,
        [b'+' | b'-', zone @ ..] => skip_shape(zone, b"99:99").or_else(|| skip_shape(zone, b"9999"))?,
        _ => rest,
    };
    match rest {
        // A letter for the line's level may follow the bracket.
        [b']', b' ' | b'W' | b'E' | b'i', b':', after @ ..] if !is_shells_colon(after) => {
            let after = after.strip_prefix(b" ").unwrap_or(after);
            return Some(&text[text.len() - after.len()..]);
        }
        [b']' | b')', after @ ..] => rest = after,
        _ => {}
    }
    rest = match rest {
        [b' ', stream @ ..] if starts_with_stream(stream) => {
            line.stream = Some(StreamMark { stream: [stream[0], stream[1], stream[2]], continues: stream[3] == b'+' });
            &stream[4..]
        }
        [b' ', after @ ..] | [b':', b' ', after @ ..] => after,
        [] => rest,
        _ => return None,
    };
    Some(&text[text.len() - rest.len()..])
}

/// `9:04:05 PM: `, as Netlify writes it.
#[inline(always)]
fn strip_twelve_hours(text: &str) -> Option<&str> {
    let (_, rest) = split_digits(text)?;
    let after = skip_shape(rest.as_bytes(), b":99:99 aM:")?;
    strip_space(&rest[rest.len() - after.len()..])
}

/// `[   31s] ` and `[0.123s] `.
#[inline(always)]
fn strip_seconds(text: &str) -> Option<&str> {
    let (_, rest) = split_digits(text.strip_prefix('[')?.trim_ascii_start())?;
    let rest = rest.strip_prefix('.').and_then(split_digits).map_or(rest, |(_, rest)| rest);
    let rest = rest.strip_prefix("s]")?;
    Some(rest.strip_prefix(' ').unwrap_or(rest))
}
