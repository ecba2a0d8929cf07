//! `testlog.txt`, in which Meson keeps what its tests printed.

use super::rerun::Test;
use crate::model::Finding;
use crate::rerun::side_log::{Printed, SideLog, is_bare};

/// Of the rules of `=` and `-` that part the file.
const RULE_WIDTH: usize = 78;

impl SideLog for Test {
    fn path(&self, finding: &Finding) -> Option<&'static str> {
        (is_bare(finding) || self.is_output_cut).then_some("meson-logs/testlog.txt")
    }

    /// The file's summary must have the console's line, with its place, result and duration. The command must be the
    /// same too, which holds a number that Meson draws anew for each run.
    fn output<'f>(&self, finding: &Finding, file: &[&'f str]) -> Option<Printed<'f>> {
        let (wanted, result_line) = (&finding.tests.first()?.name, &finding.key_lines().next()?.text);
        file.iter().find(|line| line.split_whitespace().eq(result_line.split_whitespace()))?;
        let heading = file.iter().position(|line| field(line, "test:") == Some(wanted))?;
        let command_line = heading + file[heading..].iter().position(|line| line.starts_with("command:"))?;
        if !self.command.is_empty() && field(file[command_line], "command:")? != self.command {
            return None;
        }
        let is_end = |line: &str| line.len() == RULE_WIDTH && line.bytes().all(|byte| byte == b'=');
        let is_heading =
            |line: &str| line.len() == RULE_WIDTH && matches!(line.trim_matches('-'), " stdout " | " stderr ");
        let output = file[command_line + 1..].iter().take_while(|line| !is_end(line));
        let lines = output.map(|line| if is_heading(line) { "" } else { *line }).collect();
        Some(Printed { lines_above: command_line as u64 + 1, lines })
    }
}

fn field<'l>(line: &'l str, name: &str) -> Option<&'l str> {
    line.strip_prefix(name).map(str::trim)
}
