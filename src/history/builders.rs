//! What sets the builders that have a cause apart from those that are free of it.

use super::is_free_of;
use crate::model::{Cause, Report, State, Timeline};
use std::collections::BTreeSet;

/// Each is compared with every builder, and a table shows fewer.
const MOST_CAUSES: usize = 200;

pub fn set_apart(causes: &mut [Cause], reports: &[Report], timelines: &[Timeline]) {
    // A flake spares a builder by chance.
    let is_steady =
        |cause: &&mut Cause| matches!(cause.state, Some(State::New | State::Ongoing)) && !cause.fault_of_machine;
    for cause in causes.iter_mut().filter(is_steady).take(MOST_CAUSES) {
        let Some(sighting) = cause.sightings.first() else { continue };
        let bad = &reports[sighting.report];
        let (mut with, mut without) = (Vec::new(), Vec::new());
        for timeline in timelines {
            let latest = timeline.report(timeline.runs.len() - 1, reports);
            // An earlier run may be from before the cause began.
            let is_recent = latest.build.revision == bad.build.revision || latest.build.started >= bad.build.started;
            if cause.builders.contains(&timeline.builder) {
                with.push((timeline, latest));
            } else if is_recent && is_free_of(latest, &bad.findings[sighting.finding], bad) {
                without.push((timeline, latest));
            }
        }
        cause.only_with = only_in(&with, &without, |(_, report)| settings(report));
        if cause.only_with.is_empty() && with.len() > 1 {
            let words = only_in(&with, &without, |(timeline, _)| name_words(timeline));
            cause.only_with = words.into_iter().map(|word| format!("\"{word}\" in their names")).collect();
        }
    }
}

/// A builder whose traits are not known shows no difference.
fn only_in<B>(with: &[B], without: &[B], traits: impl Fn(&B) -> BTreeSet<String>) -> Vec<String> {
    let others: Vec<BTreeSet<String>> = without.iter().map(&traits).collect();
    if others.is_empty() || others.iter().any(BTreeSet::is_empty) {
        return Vec::new();
    }
    let shared = with.iter().map(traits).reduce(|one, other| &one & &other).unwrap_or_default();
    shared.into_iter().filter(|own| !others.iter().any(|other| other.contains(own))).collect()
}

fn settings(report: &Report) -> BTreeSet<String> {
    let options = report.build.configure.iter().flat_map(|command| command.split_whitespace());
    // A path differs from machine to machine.
    let options = options.filter(|word| word.contains('=') && !word.contains(['/', '\\']));
    report.build.settings.iter().cloned().chain(options.map(str::to_owned)).collect()
}

fn name_words(timeline: &Timeline) -> BTreeSet<String> {
    let words = timeline.builder.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| word.contains(char::is_alphabetic)).map(str::to_lowercase).collect()
}
