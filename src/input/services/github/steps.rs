//! Finds the API's steps in a job's text, which has neither their names nor their results.

use super::state;
use crate::input::services::forge::State;
use crate::input::services::unread;
use crate::input::{Log, Numbering, Part};
use crate::model::Verdict;
use crate::support::limits::LINE_BYTES;
use crate::support::pattern::pattern;
use crate::support::text::strip_any;
use anyhow::Result;
use serde_json::Value;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};

/// The text is kept in a temporary file, which must not fill the disk.
const MOST_BYTES: u64 = 4 << 30;
const MOST_HEADERS: usize = 10_000;
const SECOND_BYTES: usize = "2026-12-25T08:00:00".len();
/// Steps of the runner's own, which print no `Run` header.
const RUNNER_STEPS: &[&str] =
    &["Set up job", "Set up runner", "Initialize containers", "Stop containers", "Complete job", "Complete runner"];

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
        log.unread.push(unread(&log.name, format!("the log could not be read to its end: {error}")));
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
    let has_run = |step: &&Value| !matches!(state(step), State::Skipped | State::Running);
    let own: Vec<&Value> = steps
        .iter()
        .filter(has_run)
        .filter(|step| !is_runners(step, steps))
        .skip_while(|step| prepares_an_image(step, headers))
        .collect();
    let firsts = if own.len() == headers.len() { (0..own.len()).collect() } else { firsts_by_time(&own, headers)? };
    // A wrong pairing could forgive the step that failed, so that one must have got its error.
    let ends = firsts.iter().copied().skip(1).chain([headers.len()]);
    for ((step, first), end) in own.iter().zip(&firsts).zip(ends) {
        if state(step) != State::Passed && !headers[*first..end].iter().any(|header| header.has_error) {
            return None;
        }
    }
    own.iter().zip(firsts).map(|(step, first)| Some((step["number"].as_u64()?, first))).collect()
}

/// An action's set-up and clean-up are named after its step.
fn is_runners(step: &Value, all: &[Value]) -> bool {
    let name = step["name"].as_str().unwrap_or_default();
    let main_step = strip_any(name, &["Pre ", "Post "]);
    RUNNER_STEPS.contains(&name) || main_step.is_some_and(|main| all.iter().any(|other| other["name"] == main))
}

/// Before the workflow's own steps, the runner pulls or builds the image of each container action in a step.
fn prepares_an_image(step: &Value, headers: &[Header]) -> bool {
    let name = step["name"].as_str().unwrap_or_default();
    let started = step["started_at"].as_str().and_then(|time| time.get(..SECOND_BYTES));
    // "Pull alpine" reads like a step of the workflow, but that would have printed its header at once.
    let is_silent = started.zip(headers.first()).is_some_and(|(started, first)| started < first.second.as_str());
    pattern!(r"^(?:Pull \S+[:/@]\S+|Build \S+/\S+@\S+)$").matches(name)
        || is_silent && pattern!(r"^Pull \S+$").matches(name)
}

/// A composite action has further headers. The API's times are whole seconds.
fn firsts_by_time(steps: &[&Value], headers: &[Header]) -> Option<Vec<usize>> {
    let mut firsts: Vec<usize> = Vec::new();
    for step in steps {
        let second = |field: &str| step[field].as_str()?.get(..SECOND_BYTES);
        let span = second("started_at")?..=second("completed_at")?;
        let next = firsts.last().map_or(0, |last| last + 1);
        firsts.push((next..headers.len()).find(|index| span.contains(&headers[*index].second.as_str()))?);
    }
    Some(firsts)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn paired(steps: &[(&str, &str)], have_errors: &[bool]) -> Option<Vec<(u64, usize)>> {
        let step = |(number, (name, result))| json!({"number": number, "name": name, "conclusion": result});
        let header = |has_error: &bool| Header { line: 0, offset: 0, second: String::new(), has_error: *has_error };
        let steps: Vec<Value> = (1..).zip(steps.iter().copied()).map(step).collect();
        starts(&steps, &have_errors.iter().map(header).collect::<Vec<_>>())
    }

    #[test]
    fn a_step_of_the_workflow_may_be_named_like_the_runners() {
        let steps = [("Check out", "success"), ("Post results", "failure"), ("Post Check out", "success")];
        assert_eq!(paired(&steps, &[false, true]), Some(vec![(1, 0), (2, 1)]));
    }

    #[test]
    fn a_pairing_that_leaves_the_failed_step_without_an_error_is_not_used() {
        assert_eq!(paired(&[("Try", "success"), ("Build", "failure")], &[true, false]), None);
    }
}
