//! What was not read. While there is any, nothing proves a pass.

use super::{Report, Verdict};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;

/// An input, a part of one or a check that was not read.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Unread {
    /// Its name, or its link.
    pub input: String,
    pub reason: String,
}

impl fmt::Display for Unread {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.input, self.reason)
    }
}

impl Report {
    /// Lists a log that breaks off as unread, and takes back a pass of which a part is unread.
    pub fn account_for_unread(&mut self) {
        if self.is_incomplete && self.unread.is_empty() {
            let reason = "it could not be read to its end".to_owned();
            self.unread.push(Unread { input: self.input.clone(), reason });
        }
        if self.verdict == Verdict::Passed && !self.unread.is_empty() {
            self.verdict = Verdict::Unknown;
        }
    }
}
