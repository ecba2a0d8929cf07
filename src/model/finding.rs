//! One cause of a failure, and the facts that belong to it.

use super::{Commit, Evidence, FindingFacts, Kind, Onset, Rerun, Test, is_default};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;

/// In a hint, what stands between a command's purpose and the command.
pub const COMMAND_FOLLOWS: &str = ", run\n";

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub kind: Kind,
    pub message: String,
    /// The line that states the cause, from 1, in the input as given.
    pub log_line: u64,
    /// Set where the text has no lines in the input, as in a base64 attachment: line numbers count within this part.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log_part: Option<String>,
    pub confidence: Confidence,
    /// The name of the rule that read the line.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub rule: String,
    /// Why it stands where it does: short phrases, each with its weight.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub why: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// The place in the project's code that instantiated the template or used the macro.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Location>,
    /// Where the checkout uses an undefined symbol, if the log gives no line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<Location>,
    /// The `#include` lines that lead to the location, outermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub include_chain: Vec<Location>,
    /// The header or module that was not found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header: Option<String>,
    /// Set only where a tool has reported a fault of the machine in the thing that failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<super::Fault>,
    /// What the tools have read from the message and the evidence.
    #[serde(default, skip_serializing_if = "is_default")]
    pub facts: FindingFacts,
    #[serde(default)]
    pub symbols: Vec<Symbol>,
    #[serde(default)]
    pub tests: Vec<Test>,
    #[serde(default)]
    pub targets: Vec<String>,
    /// The first output of each failed edge that shows this finding.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<String>,
    /// Numbers of the steps that show this finding.
    #[serde(default)]
    pub steps: Vec<u32>,
    /// The passage: the block that the tool printed, or the output of the test or command that failed.
    #[serde(default)]
    pub evidence: Vec<Evidence>,
    /// With `--context`: the finding's own line and those on either side of it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub context: Vec<Evidence>,
    /// After its first line a hint may hold lines to be taken as they stand, such as an edit.
    #[serde(default)]
    pub hints: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reproduce: Option<String>,
    /// What `reproduce` is made from.
    #[serde(skip)]
    pub rerun: Option<Rerun>,
    /// Only what has been checked against the tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
    /// The same for the same failure on any machine.
    pub fingerprint: String,
    /// Equal for the findings of one mistake, across files, tests, logs and compilers. A later release may group better, and so change it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub cause_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<ChangeLink>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reruns: Option<Reruns>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Novelty>,
    /// Where the baseline shows the same failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline_match: Option<String>,
    /// Of a link's job whose earlier runs fail in this way too: where it began.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<Onset>,
    /// The link that a rules file gives for this failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known_issue: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Fix {
    /// For `git apply` in `--source`. Findings that edit one file have the same diff of it, with all their edits.
    pub patch: String,
    /// `bisect` has applied it, and the command passed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub verified: bool,
}

/// How often `bisect` saw a failure on one revision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Reruns {
    pub failed: u32,
    pub of: u32,
}

/// A line that could have been the cause, and lost.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PassedOver {
    pub log_line: u64,
    pub message: String,
    /// The name of the rule that read the line.
    pub rule: String,
    /// What spoke for and against it: short phrases, each with its weight.
    pub why: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    #[default]
    High,
    Low,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Location {
    pub file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Symbol {
    /// Demangled.
    pub name: String,
    /// As the linker printed it.
    pub raw: String,
    /// Each use, as `file` or `file, function`.
    #[serde(default)]
    pub referenced_from: Vec<String>,
    /// Libraries, objects or sources that define it.
    #[serde(default)]
    pub defined_in: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ChangeLink {
    pub relation: Relation,
    pub reason: String,
    /// The commit that the reason speaks of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<Commit>,
    /// Where no one commit stands out: those that have a link, each with its own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suspects: Vec<super::Suspect>,
    /// `bisect` has shown the relation by running the build.
    #[serde(default, skip_serializing_if = "is_default")]
    pub proven: bool,
    /// There is a link, but one that a flaky or an older failure would have too.
    #[serde(skip)]
    pub is_lead: bool,
}

impl ChangeLink {
    pub fn new(relation: Relation, reason: impl Into<String>) -> Self {
        Self { relation, reason: reason.into(), commit: None, suspects: Vec::new(), proven: false, is_lead: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Relation {
    Related,
    Unrelated,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Novelty {
    New,
    Existing,
}

impl Finding {
    /// An earlier run has it too, so that this run's own change did not bring it.
    pub fn began_earlier(&mut self, onset: Onset) {
        // A test can fail for a new reason in the same words, which only a baseline tells.
        if self.tests.is_empty()
            && self.is_specific()
            && let Some(link) = &mut self.change
        {
            let reason = format!("it has failed since {}", onset.first_bad_name.as_deref().unwrap_or("an earlier run"));
            let commit = super::Suspect::prime(&onset.suspects).map(|suspect| suspect.commit.clone());
            *link = ChangeLink { commit, ..ChangeLink::new(Relation::Unrelated, reason) };
        }
        self.since = Some(onset);
    }
}

impl Location {
    /// From the digits that a tool printed; an empty or zero number is unknown.
    pub fn new(file: &str, line: &str, column: &str) -> Self {
        let number = |digits: &str| digits.parse().ok().filter(|number| *number > 0);
        Self { file: file.to_owned(), line: number(line), column: number(column) }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.file)?;
        let Some(line) = self.line else { return Ok(()) };
        write!(out, ":{line}")?;
        if let Some(column) = self.column {
            write!(out, ":{column}")?;
        }
        Ok(())
    }
}

impl Symbol {
    /// Records a use once. One without a file says nothing, and is dropped.
    pub fn add_use(&mut self, file: &str, function: &str) {
        let place = if function.is_empty() { file.to_owned() } else { format!("{file}, {function}") };
        if !file.is_empty() && !self.referenced_from.contains(&place) {
            self.referenced_from.push(place);
        }
    }

    /// Each use as a file and a function, which may be empty.
    pub fn uses(&self) -> impl Iterator<Item = (&str, &str)> {
        self.referenced_from.iter().map(|place| place.split_once(", ").unwrap_or((place, "")))
    }
}
