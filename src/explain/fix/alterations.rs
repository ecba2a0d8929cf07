//! What the change did to a build file, word by word, and how to put a word back.

use super::{Advice, Inquiry, Trace};
use crate::explain::build_files::{BuildFile, Declaration, Mention};
use crate::explain::code::is_code;
use crate::explain::diff::Edit;
use crate::explain::edit::{Replacement, applied};
use crate::support::text::{listed, push_new};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// Letters that a slip of the hand changes, in a word that is long enough to tell.
const TYPO_DISTANCE: usize = 2;
const LETTERS_PER_TYPO: usize = 3;
const WORDS_LISTED: usize = 3;

pub struct AlteredFile<'p> {
    before: BuildFile,
    now: &'p BuildFile,
    hunks: Vec<Hunk>,
}

struct Hunk {
    undo: Replacement,
    /// Its bytes in the former text.
    before: Range<usize>,
}

/// A word that the change removed, in the former text, or added, in the present one.
#[derive(Clone, Copy)]
pub struct Altered<'p> {
    pub mention: Mention<'p>,
    file: &'p AlteredFile<'p>,
    hunk: usize,
}

pub fn is_typo(one: &str, other: &str) -> bool {
    let allowed = TYPO_DISTANCE.min(one.len().max(other.len()) / LETTERS_PER_TYPO);
    one != other && one.len().abs_diff(other.len()) <= allowed && strsim::osa_distance(one, other) <= allowed
}

impl<'p> AlteredFile<'p> {
    /// `None` if the checkout is of another revision than the diff.
    pub fn new(now: &'p BuildFile, edits: &[Edit]) -> Option<Self> {
        let line_end = if now.text.contains("\r\n") { "\r\n" } else { "\n" };
        let mut hunks: Vec<Hunk> = Vec::new();
        for edit in edits {
            let undo = Replacement::undoing(&now.path, &now.text, edit)?;
            let (end_now, end_before) = hunks.last().map_or((0, 0), |last| (last.undo.range.end, last.before.end));
            let start = end_before + undo.range.start.checked_sub(end_now)?;
            hunks.push(Hunk { before: start..start + undo.text.replace('\n', line_end).len(), undo });
        }
        let text = applied(&now.text, &hunks.iter().map(|hunk| &hunk.undo).collect::<Vec<_>>());
        Some(Self { before: BuildFile::new(&now.path, now.language, text), now, hunks })
    }

    pub fn path(&self) -> &str {
        &self.now.path
    }

    pub fn removed(&self) -> Vec<Altered<'_>> {
        self.only_in((&self.before, |hunk| &hunk.before), (self.now, |hunk| &hunk.undo.range))
    }

    pub fn added(&self) -> Vec<Altered<'_>> {
        self.only_in((self.now, |hunk| &hunk.undo.range), (&self.before, |hunk| &hunk.before))
    }

    /// A word that only moved, within its hunk or its list, is in both.
    fn only_in<'s>(&'s self, own: Side<'s>, other: Side<'s>) -> Vec<Altered<'s>> {
        let key = |mention: Mention<'s>| (mention.declaration.subject(), mention.word().text.as_str());
        let mut surplus: HashMap<(&str, &str), isize> = HashMap::new();
        own.0.mentions().for_each(|mention| *surplus.entry(key(mention)).or_default() += 1);
        other.0.mentions().for_each(|mention| *surplus.entry(key(mention)).or_default() -= 1);
        let kept: HashSet<(usize, &str)> = self.in_hunks(other).map(|word| (word.hunk, word.text())).collect();
        self.in_hunks(own)
            .filter(|word| surplus[&key(word.mention)] > 0 && !kept.contains(&(word.hunk, word.text())))
            .collect()
    }

    fn in_hunks<'s>(&'s self, (text, range): Side<'s>) -> impl Iterator<Item = Altered<'s>> {
        text.mentions().filter_map(move |mention| {
            let at = mention.word().range.start;
            let hunk = self.hunks.partition_point(|hunk| range(hunk).end <= at);
            range(self.hunks.get(hunk)?).contains(&at).then_some(Altered { mention, file: self, hunk })
        })
    }
}

/// One text of the file, and where a hunk lies in it.
type Side<'s> = (&'s BuildFile, fn(&Hunk) -> &Range<usize>);

impl<'p> Altered<'p> {
    pub fn text(self) -> &'p str {
        &self.mention.word().text
    }

    /// The target or the variable that it belongs to, or else its file.
    pub fn owner(self) -> &'p str {
        let subject = self.mention.declaration.subject();
        if subject == self.text() || subject.contains(['$', '/']) && !subject.starts_with("//") {
            self.file.path()
        } else {
            subject
        }
    }

    pub fn removal(self) -> Trace {
        Trace::Removed(self.text().to_owned())
    }

    pub fn is_wiring(self) -> bool {
        self.mention.declaration.statement.is_wiring(self.mention.word())
    }

    pub fn is_of_removed_statement(self) -> bool {
        self.file.hunks[self.hunk].before.contains(&self.mention.declaration.statement.range.start)
    }

    /// Whether it was removed from what is now that statement.
    pub fn is_from(self, now: Declaration) -> bool {
        let (undo, range) = (&self.file.hunks[self.hunk].undo, &now.statement.range);
        undo.file == now.file.path && range.start < undo.range.end && undo.range.start < range.end
    }

    /// Such as the target's name or `PRIVATE` in a statement that went as a whole.
    fn is_frame(self) -> bool {
        self.text() == self.mention.word().list || self.mention.is_subject()
    }

    fn in_same_hunk(self, words: Vec<Self>) -> Vec<Self> {
        words.into_iter().filter(|word| word.hunk == self.hunk).collect()
    }

    /// Puts a removed word back, and leaves the rest of the change as it is.
    pub fn restored(self, inquiry: &Inquiry) -> Option<Replacement> {
        let added = self.in_same_hunk(self.file.added());
        let is_gone =
            |word: &Self| is_code(word.text()) && word.mention.path().is_some_and(|path| !inquiry.has_file(&path));
        let can_undo = !self.in_same_hunk(self.file.removed()).iter().any(is_gone);
        let undo = can_undo.then(|| self.file.hunks[self.hunk].undo.clone());
        if can_undo && (added.is_empty() || self.is_frame()) {
            return undo;
        }
        let is_other_file = |word: &Self| word.mention.path().is_some_and(|path| inquiry.has_file(&path));
        if let Some(typo) = added.iter().find(|word| is_typo(word.text(), self.text()) && !is_other_file(word)) {
            return Some(typo.mention.replaced_by(self.text()));
        }
        self.neighbour().map(|neighbour| neighbour.followed_by(&[self.text().to_owned()])).or(undo)
    }

    /// The last word of its list that now stands before the hunk's end.
    fn neighbour(self) -> Option<Mention<'p>> {
        let (own, undo) = (self.mention, &self.file.hunks[self.hunk].undo);
        let statements = self.file.now.declarations().filter(|other| {
            other.subject() == own.declaration.subject()
                && other.statement.head == own.declaration.statement.head
                && other.statement.range.start < undo.range.end
                && other.statement.range.end >= undo.range.start
        });
        statements.flat_map(|other| other.mentions()).rfind(|other| {
            let word = other.word();
            word.list == own.word().list && word.is_quoted == own.word().is_quoted && word.range.start < undo.range.end
        })
    }
}

/// Says what was removed and offers it back. `reason` says why it is needed.
pub fn restoring(inquiry: &Inquiry, words: &[Altered], reason: &str) -> Option<Advice> {
    let items: Vec<Altered> = words.iter().copied().filter(|word| !word.is_frame()).collect();
    let told = if items.is_empty() { words } else { &items };
    let (mut names, mut edits) = (Vec::new(), Vec::new());
    for word in told {
        push_new(&mut names, word.text());
        push_new(&mut edits, word.restored(inquiry)?);
    }
    let first = told.first()?;
    let deed = format!("removed {} from {}", listed(&names, WORDS_LISTED), first.owner());
    let remedy = format!("{reason}put {} back", if names.len() == 1 { "it" } else { "them" });
    Some(Advice::blaming(deed, first.removal(), &remedy).in_file(first.file.path()).with(edits))
}

/// The links and include folders that the change took from the target, or from a variable that may reach it.
pub fn dropped_wiring<'c>(inquiry: &'c Inquiry, target: Option<&str>) -> Vec<Altered<'c>> {
    let mut words = inquiry.removed_words();
    let Some(project) = inquiry.project().filter(|_| !words.is_empty()) else { return Vec::new() };
    let declared = target.and_then(|target| project.declaration(target, ""));
    // With no code in the change, only a build file can be at fault.
    let is_only_suspect = inquiry.code_edits().next().is_none() && inquiry.altered_files().len() == 1;
    words.retain(|word| {
        let (subject, file) = (word.mention.declaration.subject(), word.mention.file());
        let is_own = declared.is_some_and(|own| own.file.path == file.path && own.is_about(subject));
        let is_above = declared.is_none_or(|own| own.file.folder().starts_with(file.folder()));
        let is_shared = is_above && project.declaration(subject, &file.path).is_none();
        is_own && word.mention.is_object() || word.is_wiring() && (is_own || is_shared || is_only_suspect && is_above)
    });
    words
}
