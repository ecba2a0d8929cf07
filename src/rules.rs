//! A project's own rules, from a TOML file.

use crate::model::{Finding, Kind};
use anyhow::{Context, Result, anyhow};
use regex::Regex;
use serde::Deserialize;
use std::path::Path;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    #[serde(default)]
    ignore: Vec<Ignore>,
    #[serde(default)]
    cause: Vec<Cause>,
    #[serde(default)]
    known: Vec<Known>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Ignore {
    pattern: LinePattern,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cause {
    pattern: LinePattern,
    pub kind: Kind,
    pub hint: Option<String>,
    pub link: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Known {
    pattern: LinePattern,
    link: String,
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

impl Rules {
    pub fn load(path: &Path) -> Result<Self> {
        let text = crate::input::read_text(path).with_context(|| path.display().to_string())?;
        toml::from_str(&text).map_err(|error| {
            let line =
                1 + text.bytes().take(error.span().map_or(0, |span| span.start)).filter(|byte| *byte == b'\n').count();
            anyhow!("{}:{line}: {}", path.display(), error.message())
        })
    }

    pub fn adds_causes(&self) -> bool {
        !self.cause.is_empty()
    }

    pub fn ignores(&self, line: &str) -> bool {
        self.ignore.iter().any(|rule| rule.pattern.0.is_match(line))
    }

    pub fn cause_in(&self, line: &str) -> Option<&Cause> {
        self.cause.iter().find(|rule| rule.pattern.0.is_match(line))
    }

    pub fn known_issue(&self, finding: &Finding) -> Option<String> {
        let texts = || finding.evidence.iter().map(|line| line.text.trim()).chain([finding.message.as_str()]);
        self.known.iter().find(|rule| texts().any(|text| rule.pattern.0.is_match(text))).map(|rule| rule.link.clone())
    }
}
