//! `name=value` lines that a pipeline can act on. No value has a character that a shell would act on.

use super::batch;
use crate::model::{Diagnosis, Verdict};
use crate::support::text::head;

/// GitLab takes a file of at most 5 KB.
const UNREAD_BYTES: usize = 1000;

pub fn render(diagnosis: &Diagnosis) -> String {
    let verdict = batch::verdict(diagnosis);
    let is_failed = verdict == Verdict::Failed;
    let kind = diagnosis.causes.first().filter(|_| is_failed).map_or("", |cause| cause.kind.id());
    let mut failed = batch::present(diagnosis).into_iter().filter(|report| report.verdict == Verdict::Failed);
    let retry = is_failed && failed.all(|report| report.may_pass_on_retry());
    let mut out = format!("verdict={}\nkind={kind}\nretry={retry}\n", verdict.word());
    if !diagnosis.unread.is_empty() {
        let names: Vec<String> = diagnosis.unread.iter().map(|unread| plain_name(&unread.input)).collect();
        out += &format!("unread={}\n", head(&names.join(","), UNREAD_BYTES));
    }
    out
}

fn plain_name(input: &str) -> String {
    input.replace(|c: char| !c.is_ascii_alphanumeric() && !"./_-:".contains(c), "_")
}
