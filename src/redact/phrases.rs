//! Passwords with spaces or quotes in them, which a dump of the environment or of a configuration prints bare.

use super::values::{is_hash, is_opaque, is_placeholder};

/// What follows a secret's name in a sentence about it.
pub const PROSE: &[&str] = &[
    "a", "and", "are", "argument", "can", "cannot", "flag", "for", "if", "in", "instead", "is", "must", "needs", "not",
    "of", "on", "option", "or", "parameter", "requires", "the", "to", "value", "variable", "via", "was", "when",
    "with",
];
/// What is often run with a secret in its environment, and with no option.
const PROGRAMS: &[&str] = &[
    "bash", "bundle", "cargo", "cmake", "docker", "git", "go", "gradle", "make", "mvn", "mysql", "ninja", "node",
    "npm", "npx", "psql", "python", "python3", "rake", "sh", "tox", "yarn",
];
const MOST_WORDS: usize = 6;

/// The length of the value in `rest`, which is all that follows `NAME=` at the start of a line.
pub fn length_in_environment(rest: &str) -> usize {
    let (first, others) = rest.split_once(' ').unwrap_or((rest, ""));
    let is_first_word_all = is_opaque(first) || is_placeholder(first) || first.ends_with([';', ',']);
    if is_first_word_all || others.split(' ').any(is_of_command) {
        return first.trim_end_matches([';', ',']).len();
    }
    rest.len()
}

/// Whether all that follows an indented `name: ` is a password of several words, and no sentence or declaration.
pub fn is_passphrase(rest: &str) -> bool {
    let Some((first, _)) = rest.split_once(' ') else { return false };
    let is_code = rest.contains(['=', '(', '[', '<', '|', ',', ';', ':', '#']);
    let is_sentence = rest.split(' ').any(|word| PROSE.contains(&&*word.to_ascii_lowercase()) || is_placeholder(word));
    !is_code && !is_opaque(first) && (!is_sentence || rest.split(' ').any(is_opaque))
}

/// The length of `rest` up to the end of a generated word that soon follows a plain one, wherever the name stands.
pub fn length_to_generated_word(rest: &str) -> Option<usize> {
    let mut length = 0;
    for word in rest.split(' ').take(MOST_WORDS) {
        if is_opaque(word) {
            return (length > 0 && !is_hash(word)).then_some(length + word.len());
        }
        if is_of_command(word) || is_placeholder(word) || word.contains(['(', ',', ';', ':', '"', '\'']) {
            return None;
        }
        length += word.len() + 1;
    }
    None
}

fn is_of_command(word: &str) -> bool {
    word.starts_with('-') || word.contains(['/', '=']) || PROGRAMS.contains(&word) || word.ends_with("test")
}
