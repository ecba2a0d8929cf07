//! Cuts a line to the size that a report keeps. Its end stays, since that is where many tools give the reason.

use crate::redact::holds_secret;
use crate::support::limits::EVIDENCE_BYTES;
use crate::support::text::{clipped, head};

const END_BYTES: usize = 500;
/// What marks a value as a secret stands no further before it than this.
const MARKER_REACH: usize = 1000;

pub fn abridged(text: &str) -> String {
    if text.len() <= EVIDENCE_BYTES {
        return text.to_owned();
    }
    let last = |bytes: usize| &text[text.ceil_char_boundary(text.len() - bytes)..];
    // Without the words before it, a secret could no longer be known for one.
    match last(END_BYTES).split_once([' ', ',']) {
        Some((_, end)) if !is_list_of_arguments(end) && !holds_secret(last(END_BYTES + MARKER_REACH)) => {
            format!("{}… {end}", head(text, EVIDENCE_BYTES - END_BYTES - "… ".len()))
        }
        _ => clipped(text, EVIDENCE_BYTES - '…'.len_utf8()),
    }
}

/// A command's options and files give no reason.
fn is_list_of_arguments(text: &str) -> bool {
    let is_plain_word = |word: &str| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_alphabetic());
    !text.split(' ').any(is_plain_word) && text.contains(' ')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_keeps_both_ends() {
        let short = abridged(&format!("sending {}: 401 Unauthorized", "layer ".repeat(2000)));
        assert!(short.starts_with("sending") && short.ends_with("401 Unauthorized") && short.len() <= EVIDENCE_BYTES);
    }

    #[test]
    fn a_long_command_keeps_its_start() {
        assert!(abridged(&format!("cc {}-c a.c", "-Iinclude ".repeat(2000))).ends_with('…'));
    }

    #[test]
    fn no_cut_parts_a_secret_from_its_name() {
        for padding in 460..510 {
            let line = format!("{}--password Made0Up1Value {}", "layer ".repeat(2000), "x".repeat(padding));
            assert!(!abridged(&line).contains("1Value"), "{padding}");
        }
    }
}
