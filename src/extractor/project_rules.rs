//! A project's own rules, from a TOML file.

use crate::model::{Finding, Kind};
use anyhow::{Context, Result, anyhow};
use regex::Regex;
use regex_syntax::hir::literal::Extractor;
use regex_syntax::hir::{Hir, HirKind};
use serde::Deserialize;
use std::path::{Path, PathBuf};

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProjectRules {
    #[serde(default)]
    ignore: Vec<Ignore>,
    #[serde(default)]
    cause: Vec<CauseRule>,
    #[serde(default)]
    known: Vec<Known>,
    #[serde(default)]
    pub defaults: WrittenDefaults,
}

/// For the options of the same names. Only those of the checkout's own file are used.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct WrittenDefaults {
    pub source: Option<PathBuf>,
    pub build_dir: Option<PathBuf>,
    pub since: Option<String>,
    pub lines: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Ignore {
    pattern: LinePattern,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CauseRule {
    pattern: LinePattern,
    pub kind: Kind,
    pub hint: Option<String>,
    pub link: Option<String>,
}

#[derive(Deserialize)]
#[serde(try_from = "WrittenKnown")]
struct Known(WrittenKnown);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenKnown {
    pattern: Option<LinePattern>,
    cause_id: Option<String>,
    link: String,
}

impl TryFrom<WrittenKnown> for Known {
    type Error = &'static str;

    fn try_from(written: WrittenKnown) -> Result<Self, Self::Error> {
        match (&written.pattern, &written.cause_id) {
            (None, None) => Err("missing field `pattern` or `cause_id`"),
            _ => Ok(Self(written)),
        }
    }
}

/// Compiled while the file is read, so that a mistake has a position.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct LinePattern(Regex);

impl TryFrom<String> for LinePattern {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        let regex = Regex::new(&source).map_err(|error| {
            format!("bad pattern: {}", error.to_string().lines().last().unwrap_or("").trim_start_matches("error: "))
        })?;
        if regex.is_match("") { Err("this pattern matches every line".into()) } else { Ok(Self(regex)) }
    }
}

impl ProjectRules {
    pub fn load(path: &Path) -> Result<Self> {
        let text = crate::input::read_text(path).with_context(|| path.display().to_string())?;
        toml::from_str(&text).map_err(|error| {
            let line =
                1 + text.bytes().take(error.span().map_or(0, |span| span.start)).filter(|byte| *byte == b'\n').count();
            anyhow!("{}:{line}: {}", path.display(), error.message())
        })
    }

    /// For each `[[cause]]`, strings of which every match holds one, if there are any of `shortest` bytes or more.
    pub fn literals_of_causes(&self, shortest: usize) -> impl Iterator<Item = Option<Vec<Vec<u8>>>> {
        self.cause.iter().map(move |rule| {
            let syntax = regex_syntax::parse(rule.pattern.0.as_str()).ok()?;
            required_literals(&syntax, shortest)
        })
    }

    pub fn has_ignores(&self) -> bool {
        !self.ignore.is_empty()
    }

    pub fn ignores(&self, line: &str) -> bool {
        self.ignore.iter().any(|rule| rule.pattern.0.is_match(line))
    }

    pub fn cause_in(&self, line: &str) -> Option<&CauseRule> {
        self.cause.iter().find(|rule| rule.pattern.0.is_match(line))
    }

    pub fn known_issue(&self, finding: &Finding) -> Option<String> {
        let texts = || finding.key_lines().map(|line| line.text.trim()).chain([finding.message.as_str()]);
        let names_it = |rule: &&WrittenKnown| {
            rule.cause_id.as_ref().is_some_and(|id| *id == finding.cause_id)
                || rule.pattern.as_ref().is_some_and(|pattern| texts().any(|text| pattern.0.is_match(text)))
        };
        self.known.iter().map(|rule| &rule.0).find(names_it).map(|rule| rule.link.clone())
    }
}

/// A match of a sequence holds a match of each of its tails, so the first tail with long enough prefixes will do.
fn required_literals(syntax: &Hir, shortest: usize) -> Option<Vec<Vec<u8>>> {
    let parts = match syntax.kind() {
        HirKind::Concat(parts) => parts.as_slice(),
        _ => std::slice::from_ref(syntax),
    };
    for start in 0..parts.len() {
        let prefixes = Extractor::new().extract(&Hir::concat(parts[start..].to_vec()));
        if prefixes.min_literal_len().is_some_and(|length| length >= shortest) {
            return Some(prefixes.literals()?.iter().map(|literal| literal.as_bytes().to_vec()).collect());
        }
    }
    None
}

#[cfg(test)]
mod tests {
    fn literals(pattern: &str) -> Option<Vec<String>> {
        let found = super::required_literals(&regex_syntax::parse(pattern).unwrap(), 5)?;
        Some(found.into_iter().map(|bytes| String::from_utf8(bytes).unwrap()).collect())
    }

    #[test]
    fn a_literal_is_one_that_every_match_holds() {
        assert_eq!(literals(r"^licen[cs]e expired").unwrap(), ["licence expired", "license expired"]);
        assert_eq!(literals(r"^\w+ is on fire").unwrap(), [" is on fire"]);
        assert_eq!(literals(r"on fire|E\d"), None);
    }
}
