//! Tells the edits that change code from those that change only comments or layout.

use super::Edit;
use crate::support::text::{extension, file_name, flattened, is_source, starts_with_any};

#[derive(Clone, Copy)]
pub enum HunkLine<'t> {
    Kept(&'t str),
    Removed(&'t str),
    Added(&'t str),
}

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    /// `//` and `/* */`, and free layout.
    C,
    CMake,
    /// `#`, and free layout: gn, Meson.
    Hash,
    /// `#`, and indentation counts: make, Python, Starlark, the shell.
    Indented,
    Autoconf,
    /// Every character may count.
    Data,
}

impl Syntax {
    fn of(path: &str) -> Self {
        let path = path.strip_suffix(".in").unwrap_or(path);
        match (file_name(path), extension(path)) {
            (_, "f" | "f90" | "F90") => Self::Data,
            _ if is_source(path) || path.ends_with(".h.cmake") => Self::C,
            (_, "h" | "hh" | "hpp" | "hxx" | "inc" | "inl" | "ipp" | "tcc" | "cuh" | "cppm" | "def" | "td")
                if !file_name(path).starts_with("Makefile") =>
            {
                Self::C
            }
            (_, "rs" | "go" | "java" | "kt" | "cs" | "swift" | "js" | "ts" | "proto") => Self::C,
            ("CMakeLists.txt", _) | (_, "cmake") => Self::CMake,
            ("meson.build" | "meson_options.txt" | "meson.options", _) | (_, "gn" | "gni") => Self::Hash,
            (_, "ac" | "m4") => Self::Autoconf,
            (_, "mk" | "make" | "am" | "py" | "bzl" | "bazel" | "sh") | ("BUILD" | "WORKSPACE", _) => Self::Indented,
            (name, _) if starts_with_any(name, &["Makefile", "makefile", "GNUmakefile"]) => Self::Indented,
            _ => Self::Data,
        }
    }
}

/// What a line leaves open.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Nothing,
    /// Each with the text that ends it.
    Comment(&'static str),
    Text(&'static str),
}

pub fn code_edits(path: &str, first_line: usize, lines: &[HunkLine]) -> Vec<Edit> {
    let syntax = Syntax::of(path);
    let in_comment = syntax == Syntax::C && first_line > 1 && starts_in_comment(lines);
    let start = if in_comment { Open::Comment("*/") } else { Open::Nothing };
    let (mut before, mut after) = (start, start);
    let mut edits = Vec::new();
    let mut open = Edit { line: first_line, ..Edit::default() };
    for line in lines {
        match *line {
            HunkLine::Removed(text) => open.removed.push(code(text, syntax, &mut before)),
            HunkLine::Added(text) => open.added.push(code(text, syntax, &mut after)),
            // An edit above has put this line into a comment, or taken it out of one.
            HunkLine::Kept(text) if before != after => {
                open.removed.push(code(text, syntax, &mut before));
                open.added.push(code(text, syntax, &mut after));
            }
            HunkLine::Kept(text) => {
                code(text, syntax, &mut before);
                after = before;
                let next = Edit { line: open.line + open.added.len() + 1, ..Edit::default() };
                edits.extend(Some(std::mem::replace(&mut open, next)).filter(|edit| changes_code(edit, syntax)));
            }
        }
    }
    if before != after || changes_code(&open, syntax) {
        edits.push(open);
    }
    edits
}

fn starts_in_comment(lines: &[HunkLine]) -> bool {
    let mut texts = lines.iter().filter_map(|line| match line {
        HunkLine::Kept(text) | HunkLine::Removed(text) => Some(text.trim()),
        HunkLine::Added(_) => None,
    });
    match texts.clone().find(|text| text.contains("/*") || text.contains("*/")) {
        Some(text) => !text.contains("/*") && text.ends_with("*/"),
        None => texts.clone().next().is_some() && texts.all(|text| text == "*" || text.starts_with("* ")),
    }
}

/// The line without its comments. A space within a string becomes a character that layout does not ignore.
fn code(line: &str, syntax: Syntax, open: &mut Open) -> String {
    if syntax == Syntax::Data {
        return line.to_owned();
    }
    let mut code = String::new();
    let mut rest = line;
    while let Some(next) = rest.chars().next() {
        let mut length = next.len_utf8();
        match *open {
            Open::Comment(end) => {
                let Some((_, after)) = rest.split_once(end) else { break };
                length = rest.len() - after.len();
                code.push(' ');
                *open = Open::Nothing;
            }
            Open::Text(end) => {
                if rest.starts_with(end) {
                    length = end.len();
                    *open = Open::Nothing;
                } else if next == '\\' && end.len() == 1 {
                    length += rest[1..].chars().next().map_or(0, char::len_utf8);
                }
                code.push_str(if next == ' ' { "\u{b7}" } else { &rest[..length] });
            }
            Open::Nothing if is_line_comment(rest, &code, syntax) => break,
            Open::Nothing => {
                if let Some((start, opened)) = opening(rest, syntax) {
                    length = start.len();
                    *open = opened;
                }
                if !matches!(open, Open::Comment(_)) {
                    code.push_str(&rest[..length]);
                }
            }
        }
        rest = &rest[length..];
    }
    // A lone quote, as in `1'000`, must not swallow the lines that follow.
    if matches!(open, Open::Text(end) if end.len() == 1) {
        *open = Open::Nothing;
    }
    code
}

fn is_line_comment(rest: &str, code: &str, syntax: Syntax) -> bool {
    let starts_word = code.is_empty() || code.ends_with([' ', '\t']);
    match syntax {
        // With a backslash it takes the next line too.
        Syntax::C => rest.starts_with("//") && !rest.ends_with('\\'),
        Syntax::CMake => rest.starts_with('#') && !rest.starts_with("#[["),
        Syntax::Hash => rest.starts_with('#'),
        Syntax::Indented => starts_word && rest.starts_with('#') && !rest.starts_with("#!") && !rest.ends_with('\\'),
        // A macro's argument may hold C.
        Syntax::Autoconf => {
            let is_directive = starts_with_any(rest.trim_start_matches(['#', ' ']), &["include", "define", "if", "e"]);
            starts_word && (rest.starts_with("dnl") || rest.starts_with('#') && !is_directive)
        }
        Syntax::Data => false,
    }
}

fn opening(rest: &str, syntax: Syntax) -> Option<(&'static str, Open)> {
    let openings: &[(&str, Open)] = match syntax {
        Syntax::C => &[
            ("/*", Open::Comment("*/")),
            ("R\"(", Open::Text(")\"")),
            ("\"", Open::Text("\"")),
            ("'", Open::Text("'")),
        ],
        Syntax::CMake => &[("#[[", Open::Comment("]]")), ("\"", Open::Text("\""))],
        Syntax::Hash => &[("'''", Open::Text("'''")), ("\"", Open::Text("\"")), ("'", Open::Text("'"))],
        _ => &[("\"", Open::Text("\"")), ("'", Open::Text("'"))],
    };
    openings.iter().copied().find(|(start, _)| rest.starts_with(start))
}

fn changes_code(edit: &Edit, syntax: Syntax) -> bool {
    without_layout(&edit.removed, syntax) != without_layout(&edit.added, syntax)
}

fn without_layout(lines: &[String], syntax: Syntax) -> String {
    let mut bare = String::new();
    for line in lines.iter().filter(|line| syntax == Syntax::Data || !line.trim().is_empty()) {
        match syntax {
            Syntax::Data => bare.extend([line, "\n"]),
            Syntax::Indented | Syntax::Autoconf => {
                bare.extend([&line[..line.len() - line.trim_start().len()], &flattened(line), "\n"]);
            }
            // The preprocessor minds both spaces and line ends.
            Syntax::C if line.trim_start().starts_with('#') => {
                bare.extend(["#", &flattened(&line.trim_start()[1..]), "\n"]);
            }
            _ => {
                for word in line.split_whitespace() {
                    if needs_space(bare.chars().next_back(), word.chars().next(), syntax) {
                        bare.push(' ');
                    }
                    bare.push_str(word);
                }
            }
        }
    }
    bare
}

fn needs_space(left: Option<char>, right: Option<char>, syntax: Syntax) -> bool {
    let (Some(left), Some(right)) = (left, right) else { return false };
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    if syntax == Syntax::CMake {
        return !"()".contains(left) && !"()".contains(right);
    }
    is_word(left) && is_word(right) || left == right && "+-&|".contains(left)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_code(path: &str, hunk: &str) -> bool {
        let line = |line| match str::split_at(line, 1) {
            ("-", text) => HunkLine::Removed(text),
            ("+", text) => HunkLine::Added(text),
            (_, text) => HunkLine::Kept(text),
        };
        !code_edits(path, 9, &hunk.lines().map(line).collect::<Vec<_>>()).is_empty()
    }

    #[test]
    fn comments_and_layout_are_not_code() {
        assert!(!is_code("a.c", "-f(a,b); // old\n+f(a,\n+  b); /* new */"));
        assert!(!is_code("a.h", " prose\n-more\n+it's more\n */\n int n;"));
        assert!(!is_code("a.h", "  * prose\n+ * more\n  *"));
        assert!(!is_code("CMakeLists.txt", "-add_library(a b.c)\n+# Why.\n+add_library(\n+  a b.c\n+)"));
        assert!(!is_code("Makefile", " all:\n+# Why.\n+"));
        assert!(!is_code("configure.ac", "+dnl Why.\n+# Why."));
    }

    #[test]
    fn what_only_looks_like_them_is() {
        assert!(is_code("a.c", "-f(\"http://a\");\n+f(\"http://b\");"));
        assert!(is_code("a.c", "-f(\"a, b\");\n+f(\"a,b\");"));
        assert!(is_code("a.c", "+/*\n f();\n+*/"));
        assert!(is_code("a.c", "-* p = 1;\n+* p = 2;\n f();"));
        assert!(is_code("a.c", "-#define F(x) x\n+#define F (x) x"));
        assert!(is_code("a.cc", " s = R\"(\n-  a: 1\n+ a: 1\n )\";"));
        assert!(is_code("CMakeLists.txt", "-  b.c\n+#  b.c"));
        assert!(is_code("Makefile", "-\tcc a.c\n+    cc a.c"));
    }
}
