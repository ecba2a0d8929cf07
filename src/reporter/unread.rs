//! What was not read, in words that every format shares.

use super::label::{Fact, Label};
use crate::model::{Diagnosis, Unread};
use crate::support::text::{counted, flattened};

/// The name of the check, in the formats that name one.
pub const ID: &str = "unread";

pub fn sentence(unread: &Unread) -> String {
    flattened(&format!("{} was not read: {}", unread.input, unread.reason))
}

/// One for each of the first `most`, and one that counts the rest.
pub fn facts(diagnosis: &Diagnosis, most: usize) -> Vec<Fact> {
    let named = diagnosis.unread.iter().take(most);
    let mut facts: Vec<Fact> = named.map(|unread| Label::Unread.with(flattened(&unread.to_string()))).collect();
    let rest = diagnosis.unread.len() - facts.len();
    if rest > 0 {
        facts.push(Label::Unread.with(format!("{}, which the JSON report names", counted(rest, "more input"))));
    }
    facts
}
