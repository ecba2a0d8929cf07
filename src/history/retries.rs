//! Tests that failed and then passed on a retry.

use crate::model::{Cause, Finding, FindingFacts, GenericReason, Kind, Report, State, Test, cause_id};
use std::collections::{BTreeMap, HashSet};

pub struct Recoveries<'r> {
    reports: &'r [Report],
    /// The positions of the reports in which each test recovered.
    by_test: BTreeMap<&'r str, Vec<usize>>,
}

impl<'r> Recoveries<'r> {
    pub fn of(reports: &'r [Report]) -> Self {
        let mut by_test: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (index, report) in reports.iter().enumerate() {
            for test in &report.recovered_tests {
                by_test.entry(&test.name).or_default().push(index);
            }
        }
        Self { reports, by_test }
    }

    /// One flaky test among many that a mistake broke does not make the mistake flaky.
    pub fn evidence_for(&self, cause: &Cause) -> Option<String> {
        let mut last = None;
        for sighting in &cause.sightings {
            let tests = &self.reports[sighting.report].findings[sighting.finding].tests;
            last = Some(tests.iter().find_map(|test| self.by_test.get(test.name.as_str()))?);
        }
        self.evidence(last?)
    }

    fn evidence(&self, runs: &[usize]) -> Option<String> {
        let (latest, earlier) = runs.split_last()?;
        let more = if earlier.is_empty() { String::new() } else { format!(" and {} more", earlier.len()) };
        Some(format!("passed on a retry in {}{more}", self.reports[*latest].input))
    }

    /// A cause for each test that recovered and never failed for good.
    pub fn without_findings<'b>(&self, builder_of: &dyn Fn(usize) -> &'b str) -> Vec<Cause> {
        let findings = self.reports.iter().flat_map(|report| &report.findings);
        let failed: HashSet<&str> = findings.flat_map(|finding| &finding.tests).map(|test| &*test.name).collect();
        let mut causes = Vec::new();
        for (name, runs) in self.by_test.iter().filter(|(name, _)| !failed.contains(*name)) {
            let tests = vec![Test::named((*name).to_owned())];
            let facts = FindingFacts { generic_reason: Some(GenericReason::Vague), ..FindingFacts::default() };
            let finding = Finding {
                kind: Kind::TestFailure,
                message: format!("{name}: failed"),
                tests,
                facts,
                ..Finding::default()
            };
            let mut named = HashSet::new();
            let builders = runs.iter().map(|index| builder_of(*index)).filter(|builder| named.insert(*builder));
            let builders = builders.map(str::to_owned).collect();
            causes.push(Cause {
                id: cause_id(&finding),
                kind: finding.kind,
                message: finding.message,
                inputs: runs.iter().map(|index| self.reports[*index].input.clone()).collect(),
                builders,
                state: Some(State::Flaky),
                state_evidence: self.evidence(runs),
                ..Cause::default()
            });
        }
        causes
    }
}
