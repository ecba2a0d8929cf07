//! What a reader gets beside a guess, in case it is wrong: the next lead, and the end of the failed step.

use super::fitter::{self, Quoted, Room};
use crate::model::Report;
use std::collections::HashSet;

pub struct Lead {
    pub heading: String,
    pub lines: Vec<Quoted>,
}

/// Each has at most `most_lines`, and none of those that are `shown` already.
pub fn of(report: &Report, mut shown: HashSet<u64>, most_lines: usize) -> Vec<Lead> {
    let room = Room { plain_until: most_lines, ..Room::of_lines(most_lines) };
    let mut leads = Vec::new();
    let next = fitter::last_of(&report.next_lead, &shown, room);
    if let Some(first) = next.first() {
        shown.extend(next.iter().map(|line| line.log_line));
        leads.push(Lead { heading: format!("The next lead, at line {}:", first.log_line), lines: next });
    }
    let end = &report.last_lines[report.last_lines.len().saturating_sub(most_lines)..];
    let end = fitter::last_of(end, &shown, room);
    if let Some(last) = end.last() {
        leads.push(Lead { heading: format!("It ends, at line {}, with:", last.log_line), lines: end });
    }
    leads
}

/// For a report without a finding, whose last lines are shown anyway.
pub fn without_a_finding(report: &Report, most_lines: usize) -> Option<Lead> {
    let shown = report.last_lines.iter().map(|line| line.log_line).collect();
    let lines = fitter::last_of(&report.next_lead, &shown, Room::of_lines(most_lines));
    Some(Lead { heading: format!("A lead, at line {}:", lines.first()?.log_line), lines })
}
