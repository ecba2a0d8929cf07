//! A few lines of a log that show what a rule reads, with what must come of them.

use crate::model::Kind;

/// In place of a message: the finding's line, as it stands in the example.
pub const ITS_LINE: &str = "";

pub struct Example {
    pub log: &'static str,
    pub outcome: Outcome,
}

#[derive(Clone, Copy)]
#[cfg_attr(not(test), expect(dead_code))]
pub enum Outcome {
    /// The first finding, if the step that printed it fails. An empty place is none.
    Finding {
        kind: Kind,
        message: &'static str,
        place: &'static str,
    },
    /// It proves a failure, and is never the cause.
    Failure,
    Success,
    /// It proves nothing, and is never the cause.
    Nothing,
}

pub const fn gives(log: &'static str, kind: Kind, message: &'static str) -> Example {
    Example { log, outcome: Outcome::Finding { kind, message, place: "" } }
}

pub const fn fails(log: &'static str) -> Example {
    Example { log, outcome: Outcome::Failure }
}

pub const fn passes(log: &'static str) -> Example {
    Example { log, outcome: Outcome::Success }
}

pub const fn says_nothing(log: &'static str) -> Example {
    Example { log, outcome: Outcome::Nothing }
}

impl Example {
    /// The finding's place, as `file:line:column`.
    pub const fn at(self, place: &'static str) -> Self {
        let Outcome::Finding { kind, message, .. } = self.outcome else { panic!("only a finding has a place") };
        Self { log: self.log, outcome: Outcome::Finding { kind, message, place } }
    }
}
