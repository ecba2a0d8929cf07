//! What a message is about, in whichever tool's words. [`super::cause_id`] is made from this.

use crate::support::pattern::{Pattern, pattern};
use crate::support::text::contains_any;

/// Words that any failed test may end with.
const VAGUE_WORDS: &[&str] = &[
    "a", "abort", "aborted", "actual", "an", "assert", "assertion", "assertionerror", "be", "but", "by", "check",
    "child", "code", "command", "core", "crashed", "dumped", "equal", "error", "exception", "exit", "exited",
    "expected", "fail", "failed", "failure", "false", "fault", "found", "got", "in", "is", "killed", "left", "none",
    "not", "null", "out", "panicked", "process", "returned", "right", "run", "s", "sec", "seconds", "segfault",
    "segmentation", "sigabrt", "signal", "sigsegv", "status", "subprocess", "test", "the", "timed", "timeout", "to",
    "true", "unexpectedly", "passed", "unresolved", "value", "was", "with",
];

/// A mistake that shows wherever a name is used.
pub struct Misuse {
    pub how: &'static str,
    pub name: String,
    /// The type or namespace that lacks the name, or nothing.
    pub owner: String,
}

impl Misuse {
    pub const NO_MEMBER: &str = "no member";
    pub const UNDECLARED: &str = "undeclared";
    pub const BAD_CALL: &str = "bad call";
}

/// A type or a library function that the compiler knows by its name alone.
pub fn known_only_by_name(message: &str) -> Option<Misuse> {
    let message = message.replace(['‘', '’'], "'");
    let forms: [(&[&str], &Pattern); 2] = [
        (
            &["incomplete type", "undefined t", "library function"],
            pattern!(r"(?:incomplete type|undefined (?:template|type)|library function) '([^']+)'"),
        ),
        (&["incomplete type"], pattern!(r"(?:variable|aggregate) '([^']+) \w+' has")),
    ];
    let [spelling] = first_match(&message, &forms)?;
    let owner = if qualified_name(spelling).starts_with("std::") { "std" } else { "" };
    Some(Misuse { how: Misuse::UNDECLARED, name: bare_name(spelling), owner: owner.to_owned() })
}

/// Reads the words of gcc, clang and MSVC, and of rustc, Go, tsc and C#.
pub fn misuse(message: &str) -> Option<Misuse> {
    let message = message.replace(['‘', '’', '`', '"'], "'");
    let named = |how, name: &str, owner: &str| Misuse { how, name: bare_name(name), owner: bare_name(owner) };
    // A pattern is compiled only for a message that has one of the words beside it.
    let name_first: [(&[&str], &Pattern); 5] = [
        (&[" named "], pattern!(r"no (?:member|type|template) named '([^']+)' in (?:namespace )?'([^']+)'")),
        (&["not a member"], pattern!(r"'([^']+)':? is not a member of '([^']+)'")),
        (&["does not name"], pattern!(r"'([^']+)' in (?:namespace )?'([^']+)' does not name a")),
        (&["Property"], pattern!(r"Property '([^']+)' does not exist on type '([^']+)'")),
        (
            &["no method", "no field"],
            pattern!(r"no (?:method named|field) '([^']+)' (?:found for \w+|on type) '([^']+)'"),
        ),
    ];
    if let Some([name, owner]) = first_match(&message, &name_first) {
        return Some(named(Misuse::NO_MEMBER, name, owner));
    }
    let owner_first =
        pattern!(r"'([^']+)'(?: \{aka '[^']+'\})? (?:has no member named|does not contain a definition for) '([^']+)'");
    if let Some([owner, name]) = first_match(&message, &[(&["no member", "a definition"], owner_first)]) {
        return Some(named(Misuse::NO_MEMBER, name, owner));
    }
    let undeclared: [(&[&str], &Pattern); 3] = [
        (
            &["declared", " not ", "undefined"],
            pattern!(
                r"'([^']+)'(?::? undeclared| was not declared in this scope| has not been declared| does not name a type",
                r"|: identifier not found| does not exist in the current context| undefined; assuming extern)"
            ),
        ),
        (
            &["declar", " name", "cannot find"],
            pattern!(
                r"(?:undeclared (?:identifier|function)|unknown type name|implicit declaration of function",
                r"|no template named|Cannot find name|cannot find (?:function|value|type|macro)) '([^']+)'"
            ),
        ),
        (&["undefined: "], pattern!(r"^undefined: (\S+)$")),
    ];
    let bad_call: [(&[&str], &Pattern); 2] = [
        (
            &["function"],
            pattern!(
                r"(?:no matching (?:member )?function for call to|too (?:few|many) arguments to function) '([^']+)'"
            ),
        ),
        (
            &["': "],
            pattern!(r"'([^']+)': (?:function does not take|no overloaded function takes|too (?:few|many) arguments)"),
        ),
    ];
    for (how, forms) in [(Misuse::UNDECLARED, &undeclared[..]), (Misuse::BAD_CALL, &bad_call[..])] {
        if let Some([name]) = first_match(&message, forms) {
            return Some(named(how, name, ""));
        }
    }
    None
}

/// What gcc, clang and MSVC each say in their own way of one line, under one name.
pub(super) fn complaint(message: &str) -> Option<&'static str> {
    const COMPLAINTS: &[(&str, &[&str])] = &[
        ("semicolon", &["expected ';'", "expected ',' or ';'", "missing ';'"]),
        ("parenthesis", &["expected ')'", "missing ')'"]),
        ("brace", &["expected '}'", "missing '}'"]),
        ("expression", &["expected expression", "expected primary-expression"]),
        (
            "conversion",
            &[
                "cannot convert", "could not convert", "invalid conversion", "no viable conversion",
                "cannot initialize", "conversion from '", "incompatible type",
            ],
        ),
        ("redefinition", &["redefinition", "redeclaration", "conflicting declaration", "conflicting types"]),
        ("static assertion", &["static assertion failed", "static_assert failed"]),
        ("access", &["within this context", "is a private member", "is a protected member", "cannot access pr"]),
        (
            "deleted",
            &["deleted function", "deleted constructor", "deleted copy constructor", "deleted member function"],
        ),
        ("operands", &["no match for 'operator", "invalid operands", "binary '"]),
        ("override", &["marked 'override'", "override specifier 'override'"]),
        ("abstract", &["abstract class", "abstract type"]),
    ];
    let message = message.replace(['‘', '’'], "'");
    COMPLAINTS.iter().find(|(_, phrases)| contains_any(&message, phrases)).map(|(name, _)| *name)
}

fn first_match<'m, const N: usize>(message: &'m str, forms: &[(&[&str], &Pattern)]) -> Option<[&'m str; N]> {
    forms.iter().filter(|(words, _)| contains_any(message, words)).find_map(|(_, form)| form.groups(message))
}

/// `Graph` for `const struct orc::Graph<int>`.
fn bare_name(spelling: &str) -> String {
    let name = qualified_name(spelling);
    name.rsplit("::").next().unwrap_or(&name).to_owned()
}

/// `shop::total` for `shop::total(int)` and for MSVC's `int __cdecl shop::total(int)`.
pub(super) fn qualified_name(spelling: &str) -> String {
    let spelling = spelling.replace("(anonymous namespace)::", "");
    let mut outside = String::new();
    let mut depth = 0_usize;
    for c in spelling.chars() {
        match c {
            '(' if depth == 0 => break,
            '<' => depth += 1,
            '>' => depth = depth.saturating_sub(1),
            _ if depth == 0 => outside.push(c),
            _ => {}
        }
    }
    let words = outside.split([' ', '*', '&']);
    words.rev().find(|word| !matches!(*word, "" | "const")).unwrap_or(&spelling).to_owned()
}

/// The check that a linter names at either end of its message, as `[misc-unused]`, `(no-undef)` or `E501`.
pub(super) fn check_name(message: &str) -> Option<&str> {
    let forms: [&Pattern; 3] = [
        pattern!(r"^\[?([A-Z]{1,5}\d{3,4})\b"),
        pattern!(r"\[([@\w./:-]*[A-Za-z][@\w./:-]*)(?:,[\w.,-]+)?\](?: \[\d\])?$"),
        pattern!(r" \(([@a-z][\w@]*[/:-][\w/:-]+)\)$"),
    ];
    let [name] = forms.iter().find_map(|form| form.groups(message))?;
    // These stand for any error of the compiler inside the linter.
    if matches!(name, "clang-diagnostic-error" | "syntax") { None } else { Some(name) }
}

/// gcc and clang spell the flag that made a warning an error differently.
pub(super) fn without_warning_flag(message: &str) -> &str {
    message.rsplit_once(" [-W").map_or(message, |(before, _)| before)
}

/// Whether a test's reason could as well be that of another mistake.
pub(super) fn is_vague(reason: &str) -> bool {
    // These frameworks say what kind of check failed, and leave the values to the lines below.
    let is_heading = pattern!(
        r"string (?:not )?found in input|previous match|^FileCheck: |^Expected equality of these values:?$",
        r"|^expect\(received\)"
    );
    let mut words = reason.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    is_heading.matches(reason) || words.all(|word| VAGUE_WORDS.iter().any(|vague| vague.eq_ignore_ascii_case(word)))
}

/// A check of the test's own, whose text means nothing away from its line.
pub(super) fn is_assertion(reason: &str) -> bool {
    pattern!(r"(?i:assert)|^(?:Expected|Value of|CHECK|REQUIRE)").matches(reason)
}
