//! Edges of ninja and of its relatives samurai, siso and soong.

use super::target::target_of_edge;
use super::{Cursor, Line, Notes, Role, Signal};
use crate::limits::LINE_BYTES;
use crate::model::FailedEdge;
use crate::text::{contains_any, head, non_empty, shell_command, split_digits, starts_with_any, strip_any};

/// Buildbot's worker splits a line at 4096 characters, but its pieces can be much shorter.
const SPLIT_COMMAND_BYTES: usize = 1000;
const MOST_OUTPUTS: usize = 50;

#[derive(Default)]
pub struct Ninja {
    directory: Option<String>,
    /// Lines of the failed edge's command that have yet to be passed.
    command_lines: usize,
    run_has_failed: bool,
    /// An output of the last failure: a later run that builds it is a retry.
    failed_output: Option<String>,
}

impl Ninja {
    pub(super) fn read(&mut self, at: Cursor, notes: &mut Notes) -> Option<Role> {
        let text = at.text();
        if self.command_lines > 0 {
            self.command_lines -= 1;
            return Some(Role::Context);
        }
        if let Some(status) = read_status(text) {
            return self.finish_edge(at, status, notes);
        }
        if let Some(rest) = text.strip_prefix("FAILED: ") {
            return self.fail_edge(at, rest, notes);
        }
        if starts_with_any(text, &["err: exit=", "build step: ", "siso_rule:"]) || matches!(text, "stdout:" | "stderr:")
        {
            return Some(Role::Context);
        }
        let message = strip_any(text, &["ninja: ", "samu: ", "ninja.exe: "])?;
        if let Some(directory) = message.strip_prefix("Entering directory ") {
            self.directory = non_empty(&head(directory.trim_matches(['`', '\'']), 500).replace('\\', "/"));
            return notes.signal(Signal::CommandStarted);
        }
        if message.starts_with("no work to do") {
            return notes.signal(Signal::Succeeded);
        }
        if starts_with_any(message, &["job failed", "job terminated"]) {
            return self.fail_samurai_job(at, message, notes);
        }
        if starts_with_any(message, &["build stopped: ", "subcommand", "cannot make progress"]) {
            self.run_has_failed = false;
            notes.signals.extend([Signal::EdgeClosed, Signal::Failed]);
            return Some(if contains_any(message, &["subcommand", "cannot make progress"]) {
                Role::Context
            } else {
                Role::Output
            });
        }
        message.starts_with("warning").then_some(Role::Context)
    }

    fn finish_edge(&mut self, at: Cursor, status: Status, notes: &mut Notes) -> Option<Role> {
        if !self.run_has_failed
            && self.failed_output.take_if(|output| status.description.ends_with(output.as_str())).is_some()
        {
            notes.signals.push(Signal::Retried { lines: u64::MAX });
        }
        notes.signals.push(Signal::EdgeFinished);
        if status.is_last && !self.run_has_failed && !at.next_text().starts_with("FAILED:") {
            notes.signals.push(Signal::Succeeded);
        }
        Some(Role::Context)
    }

    fn fail_edge(&mut self, at: Cursor, rest: &str, notes: &mut Notes) -> Option<Role> {
        let rest =
            rest.strip_prefix("[code=").and_then(|code| code.split_once("] ")).map_or(rest, |(_, outputs)| outputs);
        let is_siso = at.next_text().starts_with("err: ");
        let outputs: Vec<String> = match rest.split('"').nth(1).filter(|_| is_siso) {
            Some(output) => vec![output.trim_start_matches("./").to_owned()],
            None => rest.split_whitespace().take(MOST_OUTPUTS).map(str::to_owned).collect(),
        };
        let status = read_status(at.previous_text());
        // soong and test scripts print sentences after the same word.
        let names_files =
            outputs.iter().all(|output| output.contains(['/', '\\', '.']) && !output.ends_with([':', '.', ',']));
        let is_followed_by_ninja = || at.after().any(|line| line.trimmed().starts_with("ninja: build stopped"));
        if outputs.is_empty() || status.is_none() && !names_files && (outputs.len() > 2 || !is_followed_by_ninja()) {
            return None;
        }
        let mut edge = FailedEdge { outputs, log_line: at.line().number, ..FailedEdge::default() };
        let mut following = at.after().skip(usize::from(is_siso));
        if let Some(command) = following.next().map(Line::trimmed).filter(|text| is_command(text)) {
            let pieces = following
                .take_while(|line| command.len() >= SPLIT_COMMAND_BYTES && is_piece_of_command(line.trimmed()))
                .count();
            self.command_lines = usize::from(is_siso) + 1 + pieces;
            edge.command_is_partial = pieces > 0 || command.len() + 200 >= LINE_BYTES;
            edge.command = Some(command.to_owned());
        }
        edge.target = target_of_edge(&edge, status.map_or("", |status| status.description));
        let reproduce = match &self.directory {
            Some(directory) => shell_command(&["ninja", "-C"], &[directory, &edge.outputs[0]]),
            None => shell_command(&["ninja"], &[&edge.outputs[0]]),
        };
        self.run_has_failed = true;
        self.failed_output = edge.outputs.first().cloned();
        notes.signals.push(Signal::EdgeFailed { edge, reproduce });
        // The exit code of a killed command is all that tells of it.
        Some(if at.text().contains("[code=137]") { Role::Output } else { Role::Context })
    }

    fn fail_samurai_job(&mut self, at: Cursor, message: &str, notes: &mut Notes) -> Option<Role> {
        let command = message.split_once(": ").map_or("", |(_, command)| command);
        let output = command.split_whitespace().skip_while(|word| *word != "-o").nth(1);
        let outputs = output.map(str::to_owned).into_iter().collect();
        let mut edge =
            FailedEdge { outputs, command: non_empty(command), log_line: at.line().number, ..FailedEdge::default() };
        edge.target = target_of_edge(&edge, "");
        self.run_has_failed = true;
        notes.signal(Signal::EdgeFailed {
            edge,
            reproduce: output.and_then(|output| shell_command(&["samu"], &[output])),
        })
    }
}

#[derive(Clone, Copy)]
struct Status<'t> {
    description: &'t str,
    is_last: bool,
}

/// `[3/9] …`, and the usual values of `NINJA_STATUS`: `[6/2/3]`, `[ 45% 3/9]`, `[3/9 12.5s]`.
fn read_status(text: &str) -> Option<Status<'_>> {
    let inside = text.strip_prefix('[')?;
    let (counters, description) = inside.split_at(memchr::memchr(b']', head(inside, 60).as_bytes())?);
    let (finished, rest) = split_digits(counters.split(' ').find(|word| word.contains('/'))?)?;
    let (total, rest) = split_digits(rest.strip_prefix('/')?)?;
    let description = description[1..].trim_ascii_start();
    // Swift counts in the same way, but goes on after an error without printing FAILED.
    let is_swift = description.ends_with(".swift") || description.starts_with("Emitting module");
    (!is_swift).then_some(Status { description, is_last: finished == total && rest.is_empty() })
}

/// soong leaves the command out, and so do people who shorten a log.
fn is_command(text: &str) -> bool {
    let is_diagnostic =
        contains_any(head(text, 400), &[": error", ": fatal error", ": In ", ": undefined ", ": warning: "]);
    !is_diagnostic
        && read_status(text).is_none()
        && !starts_with_any(text, &["ninja: ", "FAILED: ", "In file included", "Traceback", "error", "```", "Step "])
}

fn is_piece_of_command(text: &str) -> bool {
    let mut words = text.split_whitespace();
    !text.contains(": ")
        && read_status(text).is_none()
        && words.all(|word| word.contains(['/', '\\', '-', '.', '&', ':']))
}
