//! Answers "is it my change?". Finding no link proves nothing, so `unrelated` needs a reason of its own.

mod build_file;
mod built_from;
mod footprint;
mod names;
mod places;
mod programs;
mod project;
mod ranking;

pub use project::Project;

use super::baseline::Precedent;
use super::diff::{Change, ChangedCommit, ChangedFile};
use crate::model::{ChangeLink, Confidence, Finding, Kind, Location, Relation, Suspect};
use footprint::{Footprint, has_word};
use ranking::{Grade, Link, LinkedCommit, count_of_likeliest, ranked, strongest_link};

const LIKELY: &str = "likely, since ";
const NO_LINK: &str = "no link to the changed files was found, which does not rule one out";

/// The files of a change or of a commit, set against one failure.
struct Comparison<'c> {
    footprint: &'c Footprint<'c>,
    /// Without those whose edits cannot matter to this failure.
    files: Vec<&'c ChangedFile>,
    /// Where it failed, as these files numbered the lines.
    places: &'c [Location],
}

pub fn relate(finding: &Finding, change: &Change, precedent: &Precedent, project: &Project) -> ChangeLink {
    let plain = |relation, reason: &str| ChangeLink::new(relation, reason);
    let footprint = Footprint::new(finding, project);
    // A stored report's link is to another change.
    let given =
        finding.change.as_ref().filter(|given| given.relation == Relation::Related && !project.is_report_stored);
    if let Some(given) = given {
        return with_commits_of_fix(&footprint, change, &given.reason);
    }
    // A change can make its own file need more memory, but cannot lose a worker.
    let may_be_the_code = !finding.is_fault_of_machine() || finding.kind == Kind::OutOfMemory;
    let link = if may_be_the_code { strongest_link(&footprint, &change.files, &footprint.places) } else { None };
    match (link, precedent) {
        // Most logs do not say which push they are of.
        (Some(link), Precedent::Same) if link.grade == Grade::Direct => {
            let reason = link.reason.trim_start_matches(LIKELY);
            return plain(Relation::Unknown, &format!("{reason}, so the baseline may not be from before it"));
        }
        (_, Precedent::Same) => return plain(Relation::Unrelated, "the baseline has the same failure"),
        (Some(link), _) if link.grade == Grade::Lead && *precedent != Precedent::Passed => {
            return only_a_lead(&footprint, change, &link);
        }
        (Some(link), _) => return with_commits(&footprint, change, &link),
        (None, _) => {}
    }
    if finding.is_fault_of_machine() && finding.confidence == Confidence::High {
        return plain(Relation::Unrelated, &format!("a fault of the machine ({})", finding.kind.label()));
    }
    if may_be_the_code && change.commits.iter().any(|commit| commit.built_before) {
        let mut earlier = ranked(&footprint, &change.commits);
        earlier.retain(|one| one.commit.built_before);
        earlier.truncate(count_of_likeliest(&earlier));
        match &earlier[..] {
            [] => {}
            [LinkedCommit { commit: ChangedCommit { commit, .. }, link }] => {
                let reason = format!("no link was found, but the earlier commit {commit} has one: {}", link.reason);
                return ChangeLink { commit: Some(commit.clone()), ..plain(Relation::Unknown, &reason) };
            }
            _ => {
                let link = plain(Relation::Unknown, "no link was found, but earlier commits have one");
                return ChangeLink { suspects: as_suspects(&earlier), ..link };
            }
        }
    }
    match precedent {
        Precedent::Doubtful(doubt) => plain(Relation::Unknown, &format!("no link was found, and {doubt}")),
        _ if !change.files.is_empty() && change.files.iter().all(ChangedFile::is_cosmetic) => {
            plain(Relation::Unknown, "it changed only comments and layout")
        }
        _ => plain(Relation::Unknown, NO_LINK),
    }
}

/// The commits of the change that may have made its link. One with a weaker link than the whole is none of them, unless
/// it ties with one that is: the rest may not be committed yet.
fn likeliest<'c>(footprint: &Footprint, change: &'c Change, link: &Link) -> Vec<LinkedCommit<'c>> {
    let mut linked = ranked(footprint, &change.commits);
    linked.retain(|one| !one.commit.built_before);
    let is_committed = linked.first().is_some_and(|first| first.link.grade <= link.grade);
    linked.truncate(if is_committed { count_of_likeliest(&linked) } else { 0 });
    linked
}

fn with_commits(footprint: &Footprint, change: &Change, link: &Link) -> ChangeLink {
    let linked = likeliest(footprint, change, link);
    let reason = match &linked[..] {
        [only] if change.commits.len() > 1 => &only.link.reason,
        _ => &link.reason,
    };
    related(reason, change, as_suspects(&linked))
}

/// Most changes touch something that the failing thing is built from, also when the failure is older or flaky.
fn only_a_lead(footprint: &Footprint, change: &Change, link: &Link) -> ChangeLink {
    let deed = link.reason.trim_start_matches(LIKELY);
    let reason = format!("{deed}, but the failure may be older; a --baseline that passed would settle it");
    let suspects = if change.commits.len() > 1 { as_suspects(&likeliest(footprint, change, link)) } else { Vec::new() };
    ChangeLink { suspects, ..ChangeLink::new(Relation::Unknown, reason) }
}

/// The search for a fix has found the edit. Unless a search here does too, the files that its reason names tell the commit.
fn with_commits_of_fix(footprint: &Footprint, change: &Change, reason: &str) -> ChangeLink {
    let link = strongest_link(footprint, &change.files, &footprint.places);
    let mut linked = link.map_or(Vec::new(), |link| likeliest(footprint, change, &link));
    let is_named = |commit: &ChangedCommit| commit.files.iter().any(|file| has_word(reason, &file.path));
    // The reason may name a file that its commit only took out of a list, so the very edit counts for more.
    let has_edit = linked.first().is_some_and(|first| first.link.grade == Grade::Direct);
    if !has_edit && change.commits.iter().any(is_named) {
        linked.retain(|one| is_named(one.commit));
        if linked.first().is_none_or(|first| first.link.grade > Grade::Name) {
            let link = || Link { grade: Grade::File, reason: "it touched a file that the reason names".to_owned() };
            let named = change.commits.iter().rev().filter(|commit| is_named(commit));
            linked = named.map(|commit| LinkedCommit { commit, link: link() }).collect();
        }
    }
    related(reason, change, as_suspects(&linked))
}

/// A commit is named only if it has no equal. The reason says which, unless the change has no other.
fn related(reason: &str, change: &Change, suspects: Vec<Suspect>) -> ChangeLink {
    let mut link = ChangeLink::new(Relation::Related, reason);
    match &suspects[..] {
        [only] => {
            if change.commits.len() > 1 {
                link.reason = format!("{reason} (commit {})", only.commit);
            }
            link.commit = Some(only.commit.clone());
        }
        _ => link.suspects = suspects,
    }
    link
}

fn as_suspects(ranked: &[LinkedCommit]) -> Vec<Suspect> {
    let likeliest = count_of_likeliest(ranked);
    let suspect = |(index, one): (usize, &LinkedCommit)| Suspect {
        commit: one.commit.commit.clone(),
        reason: one.link.reason.clone(),
        is_linked: true,
        is_tied: likeliest > 1 && index < likeliest,
    };
    ranked.iter().enumerate().map(suspect).collect()
}

/// The commits that have a link to the finding, the strongest first. `commits` ends with the one that failed.
pub fn suspects(finding: &Finding, commits: &[ChangedCommit], project: &Project) -> Vec<Suspect> {
    as_suspects(&ranked(&Footprint::new(finding, project), commits))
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
