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
                let (old, new) = (latest(&before.cause(), &later_ids), latest(&after.cause(), &later_ids));
                if old != new {
                    later_ids.insert(old, new);
                }
            }
        }
    }
    for finding in reports.iter_mut().flat_map(|report| &mut report.findings) {
        if later_ids.contains_key(&*finding.cause()) {
            finding.cause_id = latest(&finding.cause(), &later_ids);
        }
    }
}

fn latest<'i>(mut id: &'i str, later_ids: &'i HashMap<String, String>) -> String {
    while let Some(later) = later_ids.get(id) {
        id = later;
    }
    id.to_owned()
}

/// Pairs each cause that has gone with one that has come, if only their lines differ.
fn moved<'r>(before: &'r Report, after: &'r Report) -> Vec<(&'r Finding, &'r Finding)> {
    let only_in = |own: &'r Report, other: &'r Report| {
        let others: HashSet<_> = other.findings.iter().map(Finding::cause).collect();
        own.findings.iter().filter(move |finding| !others.contains(&finding.cause()))
    };
    let mut come: Vec<&Finding> = only_in(after, before).collect();
    let pair = |gone: &'r Finding| Some((gone, come.remove(come.iter().position(|new| new.may_be_moved(gone))?)));
    only_in(before, after).filter_map(pair).collect()
}
