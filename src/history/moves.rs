//! An edit above an error moves it to another line, which gives it another `cause_id`. It is still the same mistake.

use crate::model::{Finding, Report, Timeline};
use std::collections::{HashMap, HashSet};

/// Gives the findings of a mistake that has moved the id of its latest place.
pub fn follow(reports: &mut [Report], timelines: &[Timeline]) {
    let mut later_ids: HashMap<String, String> = HashMap::new();
    for timeline in timelines {
        let runs: Vec<&Report> = timeline.runs.iter().map(|run| &reports[run.report]).collect();
        for pair in runs.windows(2) {
            for (before, after) in moved(pair[0], pair[1]) {
                let (old, new) = (latest(&before.cause_id, &mut later_ids), latest(&after.cause_id, &mut later_ids));
                if old != new {
                    later_ids.insert(old, new);
                }
            }
        }
    }
    for finding in reports.iter_mut().flat_map(|report| &mut report.findings) {
        if later_ids.contains_key(&finding.cause_id) {
            finding.cause_id = latest(&finding.cause_id, &mut later_ids);
        }
    }
}

/// Points each id on the way at the latest, since an error may move in every run.
fn latest(id: &str, later_ids: &mut HashMap<String, String>) -> String {
    let mut passed = Vec::new();
    let mut latest = id.to_owned();
    while let Some(later) = later_ids.get(&latest) {
        passed.push(std::mem::replace(&mut latest, later.clone()));
    }
    later_ids.extend(passed.into_iter().map(|id| (id, latest.clone())));
    latest
}

/// Pairs each cause that has gone with one that has come, if only their lines differ.
fn moved<'r>(before: &'r Report, after: &'r Report) -> Vec<(&'r Finding, &'r Finding)> {
    let only_in = |own: &'r Report, other: &'r Report| {
        let others: HashSet<_> = other.findings.iter().map(|finding| &finding.cause_id).collect();
        own.findings.iter().filter(move |finding| !others.contains(&finding.cause_id))
    };
    let mut come: HashMap<&str, Vec<&Finding>> = HashMap::new();
    for finding in only_in(after, before) {
        come.entry(&finding.fingerprint).or_default().push(finding);
    }
    let pair = |gone: &'r Finding| {
        let alike = come.get_mut(gone.fingerprint.as_str())?;
        Some((gone, alike.remove(alike.iter().position(|new| new.may_be_moved(gone))?)))
    };
    only_in(before, after).filter_map(pair).collect()
}
