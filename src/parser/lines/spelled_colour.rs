//! Removes colour whose ESC was spelled out or lost on the way, as in `^[[31m`. anstream takes that for text.

use super::escapes::ESCAPE;
use crate::support::pattern::pattern;

/// Whether the text has the end of a colour, as every spelling has.
pub fn has_colour_code(text: &str) -> bool {
    memchr::memchr_iter(b'[', text.as_bytes()).any(|bracket| {
        let mut sequence = text[bracket + 1..].bytes();
        matches!(sequence.find(|byte| !matches!(byte, b'0'..=b'9' | b';')), Some(b'm' | b'K'))
    })
}

/// Whether the line has colour whose ESC was spelled out or lost.
pub fn spells_escape(line: &str) -> bool {
    let bytes = line.as_bytes();
    memchr::memchr_iter(b'[', bytes).any(|bracket| match (bytes[..bracket].last(), &bytes[bracket + 1..]) {
        (Some(&ESCAPE), _) => false,
        (Some(b'^'), [b'[', ..]) | (_, [b'0', b'm', ..] | [b'K', ..]) => true,
        _ => false,
    })
}

/// Whether the sequences are a string's value or a script's source, which never were this line's colour.
fn is_about_escapes(text: &str) -> bool {
    let Some(first) = pattern!(r"\\(?:x1[bB]|u001[bB]|u\{1[bB]\}|0?33|[eE])\[").range(text) else { return false };
    let is_in_quotes = ['"', '\''].iter().any(|quote| text[..first.start].matches(*quote).count() % 2 == 1);
    is_in_quotes || !text[first.start + 1..].starts_with(['x', 'u'])
}

pub fn without_spelled_escapes(text: &str) -> String {
    let text = pattern!(r"\^\[\[[0-9;]*[mK]").replace(text, "");
    if is_about_escapes(&text) {
        return text;
    }
    pattern!(r"(?:\^\[|␛|\\u001[bB]|\\x1[bB]|�)\[[0-9;]*[mK]|\[[0-9;]*m\[K|\[[0-9][0-9;]*m").replace(&text, "")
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

    #[test]
    fn a_value_or_a_script_that_spells_colour_stays() {
        for line in
            [r#"Which is: "\x1B[32mpaid\x1B[0m""#, r"assert 'ok' == '\x1b[1mok\x1b[0m'", r"+ printf \033[1mok\033[0m"]
        {
            assert_eq!(without_spelled_escapes(line), line);
        }
        assert_eq!(without_spelled_escapes(r"\x1B[31merror: 'a'\x1B[0m"), "error: 'a'");
    }
}
