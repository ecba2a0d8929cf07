//! One file for each output format. A log's text stays text in all of them.

mod batch;
mod brevity;
mod build;
mod checkout;
mod context;
mod dotenv;
mod editor;
mod facts;
mod fitter;
mod github;
mod gitlab;
mod html;
mod junit;
mod label;
mod leads;
mod markdown;
mod overview;
mod patch;
mod plan;
mod safety;
mod sarif;
mod screen;
mod table;
mod text;
mod text_table;
mod unread;
mod why;

pub use batch::verdict;
pub use checkout::Checkout;
pub use patch::patch_of;
pub use safety::inert;
pub use screen::without_middle as within_columns;

use crate::model::Diagnosis;

/// One screen.
pub const DEFAULT_LINES: usize = 40;
const CHARS_PER_LINE: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
    Markdown,
    Github,
    Sarif,
    Junit,
    Gitlab,
    Patch,
    Editor,
    Html,
    Dotenv,
}

impl Format {
    /// Whether it points into the repository, and so needs a [`Checkout`].
    pub fn has_positions(self) -> bool {
        matches!(self, Self::Github | Self::Sarif | Self::Junit | Self::Gitlab | Self::Editor)
    }
}

/// What the formats for people show, and how.
#[derive(Clone, Copy)]
pub struct View {
    /// Every finding, and nothing cut short.
    pub all: bool,
    /// Rules, reasons and the candidates that lost.
    pub why: bool,
    /// The log around a finding, in place of its evidence.
    pub context: bool,
    pub colour: bool,
    /// In columns.
    pub width: usize,
    /// The text goes to a terminal, which alone gets wrapped lines.
    pub wraps: bool,
    /// The budget: so many lines, and [`CHARS_PER_LINE`] characters for each.
    pub lines: usize,
    pub has_checkout: bool,
}

pub fn render(format: Format, diagnosis: &Diagnosis, view: View, checkout: &Checkout) -> anyhow::Result<String> {
    match format {
        Format::Text => Ok(text::render(diagnosis, view)),
        Format::Json => safety::json(diagnosis),
        Format::Markdown => Ok(markdown::render(diagnosis, view)),
        Format::Github => Ok(github::render(diagnosis, checkout)),
        Format::Sarif => safety::json(&sarif::document(diagnosis, checkout)),
        Format::Junit => junit::render(diagnosis, checkout),
        Format::Gitlab => safety::json(&gitlab::issues(diagnosis, checkout)),
        Format::Editor => Ok(editor::render(diagnosis, checkout)),
        Format::Html => Ok(html::render(diagnosis, view)),
        Format::Dotenv => Ok(dotenv::render(diagnosis)),
        Format::Patch => Ok(patch::render(diagnosis)),
    }
}
