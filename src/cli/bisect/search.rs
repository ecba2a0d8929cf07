//! Chooses the next commit to run, from how the runs so far have ended. It runs nothing itself.

use super::range::Step;
use super::wanted::Outcome;
use std::collections::HashMap;

/// After so many runs that say nothing, the commits that are left are all suspects.
const MOST_SKIPS: usize = 20;

pub struct Search<'r> {
    steps: &'r [Step],
    positions: HashMap<&'r str, usize>,
    outcomes: HashMap<String, Outcome>,
    /// The position of the earliest step that is known to show the failure.
    bad: usize,
}

impl<'r> Search<'r> {
    /// The last step shows the failure.
    pub fn new(steps: &'r [Step]) -> Self {
        let positions = steps.iter().enumerate().map(|(position, step)| (step.revision.as_str(), position)).collect();
        Self { steps, positions, outcomes: HashMap::new(), bad: steps.len() - 1 }
    }

    pub fn record(&mut self, revision: &str, outcome: Outcome) {
        self.outcomes.insert(revision.to_owned(), outcome);
        if let Some(position) = self.positions.get(revision).filter(|_| outcome == Outcome::Shows) {
            self.bad = *position;
        }
    }

    fn parents(&self, position: usize) -> impl Iterator<Item = usize> {
        self.steps[position].parents.iter().filter_map(|parent| self.positions.get(parent.as_str()).copied())
    }

    /// Marks the starts and all their ancestors.
    fn ancestry(&self, starts: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut is_marked = vec![false; self.steps.len()];
        starts.into_iter().for_each(|start| is_marked[start] = true);
        for position in (0..self.steps.len()).rev() {
            if is_marked[position] {
                self.parents(position).for_each(|parent| is_marked[parent] = true);
            }
        }
        is_marked
    }

    fn outcome_at(&self, position: usize) -> Option<Outcome> {
        self.outcomes.get(&self.steps[position].revision).copied()
    }

    /// The positions of the steps that may have brought the failure.
    fn candidates(&self) -> Vec<usize> {
        let all = 0..self.steps.len();
        let is_before_bad = self.ancestry([self.bad]);
        let is_cleared =
            self.ancestry(all.clone().filter(|position| self.outcome_at(*position) == Some(Outcome::Free)));
        all.filter(|position| *position == self.bad || is_before_bad[*position] && !is_cleared[*position]).collect()
    }

    pub fn suspects(&self) -> Vec<&'r Step> {
        self.candidates().into_iter().map(|position| &self.steps[position]).collect()
    }

    /// The revisions that the suspects start from.
    pub fn parents_of_suspects(&self) -> Vec<&'r str> {
        let suspects = self.suspects();
        let own: std::collections::HashSet<&String> = suspects.iter().map(|step| &step.revision).collect();
        suspects
            .iter()
            .flat_map(|step| &step.parents)
            .filter(|parent| !own.contains(parent))
            .map(String::as_str)
            .collect()
    }

    /// A run has shown each of those to be free of the failure.
    pub fn is_enclosed(&self) -> bool {
        self.parents_of_suspects().iter().all(|parent| self.outcomes.get(*parent) == Some(&Outcome::Free))
    }

    /// Unless some are skipped.
    pub fn runs_left(&self) -> usize {
        self.candidates().len().next_power_of_two().ilog2() as usize
    }

    pub fn next(&self) -> Option<&'r str> {
        if self.outcomes.values().filter(|outcome| **outcome == Outcome::Hidden).count() >= MOST_SKIPS {
            return None;
        }
        // Across a merge, a parent may be only presumed free, and nobody is named on that.
        let untried_parent =
            || self.parents_of_suspects().into_iter().find(|parent| !self.outcomes.contains_key(*parent));
        self.most_telling().map(|position| self.steps[position].revision.as_str()).or_else(untried_parent)
    }

    /// The one that parts the candidates most evenly, away from any that had to be skipped.
    fn most_telling(&self) -> Option<usize> {
        let candidates = self.candidates();
        // For each candidate, how many candidates it has in its history.
        let mut weights: HashMap<usize, usize> = HashMap::new();
        for &position in &candidates {
            let weight = match self.parents(position).filter_map(|parent| weights.get(&parent)).collect::<Vec<_>>()[..]
            {
                [] => 1,
                [only] => only + 1,
                _ => {
                    let is_ancestor = self.ancestry([position]);
                    candidates.iter().filter(|other| is_ancestor[**other]).count()
                }
            };
            weights.insert(position, weight);
        }
        let skipped: Vec<usize> = candidates
            .iter()
            .filter(|own| self.outcome_at(**own) == Some(Outcome::Hidden))
            .map(|own| weights[own])
            .collect();
        let worth = |position: &usize| {
            let weight = weights[position];
            let balance = weight.min(candidates.len() - weight);
            (skipped.iter().map(|other| other.abs_diff(weight)).fold(balance, usize::min), balance)
        };
        let untried = candidates.iter().copied().filter(|own| *own != self.bad && self.outcome_at(*own).is_none());
        untried.max_by_key(worth)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Outcome::*;

    /// Each step is named by its position from 1, and 0 is the base.
    fn steps(parents: &[&[usize]]) -> Vec<Step> {
        let step = |(name, parents): (usize, &&[usize])| Step {
            revision: name.to_string(),
            parents: parents.iter().map(usize::to_string).collect(),
            commit: None,
        };
        (1..).zip(parents).map(step).collect()
    }

    fn line(length: usize) -> Vec<Step> {
        let parents: Vec<[usize; 1]> = (0..length).map(|parent| [parent]).collect();
        steps(&parents.iter().map(|parent| &parent[..]).collect::<Vec<_>>())
    }

    /// The suspects, whether runs enclose them, and the number of runs.
    fn search(steps: &[Step], outcome: impl Fn(usize) -> Outcome) -> (Vec<usize>, bool, u32) {
        let mut search = Search::new(steps);
        search.record("0", outcome(0));
        let mut runs = 0;
        while let Some(revision) = search.next() {
            search.record(revision, outcome(revision.parse().unwrap()));
            runs += 1;
        }
        (search.suspects().iter().map(|step| step.revision.parse().unwrap()).collect(), search.is_enclosed(), runs)
    }

    #[test]
    fn any_commit_of_a_line_is_found_by_halving() {
        for length in 1..40 {
            for guilty in 1..=length {
                let (suspects, is_enclosed, runs) = search(&line(length), |at| if at >= guilty { Shows } else { Free });
                assert_eq!((suspects, is_enclosed), (vec![guilty], true));
                assert!(runs <= length.next_power_of_two().ilog2(), "{guilty} of {length}");
            }
        }
    }

    #[test]
    fn skipped_commits_stay_suspects_only_next_to_the_first_bad_one() {
        let outcome = |guilty| {
            move |at| match at {
                4..=6 => Hidden,
                _ if at >= guilty => Shows,
                _ => Free,
            }
        };
        assert_eq!(search(&line(10), outcome(5)).0, [4, 5, 6, 7]);
        assert_eq!(search(&line(10), outcome(9)).0, [9]);
        assert_eq!(search(&line(10), outcome(2)).0, [2]);
    }

    #[test]
    fn a_merge_brings_what_neither_side_has() {
        let merged = steps(&[&[0], &[1], &[0], &[2, 3], &[4]]);
        assert_eq!(search(&merged, |at| if at >= 4 { Shows } else { Free }).0, [4]);
        assert_eq!(search(&merged, |at| if at >= 3 { Shows } else { Free }).0, [3]);
        assert_eq!(search(&merged, |at| if at == 0 || at == 3 { Free } else { Shows }).0, [1]);
    }

    #[test]
    fn a_failure_from_before_the_branch_is_not_enclosed() {
        let forked_earlier = steps(&[&[99], &[1, 0]]);
        let (suspects, is_enclosed, _) = search(&forked_earlier, |at| if at == 0 { Free } else { Shows });
        assert_eq!((suspects, is_enclosed), (vec![1], false));
    }
}
