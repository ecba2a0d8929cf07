//! Finds the nearest run of a builder that would have shown a failure, without asking each run between.

use super::reach::{self, Milestone, Tests};
use crate::model::{Finding, Report, Timeline};
use std::collections::HashMap;

/// Of one builder. Positions are those in its timeline.
pub struct Witnesses<'r> {
    runs: Vec<&'r Report>,
    /// The runs that passed each milestone, the oldest first.
    by_milestone: HashMap<Milestone<'r>, Vec<Witness>>,
}

struct Witness {
    position: usize,
    tests: Tests,
    /// The indexes in the same list of the nearest ones that ran more tests.
    earlier_with_more: Option<usize>,
    later_with_more: Option<usize>,
}

impl<'r> Witnesses<'r> {
    pub fn of(timeline: &Timeline, reports: &'r [Report]) -> Self {
        let runs: Vec<&Report> = timeline.runs.iter().map(|run| &reports[run.report]).collect();
        let mut by_milestone: HashMap<Milestone, Vec<Witness>> = HashMap::new();
        for (position, run) in runs.iter().enumerate() {
            for (milestone, tests) in reach::passed_by(run) {
                let witness = Witness { position, tests, earlier_with_more: None, later_with_more: None };
                by_milestone.entry(milestone).or_default().push(witness);
            }
        }
        by_milestone.values_mut().for_each(|list| link(list));
        Self { runs, by_milestone }
    }

    /// The last run before the one at `position`, and the first after it, that got as far as its finding.
    pub fn around(&self, position: usize, finding: &'r Finding) -> (Option<usize>, Option<usize>) {
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for (milestone, fewest) in reach::needed_for(finding, self.runs[position]) {
            let Some(list) = self.by_milestone.get(&milestone) else { continue };
            let has_enough = |witness: &Witness| witness.tests >= fewest;
            let position_of = |index: usize| list[index].position;
            let earlier = list.partition_point(|witness| witness.position < position).checked_sub(1);
            before.extend(search(list, earlier, |witness| witness.earlier_with_more, has_enough).map(position_of));
            let later = Some(list.partition_point(|witness| witness.position <= position));
            after.extend(search(list, later, |witness| witness.later_with_more, has_enough).map(position_of));
        }
        (before.into_iter().max(), after.into_iter().min())
    }
}

fn link(list: &mut [Witness]) {
    for index in 0..list.len() {
        let has_more = |other: &Witness| other.tests > list[index].tests;
        let found = search(list, index.checked_sub(1), |other| other.earlier_with_more, has_more);
        list[index].earlier_with_more = found;
    }
    for index in (0..list.len()).rev() {
        let has_more = |other: &Witness| other.tests > list[index].tests;
        let found = search(list, Some(index + 1), |other| other.later_with_more, has_more);
        list[index].later_with_more = found;
    }
}

/// The index of the first that is wanted, from `start` on along the links.
fn search(
    list: &[Witness],
    start: Option<usize>,
    next: fn(&Witness) -> Option<usize>,
    is_wanted: impl Fn(&Witness) -> bool,
) -> Option<usize> {
    let mut index = start?;
    while !is_wanted(list.get(index)?) {
        index = next(&list[index])?;
    }
    Some(index)
}
