//! The course of one cause on each builder, and the state that follows from it.

use super::reach::is_repeatable;
use super::retries::Recoveries;
use super::witnesses::Witnesses;
use super::{FindSuspects, Window};
use crate::model::{Cause, Finding, Onset, Report, Run, State, Suspect, Timeline};
use crate::support::text::listed;
use std::collections::{BTreeMap, HashMap};

/// A flaky test that fails so many times in a row may be broken as well.
const SUSPICIOUS_STREAK: usize = 3;
/// Among the commits of more runs than this, a link to the failure is as likely to be chance.
pub const MOST_RUNS_IN_WINDOW: usize = 200;
const RUNS_LISTED: usize = 3;

pub struct Course<'r> {
    reports: &'r [Report],
    /// Of each builder in turn, the oldest first.
    streaks: Vec<Streak<'r>>,
}

/// Runs of one builder that show the cause, with none between them that is free of it. Numbers are positions in
/// the timeline.
struct Streak<'r> {
    timeline: &'r Timeline,
    /// Of its first run.
    finding: &'r Finding,
    good_before: Option<usize>,
    bad: Vec<usize>,
    good_after: Option<usize>,
}

impl<'r> Streak<'r> {
    fn first(&self) -> &'r Run {
        &self.timeline.runs[self.bad[0]]
    }

    fn end(&self) -> Option<&'r Run> {
        Some(&self.timeline.runs[self.good_after?])
    }
}

impl<'r> Course<'r> {
    /// `places` has each report's timeline and its position there. `witnesses` has an entry for each timeline.
    pub fn of(
        cause: &Cause,
        reports: &'r [Report],
        timelines: &'r [Timeline],
        witnesses: &[Witnesses<'r>],
        places: &[(usize, usize)],
    ) -> Self {
        let mut bad_runs: BTreeMap<(usize, usize), &Finding> = BTreeMap::new();
        for sighting in &cause.sightings {
            bad_runs.entry(places[sighting.report]).or_insert(&reports[sighting.report].findings[sighting.finding]);
        }
        let mut streaks: Vec<Streak> = Vec::new();
        for (&(line, position), finding) in &bad_runs {
            let timeline = &timelines[line];
            let (before, after) = witnesses[line].around(position, finding);
            let is_free = |from: usize, to: usize| bad_runs.range((line, from)..(line, to)).next().is_none();
            let good_after = after.filter(|after| is_free(position + 1, after + 1));
            match streaks.last_mut().filter(|last| std::ptr::eq(last.timeline, timeline) && last.good_after.is_none()) {
                Some(open) => {
                    open.bad.push(position);
                    open.good_after = good_after;
                }
                None => {
                    let good_before = before.filter(|before| is_free(*before, position));
                    streaks.push(Streak { timeline, finding, good_before, bad: vec![position], good_after });
                }
            }
        }
        Self { reports, streaks }
    }

    pub fn describe(&self, cause: &mut Cause, recoveries: &Recoveries, find_suspects: FindSuspects) {
        let flakiness = || recoveries.evidence_for(cause).or_else(|| self.on_one_revision()).or_else(|| self.twice());
        let flakiness =
            if self.streaks.iter().any(|streak| is_repeatable(streak.finding)) { None } else { flakiness() };
        let open: Vec<&Streak> = self.streaks.iter().filter(|streak| streak.good_after.is_none()).collect();
        let is_in_latest_run = |streak: &Streak| streak.bad[0] + 1 == streak.timeline.runs.len();
        let (state, evidence, relevant) = if let Some(mut evidence) = flakiness {
            let longest = open.iter().max_by_key(|streak| streak.bad.len());
            if let Some(streak) = longest.filter(|streak| streak.bad.len() >= SUSPICIOUS_STREAK) {
                let (count, builder) = (streak.bad.len(), &streak.timeline.builder);
                evidence += &format!("; but the last {count} runs of {builder} all failed, so it may be broken now");
            }
            (State::Flaky, Some(evidence), self.streaks.iter().collect())
        } else if open.is_empty() {
            let last: Vec<&Streak> = self.by_builder().filter_map(<[Streak]>::last).collect();
            let end = last.iter().filter_map(|streak| streak.end()).max_by_key(|run| run.time);
            (State::Fixed, end.map(|run| format!("gone since {}", run.name)), last)
        } else if self.streaks.iter().all(is_in_latest_run) {
            (State::New, None, open)
        } else {
            (State::Ongoing, None, open)
        };
        let span = |streak: &Streak| streak.good_before.map_or(usize::MAX, |good| streak.bad[0] - good);
        let age = |streak: &Streak| std::cmp::Reverse(streak.timeline.runs.len() - streak.bad[0]);
        let earliest = relevant.into_iter().min_by_key(|streak| (streak.first().time, age(streak), span(streak)));
        let has_author = state != State::Flaky && !cause.fault_of_machine;
        cause.onset =
            earliest.map(|streak| self.onset(streak, has_author.then_some(find_suspects))).unwrap_or_default();
        if let Some(streak) = earliest.filter(|_| state == State::Fixed && has_author) {
            cause.mended_by = self.menders(streak, &cause.onset.suspects, find_suspects);
        }
        cause.state = Some(state);
        cause.state_evidence = evidence;
    }

    /// `None` if the cause is gone.
    pub fn latest_onset(&self, cause: &Cause, find_suspects: FindSuspects) -> Option<Onset> {
        let streak = self.streaks.last().filter(|streak| streak.good_after.is_none())?;
        Some(self.onset(streak, (!cause.fault_of_machine).then_some(find_suspects)))
    }

    fn by_builder(&self) -> impl Iterator<Item = &[Streak<'r>]> {
        self.streaks.chunk_by(|one, other| std::ptr::eq(one.timeline, other.timeline))
    }

    fn onset(&self, streak: &Streak, find_suspects: Option<FindSuspects>) -> Onset {
        let report = |position| streak.timeline.report(position, self.reports);
        let window = streak.good_before.filter(|good| streak.bad[0] - good <= MOST_RUNS_IN_WINDOW).map(|good| Window {
            finding: streak.finding,
            last_good: report(good),
            runs: (good + 1..=streak.bad[0]).map(report).collect(),
        });
        Onset {
            first_bad: Some(report(streak.bad[0]).input.clone()),
            first_bad_name: Some(streak.first().name.clone()),
            last_good: streak.good_before.map(|good| report(good).input.clone()),
            suspects: window.zip(find_suspects).map(|(window, find)| find(&window)).unwrap_or_default(),
        }
    }

    /// The commits after the streak's last run. A revert of one that may have broken it stands out most.
    fn menders(&self, streak: &Streak, breakers: &[Suspect], find_suspects: FindSuspects) -> Vec<Suspect> {
        let report = |position| streak.timeline.report(position, self.reports);
        let last_bad = streak.bad[streak.bad.len() - 1];
        let Some(good) = streak.good_after.filter(|good| good - last_bad <= MOST_RUNS_IN_WINDOW) else {
            return Vec::new();
        };
        // Its lines are numbered as before these commits.
        let mut finding = streak.finding.clone();
        finding.location.iter_mut().chain(&mut finding.origin).for_each(|place| place.line = None);
        let runs = (last_bad + 1..=good).map(report).collect();
        let mut menders = find_suspects(&Window { finding: &finding, last_good: report(last_bad), runs });
        let reverted = |mender: &Suspect| {
            let subject = mender.commit.subject.as_deref()?.strip_prefix("Revert \"")?;
            breakers
                .iter()
                .find(|one| one.commit.subject.as_ref().is_some_and(|own| subject.starts_with(&format!("{own}\""))))
        };
        for mender in menders.iter_mut().filter(|mender| !mender.is_linked) {
            mender.reason = "it came between the last bad run and the next good one".to_owned();
        }
        let mut reverts = menders.iter().filter_map(|mender| Some((mender, reverted(mender)?)));
        if let (Some((revert, breaker)), None) = (reverts.next(), reverts.next()) {
            let reason = format!("it reverts {}", breaker.commit);
            return vec![Suspect { commit: revert.commit.clone(), reason, is_linked: true, is_tied: false }];
        }
        menders
    }

    /// One revision both passed and failed on a builder. Runs of one revision follow one another, as a rule, so the
    /// good runs next to a streak are the ones to compare.
    fn on_one_revision(&self) -> Option<String> {
        self.streaks.iter().find_map(|streak| {
            let report = |position: usize| streak.timeline.report(position, self.reports);
            let bad: HashMap<&str, &Report> = streak
                .bad
                .iter()
                .filter(|bad| !report(**bad).build.has_local_edits)
                .filter_map(|bad| Some((report(*bad).build.revision.as_deref()?, report(*bad))))
                .collect();
            streak.good_before.into_iter().chain(streak.good_after).map(report).find_map(|good| {
                let bad = bad.get(good.build.revision.as_deref()?).filter(|_| !good.build.has_local_edits)?;
                // The jobs of a matrix may share a name, and then share the number too.
                let may_be_other_job = good.build.number.is_some()
                    && (good.build.number, &good.build.url) == (bad.build.number, &bad.build.url);
                (!may_be_other_job)
                    .then(|| format!("one revision failed in {} and passed in {}", bad.input, good.input))
            })
        })
    }

    /// It has come and gone twice: on one builder, or on one after it had gone on another.
    fn twice(&self) -> Option<String> {
        let on_one = self.by_builder().find(|own| own.iter().filter(|streak| streak.good_after.is_some()).count() > 1);
        if let Some(own) = on_one {
            let starts: Vec<&str> = own.iter().map(|streak| streak.first().name.as_str()).collect();
            let (builder, starts) = (&own[0].timeline.builder, listed(&starts, RUNS_LISTED));
            return Some(format!("came and went on {builder}: {starts}"));
        }
        let ended = || self.streaks.iter().filter_map(|streak| Some((streak, streak.end()?.time?)));
        let (first, gone) = ended().min_by_key(|(_, gone)| *gone)?;
        let (second, _) =
            ended().find(|(streak, _)| streak.good_before.is_some() && streak.first().time > Some(gone))?;
        let place = |streak: &Streak| format!("{} ({})", streak.timeline.builder, streak.first().name);
        Some(format!("came and went on {}, and later on {}", place(first), place(second)))
    }
}
