//! Tells a patch that only takes a commit back, which is no fix.

use crate::explain::diff::{Change, ChangedFile};

/// Each line that is removed or added, with its file and in sorted order.
#[derive(PartialEq)]
struct Lines<'c> {
    removed: Vec<(&'c str, &'c str)>,
    added: Vec<(&'c str, &'c str)>,
}

impl<'c> Lines<'c> {
    fn of(files: &'c [ChangedFile]) -> Self {
        let mut lines = Self { removed: Vec::new(), added: Vec::new() };
        for file in files {
            let of_file = |texts: &'c [String]| {
                texts.iter().map(|text| (file.path.as_str(), text.trim())).filter(|(_, text)| !text.is_empty())
            };
            for edit in &file.code_edits {
                lines.removed.extend(of_file(&edit.removed));
                lines.added.extend(of_file(&edit.added));
            }
        }
        lines.removed.sort_unstable();
        lines.added.sort_unstable();
        lines
    }
}

/// Putting one line back as it was mends a slip, and so does not count.
pub fn is_reversal(patch: &str, change: &Change) -> bool {
    let Ok(fix) = Change::from_diff(patch) else { return false };
    let Lines { removed, added } = Lines::of(&fix.files);
    if removed.len() <= 1 && added.len() <= 1 {
        return false;
    }
    let undone = Lines { removed: added, added: removed };
    change.commits.iter().map(|commit| &commit.files).chain([&change.files]).any(|files| Lines::of(files) == undone)
}
