//! make's report of a failed recipe, and the progress lines of generated makefiles.

use super::target::target_of_edge;
use super::{Cursor, Notes, Role, Signal};
use crate::model::FailedEdge;
use crate::pattern::pattern;
use crate::text::{contains_any, head, non_empty, shell_command, split_digits, starts_with_any};

#[derive(Default)]
pub struct Make {
    directory: Option<String>,
    /// The depth of the last make that failed: those around it only repeat its failure.
    failed_depth: Option<u32>,
}

impl Make {
    pub(super) fn read(&mut self, at: Cursor, notes: &mut Notes) -> Option<Role> {
        let text = at.text();
        let Some((depth, message)) = split_prefix(text) else { return read_progress(text, notes) };
        if let Some(directory) = message.strip_prefix("Entering directory ") {
            self.directory = non_empty(head(directory.trim_matches(['`', '\'']), 500));
            return Some(Role::Context);
        }
        if message.starts_with('[') && message.ends_with(')') {
            return notes.signal(Signal::Excused { output: message.split(']').next().map(str::to_owned) });
        }
        let Some(failure) = message.strip_prefix("*** ") else {
            if message.contains("not remade because") {
                return notes.signal(Signal::Failed);
            }
            return starts_with_any(message, &["Leaving directory", "Nothing to be done", "warning", "Warning"])
                .then_some(Role::Context);
        };
        // Scripts clean first and do not mind if there is nothing to clean.
        if pattern!(r"(?:[ \[`'](?:dist|real|maintainer-)?clean['\]])").matches(failure) {
            return notes.signal(Signal::Excused { output: None });
        }
        let Some((rule, outcome)) = failure.strip_prefix('[').and_then(|rest| rest.split_once(']')) else {
            notes.signals.push(Signal::Failed);
            return Some(Role::Output);
        };
        let is_repeat = self.failed_depth.replace(depth).is_some_and(|inner| depth < inner);
        notes.signals.push(if is_repeat { Signal::Failed } else { self.failed_recipe(at, rule) });
        let by_signal = contains_any(outcome, &["Killed", "Segmentation", "Abort", "Illegal", "Bus error", " 137"]);
        Some(if by_signal { Role::Output } else { Role::Context })
    }

    fn failed_recipe(&self, at: Cursor, rule: &str) -> Signal {
        let output = rule.rsplit_once(": ").or(rule.rsplit_once('：')).map_or(rule, |(_, target)| target);
        let mut edge =
            FailedEdge { outputs: vec![output.to_owned()], log_line: at.line().number, ..FailedEdge::default() };
        let cmake_target = crate::target::target_of_object(rule);
        edge.target = cmake_target.clone().or_else(|| target_of_edge(&edge, ""));
        // CMake's top makefile knows targets, not the objects in them.
        let goal = cmake_target.as_deref().unwrap_or(output);
        let reproduce = match &self.directory {
            Some(directory) => shell_command(&["make", "-C"], &[directory, goal]),
            None => shell_command(&["make"], &[goal]),
        };
        Signal::RecipeFailed { edge, reproduce: reproduce.filter(|_| !goal.contains('=')) }
    }
}

/// `make: `, `gmake[2]: `, `mingw32-make.exe[1]: `.
fn split_prefix(text: &str) -> Option<(u32, &str)> {
    let name_end = memchr::memchr(b' ', head(text, 80).as_bytes())?;
    let name = text[..name_end].strip_suffix(':')?;
    let (name, depth) = name.strip_suffix(']').and_then(|name| name.rsplit_once('[')).unwrap_or((name, "0"));
    let is_make =
        name.trim_end_matches(".exe").ends_with("make") && !name.ends_with("cmake") && !name.ends_with("automake");
    is_make.then_some((depth.parse().ok()?, text[name_end..].trim_ascii_start()))
}

fn read_progress(text: &str, notes: &mut Notes) -> Option<Role> {
    if let Some((percent, rest)) = text.strip_prefix('[').and_then(|rest| split_digits(rest.trim_ascii_start())) {
        let action = rest.strip_prefix("%] ")?;
        if action.starts_with("Built target ") {
            notes.signals.push(Signal::MovedOn);
            notes.signals.extend((percent == "100").then_some(Signal::Succeeded));
        }
        // Parallel jobs can leave an error on the same line.
        return (!action.contains("error: ")).then_some(Role::Context);
    }
    let (verb, file) = text.split_once(' ')?;
    let is_short_rule =
        matches!(verb, "CC" | "CXX" | "AR" | "AS" | "GEN" | "LD" | "LINK" | "CCLD" | "CXXLD" | "INSTALL");
    if !is_short_rule || file.contains(": ") {
        return None;
    }
    notes.signals.extend(matches!(verb, "LINK" | "CCLD" | "CXXLD").then_some(Signal::MovedOn));
    Some(Role::Context)
}
