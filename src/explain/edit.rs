//! Edits of the checkout's files, which are never written: they only become a patch.

use super::diff::Edit;
use super::tree::Tree;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replacement {
    pub file: String,
    /// Bytes of the file's text.
    pub range: Range<usize>,
    /// With `\n` for a line end, whatever the file uses.
    pub text: String,
}

impl Replacement {
    pub fn new(file: &str, range: Range<usize>, text: impl Into<String>) -> Self {
        Self { file: file.to_owned(), range, text: text.into() }
    }

    pub fn insertion(file: &str, at: usize, text: impl Into<String>) -> Self {
        Self::new(file, at..at, text)
    }

    /// Takes one edit of the change back. `None` if the file does not hold what the diff says.
    pub fn undoing(file: &str, text: &str, edit: &Edit) -> Option<Self> {
        let start = start_of_line(text, edit.line)?;
        let end = start_of_line(text, edit.line + edit.added.len())?;
        let is_as_in_diff =
            text[start..end].lines().map(str::trim_end).eq(edit.added.iter().map(|line| line.trim_end()));
        let mut former: String = edit.removed.iter().map(|line| format!("{}\n", line.trim_end_matches('\r'))).collect();
        if start > 0 && !text[..start].ends_with('\n') {
            former.insert(0, '\n');
        }
        is_as_in_diff.then(|| Self::new(file, start..end, former))
    }

    pub fn collides_with(&self, other: &Self) -> bool {
        self != other
            && self.file == other.file
            && self.range.start < other.range.end
            && other.range.start < self.range.end
    }
}

/// Lines count from 1; the line after the last starts at the text's end.
pub fn start_of_line(text: &str, line: usize) -> Option<usize> {
    let starts = text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some(*end)
    });
    std::iter::once(0).chain(starts).nth(line.checked_sub(1)?)
}

/// The part of its line that stands before `at`.
pub fn before_on_line(text: &str, at: usize) -> &str {
    text[..at].rsplit('\n').next().unwrap_or("")
}

pub fn indentation(text: &str, at: usize) -> &str {
    let before = before_on_line(text, at);
    &before[..before.len() - before.trim_start().len()]
}

/// Where the line's text ends, before any line end.
pub fn end_of_line(text: &str, at: usize) -> usize {
    at + text[at..].find(['\r', '\n']).unwrap_or(text.len() - at)
}

/// The replacements must not collide.
pub fn applied(text: &str, replacements: &[&Replacement]) -> String {
    let mut ordered = replacements.to_vec();
    ordered.sort_by_cached_key(|replacement| (replacement.range.start, replacement.range.end));
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut result = String::new();
    let mut done = 0;
    for replacement in ordered {
        result.push_str(&text[done..replacement.range.start]);
        result.push_str(&replacement.text.replace('\n', line_end));
        done = replacement.range.end;
    }
    result + &text[done..]
}

/// One file's part of a patch. `None` if the file is not UTF-8, or git would have to quote its name.
pub fn diff(source: &Tree, file: &str, replacements: &[&Replacement]) -> Option<String> {
    if file.contains(|character: char| character.is_control() || matches!(character, '"' | '\\')) {
        return None;
    }
    let before = std::io::read_to_string(source.open_file(file)?).ok()?;
    // The replacements were made for the text without its byte order mark.
    let text = before.strip_prefix('\u{feff}').unwrap_or(&before);
    if !replacements.iter().all(|replacement| text.get(replacement.range.clone()).is_some()) {
        return None;
    }
    let after = format!("{}{}", &before[..before.len() - text.len()], applied(text, replacements));
    let patch = diffy::create_patch(&before, &after).to_string();
    let hunks = &patch[patch.find("\n@@ ")? + 1..];
    Some(format!("diff --git a/{file} b/{file}\n--- a/{file}\n+++ b/{file}\n{hunks}"))
}

/// The way from one folder of the checkout to a path in it.
pub fn relative_path(from: &str, to: &str) -> String {
    let from: Vec<&str> = from.split('/').filter(|part| !part.is_empty()).collect();
    let to: Vec<&str> = to.split('/').filter(|part| !part.is_empty()).collect();
    let shared = from.iter().zip(&to).take_while(|(one, other)| one == other).count();
    let parts: Vec<&str> = std::iter::repeat_n("..", from.len() - shared).chain(to[shared..].iter().copied()).collect();
    if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
}

/// Empty for a file in the root.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn joined(folder: &str, path: &str) -> String {
    crate::support::text::normal_path(&format!("./{folder}/{path}"))
}

/// The number of folders that two paths start with alike.
pub fn shared_folders(one: &str, other: &str) -> usize {
    let pairs = folder_of(one).split('/').zip(folder_of(other).split('/'));
    pairs.take_while(|(one, other)| one == other).count()
}
