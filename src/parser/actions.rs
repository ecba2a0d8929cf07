//! GitHub Actions and Azure Pipelines, which share the `##[tag]` markup.

use super::shell::note_command;
use super::{Cursor, Notes, Role, Signal, StepStart};
use crate::model::Verdict;
use crate::pattern::pattern;
use crate::text::{head, non_empty, starts_with_any};

#[derive(Default)]
pub struct Actions {
    job: String,
    /// `gh` named the step, which is better than the first line of its script.
    step_is_named: bool,
    /// Lines of the step's script and settings that may still follow.
    script_lines_left: u32,
    /// A script step fails only by its exit code; its other errors are annotations.
    runs_a_script: bool,
    in_a_step: bool,
}

const LONGEST_SCRIPT: u32 = 2000;

impl Actions {
    pub(super) fn read(&mut self, at: Cursor, notes: &mut Notes) -> Option<Role> {
        if let Some((job, step)) = at.line().heading.as_deref() {
            self.read_heading(job, step, notes);
        }
        let text = at.text();
        let Some((tag, rest)) = text.strip_prefix("##[").and_then(|rest| rest.split_once(']')) else {
            return self.read_untagged(text, notes);
        };
        match tag {
            "group" if rest.starts_with("Run ") => {
                if !self.step_is_named {
                    self.start_step(rest, notes);
                }
                self.script_lines_left = LONGEST_SCRIPT;
                self.runs_a_script =
                    !pattern!(r"^Run (?:[\w.-]+/\S+@\S+|\./\.github/actions/\S+|docker://\S+)$").matches(rest);
            }
            "endgroup" => self.script_lines_left = 0,
            "section" => match rest.split_once(": ") {
                Some(("Starting", name)) => self.start_step(name, notes),
                Some(("Finishing", "Finalize Job")) => notes.signals.push(Signal::JobCompleted),
                _ => {}
            },
            "error" => {
                let ends_step =
                    pattern!(r"(?i)exit(?:ed with)? code|was canceled|timed out|shutdown signal|exceeded the max")
                        .matches(rest);
                if ends_step || !self.runs_a_script {
                    notes.signals.push(Signal::StepEnded(Verdict::Failed));
                }
                return Some(Role::Output);
            }
            _ => {}
        }
        Some(Role::Frame)
    }

    fn read_heading(&mut self, job: &str, step: &str, notes: &mut Notes) {
        if self.job != job {
            // Nothing is known of how the other job's last step ended.
            self.in_a_step = false;
            self.job = job.to_owned();
        }
        self.step_is_named = step != "UNKNOWN STEP";
        self.start_step(if self.step_is_named { step } else { "Set up job" }, notes);
    }

    fn start_step(&mut self, name: &str, notes: &mut Notes) {
        let name = if self.job.is_empty() { name.to_owned() } else { format!("{} / {name}", self.job) };
        let previous_passed = std::mem::replace(&mut self.in_a_step, true);
        notes.signals.push(Signal::StepStarted(StepStart {
            name,
            previous_passed,
            is_command: true,
            ..StepStart::default()
        }));
        (self.script_lines_left, self.runs_a_script) = (0, false);
    }

    fn read_untagged(&mut self, text: &str, notes: &mut Notes) -> Option<Role> {
        if self.script_lines_left > 0 {
            self.script_lines_left -= 1;
            note_command(text, notes);
            return Some(Role::Frame);
        }
        if text == "Post job cleanup." || text == "Cleaning up orphan processes" {
            // The last step has not reported an error by now, so it passed.
            notes.signals.extend((!self.step_is_named).then_some(Signal::StepEnded(Verdict::Passed)));
            notes.signals.extend([Signal::CleanupStarted, Signal::JobCompleted]);
            return Some(Role::Frame);
        }
        if let Some(root) = text.strip_prefix("Working directory is '").and_then(|rest| rest.strip_suffix('\'')) {
            let known = &mut notes.report.build.source_root;
            *known = known.take().or_else(|| non_empty(head(root, 500)));
        }
        (text.is_empty() || starts_with_any(text, &["[command]", "Terminate orphan process"])).then_some(Role::Frame)
    }
}
