//! Makes a log's text shorter without losing what it says.

use crate::support::pattern::pattern;
use crate::support::text::{SANDBOX, file_name};

/// Dropping the folders of a shorter path gains too little.
const SHORT_PATH_BYTES: usize = 24;
const SHORT_ARGUMENTS_BYTES: usize = 24;

/// Names as the source spells them, and paths as the repository has them.
pub fn tidied(text: &str) -> String {
    let text = SANDBOX.replace(text, "$1");
    if !text.contains("std::") {
        return text;
    }
    let mut text = pattern!(r"\bstd::(?:__cxx11|__1|__ndk1|__Cr)::").replace(&text, "std::");
    let default_argument =
        pattern!(r", ?(?:class |struct )?std::(?:allocator|char_traits|default_delete|less|equal_to|hash)<");
    let mut from = 0;
    while let Some(found) = default_argument.range(&text[from..]) {
        let (start, inside) = (from + found.start, from + found.end);
        // A function's parameter of such a type is no default.
        let is_argument = text[..start].matches('<').count() > text[..start].matches('>').count();
        match arguments_length(&text[inside..]) {
            Some(length) if is_argument => {
                let end = inside + length + ">".len();
                let padding = usize::from(text[end..].starts_with(" >"));
                text.replace_range(start..end + padding, "");
                from = start;
            }
            _ => from = inside,
        }
    }
    let text = pattern!(r"\bstd::basic_(string|string_view|[io]?(?:f|string)?stream)<char>").replace(&text, "std::$1");
    pattern!(r"\bstd::basic_(string|string_view)<wchar_t>").replace(&text, "std::w$1")
}

/// The bytes before the `>` that closes a list which has just been opened.
fn arguments_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    for (index, byte) in text.bytes().enumerate() {
        match byte {
            b'<' => depth += 1,
            b'>' if depth == 0 => return Some(index),
            b'>' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// The text, or the first of its shorter forms that fits, or else the shortest: padding goes first, then
/// folders, then templates.
pub fn to_fit(text: &str, fits: impl Fn(&str) -> bool) -> String {
    let mut text = text.to_owned();
    for shorten in [without_padding, without_folders, without_template_arguments] {
        if !fits(&text) {
            text = shorten(&text);
        }
    }
    text
}

/// The text in at most so many characters. It loses folders, then template arguments, then its middle, but never its end.
pub fn in_brief(text: &str, most_chars: usize) -> String {
    without_middle(&to_fit(&tidied(text), |text| text.chars().count() <= most_chars), most_chars)
}

pub fn without_middle(text: &str, most_chars: usize) -> String {
    let count = text.chars().count();
    if count <= most_chars {
        return text.to_owned();
    }
    let kept_at_end = most_chars / 2;
    let start: String = text.chars().take(most_chars.saturating_sub(kept_at_end + 1)).collect();
    let end: String = text.chars().skip(count - kept_at_end).collect();
    format!("{start}…{end}")
}

/// As in the row of a wide table.
fn without_padding(text: &str) -> String {
    pattern!(r"(\S) {3,}").replace(text, "$1  ")
}

/// Also of a path in quotes or after `=`. A URL keeps its form.
pub fn without_folders(text: &str) -> String {
    const BOUNDS: [char; 11] = [' ', '\'', '"', '`', '‘', '’', '(', ')', '=', ',', ';'];
    let mut short = String::new();
    for piece in text.split_inclusive(BOUNDS) {
        let word = piece.trim_end_matches(BOUNDS);
        let name = file_name(word.trim_end_matches(['/', '\\']));
        let is_path = word.matches(['/', '\\']).count() > 1 && !word.contains("://") && !word.starts_with('-');
        if is_path && word.len() > SHORT_PATH_BYTES && !name.is_empty() {
            short += &format!("…/{name}{}", &piece[word.len()..]);
        } else {
            short += piece;
        }
    }
    short
}

fn without_template_arguments(text: &str) -> String {
    let mut short = String::new();
    let mut rest = text;
    while let Some(opening) = pattern!(r"\w<").range(rest) {
        short += &rest[..opening.end];
        rest = &rest[opening.end..];
        if let Some(length) = arguments_length(rest).filter(|length| *length > SHORT_ARGUMENTS_BYTES) {
            short.push('…');
            rest = &rest[length..];
        }
    }
    short + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn standard_types_lose_their_defaults() {
        let gnu = "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >";
        let microsoft = "class std::basic_string<char,struct std::char_traits<char>,class std::allocator<char> >";
        assert_eq!(tidied(&format!("f({gnu} const&)")), "f(std::string const&)");
        assert_eq!(tidied(microsoft), "class std::string");
        assert_eq!(tidied(&format!("std::vector<{gnu}, std::allocator<{gnu} > >")), "std::vector<std::string>");
        for kept in ["f(int, std::allocator<int> const&)", "std::vector<int, Pool<int>>", "g<int, std::less<"] {
            assert_eq!(tidied(kept), kept);
        }
    }

    #[test]
    fn folders_go_before_templates() {
        let text =
            "'/home/builder/shop/include/cart.h' lacks Map<shop::Customer, shop::Basket<int>>, see https://a.org/b/c";
        assert_eq!(to_fit(text, |_| true), text);
        assert!(to_fit(text, |text| text.len() < 90).starts_with("'…/cart.h' lacks Map<shop::"));
        assert_eq!(to_fit(text, |_| false), "'…/cart.h' lacks Map<…>, see https://a.org/b/c");
    }
}
