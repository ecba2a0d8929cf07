//! `--context`: the log around a finding, as numbered lines.

use crate::model::Finding;

pub struct ContextLine<'f> {
    /// The line's number, after a `>` if it is the finding's own line. All margins of a finding have one width.
    pub margin: String,
    pub text: &'f str,
    pub is_own: bool,
}

pub fn lines(finding: &Finding) -> Vec<ContextLine<'_>> {
    let highest = finding.context.iter().map(|line| line.log_line).max().unwrap_or(0);
    let digits = highest.to_string().len();
    let mut lines = Vec::new();
    for line in &finding.context {
        let is_own = line.log_line == finding.log_line;
        let mark = if is_own { '>' } else { ' ' };
        lines.push(ContextLine { margin: format!("{mark} {:digits$}  ", line.log_line), text: &line.text, is_own });
    }
    lines
}
