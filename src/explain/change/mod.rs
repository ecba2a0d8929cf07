//! Answers "is it my change?". Finding no link proves nothing, so `unrelated` needs a reason of its own.

mod build_file;
mod built_from;
mod definitions;
mod footprint;
mod modules;
mod names;
mod places;
mod programs;
mod project;
mod ranking;
mod vicinity;

pub use project::Project;
pub use vicinity::looks_harmless;

use super::baseline::Precedent;
use super::diff::{Change, ChangedCommit, ChangedFile};
use super::fix::Blame;
use crate::model::{ChangeLink, Confidence, Finding, Kind, Location, Relation, Suspect};
use footprint::Footprint;
use ranking::{Grade, Link, LinkedCommit, ranked, strongest_link};

const NO_LINK: &str = "no link to the changed files was found, which does not rule one out";

/// The files of a change or of a commit, set against one failure.
struct Comparison<'c> {
    footprint: &'c Footprint<'c>,
    /// Without those whose edits cannot matter to this failure.
    files: Vec<&'c ChangedFile>,
    /// Where it failed, as these files numbered the lines.
    places: &'c [Location],
}

/// `blame` is what the search for a fix has found the change to have done.
pub fn relate(
    finding: &Finding,
    change: &Change,
    blame: Option<&Blame>,
    precedent: &Precedent,
    project: &Project,
) -> ChangeLink {
    let plain = |relation, reason: &str| ChangeLink::new(relation, reason);
    let footprint = Footprint::new(finding, project);
    if let Some(blame) = blame {
        return with_commits_of_fix(&footprint, change, blame);
    }
    // A change can make its own file need more memory, but cannot lose a worker.
    let may_be_the_code = !finding.is_fault_of_machine() || finding.kind == Kind::OutOfMemory;
    let link = if may_be_the_code { strongest_link(&footprint, &change.files, &footprint.places) } else { None };
    match (link, precedent) {
        // Most logs do not say which push they are of.
        (Some(link), Precedent::Same) if link.grade == Grade::Direct || !link.is_judged => {
            return plain(Relation::Unknown, &format!("{}, so the baseline may not be from before it", link.deed));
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
        let mut earlier = ranked(&footprint, &change.commits, |commit| commit.built_before);
        earlier.retain(|one| one.is_likeliest);
        match &earlier[..] {
            [] => {}
            [LinkedCommit { commit: ChangedCommit { commit, .. }, link, .. }] => {
                let reason = format!("no link was found, but the earlier commit {commit} has one: {}", link.reason());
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
    let mut linked = ranked(footprint, &change.commits, |commit| !commit.built_before);
    let is_committed = linked.first().is_some_and(|first| first.link.grade <= link.grade);
    linked.retain(|one| is_committed && one.is_likeliest);
    linked
}

fn with_commits(footprint: &Footprint, change: &Change, link: &Link) -> ChangeLink {
    let linked = likeliest(footprint, change, link);
    let reason = match &linked[..] {
        [only] if change.commits.len() > 1 => only.link.reason(),
        _ => link.reason(),
    };
    related(&reason, change, as_suspects(&linked))
}

/// Most changes touch something that the failing thing is built from, also when the failure is older or flaky.
fn only_a_lead(footprint: &Footprint, change: &Change, link: &Link) -> ChangeLink {
    let reason = format!("{}, but the failure may be older or flaky; `buildtriage bisect` would settle it", link.deed);
    let suspects = if change.commits.len() > 1 { as_suspects(&likeliest(footprint, change, link)) } else { Vec::new() };
    ChangeLink { suspects, is_lead: true, ..ChangeLink::new(Relation::Unknown, reason) }
}

/// The commits that did the deed, and any that collide with it by an edit of their own that gives the failure.
fn with_commits_of_fix(footprint: &Footprint, change: &Change, blame: &Blame) -> ChangeLink {
    let deed = Link { grade: Grade::Direct, deed: format!("it {}", blame.deed), is_judged: false };
    let doers = change.commits.iter().rev().filter(|commit| blame.is_done_by(&commit.files));
    let mut linked: Vec<_> =
        doers.map(|commit| LinkedCommit { commit, link: deed.clone(), is_likeliest: true }).collect();
    // Otherwise the deed is not committed yet.
    if !linked.is_empty() {
        let others = ranked(footprint, &change.commits, |commit| !blame.is_done_by(&commit.files));
        linked.extend(others.into_iter().filter(|one| one.link.grade == Grade::Direct));
    }
    related(&deed.reason(), change, as_suspects(&linked))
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
    let has_tie = ranked.iter().filter(|one| one.is_likeliest).count() > 1;
    let suspect = |one: &LinkedCommit| Suspect {
        commit: one.commit.commit.clone(),
        // That it is listed as a suspect says how sure this is.
        reason: if has_tie { one.link.deed.clone() } else { one.link.reason() },
        is_linked: true,
        is_tied: has_tie && one.is_likeliest,
    };
    ranked.iter().map(suspect).collect()
}

/// The commits that have a link to the finding, the strongest first. `commits` ends with the one that failed.
pub fn suspects(finding: &Finding, commits: &[ChangedCommit], project: &Project) -> Vec<Suspect> {
    as_suspects(&ranked(&Footprint::new(finding, project), commits, |_| true))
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
