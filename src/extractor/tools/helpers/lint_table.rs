//! The table that several linters print: a file's name, and under it a row for each place.

use super::lint::Entry;
use crate::parser::prelude::*;

/// `2:5  error  'n' is not defined  no-undef`.
pub struct Row<'t> {
    entry: Entry<'t>,
    pub severity: &'t str,
}

impl<'t> Row<'t> {
    pub fn split(text: &'t str) -> Option<Self> {
        let text = text.strip_prefix("##[warning]").unwrap_or(text).trim_ascii_start();
        let (line, rest) = split_digits(text)?;
        let (column, rest) = split_digits(rest.strip_prefix(':')?)?;
        let (severity, message) = rest.strip_prefix("  ")?.trim_ascii_start().split_once(' ')?;
        Some(Self { entry: Entry { file: "", line, column, message: message.trim_ascii_start() }, severity })
    }

    pub fn is_error(&self) -> bool {
        matches!(self.severity, "error" | "Error:" | "✖" | "×")
    }

    pub fn is_warning(&self) -> bool {
        matches!(self.severity, "warning" | "⚠")
    }

    /// This tells the linters apart.
    pub fn has_rule_in_brackets(&self) -> bool {
        self.words_and_rule().1.starts_with('(')
    }

    fn words_and_rule(&self) -> (&'t str, &'t str) {
        self.entry.message.rsplit_once("  ").unwrap_or((self.entry.message, ""))
    }

    /// The heading above the row at the cursor.
    pub fn file(at: Cursor<'_>) -> &str {
        let is_heading = |text: &&str| Row::split(text).is_none() && pattern!(r"^(?:/.*|\S+)\.\w+$").matches(text);
        at.before().map(Line::trimmed).find(is_heading).unwrap_or_default()
    }

    pub fn finding(&self, program: &'static [&'static str], at: Cursor) -> Finding {
        let (words, rule) = self.words_and_rule();
        let rule = rule.trim_matches(['(', ')']);
        let message = if rule.is_empty() { words.to_owned() } else { format!("{words} ({rule})") };
        Entry { file: Self::file(at), message: &message, ..self.entry }.checked_by(program, at.line())
    }
}
