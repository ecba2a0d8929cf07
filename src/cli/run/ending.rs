//! How the command ended, where that says more than its output can.

use super::platform::Signal;
use crate::extractor::facts::identify;
use crate::extractor::project_rules::ProjectRules;
use crate::model::{Confidence, Finding, Kind, Report};
use serde::{Deserialize, Serialize};
use std::io;

/// The codes that a shell gives.
const NOT_EXECUTABLE: i32 = 126;
const NOT_FOUND: i32 = 127;
const SIGNAL_BASE: i32 = 128;

// Only Unix has signals.
#[cfg_attr(not(unix), allow(dead_code))]
#[derive(Clone, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    /// It was told to stop, and failed with a code of its own, as ninja does.
    Stopped(Signal, i32),
    Killed(Signal),
    NotStarted {
        reason: String,
        code: i32,
    },
}

impl Ending {
    pub const UNKNOWN: Self = Self::Exited(1);

    pub fn not_started(path: &str, error: &io::Error) -> Self {
        let code = if error.kind() == io::ErrorKind::NotFound { NOT_FOUND } else { NOT_EXECUTABLE };
        Self::NotStarted { reason: format!("cannot run {path}: {error}"), code }
    }

    pub fn code(&self) -> i32 {
        match self {
            Self::Exited(code) | Self::Stopped(_, code) | Self::NotStarted { code, .. } => *code,
            Self::Killed(signal) => SIGNAL_BASE + signal.number(),
        }
    }

    /// `None` for a plain exit.
    pub fn describe(&self, program: &str) -> Option<String> {
        match self {
            Self::Exited(_) => None,
            Self::Stopped(signal, _) => Some(format!("{program} was stopped by {signal}")),
            Self::Killed(signal) => Some(format!("{program} died of {signal}")),
            Self::NotStarted { reason, .. } => Some(reason.clone()),
        }
    }

    /// Makes the ending a finding, in place of guesses at why the output stops.
    pub fn add_to(&self, report: &mut Report, program: &str, last_line: u64, rules: &ProjectRules) {
        let Some(message) = self.describe(program) else { return };
        let signal = match self {
            Self::Stopped(signal, _) | Self::Killed(signal) => Some(*signal),
            _ => None,
        };
        let mut finding = Finding {
            kind: Kind::CommandError,
            message,
            log_line: last_line.max(1),
            rule: "run/ending".to_owned(),
            why: vec!["the system says how the command ended".to_owned()],
            hints: signal.and_then(Signal::hint).map(str::to_owned).into_iter().collect(),
            ..Finding::default()
        };
        identify(&mut finding);
        finding.known_issue = rules.known_issue(&finding);

        let keeps_guesses = signal.is_some_and(Signal::follows_last_words);
        report
            .findings
            .retain(|found| found.kind != Kind::WorkerLost && (keeps_guesses || found.confidence == Confidence::High));
        // A known error explains a crash, but not why someone stopped the build.
        let is_from_outside = signal.is_some_and(Signal::is_request_to_stop);
        let sure = report.findings.iter().take_while(|found| found.confidence == Confidence::High).count();
        report.findings.insert(if is_from_outside { 0 } else { sure }, finding);
    }
}
