//! A CMake script that builds a package, and whose commands write to files.

use crate::parser::prelude::*;

/// The port and its triplet, in the line that says that it failed.
pub fn failed_port(text: &str) -> Option<&str> {
    let rest = strip_any(text, &["error: building ", "Error: Building package "])?;
    Some(rest.split_once(" failed with: ")?.0)
}

/// A port's commands write to files, so the port's name and those files are all that the log can offer.
pub fn with_port_and_logs(at: Cursor, mut finding: Finding) -> Finding {
    let below = at.after().take(30);
    let Some(port) = below.clone().find_map(|line| failed_port(line.trimmed())) else { return finding };
    let command = finding.message.split(" Working Directory: ").next().unwrap_or_default();
    finding.message = format!("building {}: {command}", head(port, 200));
    let logs = below.skip_while(|line| !line.text().contains("See logs for more information")).skip(1);
    for log in logs.map(Line::trimmed).take_while(|text| text.ends_with(".log")).take(3) {
        finding = finding.hinting(&format!("the command's output is in {}", head(log, 1000)));
    }
    finding
}
