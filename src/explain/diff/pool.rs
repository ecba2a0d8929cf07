//! Adds up a series of commits to one change, with the line numbers of the last.

use super::{ChangedCommit, ChangedFile, Edit};
use std::collections::{HashMap, VecDeque};

pub fn pooled<'c>(commits: impl Iterator<Item = &'c ChangedCommit>) -> Vec<ChangedFile> {
    let mut files: Vec<ChangedFile> = Vec::new();
    let mut positions: HashMap<String, usize> = HashMap::new();
    for later in commits.flat_map(|commit| &commit.files) {
        let Some(position) = positions.remove(later.former_path.as_ref().unwrap_or(&later.path)) else {
            positions.insert(later.path.clone(), files.len());
            files.push(later.clone());
            continue;
        };
        positions.insert(later.path.clone(), position);
        let file = &mut files[position];
        let first_path = file.former_path.take().filter(|former| *former != file.path);
        let is_deleted = later.former_path.as_ref() == Some(&later.path);
        file.former_path = first_path.or(later.former_path.clone()).filter(|path| is_deleted || *path != later.path);
        file.path.clone_from(&later.path);
        let had_edits = !file.edits.is_empty();
        file.edits = composed(std::mem::take(&mut file.edits), &later.edits);
        file.code_edits.extend(later.code_edits.iter().cloned());
        file.context += &later.context;
        if had_edits && file.edits.is_empty() && file.former_path.is_none() {
            // It was put back as it had been.
            positions.remove(&later.path);
            *file = ChangedFile::default();
        }
    }
    files.retain(|file| !file.path.is_empty());
    files
}

/// A file as far as diffs show it.
enum Piece {
    Kept(usize),
    Removed(String),
    Added(String),
}

fn composed(earlier: Vec<Edit>, later: &[Edit]) -> Vec<Edit> {
    let mut rest = pieces(earlier);
    let mut done = Vec::new();
    let mut line = 1;
    for edit in later {
        while line < edit.line {
            let piece = take(&mut rest, edit.line - line);
            line += match piece {
                Piece::Kept(count) => count,
                Piece::Removed(_) => 0,
                Piece::Added(_) => 1,
            };
            done.push(piece);
        }
        for text in &edit.removed {
            let mut piece = take(&mut rest, 1);
            while matches!(piece, Piece::Removed(_)) {
                done.push(std::mem::replace(&mut piece, take(&mut rest, 1)));
            }
            if matches!(piece, Piece::Kept(_)) {
                done.push(Piece::Removed(text.clone()));
            }
        }
        done.extend(edit.added.iter().cloned().map(Piece::Added));
        line += edit.added.len();
    }
    edits(done.into_iter().chain(rest))
}

/// The next piece, of at most so many lines.
fn take(pieces: &mut VecDeque<Piece>, most: usize) -> Piece {
    match pieces.pop_front() {
        Some(Piece::Kept(count)) if count > most => {
            pieces.push_front(Piece::Kept(count - most));
            Piece::Kept(most)
        }
        Some(piece) => piece,
        None => Piece::Kept(most),
    }
}

fn pieces(edits: Vec<Edit>) -> VecDeque<Piece> {
    let mut pieces = VecDeque::new();
    let mut line = 1;
    for edit in edits {
        if edit.line > line {
            pieces.push_back(Piece::Kept(edit.line - line));
        }
        line = edit.line + edit.added.len();
        pieces.extend(edit.removed.into_iter().map(Piece::Removed));
        pieces.extend(edit.added.into_iter().map(Piece::Added));
    }
    pieces
}

fn edits(pieces: impl Iterator<Item = Piece>) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut open = Edit { line: 1, ..Edit::default() };
    for piece in pieces {
        match piece {
            Piece::Kept(count) => {
                let next = Edit { line: open.line + open.added.len() + count, ..Edit::default() };
                edits.push(std::mem::replace(&mut open, next));
            }
            Piece::Removed(text) => open.removed.push(text),
            Piece::Added(text) => open.added.push(text),
        }
    }
    edits.push(open);
    edits.retain(|edit| edit.removed != edit.added);
    edits
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edit(line: usize, removed: &[&str], added: &[&str]) -> Edit {
        let owned = |lines: &[&str]| lines.iter().map(|line| (*line).to_owned()).collect();
        Edit { line, removed: owned(removed), added: owned(added) }
    }

    fn sum(earlier: Edit, later: Edit) -> Vec<String> {
        let shown = |edit: &Edit| format!("{} -{} +{}", edit.line, edit.removed.concat(), edit.added.concat());
        composed(vec![earlier], &[later]).iter().map(shown).collect()
    }

    #[test]
    fn later_edits_move_replace_and_undo_earlier_ones() {
        assert_eq!(sum(edit(5, &["a"], &["b"]), edit(1, &[], &["x", "y"])), ["1 - +xy", "7 -a +b"]);
        assert_eq!(sum(edit(5, &["a"], &["b"]), edit(4, &["z", "b"], &["c"])), ["4 -za +c"]);
        assert!(sum(edit(5, &["a"], &["b"]), edit(5, &["b"], &["a"])).is_empty());
        assert!(sum(edit(5, &["a"], &[]), edit(5, &[], &["a"])).is_empty());
    }
}
