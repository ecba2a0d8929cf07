//! How strong a link is, and which commits have the strongest. Being the newest breaks no tie.

use super::footprint::Footprint;
use super::{Comparison, build_file, built_from, names, places};
use crate::explain::diff::{ChangedCommit, ChangedFile};
use crate::model::Location;

/// From the strongest to the weakest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// The very edit that gives the failure.
    Direct,
    /// An edit to a line with the name that the failure is about.
    Name,
    /// An edit somewhere in a file that the log names.
    File,
    /// An edit to one of the many files that the failing thing is built from.
    Lead,
}

type Search = fn(&Comparison) -> Option<String>;

/// The ways to link a change to a failure, the strongest first. Each returns its reason.
const SEARCHES: &[(Grade, Search)] = &[
    (Grade::Direct, places::failing_line),
    (Grade::Direct, places::lost_file),
    (Grade::Direct, names::lost_name),
    (Grade::Direct, build_file::names_the_failure),
    (Grade::Name, names::changed_name),
    (Grade::File, places::failing_file),
    (Grade::File, places::failing_test),
    (Grade::File, places::include_chain),
    (Grade::File, names::user_of_symbol),
    (Grade::File, places::file_in_output),
    (Grade::Lead, build_file::of_the_target),
    (Grade::Lead, built_from::ingredient),
    (Grade::Lead, build_file::of_an_ingredient),
];

pub struct Link {
    pub grade: Grade,
    pub reason: String,
}

pub struct LinkedCommit<'c> {
    pub commit: &'c ChangedCommit,
    pub link: Link,
}

pub fn strongest_link(footprint: &Footprint, files: &[ChangedFile], places: &[Location]) -> Option<Link> {
    let files: Vec<_> = files.iter().filter(|file| !file.is_cosmetic() || footprint.minds_comments(file)).collect();
    if files.is_empty() {
        return None;
    }
    let comparison = Comparison { footprint, files, places };
    SEARCHES.iter().find_map(|(grade, search)| Some(Link { grade: *grade, reason: search(&comparison)? }))
}

/// The commits that have a link, the strongest first. `commits` starts with the oldest.
pub fn ranked<'c>(footprint: &Footprint, commits: &'c [ChangedCommit]) -> Vec<LinkedCommit<'c>> {
    let mut places = footprint.places.clone();
    let mut suspects = Vec::new();
    for commit in commits.iter().rev() {
        if let Some(link) = strongest_link(footprint, &commit.files, &places) {
            suspects.push(LinkedCommit { commit, link });
        }
        // Follows each failing line back through the commit, as `git blame` does.
        for place in &mut places {
            if let Some(file) = commit.files.iter().find(|file| footprint.project.is_same_file(&place.file, &file.path))
            {
                place.line = place.line.and_then(|line| file.line_before(line as usize)?.try_into().ok());
                place.file = file.former_path.clone().unwrap_or(file.path.clone());
            }
        }
    }
    suspects.sort_by_key(|suspect| suspect.link.grade);
    suspects
}

/// How many of the first of these are equally likely.
pub fn count_of_likeliest(ranked: &[LinkedCommit]) -> usize {
    match ranked.first().map(|first| first.link.grade) {
        // A failure shows in one file and may well come from another.
        Some(Grade::File) => ranked.len(),
        best => ranked.iter().take_while(|other| Some(other.link.grade) == best).count(),
    }
}
