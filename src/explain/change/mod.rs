//! Answers "is it my change?". Finding no link proves nothing, so `unrelated` needs a reason of its own.

mod build_file;
mod built_from;
mod footprint;
mod names;
mod places;
mod programs;
mod project;

pub use project::Project;

use super::baseline::Precedent;
use super::diff::{Change, ChangedCommit, ChangedFile};
use crate::model::{ChangeLink, Commit, Confidence, Finding, Kind, Location, Relation};
use footprint::{Footprint, has_word};

const NO_LINK: &str = "no link to the changed files was found, which does not rule one out";

/// The files of a change or of a commit, set against one failure.
struct Comparison<'c> {
    footprint: &'c Footprint<'c>,
    /// Without those whose edits cannot matter to this failure.
    files: Vec<&'c ChangedFile>,
    /// Where it failed, as these files numbered the lines.
    places: &'c [Location],
}

/// The ways to link a change to a failure, the strongest first. Each returns its reason.
const SEARCHES: &[fn(&Comparison) -> Option<String>] = &[
    places::failing_line,
    places::lost_file,
    names::lost_name,
    build_file::names_the_failure,
    places::failing_file,
    names::changed_name,
    places::failing_test,
    places::include_chain,
    names::user_of_symbol,
    places::file_in_output,
    build_file::of_the_target,
    built_from::ingredient,
    build_file::of_an_ingredient,
];

/// The first so many of [`SEARCHES`] find the very edit that gives the failure.
const DIRECT_SEARCHES: usize = 4;

struct Tie {
    /// The position in [`SEARCHES`].
    weakness: usize,
    reason: String,
}

/// A commit that has a link to a failure.
pub struct Suspect<'c> {
    pub commit: &'c ChangedCommit,
    pub reason: String,
    weakness: usize,
}

pub fn relate(finding: &Finding, change: &Change, precedent: &Precedent, project: &Project) -> ChangeLink {
    let plain = |relation, reason: &str| ChangeLink { relation, reason: reason.to_owned(), commit: None };
    let footprint = Footprint::new(finding, project);
    // A stored report's link is to another change.
    let given =
        finding.change.as_ref().filter(|given| given.relation == Relation::Related && !project.is_report_stored);
    if let Some(given) = given {
        return with_commit_of_fix(&footprint, change, &given.reason);
    }
    // A change can make its own file need more memory, but cannot lose a worker.
    let may_be_the_code = !finding.is_fault_of_machine() || finding.kind == Kind::OutOfMemory;
    let link = if may_be_the_code { strongest_link(&footprint, &change.files, &footprint.places) } else { None };
    match (link, precedent) {
        // Most logs do not say which push they are of.
        (Some(link), Precedent::Same) if link.weakness < DIRECT_SEARCHES => {
            let reason = link.reason.trim_start_matches("likely, since ");
            return plain(Relation::Unknown, &format!("{reason}, so the baseline may not be from before it"));
        }
        (_, Precedent::Same) => return plain(Relation::Unrelated, "the baseline has the same failure"),
        (Some(link), _) => return with_commit(&footprint, change, &link),
        (None, _) => {}
    }
    if finding.is_fault_of_machine() && finding.confidence == Confidence::High {
        return plain(Relation::Unrelated, &format!("a fault of the machine ({})", finding.kind.label()));
    }
    if may_be_the_code
        && change.commits.iter().any(|commit| commit.built_before)
        && let Some(earlier) = suspects(finding, &change.commits, project).iter().find(|one| one.commit.built_before)
    {
        let commit = &earlier.commit.commit;
        let reason = format!("no link was found, but the earlier commit {commit} has one: {}", earlier.reason);
        return ChangeLink { relation: Relation::Unknown, reason, commit: Some(commit.clone()) };
    }
    match precedent {
        Precedent::Doubtful(doubt) => plain(Relation::Unknown, &format!("no link was found, and {doubt}")),
        _ if !change.files.is_empty() && change.files.iter().all(ChangedFile::is_cosmetic) => {
            plain(Relation::Unknown, "it changed only comments and layout")
        }
        _ => plain(Relation::Unknown, NO_LINK),
    }
}

fn with_commit(footprint: &Footprint, change: &Change, link: &Tie) -> ChangeLink {
    let mut suspects = ranked(footprint, &change.commits);
    // A commit with a weaker link than the whole is not the one: the rest may not be committed yet.
    suspects.retain(|suspect| !suspect.commit.built_before && suspect.weakness <= link.weakness);
    let Some(first) = suspects.first() else { return related(&link.reason, change, &[]) };
    let as_likely = suspects.iter().take_while(|other| other.weakness == first.weakness);
    let commits: Vec<&Commit> = as_likely.map(|suspect| &suspect.commit.commit).collect();
    related(if change.commits.len() > 1 { &first.reason } else { &link.reason }, change, &commits)
}

/// The search for a fix has found the edit. If no search here does, the files that its reason names tell the commit.
fn with_commit_of_fix(footprint: &Footprint, change: &Change, reason: &str) -> ChangeLink {
    let link = strongest_link(footprint, &change.files, &footprint.places);
    let is_named = |commit: &&ChangedCommit| commit.files.iter().any(|file| has_word(reason, &file.path));
    let named: Vec<&Commit> = change.commits.iter().rev().filter(is_named).map(|commit| &commit.commit).collect();
    let found = link.and_then(|link| with_commit(footprint, change, &link).commit);
    match &found {
        Some(found) if named.is_empty() || named.contains(&found) => related(reason, change, &[found]),
        _ => related(reason, change, &named),
    }
}

/// `commits` are equally likely. The reason names the first, unless the change has no other.
fn related(reason: &str, change: &Change, commits: &[&Commit]) -> ChangeLink {
    let reason = match commits {
        [only] if change.commits.len() > 1 => format!("{reason} (commit {only})"),
        [first, _, ..] => format!("{reason} (commit {first}; {} more as likely)", commits.len() - 1),
        _ => reason.to_owned(),
    };
    ChangeLink { relation: Relation::Related, reason, commit: commits.first().copied().cloned() }
}

/// The commits that have a link to the finding: the strongest first, and among equals the newest.
/// `commits` starts with the oldest, and ends with the one that failed.
pub fn suspects<'c>(finding: &Finding, commits: &'c [ChangedCommit], project: &Project) -> Vec<Suspect<'c>> {
    ranked(&Footprint::new(finding, project), commits)
}

fn ranked<'c>(footprint: &Footprint, commits: &'c [ChangedCommit]) -> Vec<Suspect<'c>> {
    let mut places = footprint.places.clone();
    let mut suspects = Vec::new();
    for commit in commits.iter().rev() {
        if let Some(Tie { weakness, reason }) = strongest_link(footprint, &commit.files, &places) {
            suspects.push(Suspect { commit, reason, weakness });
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
    suspects.sort_by_key(|suspect| suspect.weakness);
    suspects
}

fn strongest_link(footprint: &Footprint, files: &[ChangedFile], places: &[Location]) -> Option<Tie> {
    let files: Vec<_> = files.iter().filter(|file| !file.is_cosmetic() || footprint.minds_comments(file)).collect();
    if files.is_empty() {
        return None;
    }
    let comparison = Comparison { footprint, files, places };
    SEARCHES.iter().enumerate().find_map(|(weakness, search)| Some(Tie { weakness, reason: search(&comparison)? }))
}

impl<'c> Comparison<'c> {
    fn files(&self) -> impl Iterator<Item = &'c ChangedFile> {
        self.files.iter().copied()
    }

    /// The changed file that a path of the log stands for.
    fn changed(&self, logged: &str) -> Option<&'c ChangedFile> {
        let is_it = |path: &String| self.footprint.project.is_same_file(logged, path);
        self.files().find(|file| is_it(&file.path) || file.former_path.as_ref().is_some_and(is_it))
    }
}
