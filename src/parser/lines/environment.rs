//! Drops the listing of the environment from the header of a Buildbot step.

use crate::support::text::starts_with_any;

/// How the lines start that announce it.
pub const STARTS: &[&str] = &["argv", "watching", "environment"];
pub const ENTRY_INDENT: usize = 2;

/// Progress through a step's header, whose environment may hold secrets and is dropped before anything reads it.
#[derive(Default, PartialEq)]
pub enum Environment {
    #[default]
    Outside,
    Announced,
    Inside,
}

impl Environment {
    #[inline(always)]
    fn may_hide(&self, line: &[u8]) -> bool {
        let may_be_header = matches!(line, [b' ', b'a' | b'w' | b'e', ..] | [b'a', b'r', ..] | [b'w', b'a', b't', ..]);
        let is_indented_header = matches!(line, [b' ', b' ', b'a', b'r', ..] | [b' ', b' ', b'w', b'a', ..]);
        may_be_header || is_indented_header || *self != Self::Outside || is_entry(line)
    }

    #[inline(always)]
    pub fn hides(&mut self, line: &str) -> bool {
        self.may_hide(line.as_bytes()) && self.read(line)
    }

    /// Returns whether it is hidden.
    fn read(&mut self, line: &str) -> bool {
        let text = line.trim_ascii();
        if *self == Self::Inside {
            if starts_with_any(text, &["using PTY:", "```", "Sincerely,", "Step ", "program finished"]) {
                *self = Self::Outside;
            }
            return *self == Self::Inside;
        }
        if starts_with_any(text, &["argv: [", "watching logfiles"]) {
            *self = Self::Announced;
        } else if *self == Self::Announced && text == "environment:" {
            *self = Self::Inside;
        }
        // An excerpt can start in the middle of the environment.
        is_entry(line.as_bytes())
    }
}

#[inline(always)]
pub fn is_entry(line: &[u8]) -> bool {
    let [b' ', b' ', entry @ ..] = line else { return false };
    if entry.first().is_none_or(|first| *first < b'A') {
        return false;
    }
    let name_bytes = entry.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count();
    entry.get(name_bytes) == Some(&b'=')
}
