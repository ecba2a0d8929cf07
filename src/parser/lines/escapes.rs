//! Removes colour and other terminal sequences.
//!
//! anstream decides what a line shows. A line with nothing but colour takes a faster way, which a test holds to anstream.

use super::stops::Places;
use crate::support::pattern::pattern;
use crate::support::text::contains_any;
use std::ops::Range;

pub const ESCAPE: u8 = 0x1b;
const BELL: u8 = 0x07;

/// The line as a terminal would show it.
pub fn without_escapes(raw: &str) -> String {
    // Buildkite's timestamps and Jenkins' notes are not well-formed sequences.
    let mut visible = raw.to_owned();
    if contains_any(raw, &["\x1b_bk;", "\x1b[8mha:"]) {
        visible = pattern!(r"\x1b_bk;[^\x07]*\x07|\x1b\[8mha:[^\x1b]*").replace(raw, "");
    }
    // Text copied from a web page or an HTML mail has no-break spaces.
    anstream::adapter::strip_str(&visible.replace(['\u{a0}'], " ")).collect()
}

/// What the faster way has met in a line.
#[derive(PartialEq)]
pub enum Met {
    OnlyColour,
    /// A bracket that may be of a colour whose ESC was spelled out or lost.
    Bracket,
    /// Any other control, at which it gave up.
    Control,
}

/// Appends to `text` its line at `raw`, without colour.
///
/// A coloured log has colour on most lines, and anstream's parser looks at each of their bytes.
pub fn append_without_colour(raw: Range<usize>, oddities: &Places, text: &mut String) -> Met {
    let mut met = Met::OnlyColour;
    let mut kept_from = raw.start;
    let mut oddity = oddities.first_in(raw.clone());
    while oddity < raw.end {
        let bytes = &text.as_bytes()[..raw.end];
        let colour = colour_at(bytes, oddity);
        if bytes[oddity] == b'[' {
            met = Met::Bracket;
        } else if colour.is_none() {
            return Met::Control;
        }
        if let Some(colour) = colour {
            if kept_from < colour.start {
                text.extend_from_within(kept_from..colour.start);
            }
            kept_from = colour.end;
        }
        oddity = oddities.first_in(kept_from.max(oddity + 1)..raw.end);
    }
    text.extend_from_within(kept_from..raw.end);
    met
}

/// The sequence that an oddity is part of. `gh run view --log` spells its ESC as `^[`.
#[inline(always)]
fn colour_at(bytes: &[u8], oddity: usize) -> Option<Range<usize>> {
    let (start, sequence) = match &bytes[oddity..] {
        [ESCAPE, b'[', b'8', b'm', ..] => return None,
        // Buildkite puts one before every line.
        stamp @ [ESCAPE, b'_', b'b', b'k', b';', ..] => return Some(oddity..oddity + memchr::memchr(BELL, stamp)? + 1),
        [ESCAPE, b'[', sequence @ ..] => (oddity, sequence),
        [b'[', b'[', sequence @ ..] if bytes[..oddity].ends_with(b"^") => (oddity - 1, sequence),
        _ => return None,
    };
    let is_real = bytes[start] == ESCAPE;
    // A question mark starts the sequences that hide and show the cursor.
    let skipped = usize::from(is_real && sequence.starts_with(b"?"));
    let parameters = skipped + sequence[skipped..].iter().position(|byte| !matches!(byte, b'0'..=b'9' | b';'))?;
    let last = sequence[parameters];
    let is_whole = matches!(last, b'm' | b'K') || is_real && last.is_ascii_alphabetic();
    is_whole.then(|| start..bytes.len() - sequence.len() + parameters + 1)
}

#[cfg(test)]
mod tests {
    use super::super::stops::Stops;
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn the_faster_way_gives_what_anstream_gives(
            line in r"(\x1b\[[0-9;:?]{0,4}[mKAl]?|\x1b_bk;t=[0-9]\x07?|[a-z\[ é\t]{0,20}|\x1b){0,8}",
        ) {
            let mut text = line.clone();
            if append_without_colour(0..line.len(), &Stops::of(&line).oddities, &mut text) != Met::Control {
                prop_assert_eq!(&text[line.len()..], without_escapes(&line));
            }
        }
    }

    #[test]
    fn the_faster_way_takes_real_and_spelled_colour_and_stamps() {
        let line = "\x1b_bk;t=1\x07\x1b[?25l\x1b[1;31ma[0]\x1b[0m ^[[32mb^[[K";
        let mut text = line.to_owned();
        assert!(append_without_colour(0..line.len(), &Stops::of(line).oddities, &mut text) == Met::Bracket);
        assert_eq!(&text[line.len()..], "a[0] b");
    }
}
