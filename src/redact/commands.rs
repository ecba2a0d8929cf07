//! Options whose name says nothing, and which hold a secret for certain programs.

use super::values::{is_opaque, is_placeholder, is_random, value_at};
use super::{Spans, runs};
use crate::support::text::file_name;
use std::ops::Range;

/// A program or subcommand, and its options that take a secret.
const SECRET_OPTIONS: &[(&str, &[&str])] = &[
    ("codecov", &["-t"]),
    ("curl", &["-b", "--cookie", "--pass", "--oauth2-bearer"]),
    ("ldapsearch", &["-w"]),
    ("login", &["-p"]),
    ("mongo", &["-p"]),
    ("mongosh", &["-p"]),
    ("nuget", &["-k"]),
    ("openssl", &["-k", "-pass", "-passin", "-passout"]),
    ("redis-cli", &["-a"]),
    ("secret", &["-b", "--body"]),
    ("security", &["-p", "-P"]),
    ("signtool", &["/p", "-p"]),
    ("sqlcmd", &["-P"]),
    ("sshpass", &["-p"]),
    ("twine", &["-p"]),
    ("unzip", &["-P"]),
    ("zip", &["-P"]),
];
/// These take the password only as `-pWORD`.
const WITH_JOINED_PASSWORD: &[&str] = &["mysql", "mysqladmin", "mysqldump", "mariadb", "sshpass", "7z", "7za"];
/// These take `user:password`.
const USER_OPTIONS: &[&str] = &["-u", "-U", "--user", "--proxy-user", "--creds", "--auth"];
/// These take `user/password@database`.
const ORACLE_CLIENTS: &[&str] = &["sqlplus", "sqlldr", "expdp", "impdp"];
/// A program and its subcommand.
const WITH_BARE_TOKEN: &[(&str, &str)] = &[("cargo", "login"), ("poetry", "config"), ("gem", "push")];
const MASK_COMMAND: &str = "::add-mask::";

/// What the words so far have said of the command.
#[derive(Default)]
struct Command {
    secret_options: &'static [&'static str],
    joins_password: bool,
    is_curl: bool,
    is_oracle: bool,
    /// It takes a secret with no option before it.
    takes_token: bool,
    program: &'static str,
    names_user: bool,
}

pub fn find(line: &str, spans: &mut Spans) {
    let mut command = Command::default();
    let mut read_to = 0;
    // A command may be printed as a list, or inside quotes.
    for range in runs(line, |byte| !byte.is_ascii_whitespace() && !b"'\",[]".contains(&byte)) {
        let word = &line[range.clone()];
        let next = || next_argument(line, range.end);
        let secret = match word {
            _ if range.start < read_to => None,
            "&&" | "||" | "|" | ";" => {
                command = Command::default();
                None
            }
            "BY" | "by" if is_identified_by(line, &range) => Some(next()),
            _ if command.takes_token && is_opaque(word) && !word.contains('/') => Some(range.clone()),
            // As in `vault login TOKEN`.
            "login" | "auth" | "authtoken" if is_opaque(&line[next()]) && !line[next()].contains('/') => Some(next()),
            _ if command.is_oracle && word.contains('/') && !word.starts_with(['/', '@', '.']) => {
                let login = word.rsplit_once('@').map_or(word, |(login, _)| login);
                command.is_oracle = false;
                login.find('/').map(|slash| range.start + slash + 1..range.start + login.len())
            }
            _ if word.starts_with(MASK_COMMAND) => Some(range.start + MASK_COMMAND.len()..range.end),
            _ if command.secret_options.contains(&word) => {
                // What follows sshpass's password is another command.
                if command.joins_password {
                    command = Command::default();
                }
                Some(next())
            }
            _ if USER_OPTIONS.contains(&word) || word == "--username" => {
                command.names_user = true;
                command.password_in(line, next())
            }
            _ if word.starts_with("--user=") => command.password_in(line, range.start + "--user=".len()..range.end),
            _ if command.is_curl && is_bundle_with_user(word) => command.password_in(line, next()),
            _ if command.is_curl && word.starts_with("-u") => command.password_in(line, range.start + 2..range.end),
            _ if command.joins_password && word.starts_with("-p") => Some(value_at(line, range.start + 2, &[]).span),
            "-p" if command.names_user => Some(next()).filter(|value| is_password(&line[value.clone()])),
            _ => {
                command.hear(file_name(word).trim_end_matches(".exe"));
                None
            }
        };
        let is_secret = |value: &str| !is_placeholder(value) && !value.starts_with('-');
        if let Some(span) = secret.filter(|span| is_secret(&line[span.clone()])) {
            read_to = read_to.max(span.end);
            spans.push(span);
        }
    }
}

impl Command {
    fn hear(&mut self, program: &str) {
        if let Some((_, options)) = SECRET_OPTIONS.iter().find(|(name, _)| *name == program) {
            self.secret_options = options;
        }
        self.joins_password |= WITH_JOINED_PASSWORD.contains(&program);
        self.takes_token |= WITH_BARE_TOKEN.contains(&(self.program, program)) || program == "htpasswd";
        if let Some((known, _)) = WITH_BARE_TOKEN.iter().find(|(known, _)| *known == program) {
            self.program = known;
        }
        self.is_curl |= program == "curl";
        self.is_oracle |= ORACLE_CLIENTS.contains(&program);
    }

    /// Docker's `user:group` has the same form.
    fn password_in(&self, line: &str, pair: Range<usize>) -> Option<Range<usize>> {
        let Some((user, password)) = line[pair.clone()].split_once(':') else {
            // A token may be given as the user, with the colon and no password.
            return (self.is_curl && line[pair.end..].starts_with(':')).then_some(pair);
        };
        let is_secret = !password.starts_with(':') && (self.is_curl || is_password(password));
        is_secret.then_some(pair.start + user.len() + 1..pair.end)
    }
}

/// SQL's `IDENTIFIED BY 'password'`. A sentence has the same words without the quote.
fn is_identified_by(line: &str, by: &Range<usize>) -> bool {
    let before = &line[..by.start];
    (before.ends_with("IDENTIFIED ") || before.ends_with("identified ")) && line[by.end..].starts_with(" '")
}

/// Such as `-fsSu`.
fn is_bundle_with_user(word: &str) -> bool {
    word.strip_prefix('-').is_some_and(|flags| flags.ends_with('u') && flags.bytes().all(|b| b.is_ascii_alphabetic()))
}

/// Not a port, a path or a number.
fn is_password(value: &str) -> bool {
    is_random(value) && !value.contains(['/', ':']) && value.contains(|c: char| c.is_ascii_alphabetic())
}

fn next_argument(line: &str, word_end: usize) -> Range<usize> {
    let rest = &line[word_end..];
    let rest = rest.strip_prefix(['\'', '"']).unwrap_or(rest).trim_start_matches([',', ' ', '\t']);
    value_at(line, line.len() - rest.len(), &[]).span
}
