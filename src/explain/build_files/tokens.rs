//! Splits the text of a CMake, gn or Meson file, which differ only in their quotes and punctuation.

use super::Word;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Bare,
    Quoted,
    Mark(u8),
}

#[derive(Clone, Debug)]
pub struct Token {
    pub shape: Shape,
    pub range: Range<usize>,
}

impl Token {
    pub fn is(&self, mark: u8) -> bool {
        self.shape == Shape::Mark(mark)
    }

    /// What it adds to the depth of brackets.
    pub fn nesting(&self) -> isize {
        match self.shape {
            Shape::Mark(b'(' | b'[' | b'{') => 1,
            Shape::Mark(b')' | b']' | b'}') => -1,
            _ => 0,
        }
    }

    /// Without its quotes.
    pub fn text<'t>(&self, file: &'t str) -> &'t str {
        let text = &file[self.range.clone()];
        if self.shape == Shape::Quoted { text.trim_matches(['"', '\'']) } else { text }
    }

    pub fn word(&self, file: &str, list: &str) -> Word {
        let text = self.text(file).to_owned();
        Word { text, range: self.range.clone(), is_quoted: self.shape == Shape::Quoted, list: list.to_owned() }
    }
}

/// Comments are left out.
pub fn tokens(text: &str, quote: u8, marks: &[u8]) -> Vec<Token> {
    let bytes = text.as_bytes();
    let past = |from: usize, end: &str| text[from..].find(end).map_or(text.len(), |at| from + at + end.len());
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let (shape, end) = if marks.contains(&byte) {
            (Some(Shape::Mark(byte)), at + 1)
        } else if byte.is_ascii_whitespace() {
            (None, at + 1)
        } else if bytes[at..].starts_with(b"#[[") {
            (None, past(at, "]]"))
        } else if byte == b'#' {
            (None, crate::explain::edit::end_of_line(text, at))
        } else if bytes[at..].starts_with(b"'''") && quote == b'\'' {
            (Some(Shape::Quoted), past(at + 3, "'''"))
        } else if byte == quote {
            (Some(Shape::Quoted), bytes.len().min(1 + first_unescaped(bytes, at + 1, |byte| byte == quote)))
        } else {
            let ends_word = |byte: u8| byte.is_ascii_whitespace() || marks.contains(&byte) || byte == quote;
            (Some(Shape::Bare), first_unescaped(bytes, at, ends_word))
        };
        tokens.extend(shape.map(|shape| Token { shape, range: at..end }));
        at = end;
    }
    tokens
}

fn first_unescaped(bytes: &[u8], mut at: usize, is_wanted: impl Fn(u8) -> bool) -> usize {
    while bytes.get(at).is_some_and(|byte| !is_wanted(*byte)) {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at.min(bytes.len())
}

/// The index of the bracket that closes the first one from `from` on, or else of the last token.
pub fn closing(tokens: &[Token], from: usize) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += token.nesting();
        token.nesting() < 0 && depth <= 0
    };
    tokens[from..].iter().position(closes).map_or(tokens.len() - 1, |offset| from + offset)
}
