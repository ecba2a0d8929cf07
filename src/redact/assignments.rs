//! The values of variables, options, keys and headers that are named like a secret.
//!
//! Source code has such names too. There only a literal can be a secret, never an expression.

use super::names::{Secrecy, is_name_byte, secrecy};
use super::phrases::{self, PROSE};
use super::values::{CUT, Value, is_hash, is_opaque, is_placeholder, is_random, value_at};
use super::{Spans, runs};
use std::ops::Range;

const SCHEMES: &[&str] = &["basic", "bearer", "token", "negotiate", "ntlm", "apikey", "bot"];
/// A lexer's tokens are shorter.
const SHORTEST_LITERAL_TOKEN: usize = 12;
/// The names of types are shorter.
const SHORTEST_PLAIN_WORD: usize = 7;

/// What stands between a name and its value.
#[derive(Clone, Copy, PartialEq)]
pub enum Separator {
    /// `=` with no space, as in a shell.
    Equals,
    /// ` = `, `:=` or `=>`.
    SpacedEquals,
    Colon,
    /// White space, a table's bar, or the comma after an option in a list of arguments.
    Space,
    /// As in `setenv("name", "value")`.
    Comma,
    /// `<name>value`.
    Element,
}

pub fn find(line: &str, is_test: &dyn Fn(&str) -> bool, spans: &mut Spans) {
    let mut read_to = 0;
    for name in runs(line, is_name_byte) {
        if name.start < read_to {
            continue;
        }
        let found = header_value(line, &name).map(|span| (span, true)).or_else(|| named_value(line, &name));
        let Some((span, is_secret)) = found else { continue };
        // What follows a test's name is why it failed.
        if is_test(&line[name.clone()]) && line[name.end..].starts_with([':', ' ']) && !is_opaque(&line[span.clone()]) {
            continue;
        }
        read_to = span.end;
        if is_secret {
            spans.push(span);
        }
    }
}

/// The link after a name, and where the value starts.
pub fn link_after(line: &str, name: &Range<usize>) -> Option<(Separator, usize)> {
    let after_name = &line[name.end..];
    let start_of = |value: &str| line.len() - value.trim_start().len();
    if line[..name.start].ends_with('<') {
        return after_name.strip_prefix('>').map(|value| (Separator::Element, start_of(value)));
    }
    // CMake's cache entries have a type.
    if let Some(value) = after_name.strip_prefix(":STRING=").or(after_name.strip_prefix('='))
        && !value.starts_with(['=', '>', ' '])
    {
        return Some((Separator::Equals, start_of(value)));
    }
    let unquoted = after_name.trim_start_matches(['\\', '"', '\'']);
    let is_quoted = unquoted.len() < after_name.len();
    let rest = if is_quoted { unquoted.trim_start_matches(']') } else { unquoted }.trim_start();
    if rest.starts_with("==") || rest.starts_with("::") {
        return None;
    }
    if let Some(value) = ["=>", ":=", "?=", "="].iter().find_map(|sign| rest.strip_prefix(sign)) {
        // An empty variable before a command.
        let is_empty = after_name.starts_with("= ") && !value.starts_with(" \"");
        return (!is_empty).then(|| (Separator::SpacedEquals, start_of(value)));
    }
    if let Some(value) = rest.strip_prefix(':') {
        return Some((Separator::Colon, start_of(value)));
    }
    if is_quoted && let Some(value) = rest.strip_prefix(',') {
        return Some((
            if line[name.clone()].starts_with('-') { Separator::Space } else { Separator::Comma },
            start_of(value),
        ));
    }
    unquoted.starts_with([' ', '\t']).then(|| (Separator::Space, start_of(rest.strip_prefix("| ").unwrap_or(rest))))
}

/// `Authorization` and cookies, whose values have several words, and a bearer's token anywhere.
fn header_value(line: &str, name: &Range<usize>) -> Option<Range<usize>> {
    let is = |known: &str| line[name.clone()].eq_ignore_ascii_case(known);
    if is("bearer") && line[name.end..].starts_with(' ') {
        let token = value_at(line, name.end + 1, &[]).span;
        return (is_random(&line[token.clone()]) && !is_placeholder(&line[token.clone()])).then_some(token);
    }
    let is_cookie = is("cookie") || is("set-cookie");
    if !is_cookie && !is("authorization") && !is("proxy-authorization") && !is("http_authorization") {
        return None;
    }
    let (_, start) =
        link_after(line, name).filter(|(separator, _)| !matches!(separator, Separator::Space | Separator::Comma))?;
    let first = value_at(line, start, &[]);
    let first_word = line[first.span.clone()].split(' ').next()?;
    if SCHEMES.iter().any(|scheme| scheme.eq_ignore_ascii_case(first_word)) {
        let after_scheme = first.span.start + first_word.len();
        let token = value_at(line, after_scheme + line[after_scheme..].strip_prefix(' ').map(|_| 1)?, &[]);
        // A quote after the scheme ends a string of source code.
        let is_secret = !(first.is_quoted && token.is_quoted || is_placeholder(&line[token.span.clone()]));
        return is_secret.then_some(token.span);
    }
    let has_parameters =
        first_word.contains('=') || ["Digest", "OAuth", "AWS", "AWS4-HMAC-SHA256"].contains(&first_word);
    if has_parameters && !first.is_quoted {
        let closing = line[..name.start].chars().next_back().filter(|c| matches!(c, '"' | '\'')).unwrap_or(CUT);
        return Some(start..line[start..].find(closing).map_or(line.len(), |length| start + length));
    }
    (has_parameters || is_random(first_word) && !is_placeholder(first_word) && !is_expression(first_word))
        .then_some(first.span)
}

/// The value of a name that may be a secret's, and whether it is one.
fn named_value(line: &str, name: &Range<usize>) -> Option<(Range<usize>, bool)> {
    let secrecy = secrecy(&line[name.clone()]);
    if secrecy == Secrecy::None {
        return None;
    }
    let (separator, start) = link_after(line, name)?;
    let before = &line[..name.start];
    let stops: &[char] = match separator {
        Separator::Element => &['<'],
        _ if before.ends_with(['?', '&']) => &['&', '#'],
        _ if before.ends_with(';') => &[';', '&'],
        _ => &[],
    };
    let value = value_at(line, start, stops);
    let assignment = Assignment { before, name: &line[name.clone()], secrecy, separator, line, value };
    if let Some(phrase) = assignment.phrase() {
        return Some((phrase, true));
    }
    let is_secret = assignment.is_secret();
    // A short word may be the next name. A long one is not read twice.
    let is_worth_reading = !is_secret && assignment.value.span.len() < 200;
    (!is_worth_reading).then_some((assignment.value.span, is_secret))
}

struct Assignment<'l> {
    line: &'l str,
    /// The line up to the name.
    before: &'l str,
    name: &'l str,
    secrecy: Secrecy,
    separator: Separator,
    value: Value,
}

impl Assignment<'_> {
    /// A value that runs on past its first word.
    fn phrase(&self) -> Option<Range<usize>> {
        let is_assigned = matches!(self.separator, Separator::Equals | Separator::SpacedEquals | Separator::Colon);
        if self.secrecy != Secrecy::Sure || self.value.is_quoted || self.name.starts_with('-') || !is_assigned {
            return None;
        }
        let start = self.value.span.start;
        let rest = &self.line[start..];
        let is_variable = !self.name.contains(|c: char| c.is_ascii_lowercase());
        let length = match self.separator {
            _ if !self.starts_line() => phrases::length_to_generated_word(rest)?,
            Separator::Equals if is_variable => phrases::length_in_environment(rest),
            Separator::Equals if self.name.contains('.') && phrases::is_passphrase(rest) => rest.len(),
            Separator::Colon if self.before.ends_with(' ') && phrases::is_passphrase(rest) => rest.len(),
            _ => phrases::length_to_generated_word(rest)?,
        };
        (!is_placeholder(&rest[..length]) && !rest.starts_with('$')).then_some(start..start + length)
    }

    /// A logger's counter may come first, but not a shell's prompt: in a command a value with spaces has quotes.
    fn starts_line(&self) -> bool {
        !self.before.bytes().rev().any(|byte| byte.is_ascii_alphabetic() || b"+$|\"'".contains(&byte))
    }

    fn is_secret(&self) -> bool {
        let value = &self.line[self.value.span.clone()];
        let after = &self.line[self.value.span.end..];
        let is_sure = self.secrecy == Secrecy::Sure;
        let is_option = self.name.starts_with('-');
        if is_placeholder(value) || self.is_mere_mention(value) {
            return false;
        }
        if matches!(self.secrecy, Secrecy::Remote | Secrecy::Faint)
            && (!self.secrecy.fits(value) || self.separator == Separator::Space)
        {
            return false;
        }
        match self.separator {
            Separator::Comma => self.value.is_quoted && is_random(value) && (is_sure || is_opaque(value)),
            Separator::Space if is_option => {
                let is_usage = self.name.trim_start_matches('-').replace('-', "_").to_ascii_uppercase() == value;
                !value.starts_with('-') && !is_usage && !PROSE.contains(&value) && (is_sure || is_random(value))
            }
            Separator::Space => {
                let is_one_word = value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-+/=!".contains(&byte));
                // `secret "tls-7f9c8d" not found` names one.
                let may_name_one = matches!(self.name, "secret" | "secrets" | "Secret" | "credential" | "credentials");
                let is_name = may_name_one && (!is_opaque(value) || is_hash(value) && value.contains('-'));
                is_one_word && is_random(value) && !is_name && !after.starts_with([';', ')', ','])
            }
            Separator::Element => after.starts_with("</"),
            _ if self.value.is_quoted => {
                let is_long_word = value.len() >= SHORTEST_LITERAL_TOKEN && !value.contains([' ', '.']);
                // The quote may be the end of a string, as in `"password: " + text`.
                !value.starts_with([' ', ')', ',', ';']) && (is_sure || is_long_word || is_random(value))
            }
            Separator::Equals if is_option || !self.name.contains(|c: char| c.is_ascii_lowercase()) => {
                is_sure || is_random(value)
            }
            _ if is_expression(value) => false,
            Separator::Equals => {
                let is_in_code = after.starts_with([',', ')', ';']) && !self.before.ends_with(';');
                is_random(value) || is_sure && !is_in_code && !is_name(value)
            }
            Separator::SpacedEquals => is_random(value) && !after.starts_with([';', ')', ',']),
            Separator::Colon => {
                let is_yaml = after.is_empty() && self.before.bytes().all(|byte| b" \t-+<>".contains(&byte));
                let is_header = self.name.contains('-');
                let is_word = value.len() >= SHORTEST_PLAIN_WORD && !is_name(value);
                // As in `invalid token: 0x1F8B08`.
                let is_lexers = self.name == "token"
                    && !self.starts_line()
                    && value.len() < SHORTEST_LITERAL_TOKEN
                    && self.before.ends_with(' ');
                is_random(value) && !is_lexers || is_sure && is_word && (is_yaml || is_header)
            }
        }
    }

    /// A parser's complaint, or a path, target or test whose name ends in such a word.
    fn is_mere_mention(&self, value: &str) -> bool {
        let is_parsers = ["nexpected ", "nrecognized "].iter().any(|word| self.before.ends_with(word));
        let is_in_path = self.before.ends_with(['/', '\\']) || self.before.ends_with("::");
        let is_file = value.rsplit_once('.').is_some_and(|(_, extension)| {
            (1..=4).contains(&extension.len()) && extension.bytes().all(|byte| byte.is_ascii_lowercase())
        });
        let is_loose = matches!(self.separator, Separator::Colon | Separator::Space) && !self.name.starts_with('-');
        // Docker's option says where a secret is.
        let is_mount = self.name == "--secret" && value.starts_with("id=");
        is_parsers
            || is_mount
            || is_loose
                && (is_in_path && self.separator == Separator::Colon || is_file && self.secrecy != Secrecy::Sure)
    }
}

/// A call, an index, a pointer or a type.
fn is_expression(value: &str) -> bool {
    let name_length = value.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(byte)).count();
    let (name, rest) = value.split_at(name_length);
    let is_operator = rest.starts_with(['(', '[', '<', '{']) || rest.starts_with("->") || rest.starts_with("::");
    is_operator || name.is_empty() && rest.starts_with(['&', '*'])
}

/// Of a variable or a type, such as `self.password`, `user_input` or `SecretStr`.
fn is_name(value: &str) -> bool {
    let is_capitalised = value.starts_with(|c: char| c.is_ascii_uppercase())
        && value.bytes().all(|byte| byte.is_ascii_alphabetic())
        && value.contains(|c: char| c.is_ascii_lowercase());
    let is_lower_case = !value.contains(|c: char| c.is_ascii_uppercase() || c == '-');
    is_capitalised || is_lower_case && (value.contains(['.', '_']) || secrecy(value) != Secrecy::None)
}
