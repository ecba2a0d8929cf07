//! `config.log`, in which a `configure` script keeps what its probes printed.

use super::rerun::Configuration;
use crate::model::Finding;
use crate::rerun::side_log::{Printed, SideLog};
use crate::support::pattern::pattern;

impl SideLog for Configuration {
    fn path(&self, _: &Finding) -> Option<&'static str> {
        Some("config.log")
    }

    /// The last probe, down to the console's own error. The probe's program and the exit codes are left out.
    fn output<'f>(&self, finding: &Finding, file: &[&'f str]) -> Option<Printed<'f>> {
        let is_the_error = |line: &&str| {
            let message = pattern!(r"^configure:\d+: error: ").after(line);
            message.is_some_and(|message| message.split_whitespace().eq(finding.message.split_whitespace()))
        };
        let end = file.iter().rposition(is_the_error)?;
        let is_question = |line: &&str| pattern!(r"^configure:\d+: checking ").matches(line);
        let start = file[..end].iter().rposition(is_question).unwrap_or(end);
        let filler = pattern!(r"^\||^configure: failed program|^configure:\d+: (?:\$\? = |error: in [`'])");
        let lines = file[start..=end].iter().map(|line| if filler.matches(line) { "" } else { line }).collect();
        Some(Printed { lines_above: start as u64, lines })
    }
}
