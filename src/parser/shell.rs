//! Lines that quote something instead of reporting it: shell traces, source excerpts, diffs and configure probes.

use super::{Cursor, Notes, Role, Signal};
use crate::model::Verdict;
use crate::text::{contains_any, file_name, head, split_digits, starts_with_any};

/// Builtins that a script runs while it handles a failure.
const BOOKKEEPING: &[&str] = &[
    "echo", "printf", "'['", "[", "[[", "test", "set", "trap", "local", "export", "cat", "tail", "tee", "true", ":",
    "cd", "popd", "return", "exit",
];

#[derive(Default)]
pub struct Shell {
    in_diff: bool,
    probe_started: Option<u64>,
}

impl Shell {
    pub(super) fn read(&mut self, at: Cursor, notes: &mut Notes) -> Option<Role> {
        (self.read_diff(at))
            .or_else(|| read_trace(at, notes))
            .or_else(|| self.read_probe(at, notes))
            .or_else(|| is_source_excerpt(at).then_some(Role::Context))
    }

    fn read_diff(&mut self, at: Cursor) -> Option<Role> {
        let text = &at.line().text;
        let is_hunk = text.starts_with("@@ -") || text.starts_with("--- ") && at.next_text().starts_with("+++ ");
        self.in_diff = is_hunk || self.in_diff && text.starts_with(['+', '-', ' ']) && !at.line().follows_blank;
        self.in_diff.then_some(Role::Context)
    }

    /// A probe is meant to fail on some machines, and the configure script goes on.
    fn read_probe(&mut self, at: Cursor, notes: &mut Notes) -> Option<Role> {
        let text = at.text();
        if let Some(build_folder) = text.strip_prefix("-- Build files have been written to: ") {
            note_root(build_folder, notes);
        }
        // config.log puts the script's line number first.
        let text = text
            .strip_prefix("configure:")
            .and_then(split_digits)
            .and_then(|(_, rest)| rest.strip_prefix(": "))
            .unwrap_or(text);
        let starts = starts_with_any(text, &["checking ", "Change Dir: ", "Running compile:"])
            || text.starts_with("Run Build Command") && self.probe_started.is_none();
        let ends = matches!(text, "yes" | "no") || starts_with_any(text, &["result: ", "-- "]);
        if !starts && !ends {
            return None;
        }
        let since = self.probe_started.take().filter(|line| at.line().number - line < 200);
        notes.signals.extend(since.map(|since_line| Signal::Survived { since_line }));
        let has_result = text.contains("... ");
        self.probe_started = (starts && !has_result).then_some(at.line().number);
        (starts && !text.contains("error: ")).then_some(Role::Context)
    }
}

fn read_trace(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    if let Some(command) = text.strip_prefix("Running: ") {
        note_command(command, notes);
        return notes.signal(Signal::CommandStarted);
    }
    let command = text.strip_prefix('+')?.trim_start_matches('+').strip_prefix(' ')?;
    let is_powershell_record = |text: &str| contains_any(text, &["+ CategoryInfo", "+ FullyQualifiedErrorI"]);
    if is_powershell_record(text) || at.after().take(4).any(|line| is_powershell_record(&line.text)) {
        return Some(Role::Frame);
    }
    // lit's older shells announce each RUN line as a no-op.
    if command.starts_with(": 'RUN: at line") {
        return None;
    }
    note_command(command, notes);
    let program = command.split(' ').next().unwrap_or(command);
    if program == "exit" && at.after().all(|line| line.trimmed().starts_with('+')) {
        return notes.signal(if command == "exit 0" { Signal::Succeeded } else { Signal::StepEnded(Verdict::Failed) });
    }
    if BOOKKEEPING.contains(&program) || program.contains('=') || text.starts_with("++") {
        return Some(Role::Context);
    }
    notes.signal(Signal::CommandStarted)
}

/// Remembers a command that configures the build.
pub(super) fn note_command(command: &str, notes: &mut Notes) {
    let (program, arguments) = command.split_once(' ').unwrap_or((command, ""));
    let configures = match file_name(program) {
        "cmake" => {
            !starts_with_any(arguments, &["--build", "--install", "--version", "-E", "-P"]) && !arguments.is_empty()
        }
        "gn" => arguments.starts_with("gen "),
        "meson" => arguments.starts_with("setup"),
        name => name == "configure",
    };
    if !configures || command.ends_with('\\') || command.contains(['$', '`']) || notes.report.build.configure.is_some()
    {
        return;
    }
    // Quoted afresh, so that it stays one command whatever the log held.
    let words = shlex::split(head(command, 8192)).unwrap_or_default();
    let words =
        words.iter().map(String::as_str).take_while(|word| !matches!(*word, "&&" | "||" | "|" | ";" | ">" | "2>&1"));
    let quoted =
        words.map(|word| match word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_=./,:+".contains(&byte)) {
            true if !word.is_empty() => Some(word.into()),
            _ => shlex::try_quote(word).ok(),
        });
    notes.report.build.configure =
        quoted.collect::<Option<Vec<_>>>().map(|words| words.join(" ")).filter(|command| !command.is_empty());
}

/// `cmake -B build` that writes to `/x/build` ran in `/x`.
fn note_root(build_folder: &str, notes: &mut Notes) {
    let build = &mut notes.report.build;
    let relative =
        build.configure.as_deref().and_then(|command| command.split_once(" -B")?.1.split_whitespace().next());
    let root = relative.and_then(|relative| build_folder.strip_suffix(relative)?.strip_suffix('/'));
    build.source_root = build.source_root.take().or(root.map(str::to_owned));
}

/// `  12 | code`, or bare code with a caret under it.
fn is_source_excerpt(at: Cursor) -> bool {
    let is_caret =
        |text: &str| text.bytes().all(|byte| matches!(byte, b'^' | b'~' | b' ' | b'\t')) && text.contains('^');
    let text = at.text();
    let gutter = split_digits(text).map_or(text, |(_, rest)| rest.trim_ascii_start());
    let has_gutter = gutter.starts_with('|') && (gutter.len() < text.len() || at.line().is_indented());
    // A quoted line can be empty, which leaves the caret right under the diagnostic.
    let is_diagnostic = |text: &str| contains_any(text, &["error: ", ": warning: ", ": note: "]);
    has_gutter
        || is_caret(text)
        || is_caret(at.next_text()) && (!is_diagnostic(text) || is_diagnostic(at.previous_text()))
}
