//! Reads what one failed test printed, where that is known apart from the log.

use super::{Extractor, Options};
use crate::model::{Finding, Verdict};
use crate::parser::{Ending, Event, Problem, Scope};

/// The test with the reason that `output` gives. Its lines are counted within `output`, and its own is 0 if none
/// of them states the reason.
pub fn explained_by(test: &Finding, output: &str, options: &Options) -> Option<Finding> {
    let message = test.reason().to_owned();
    let bare =
        Finding { message, log_line: 0, location: None, evidence: Vec::new(), context: Vec::new(), ..test.clone() };
    let mut extractor = Extractor::new(options);
    extractor.tell(Event::Open(Scope::Program(Problem::test(bare)), Ending::Failed));
    extractor.read(&mut output.as_bytes()).ok()?;
    let mut findings = extractor.finish(Verdict::Failed).findings.into_iter();
    findings.find(|told| told.tests.first() == test.tests.first())
}
