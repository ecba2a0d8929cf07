//! What a tool can tell of its own words and files, beyond its rules. Every tool is asked, and answers for its own.

use crate::input::TestCase;
use crate::model::{Finding, Report, Rerun, Test};

pub struct Dialect {
    /// Adds the facts that a finished finding's message and evidence hold.
    pub read_finding: fn(&mut Finding),
    /// Adds the facts that a test's name holds.
    pub read_test: fn(&mut Test),
    /// Adds the facts about a whole report, such as those that its steps' names hold.
    pub read_report: fn(&mut Report),
    /// Makes a finding of schema 1 what the tool's rules give, before its facts are read.
    pub upgrade: fn(&mut Finding),
    /// The tests that a build folder declares.
    pub declared_tests: fn(&dyn BuildFiles) -> Vec<DeclaredTest>,
    /// The programs that a test runs, from the text of its file.
    pub programs_in_script: fn(&str) -> Vec<String>,
    pub junit: JunitDialect,
}

/// How the tool writes JUnit XML.
pub struct JunitDialect {
    /// The name that its console gives the test.
    pub name: fn(&TestCase) -> Option<String>,
    pub rerun: fn(&TestCase) -> Option<Rerun>,
    /// The test is listed as skipped, though it fails the run.
    pub could_not_start: fn(&TestCase) -> bool,
    pub is_timeout: fn(&TestCase) -> bool,
    /// The message says only how the test ended.
    pub is_ending: fn(&str) -> bool,
    /// The reason, if this line of a failure's text is marked as that.
    pub marked_reason: fn(&str) -> Option<&str>,
    /// A line that frames a test's text, or a frame of the runner's own.
    pub is_filler: fn(&str) -> bool,
    /// How it spells the character that starts a colour, which XML cannot hold.
    pub escape: Option<&'static str>,
}

pub trait BuildFiles {
    /// Their paths from the build folder.
    fn paths(&self) -> &[String];
    fn text(&self, path: &str) -> Option<String>;
}

pub struct DeclaredTest {
    pub name: String,
    /// Its command, and then the programs that it is declared to need.
    pub words: Vec<String>,
}

impl Dialect {
    pub const PLAIN: Self = Self {
        read_finding: |_| {},
        read_test: |_| {},
        read_report: |_| {},
        upgrade: |_| {},
        declared_tests: |_| Vec::new(),
        programs_in_script: |_| Vec::new(),
        junit: JunitDialect::PLAIN,
    };
}

impl JunitDialect {
    pub const PLAIN: Self = Self {
        name: |_| None,
        rerun: |_| None,
        could_not_start: |_| false,
        is_timeout: |_| false,
        is_ending: |_| false,
        marked_reason: |_| None,
        is_filler: |_| false,
        escape: None,
    };
}
