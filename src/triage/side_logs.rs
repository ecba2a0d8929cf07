//! Gives a failed test or probe the reason that the console lacks, from its driver's own log under `--build-dir`.

use crate::explain::Explainer;
use crate::extractor::Options;
use crate::extractor::test_output::explained_by;
use crate::model::{Evidence, Finding, Report};
use crate::rerun::side_log::Printed;
use crate::support::limits::{EVIDENCE_BYTES, EVIDENCE_LINES};
use crate::support::text::{clipped, push_new};
use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

/// Each costs a pass over the driver's log.
const TESTS_LOOKED_UP: usize = 50;
/// A driver may close its log a moment after its last line on the console.
const CLOSING_TIME: Duration = Duration::from_millis(500);

pub fn add_reasons(report: &mut Report, explainer: &Explainer, options: &Options) {
    let mut bare_tests: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for finding in report.findings.iter_mut().take(TESTS_LOOKED_UP) {
        let Some(rerun) = finding.rerun.clone() else { continue };
        if let Some(file) = rerun.subject.side_log().and_then(|side_log| side_log.path(finding)) {
            bare_tests.entry((rerun.folder, file)).or_default().push((finding, rerun.subject));
        }
    }
    for ((folder, file), findings) in bare_tests {
        let log = match explainer.side_log(folder.as_deref(), file) {
            Some(Ok(log)) => log,
            Some(Err(error)) => {
                push_new(&mut report.warnings, format!("{error:#}"));
                continue;
            }
            None => continue,
        };
        let is_later = explainer.command.is_empty() && is_later_than(log.written, &report.input);
        let lines: Vec<&str> = log.text.lines().collect();
        for (finding, subject) in findings {
            match subject.side_log().and_then(|side_log| side_log.output(finding, &lines)).filter(|_| !is_later) {
                Some(printed) if finding.tests.is_empty() => take_lines(finding, &printed, &log.path),
                Some(printed) => take_reason(finding, &printed, &log.path, options),
                None => push_new(&mut report.warnings, format!("{} is from another run, and was not used", log.path)),
            }
        }
    }
}

/// Quick tests take the same time in every run, so the files' own times count too.
fn is_later_than(written: Option<SystemTime>, input: &str) -> bool {
    let saved = std::fs::metadata(input).ok().filter(|file| file.is_file()).and_then(|file| file.modified().ok());
    written.zip(saved).is_some_and(|(written, saved)| written > saved + CLOSING_TIME)
}

/// The finding keeps its message, which the last of these lines repeats.
fn take_lines(finding: &mut Finding, printed: &Printed, path: &str) {
    let numbered = (printed.lines_above + 1..).zip(&printed.lines).filter(|(_, text)| !text.is_empty());
    let quoted = |(log_line, text): (u64, &&str)| Evidence {
        log_line,
        text: clipped(text, EVIDENCE_BYTES),
        ..Evidence::default()
    };
    let mut lines: Vec<Evidence> = numbered.map(quoted).collect();
    let Some(last) = lines.pop().filter(|_| !lines.is_empty()) else { return };
    lines.truncate(EVIDENCE_LINES - 1);
    finding.log_line = last.log_line;
    lines.push(last);
    finding.evidence = lines;
    finding.context.clear();
    finding.log_part = Some(path.to_owned());
}

fn take_reason(finding: &mut Finding, printed: &Printed, path: &str, options: &Options) {
    let Some(mut told) = explained_by(finding, &printed.lines.join("\n"), options) else {
        return;
    };
    let Some(first) = told.evidence.first() else { return };
    if told.log_line == 0 {
        told.log_line = first.log_line;
    }
    told.log_line += printed.lines_above;
    for line in told.evidence.iter_mut().chain(&mut told.context) {
        line.log_line += printed.lines_above;
    }
    told.log_part = Some(path.to_owned());
    *finding = told;
}
