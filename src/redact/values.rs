//! Where a value ends, and whether it can be a secret.

use std::ops::Range;

/// What a limit leaves at the end of a text that it has cut.
pub const CUT: char = '…';
const SHORTEST_RANDOM: usize = 6;
/// The names that people make have no random stretch of this length.
const SHORTEST_OPAQUE: usize = 12;
const LONGEST_WORD: usize = 19;
const SETTINGS: &[&str] = &[
    "true", "false", "yes", "no", "on", "off", "null", "nullptr", "nil", "none", "undefined", "default", "required",
    "optional", "enabled", "disabled", "missing", "invalid", "unset", "read", "write", "string", "redacted", "auto",
];

pub struct Value {
    /// Without the quotes.
    pub span: Range<usize>,
    pub is_quoted: bool,
}

/// The quoted string or the word at `start`. `stops` are what ends a word besides white space and quotes.
pub fn value_at(line: &str, start: usize, stops: &[char]) -> Value {
    let rest = &line[start..];
    // Python writes bytes as b'…'.
    let opened = rest.strip_prefix('b').unwrap_or(rest);
    // A C string in a shell's word has two layers of quotes.
    let quotes = [r#""\""#, r#"\\\""#, r#"'""#, r#"\""#, r"\'", "\"", "'"];
    if let Some(quote) = quotes.into_iter().find(|quote| opened.starts_with(quote)) {
        let inside = &opened[quote.len()..];
        let from = line.len() - inside.len();
        return Value { span: from..from + closing_quote(inside, quote), is_quoted: true };
    }
    let ends = |c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '`' | CUT) || stops.contains(&c);
    let word = &rest[..rest.find(ends).unwrap_or(rest.len())];
    // This much belongs to the sentence or the list around it.
    let word = word.trim_end_matches([',', ';', ':', '.', ')', ']', '}', '\\']);
    Value { span: start..start + word.len(), is_quoted: false }
}

/// Without one, the string has been cut and takes the rest of the line.
fn closing_quote(inside: &str, opening: &str) -> usize {
    let quote = &opening[opening.len() - 1..];
    let is_escaped = opening.contains('\\');
    let mut ends = inside.match_indices(quote).map(|(at, _)| at);
    match ends.find(|at| is_escaped || !inside[..*at].ends_with('\\')) {
        Some(end) => inside[..end].trim_end_matches('\\').len(),
        None => inside.trim_end_matches(CUT).len(),
    }
}

/// What stands where a secret could: a variable, a mask, a setting or a file's name.
pub fn is_placeholder(value: &str) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|name| name.starts_with(['{', '(']) || !is_random(name))
        || value.starts_with('%') && (value.ends_with('%') || value.len() == 2);
    let is_mask = value.starts_with(['<', '{']) && !is_random(value.trim_matches(['<', '>', '{', '}']))
        || ["[redacted", "[REDACTED", "[MASKED", "[secure", "[hidden"].iter().any(|mask| value.starts_with(mask))
        || value.bytes().all(|byte| byte == b'x' || !byte.is_ascii_alphanumeric());
    let is_small_number = value.len() < SHORTEST_RANDOM && value.bytes().all(|byte| byte.is_ascii_digit());
    let is_setting = SETTINGS.iter().any(|word| word.eq_ignore_ascii_case(value));
    is_variable || is_mask || is_small_number || is_setting || is_path(value)
}

/// Base64 can start with a slash too, but not with a folder's name.
fn is_path(value: &str) -> bool {
    let top_folder = value.strip_prefix('/').and_then(|rest| rest.split_once('/')).map(|(top, _)| top);
    top_folder.is_some_and(|top| top == "Users" || top.len() > 2 && top.bytes().all(|byte| byte.is_ascii_lowercase()))
        || ["./", "../", "~/", "C:\\"].iter().any(|start| value.starts_with(start))
}

/// Unlike a word, a number or a name that a programmer would choose.
pub fn is_random(value: &str) -> bool {
    value.len() >= SHORTEST_RANDOM && !value.split(|c: char| !c.is_ascii_alphanumeric()).all(is_word)
}

/// Made by a machine, and no path, address or file's name.
pub fn is_opaque(value: &str) -> bool {
    let mut pieces = value.split(|c: char| !c.is_ascii_alphanumeric());
    value.trim_end_matches('=').bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/_-".contains(&byte))
        && !is_path(value)
        && pieces.any(|piece| piece.len() >= SHORTEST_OPAQUE && !is_word(piece) && !is_made_of_words(piece))
}

/// Such as `ProtocolIEContainer2Item`, where a random text would change its case at every other letter.
fn is_made_of_words(piece: &str) -> bool {
    let stretches = piece.split(|c: char| !c.is_ascii_lowercase()).filter(|stretch| stretch.len() >= 3);
    piece.contains(|c: char| c.is_ascii_uppercase()) && stretches.map(str::len).sum::<usize>() * 3 >= piece.len() * 2
}

/// A commit, a checksum or a UUID.
pub fn is_hash(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
}

/// Such as `next`, `EOF`, `TokenKind`, `uint32` or `404`.
fn is_word(piece: &str) -> bool {
    let letters = piece.trim_end_matches(|c: char| c.is_ascii_digit());
    let digits = piece.len() - letters.len();
    if letters.is_empty() {
        return digits < SHORTEST_RANDOM;
    }
    if digits > 2 || letters.contains(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let capitals = letters.bytes().filter(u8::is_ascii_uppercase).count();
    if capitals == 0 || capitals == letters.len() {
        return letters.len() <= LONGEST_WORD;
    }
    let has_run_of_capitals = letters.as_bytes().windows(4).any(|four| four.iter().all(u8::is_ascii_uppercase));
    !has_run_of_capitals && capitals * 3 <= letters.len() + 3
}
