//! Whether a variable, option, key or header is named like a secret.

#[derive(Clone, Copy, PartialEq)]
pub enum Secrecy {
    None,
    /// Programs use the name for other things too, such as a lexer's `token`, so the value decides.
    Possible,
    Sure,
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
    "length", "limit", "method", "mode", "name", "path", "policy", "provider", "size", "sock", "stdin", "test",
    "tests", "timeout", "type", "uri", "url", "user", "username", "var", "version",
];
/// A name that starts so is a switch, or a key of another sort.
const HARMLESS_STARTS: &[&str] =
    &["ask", "cache", "disable", "enable", "has", "have", "is", "no", "public", "skip", "test", "use", "wno"];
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
    // `TEST_PASSWORD` is a secret, and `test_password` a test.
    let is_harmless = HARMLESS_STARTS.contains(&words[0]) && !(is_variable && words[0] == "test");
    if is_harmless || ATTRIBUTES.contains(&last) || name.starts_with("-W") {
        return Secrecy::None;
    }
    let is_qualified = before.last().is_some_and(|word| QUALIFIERS.contains(word));
    match last {
        _ if SURE_ENDINGS.iter().any(|ending| last.ends_with(ending)) => Secrecy::Sure,
        "key" | "token" | "pass" if is_qualified => Secrecy::Sure,
        "token" if is_variable || is_option => Secrecy::Sure,
        "pwd" if name != "PWD" && name != "pwd" => Secrecy::Sure,
        "key" | "pass" | "pat" if is_variable && !before.is_empty() => Secrecy::Possible,
        _ if last.ends_with("token") || POSSIBLE_WORDS.contains(&last) => Secrecy::Possible,
        _ if is_variable && has_secret_inside(before) => Secrecy::Possible,
        _ => Secrecy::None,
    }
}

/// As in `GITHUB_TOKEN_RO` and `API_KEY_PROD`.
fn has_secret_inside(words: &[&str]) -> bool {
    words.iter().any(|word| *word == "token" || SURE_ENDINGS.contains(word))
        || words.windows(2).any(|pair| pair[1] == "key" && QUALIFIERS.contains(&pair[0]))
}

fn has_stem(name: &str) -> bool {
    let bytes = name.as_bytes();
    (0..bytes.len()).any(|at| {
        let first = bytes[at].to_ascii_lowercase();
        STEMS.iter().any(|stem| {
            stem[0] == first && bytes.get(at..at + stem.len()).is_some_and(|part| part.eq_ignore_ascii_case(stem))
        })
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
