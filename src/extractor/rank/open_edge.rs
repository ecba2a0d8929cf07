//! A failed edge whose output is being read, and what to show for it if no rule claims any of that output.

use super::causes::Blame;
use crate::extractor::clue::stated_by;
use crate::model::{Finding, Kind};
use crate::parser::Line;
use crate::text::contains_any;

pub struct OpenEdge {
    pub blame: Blame,
    pub started: u64,
    first_output: Option<Finding>,
    first_warning: Option<Finding>,
    /// A compiler's warnings can fill an excerpt before its error comes.
    has_compiler_output: bool,
}

impl OpenEdge {
    pub fn new(blame: Blame, started: u64) -> Self {
        Self { blame, started, first_output: None, first_warning: None, has_compiler_output: false }
    }

    pub fn note_output(&mut self, line: &Line, is_noise: bool) {
        let guess = |kind| Some(stated_by(line, kind, line.trimmed()).unsure());
        self.has_compiler_output |=
            contains_any(&line.text, &["[-W", "warning C", "note:", "In file included", ": In "]);
        if self.first_warning.is_none() && contains_any(&line.text, &["warning:", "WARNING:"]) {
            self.first_warning = guess(if line.text.contains("ld: ") { Kind::LinkError } else { Kind::CommandError });
        } else if self.first_output.is_none() && !is_noise {
            self.first_output = guess(Kind::CommandError);
        }
    }

    pub fn has_output(&self) -> bool {
        self.first_output.is_some() || self.first_warning.is_some()
    }

    /// Linkers and documentation tools can be told to fail on a warning, and then print nothing else.
    pub fn take_guess(&mut self) -> Option<Finding> {
        self.first_warning.take().or(self.first_output.take()).filter(|_| !self.has_compiler_output)
    }
}
