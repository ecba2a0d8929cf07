//! The four questions: does it fail every time, does the base fail too, which commit brings it, does the patch mend it.

use super::answer::Answer;
use super::doubt::Doubts;
use super::process::{End, PASS};
use super::range::Range;
use super::search::Search;
use super::trial::{Run, Trial};
use super::wanted::{Outcome, Wanted};
use super::{narrowing, patch};
use crate::explain::Change;
use crate::model::{Again, ChangeLink, Finding, Kind, Relation, Report, Reruns};
use crate::support::text::counted;
use anyhow::Result;
use std::collections::HashSet;
use std::rc::Rc;

/// Runs on the tip: for what a compiler says, for any other failure, and for one that has passed once.
const RUNS_OF_BUILD_ERROR: usize = 2;
const RUNS_OF_TEST: usize = 3;
const RUNS_OF_FLAKE: usize = 5;
/// Beyond the logarithm of the number of commits. What the search leaves of them goes to checking its answer.
const SPARE_RUNS: usize = 5;
/// Where there is a sign of a flake: further runs of the commit, and as many of each parent.
const RUNS_IN_DOUBT: usize = 5;

/// Also returns whether the failure showed.
pub fn settle(mut trial: Trial, given: Option<Report>) -> Result<(Report, bool)> {
    let range = trial.range.clone();
    trial.runs_left = RUNS_OF_TEST + 1 + range.steps.len().next_power_of_two().ilog2() as usize;
    let given = given.as_ref().map(|report| Wanted::new(report, 0));
    let (run, has_shown) = first_failure(&mut trial, given.as_ref())?;
    if !has_shown {
        return Ok((not_shown(&trial, &run, given)?, false));
    }
    let mut change = Change::since(&format!("{}..{}", range.base, range.tip), trial.scratch.root())?;
    // A snapshot is no commit of the user's, and nobody needs a hint to run `bisect`.
    change.commits.retain(|own| {
        range.steps.iter().any(|step| step.commit.as_ref().is_some_and(|commit| commit.is_at(&own.commit.revision)))
    });
    change.since = None;
    let new_words = narrowing::new_words(&change);
    let doubts = Doubts::about(&change);
    let mut report = trial.explained(&run, change)?;
    if let Some(given) = &given {
        report.findings.sort_by_key(|finding| !given.is(finding));
    }
    let seen = report.clone();
    trial.scratch.generates_always = seen.findings[0].kind == Kind::ConfigureError;
    trial.narrowed = narrowing::script(&seen.findings[0], &trial.words, &new_words);

    let mut causes = HashSet::new();
    let firsts = (0..seen.findings.len()).filter(|position| causes.insert(&seen.findings[*position].cause_id));
    let mut searched: Option<Answer> = None;
    for position in firsts.take(if given.is_some() { 1 } else { usize::MAX }) {
        let mut wanted = Wanted::new(&seen, position);
        let answer = match &searched {
            None => answer(&mut trial, &mut wanted, &range, &doubts, position == 0)?,
            Some(Answer::BroughtBy(step)) if came_with(&trial, &wanted, &step.revision, &step.parents) => {
                Answer::BroughtBy(step)
            }
            Some(_) => continue,
        };
        for finding in
            report.findings.iter_mut().filter(|own| own.cause_id == wanted.finding.cause_id && wanted.is(own))
        {
            answer.write_into(finding, &range);
            finding.reruns = finding.reruns.or(Some(reruns_on(&trial, &wanted, &range.tip)));
        }
        searched = searched.or(Some(answer).filter(|answer| !answer.clears_the_change()));
        // Those runs were for the first failure alone.
        trial.narrowed = None;
        trial.runs.retain(|run| !run.is_narrowed);
    }
    let is_brought = |finding: &Finding| {
        finding.change.as_ref().is_some_and(|link| link.proven && link.relation == Relation::Related)
    };
    report.findings.sort_by_key(|finding| !is_brought(finding));
    let apply_patch = patch::try_out(&mut trial, &mut report)?;
    Ok((Report { again: Again { apply_patch, ..Again::default() }, ..trial.scratch.as_of_original(&report)? }, true))
}

/// Runs the tip until the failure shows, or is not going to. Returns the last run.
fn first_failure(trial: &mut Trial, given: Option<&Wanted>) -> Result<(Rc<Run>, bool)> {
    let tip = trial.range.tip.clone();
    loop {
        let run = trial.nth_run(&tip, trial.runs.len())?;
        let outcome = match given {
            Some(wanted) => wanted.outcome_of(&run),
            None if run.end == PASS => Outcome::Free,
            None if run.end == End::PastLimit => Outcome::Hidden,
            None => Outcome::Shows,
        };
        let may_be_flaky = !given.is_some_and(Wanted::is_repeatable) && trial.runs.len() < RUNS_OF_FLAKE;
        if outcome != Outcome::Free || !may_be_flaky {
            return Ok((run, outcome == Outcome::Shows));
        }
        trial.runs_left = RUNS_OF_FLAKE - trial.runs.len();
    }
}

/// The given log's report, which says so, or else that of the last run.
fn not_shown(trial: &Trial, last: &Run, given: Option<Wanted>) -> Result<Report> {
    let runs = counted(trial.runs.len(), "run");
    let own = trial.scratch.as_of_original(&last.report)?;
    let Some(wanted) = given else {
        let warning = format!("nothing failed in {runs}, so there was nothing to search for");
        return Ok(Report { warnings: Vec::from_iter((last.end == PASS).then_some(warning)), ..own });
    };
    let reason = match own.findings.first().filter(|_| wanted.outcome_of(last) == Outcome::Hidden) {
        Some(other) => format!("another error hides it here: {}", other.message),
        None => {
            format!("it did not show in {runs} here, so it may be flaky, or need another machine or other settings")
        }
    };
    let mut report = wanted.report.clone();
    report.findings[0].change = Some(ChangeLink::new(Relation::Unknown, reason));
    report.findings[0].reruns = Some(reruns_on(trial, &wanted, &trial.range.tip));
    Ok(report)
}

fn reruns_on(trial: &Trial, wanted: &Wanted, revision: &str) -> Reruns {
    let runs = || trial.runs.iter().filter(|run| run.revision == revision);
    let failed = runs().filter(|run| wanted.outcome_of(run) == Outcome::Shows).count();
    Reruns { failed: failed as u32, of: runs().count() as u32 }
}

/// Whether the runs for another failure have shown where this one begins too.
fn came_with(trial: &Trial, wanted: &Wanted, revision: &str, parents: &[String]) -> bool {
    let always = |revision: &str, outcome| {
        let mut runs = trial.runs.iter().filter(|run| run.revision == revision).peekable();
        runs.peek().is_some() && runs.all(|run| wanted.outcome_of(run) == outcome)
    };
    always(&trial.range.tip, Outcome::Shows)
        && always(revision, Outcome::Shows)
        && parents.iter().all(|parent| always(parent, Outcome::Free))
}

fn answer<'r>(
    trial: &mut Trial,
    wanted: &mut Wanted,
    range: &'r Range,
    doubts: &Doubts,
    is_first: bool,
) -> Result<Answer<'r>> {
    // One run of the base may clear any number of further failures.
    if !is_first && trial.outcome(wanted, &range.base, 0)? == Outcome::Shows {
        return older(trial, wanted, range);
    }
    if let Some(answer) = unsteadiness(trial, wanted, range)? {
        return Ok(answer);
    }
    trial.runs_left = 1 + range.steps.len().next_power_of_two().ilog2() as usize;
    let at_base = trial.outcome(wanted, &range.base, 0)?;
    if at_base == Outcome::Shows || range.steps.is_empty() {
        return older(trial, wanted, range);
    }
    let mut search = Search::new(&range.steps);
    search.record(&range.base, at_base);
    while let Some(revision) = search.next() {
        trial.runs_left = search.runs_left();
        search.record(revision, trial.outcome(wanted, revision, 0)?);
    }
    let steps = search.suspects();
    let ([step], true) = (&steps[..], search.is_enclosed()) else {
        return Ok(Answer::OneOf { is_new: at_base == Outcome::Free || search.is_enclosed(), steps });
    };
    if wanted.is_repeatable() {
        return Ok(Answer::BroughtBy(step));
    }
    let checks = step.parents.iter().map(|parent| (parent, Outcome::Shows)).chain([(&step.revision, Outcome::Free)]);
    let is_in_doubt = doubts.are_raised_by(&step.revision, wanted, trial);
    for (revision, contradiction) in checks {
        let has_spare_run = trial.count < range.steps.len().ilog2() as usize + SPARE_RUNS;
        trial.runs_left = if is_in_doubt { RUNS_IN_DOUBT } else { has_spare_run.into() };
        let made = trial.runs.iter().filter(|run| run.revision == *revision).count();
        for number in made..made + trial.runs_left {
            if trial.outcome(wanted, revision, number)? == contradiction {
                return Ok(Answer::Flaky(revision, reruns_on(trial, wanted, revision)));
            }
        }
    }
    Ok(Answer::BroughtBy(step))
}

fn older<'r>(trial: &mut Trial, wanted: &Wanted, range: &Range) -> Result<Answer<'r>> {
    let base = trial.nth_run(&range.base, 0)?;
    let is_old = |symbol| base.report.findings.iter().any(|finding| finding.has_symbol(symbol));
    Ok(if wanted.finding.symbols.iter().all(is_old) { Answer::Older } else { Answer::PartlyOlder })
}

/// `None` if the tip fails in this way every time.
fn unsteadiness<'r>(trial: &mut Trial, wanted: &mut Wanted, range: &'r Range) -> Result<Option<Answer<'r>>> {
    let mut needed = if wanted.is_repeatable() { RUNS_OF_BUILD_ERROR } else { RUNS_OF_TEST };
    let mut outcomes = Vec::new();
    while outcomes.len() < needed {
        let run = trial.nth_run(&range.tip, outcomes.len())?;
        wanted.has_unsteady_words |= wanted.outcome_of(&run) == Outcome::Hidden && wanted.has_test_in(&run);
        let outcome = wanted.outcome_of(&run);
        if outcome == Outcome::Free {
            needed = RUNS_OF_FLAKE;
            trial.runs_left = needed - outcomes.len() - 1;
        }
        // A test may fail only after others, which is no flake.
        if run.is_narrowed && outcome != Outcome::Shows {
            trial.narrowed = None;
            trial.runs.retain(|other| !Rc::ptr_eq(other, &run));
            continue;
        }
        outcomes.push(outcome);
    }
    Ok(if outcomes.contains(&Outcome::Free) {
        Some(Answer::Flaky(&range.tip, reruns_on(trial, wanted, &range.tip)))
    } else if outcomes.contains(&Outcome::Hidden) && !wanted.is_repeatable() {
        // A parallel build stops at whichever of its errors comes first.
        Some(Answer::Unsteady)
    } else {
        None
    })
}
