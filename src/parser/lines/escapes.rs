//! Removes colour and other terminal sequences, also where they were spelled out on the way.

use super::split::printable_run;
use crate::support::pattern::pattern;
use crate::support::text::contains_any;
use memchr::memmem::Finder;
use std::sync::LazyLock;

const ESCAPE: u8 = 0x1b;

/// Whether the text has no control but tabs, and no no-break space.
pub fn is_visible(text: &str) -> bool {
    // Colour is the usual reason, and comes early. The rest has no early exit, so that it is vectorised.
    memchr::memchr2(ESCAPE, 0xC2, text.as_bytes()).is_none()
        && !text.bytes().fold(false, |found, byte| found | (byte < b' ' && byte != b'\t'))
}

/// Appends `raw` as a terminal would show it.
pub fn push_without_escapes(raw: &str, out: &mut String) {
    let start = out.len();
    if !push_without_colour(raw, out) {
        out.truncate(start);
        // Buildkite's timestamps and Jenkins' notes are not well-formed sequences.
        let mut visible = raw.to_owned();
        if contains_any(raw, &["\x1b_bk;", "\x1b[8mha:"]) {
            visible = pattern!(r"\x1b_bk;[^\x07]*\x07|\x1b\[8mha:[^\x1b]*").replace(raw, "");
        }
        // Text copied from a web page or an HTML mail has no-break spaces.
        out.extend(anstream::adapter::strip_str(&visible.replace(['\u{a0}'], " ")));
    }
}

/// Colour is most of what logs hold, and a terminal's parser takes ten times as long over it.
/// Returns false at anything else.
fn push_without_colour(raw: &str, out: &mut String) -> bool {
    let bytes = raw.as_bytes();
    let (mut kept_from, mut at) = (0, 0);
    loop {
        at += printable_run(&bytes[at..]);
        match bytes[at..] {
            [] => break,
            [ESCAPE, b'[', b'8', b'm', ..] | [0xC2, 0xA0, ..] => return false,
            [ESCAPE, b'[', ..] => {
                out.push_str(&raw[kept_from..at]);
                at += 2;
                at += bytes[at..].iter().take_while(|byte| matches!(byte, b'0'..=b';')).count();
                if !bytes.get(at).is_some_and(u8::is_ascii_alphabetic) {
                    return false;
                }
                at += 1;
                kept_from = at;
            }
            [b'\t' | 0x80.., ..] => at += 1,
            _ => return false,
        }
    }
    out.push_str(&raw[kept_from..]);
    true
}

/// Whether the text has colour whose ESC was spelled out or lost. If a line has, so has every block that holds it.
pub fn has_spelled_escapes(text: &str) -> bool {
    static RESET: LazyLock<Finder> = LazyLock::new(|| Finder::new("[0m"));
    static ERASE: LazyLock<Finder> = LazyLock::new(|| Finder::new("[K"));
    static CARET: LazyLock<Finder> = LazyLock::new(|| Finder::new("^[["));
    let bytes = text.as_bytes();
    let lacks_escape = |at: usize| at == 0 || bytes[at - 1] != ESCAPE;
    RESET.find_iter(bytes).any(lacks_escape) || ERASE.find_iter(bytes).any(lacks_escape) || CARET.find(bytes).is_some()
}

/// The commonest spelling, which `gh run view --log` uses, needs no regex.
fn without_caret_colour(text: &str) -> String {
    let mut visible = String::with_capacity(text.len());
    let mut kept_from = 0;
    for caret in memchr::memchr_iter(b'^', text.as_bytes()) {
        let Some(sequence) = text[caret..].strip_prefix("^[[") else { continue };
        let parameters = sequence.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b';').count();
        if sequence[parameters..].starts_with(['m', 'K']) {
            visible.push_str(&text[kept_from..caret]);
            kept_from = caret + "^[[".len() + parameters + 1;
        }
    }
    visible + &text[kept_from..]
}

pub fn without_spelled_escapes(text: &str) -> String {
    let text = without_caret_colour(text);
    // Every other spelling has a bracket too.
    if !text.contains('[') {
        return text;
    }
    pattern!(r"(?:\^\[|␛|\\u001b|\\x1b|�)\[[0-9;]*[mK]|\[[0-9;]*m\[K|\[[0-9][0-9;]*m").replace(&text, "")
}
