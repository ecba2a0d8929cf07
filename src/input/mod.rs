//! Gets text from files, folders, archives, mail, the terminal and CI services.
//! It knows nothing of what a log says, nor of what becomes of one: it hands each to a [`Visitor`].

pub mod files;
pub mod formats;
mod mail;
pub mod services;

pub use files::no_log::NoLog;
pub use files::refusal::is_refusal;
pub use files::sources::{SOURCE_TREE_FILES, Source, expand};
pub use files::unpack::{read_text, unpack};
pub use formats::junit::TestReport;
pub use formats::test_results::{Outcome, Passage, TestCase};

use crate::model::{Build, Kind, Step, Unread, Verdict};
use anyhow::Result;
use std::io::Read;

/// One line of JSON, which is held whole. `docs/limits.md` states it.
const RECORD_BYTES: usize = 16 << 20;

/// Takes what an input holds, as it is unpacked.
///
/// A log borrows the stream that it comes from, so it must be read during the call. The members of an archive and
/// the messages of a mailbox are visited on several threads; their outputs are returned in the input's order.
pub trait Visitor: Sync {
    /// What one log becomes.
    type Output: Send;

    fn log(&self, log: Log) -> Result<Self::Output>;

    /// The results of tests, which stand for one log.
    fn tests(&self, name: &str, report: TestReport) -> Result<Self::Output>;

    /// JSON that an earlier run wrote, unparsed. It stands for any number of logs.
    fn stored(&self, json: &[u8]) -> Result<Vec<Self::Output>>;

    /// Adds what came to light only after the log had been visited.
    fn warn(&self, output: &mut Self::Output, warning: &str);

    /// Adds what should have followed the log, and could not be read.
    fn leave_unread(&self, output: &mut Self::Output, unread: Unread);

    /// Whether the log turned out to say nothing of any build, as a covering letter does.
    fn is_blank(&self, output: &Self::Output) -> bool;

    /// What the log turned out to say of its build.
    fn build<'o>(&self, output: &'o Self::Output) -> &'o Build;
}

/// The text of one build.
#[derive(Default)]
pub struct Log<'a> {
    pub name: String,
    pub parts: Vec<Part<'a>>,
    /// What is known of the build from outside its text.
    pub build: Build,
    pub steps: Vec<Step>,
    /// A service's own steps for a text that has them all. They replace those that the text shows.
    pub outline: Vec<Step>,
    pub verdict: LogVerdict<'a>,
    pub warnings: Vec<String>,
    /// What belongs to this log and could not be read.
    pub unread: Vec<Unread>,
    pub stop: Option<Stop>,
}

/// Why a service says that it stopped a job, or never started it. The job's text need not show that.
pub struct Stop {
    pub kind: Kind,
    pub message: String,
    /// Where the service says so, which stands in place of a part of the log.
    pub source: &'static str,
}

/// How the build ended, by a witness other than its text.
pub enum LogVerdict<'a> {
    /// What the CI service says, or `Unknown`.
    Stated(Verdict),
    /// The exit of the command that writes the text. It overrules whatever the command printed.
    /// The call waits for the command, so it must come after every part has been read.
    OnExit(Box<dyn FnOnce() -> Verdict + 'a>),
}

impl Default for LogVerdict<'_> {
    fn default() -> Self {
        Self::Stated(Verdict::Unknown)
    }
}

/// A stretch of a log that comes from one place, such as an attachment or a step's download.
pub struct Part<'a> {
    pub text: Box<dyn Read + 'a>,
    pub numbering: Numbering,
    /// The step whose output this is.
    pub step: Option<PartStep>,
    /// The step with which it ends was allowed to fail, whatever its text says.
    pub ends_forgiven: bool,
}

pub struct PartStep {
    pub name: String,
    pub number: Option<u32>,
    pub status: Verdict,
    /// The step is one command, so that all of the part is that command's own output.
    pub is_command: bool,
}

/// Where a part's lines are in the input.
pub enum Numbering {
    /// They follow this many lines.
    After(u64),
    /// The input line on which each of them starts.
    Table(Vec<u64>),
    /// Nowhere, so they are counted within the part of this name.
    Own(String),
}

impl Numbering {
    /// The numbering of a text that was made from this one. `firsts` has the index of the line where each new one starts.
    fn of_lines(self, firsts: Vec<usize>) -> Self {
        let firsts = firsts.into_iter();
        match self {
            Self::After(lines) => Self::Table(firsts.map(|index| lines + index as u64 + 1).collect()),
            Self::Table(starts) => Self::Table(firsts.filter_map(|index| starts.get(index)).copied().collect()),
            own @ Self::Own(_) => own,
        }
    }
}

impl<'a> Log<'a> {
    pub fn of_text(name: &str, text: impl Read + 'a) -> Self {
        Self { name: name.to_owned(), parts: vec![Part::new(text, Numbering::After(0))], ..Self::default() }
    }

    /// The output of a command that is still running. `wait` gives its verdict.
    pub fn of_command(name: &str, output: impl Read + 'a, wait: impl FnOnce() -> Verdict + 'a) -> Self {
        let step = PartStep { name: name.to_owned(), number: None, status: Verdict::Unknown, is_command: true };
        Self {
            name: name.to_owned(),
            parts: vec![Part { step: Some(step), ..Part::new(output, Numbering::After(0)) }],
            verdict: LogVerdict::OnExit(Box::new(wait)),
            ..Self::default()
        }
    }
}

impl<'a> Part<'a> {
    /// Any text may have a tool's JSON records among its lines.
    fn new(text: impl Read + 'a, numbering: Numbering) -> Self {
        Self { text: Box::new(formats::json::ToolLines::new(text)), numbering, step: None, ends_forgiven: false }
    }
}
