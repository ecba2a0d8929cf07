//! What the runs have shown of one failure, and how a finding says it.

use super::range::{Range, Step};
use crate::model::{ChangeLink, Finding, Relation, Reruns, Suspect};
use crate::support::text::counted;

pub enum Answer<'r> {
    /// It came and went on this revision.
    Flaky(&'r str, Reruns),
    /// The tip failed each time, but not in the same way.
    Unsteady,
    /// The base has it too.
    Older,
    /// The base has only some of its symbols.
    PartlyOlder,
    /// Its parents are free of it.
    BroughtBy(&'r Step),
    /// Other errors hide which of them it is. Unless it is known to be new, it may be older than all.
    OneOf { steps: Vec<&'r Step>, is_new: bool },
}

impl Answer<'_> {
    pub fn clears_the_change(&self) -> bool {
        matches!(self, Self::Flaky(..) | Self::Older)
    }

    pub fn write_into(&self, finding: &mut Finding, range: &Range) {
        let proven = |relation, reason: String| ChangeLink { proven: true, ..ChangeLink::new(relation, reason) };
        let unknown = |reason: String| ChangeLink::new(Relation::Unknown, reason);
        let base = range.name_of(&range.base);
        let link = match self {
            Self::Flaky(revision, reruns) => {
                finding.reruns = Some(*reruns);
                let place =
                    if *revision == range.tip { "the same sources".to_owned() } else { range.name_of(revision) };
                unknown(format!("it is flaky: it failed in {} of {} runs of {place}", reruns.failed, reruns.of))
            }
            Self::Unsteady => unknown("the same sources fail in another way from run to run".to_owned()),
            Self::Older if range.steps.is_empty() => proven(
                Relation::Unrelated,
                format!("the checkout is {base}; give an earlier --since to search before it"),
            ),
            Self::Older => proven(Relation::Unrelated, format!("{base} fails in the same way")),
            Self::PartlyOlder => unknown(format!("{base} fails in the same way, but for only some of these symbols")),
            Self::BroughtBy(step) => {
                let reason = brought_by(step, range) + &deed_of(step, finding).unwrap_or_default();
                ChangeLink { commit: step.commit.clone(), ..proven(Relation::Related, reason) }
            }
            Self::OneOf { steps, is_new } => {
                let count = counted(steps.len(), "commit");
                let link = if *is_new {
                    proven(Relation::Related, format!("other errors hide where it begins, which leaves {count}"))
                } else {
                    unknown(format!("other errors hide where it begins: in {count}, or before the change"))
                };
                ChangeLink { suspects: suspects(steps), ..link }
            }
        };
        finding.change = Some(link);
    }
}

fn brought_by(step: &Step, range: &Range) -> String {
    match (&step.commit, &step.parents[..]) {
        (None, [head]) => format!("it comes with the uncommitted edits, and {} is free of it", range.name_of(head)),
        (_, [_, _, ..]) => format!("it comes with the merge {}, and each side is free of it", step.as_commit()),
        _ => format!("it comes with commit {}", step.as_commit()),
    }
}

/// What the log alone had against that step, since the hints go on from it.
fn deed_of(step: &Step, finding: &Finding) -> Option<String> {
    let link = finding.change.as_ref()?;
    let deed = match &step.commit {
        Some(commit) if link.commit.as_ref().is_some_and(|named| named.is_at(&commit.revision)) => {
            link.reason.strip_suffix(&format!(" (commit {commit})")).unwrap_or(&link.reason)
        }
        Some(commit) => &link.suspects.iter().find(|suspect| suspect.commit.is_at(&commit.revision))?.reason,
        None if link.relation == Relation::Related && link.commit.is_none() && link.suspects.is_empty() => &link.reason,
        None => return None,
    };
    Some(format!("; {deed}"))
}

/// The last is the first that shows the failure.
fn suspects(steps: &[&Step]) -> Vec<Suspect> {
    let suspect = |(age, step): (usize, &&Step)| Suspect {
        commit: step.as_commit(),
        reason: if age == 0 { "the first that shows it" } else { "it was skipped" }.to_owned(),
        is_linked: true,
        is_tied: true,
    };
    steps.iter().rev().enumerate().map(suspect).collect()
}
