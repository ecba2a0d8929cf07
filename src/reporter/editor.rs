//! One finding a line, as a compiler prints it, for quickfix lists and problem matchers.

use super::batch::{self, Failure};
use super::brevity::tidied;
use super::{Checkout, facts, inert};
use crate::model::{Diagnosis, Unread};
use crate::support::text::flattened;

pub fn render(diagnosis: &Diagnosis, checkout: &Checkout) -> String {
    let failures = batch::failures(diagnosis);
    failures.iter().map(|failure| line(failure, checkout)).chain(diagnosis.unread.iter().map(unread_line)).collect()
}

fn unread_line(Unread { input, reason }: &Unread) -> String {
    inert(&format!("{input}:1:1: warning: not read: {}", flattened(reason))) + "\n"
}

/// A failure that has no place in the source leads to its line in the log.
fn line(failure: &Failure, checkout: &Checkout) -> String {
    let Failure { report, finding, .. } = failure;
    let (path, line, column) = match finding.and_then(|finding| finding.call.as_ref().or(facts::place(finding))) {
        Some(place) => (checkout.reachable(&place.file), place.line.unwrap_or(1).into(), place.column.unwrap_or(1)),
        None => {
            let last_line = report.last_lines.last().map(|line| line.log_line);
            let in_input = finding.filter(|finding| finding.log_part.is_none()).map(|finding| finding.log_line);
            (report.kept_log.as_ref().unwrap_or(&report.input).clone(), in_input.or(last_line).unwrap_or(1).max(1), 1)
        }
    };
    let message = finding.map_or(facts::NO_CAUSE.to_owned(), |finding| tidied(&finding.message).to_string());
    inert(&format!("{path}:{line}:{column}: error: {}", flattened(&message))) + "\n"
}
