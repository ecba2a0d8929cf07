//! The text in one JSON record of `go test -json`, cargo, rustc or gcc.

use super::gcc;
use crate::support::text::starts_with_any;
use serde::Deserialize;

/// The most of one line of a test's output that waits for its end.
const MOST_UNFINISHED_BYTES: usize = 1 << 20;

/// See `go doc test2json`.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct GoEvent {
    action: GoAction,
    #[serde(default)]
    test: String,
    #[serde(default)]
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum GoAction {
    Start,
    Run,
    Pause,
    Cont,
    Pass,
    Bench,
    Fail,
    Output,
    Skip,
    Attr,
    Artifacts,
    BuildOutput,
    BuildFail,
}

/// cargo's `build-finished` holds no text, and is left for a rule.
#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum CargoMessage {
    CompilerMessage { message: RustcDiagnostic },
    CompilerArtifact,
    BuildScriptExecuted,
}

#[derive(Deserialize)]
struct RustcDiagnostic {
    rendered: String,
}

/// Reads the records of one log in their order.
#[derive(Default)]
pub(super) struct Records {
    /// The Go test that printed last.
    speaker: String,
    /// Go cuts a long line into several records.
    unfinished: String,
}

/// Whether any of these lines is a record that holds a tool's text.
pub fn has_tool_record(lines: &str) -> bool {
    lines.lines().any(|line| Records::default().text_of(line.as_bytes()).is_some())
}

impl Records {
    /// The whole lines that the record stands for. `None` if it is no tool's.
    pub(super) fn text_of(&mut self, json: &[u8]) -> Option<String> {
        if json.starts_with(b"[{") {
            return gcc::text_of(json);
        }
        let has = |key: &str| json.starts_with(b"{") && memchr::memmem::find(json, key.as_bytes()).is_some();
        if has("\"Action\"")
            && let Ok(event) = serde_json::from_slice(json)
        {
            return Some(self.go_output(event));
        }
        if has("\"reason\"")
            && let Ok(message) = serde_json::from_slice(json)
        {
            let CargoMessage::CompilerMessage { message } = message else { return Some(String::new()) };
            return Some(message.rendered);
        }
        if has("\"rendered\"") && has("\"spans\"") {
            return serde_json::from_slice(json).ok().map(|RustcDiagnostic { rendered }| rendered);
        }
        None
    }

    /// What is left at the end of the log.
    pub(super) fn take_unfinished(&mut self) -> String {
        std::mem::take(&mut self.unfinished)
    }

    fn go_output(&mut self, event: GoEvent) -> String {
        if !matches!(event.action, GoAction::Output | GoAction::BuildOutput) {
            return self.take_unfinished();
        }
        // test2json swallows the line by which `go test -v` says that another test goes on printing.
        let changes_speaker = !event.test.is_empty() && !self.speaker.is_empty() && event.test != self.speaker;
        if changes_speaker && !starts_with_any(event.output.trim_start(), &["=== ", "--- "]) {
            if !self.unfinished.is_empty() {
                self.unfinished.push('\n');
            }
            self.unfinished += &format!("=== NAME  {}\n", event.test);
        }
        if !event.test.is_empty() {
            self.speaker = event.test;
        }
        self.unfinished += &event.output;
        let is_whole = self.unfinished.ends_with('\n') || self.unfinished.len() > MOST_UNFINISHED_BYTES;
        if is_whole { self.take_unfinished() } else { String::new() }
    }
}
