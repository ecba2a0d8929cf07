//! The candidates so far, in the order of the log and in bounded memory.

use super::candidate::Candidate;
use super::reason::{Fate, Reason, Tier};
use crate::model::Finding;
use crate::support::limits::{EVIDENCE_LINES, FINDINGS, SYMBOLS, USES_PER_SYMBOL};
use crate::support::text::{counted, file_name, is_source, push_new};

/// Repeats are merged only at the end, so more is kept than is reported.
const ERRORS_KEPT: usize = 2 * FINDINGS;
/// Room beyond that for the faults of the machine, which come last and matter most.
const RESERVED: usize = 20;
/// Errors that the build survived are thrown out when room is short, but only so many at a time.
const LEAST_THROWN_OUT: usize = 100;
/// When there are twice as many leads, the best and the latest are kept: the failure may come next.
const LEADS_KEPT: usize = 200;
const LATEST_LEADS_KEPT: usize = 60;

#[derive(Default)]
pub struct Candidates {
    /// Errors of known tools.
    pub errors: Vec<Candidate>,
    /// Anything vaguer.
    pub leads: Vec<Candidate>,
    /// No candidate before this position is undecided. `None` if none is.
    first_undecided: Option<u64>,
    /// Errors from this position on were printed by one command, as far as is known.
    command_start: u64,
    /// Errors since the last look for survived ones.
    arrivals: usize,
    errors_left_out: usize,
    symbols_kept: usize,
    symbols_left_out: usize,
}

fn start_of(list: &[Candidate], position: u64) -> usize {
    list.partition_point(|candidate| candidate.at.position < position)
}

impl Candidates {
    pub fn add(&mut self, candidate: Candidate) {
        if candidate.fate == Fate::Undecided {
            let first = self.first_undecided.get_or_insert(candidate.at.position);
            *first = candidate.at.position.min(*first);
        }
        if candidate.is_known() { self.add_error(candidate) } else { self.add_lead(candidate) }
    }

    fn add_lead(&mut self, lead: Candidate) {
        if self.leads.len() >= 2 * LEADS_KEPT && lead.traits.is_empty() {
            let mut latest = self.leads.split_off(self.leads.len() - LATEST_LEADS_KEPT);
            self.leads.sort_by_cached_key(|lead| -lead.score());
            self.leads.truncate(LEADS_KEPT - LATEST_LEADS_KEPT);
            self.leads.sort_by_key(|lead| lead.at.position);
            self.leads.append(&mut latest);
        }
        let index = start_of(&self.leads, lead.at.position + 1);
        // A rule may have read this line already, from the line above it.
        let (line, message) = (lead.finding().log_line, &lead.finding().message);
        let previous = self.leads[..index].last().map(Candidate::finding);
        if !previous.is_some_and(|previous| previous.log_line == line && previous.message == *message) {
            self.leads.insert(index, lead);
        }
    }

    fn add_error(&mut self, mut error: Candidate) {
        if self.joins_link(&mut error.problem.finding) || !self.make_room(&error) {
            return;
        }
        if error.is_compilers() {
            let previous =
                self.errors.last().filter(|last| last.at.position >= self.command_start && last.is_compilers());
            let previous_unit = previous.and_then(|previous| previous.unit.clone());
            error.unit = own_unit(error.finding()).or_else(|| previous_unit.clone());
            if error.unit.is_some() && error.unit == previous_unit {
                error.further_reasons.push(Reason::FollowsOn);
            }
        }
        self.errors.push(error);
    }

    fn make_room(&mut self, error: &Candidate) -> bool {
        self.arrivals += 1;
        let is_vital = error.is_halt() || error.finding().kind.is_exhaustion();
        if self.errors.len() >= ERRORS_KEPT
            && (self.arrivals >= LEAST_THROWN_OUT || error.edge_at.is_some() && self.errors_left_out == 0)
        {
            self.errors.retain(|kept| !kept.is_guess());
            self.arrivals = 0;
        }
        let fits = self.errors.len() < ERRORS_KEPT || is_vital && self.errors.len() < ERRORS_KEPT + RESERVED;
        if !fits {
            self.errors_left_out += 1;
        }
        fits
    }

    /// All symbols of one link are one finding. Returns whether nothing is left to add.
    fn joins_link(&mut self, finding: &mut Finding) -> bool {
        if finding.symbols.is_empty() {
            return false;
        }
        let start = start_of(&self.errors, self.command_start);
        let mut findings = self.errors[start..].iter_mut().map(|error| &mut error.problem.finding);
        let Some(link) = findings.find(|link| link.kind == finding.kind && !link.symbols.is_empty()) else {
            self.symbols_kept += 1;
            return false;
        };
        for symbol in finding.symbols.drain(..) {
            if self.symbols_kept >= SYMBOLS {
                self.symbols_left_out += 1;
            } else if let Some(known) = link.symbols.iter_mut().rev().find(|known| known.raw == symbol.raw) {
                for place in symbol.referenced_from {
                    push_new(&mut known.referenced_from, place);
                }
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

    /// What comes after this position is another command's.
    #[inline]
    pub fn end_command(&mut self, position: u64) {
        self.command_start = position;
    }

    pub fn errors_since(&mut self, position: u64) -> &mut [Candidate] {
        let start = start_of(&self.errors, position);
        &mut self.errors[start..]
    }

    pub fn leads_since(&mut self, position: u64) -> &mut [Candidate] {
        let start = start_of(&self.leads, position);
        &mut self.leads[start..]
    }

    pub fn since(&mut self, position: u64) -> impl Iterator<Item = &mut Candidate> {
        let (first_error, first_lead) = (start_of(&self.errors, position), start_of(&self.leads, position));
        self.errors[first_error..].iter_mut().chain(&mut self.leads[first_lead..])
    }

    /// Gives each undecided candidate the fate that `decide` returns.
    #[inline]
    pub fn decide(&mut self, decide: impl Fn(&Candidate) -> Fate) {
        if let Some(first) = self.first_undecided {
            self.decide_since(first, &decide);
        }
    }

    fn decide_since(&mut self, first: u64, decide: &dyn Fn(&Candidate) -> Fate) {
        let mut first_left = u64::MAX;
        for candidate in self.since(first).filter(|candidate| candidate.fate == Fate::Undecided) {
            candidate.fate = decide(candidate);
            if candidate.fate == Fate::Undecided {
                first_left = first_left.min(candidate.at.position);
            }
        }
        self.first_undecided = (first_left < u64::MAX).then_some(first_left);
    }

    /// Drops the candidates from this position on, but for those that `keep` returns true for.
    pub fn retain_since(&mut self, position: u64, mut keep: impl FnMut(&mut Candidate) -> bool) {
        for list in [&mut self.errors, &mut self.leads] {
            let start = start_of(list, position);
            list.extract_if(start.., |candidate| !keep(candidate)).for_each(drop);
        }
    }

    /// Whether a known error from this position on explains a failure.
    pub fn has_blamed_since(&mut self, position: u64) -> bool {
        self.errors_left_out > 0 || self.errors_since(position).iter().any(|error| error.tier() == Tier::Blamed)
    }

    pub fn has_standing_error(&self) -> bool {
        self.errors.iter().any(|error| !error.is_guess())
    }

    /// In the order of the log.
    pub fn into_list(self) -> Vec<Candidate> {
        let mut all = self.errors;
        all.extend(self.leads);
        all.sort_by_key(|candidate| candidate.at.position);
        all
    }

    pub fn warn_of_limits(&self, warnings: &mut Vec<String>) {
        if self.errors_left_out > 0 {
            warnings.push(format!("{} past the limit left out", counted(self.errors_left_out, "further error")));
        }
        if self.symbols_left_out > 0 {
            let references = counted(self.symbols_left_out, "reference");
            warnings.push(format!("{references} past the limit of {SYMBOLS} symbols left out"));
        }
    }
}

/// The source file that a compiler's error itself names.
fn own_unit(finding: &Finding) -> Option<String> {
    let outermost = finding.include_chain.first().or(finding.origin.as_ref());
    let place = outermost.into_iter().chain(&finding.location).find(|place| is_source(&place.file))?;
    Some(file_name(&place.file).to_owned())
}
