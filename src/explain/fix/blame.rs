//! What the change did to cause a finding, and how to tell the commit that did it.

use crate::explain::diff::{ChangedFile, Edit};
use crate::support::text::whole_words;

#[derive(Clone)]
pub struct Blame {
    /// Such as "removed a.c from Shop". The hints go on from it.
    pub deed: String,
    pub trace: Trace,
    /// Where the trace is, if it is in one file.
    pub file: Option<String>,
}

/// What the deed leaves in a commit's diff.
#[derive(Clone)]
pub enum Trace {
    /// The word is on fewer lines than before.
    Removed(String),
    Added(String),
    /// One edit has the first word before and the second after.
    Renamed(String, String),
    /// This very line was added.
    Line(String),
    /// The file with this path was moved or deleted.
    Departed(String),
    /// Any line of the file was added.
    Written,
}

impl Blame {
    pub fn is_done_by(&self, files: &[ChangedFile]) -> bool {
        let mut files = files.iter().filter(|file| self.file.as_ref().is_none_or(|own| *own == file.path));
        files.any(|file| self.trace.is_in(file))
    }
}

impl Trace {
    pub fn renamed(old: &str, new: &str) -> Self {
        Self::Renamed(old.to_owned(), new.to_owned())
    }

    fn is_in(&self, file: &ChangedFile) -> bool {
        let count =
            |lines: &[String], word: &str| lines.iter().map(|line| whole_words(line, word).count()).sum::<usize>();
        let gain = |word: &str| {
            let of_edit =
                |edit: &Edit| count(&edit.added, word).cast_signed() - count(&edit.removed, word).cast_signed();
            file.code_edits.iter().map(of_edit).sum::<isize>()
        };
        match self {
            Self::Removed(word) => gain(word) < 0,
            Self::Added(word) => gain(word) > 0,
            Self::Renamed(old, new) => {
                file.code_edits.iter().any(|edit| count(&edit.removed, old) > 0 && count(&edit.added, new) > 0)
            }
            Self::Line(line) => file.edits.iter().any(|edit| edit.added.contains(line)),
            Self::Departed(path) => file.former_path.as_ref() == Some(path),
            Self::Written => file.code_edits.iter().any(|edit| !edit.added.is_empty()),
        }
    }
}
