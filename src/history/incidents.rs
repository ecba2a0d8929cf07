//! Makes one incident of the causes that began in the same runs and share a test or a place.

use crate::model::{Cause, Confidence, Finding, GenericReason, Report, Symptom};
use crate::support::text::{file_name, push_new};
use std::collections::{BTreeMap, HashMap};

/// Each incident is its most telling cause, with the findings of the others after its own.
pub fn merged(causes: Vec<Cause>, reports: &[Report]) -> Vec<Cause> {
    // Each cause leads to an earlier one of its incident, or to itself.
    let mut links: Vec<usize> = (0..causes.len()).collect();
    let mut first_with = HashMap::new();
    for (index, cause) in causes.iter().enumerate().filter(|(_, cause)| !cause.fault_of_machine) {
        let Some(start) = start_of(cause, reports) else { continue };
        for subject in findings(cause, reports).flat_map(subjects) {
            let key = (start, cause.state.map(|state| state.word()), &cause.known_issue, subject);
            let other = first_of(&links, *first_with.entry(key).or_insert(index));
            let own = first_of(&links, index);
            links[own.max(other)] = own.min(other);
        }
    }
    let mut incidents: BTreeMap<usize, Vec<Cause>> = BTreeMap::new();
    for (index, cause) in causes.into_iter().enumerate() {
        incidents.entry(first_of(&links, index)).or_default().push(cause);
    }
    let incident = |mut causes: Vec<Cause>| {
        causes.sort_by_key(|cause| findings(cause, reports).next().map(vagueness));
        causes.into_iter().reduce(absorb)
    };
    incidents.into_values().filter_map(incident).collect()
}

fn first_of(links: &[usize], mut index: usize) -> usize {
    while links[index] != index {
        index = links[index];
    }
    index
}

fn findings<'r>(cause: &Cause, reports: &'r [Report]) -> impl Iterator<Item = &'r Finding> {
    cause.sightings.iter().map(|sighting| &reports[sighting.report].findings[sighting.finding])
}

/// What the first bad run has in common with other builders' runs of the same sources: its revision, or else its day.
fn start_of<'r>(cause: &'r Cause, reports: &'r [Report]) -> Option<&'r str> {
    let input = cause.onset.first_bad.as_ref()?;
    let first = cause.sightings.iter().map(|sighting| &reports[sighting.report]).find(|run| run.input == *input)?;
    let day = cause.onset.first_bad_name.as_ref().filter(|name| name.parse::<jiff::civil::Date>().is_ok());
    Some(first.build.revision.as_ref().or(day).unwrap_or(input))
}

fn subjects(finding: &Finding) -> impl Iterator<Item = (&str, Option<u32>)> {
    let tests = finding.tests.iter().filter(|test| !test.is_shard).map(|test| (test.name.as_str(), None));
    // Many checks fail in one helper, for reasons of their own.
    let place =
        finding.location.as_ref().filter(|place| place.line.is_some() && finding.facts.generic_reason.is_none());
    tests.chain(place.map(|place| (file_name(&place.file), place.line)))
}

fn vagueness(finding: &Finding) -> [bool; 4] {
    let reason = finding.facts.generic_reason;
    let is_guess = finding.confidence == Confidence::Low;
    [is_guess, reason == Some(GenericReason::Vague), finding.location.is_none(), reason.is_some()]
}

fn absorb(mut lead: Cause, other: Cause) -> Cause {
    let known: std::collections::HashSet<String> = lead.inputs.iter().cloned().collect();
    lead.inputs.extend(other.inputs.into_iter().filter(|input| !known.contains(input)));
    other.builders.into_iter().for_each(|builder| push_new(&mut lead.builders, builder));
    lead.sightings.extend(other.sightings);
    lead.also.push(Symptom { id: other.id, message: other.message });
    lead
}
