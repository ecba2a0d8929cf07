//! Lines that may explain a failure if no known tool's error does.

use super::Position;
use crate::extractor::clue::Weight;
use crate::model::{Finding, Kind};
use crate::parser::Channel;

const KEPT: usize = 64;
/// The latest leads are kept whatever their weight, since the failure may come next.
const ALWAYS_KEPT: usize = 24;
const NEAR: u64 = 15;
const DOUBT: i32 = 40;
const LEAST_SCORE: i32 = 45;

struct Lead {
    finding: Finding,
    weight: Weight,
    at: Position,
    /// How many lines later a failure was first reported.
    distance: Option<u64>,
    is_doubted: bool,
    /// It came after a report of failure, so it is probably an effect.
    is_late: bool,
}

impl Lead {
    fn score(&self) -> i32 {
        let nearness = match self.distance {
            Some(0..=NEAR) => 20,
            Some(..=60) => 10,
            _ => 0,
        };
        self.weight as i32 + nearness - i32::from(self.is_doubted) * DOUBT - i32::from(self.is_late) * 15
    }
}

#[derive(Default)]
pub struct Leads {
    leads: Vec<Lead>,
}

impl Leads {
    pub fn add(&mut self, finding: Finding, weight: Weight, at: Position) {
        if self.leads.len() == KEPT {
            let weakest = (0..KEPT - ALWAYS_KEPT).rev().min_by_key(|index| self.leads[*index].score());
            self.leads.remove(weakest.unwrap_or(0));
        }
        let is_late =
            self.leads.iter().any(|lead| lead.distance.is_some_and(|lines| lines <= NEAR) && !lead.is_doubted);
        self.leads.push(Lead { finding, weight, at, distance: None, is_doubted: false, is_late });
    }

    /// Notes that a failure was reported here.
    pub fn anchor(&mut self, now: Position) {
        for lead in self.leads.iter_mut().rev().take_while(|lead| lead.distance.is_none()) {
            lead.distance = Some(now.tick - lead.at.tick);
        }
    }

    /// Where an excerpt stops is no report of failure, so a vague line gains nothing by being there.
    pub fn drop_vague_unanchored(&mut self) {
        self.leads.retain(|lead| lead.distance.is_some() || lead.weight >= Weight::Error);
    }

    /// Everything in a failed edge's output is at the failure.
    pub fn anchor_since(&mut self, tick: u64) {
        for lead in self.leads.iter_mut().rev().take_while(|lead| lead.at.tick >= tick) {
            (lead.distance, lead.is_late) = (Some(0), false);
        }
    }

    pub fn doubt_unanchored(&mut self) {
        self.leads
            .iter_mut()
            .rev()
            .take_while(|lead| lead.distance.is_none() && !lead.is_doubted)
            .for_each(|lead| lead.is_doubted = true);
    }

    pub fn doubt_since_line(&mut self, line: u64) {
        self.leads.iter_mut().filter(|lead| lead.at.line >= line).for_each(|lead| lead.is_doubted = true);
    }

    pub fn assign_channel(&mut self, channel: Channel, step: u32) {
        self.leads
            .iter_mut()
            .filter(|lead| lead.at.channel == Some(channel))
            .for_each(|lead| lead.finding.steps.push(step));
    }

    pub fn drop_where(&mut self, is_dropped: impl Fn(Position) -> bool) {
        self.leads.retain(|lead| !is_dropped(lead.at));
    }

    pub fn has_one_near(&self, now: Position) -> bool {
        self.leads.last().is_some_and(|lead| lead.weight >= Weight::Error && now.tick - lead.at.tick <= 3)
    }

    /// Whether the log stops right after an error.
    pub fn ends_the_log(&self, end: Position, least: Weight) -> bool {
        let reach = |lead: &Lead| if lead.weight >= Weight::Exception { 10 } else { 3 };
        self.leads.iter().any(|lead| lead.weight >= least && !lead.is_doubted && end.tick - lead.at.tick <= reach(lead))
    }

    /// Takes the best lead since that tick and forgets the others; the first wins among equals.
    /// If a cause at `explained_at` accounts for the failure, only a fault of the machine just before it can add anything.
    pub fn take_best(&mut self, since: u64, explained_at: Option<u64>) -> Option<Finding> {
        let is_eligible = |lead: &Lead| match explained_at {
            Some(line) => {
                lead.finding.kind == Kind::Network
                    && !lead.is_doubted
                    && (1..=NEAR).contains(&line.saturating_sub(lead.at.line))
            }
            None => lead.score() >= LEAST_SCORE,
        };
        let start = self.leads.partition_point(|lead| lead.at.tick < since);
        let leads = self.leads.split_off(start);
        let best = leads.iter().filter(|lead| is_eligible(lead)).rev().max_by_key(|lead| lead.score())?;
        let is_sure = !best.is_doubted && !best.is_late && best.distance.is_some_and(|lines| lines <= NEAR);
        // Retries repeat an error, and its first occurrence is the one to look at.
        let first = leads.iter().find(|lead| lead.finding.message == best.finding.message)?.finding.clone();
        Some(if is_sure { first } else { first.unsure() })
    }
}
