//! Whether a name is defined, declared or used where it stands.

use super::{has_name, is_name_character};
use crate::support::text::contains_any;
use std::ops::Range;

/// How far to look on either side of a name, so that a file without statements takes no quadratic time.
const LEAD_BYTES: usize = 300;
const TAIL_BYTES: usize = 3000;
const STATEMENT_WORDS: &[&str] =
    &["return", "else", "case", "new", "delete", "throw", "goto", "do", "if", "while", "for", "co_return"];
const TYPE_WORDS: &[&str] = &["class", "struct", "union", "enum"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// Of a function with its body, or of a variable at the margin.
    Definition,
    /// Also of a type, a macro or a member variable.
    Declaration,
    Use,
}

pub struct Seen<'c> {
    pub look: Look,
    pub is_function: bool,
    pub qualifier: &'c str,
    pub lead: Range<usize>,
}

/// With spaces for comments and literals, so that every offset stays.
pub fn blanked(text: &str) -> String {
    let bytes = text.as_bytes();
    let mut code = bytes.to_vec();
    let mut at = 0;
    while at < bytes.len() {
        let follows_digit = at > 0 && bytes[at - 1].is_ascii_digit();
        let end = match bytes[at..] {
            [b'/', b'/', ..] => text[at..].find('\n').map_or(text.len(), |length| at + length),
            [b'/', b'*', ..] => text[at + 2..].find("*/").map_or(text.len(), |length| at + length + "/**/".len()),
            [b'"', ..] => end_of_literal(bytes, at),
            [b'\'', ..] if !follows_digit => end_of_literal(bytes, at),
            _ => {
                at += 1;
                continue;
            }
        };
        code[at..end].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        at = end;
    }
    String::from_utf8(code).unwrap_or_default()
}

fn end_of_literal(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while bytes.get(at).is_some_and(|byte| *byte != bytes[start] && *byte != b'\n') {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    bytes.len().min(at + 1)
}

/// `None` in an `#include`, where it is a file's name.
pub fn at(code: &str, name: Range<usize>) -> Option<Seen<'_>> {
    let window = &code[code.ceil_char_boundary(name.start.saturating_sub(LEAD_BYTES))..name.start];
    let tail = crate::support::text::head(&code[name.end..], TAIL_BYTES).trim_start();
    let is_function = tail.starts_with('(');
    let own_line = window.rsplit('\n').next().unwrap_or("");
    if let Some(directive) = own_line.trim_start().strip_prefix('#').map(str::trim) {
        let look = if directive == "define" { Look::Declaration } else { Look::Use };
        let seen = Seen { look, is_function, qualifier: "", lead: name.start..name.start };
        return (!directive.starts_with("include")).then_some(seen);
    }
    let statement = statement_start(window);
    let start = name.start - statement.len();
    let (lead, qualifier) = without_qualifiers(statement);
    let is_at_margin = start == 0 || code[..start].ends_with('\n');
    let look = if is_in_expression(lead) {
        Look::Use
    } else if is_function {
        function_look(lead, tail)
    } else {
        value_look(lead, tail, is_at_margin)
    };
    Some(Seen { look, is_function, qualifier, lead: start..start + lead.len() })
}

/// What follows the last statement, directive or access specifier.
fn statement_start(window: &str) -> &str {
    let mut lead = window.rsplit([';', '{', '}']).next().unwrap_or("");
    if let Some(directive) = lead.rfind('#') {
        lead = lead[directive..].split_once('\n').map_or("", |(_, rest)| rest);
    }
    let lead = lead.trim_start();
    crate::support::text::strip_any(lead, &["public:", "private:", "protected:"]).unwrap_or(lead).trim_start()
}

/// `int` and `Cart` for `int shop::Cart<T>::`.
fn without_qualifiers(lead: &str) -> (&str, &str) {
    let mut lead = lead.trim_end_matches('~').trim_end();
    let mut innermost = None;
    while let Some(mut rest) = lead.strip_suffix("::") {
        if rest.ends_with('>') {
            rest = &rest[..rest.rfind('<').unwrap_or(rest.len())];
        }
        let before = rest.trim_end_matches(is_name_character);
        innermost.get_or_insert(&rest[before.len()..]);
        lead = before.trim_end();
    }
    (lead, innermost.unwrap_or(""))
}

fn is_in_expression(lead: &str) -> bool {
    lead.matches('(').count() != lead.matches(')').count()
        || contains_any(lead, &["=", "->", ".", "<<", "?", "!", "+", "|", "/", "-"])
        || lead.ends_with([',', ':', '<', '['])
        || STATEMENT_WORDS.iter().any(|word| has_name(lead, word))
}

fn has_type(lead: &str) -> bool {
    lead.starts_with(|first| is_name_character(first) || first == '[')
        && lead.ends_with(|last| is_name_character(last) || matches!(last, '*' | '&' | '>'))
}

fn function_look(lead: &str, tail: &str) -> Look {
    let mut depth = 0;
    let ends_header = |character: char| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth < 0 || depth == 0 && matches!(character, '{' | '}' | ';' | '=')
    };
    let rest = tail.find(ends_header).map_or("", |end| &tail[end..]);
    let is_defaulted = rest.strip_prefix('=').is_some_and(|value| value.trim_start().starts_with("default"));
    if rest.starts_with('{') || is_defaulted {
        Look::Definition
    } else if rest.starts_with([';', '=']) && has_type(lead) {
        Look::Declaration
    } else {
        Look::Use
    }
}

fn value_look(lead: &str, tail: &str, is_at_margin: bool) -> Look {
    let is_type = TYPE_WORDS.iter().any(|word| has_name(lead, word));
    let opens_type = tail.starts_with(['{', ':']) && !tail.starts_with("::") || tail.starts_with("final");
    let ends_declarator = tail.starts_with([';', '[', '=', '{']) && !tail.starts_with("==");
    let only_names = ["extern", "typedef", "using"].iter().any(|word| has_name(lead, word));
    if is_type && opens_type {
        Look::Declaration
    } else if !has_type(lead) || !ends_declarator || TYPE_WORDS.contains(&lead) {
        Look::Use
    } else if is_at_margin && !only_names {
        Look::Definition
    } else {
        Look::Declaration
    }
}

#[cfg(test)]
mod tests {
    use super::Look::{self, *};

    fn looks(code: &str) -> Vec<Look> {
        super::super::occurrences("total", "a.cc", code).iter().map(|found| found.look).collect()
    }

    #[test]
    fn definitions() {
        for code in [
            "int total(int cents) { return cents; }",
            "#endif\nstatic const char *\ntotal(void)\n{\n}",
            "Money Cart<T>::total() const noexcept(true) {}",
            "total::total(int n) : sum_(n), tax_(0) {}",
            "const int total[] = {1};",
        ] {
            assert_eq!(looks(code).last(), Some(&Definition), "{code}");
        }
    }

    #[test]
    fn declarations() {
        for code in [
            "API int total(int);", "extern int total;", "#define total 3", "class API total : Base {", "{ int total; }",
        ] {
            assert_eq!(looks(code), [Declaration], "{code}");
        }
    }

    #[test]
    fn uses() {
        for code in ["if (total(1)) {", "return total(1);", "total(1);", "int n = total(1);", "cart->total();"] {
            assert_eq!(looks(code), [Use], "{code}");
        }
    }

    #[test]
    fn comments_strings_includes_and_longer_names_hold_no_name() {
        assert_eq!(looks("// total\n/* total é */ \"total\\\" total\" subtotal\n#include <total.h>\n'\"' x"), []);
    }
}
