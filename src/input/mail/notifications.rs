//! What people paste in place of one log: several of Buildbot's notifications, or only a build's address.

use crate::input::files::unpack::{ByteStream, read_up_to};
use crate::input::{Log, Numbering, Part};
use crate::support::pattern::pattern;
use std::io::Cursor;

/// A longer text is a log that happens to quote a notification.
const MOST_BYTES: u64 = 4 << 20;
/// Lines of a greeting or a mail's heading that may come before the first notification.
const INTRODUCTION_LINES: usize = 60;
/// How far above its first sentence a notification's subject may be.
const HEADING_LINES: usize = 8;

/// One that is quoted belongs to the reply around it.
fn opens_notification(line: &str) -> bool {
    line.contains(" detected ")
        && pattern!(r"^\s*(?:(?:\w+ )?Buildbot has detected an? |An? [\w ]+ has been detected on\b)").matches(line)
}

pub fn starts_with_one(start: &str) -> bool {
    start.lines().take(INTRODUCTION_LINES).any(opens_notification)
}

/// A log for each notification, named `name#number` unless it is the only one.
pub fn logs<'a>(name: &str, input: ByteStream<'a>) -> Vec<Log<'a>> {
    let bytes = match read_up_to(input, MOST_BYTES) {
        Ok(bytes) => bytes,
        Err(stream) => return vec![Log::of_text(name, stream)],
    };
    let lines: Vec<&[u8]> = bytes.split_inclusive(|byte| *byte == b'\n').collect();
    let mut bounds = first_lines(&lines);
    if bounds.len() <= 1 {
        return vec![Log::of_text(name, Cursor::new(bytes))];
    }
    bounds[0] = 0;
    bounds.push(lines.len());
    let mut logs = Vec::new();
    for (number, range) in (1..).zip(bounds.windows(2)) {
        let text = Cursor::new(lines[range[0]..range[1]].concat());
        let parts = vec![Part::new(text, Numbering::After(range[0] as u64))];
        logs.push(Log { name: format!("{name}#{number}"), parts, ..Log::default() });
    }
    logs
}

/// The index of each notification's subject, or else of its first sentence.
fn first_lines(lines: &[&[u8]]) -> Vec<usize> {
    let text = |index: usize| String::from_utf8_lossy(lines[index]);
    let mut firsts = Vec::new();
    let mut after_last_opening = 0;
    for index in (0..lines.len()).filter(|index| opens_notification(&text(*index))) {
        let mut heading = index.saturating_sub(HEADING_LINES).max(after_last_opening)..index;
        firsts.push(heading.find(|above| text(*above).contains(" (PR #")).unwrap_or(index));
        after_last_opening = index + 1;
    }
    firsts
}

/// If the text is nothing but the address of a Buildbot build: a log that has that link, and says how to follow it.
pub fn lone_link<'a>(name: &str, text: &str) -> Option<Log<'a>> {
    let url = text.trim().trim_start_matches('<').trim_end_matches('>');
    if !pattern!(r"^https?://[^\s']+builders/[^\s'/]+/builds/\d[^\s']*$").matches(url) {
        return None;
    }
    let mut log = Log { name: name.to_owned(), ..Log::default() };
    log.build.url = Some(url.to_owned());
    log.warnings.push(format!("this is a build's address, not its log; add --fetch, or run: buildtriage '{url}'"));
    Some(log)
}
