//! Keeps each problem's passage: the block that its tool printed, or the output of its test, edge or command.
//!
//! Lines are copied when a passage ends, so a test that passes and an error that is dropped cost nothing.

use super::Judge;
use super::candidate::{Candidate, Place};
use super::guesses::Lookback;
use crate::model::{Evidence, Salience};
use crate::parser::{Channel, Cursor, Ending, Event, Problem, Role, Scope, Strength};
use crate::support::limits::{PASSAGE_BYTES, PASSAGES};
use std::ops::RangeInclusive;

/// Of a block, around the line that states the problem.
const LINES_ABOVE: u64 = 20;
const LINES_BELOW: u64 = 200;
/// What a job was doing when it was stopped takes longer to show.
const LINES_ABOVE_A_HALT: u64 = 45;
/// More is copied than is kept, since the noise goes first.
const COPIED_BYTES: usize = 3 * PASSAGE_BYTES;
const MOST_OPEN_BLOCKS: usize = 8;
/// A long output is looked at again after so many lines, before they are out of reach.
const STRIDE: u64 = 120;
/// Of a long output: its start, the lines around what explains the failure, and its end.
const HEAD_LINES: u64 = 30;
const AROUND_DETAIL: (u64, u64) = (10, 50);
const TAIL_LINES: u64 = 60;

#[derive(Default)]
pub struct Passages {
    blocks: Vec<Block>,
    /// A block starts no higher than this position.
    floor: u64,
    output: TestOutput,
    /// What a test printed on its own channel, for the test that is named next.
    channel_output: Vec<Evidence>,
    /// The position at which something must be copied although no event has come.
    due: Option<u64>,
}

/// The lines around a candidate, whose end has not come yet.
struct Block {
    at: Place,
    start: u64,
}

/// What has been copied of the open test's long output.
#[derive(Default)]
struct TestOutput {
    /// The position of the test's first line.
    start: Option<u64>,
    seen_until: u64,
    head: Vec<Evidence>,
    around_detail: Vec<Evidence>,
}

impl Passages {
    #[inline(always)]
    pub fn is_due(&self, at: Cursor) -> bool {
        self.due.is_some_and(|due| at.position() >= due)
    }

    #[inline(always)]
    pub fn lines_before_due(&self, at: Cursor) -> usize {
        self.due.map_or(usize::MAX, |due| due.saturating_sub(at.position() + 1) as usize)
    }

    #[inline(always)]
    pub fn has_open_block(&self) -> bool {
        !self.blocks.is_empty()
    }

    #[inline(always)]
    pub fn start_after(&mut self, position: u64) {
        self.floor = position + 1;
    }

    fn schedule(&mut self) {
        let of_blocks = self.blocks.first().map(|block| block.at.position + LINES_BELOW);
        let of_test = self.output.start.map(|_| self.output.seen_until + STRIDE);
        self.due = of_blocks.into_iter().chain(of_test).min();
    }
}

/// The lines at these positions that `wanted` takes, as far as they are within reach.
pub fn copy(lookback: &Lookback, positions: RangeInclusive<u64>, wanted: impl Fn(Place) -> bool) -> Vec<Evidence> {
    let within = lookback.upwards().skip_while(|at| at.position() > *positions.end());
    let within: Vec<Cursor> = within.take_while(|at| at.position() >= *positions.start()).collect();
    let lines = within.into_iter().rev().filter(|at| at.line().role() != Role::Frame && wanted(Place::of(*at)));
    let least_depth = lines.clone().map(|at| at.line().quote_depth()).min().unwrap_or(0);
    let mut copied: Vec<Evidence> = Vec::new();
    let mut bytes = 0;
    for line in lines.map(Cursor::line) {
        // What a rule has passed over is a tool's own scaffolding, unless its words say otherwise.
        let salience = if line.role() == Role::Context { Salience::Noise } else { Salience::Plain };
        // A mark that the lines around it lack is the tool's own, as in a diff.
        let mut mark =
            if line.quote_depth() == least_depth.saturating_add(1) && line.follows_quote_mark() { "> " } else { "" };
        for mut piece in line.evidence() {
            piece.text.insert_str(0, std::mem::take(&mut mark));
            bytes += piece.text.len();
            copied.push(Evidence { salience, follows_gap: copied.is_empty(), ..piece });
        }
        if bytes > COPIED_BYTES {
            break;
        }
    }
    copied
}

impl Judge {
    /// Ends the blocks that this event ends. A vague line or a halt ends none, since it may be a part of one.
    pub(super) fn end_blocks_at(&mut self, event: &Event, lookback: &Lookback) {
        let is_of_the_block = match event {
            Event::Problem(problem) if !problem.is_known() || problem.strength == Strength::Halt => return,
            Event::Open(Scope::Work(..), _) | Event::Result(Scope::Work(..), _) => return,
            Event::Close(_, Ending::Failed) | Event::Result(Scope::Branch(..), Ending::Failed) => true,
            _ => false,
        };
        let now = self.now;
        let ends_here = |block: &Block| block.at.position < now.position && now.concerns(block.at);
        let end = if is_of_the_block { now.position } else { now.position.saturating_sub(1) };
        let follows_a_block = self.end_blocks(end, &ends_here, lookback);
        match event {
            Event::Problem(_) if !follows_a_block => {}
            // A command's own line tells what its output is about.
            Event::Problem(_) | Event::Open(Scope::Command | Scope::Step(_), _) => self.passages.floor = now.position,
            _ => self.passages.start_after(now.position),
        }
    }

    /// Returns whether the block of a known error was among them.
    fn end_blocks(&mut self, end: u64, ends: &dyn Fn(&Block) -> bool, lookback: &Lookback) -> bool {
        let mut has_ended_an_error = false;
        let ended: Vec<Block> = self.passages.blocks.extract_if(.., |block| ends(block)).collect();
        for Block { at, start } in ended {
            let is_its_own = |candidate: &&mut Candidate| candidate.at.position == at.position;
            for candidate in self.candidates.since(at.position).filter(is_its_own) {
                has_ended_an_error |= candidate.is_known();
                let lines =
                    copy(lookback, start..=end, |place| at.concerns(place) && place.quote_depth >= at.quote_depth);
                extend(&mut candidate.problem.passage, lines);
            }
        }
        self.passages.schedule();
        has_ended_an_error
    }

    pub(super) fn end_all_blocks(&mut self, lookback: &Lookback) {
        self.end_blocks(u64::MAX, &|_| true, lookback);
    }

    /// For a problem that the current line states, before it becomes a candidate.
    pub(super) fn open_block(&mut self, problem: &Problem) {
        let is_halt = problem.strength == Strength::Halt;
        let has_room = || {
            let standing = self.candidates.errors.iter().filter(|error| !error.is_guess());
            self.passages.blocks.len() < MOST_OPEN_BLOCKS && standing.take(PASSAGES).count() < PASSAGES
        };
        if problem.strength < Strength::Specific || !problem.passage.is_empty() || !is_halt && !has_room() {
            return;
        }
        let (floor, reach) = if is_halt {
            (self.steps.start_position(), LINES_ABOVE_A_HALT)
        } else {
            (self.passages.floor, LINES_ABOVE)
        };
        let start = floor.max(self.now.position.saturating_sub(reach)).min(self.now.position);
        self.passages.blocks.push(Block { at: self.now, start });
        self.passages.schedule();
    }

    /// Copies what would otherwise go out of reach.
    pub(super) fn keep_up(&mut self, lookback: &Lookback) {
        let Some(now) = lookback.at.map(Cursor::position) else { return };
        self.end_blocks(now, &|block| block.at.position + LINES_BELOW <= now, lookback);
        if self.passages.output.start.is_some() && self.passages.output.seen_until + STRIDE <= now {
            self.look_at_output(now, lookback);
        }
        self.passages.schedule();
    }

    fn look_at_output(&mut self, now: u64, lookback: &Lookback) {
        let (job, detail_line) = (self.tests.job(), self.tests.line_of_detail());
        let is_own = |place: Place| place.channel.is_none() || place.channel == job;
        let output = &mut self.passages.output;
        let Some(start) = output.start else { return };
        if output.head.is_empty() {
            output.head = copy(lookback, start..=now.min(start + HEAD_LINES), is_own);
        }
        // The lines below a detail may have been missing at the last look.
        let (above, below) = AROUND_DETAIL;
        let recent = lookback.upwards().take_while(|at| at.position() + below > output.seen_until);
        if let Some(detail) = recent.filter(|at| Some(at.line().number()) == detail_line).last().map(Cursor::position) {
            output.around_detail =
                copy(lookback, detail.saturating_sub(above).max(start)..=now.min(detail + below), is_own);
        }
        output.seen_until = now;
    }

    /// The output of the open test, which ends at the current line. Its result is the test's only if `is_result`.
    pub(super) fn output_of_test(&mut self, is_result: bool, lookback: &Lookback) -> Vec<Evidence> {
        let Some(start) = self.passages.output.start else { return Vec::new() };
        let end = if is_result { self.now.position } else { self.now.position.saturating_sub(1) };
        let job = self.tests.job();
        let is_own = |place: Place| place.channel.is_none() || place.channel == job;
        let mut lines = std::mem::take(&mut self.passages.channel_output);
        if end.saturating_sub(start) < STRIDE {
            extend(&mut lines, copy(lookback, start..=end, is_own));
            return lines;
        }
        self.look_at_output(end, lookback);
        let output = &self.passages.output;
        for part in [output.head.clone(), output.around_detail.clone(), copy(lookback, end - TAIL_LINES..=end, is_own)]
        {
            extend(&mut lines, part);
        }
        lines
    }

    pub(super) fn keep_output_of_channel(&mut self, channel: Channel, lookback: &Lookback) {
        let mut lines = copy(lookback, 0..=self.now.position, |place| place.channel == Some(channel));
        lines.drain(..lines.len().saturating_sub(STRIDE as usize));
        self.passages.channel_output = lines;
    }

    /// Follows the test that is open after the current event, if that is another one.
    pub(super) fn follow_open_test(&mut self) {
        let start = self.tests.start_of_open_test();
        if start != self.passages.output.start {
            self.passages.output = TestOutput { start, seen_until: self.now.position, ..TestOutput::default() };
            self.passages.schedule();
        }
    }
}

/// Adds the lines that `passage` lacks, and keeps it in the order of the log.
pub fn extend(passage: &mut Vec<Evidence>, lines: Vec<Evidence>) {
    if passage.is_empty() {
        *passage = lines;
        return;
    }
    for line in lines {
        let unquoted = line.text.trim_start_matches("> ");
        let is_same =
            |known: &&mut Evidence| known.log_line == line.log_line && known.text.trim_start_matches("> ") == unquoted;
        match passage.iter_mut().find(is_same) {
            Some(known) => {
                known.follows_gap &= line.follows_gap;
                known.salience = known.salience.min(line.salience);
            }
            None => passage.push(line),
        }
    }
    passage.sort_by_key(|line| line.log_line);
}

/// Makes the passage the finding's evidence, in which the rule's own lines stay the key ones.
pub fn into_evidence(problem: &mut Problem) {
    let finding = &mut problem.finding;
    let mut lines = std::mem::take(&mut problem.passage);
    let key_lines = finding.evidence.drain(..).map(|line| Evidence { follows_gap: true, ..line });
    extend(&mut lines, key_lines.collect());
    let mut previous = None;
    for line in &mut lines {
        line.follows_gap &= previous.is_some_and(|previous: u64| previous + 1 < line.log_line);
        previous = Some(line.log_line);
    }
    finding.evidence = lines;
}
