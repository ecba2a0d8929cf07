//! What is piped to a login. A shell's trace shows each command of a pipeline on a line of its own, in any order.

use super::passage::Found;
use super::runs;
use super::values::{is_hash, is_opaque, is_placeholder, is_random, value_at};
use crate::support::text::{contains_any, file_name};
use std::ops::Range;

/// Commands and options that read a secret from standard input.
const READERS: &[&str] = &[
    "--password-stdin", "--with-token", "--token-stdin", "--passphrase-fd", "--stdinpass", "-stdinpass", "chpasswd",
    "passwd", "kinit", "login",
];
/// A filter such as `base64 -d` may stand between the two.
const REACH_IN_LINES: usize = 2;
/// A logger may put a time and a stage's name before the trace's sign.
const PREFIX_WORDS: usize = 2;
const HERE_STRING: &str = "<<<";

pub fn find(lines: &[&str], found: &mut Vec<Found>) {
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| contains_any(line, &["echo", "printf", "<<"])) {
        let (reader, is_traced) = (last_reader(line), is_trace(line));
        if reader.is_some() && line.contains("<<") && !line.contains(HERE_STRING) {
            // The first line of a here-document.
            let next = lines.get(index + 1).filter(|next| next.split(' ').count() == 1 && !is_placeholder(next));
            found.extend(next.map(|next| (index + 1, 0..next.len())));
        }
        let is_traced_reader_within = |reach: usize| {
            let mut near = index.saturating_sub(reach)..lines.len().min(index + reach + 1);
            near.any(|other| other != index && is_trace(lines[other]) && last_reader(lines[other]).is_some())
        };
        let mut read_to = 0;
        for range in words(line) {
            let word = &line[range.clone()];
            let is_here_string = word.starts_with(HERE_STRING);
            if range.start < read_to || !is_here_string && !matches!(file_name(word), "echo" | "printf") {
                continue;
            }
            let span = printed(line, if is_here_string { range.start + HERE_STRING.len() } else { range.end });
            read_to = span.end;
            let (value, after) = (&line[span.clone()], line[span.end..].trim_start_matches(['"', '\'', ' ']));
            let is_secret = if is_here_string {
                reader.is_some()
            } else if after.starts_with('|') && !after.starts_with("||") {
                reader > Some(span.end)
            } else if after.is_empty() && is_traced {
                // A script also says what it does next, and the passage may end before the login.
                is_traced_reader_within(1) && !value.contains(' ')
                    || is_traced_reader_within(REACH_IN_LINES) && value.split(' ').any(is_random)
                    || is_opaque(value) && !is_hash(value)
            } else {
                false
            };
            if is_secret && !is_placeholder(value) {
                found.push((index, span));
            }
        }
    }
}

fn words(line: &str) -> impl Iterator<Item = Range<usize>> {
    runs(line, |byte| !byte.is_ascii_whitespace() && !b"'\"(".contains(&byte))
}

/// Where the line's last command that reads a secret stands.
fn last_reader(line: &str) -> Option<usize> {
    let mut previous = "";
    let mut reader = None;
    for range in words(line) {
        let word = &line[range.clone()];
        let is_printed = matches!(previous, "echo" | "printf");
        if READERS.contains(&word) && !is_printed || matches!((previous, word), ("sudo", "-S") | ("secret", "set")) {
            reader = Some(range.start);
        }
        // It has its password already.
        if matches!(word, "-p" | "--password") && reader.is_some_and(|start| line[start..].starts_with("login")) {
            reader = None;
        }
        previous = word;
    }
    reader
}

fn is_trace(line: &str) -> bool {
    line.split_whitespace().take(1 + PREFIX_WORDS).any(|word| word.starts_with('+'))
}

/// The first argument from `start` on that is no option and no format.
fn printed(line: &str, mut start: usize) -> Range<usize> {
    loop {
        start = line.len() - line[start..].trim_start().len();
        let value = value_at(line, start, &['|']);
        if !matches!(&line[value.span.clone()], "-n" | "-e" | "-ne" | "-en" | "--" | "%s" | "%s\\n") {
            return value.span;
        }
        start = value.span.end + usize::from(value.is_quoted && line[value.span.end..].starts_with(['"', '\'']));
    }
}
