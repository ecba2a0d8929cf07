//! `name=value` lines that a pipeline can act on. Every value is one of our own words.

use super::batch;
use crate::model::{Diagnosis, Verdict};

pub fn render(diagnosis: &Diagnosis) -> String {
    let verdict = batch::verdict(diagnosis);
    let is_failed = verdict == Verdict::Failed;
    let kind = diagnosis.causes.first().filter(|_| is_failed).map_or("", |cause| cause.kind.id());
    let mut failed = batch::present(diagnosis).into_iter().filter(|report| report.verdict == Verdict::Failed);
    let retry = is_failed && failed.all(|report| report.may_pass_on_retry());
    format!("verdict={}\nkind={kind}\nretry={retry}\n", verdict.word())
}
