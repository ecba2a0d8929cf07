//! Removes what terminals, CI systems and mail add to a line: colour, timestamps, quoting and other prefixes.

use super::line::{Channel, Line};
use crate::pattern::pattern;
use crate::text::{contains_any, find, head, split_digits, starts_with_any, strip_any};
use std::borrow::Cow;

/// Prefixes that relay another tool's output unchanged.
const RELAYS: &[&str] =
    &["# | ", "cargo:warning=", "▸ ", "[build] ", "[cmake] ", "[ctest] ", "[exec] ", "DEBUG: ", "C/C++: "];
const MOST_PREFIXES: usize = 12;

#[derive(Default)]
pub struct Cleaner {
    /// Each line starts with Buildbot's `h`, `o` or `e`.
    stream_letters: bool,
    html_entities: bool,
    ctest_is_verbose: bool,
    heading: (String, String),
    environment: Environment,
    last_was_blank: bool,
    last_number: u64,
}

/// Progress through a Buildbot header, whose environment may hold secrets.
#[derive(Default, PartialEq)]
enum Environment {
    #[default]
    Outside,
    Announced,
    Inside,
}

pub struct Cleaned {
    pub line: Line,
    /// GitLab marks the rest of a line that it had to flush early.
    pub continues: bool,
}

impl Cleaner {
    /// Learns from the start of a log what cannot be told from one line.
    pub fn for_sample(sample: &str) -> Self {
        let mut starts = sample.lines().take(200).filter(|line| !line.is_empty());
        let lettered = starts.clone().all(|line| line.starts_with(['h', 'o', 'e']));
        let has_header =
            starts.any(|line| starts_with_any(line, &["h in dir ", "h argv: ", "hprogram finished", "o["]));
        let escaped = !sample.contains('<') && contains_any(sample, &["&quot;", "&lt;", "&gt;", "&#39;", "&#x27;"]);
        Self { stream_letters: lettered && has_header, html_entities: escaped, ..Self::default() }
    }

    /// `None` for a line that is blank or secret.
    pub fn clean(&mut self, number: u64, raw: &str) -> Option<Cleaned> {
        let raw = raw.strip_prefix(['h', 'o', 'e']).filter(|_| self.stream_letters).unwrap_or(raw);
        let decoded = if self.html_entities { html_escape::decode_html_entities(raw) } else { Cow::Borrowed(raw) };
        let plain = without_escapes(&decoded);
        // Text copied from a web page or an HTML mail has no-break spaces.
        let plain = if find(&plain, "\u{a0}").is_some() { Cow::Owned(plain.replace('\u{a0}', " ")) } else { plain };
        let follows_blank = self.last_was_blank || number > self.last_number + 1;
        let mut cleaned = Cleaned { line: Line { number, follows_blank, ..Line::default() }, continues: false };
        let mut text = &plain[..];
        for _ in 0..MOST_PREFIXES {
            let Some(rest) = self.strip_prefix(text, &mut cleaned) else { break };
            text = rest;
        }
        self.last_number = number;
        self.last_was_blank = text.trim_ascii().is_empty();
        if (self.last_was_blank || self.is_secret(text)) && cleaned.line.heading.is_none() {
            return None;
        }
        cleaned.line.text = if self.is_secret(text) { String::new() } else { text.to_owned() };
        Some(cleaned)
    }

    fn strip_prefix<'t>(&mut self, text: &'t str, cleaned: &mut Cleaned) -> Option<&'t str> {
        let start = text.trim_ascii_start();
        let rest = match start.as_bytes().first()? {
            b'>' => strip_quotes(start, &mut cleaned.line.quote_depth),
            b'#' => strip_docker(start, &mut cleaned.line.channel).or_else(|| strip_time(start, cleaned)),
            b'0'..=b'9' => strip_time(start, cleaned).or_else(|| self.strip_counter(text, &mut cleaned.line.channel)),
            b'[' => strip_time(text, cleaned).or_else(|| strip_seconds(text)),
            b'(' | b'A'..=b'S' => strip_time(text, cleaned),
            0xEF => start.strip_prefix('\u{feff}'),
            _ => None,
        };
        rest.or_else(|| strip_any(start, RELAYS))
            .or_else(|| (start == "# |").then_some(""))
            .or_else(|| start.strip_prefix("DEBUG util.py:").and_then(|rest| pattern!(r"^\d+: {1,2}").after(rest)))
            .or_else(|| self.strip_job_and_step(text, &mut cleaned.line))
    }

    /// MSBuild's `3>`, ctest's `3: `, and the seconds that ninja and docker's summary put first.
    fn strip_counter<'t>(&mut self, text: &'t str, channel: &mut Option<Channel>) -> Option<&'t str> {
        let (digits, rest) = split_digits(text.trim_ascii_start())?;
        if let Some(rest) = rest.strip_prefix('>') {
            return Some(rest);
        }
        if text.starts_with(' ') {
            return None;
        }
        if let Some(rest) = rest.strip_prefix(": ").or((rest == ":").then_some("")) {
            self.ctest_is_verbose |= rest.starts_with("Test command: ");
            let test = digits
                .parse()
                .ok()
                .filter(|_| self.ctest_is_verbose && !matches!(channel, Some(Channel::CtestTest(_))))?;
            *channel = Some(Channel::CtestTest(test));
            return Some(rest);
        }
        let (fraction, rest) = split_digits(rest.strip_prefix('.')?)?;
        rest.strip_prefix(' ').filter(|_| digits.len() + fraction.len() >= 4)
    }

    fn strip_job_and_step<'t>(&mut self, text: &'t str, line: &mut Line) -> Option<&'t str> {
        let (job, rest) = text.split_at(memchr::memchr(b'\t', head(text, 300).as_bytes())?);
        let (step, rest) = rest[1..].split_once('\t')?;
        if job.is_empty() || !pattern!(r"^(?:\xEF\xBB\xBF)?\d{4}-\d\d-\d\dT").matches(rest) {
            return None;
        }
        if self.heading.0 != job || self.heading.1 != step {
            self.heading = (job.to_owned(), step.to_owned());
            line.heading = Some(Box::new(self.heading.clone()));
        }
        Some(rest)
    }

    fn is_secret(&mut self, text: &str) -> bool {
        let start = text.trim_ascii();
        if self.environment == Environment::Inside {
            if starts_with_any(start, &["using PTY:", "```", "Sincerely,", "Step ", "program finished"]) {
                self.environment = Environment::Outside;
            }
            return self.environment == Environment::Inside;
        }
        if starts_with_any(start, &["argv: [", "watching logfiles"]) {
            self.environment = Environment::Announced;
        } else if start == "environment:" && self.environment == Environment::Announced {
            self.environment = Environment::Inside;
        }
        // An excerpt can start in the middle of the environment.
        let name = text.strip_prefix("  ").and_then(|rest| rest.split_once('=')).map_or("", |(name, _)| name);
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    }
}

fn without_escapes(raw: &str) -> Cow<'_, str> {
    // No early exit, so that the compiler vectorises it.
    let has_controls = raw.bytes().fold(false, |found, byte| found | (byte < b' ' && byte != b'\t'));
    if has_controls {
        // Buildkite's timestamps and Jenkins' notes are not well-formed sequences.
        let hidden = contains_any(raw, &["\x1b_bk;", "\x1b[8mha:"])
            .then(|| pattern!(r"\x1b_bk;[^\x07]*\x07|\x1b\[8mha:[^\x1b]*").replace(raw, ""));
        return Cow::Owned(anstream::adapter::strip_str(hidden.as_deref().unwrap_or(raw)).collect());
    }
    let mut brackets = memchr::memchr_iter(b'[', raw.as_bytes());
    if brackets.any(|at| starts_with_any(&raw[at..], &["[0m", "[m\u{241b}", "[K"]) || raw[..at].ends_with('^')) {
        // Colour whose ESC was spelled out or lost on the way.
        let spelled = pattern!(r"(?:\^\[|␛|\\u001b|\\x1b|�)\[[0-9;]*[mK]|\[[0-9][0-9;]*m");
        return Cow::Owned(spelled.replace(raw, ""));
    }
    Cow::Borrowed(raw)
}

/// Leaves lld's `>>>`, which looks like three more levels.
fn strip_quotes<'t>(text: &'t str, depth: &mut usize) -> Option<&'t str> {
    let marks = &text[..text.len() - text.trim_start_matches(['>', ' ']).len()];
    let mut end = marks.trim_ascii_end().len();
    let is_lld = starts_with_any(&text[marks.len()..], &["referenced ", "defined ", "did you mean", "the vtable"]);
    if marks[..end].ends_with(">>>") && (is_lld || marks.len() - end > 10) {
        end = marks[..end - 3].trim_ascii_end().len();
    }
    *depth += marks[..end].matches('>').count();
    let rest = &text[end..];
    (end > 0).then(|| rest.strip_prefix(' ').unwrap_or(rest))
}

fn strip_docker<'t>(text: &'t str, channel: &mut Option<Channel>) -> Option<&'t str> {
    let (step, rest) = split_digits(text.strip_prefix('#')?)?;
    let (_, fraction) = split_digits(rest.strip_prefix(' ')?)?;
    let (_, rest) = split_digits(fraction.strip_prefix('.')?)?;
    let output = rest.strip_prefix(' ').or(rest.is_empty().then_some(""))?;
    *channel = Some(Channel::DockerStep(step.parse().ok()?));
    Some(output)
}

fn strip_time<'t>(text: &'t str, cleaned: &mut Cleaned) -> Option<&'t str> {
    let has_clock = |bytes: &[u8]| bytes[0].is_ascii_digit() && bytes[1] == b':' && bytes[4] == b':';
    if !head(text, 22).as_bytes().windows(5).any(has_clock) {
        return None;
    }
    let stamp = pattern!(
        r"^(?:# )?[\[(]?(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-S][a-z]{2} [ \d]\d )?\d\d:\d\d:\d\d(?:[.,]\d+)?",
        r"(?:Z|[+-]\d\d:?\d\d| UTC)?[\])]?(?: [0-9a-f]{2}[OE][ +]|:? |$)"
    )
    .find(text)?;
    cleaned.continues |= stamp.ends_with('+');
    Some(&text[stamp.len()..])
}

/// `[   31s] ` of the Open Build Service and `[0.123s] ` of colcon.
fn strip_seconds(text: &str) -> Option<&str> {
    let (_, rest) = split_digits(text.strip_prefix('[')?.trim_ascii_start())?;
    let rest = rest.trim_start_matches(|c: char| c == '.' || c.is_ascii_digit()).strip_prefix("s]")?;
    Some(rest.strip_prefix(' ').unwrap_or(rest))
}

#[cfg(test)]
mod tests {
    use super::Cleaner;

    fn clean(raw: &str) -> String {
        Cleaner::default().clean(1, raw).map_or(String::new(), |cleaned| cleaned.line.text)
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
