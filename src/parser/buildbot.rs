//! A Buildbot step's own log: its header, its trailer and the `@@@` markers of annotated builders.

use super::shell::note_command;
use super::{Cursor, Notes, Role, Signal, StepStart};
use crate::model::Verdict;
use crate::text::{non_empty, starts_with_any};

#[derive(Default)]
pub struct Buildbot {
    is_annotated: bool,
}

impl Buildbot {
    pub(super) fn read(&mut self, at: Cursor, notes: &mut Notes, is_excerpt: bool) -> Option<Role> {
        let text = at.text();
        if let Some(marker) = text.strip_prefix("@@@").and_then(|rest| rest.strip_suffix("@@@")) {
            notes.signals.extend(self.read_marker(marker, is_excerpt));
            return Some(Role::Frame);
        }
        if let Some(code) = text.strip_prefix("program finished with exit code ") {
            // An excerpt's step failed, whatever one of its commands returned.
            return match code {
                "0" if is_excerpt => notes.signal(Signal::MovedOn),
                "0" => {
                    notes.signals.push(Signal::StepEnded(Verdict::Passed));
                    notes.signal(Signal::JobCompleted)
                }
                _ => notes.signal(Signal::StepEnded(Verdict::Failed)),
            };
        }
        let next = at.next_text();
        if next.starts_with("in dir ") && next.contains(" (timeout ") {
            note_command(text, notes);
            let directory = next["in dir ".len()..].split(" (timeout ").next();
            notes.work_directory = notes.work_directory.take().or_else(|| directory.and_then(non_empty));
            return notes.signal(Signal::CommandStarted);
        }
        if starts_with_any(text, &["argv: [", "watching logfiles ", "using PTY: ", "elapsedTime=", "environment:"])
            || text.starts_with("in dir ") && text.contains(" (timeout ")
        {
            return Some(Role::Frame);
        }
        let build = &mut notes.report.build;
        if let Some(builder) = text.strip_prefix("Builder: ").filter(|_| next.starts_with("Build number: ")) {
            build.builder = non_empty(builder);
        } else if let Some(number) = text.strip_prefix("Build number: ").filter(|_| next.starts_with("Worker name: ")) {
            build.number = number.parse().ok();
        } else {
            let worker =
                text.strip_prefix("Worker name: ").filter(|_| at.previous_text().starts_with("Build number: "))?;
            build.worker = non_empty(worker);
        }
        Some(Role::Frame)
    }

    fn read_marker(&mut self, marker: &str, is_excerpt: bool) -> Option<Signal> {
        match marker.strip_prefix("BUILD_STEP") {
            Some(_) if is_excerpt => Some(Signal::CommandStarted),
            Some(name) => {
                let previous_passed = std::mem::replace(&mut self.is_annotated, true);
                Some(Signal::StepStarted(StepStart {
                    name: name.trim().to_owned(),
                    previous_passed,
                    ..StepStart::default()
                }))
            }
            None => matches!(marker, "STEP_FAILURE" | "STEP_EXCEPTION" | "BUILD_FAILED" | "BUILD_EXCEPTION")
                .then_some(Signal::StepEnded(Verdict::Failed)),
        }
    }
}
