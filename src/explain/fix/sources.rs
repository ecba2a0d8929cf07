//! Finds the list that should own a source file.

use super::alterations::restoring;
use super::{Advice, Inquiry};
use crate::explain::build_files::Mention;
use crate::explain::edit::{Replacement, folder_of, shared_folders};
use crate::support::text::{file_name, is_source, stem};
use std::collections::{HashMap, HashSet};

/// `reason` says why the file is needed.
pub fn restored(inquiry: &Inquiry, files: &[String], reason: &str) -> Option<Advice> {
    let mut words = inquiry.removed_words();
    words.retain(|word| files.iter().any(|file| word.mention.names(file)));
    restoring(inquiry, &words, reason)
}

/// Each file that the change took out of a list, and that is still there.
pub fn dropped(inquiry: &Inquiry) -> Vec<String> {
    let Some(source) = inquiry.source() else { return Vec::new() };
    let removed = inquiry.removed_words();
    let stems: HashSet<&str> = removed.iter().map(|word| stem(word.text())).collect();
    if stems.is_empty() {
        return Vec::new();
    }
    let candidates = source.files().iter().filter(|file| is_source(file) && stems.contains(stem(file)));
    candidates.filter(|file| removed.iter().any(|word| word.mention.names(file))).cloned().collect()
}

/// Lists `file` beside the one of `siblings` that is most like it, and returns the list's name too.
/// The siblings are known to go into what needs the file. `user` is the one of them that needs it.
pub fn listed_beside(
    inquiry: &Inquiry,
    file: &str,
    siblings: &[String],
    user: Option<&str>,
) -> Option<(String, Replacement)> {
    let mut by_stem: HashMap<&str, Vec<&str>> = HashMap::new();
    for sibling in siblings.iter().filter(|sibling| is_source(sibling) && *sibling != file) {
        by_stem.entry(stem(sibling)).or_default().push(sibling);
    }
    let mut listed: Vec<(Mention, &str)> = Vec::new();
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for mention in inquiry.project()?.mentions().filter(|mention| mention.is_in_list_of_files()) {
        for sibling in
            by_stem.get(stem(&mention.word().text)).into_iter().flatten().filter(|sibling| mention.names(sibling))
        {
            listed.push((mention, sibling));
            *counts.entry(sibling).or_default() += 1;
        }
    }
    let of_user: Vec<_> =
        listed.iter().filter(|(_, sibling)| Some(*sibling) == user).map(|(mention, _)| mention.declaration).collect();
    let (mention, sibling) = listed.iter().max_by_key(|(mention, sibling)| {
        let is_with_user = of_user.iter().any(|own| std::ptr::eq(own.statement, mention.declaration.statement));
        let predecessor = Some(file_name(sibling)).filter(|name| *name < file_name(file));
        // A file in several lists is under a condition in each, and which one holds is not known.
        (
            counts[sibling] == 1,
            folder_of(sibling) == folder_of(file),
            shared_folders(sibling, file),
            is_with_user,
            predecessor,
        )
    })?;
    let is_listed = mention.declaration.mentions().any(|other| other.names(file));
    let spelling = mention.spelling_of(sibling, file).filter(|_| !is_listed)?;
    Some((mention.declaration.subject().to_owned(), mention.followed_by(&[spelling])))
}
