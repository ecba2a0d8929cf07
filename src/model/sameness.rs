//! What "the same failure" means: the one place that says which differences between two findings count.

use super::{Finding, Kind, Test};
use crate::text::{file_name, normal_path, split_digits, stem};

/// A failure's identity, without what differs between two runs of the same broken build.
///
/// Users store fingerprints, so no change may alter a result, here or in [`stable_text`]. A test pins some values.
pub fn fingerprint(finding: &Finding) -> String {
    let mut facts: Vec<String> = finding.symbols.iter().map(|symbol| symbol.name.replace(' ', "")).collect();
    if let Some(header) = &finding.header {
        facts.push(header.replace('\\', "/"));
    } else if facts.is_empty() {
        facts.push(stable_text(&finding.message, finding.kind));
    }
    facts.extend(finding.tests.iter().filter(|test| !test.is_shard()).map(|test| test.name.clone()));
    facts.sort();
    let is_in_source =
        matches!(finding.kind, Kind::CompileError | Kind::MissingHeader | Kind::ConfigureError | Kind::CommandError);
    facts.extend(finding.location.iter().filter(|_| is_in_source).map(|place| file_name(&place.file).to_owned()));
    let identity = format!("{}\n{}", finding.kind.id(), facts.join("\n"));
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(identity.as_bytes()))
}

impl Finding {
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
}

impl Test {
    /// lit's `binary/index/count`, which changes with the number of tests.
    pub fn is_shard(&self) -> bool {
        self.name.rsplit('/').take(2).all(|part| part.parse::<u32>().is_ok()) && self.name.contains(" :: ")
    }
}

/// A message without folders, quoting style and white space, and without times, counters and addresses.
pub fn stable_text(message: &str, kind: Kind) -> String {
    let mut stable = String::new();
    for word in message.split_whitespace() {
        let is_path = word.contains(['/', '\\']) && word.contains(char::is_alphanumeric);
        let word = if is_path { file_name(word) } else { word };
        let is_temporary =
            is_path && (stem(word).starts_with("tmp") || stem(word).starts_with("cc") && stem(word).len() == 8);
        // The numbers in a compiler's message come from the source.
        let keeps_numbers = kind == Kind::CompileError && !is_path && !word.starts_with("0x");
        for token in word.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').filter(|_| !is_temporary) {
            let name = token.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_');
            let is_hash = name.len() >= 7 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
            if keeps_numbers || split_digits(name).is_none() && !is_hash {
                stable.push_str(name);
            }
            let is_noise = |c: &char| "'\"`‘’“”".contains(*c) || !keeps_numbers && ".,:-".contains(*c);
            stable.extend(token[name.len()..].chars().filter(|c| !is_noise(c)));
        }
    }
    stable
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
