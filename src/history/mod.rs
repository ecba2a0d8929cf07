//! Causes over many logs, and over time. These are pure functions of reports.

mod builders;
mod incidents;
mod moves;
mod reach;
mod retries;
mod runs;
mod state;
#[cfg(test)]
mod tests;
mod witnesses;

pub use reach::is_repeatable;

use crate::model::{Cause, Diagnosis, Finding, Novelty, Onset, Report, Sighting, Suspect, Timeline};
use state::Course;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use witnesses::Witnesses;

/// The runs of one builder among which a failure began.
pub struct Window<'r> {
    pub finding: &'r Finding,
    pub last_good: &'r Report,
    /// Those after the last good one, up to and with the first bad one.
    pub runs: Vec<&'r Report>,
}

/// Ranks the commits of a window, which takes more than reports.
pub type FindSuspects<'f> = &'f dyn Fn(&Window) -> Vec<Suspect>;

/// Groups the findings of all reports.
pub fn of_batch(mut reports: Vec<Report>) -> Diagnosis {
    reports.iter_mut().for_each(Report::account_for_unread);
    let mut causes = grouped(&reports, &|index| reports[index].build.builder.as_deref());
    sort(&mut causes);
    Diagnosis::new(reports, causes, Vec::new())
}

/// Takes the reports as runs over time, and gives each cause its state.
pub fn over_time(mut reports: Vec<Report>, find_suspects: FindSuspects) -> Diagnosis {
    reports.iter_mut().for_each(Report::account_for_unread);
    let timelines = runs::timelines(&reports);
    moves::follow(&mut reports, &timelines);
    let mut places = vec![(0, 0); reports.len()];
    for (line, timeline) in timelines.iter().enumerate() {
        for (position, run) in timeline.runs.iter().enumerate() {
            places[run.report] = (line, position);
        }
    }
    let mut causes = grouped(&reports, &|index| Some(&timelines[places[index].0].builder));
    let recoveries = retries::Recoveries::of(&reports);
    let witnesses: Vec<Witnesses> = timelines.iter().map(|timeline| Witnesses::of(timeline, &reports)).collect();
    for cause in &mut causes {
        // The latest run shows the failure as it is now.
        cause.sightings.sort_by_cached_key(|sighting| {
            let (line, position) = places[sighting.report];
            timelines[line].runs.len() - position
        });
        let course = Course::of(cause, &reports, &timelines, &witnesses, &places);
        course.describe(cause, &recoveries, find_suspects);
    }
    let mut causes = incidents::merged(causes, &reports);
    builders::set_apart(&mut causes, &reports, &timelines);
    let only_retried = recoveries.without_findings(&|index| &timelines[places[index].0].builder);
    causes.extend(only_retried);
    sort(&mut causes);
    Diagnosis::new(reports, causes, timelines)
}

/// Whether `run` got as far as the finding of `bad`, and does not have it.
pub fn is_free_of(run: &Report, finding: &Finding, bad: &Report) -> bool {
    run.findings.iter().all(|own| own.cause_id != finding.cause_id && !own.may_be_moved(finding))
        && reach::has_reached(run, finding, bad)
}

/// Where each cause of the last run began, by its id. `runs` are one builder's, the oldest first.
pub fn onsets(mut runs: Vec<Report>, find_suspects: FindSuspects) -> HashMap<String, Onset> {
    let timelines = [runs::in_given_order(&runs)];
    moves::follow(&mut runs, &timelines);
    let places: Vec<(usize, usize)> = (0..runs.len()).map(|position| (0, position)).collect();
    let witnesses = [Witnesses::of(&timelines[0], &runs)];
    let onset = |cause: Cause| {
        let onset = Course::of(&cause, &runs, &timelines, &witnesses, &places).latest_onset(&cause, find_suspects)?;
        Some((cause.id, onset))
    };
    grouped(&runs, &|_| None).into_iter().filter_map(onset).collect()
}

/// A cause for each `cause_id`, in the order in which they first show.
fn grouped<'b>(reports: &[Report], builder_of: &dyn Fn(usize) -> Option<&'b str>) -> Vec<Cause> {
    let mut causes: Vec<Cause> = Vec::new();
    let mut positions = HashMap::new();
    let mut builders = HashSet::new();
    for (index, report) in reports.iter().enumerate() {
        for (rank, finding) in report.findings.iter().enumerate() {
            let position = *positions.entry(finding.cause_id.as_str()).or_insert(causes.len());
            if position == causes.len() {
                causes.push(first_seen(finding));
            }
            let cause = &mut causes[position];
            if cause.sightings.last().is_none_or(|last| last.report != index) {
                cause.inputs.push(report.input.clone());
            }
            if let Some(builder) = builder_of(index).filter(|builder| builders.insert((position, *builder))) {
                cause.builders.push(builder.to_owned());
            }
            if finding.baseline == Some(Novelty::New) {
                cause.baseline = finding.baseline;
            }
            cause.known_issue = cause.known_issue.take().or_else(|| finding.known_issue.clone());
            cause.sightings.push(Sighting { report: index, finding: rank });
        }
    }
    causes
}

fn first_seen(finding: &Finding) -> Cause {
    Cause {
        id: finding.cause_id.clone(),
        kind: finding.kind,
        message: finding.message.clone(),
        fault_of_machine: finding.is_fault_of_machine(),
        baseline: finding.baseline,
        onset: finding.since.clone().unwrap_or_default(),
        ..Cause::default()
    }
}

/// What needs someone comes first: the new before the old, and what a log leads with before what follows in it.
fn sort(causes: &mut [Cause]) {
    causes.sort_by_cached_key(|cause| {
        let leads_no_log = cause.sightings.iter().all(|sighting| sighting.finding > 0);
        let is_old = cause.baseline == Some(Novelty::Existing);
        (
            cause.known_issue.is_some(),
            cause.fault_of_machine,
            cause.state,
            is_old,
            leads_no_log,
            Reverse(cause.inputs.len()),
        )
    });
}

impl Timeline {
    fn report<'r>(&self, position: usize, reports: &'r [Report]) -> &'r Report {
        &reports[self.runs[position].report]
    }
}
