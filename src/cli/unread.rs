//! Parts the results of the inputs into reports and what was not read.

use super::output::complain;
use super::secrets;
use crate::input::NoLog;
use crate::model::{Report, Unread};
use crate::triage::NothingWasRead;
use anyhow::Result;

/// Beside a log, a file that is none loses nothing by being skipped.
pub fn is_all_read(results: &[Result<Report>]) -> bool {
    let has_a_log = results.iter().any(Result::is_ok);
    results.iter().filter_map(|result| result.as_ref().err()).all(|error| has_a_log && error.is::<NoLog>())
}

/// Complains of each error. What was not read comes back redacted.
pub fn set_apart(results: Vec<Result<Report>>) -> (Vec<Report>, Vec<Unread>) {
    let mut reports = Vec::new();
    let mut unread = Vec::new();
    let has_a_log = results.iter().any(Result::is_ok);
    for result in results {
        match result {
            Ok(mut report) => {
                unread.append(&mut report.unread_beside);
                reports.push(report);
            }
            Err(error) => {
                complain(&error);
                match error.downcast_ref() {
                    Some(NothingWasRead(stored)) => unread.extend_from_slice(stored),
                    None if has_a_log && error.is::<NoLog>() => {}
                    None => unread.push(of_error(&error)),
                }
            }
        }
    }
    (reports, unread.into_iter().map(secrets::redact_unread).collect())
}

/// An error names its input first: in its outermost context, or else before its first colon.
fn of_error(error: &anyhow::Error) -> Unread {
    let whole = format!("{error:#}");
    let outermost = error.to_string();
    let (input, reason) = match whole.strip_prefix(&format!("{outermost}: ")) {
        Some(reason) => (outermost.as_str(), reason),
        None => whole.split_once(": ").unwrap_or(("an input", &whole)),
    };
    Unread { input: input.to_owned(), reason: reason.to_owned() }
}
