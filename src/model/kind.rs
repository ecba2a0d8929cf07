//! The classes of failure.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    CompileError,
    MissingHeader,
    CompilerCrash,
    UndefinedSymbol,
    DuplicateSymbol,
    MissingLibrary,
    LinkError,
    ConfigureError,
    BuildGraphError,
    #[default]
    CommandError,
    LintError,
    TestFailure,
    OutOfMemory,
    OutOfDisk,
    Timeout,
    Network,
    WorkerLost,
}

impl Kind {
    /// The name in JSON, rules files and fingerprints.
    pub fn id(self) -> &'static str {
        self.names().0
    }

    /// The name shown to people.
    pub fn label(self) -> &'static str {
        self.names().1
    }

    /// The machine ran out of something.
    pub fn is_exhaustion(self) -> bool {
        matches!(self, Self::OutOfMemory | Self::OutOfDisk)
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::CompileError => ("compile-error", "compile error"),
            Self::MissingHeader => ("missing-header", "missing header"),
            Self::CompilerCrash => ("compiler-crash", "compiler crash"),
            Self::UndefinedSymbol => ("undefined-symbol", "link error"),
            Self::DuplicateSymbol => ("duplicate-symbol", "link error"),
            Self::MissingLibrary => ("missing-library", "missing library"),
            Self::LinkError => ("link-error", "link error"),
            Self::ConfigureError => ("configure-error", "configure error"),
            Self::BuildGraphError => ("build-graph-error", "build graph error"),
            Self::CommandError => ("command-error", "command failed"),
            Self::LintError => ("lint-error", "check failed"),
            Self::TestFailure => ("test-failure", "test failure"),
            Self::OutOfMemory => ("out-of-memory", "out of memory"),
            Self::OutOfDisk => ("out-of-disk", "out of disk"),
            Self::Timeout => ("timeout", "timeout"),
            Self::Network => ("network", "network error"),
            Self::WorkerLost => ("worker-lost", "worker lost"),
        }
    }
}
