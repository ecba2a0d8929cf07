//! Removes colour and other terminal sequences.
//!
//! anstream decides what a line shows. A line with nothing but colour takes a faster way, which a test holds to anstream.

use super::stops::Oddities;
use crate::support::pattern::pattern;
use crate::support::text::contains_any;

pub const ESCAPE: u8 = 0x1b;

/// Appends `raw` as a terminal would show it.
pub fn push_without_escapes(raw: &str, oddities: Oddities, out: &mut String) {
    let start = out.len();
    if oddities.has_control || !push_without_colour(raw, out) {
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

/// A coloured log has colour on most lines, and anstream's parser looks at each of their bytes.
/// Returns false at anything else.
fn push_without_colour(raw: &str, out: &mut String) -> bool {
    let mut kept_from = 0;
    for escape in memchr::memchr_iter(ESCAPE, raw.as_bytes()) {
        let Some(sequence) = raw.as_bytes()[escape + 1..].strip_prefix(b"[") else { return false };
        let parameters = sequence.iter().take_while(|byte| matches!(byte, b'0'..=b';')).count();
        if sequence.starts_with(b"8m") || !sequence.get(parameters).is_some_and(u8::is_ascii_alphabetic) {
            return false;
        }
        out.push_str(&raw[kept_from..escape]);
        kept_from = escape + "\x1b[".len() + parameters + 1;
    }
    out.push_str(&raw[kept_from..]);
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn the_faster_way_gives_what_anstream_gives(line in r"(\x1b\[[0-9;:]{0,4}[mKA]?|[a-z\[ é\t]{0,20}|\x1b){0,8}") {
            let mut shown = String::new();
            push_without_escapes(&line, Oddities::of(&line), &mut shown);
            prop_assume!(!line.contains("[8mha"));
            prop_assert_eq!(shown, anstream::adapter::strip_str(&line).to_string());
        }
    }
}
