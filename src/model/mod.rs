//! The diagnosis as plain data. The JSON output is these types, serialised.

mod cause;
mod commit;
mod evidence;
mod facts;
mod finding;
mod kind;
mod machine;
mod mistake;
mod rerun;
mod sameness;
mod unfinished;
mod unread;

pub use cause::*;
pub use commit::{Commit, ListedCommit};
pub use evidence::{Evidence, Salience};
pub use facts::*;
pub use finding::*;
pub use kind::Kind;
pub use machine::{Fault, Nature};
pub use mistake::cause_id;
pub use rerun::{Rerun, Sealed, Setting};
pub use sameness::{fingerprint, stable_text};
pub use unfinished::{Activity, Unfinished};
pub use unread::Unread;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

/// The number of the JSON's form. It changes only if a field is renamed or removed.
pub const SCHEMA: u32 = 2;

/// A report's `input` when the log came from standard input.
pub const STDIN_NAME: &str = "<stdin>";

/// The diagnosis of one or more logs.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Diagnosis {
    /// Fields may be added; none is renamed or removed within a schema number.
    pub schema: u32,
    pub reports: Vec<Report>,
    /// Over all findings of all reports. What needs someone first comes first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<Cause>,
    /// Inputs, parts or checks that were not read. While there is one, the whole has not passed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unread: Vec<Unread>,
    /// With `--history`.
    #[serde(skip)]
    pub timelines: Vec<Timeline>,
}

/// The diagnosis of one log.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    pub input: String,
    pub verdict: Verdict,
    #[serde(default, skip_serializing_if = "is_default")]
    pub build: Build,
    #[serde(default)]
    pub steps: Vec<Step>,
    /// Numbers of the steps that only repeat the steps inside them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outer_steps: Vec<u32>,
    #[serde(default)]
    pub failed_edges: Vec<FailedEdge>,
    /// The best explanation of the failure comes first.
    #[serde(default)]
    pub findings: Vec<Finding>,
    /// With `--why`: the best candidates that lost, the best first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passed_over: Vec<PassedOver>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gn_analyze: Option<GnAnalyze>,
    /// From the test runners' own summaries.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test_count: Option<TestCount>,
    /// Tests that failed, and then passed on a retry.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub recovered_tests: Vec<Test>,
    /// The build went on after an error as far as it could, as with `ninja -k0` or `make -k`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kept_going: bool,
    /// Each command saw only the files that its target declares, as under Bazel.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_sandboxed: bool,
    /// Test suites that the build chose not to run.
    #[serde(default)]
    pub skipped: Vec<String>,
    /// The build chose to run no suite at all.
    #[serde(default, skip_serializing_if = "is_default")]
    pub skipped_every_suite: bool,
    /// What had started and not ended where the log stops, the outermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unfinished: Vec<Unfinished>,
    /// Beside a guess, the next best line elsewhere. Without a finding, a full disk or memory that the build outlived.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub next_lead: Vec<Evidence>,
    /// Where the failed step or the log stops, if the log has not passed and its cause is not sure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub last_lines: Vec<Evidence>,
    /// What could not be read or was left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The file in which a command's output is kept. Line numbers count in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kept_log: Option<String>,
    /// The options that `run` found by itself, as they would be typed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub detected: Vec<String>,
    /// Of a `run` that passed: the compilers' warnings about lines that the change wrote.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub new_warnings: Vec<NewWarning>,
    #[serde(skip)]
    pub again: Again,
    /// It was read from JSON, so it has all that its log could tell.
    #[serde(skip)]
    pub is_stored: bool,
    /// The file that it was read from, in case its own name is another report's too.
    #[serde(skip)]
    pub stored_as: Option<String>,
    /// Of a baseline that passed: a key for each of its lines.
    #[serde(skip)]
    pub line_keys: HashSet<u64>,
    /// Part of the log could not be read to its end.
    #[serde(skip)]
    pub is_incomplete: bool,
    /// What belongs to this log and was not read. The list at the top has it too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unread: Vec<Unread>,
    /// Of the first report of a stored file: what that file lists as unread, and belongs to none of its logs.
    #[serde(skip)]
    pub unread_beside: Vec<Unread>,
}

/// How the reader gets more of a report, where the same command with another option would not do.
#[derive(Clone, Debug, Default)]
pub struct Again {
    /// `buildtriage last` gives it.
    pub is_last_run: bool,
    /// A whole command.
    pub apply_patch: Option<String>,
    /// Standard output holds the build's own output, so it cannot go to `git apply`.
    pub needs_patch_file: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct NewWarning {
    pub location: Location,
    pub message: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Failed,
    Passed,
    #[default]
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Build {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub builder: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worker: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<u64>,
    /// In the form of RFC 3339. Of a mail, when that was sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub started: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub projects: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change_url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
    /// The checkout had edits beyond that revision.
    #[serde(default, skip_serializing_if = "is_default")]
    pub has_local_edits: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// The files that the master lists for the build's changes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changed_files: Vec<String>,
    /// Those changes one by one, the oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<ListedCommit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// Of a pull request: the branch that it is to be merged into, or an empty name if that is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_branch: Option<String>,
    /// How the builder's previous build ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous: Option<Verdict>,
    /// The checkout on the machine that ran the build.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_root: Option<String>,
    /// The command that configured the build.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub configure: Option<String>,
    /// Under `run`: the system, and the build folder's compilers, flags and sanitizers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub settings: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    /// The CI system's own number, or else the position in the log.
    pub number: u32,
    pub name: String,
    pub status: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log_line: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct TestCount {
    pub failed: u32,
    /// The tests that ran, so not those that were skipped.
    pub total: u32,
}

/// A command that the build tool reports as failed.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct FailedEdge {
    pub outputs: Vec<String>,
    /// The CMake or Meson target, or the gn label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// The log lost part of the command, so nothing follows from what it lacks.
    #[serde(default, skip_serializing_if = "is_default")]
    pub command_is_partial: bool,
    pub log_line: u64,
    #[serde(skip)]
    pub rerun: Option<Rerun>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GnAnalyze {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    /// No changed file reaches a target.
    #[serde(default, skip_serializing_if = "is_default")]
    pub affects_nothing: bool,
    #[serde(default)]
    pub compile_targets: Vec<String>,
    #[serde(default)]
    pub test_targets: Vec<String>,
    #[serde(default)]
    pub files: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub invalid_targets: Vec<String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Diagnosis {
    pub fn new(reports: Vec<Report>, causes: Vec<Cause>, timelines: Vec<Timeline>) -> Self {
        let unread = reports.iter().flat_map(|report| report.unread.iter().cloned()).collect();
        Self { schema: SCHEMA, reports, causes, unread: Vec::new(), timelines }.with_unread(unread)
    }

    /// Each is listed once, however many reports name it.
    pub fn with_unread(mut self, more: Vec<Unread>) -> Self {
        let mut listed: HashSet<Unread> = self.unread.iter().cloned().collect();
        self.unread.extend(more.into_iter().filter(|unread| listed.insert(unread.clone())));
        self
    }

    /// The finding that stands for a cause.
    pub fn example_of(&self, cause: &Cause) -> Option<(&Report, &Finding)> {
        let Sighting { report, finding } = *cause.sightings.first()?;
        Some((&self.reports[report], &self.reports[report].findings[finding]))
    }

    pub fn shows_failure(&self) -> bool {
        self.reports.iter().any(|report| report.verdict == Verdict::Failed)
    }
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Self::Failed => "failed",
            Self::Passed => "passed",
            Self::Unknown => "unknown",
        }
    }
}

impl Build {
    /// These facts, and those of `other` where there is none.
    pub fn or(self, other: Self) -> Self {
        Self {
            builder: self.builder.or(other.builder),
            worker: self.worker.or(other.worker),
            url: self.url.or(other.url),
            number: self.number.or(other.number),
            started: self.started.or(other.started),
            projects: if self.projects.is_empty() { other.projects } else { self.projects },
            change_url: self.change_url.or(other.change_url),
            revision: self.revision.or(other.revision),
            has_local_edits: self.has_local_edits || other.has_local_edits,
            subject: self.subject.or(other.subject),
            changed_files: if self.changed_files.is_empty() { other.changed_files } else { self.changed_files },
            changes: if self.changes.is_empty() { other.changes } else { self.changes },
            branch: self.branch.or(other.branch),
            base_branch: self.base_branch.or(other.base_branch),
            previous: self.previous.or(other.previous),
            source_root: self.source_root.or(other.source_root),
            configure: self.configure.or(other.configure),
            settings: if self.settings.is_empty() { other.settings } else { self.settings },
        }
    }
}

impl Report {
    /// A pass that proves little, because every suite or every test was skipped.
    pub fn tested_nothing(&self) -> bool {
        if let Some(count) = self.test_count {
            return self.verdict == Verdict::Passed && count.total == 0;
        }
        self.verdict == Verdict::Passed && self.skipped_every_suite
    }

    /// The first failed edge that shows `finding`.
    pub fn edge_of(&self, finding: &Finding) -> Option<&FailedEdge> {
        let output = finding.outputs.first()?;
        self.failed_edges.iter().find(|edge| edge.outputs.first() == Some(output))
    }
}
