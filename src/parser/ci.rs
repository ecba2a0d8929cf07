//! Steps and endings of Travis, GitLab, Jenkins, Buildkite and docker buildx.

use super::shell::note_command;
use super::{Channel, Cursor, Notes, Role, Signal, StepStart};
use crate::model::Verdict;
use crate::pattern::pattern;
use crate::text::{contains_any, head, non_empty, split_digits, starts_with_any, strip_any};
use std::collections::VecDeque;

const DOCKER_STEPS_KEPT: usize = 64;

#[derive(Default)]
pub struct Ci {
    /// The system echoes each command after `$ ` and stops or reports when one fails.
    echoes_commands: bool,
    is_cleaning_up: bool,
    docker_steps: VecDeque<(u32, String)>,
}

impl Ci {
    pub(super) fn read(&mut self, at: Cursor, notes: &mut Notes) -> Option<Role> {
        let text = at.text();
        if let Some(command) = text.strip_prefix("$ ").filter(|_| self.echoes_commands && !at.line().is_indented()) {
            if self.is_cleaning_up {
                return Some(Role::Frame);
            }
            note_command(command, notes);
            let step =
                StepStart { name: command.to_owned(), previous_passed: true, is_command: true, ..StepStart::default() };
            return notes.signal(Signal::StepStarted(step));
        }
        (self.read_travis(text, notes))
            .or_else(|| self.read_gitlab(text, notes))
            .or_else(|| read_jenkins(text, notes))
            .or_else(|| read_buildkite(at, notes))
            .or_else(|| self.read_docker(text, notes))
    }

    fn start_cleanup(&mut self, notes: &mut Notes) {
        self.is_cleaning_up = true;
        notes.signals.push(Signal::CleanupStarted);
    }

    fn read_travis(&mut self, text: &str, notes: &mut Notes) -> Option<Role> {
        if starts_with_any(text, &["travis_fold:", "travis_time:"]) {
            self.echoes_commands = true;
            if starts_with_any(
                text,
                &["travis_fold:start:after_", "travis_fold:start:before_cache", "travis_fold:start:cache.2"],
            ) {
                self.start_cleanup(notes);
            }
            return Some(Role::Frame);
        }
        if let Some(code) = text.strip_prefix("Done. Your build exited with ") {
            return notes.signal(Signal::JobEnded(verdict(code == "0.")));
        }
        if text == "Your build has been stopped." || text == "The build has been terminated" {
            return notes.signal(Signal::JobEnded(Verdict::Failed));
        }
        if !self.echoes_commands && !text.starts_with("The command \"") || !text.contains('"') {
            return None;
        }
        let [code, attempts] = pattern!(
            r#"" (?:(?:failed and )?exited with (\d+)(?: during .*)?|failed (\d+) times|failed\. Retrying, .*)\.$"#
        )
        .groups(text)?;
        notes.signal(match (code, attempts) {
            ("", "") => Signal::Retried { lines: 200 },
            ("", _) => Signal::Failed,
            _ => Signal::StepEnded(verdict(code == "0")),
        })
    }

    fn read_gitlab(&mut self, text: &str, notes: &mut Notes) -> Option<Role> {
        if starts_with_any(text, &["section_start:", "section_end:", "Running with gitlab-"]) {
            self.echoes_commands = true;
            if text.starts_with("section_start:")
                && contains_any(text, &[":after_script", ":upload_artifacts", ":archive_cache", ":cleanup_"])
            {
                self.start_cleanup(notes);
            }
            return Some(Role::Frame);
        }
        if starts_with_any(text, &["Running after_script", "Running after script"]) {
            self.start_cleanup(notes);
            return Some(Role::Frame);
        }
        if let Some(path) = text
            .strip_prefix("Initialized empty Git repository in ")
            .or(text.strip_prefix("Reinitialized existing Git repository in "))
        {
            let known = &mut notes.report.build.source_root;
            *known = known.take().or_else(|| path.strip_suffix("/.git/").and_then(|root| non_empty(head(root, 500))));
        }
        if text.starts_with("ERROR: Job failed") {
            notes.signals.push(Signal::JobEnded(Verdict::Failed));
            return Some(Role::Output);
        }
        if text.starts_with("Job's log exceeded limit") {
            crate::text::push_new(&mut notes.report.warnings, "GitLab cut this log at its size limit".into());
        }
        notes.signal((text == "Job succeeded").then_some(Signal::JobEnded(Verdict::Passed))?)
    }

    fn read_docker(&mut self, text: &str, notes: &mut Notes) -> Option<Role> {
        let (number, rest) = split_digits(text.strip_prefix('#')?)?;
        let (number, rest) = (number.parse().ok()?, rest.strip_prefix(' ')?);
        let channel = Channel::DockerStep(number);
        if rest.starts_with("DONE ") || rest == "CACHED" || rest == "CANCELED" {
            return notes.signal(Signal::ChannelPassed(channel));
        }
        if rest.starts_with("ERROR") {
            let name = self
                .docker_steps
                .iter()
                .find(|(step, _)| *step == number)
                .map_or(format!("docker step {number}"), |(_, name)| name.clone());
            notes.signals.push(Signal::ChannelFailed { channel, name });
            return Some(Role::Output);
        }
        rest.starts_with('[').then_some(())?;
        self.docker_steps.truncate(DOCKER_STEPS_KEPT);
        self.docker_steps.push_front((number, head(rest, 200).to_owned()));
        Some(Role::Context)
    }
}

fn verdict(passed: bool) -> Verdict {
    if passed { Verdict::Passed } else { Verdict::Failed }
}

fn read_jenkins(text: &str, notes: &mut Notes) -> Option<Role> {
    if let Some(rest) = text.strip_prefix("[Pipeline] ") {
        notes.signals.extend(rest.strip_prefix("{ (").and_then(|name| name.strip_suffix(')')).map(|name| match name {
            "Declarative: Post Actions" => Signal::CleanupStarted,
            _ => Signal::StepStarted(StepStart { name: name.to_owned(), ..StepStart::default() }),
        }));
        return Some(Role::Frame);
    }
    if text.starts_with("Build step '") && text.ends_with("marked build as failure") {
        notes.signals.push(Signal::StepEnded(Verdict::Failed));
        return notes.signal(Signal::CleanupStarted);
    }
    if text.starts_with("Stage \"") && text.contains("skipped due to earlier failure") {
        return notes.signal(Signal::CleanupStarted);
    }
    let result = text
        .strip_prefix("Finished: ")
        .filter(|result| matches!(*result, "SUCCESS" | "FAILURE" | "UNSTABLE" | "ABORTED"))?;
    notes.signals.push(Signal::JobEnded(verdict(result == "SUCCESS")));
    Some(if result == "ABORTED" { Role::Output } else { Role::Context })
}

fn read_buildkite(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = &at.line().text;
    if text.contains("Error: The command exited with status ") {
        notes.signals.push(Signal::StepEnded(Verdict::Failed));
        return notes.signal(Signal::CleanupStarted);
    }
    let name = strip_any(text, &["~~~ ", "--- ", "+++ "])?;
    // Diffs, carets, Go's tests and bash's nested traces start the same way.
    let is_other = !name.starts_with(|c: char| c == ':' || c.is_alphabetic())
        || contains_any(name, &["/", "\t", "~", "^", "---", "+++", "="])
        || starts_with_any(name, &["FAIL", "PASS", "SKIP", "std"]);
    if is_other
        || text.starts_with('+') && !name.starts_with(|c: char| c == ':' || c.is_uppercase())
        || at.next_text().starts_with(['+', '@'])
    {
        return None;
    }
    notes.signal(Signal::StepStarted(StepStart { name: name.to_owned(), ..StepStart::default() }))
}
