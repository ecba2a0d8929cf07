//! Gives a failed test the reason that the console lacks, from its driver's own log under `--build-dir`.

use crate::explain::Explainer;
use crate::extractor::test_logs::{self, Replay};
use crate::input::Log;
use crate::model::{Finding, Report};
use crate::support::text::push_new;
use crate::triage::scan::{Options, scan};
use std::collections::HashMap;
use std::time::{Duration, SystemTime};

/// Each costs a pass over the driver's log.
const TESTS_LOOKED_UP: usize = 50;
/// A driver may close its log a moment after its last line on the console.
const CLOSING_TIME: Duration = Duration::from_millis(500);

pub fn add_reasons(report: &mut Report, explainer: &Explainer, options: &Options) {
    let mut bare_tests: HashMap<_, Vec<&mut Finding>> = HashMap::new();
    for finding in report.findings.iter_mut().take(TESTS_LOOKED_UP) {
        if let Some(file) = test_logs::file_for(finding) {
            let folder = finding.rerun.as_ref().and_then(|rerun| rerun.folder.clone());
            bare_tests.entry((folder, file)).or_default().push(finding);
        }
    }
    for ((folder, file), findings) in bare_tests {
        let log = match explainer.test_log(folder.as_deref(), file) {
            Some(Ok(log)) => log,
            Some(Err(error)) => {
                push_new(&mut report.warnings, format!("{error:#}"));
                continue;
            }
            None => continue,
        };
        let is_later = explainer.command.is_empty() && is_later_than(log.written, &report.input);
        let lines: Vec<&str> = log.text.lines().collect();
        for finding in findings {
            match test_logs::replay(finding, &lines).filter(|_| !is_later) {
                Some(replay) => take_reason(finding, &replay, &log.path, options),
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

/// The fingerprint stays, so that it does not depend on whether the build folder was at hand.
fn take_reason(finding: &mut Finding, replay: &Replay, path: &str, options: &Options) {
    let Ok(report) = scan(Log::of_text(path, replay.text.as_bytes()), options) else { return };
    let Some(mut told) = report.findings.into_iter().find(|told| told.tests.first() == finding.tests.first()) else {
        return;
    };
    for lines in [&mut told.evidence, &mut told.context] {
        lines.retain(|line| line.log_line > replay.heading_lines);
        lines.iter_mut().for_each(|line| line.log_line = line.log_line - replay.heading_lines + replay.lines_above);
    }
    let Some(first) = told.evidence.first() else { return };
    let own_line = told.log_line.checked_sub(replay.heading_lines).filter(|line| *line > 0);
    finding.log_line = own_line.map_or(first.log_line, |line| line + replay.lines_above);
    finding.log_part = Some(path.to_owned());
    finding.message = told.message;
    finding.location = told.location;
    finding.tests = told.tests;
    finding.evidence = told.evidence;
    finding.context = told.context;
    finding.cause_id = told.cause_id;
    finding.hints.extend(told.hints);
}
