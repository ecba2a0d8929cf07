//! The lines around a finding, for `--context`.

use crate::model::Finding;
use crate::parser::Cursor;

/// `at` is the line that was being read, which is near the finding's own.
pub fn add(finding: &mut Finding, at: Cursor, lines: usize) {
    let first = finding.log_line.saturating_sub(lines as u64);
    let last = finding.log_line + lines as u64;
    let mut around: Vec<Cursor> = at.upwards().take_while(|above| above.line().number() >= first).collect();
    around.reverse();
    around.extend(at.downwards().take_while(|below| below.line().number() <= last));
    let evidence = around.into_iter().flat_map(|at| at.line().evidence());
    finding.context =
        evidence.filter(|line| (first..=last).contains(&line.log_line) && !line.text.is_empty()).collect();
}
