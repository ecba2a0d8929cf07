//! Whether a variable, option, key or header is named like a secret.

use super::values::{is_hash, is_opaque, is_placeholder, is_random};

#[derive(Clone, Copy, PartialEq)]
pub enum Secrecy {
    None,
    /// As `TOKEN_FILE` or `CACHE_KEY`, which often hold a hash. Only another value that a machine has made counts.
    Remote,
    /// A secret's word is somewhere in it, so only a value that a machine has made counts.
    Faint,
    /// Programs use the name for other things too, such as a lexer's `token`, so the value decides.
    Possible,
    Sure,
}

impl Secrecy {
    /// Whether that is a secret, where it is certain to be the value of such a name.
    pub fn fits(self, value: &str) -> bool {
        let fits = match self {
            Self::None => false,
            Self::Remote => {
                is_opaque(value) && !value.split(['-', '_']).any(|piece| is_opaque(piece) && is_hash(piece))
            }
            Self::Faint => is_opaque(value),
            Self::Possible => is_random(value),
            Self::Sure => true,
        };
        fits && !is_placeholder(value)
    }
}

/// They count at the end of a word too, as in `PGPASSWORD`.
const SURE_ENDINGS: &[&str] = &[
    "password", "passwd", "passphrase", "secret", "apikey", "accesskey", "secretkey", "privatekey", "authtoken",
    "apitoken", "accesstoken", "storepass", "keypass", "sshpass",
];
const POSSIBLE_WORDS: &[&str] = &["auth", "credential", "credentials", "creds", "secrets", "jwt", "sessionid", "pw"];
/// What makes the `key`, `token` or `pass` after it a secret. A compiler has passes, and a map has keys.
const QUALIFIERS: &[&str] = &[
    "access", "account", "admin", "api", "app", "auth", "bearer", "bot", "client", "db", "deploy", "encryption", "ftp",
    "github", "gitlab", "gpg", "job", "license", "master", "npm", "oauth", "private", "proxy", "refresh", "secret",
    "security", "session", "signing", "smtp", "ssh", "store", "subscription", "upload", "user",
];
/// A name that ends so holds something about a secret.
const ATTRIBUTES: &[&str] = &[
    "count", "dir", "endpoint", "env", "error", "expiry", "file", "format", "h", "helper", "index", "kind", "len",
    "length", "limit", "method", "mode", "name", "path", "policy", "provider", "size", "sock", "stdin", "timeout",
    "type", "uri", "url", "user", "username", "var", "version",
];
/// A name that ends so says which of several secrets it holds.
const STAGES: &[&str] = &[
    "ci", "dev", "development", "live", "local", "new", "old", "prod", "production", "qa", "ro", "rw", "stage",
    "staging", "test", "testing", "tests", "value",
];
/// An option that starts so takes no value.
const SWITCH_STARTS: &[&str] = &["ask", "disable", "enable", "no", "skip", "use"];
/// What makes the `key` after it one of another sort.
const OTHER_KEYS: &[&str] = &["cache", "public"];
/// One is in every name that counts, which spares most words the splitting.
const STEMS: &[&[u8]] = &[b"pas", b"pw", b"sec", b"tok", b"key", b"aut", b"cre", b"jwt", b"ses", b"_pat", b".log"];
const LONGEST: usize = 100;

pub fn secrecy(name: &str) -> Secrecy {
    if name.len() > LONGEST || !has_stem(name) {
        return Secrecy::None;
    }
    if name.ends_with("sonar.login") {
        return Secrecy::Sure;
    }
    let is_option = name.starts_with('-');
    let name = name.strip_prefix("-D").unwrap_or(name);
    let is_variable = !name.contains(|c: char| c.is_ascii_lowercase());
    let words = words(name);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let Some((&last, before)) = words.split_last() else { return Secrecy::None };
    if name.starts_with("-W") {
        return Secrecy::None;
    }
    let previous = before.last().copied().unwrap_or_default();
    let secrecy = match last {
        _ if is_sure_word(last) => Secrecy::Sure,
        "key" | "token" | "pass" if QUALIFIERS.contains(&previous) => Secrecy::Sure,
        "token" if is_variable || is_option => Secrecy::Sure,
        "pwd" if name != "PWD" && name != "pwd" => Secrecy::Sure,
        "key" if OTHER_KEYS.contains(&previous) => Secrecy::Remote,
        // It names the publisher of a Windows assembly.
        "token" if before.ends_with(&["public", "key"]) => Secrecy::None,
        "key" | "pass" | "pat" if is_variable && !before.is_empty() => Secrecy::Possible,
        "pypi" if previous == "token" => Secrecy::Sure,
        _ if last.ends_with("token") || POSSIBLE_WORDS.contains(&last) => Secrecy::Possible,
        _ => by_earlier_words(before, last, is_variable),
    };
    let is_switch = is_option && SWITCH_STARTS.contains(&words[0]);
    if is_switch && secrecy == Secrecy::Sure { Secrecy::Possible } else { secrecy }
}

fn is_sure_word(word: &str) -> bool {
    SURE_ENDINGS.iter().any(|ending| word.ends_with(ending))
}

/// As in `DB_PASSWORD_TEST`, `GITHUB_TOKEN_RO` and `client-key-data`.
fn by_earlier_words(before: &[&str], last: &str, is_variable: bool) -> Secrecy {
    let is_qualified = |pair: &[&str]| matches!(pair[1], "key" | "token" | "pass") && QUALIFIERS.contains(&pair[0]);
    let has_sure_word = before.iter().any(|word| is_sure_word(word)) || before.windows(2).any(is_qualified);
    let is_stage = STAGES.contains(&last);
    if !has_sure_word && !before.contains(&"token") {
        let has_possible_word =
            before.iter().any(|word| POSSIBLE_WORDS.contains(word) || matches!(*word, "key" | "pass" | "pwd"));
        return if has_possible_word && is_variable && is_stage { Secrecy::Possible } else { Secrecy::None };
    }
    if is_stage && (has_sure_word || is_variable) {
        Secrecy::Sure
    } else if ATTRIBUTES.contains(&last) {
        Secrecy::Remote
    } else if is_variable {
        Secrecy::Possible
    } else {
        Secrecy::Faint
    }
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

fn has_stem(name: &str) -> bool {
    /// For each byte: a bit for each stem that has it first, and the same for second.
    static STEM_BITS: [[u16; 256]; 2] = {
        let mut bits = [[0; 256]; 2];
        let mut index = 0;
        while index < 2 * STEMS.len() {
            let (stem, place) = (index / 2, index % 2);
            bits[place][STEMS[stem][place] as usize] |= 1 << stem;
            bits[place][STEMS[stem][place].to_ascii_uppercase() as usize] |= 1 << stem;
            index += 1;
        }
        bits
    };
    let bytes = name.as_bytes();
    (1..bytes.len()).any(|second| {
        let bits = STEM_BITS[0][usize::from(bytes[second - 1])] & STEM_BITS[1][usize::from(bytes[second])];
        let is_here =
            |stem: &[u8]| bytes[second - 1..].get(..stem.len()).is_some_and(|part| part.eq_ignore_ascii_case(stem));
        bits != 0 && STEMS.iter().any(|stem| is_here(stem))
    })
}

/// In lower case, from `snake_case`, `kebab-case` or `camelCase`, without digits.
fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = '_';
    for c in name.chars() {
        if c.is_ascii_alphabetic() {
            let goes_on = previous.is_ascii_uppercase() || previous.is_ascii_lowercase() && c.is_ascii_lowercase();
            match words.last_mut() {
                Some(word) if goes_on => word.push(c.to_ascii_lowercase()),
                _ => words.push(c.to_ascii_lowercase().to_string()),
            }
        }
        previous = c;
    }
    words
}
