//! Removes colour whose ESC was spelled out or lost on the way, as in `^[[31m`. anstream takes that for text.

use super::escapes::ESCAPE;
use crate::support::pattern::pattern;
use memchr::memmem::Finder;
use std::sync::LazyLock;

/// Whether the text has colour whose ESC was spelled out or lost. If a line has, so has every block that holds it.
pub fn has_spelled_escapes(text: &str) -> bool {
    static RESET: LazyLock<Finder> = LazyLock::new(|| Finder::new("[0m"));
    static ERASE: LazyLock<Finder> = LazyLock::new(|| Finder::new("[K"));
    static CARET: LazyLock<Finder> = LazyLock::new(|| Finder::new("^[["));
    let bytes = text.as_bytes();
    let lacks_escape = |at: usize| at == 0 || bytes[at - 1] != ESCAPE;
    RESET.find_iter(bytes).any(lacks_escape) || ERASE.find_iter(bytes).any(lacks_escape) || CARET.find(bytes).is_some()
}

/// `gh run view --log` spells all colour in this way, and the regex below is slower over a whole log of it.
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

#[cfg(test)]
mod tests {
    use super::without_spelled_escapes;

    #[test]
    fn colour_that_anstream_keeps_is_removed() {
        for line in ["^[[1;31merror^[[0m^[[K", "␛[31merror␛[0m", "[31merror[0m"] {
            assert_eq!(anstream::adapter::strip_str(line).to_string(), line);
            assert_eq!(without_spelled_escapes(line), "error");
        }
    }

    #[test]
    fn a_class_of_characters_in_a_command_stays() {
        assert_eq!(without_spelled_escapes("grep '^[[:alpha:]]'^[[0m"), "grep '^[[:alpha:]]'");
    }
}
