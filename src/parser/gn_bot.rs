//! The log of LLVM's gn bot: its steps, the commit, and the input and output of `gn analyze`.

use super::{Cursor, Notes, Role, Signal, StepStart};
use crate::limits::STEPS;
use crate::model::{GnAnalyze, Verdict};
use crate::text::{head, non_empty, starts_with_any};

const JSON_BYTES: usize = 4 << 20;

#[derive(Default)]
pub struct GnBot {
    step: Option<String>,
    json: Option<Json>,
}

struct Json {
    is_input: bool,
    text: String,
}

impl GnBot {
    pub(super) fn read(&mut self, at: Cursor, notes: &mut Notes) -> Option<Role> {
        let text = at.text();
        if let Some(step) = step_name(text).filter(|step| self.step.is_some() || is_known_step(step)) {
            return self.start_step(step, notes);
        }
        if let Some(which) = text.strip_prefix("gn analyze ").filter(|which| matches!(*which, "output:" | "input:")) {
            self.json = Some(Json { is_input: which == "input:", text: String::new() });
            return Some(Role::Context);
        }
        if self.json.is_some() {
            return self.read_json(text, notes);
        }
        let (revision, subject) = text.strip_prefix("HEAD is now at ")?.split_once(' ')?;
        notes.report.build.revision = non_empty(head(revision, 64));
        notes.report.build.subject = non_empty(head(subject, 300));
        Some(Role::Context)
    }

    fn start_step(&mut self, step: &str, notes: &mut Notes) -> Option<Role> {
        self.json = None;
        let previous_passed = self.step.replace(step.to_owned()).is_some();
        if let Some(suite) = step.strip_prefix("skip ").filter(|_| notes.report.skipped.len() < STEPS) {
            notes.report.skipped.push(suite.to_owned());
            return Some(Role::Context);
        }
        notes.signals.push(Signal::StepStarted(StepStart {
            name: step.to_owned(),
            previous_passed,
            ..StepStart::default()
        }));
        if step == "done" || step.starts_with("no new commits") {
            notes.signals.push(Signal::JobEnded(Verdict::Passed));
        }
        Some(Role::Context)
    }

    fn read_json(&mut self, text: &str, notes: &mut Notes) -> Option<Role> {
        let mut json = self.json.take().filter(|_| text.starts_with(['{', '}', '"', ']']))?;
        json.text.push_str(text);
        if text.ends_with('}') {
            Self::store(&json, notes);
        } else if json.text.len() < JSON_BYTES {
            self.json = Some(json);
        } else {
            notes.report.warnings.push("gn analyze's JSON is over 4 MiB and was left out".into());
        }
        Some(if text.contains("\"error\":") { Role::Output } else { Role::Context })
    }

    fn store(json: &Json, notes: &mut Notes) {
        let Ok(read) = serde_json::from_str::<GnAnalyze>(&json.text) else {
            return crate::text::push_new(
                &mut notes.report.warnings,
                "gn analyze's JSON is damaged and was left out".into(),
            );
        };
        let analysis = notes.report.gn_analyze.get_or_insert_default();
        if json.is_input {
            analysis.files = read.files;
        } else {
            *analysis = GnAnalyze { files: std::mem::take(&mut analysis.files), ..read };
        }
    }

    /// The bot's logs are published when it has finished, so the last step is the one that failed.
    pub(super) fn finish(&self, notes: &mut Notes) {
        let finished = self.step.as_ref().is_none_or(|step| step == "done" || step.starts_with("no new commits"));
        if !finished {
            notes.signals.push(Signal::StepEnded(Verdict::Failed));
        }
    }
}

fn step_name(text: &str) -> Option<&str> {
    let (time, step) = text.strip_prefix("INFO:")?.split_once("Z:root:")?;
    (time.len() == "2026-01-02T03:04:05".len()).then(|| head(step, 200))
}

/// Any Python script can log in this shape.
fn is_known_step(step: &str) -> bool {
    matches!(step, "pulling..." | "syncing..." | "building" | "analyze" | "testing")
        || starts_with_any(step, &["test check-", "skip check-"])
}
