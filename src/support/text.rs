//! Small helpers for the strings and paths of a log, which may come from any platform.

use crate::support::pattern::{Pattern, pattern};

/// The folder in which Bazel or nix puts its copy of the repository. Group 1 is the character before it.
pub static SANDBOX: &Pattern = pattern!(
    r#"(^|[\s'"`(=])(?:(?:[A-Za-z]:)?/[^\s'"]*/execroot/[\w.-]+|/build/source|/nix/store/\w{32}-source"#,
    r"|(?:/private)?/tmp/nix-build-[^\s/]+/[^\s/]+|/nix/var/nix/builds/[^\s/]+/[^\s/]+)/"
);

/// What follows the last slash of either kind.
pub fn file_name(path: &str) -> &str {
    match memchr::memrchr2(b'/', b'\\', path.as_bytes()) {
        Some(slash) => &path[slash + 1..],
        None => path,
    }
}

/// The file name up to its first dot: `a` for `src/a.cpp.o`.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.split('.').next().unwrap_or(name)
}

/// What follows the last dot of the file name, or nothing.
pub fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// A C-family or Fortran file that is compiled on its own, unlike a header.
pub fn is_source(path: &str) -> bool {
    matches!(extension(path), "c" | "cc" | "cpp" | "cxx" | "C" | "m" | "mm" | "cu" | "f" | "f90" | "F90" | "S")
}

/// A header of the toolchain or of an installed library, which the reader cannot have broken.
pub fn is_system_file(path: &str) -> bool {
    let path = path.replace('\\', "/");
    let is_standard_header = extension(&path).is_empty() && path.contains("/include/");
    is_standard_header
        || contains_any(
            &path,
            &[
                "/usr/include/", "/usr/lib/", "/include/c++/", "/MSVC/", "/Windows Kits/", ".sdk/", "/site-packages/",
                "/rustc/",
            ],
        )
}

/// On Unix or on Windows, whichever this is.
pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\'])
        || matches!(path.as_bytes(), [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic())
}

/// With forward slashes, and `.` and `..` resolved as far as the text allows.
pub fn normal_path(path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." && parts.last().is_some_and(|last| *last != "..") {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    let root = if path.starts_with(['/', '\\']) { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}

/// Whether `path` is `tail`, or ends with it at a slash.
pub fn path_ends_with(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail).is_some_and(|head| head.is_empty() || head.ends_with('/'))
}

/// At most `bytes` of the text's start.
pub fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// Like [`head`], and marks the cut.
pub fn clipped(text: &str, bytes: usize) -> String {
    if text.len() <= bytes { text.to_owned() } else { format!("{}…", head(text, bytes)) }
}

/// With each run of white space as one space.
pub fn flattened(text: &str) -> String {
    // No early exit, so that it becomes a few vector instructions.
    let is_printable = text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~'));
    if is_printable && !text.contains("  ") {
        return text.trim_ascii().to_owned();
    }
    let mut flat = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !flat.is_empty() {
            flat.push(' ');
        }
        flat.push_str(word);
    }
    flat
}

/// What follows the first of the prefixes that the text starts with.
/// Inlined so that each comparison is with a constant: most lines of a log pass through dozens of these.
#[inline(always)]
pub fn strip_any<'t>(text: &'t str, prefixes: &[&str]) -> Option<&'t str> {
    let mut candidates = prefixes.iter().filter(|prefix| text.as_bytes().first() == prefix.as_bytes().first());
    candidates.find_map(|prefix| text.strip_prefix(prefix))
}

#[inline(always)]
pub fn starts_with_any(text: &str, prefixes: &[&str]) -> bool {
    strip_any(text, prefixes).is_some()
}

/// Where the word stands with no letter, digit or underscore beside it.
pub fn whole_words<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = usize> + 't {
    let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
    let starts = text.match_indices(word).map(|(at, _)| at);
    starts.filter(move |at| !text[..*at].ends_with(is_in_word) && !text[at + word.len()..].starts_with(is_in_word))
}

/// The bytes of white space that a line starts with.
pub fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

pub fn contains_any(text: &str, needles: &[&str]) -> bool {
    needles.iter().any(|needle| text.contains(needle))
}

/// As `str::find`, whose set-up takes longer than a search of one line. An empty needle is never found.
pub fn find(text: &str, needle: &str) -> Option<usize> {
    let (text, needle) = (text.as_bytes(), needle.as_bytes());
    let last = needle.len().checked_sub(1)?;
    // A space is too common to search for.
    let anchor = usize::from(needle[0] == b' ' && last > 0);
    memchr::memchr_iter(needle[anchor], text.get(anchor..)?)
        .find(|start| text.get(start + last) == Some(&needle[last]) && text[*start..].starts_with(needle))
}

/// The text before the first space, and after it. It is faster than `split_once` on so short a word.
#[inline]
pub fn split_first_word(text: &str) -> (&str, &str) {
    let space = text.bytes().position(|byte| byte == b' ');
    space.map_or((text, ""), |space| (&text[..space], &text[space + 1..]))
}

/// Splits off the leading digits, if there are any.
#[inline]
pub fn split_digits(text: &str) -> Option<(&str, &str)> {
    let count = leading_digits(text.as_bytes());
    if count == 0 { None } else { Some(text.split_at(count)) }
}

/// How many digits the bytes start with. Most lines of most logs start with a counter or a time, so it takes eight at once.
#[inline(always)]
pub fn leading_digits(bytes: &[u8]) -> usize {
    const EACH_BYTE: u64 = u64::MAX / 0xFF;
    if let Some(word) = bytes.first_chunk() {
        let values = u64::from_le_bytes(*word) ^ (u64::from(b'0') * EACH_BYTE);
        // A value above 9 gets its top bit. A carry disturbs only the bytes after it.
        let others = (values.wrapping_add(0x76 * EACH_BYTE) | values) & (0x80 * EACH_BYTE);
        if others != 0 {
            return others.trailing_zeros() as usize / 8;
        }
    }
    bytes.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

pub fn non_empty(text: &str) -> Option<String> {
    if text.is_empty() { None } else { Some(text.to_owned()) }
}

/// Seconds since 1970 as `2026-12-25T08:00:00Z`.
pub fn rfc3339(seconds: i64) -> Option<String> {
    Some(jiff::Timestamp::from_second(seconds).ok()?.to_string())
}

/// `1 test`, `2 tests`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first `most` items, then how many more there are.
pub fn listed<T: AsRef<str>>(items: &[T], most: usize) -> String {
    let shown = items.iter().take(most).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if items.len() > most { format!("{shown} and {} more", items.len() - most) } else { shown }
}

/// Adds the item unless the list has it. For short lists, since it searches all of it.
pub fn push_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
