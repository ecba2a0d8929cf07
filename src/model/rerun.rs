//! What a log tells of how to run a failed thing again. The explain stage makes a command of it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[derive(Clone, Debug)]
pub struct Rerun {
    pub subject: Subject,
    /// Where the tool says that it ran.
    pub folder: Option<String>,
    pub setting: Arc<Setting>,
}

/// What the log had said of its commands by then.
#[derive(Clone, Debug, Default)]
pub struct Setting {
    /// The last command that it echoes, or all of a script that is echoed before it runs.
    pub script: String,
    /// Where that started, if the log says.
    pub directory: Option<String>,
    /// Where the last generator wrote its build files.
    pub build_folder: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Subject {
    /// Without an output, ninja refused the graph.
    Ninja {
        output: Option<String>,
    },
    Make(Box<MakeFailure>),
    Ctest {
        pattern: String,
        has_run: bool,
        run: Arc<TestRun>,
    },
    /// `command` is the line that Meson prints below the result. It may cut a long output to its last lines.
    MesonTest {
        name: String,
        command: String,
        is_output_cut: bool,
    },
    AutomakeTest {
        name: String,
        top_folder: Option<String>,
        has_subfolders: bool,
    },
    Gtest {
        case: String,
        program: Option<String>,
    },
    Catch2 {
        case: Option<String>,
    },
    /// The path is within its suite. A unit test has none that lit could select it by.
    Lit {
        path: Option<String>,
        file: Option<String>,
    },
    Configure(Generator),
    ClangFormat {
        file: String,
        check: FormatCheck,
    },
}

/// How a step found that a file is not formatted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormatCheck {
    WholeFile,
    ChangedLines,
    /// It formatted the file, and git saw a change.
    GitDiff,
}

pub fn format_hint(command: &str) -> String {
    format!("to format it, run\n{command}")
}

/// A digest of the results of one run of tests, in any order. A failed test shares it with those that end later.
#[derive(Debug, Default)]
pub struct TestRun(AtomicU64);

impl TestRun {
    pub fn add(&self, name: &str, has_failed: bool, seconds: &str) {
        use xxhash_rust::xxh3::xxh3_64_with_seed as hash;
        self.0.fetch_add(hash(name.as_bytes(), hash(seconds.as_bytes(), has_failed.into())), Relaxed);
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.0.load(Relaxed) == other.0.load(Relaxed)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generator {
    Autoconf,
    Cmake,
    Gn,
    Meson,
}

#[derive(Clone, Debug, Default)]
pub struct MakeFailure {
    /// The recipe that failed, then those of the makes around it. Empty if make refused the makefile.
    pub recipes: Vec<Recipe>,
    /// Where the outermost make ran.
    pub top_folder: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Recipe {
    /// Empty before make 4.2.
    pub makefile: String,
    pub goal: String,
    /// How many makes are around it.
    pub depth: u32,
}
