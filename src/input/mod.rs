//! Gets text from files, folders, archives, mail, the terminal and Buildbot's API.
//! It knows nothing of what a log says.

mod archive;
pub mod buildbot;
mod expansion;
mod html;
mod http;
mod json;
mod mail;
mod paste;
mod sources;
mod unpack;

pub use sources::{STDIN_NAME, Source, expand};
pub use unpack::{Unpacker, read_text};

use crate::model::{Build, Report, Step, Verdict};
use std::io::Read;

/// The text of one build.
#[derive(Default)]
pub struct Log<'a> {
    pub name: String,
    pub parts: Vec<Part<'a>>,
    /// What is known of the build from outside its text.
    pub build: Build,
    pub steps: Vec<Step>,
    pub verdict: Verdict,
    pub warnings: Vec<String>,
}

pub struct Part<'a> {
    pub text: Box<dyn Read + 'a>,
    pub numbering: Numbering,
    /// The step whose output this is.
    pub step: Option<PartStep>,
}

pub struct PartStep {
    pub name: String,
    pub number: Option<u32>,
    pub status: Verdict,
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

/// Turns a log into its report. An input can hold many, and they are diagnosed as they are unpacked.
pub type Diagnose<'a> = &'a (dyn Fn(Log) -> anyhow::Result<Report> + Sync);

/// One result for each log of an input, in order.
pub type Outcomes = Vec<anyhow::Result<Report>>;

impl<'a> Log<'a> {
    pub fn of_text(name: &str, text: impl Read + 'a) -> Self {
        Self { name: name.to_owned(), parts: vec![Part::new(text, Numbering::After(0))], ..Self::default() }
    }
}

impl<'a> Part<'a> {
    fn new(text: impl Read + 'a, numbering: Numbering) -> Self {
        Self { text: Box::new(text), numbering, step: None }
    }
}
