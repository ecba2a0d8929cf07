//! The lines of the log that a finding keeps: its passage.

use super::{Finding, is_default};
use crate::support::limits::{PASSAGE_BYTES, PASSAGE_LINES};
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

    /// Leaves out the lines that matter least, and of those the farthest from the finding's own.
    pub fn keep_passage_within_limits(&mut self) {
        let lines = &mut self.evidence;
        let mut bytes: usize = lines.iter().map(|line| line.text.len()).sum();
        while lines.len() > PASSAGE_LINES || bytes > PASSAGE_BYTES {
            let spare = lines.iter().enumerate().filter(|(_, line)| line.salience != Salience::Key);
            let least = spare.max_by_key(|(_, line)| (line.salience, line.log_line.abs_diff(self.log_line)));
            let Some((index, _)) = least else { break };
            bytes -= lines.remove(index).text.len();
            if let Some(next) = lines.get_mut(index) {
                next.follows_gap = index > 0;
            }
        }
    }
}
