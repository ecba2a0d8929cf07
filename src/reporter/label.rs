//! A labelled line, which is how the formats for people say most things.

use super::inert;
use crate::support::text::starts_with_any;
use std::fmt;

const MOST_URL_BYTES: usize = 600;

pub struct Fact {
    pub label: Label,
    /// Lines after the first are to be taken as they stand.
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Label {
    // Of a finding.
    At,
    From,
    Included,
    UsedIn,
    DefinedIn,
    Also,
    SameCause,
    Target,
    Targets,
    Known,
    Baseline,
    Since,
    Suspect,
    Suspects,
    YourChange,
    Hint,
    Fix,
    Apply,
    Reproduce,
    Command,
    Log,
    More,
    SeenIn,
    CauseId,
    Rule,
    Why,
    // Of a report.
    Tests,
    ByReason,
    ByFolder,
    ByCheck,
    Flaky,
    Unfinished,
    Configure,
    Build,
    Previous,
    Change,
    GnAnalyze,
    Skipped,
    Failed,
    Warning,
    NewWarnings,
    Using,
    // Of a batch.
    NoCause,
    Unknown,
    Untested,
    Unread,
}

impl Label {
    pub fn with(self, text: impl Into<String>) -> Fact {
        Fact { label: self, text: text.into() }
    }

    /// Adds a fact, unless there is nothing to say.
    pub fn add_to(self, facts: &mut Vec<Fact>, text: impl Into<String>) {
        let fact = self.with(text);
        if !fact.text.is_empty() {
            facts.push(fact);
        }
    }

    /// Each line of its text is a row of a list.
    pub fn has_rows(self) -> bool {
        matches!(self, Self::ByReason | Self::ByCheck | Self::Suspects | Self::NewWarnings)
    }

    fn words(self) -> &'static str {
        match self {
            Self::At => "at",
            Self::From => "from",
            Self::Included => "included",
            Self::UsedIn => "used in",
            Self::DefinedIn => "defined in",
            Self::Also => "also",
            Self::SameCause => "same cause",
            Self::Target => "target",
            Self::Targets => "targets",
            Self::Known => "known",
            Self::Baseline => "baseline",
            Self::Since => "since",
            Self::Suspect => "suspect",
            Self::Suspects => "suspects",
            Self::CauseId => "cause id",
            Self::YourChange => "your change",
            Self::Hint => "hint",
            Self::Fix => "fix",
            Self::Apply => "apply",
            Self::More => "more",
            Self::NewWarnings => "warnings",
            Self::Using => "using",
            Self::Reproduce => "reproduce",
            Self::Command => "command",
            Self::Log => "log",
            Self::SeenIn => "seen in",
            Self::Rule => "rule",
            Self::Why => "why",
            Self::Tests => "tests",
            Self::ByReason => "by reason",
            Self::ByFolder => "by folder",
            Self::ByCheck => "by check",
            Self::Flaky => "flaky",
            Self::Unfinished => "never ended",
            Self::Configure => "configure",
            Self::Build => "build",
            Self::Previous => "previous",
            Self::Change => "change",
            Self::GnAnalyze => "gn analyze",
            Self::Skipped => "skipped",
            Self::Failed => "failed",
            Self::Warning => "warning",
            Self::NoCause => "no cause",
            Self::Unknown => "unknown",
            Self::Untested => "untested",
            Self::Unread => "unread",
        }
    }
}

impl Fact {
    /// Its text, if that can be a link as it stands, with nothing that would end the link early.
    pub fn link(&self) -> Option<String> {
        let is_link = matches!(self.label, Label::Build | Label::Change | Label::Known)
            && starts_with_any(&self.text, &["https://", "http://"])
            && self.text.len() < MOST_URL_BYTES
            && self.text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b":/#._-?=%&~+".contains(&byte));
        is_link.then(|| inert(&self.text))
    }
}

impl fmt::Display for Label {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.words())
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.label, self.text)
    }
}
