//! The errors of known tools, and how each stands with what the log said next.

use super::Position;
use crate::limits::{EVIDENCE_LINES, FINDINGS, SYMBOLS, USES_PER_SYMBOL};
use crate::model::{Finding, Kind};
use crate::parser::Channel;
use crate::text::{counted, extension, file_name, is_source, push_new, stem};

/// Repeats are merged only at the end, so more is kept than is reported.
const KEPT: usize = 2 * FINDINGS;
/// Room beyond that for the faults of the machine, which come last and matter most.
const RESERVED: usize = 20;
/// How many of the latest causes a failed recipe can be about.
const RECENT: usize = 100;

/// From the best explanation to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// It is in a failed edge, recipe, test or step.
    Blamed,
    /// Nothing has been said of it.
    Open,
    /// A lead, promoted for want of a cause.
    Guessed,
    /// The build went on after it.
    Doubtful,
    /// It did no harm. It is kept because parallel jobs can make an excuse land on the wrong error.
    Excused,
}

/// The failed edge or recipe that a cause belongs to.
pub struct Blame {
    pub output: Option<String>,
    pub target: Option<String>,
    pub reproduce: Option<String>,
}

pub struct Entry {
    pub finding: Finding,
    pub standing: Standing,
    /// The source file whose compilation printed it.
    pub unit: Option<String>,
    /// A later error of the same compilation, which the first may well have caused.
    pub follows_on: bool,
    at: Position,
}

#[derive(Default)]
pub struct Causes {
    entries: Vec<Entry>,
    /// Entries from this index on were printed by one command, as far as is known.
    command_start: usize,
    /// No entry before this index is open.
    first_open: usize,
    doubted: usize,
    last_blame_tick: u64,
    symbols_kept: usize,
    symbols_left_out: usize,
    pub left_out: usize,
}

impl Entry {
    fn blame(&mut self, blame: &Blame) {
        let finding = &mut self.finding;
        self.standing = if self.standing == Standing::Guessed { Standing::Guessed } else { Standing::Blamed };
        if finding.outputs.is_empty() {
            finding.outputs.extend(blame.output.clone());
            if blame.target.is_some() || finding.targets.is_empty() {
                finding.targets = blame.target.iter().chain(&blame.output).take(1).cloned().collect();
            }
            finding.reproduce = finding.reproduce.take().or_else(|| blame.reproduce.clone());
        }
    }

    fn is_made_into(&self, output: &str) -> bool {
        self.unit.as_deref().is_some_and(|unit| file_name(output).contains(stem(unit)))
    }

    /// The whole job was stopped, and not just one test.
    pub fn is_halt(&self) -> bool {
        matches!(self.finding.kind, Kind::Timeout | Kind::WorkerLost) && self.finding.tests.is_empty()
    }

    fn is_settled(&self) -> bool {
        matches!(self.standing, Standing::Blamed | Standing::Guessed)
    }
}

impl Causes {
    pub fn add(
        &mut self,
        mut finding: Finding,
        standing: Standing,
        blame: Option<&Blame>,
        at: Position,
        step: Option<u32>,
    ) {
        if matches!(standing, Standing::Blamed | Standing::Guessed) {
            self.last_blame_tick = at.tick;
        }
        if !finding.symbols.is_empty() && self.joins_link(&mut finding) || !self.make_room(&finding) {
            return;
        }
        finding.steps.extend(step);
        let previous = self.entries[self.command_start.min(self.entries.len())..]
            .last()
            .filter(|entry| is_compiler_error(&entry.finding));
        let own_unit = finding
            .include_chain
            .first()
            .or(finding.origin.as_ref())
            .into_iter()
            .chain(&finding.location)
            .find(|place| is_source(&place.file));
        let unit = own_unit
            .map(|place| file_name(&place.file).to_owned())
            .or_else(|| previous?.unit.clone())
            .filter(|_| is_compiler_error(&finding));
        let follows_on = previous.is_some_and(|previous| unit.is_some() && previous.unit == unit);
        let mut entry = Entry { finding, standing, unit, follows_on, at };
        blame.into_iter().for_each(|blame| entry.blame(blame));
        self.entries.push(entry);
    }

    pub fn is_full(&self) -> bool {
        self.entries.len() >= KEPT && self.doubted < RECENT
    }

    fn make_room(&mut self, finding: &Finding) -> bool {
        if self.entries.len() >= KEPT && self.doubted >= RECENT {
            self.retain(|entry| entry.standing < Standing::Doubtful);
            self.doubted = 0;
        }
        let is_vital = finding.kind.is_exhaustion() || matches!(finding.kind, Kind::Timeout | Kind::WorkerLost);
        let fits = self.entries.len() < KEPT + if is_vital { RESERVED } else { 0 };
        self.left_out += usize::from(!fits);
        fits
    }

    fn retain(&mut self, keep: impl Fn(&Entry) -> bool) {
        self.entries.retain(keep);
        self.command_start = self.entries.len();
        self.first_open =
            self.entries.iter().position(|entry| entry.standing == Standing::Open).unwrap_or(self.entries.len());
    }

    /// All symbols of one link are one finding. Returns whether nothing is left to add.
    fn joins_link(&mut self, finding: &mut Finding) -> bool {
        let start = self.command_start.max(self.entries.len().saturating_sub(RECENT)).min(self.entries.len());
        let link = self.entries[start..]
            .iter_mut()
            .map(|entry| &mut entry.finding)
            .find(|link| link.kind == finding.kind && !link.symbols.is_empty());
        let is_full = self.symbols_kept >= SYMBOLS;
        let Some(link) = link else {
            self.symbols_kept += 1;
            return false;
        };
        for symbol in finding.symbols.drain(..) {
            if is_full {
                self.symbols_left_out += 1;
            } else if let Some(known) = link.symbols.iter_mut().rev().find(|known| known.raw == symbol.raw) {
                symbol.referenced_from.into_iter().for_each(|place| push_new(&mut known.referenced_from, place));
                known.referenced_from.truncate(USES_PER_SYMBOL);
            } else {
                link.symbols.push(symbol);
                link.evidence.append(&mut finding.evidence);
                link.evidence.truncate(EVIDENCE_LINES);
                self.symbols_kept += 1;
            }
        }
        true
    }

    pub fn end_link(&mut self) {
        self.command_start = self.entries.len();
    }

    fn since(&mut self, tick: u64) -> &mut [Entry] {
        let start = self.index_of_tick(tick);
        &mut self.entries[start..]
    }

    fn index_of_tick(&self, tick: u64) -> usize {
        self.entries.partition_point(|entry| entry.at.tick < tick)
    }

    fn index_of_line(&self, line: u64) -> usize {
        self.entries.partition_point(|entry| entry.at.line < line)
    }

    pub fn doubt_open(&mut self) {
        let start = std::mem::replace(&mut self.first_open, self.entries.len()).min(self.entries.len());
        for entry in self.entries[start..].iter_mut().filter(|entry| entry.standing == Standing::Open) {
            entry.standing = Standing::Doubtful;
            self.doubted += 1;
        }
    }

    /// A failure that names no target blames what is open. Once an edge or a test accounts for the failure,
    /// it blames only later errors that make could not have named.
    pub fn blame_open_unless_explained(&mut self, step_start: u64) {
        let explained_at = Some(self.last_blame_tick).filter(|tick| {
            *tick > step_start && self.since(step_start).iter().any(|entry| entry.standing == Standing::Blamed)
        });
        let start = self.first_open.min(self.entries.len());
        let is_meant = |entry: &&mut Entry| {
            entry.standing == Standing::Open
                && explained_at.is_none_or(|tick| entry.at.tick > tick && entry.unit.is_none())
        };
        for entry in self.entries[start..].iter_mut().filter(is_meant) {
            entry.standing = Standing::Blamed;
            self.last_blame_tick = self.last_blame_tick.max(entry.at.tick);
        }
        self.first_open += self.entries[start..].iter().take_while(|entry| entry.standing != Standing::Open).count();
    }

    pub fn blame_since(&mut self, tick: u64, blame: &Blame) {
        let start = self.index_of_tick(tick);
        for entry in self.entries[start..].iter_mut().filter(|entry| entry.standing < Standing::Doubtful) {
            entry.blame(blame);
            self.last_blame_tick = entry.at.tick;
        }
    }

    /// Under `make -j` the output of many recipes is mixed, so a compiler's error is tied to its recipe by the file's name.
    pub fn blame_recipe(&mut self, command_start: u64, now: Position, blame: &Blame, has_near_lead: bool) {
        let output = blame.output.as_deref().unwrap_or("");
        let entries = self.since(command_start);
        let start = entries.len().saturating_sub(RECENT);
        let is_at_hand = |entry: &Entry| entry.standing == Standing::Open || now.tick - entry.at.tick < 40;
        let makes_object = matches!(extension(output), "o" | "obj" | "lo");
        let choices: [&dyn Fn(&Entry) -> bool; 3] = [
            &|entry| entry.finding.outputs.is_empty() && entry.is_made_into(output),
            &|entry| !entry.is_settled() && entry.unit.is_none() && is_at_hand(entry),
            &|entry| {
                entry.standing == Standing::Open && !(has_near_lead && now.tick - entry.at.tick > 10) && !makes_object
            },
        ];
        let Some(is_meant) = choices.into_iter().find(|choice| entries[start..].iter().any(choice)) else { return };
        // A compilation can have more errors than are recent, and its first is the one that matters.
        let is_long = entries[start..].first().is_some_and(is_meant);
        entries[if is_long { 0 } else { start }..]
            .iter_mut()
            .filter(|entry| is_meant(entry))
            .for_each(|entry| entry.blame(blame));
        self.last_blame_tick = now.tick;
    }

    pub fn excuse(&mut self, since_line: u64, output: Option<&str>) {
        let start = self.entries.len().saturating_sub(RECENT);
        let is_meant = |entry: &&mut Entry| {
            !entry.is_settled()
                && (entry.at.line >= since_line || output.is_some_and(|output| entry.is_made_into(output)))
        };
        for entry in self.entries[start..].iter_mut().filter(is_meant) {
            entry.standing = Standing::Excused;
            self.doubted += 1;
        }
    }

    pub fn excuse_doubted_since(&mut self, tick: u64) {
        self.since(tick)
            .iter_mut()
            .filter(|entry| entry.standing == Standing::Doubtful)
            .for_each(|entry| entry.standing = Standing::Excused);
    }

    /// A test that failed has passed on a retry.
    pub fn drop_test(&mut self, name: &str) {
        self.retain(|entry| entry.finding.tests.first().is_none_or(|test| test.name != name));
    }

    pub fn doubt_since_line(&mut self, line: u64) {
        let start = self.index_of_line(line);
        self.entries[start..].iter_mut().for_each(|entry| entry.standing = Standing::Doubtful);
        self.doubted += self.entries.len() - start;
    }

    pub fn drop_since_line(&mut self, line: u64) {
        self.entries.truncate(self.index_of_line(line));
        self.first_open = self.first_open.min(self.entries.len());
    }

    /// A step can hide a failure for a later step to report, so what was blamed in it stays as a last resort.
    pub fn pass_step(&mut self, start: u64) {
        let mut in_step = self.entries.split_off(self.index_of_tick(start));
        self.first_open = self.first_open.min(self.entries.len());
        in_step.retain(|entry| entry.standing == Standing::Blamed);
        in_step.iter_mut().for_each(|entry| entry.standing = Standing::Doubtful);
        self.doubted += in_step.len();
        self.entries.append(&mut in_step);
    }

    pub fn drop_channel(&mut self, channel: Channel) {
        self.retain(|entry| entry.at.channel != Some(channel));
    }

    pub fn assign_channel(&mut self, channel: Channel, step: u32) {
        self.entries
            .iter_mut()
            .filter(|entry| entry.at.channel == Some(channel))
            .for_each(|entry| entry.finding.steps.push(step));
    }

    /// Systems report one stop in several ways; a timeout is the most telling of them.
    pub fn absorbs_halt(&mut self, halt: &Finding) -> bool {
        let Some(earlier) = self.entries.iter_mut().rev().take(RECENT).find(|entry| entry.is_halt()) else {
            return false;
        };
        let steps = earlier.finding.steps.clone();
        if halt.kind == Kind::Timeout && earlier.finding.kind != Kind::Timeout {
            earlier.finding = Finding { steps, ..halt.clone() };
        }
        true
    }

    pub fn first_blamed_line(&mut self, since: u64) -> Option<u64> {
        self.since(since)
            .iter()
            .find(|entry| entry.is_settled())
            .map(|entry| entry.finding.log_line)
            .or((self.left_out > 0).then_some(0))
    }

    pub fn has_any_since(&mut self, tick: u64) -> bool {
        self.since(tick).iter().any(|entry| entry.standing != Standing::Excused)
    }

    pub fn has_undoubted(&self) -> bool {
        self.entries.iter().any(|entry| entry.standing < Standing::Doubtful)
    }

    pub fn warn_of_limits(&self, warnings: &mut Vec<String>) {
        warnings.extend(
            (self.left_out > 0).then(|| format!("{} past the limit left out", counted(self.left_out, "further error"))),
        );
        warnings.extend((self.symbols_left_out > 0).then(|| {
            format!("{} past the limit of {SYMBOLS} symbols left out", counted(self.symbols_left_out, "reference"))
        }));
    }

    pub fn into_entries(self) -> Vec<Entry> {
        self.entries
    }
}

fn is_compiler_error(finding: &Finding) -> bool {
    matches!(finding.kind, Kind::CompileError | Kind::MissingHeader)
}
