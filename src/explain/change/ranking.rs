//! How strong a link is, and which commits have the strongest. Being the newest breaks no tie.

use super::footprint::Footprint;
use super::{Comparison, build_file, built_from, definitions, modules, names, places, vicinity};
use crate::explain::diff::{ChangedCommit, ChangedFile};
use crate::model::Location;

/// From the strongest to the weakest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// The very edit that gives the failure.
    Direct,
    /// An edit to the failing line, or to the definition of something that it uses.
    Name,
    /// An edit that may matter, in a file that the log names.
    File,
    /// An edit to one of the many files that the failing thing is built from.
    Lead,
}

/// It returns what the change did, as in "it touched a.c".
type Search = fn(&Comparison) -> Option<String>;

#[derive(Clone, Copy, PartialEq)]
enum Basis {
    /// The diff shows it.
    Fact,
    Judgement,
}

/// The ways to link a change to a failure, the strongest first.
const STRONG: &[(Grade, Basis, Search)] = &[
    (Grade::Direct, Basis::Fact, places::new_failing_line),
    (Grade::Direct, Basis::Fact, places::lost_file),
    (Grade::Direct, Basis::Fact, modules::lost),
    (Grade::Direct, Basis::Judgement, names::lost_name),
    (Grade::Direct, Basis::Judgement, build_file::names_the_failure),
    (Grade::Name, Basis::Fact, places::failing_line),
    (Grade::Name, Basis::Judgement, places::line_above),
    (Grade::Name, Basis::Judgement, names::changed_declaration),
    (Grade::Name, Basis::Judgement, names::new_use_of_symbol),
    (Grade::Name, Basis::Judgement, definitions::of_compilation),
];
/// They give the grade `File` for an edit that may matter, and a lead for any other.
const BY_FILE: &[Search] = &[
    definitions::of_called_function,
    places::failing_file,
    places::failing_test,
    places::include_chain,
    names::user_of_symbol,
    names::mention,
    places::file_in_output,
    modules::frame,
];
const LEADS: &[Search] =
    &[build_file::of_the_target, built_from::ingredient, modules::imported, build_file::of_an_ingredient];

#[derive(Clone)]
pub struct Link {
    pub grade: Grade,
    pub deed: String,
    /// That the deed matters is a judgement.
    pub is_judged: bool,
}

pub struct LinkedCommit<'c> {
    pub commit: &'c ChangedCommit,
    pub link: Link,
    /// No other commit is more likely to have brought the failure.
    pub is_likeliest: bool,
}

impl Link {
    pub fn reason(&self) -> String {
        if self.is_judged { format!("likely, since {}", self.deed) } else { self.deed.clone() }
    }
}

pub fn strongest_link(footprint: &Footprint, files: &[ChangedFile], places: &[Location]) -> Option<Link> {
    let files: Vec<_> = files.iter().filter(|file| !file.is_cosmetic() || footprint.minds_comments(file)).collect();
    if files.is_empty() {
        return None;
    }
    let all = Comparison { footprint, files, places };
    let strong = STRONG.iter().find_map(|(grade, basis, search)| {
        Some(Link { grade: *grade, deed: search(&all)?, is_judged: *basis == Basis::Judgement })
    });
    let first = |searches: &[Search], comparison: &Comparison, grade| {
        searches.iter().find_map(|search| Some(Link { grade, deed: search(comparison)?, is_judged: true }))
    };
    let by_file = || {
        let files = all.files().filter(|file| vicinity::may_matter(&all, file)).collect();
        first(BY_FILE, &Comparison { footprint, files, places }, Grade::File)
    };
    strong.or_else(by_file).or_else(|| first(LEADS, &all, Grade::Lead)).or_else(|| first(BY_FILE, &all, Grade::Lead))
}

/// The commits that have a link, the likeliest first. `commits` starts with the oldest.
pub fn ranked<'c>(
    footprint: &Footprint,
    commits: &'c [ChangedCommit],
    is_candidate: impl Fn(&ChangedCommit) -> bool,
) -> Vec<LinkedCommit<'c>> {
    let mut places = footprint.places.clone();
    let mut newest_first = Vec::new();
    for commit in commits.iter().rev() {
        if is_candidate(commit)
            && let Some(link) = strongest_link(footprint, &commit.files, &places)
        {
            newest_first.push(LinkedCommit { commit, link, is_likeliest: false });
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
    mark_likeliest(footprint, &mut newest_first);
    newest_first.sort_by_key(|one| (!one.is_likeliest, one.link.grade));
    newest_first
}

fn mark_likeliest(footprint: &Footprint, newest_first: &mut [LinkedCommit]) {
    let Some(best) = newest_first.iter().map(|one| one.link.grade).min() else { return };
    let oldest_of_best = newest_first.iter().rposition(|one| one.link.grade == best).unwrap_or(0);
    for (age, one) in newest_first.iter_mut().enumerate() {
        let is_later = age < oldest_of_best;
        one.is_likeliest = match best {
            _ if one.link.grade == best => true,
            // A check passes until something else changes, so whoever wrote it may be the last to be at fault.
            Grade::Direct if footprint.fails_at_a_check() => is_later,
            Grade::Name if footprint.fails_at_a_check() => true,
            // A line that compiled when it was written fails once a definition changes under it.
            Grade::Direct => is_later && one.link.grade == Grade::Name,
            // A failure shows in one file and may well come from another.
            Grade::File => true,
            Grade::Name | Grade::Lead => false,
        };
    }
}
