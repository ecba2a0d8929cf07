//! What "the same failure" means: the one place that says which differences between two findings count.
//!
//! Everything builds on the [`fingerprint`], which holds across machines:
//!
//! - In one log, [`Finding::repeat_key`] adds the place, since one message at two lines is two mistakes.
//! - Against a baseline, [`Finding::baseline_keys`] lets each symbol and test match on its own.
//!
//! A [`super::cause_id`] is wider: it is equal for all the findings that one mistake gives, whatever their fingerprints.

use super::commit::SHORTEST_HASH;
use super::{Confidence, Finding, GenericReason, Kind, Symbol};
use crate::support::cxx_name::linker_neutral_name;
use crate::support::text::{file_name, normal_path, split_digits, stem};

/// GCC's temporary files are named `cc` and six random characters.
const GCC_TEMPORARY_LENGTH: usize = 8;
/// Any failure can end in a line such as "Error: failed".
pub(super) const FEWEST_SPECIFIC_WORDS: usize = 5;

/// A failure's identity, without what differs between two runs of the same broken build.
///
/// Users store fingerprints, so a change here or in [`stable_text`] costs them an upgrade step. A test pins some values.
pub fn fingerprint(finding: &Finding) -> String {
    let mut facts: Vec<String> = finding.symbols.iter().map(|symbol| symbol.name.replace(' ', "")).collect();
    if let Some(header) = &finding.header {
        facts.push(header.replace('\\', "/"));
    } else if facts.is_empty() {
        let after_name =
            finding.tests.first().and_then(|test| finding.message.strip_prefix(&test.name)?.strip_prefix(": "));
        facts.push(stable_text(after_name.unwrap_or(&finding.message), finding.kind));
    }
    for test in &finding.tests {
        if !test.is_shard {
            facts.push(test.name.clone());
        }
    }
    facts.sort();
    let is_in_source = matches!(
        finding.kind,
        Kind::CompileError | Kind::MissingHeader | Kind::ConfigureError | Kind::CommandError | Kind::LintError
    );
    if is_in_source && let Some(place) = &finding.location {
        facts.push(file_name(&place.file).to_owned());
    }
    hash(finding.kind, &facts)
}

pub(super) fn hash(kind: Kind, facts: &[String]) -> String {
    let identity = format!("{}\n{}", kind.id(), facts.join("\n"));
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(identity.as_bytes()))
}

impl Finding {
    /// The message without the names of the tests that it starts with.
    pub fn reason(&self) -> &str {
        let mut reason = self.message.as_str();
        for test in &self.tests {
            if let Some(rest) = reason.strip_prefix(&test.name).filter(|rest| rest.starts_with([':', ' '])) {
                reason = rest.trim_start_matches([':', ' ']);
            }
        }
        reason
    }

    /// Equal for findings of one log that repeat one another. Unlike the fingerprint, it tells places apart.
    pub fn repeat_key(&self) -> String {
        // A full disk fails every command in its own words.
        if self.kind == Kind::OutOfDisk {
            return String::new();
        }
        let fingerprint = fingerprint(self);
        match &self.location {
            // A symbol is the same wherever it is used.
            Some(place) if self.symbols.is_empty() => {
                format!("{fingerprint} {} {:?}", normal_path(&place.file).trim_start_matches("../"), place.line)
            }
            _ => fingerprint,
        }
    }

    /// What a baseline must have, all of it, for this failure to be old: a key for each symbol and each test.
    pub fn baseline_keys(&self) -> Vec<String> {
        let kind = self.kind.id();
        let mut keys = Vec::new();
        for symbol in &self.symbols {
            keys.push(format!("{kind} {}", symbol.name.replace(' ', "")));
        }
        for test in &self.tests {
            if !test.is_shard {
                keys.push(format!("{kind} {}", test.name));
            }
        }
        if keys.is_empty() {
            keys.push(self.fingerprint.clone());
        }
        keys
    }

    /// Whether it failed for the same reason both times. `None` if a log does not say enough to tell.
    pub fn has_reason_of(&self, other: &Self) -> Option<bool> {
        if self.tests.is_empty() && !matches!(self.kind, Kind::TestFailure | Kind::CommandError) {
            return Some(true);
        }
        let (reason, other_reason) = (self.reason(), other.reason());
        let is_same_text = stable_text(reason, self.kind) == stable_text(other_reason, other.kind);
        let is_bare =
            |finding: &Self| finding.location.is_none() && finding.facts.generic_reason == Some(GenericReason::Vague);
        if is_bare(self) || is_bare(other) {
            // A crash is another ending than a plain failure.
            return if is_bare(self) && is_bare(other) && !is_same_text { Some(false) } else { None };
        }
        let file = |finding: &Self| finding.location.as_ref().map(|place| file_name(&place.file).to_owned());
        if !is_same_text || !agree(file(self), file(other)) {
            return Some(false);
        }
        // Such a heading fits any check, so the lines below it decide.
        let is_heading = self.facts.generic_reason.is_some();
        let known = other.details();
        let has_same_details = !is_heading || self.details().iter().all(|line| known.contains(line));
        if has_same_details && values(reason) == values(other_reason) { Some(true) } else { None }
    }

    /// Each line of the evidence with its values. A line that names the test is the runner's, and has only counters.
    fn details(&self) -> Vec<(String, Vec<&str>)> {
        let lines = self.key_lines().map(|line| line.text.as_str());
        let is_status = |line: &str| self.tests.iter().any(|test| line.contains(&test.name));
        lines
            .map(|line| (stable_text(line, self.kind), if is_status(line) { Vec::new() } else { values(line) }))
            .collect()
    }

    /// Whether it says enough for an equal finding in another log to be the same failure.
    pub fn is_specific(&self) -> bool {
        self.confidence == Confidence::High
            || self.location.is_some()
            || self.message.split(' ').count() >= FEWEST_SPECIFIC_WORDS
    }

    /// The fingerprint leaves out the folder and the quoted source, which can still tell two errors apart.
    pub fn is_at_same_place(&self, other: &Self) -> bool {
        if !self.symbols.is_empty() || !self.tests.is_empty() {
            return true;
        }
        agree(self.folder(), other.folder())
            && agree(self.facts.quoted_source.clone(), other.facts.quoted_source.clone())
    }

    /// Whether it differs from a finding of another run in nothing but its line.
    pub fn may_be_moved(&self, other: &Self) -> bool {
        let line = |finding: &Self| finding.location.as_ref()?.line;
        self.fingerprint == other.fingerprint && line(self) != line(other) && self.is_at_same_place(other)
    }

    /// Whether another run, perhaps of other sources, shows this failure as `other`.
    pub fn recurs_as(&self, other: &Self) -> bool {
        if !self.tests.is_empty() {
            return self.is_of_same_test(other) && self.has_reason_of(other) != Some(false);
        }
        match self.symbols.first() {
            Some(symbol) => self.kind == other.kind && other.has_symbol(symbol),
            None => self.cause_id == other.cause_id || self.may_be_moved(other),
        }
    }

    pub fn is_of_same_test(&self, other: &Self) -> bool {
        let Some(test) = self.tests.iter().find(|test| !test.is_shard).or(self.tests.first()) else { return false };
        other.tests.iter().any(|own| own.name == test.name || own.is_shard && test.is_shard)
    }

    pub fn has_symbol(&self, symbol: &Symbol) -> bool {
        self.symbols.iter().any(|own| linker_neutral_name(&own.name) == linker_neutral_name(&symbol.name))
    }

    /// A later error in the same file is most often an effect of the first. Tests fail on their own.
    pub fn may_follow_from(&self, first: &Self) -> bool {
        let (Some(place), Some(first_place)) = (&self.location, &first.location) else { return false };
        self.tests.is_empty() && first.tests.is_empty() && place.file == first_place.file
    }

    /// The name of the folder that holds the file.
    pub(super) fn folder(&self) -> Option<String> {
        let path = normal_path(&self.location.as_ref()?.file);
        let name = path.rsplit('/').nth(1)?;
        if name == ".." { None } else { Some(name.to_owned()) }
    }
}

/// The numbers that a check compares. Lines, times, addresses and process ids differ from run to run.
fn values(text: &str) -> Vec<&str> {
    let is_place = |word: &str| word.contains(['/', '\\', '.', '#']) || word.starts_with("==") || word.ends_with(':');
    let words = text.split_whitespace().filter(|word| !is_place(word.trim_end_matches('.')));
    let tokens = words.flat_map(|word| word.split(|c: char| !c.is_alphanumeric() && c != '_'));
    tokens.filter(|token| split_digits(token).is_some_and(|(_, rest)| rest.is_empty())).collect()
}

/// What is unknown agrees with anything.
fn agree(first: Option<String>, second: Option<String>) -> bool {
    first.is_none() || second.is_none() || first == second
}

/// A message without folders, quoting style and white space, and without times, counters and addresses.
pub fn stable_text(message: &str, kind: Kind) -> String {
    let mut stable = String::new();
    for word in message.split_whitespace() {
        let is_path = word.contains(['/', '\\']) && word.contains(char::is_alphanumeric);
        let word = if is_path { file_name(word) } else { word };
        if is_path && is_temporary(word) {
            continue;
        }
        // The numbers in a compiler's message come from the source.
        let keeps_numbers = kind == Kind::CompileError && !is_path && !word.starts_with("0x");
        for token in word.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_') {
            let name = token.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_');
            let is_hash = name.len() >= SHORTEST_HASH && name.bytes().all(|byte| byte.is_ascii_hexdigit());
            if keeps_numbers || split_digits(name).is_none() && !is_hash {
                stable.push_str(name);
            }
            let is_noise = |c: &char| "'\"`‘’“”".contains(*c) || !keeps_numbers && ".,:-".contains(*c);
            stable.extend(token[name.len()..].chars().filter(|c| !is_noise(c)));
        }
    }
    stable
}

fn is_temporary(file: &str) -> bool {
    let stem = stem(file);
    stem.starts_with("tmp") || stem.starts_with("cc") && stem.len() == GCC_TEMPORARY_LENGTH
}

#[cfg(test)]
mod tests {
    fn of(log: &str) -> String {
        let log = format!("{log}\nprogram finished with exit code 1");
        let json = crate::diagnose("log", log.as_bytes()).unwrap();
        json["reports"][0]["findings"][0]["fingerprint"].as_str().unwrap().to_owned()
    }

    #[test]
    fn survives_another_worker() {
        assert_eq!(of("/w1/src/a.c:3:1: error: ‘n’ undeclared"), of(r"C:\w2\src\a.c:90:7: error: 'n' undeclared"));
        assert_eq!(
            of("curl: (7) Failed to connect to 10.0.0.1 port 80 after 12 ms"),
            of("curl: (7) Failed to connect to 10.0.0.25 port 8080 after 3005 ms")
        );
        assert_eq!(
            of("cp: error writing '/tmp/ccAb12Cd.s': No space left on device"),
            of("cp: error writing '/t/ccZz99Yy.s': No space left on device")
        );
    }

    #[test]
    fn tells_failures_apart() {
        assert_ne!(of("a.c:3:1: error: 'n1' undeclared"), of("a.c:3:1: error: 'n2' undeclared"));
        assert_ne!(of("a.c:3:1: error: expected ';'"), of("a.c:3:1: error: expected ')'"));
        assert_ne!(of("a.c:3:1: error: expected ';'"), of("b.c:3:1: error: expected ';'"));
        assert_ne!(of("FAIL: S :: t/1.ll (1 of 2)"), of("FAIL: S :: t/2.ll (1 of 2)"));
    }

    #[test]
    fn is_pinned_across_releases() {
        assert_eq!(of("a.c:3:1: error: 'n' undeclared"), "912825218869fc28");
        assert_eq!(of("ld.lld: error: undefined symbol: f(int)"), "1db728076d6cdcf0");
        assert_eq!(of("FAIL: S :: t/a.ll (1 of 2)"), "927265cb8d4aeab6");
    }
}
