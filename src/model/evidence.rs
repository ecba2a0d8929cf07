//! The lines of the log that a finding keeps: its passage.

use super::{Finding, is_default};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A line of the log, without colour and without the prefixes that a CI system or a mail adds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    pub log_line: u64,
    pub text: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub salience: Salience,
    /// The log has lines between this one and the one before it that are not kept. Blank lines do not count.
    #[serde(default, skip_serializing_if = "is_default")]
    pub follows_gap: bool,
}

/// How much a line of a passage matters, from the most to the least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Salience {
    /// The tool's rule chose it.
    #[default]
    Key,
    /// It says what went wrong, or where.
    Telling,
    Plain,
    /// A ruler, a long command, a frame of someone else's code, or a repeat.
    Noise,
}

impl Evidence {
    pub fn new(log_line: u64, text: impl Into<String>) -> Self {
        Self { log_line, text: text.into(), ..Self::default() }
    }
}

impl Finding {
    /// The lines that state the failure, without the rest of their passage.
    pub fn key_lines(&self) -> impl Iterator<Item = &Evidence> + Clone {
        self.evidence.iter().filter(|line| line.salience == Salience::Key)
    }
}
