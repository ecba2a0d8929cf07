//! Finds the API's steps in a job's text, which has neither their names nor their results.

use super::state;
use crate::input::services::forge::State;
use crate::input::{Log, Numbering, Part};
use crate::limits::LINE_BYTES;
use crate::model::Verdict;
use anyhow::Result;
use serde_json::Value;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};

/// The text is kept in a temporary file, which must not fill the disk.
const MOST_BYTES: u64 = 4 << 30;
const MOST_HEADERS: usize = 10_000;
const SECOND_BYTES: usize = "2026-12-25T08:00:00".len();
/// Steps of the runner's own, which print no `Run` header.
const RUNNER_STEPS: &[&str] = &[
    "Set up job", "Set up runner", "Initialize containers", "Stop containers", "Complete job", "Complete runner",
    "Post ", "Pre ", "Pull ",
];

/// The line that opens a step, or a step inside a composite action.
struct Header {
    line: u64,
    offset: u64,
    second: String,
    /// A line up to the next header is marked as an error.
    has_error: bool,
}

pub fn add_text(text: impl Read, steps: &[Value], log: &mut Log) -> Result<()> {
    let mut file = tempfile::tempfile()?;
    let mut headers = Vec::new();
    if let Err(error) = copy_and_index(text, BufWriter::new(&file), &mut headers) {
        log.warnings.push(format!("the log could not be read to its end: {error}"));
    }
    file.rewind()?;
    let starts = starts(steps, &headers).unwrap_or_default();
    let (mut offset, mut lines) = (0, 0);
    for (index, (number, first)) in starts.iter().enumerate() {
        let Some(step) = log.outline.iter_mut().find(|step| u64::from(step.number) == *number) else { continue };
        step.log_line = Some(headers[*first].line);
        let Some((_, next)) = starts.get(index + 1) else { continue };
        if step.status == Verdict::Passed && headers[*first..*next].iter().any(|header| header.has_error) {
            // The parts are read in turn, so they can share the file's position.
            let text = file.try_clone()?.take(headers[*next].offset - offset);
            log.parts.push(Part { ends_forgiven: true, ..Part::new(text, Numbering::After(lines)) });
            (offset, lines) = (headers[*next].offset, headers[*next].line - 1);
        }
    }
    log.parts.push(Part::new(file, Numbering::After(lines)));
    Ok(())
}

fn copy_and_index(text: impl Read, mut copy: impl Write, headers: &mut Vec<Header>) -> io::Result<()> {
    let mut text = BufReader::new(text);
    let (mut line, mut offset) = (1, 0);
    let mut bytes = Vec::new();
    while text.by_ref().take(LINE_BYTES as u64).read_until(b'\n', &mut bytes)? > 0 {
        let (stamp, message) = match memchr::memchr(b' ', &bytes) {
            Some(space) if bytes[..space].ends_with(b"Z") => (&bytes[..space], &bytes[space + 1..]),
            _ => (&[][..], &bytes[..]),
        };
        if message.starts_with(b"##[group]Run ") && headers.len() < MOST_HEADERS {
            let second = String::from_utf8_lossy(stamp.get(..SECOND_BYTES).unwrap_or_default()).into_owned();
            headers.push(Header { line, offset, second, has_error: false });
        } else if let Some(last) = headers.last_mut() {
            last.has_error |= message.starts_with(b"##[error]");
        }
        copy.write_all(&bytes)?;
        line += u64::from(bytes.ends_with(b"\n"));
        offset += bytes.len() as u64;
        if offset > MOST_BYTES {
            return Err(io::Error::other(format!("it has more than {} GiB", MOST_BYTES >> 30)));
        }
        bytes.clear();
    }
    copy.flush()
}

/// Each step's number, with the index of its header. `None` if they cannot be paired.
fn starts(steps: &[Value], headers: &[Header]) -> Option<Vec<(u64, usize)>> {
    let is_runners = |name: &str| crate::text::starts_with_any(name, RUNNER_STEPS);
    let has_run = |step: &&Value| !matches!(state(step), State::Skipped | State::Running);
    let all: Vec<&Value> = steps.iter().filter(has_run).collect();
    let own: Vec<&Value> = all.into_iter().filter(|step| !step["name"].as_str().is_some_and(is_runners)).collect();
    if own.len() == headers.len() {
        return own.iter().zip(0..).map(|(step, index)| Some((step["number"].as_u64()?, index))).collect();
    }
    // A composite action has further headers. The API's times are whole seconds.
    let mut starts = Vec::new();
    let mut next = 0;
    for step in own {
        let second = |field: &str| step[field].as_str()?.get(..SECOND_BYTES);
        let (started, completed) = (second("started_at")?, second("completed_at")?);
        let index = (next..headers.len()).find(|index| headers[*index].second.as_str() >= started)?;
        if headers[index].second.as_str() > completed {
            return None;
        }
        starts.push((step["number"].as_u64()?, index));
        next = index + 1;
    }
    Some(starts)
}
