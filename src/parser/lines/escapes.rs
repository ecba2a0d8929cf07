//! Removes colour and other terminal sequences.
//!
//! anstream decides what a line shows. A line with nothing but colour takes a faster way, which a test holds to anstream.

use super::split::printable_run;
use crate::support::pattern::pattern;
use crate::support::text::contains_any;

pub const ESCAPE: u8 = 0x1b;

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

/// A coloured log has colour on most lines, and anstream's parser looks at each of their bytes.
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

#[cfg(test)]
mod tests {
    use super::push_without_escapes;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn the_faster_way_gives_what_anstream_gives(line in r"(\x1b\[[0-9;:]{0,4}[mKA]?|[a-z\[ é\t]{0,20}|\x1b){0,8}") {
            let mut shown = String::new();
            push_without_escapes(&line, &mut shown);
            prop_assume!(!line.contains("[8mha"));
            prop_assert_eq!(shown, anstream::adapter::strip_str(&line).to_string());
        }
    }
}
