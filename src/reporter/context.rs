//! The log around a finding, as numbered lines, for `--context`.

use crate::model::{Evidence, Finding};

pub struct ContextLine<'f> {
    /// The line's number, after a `>` if it is the finding's own line. All margins of a finding have one width.
    pub margin: String,
    pub text: &'f str,
    pub is_own: bool,
}

pub fn lines(finding: &Finding) -> Vec<ContextLine<'_>> {
    numbered(&finding.context, finding)
}

impl ContextLine<'_> {
    pub fn row(&self) -> String {
        format!("{}{}", self.margin, self.text).trim_end().to_owned()
    }
}

fn numbered<'f>(log: impl IntoIterator<Item = &'f Evidence>, finding: &Finding) -> Vec<ContextLine<'f>> {
    let mut log: Vec<&Evidence> = log.into_iter().collect();
    log.sort_by_key(|line| line.log_line);
    let highest = log.iter().map(|line| line.log_line).max().unwrap_or(0);
    let digits = highest.to_string().len();
    let mut lines = Vec::new();
    for line in log {
        let is_own = line.log_line == finding.log_line;
        let mark = if is_own { '>' } else { ' ' };
        lines.push(ContextLine { margin: format!("{mark} {:digits$}  ", line.log_line), text: &line.text, is_own });
    }
    lines
}
