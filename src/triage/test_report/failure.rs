//! The finding for one failed test of a test report.

use super::{place, producers};
use crate::input::{Log, LogVerdict, Passage, TestCase};
use crate::model::{Evidence, Finding, Kind, Location, Test, Verdict};
use crate::support::limits::{EVIDENCE_BYTES, EVIDENCE_LINES};
use crate::support::text::{clipped, flattened};
use crate::triage::scan::{Options, scan};
use std::collections::HashSet;

const RULE: &str = "junit-xml/failure";
/// Lines of a failure's text that are quoted above the one that states it.
const LINES_ABOVE: usize = 3;
/// What a test printed gets so many lines, however long its failure's text is.
const FEWEST_OUTPUT_LINES: usize = 4;

/// Why a test failed.
#[derive(Default)]
struct Reason {
    message: String,
    /// Of the line that says so, among the test's lines.
    index: Option<usize>,
    location: Option<Location>,
    is_timeout: bool,
}

pub fn finding(case: &TestCase, options: &Options) -> Finding {
    let mut lines = readable(&case.details);
    if lines.is_empty() && !producers::is_only_an_ending(&case.failure.message) {
        let quoted = |text: &str| Evidence::new(case.failure.line, clipped(text, EVIDENCE_BYTES));
        lines.extend(
            case.failure.message.lines().take(EVIDENCE_LINES).map(producers::without_colour).map(|it| quoted(&it)),
        );
    }
    let detail_count = lines.len();
    // nextest takes the failure's text from the output.
    let repeats: HashSet<String> = lines.iter().map(|line| line.text.clone()).collect();
    lines.extend(readable(&case.output).into_iter().filter(|line| !repeats.contains(&line.text)));

    let reason = stated_reason(case, &lines[..detail_count])
        .or_else(|| reason_by_rules(&lines, options))
        .unwrap_or_else(|| bare_reason(case, &lines, detail_count));
    let definition = (!case.file.is_empty()).then(|| Location::new(&case.file, &case.line_in_file, ""));
    let name = producers::test_name(case);
    let mut finding = Finding {
        kind: if reason.is_timeout || producers::is_timeout(case) { Kind::Timeout } else { Kind::TestFailure },
        message: clipped(&flattened(place::without_place(&reason.message)), EVIDENCE_BYTES),
        log_line: reason.index.map_or(case.failure.line, |index| lines[index].log_line),
        rule: RULE.to_owned(),
        location: reason.location.or_else(|| place::of_failure(case, &lines[..detail_count])).or(definition),
        tests: vec![Test::named(name.clone())],
        evidence: passage(&lines, detail_count, reason.index),
        context: reason.index.map(|index| around(&lines, index, options.context_lines)).unwrap_or_default(),
        rerun: producers::rerun(case),
        ..Finding::default()
    };
    finding.message = format!("{name}: {}", finding.message);
    finding
}

fn readable(passage: &Passage) -> Vec<Evidence> {
    let plain = |line: &Evidence| Evidence::new(line.log_line, producers::without_colour(&line.text));
    passage.lines().map(plain).filter(|line| !producers::is_filler(&line.text)).collect()
}

/// By the failure's own message.
fn stated_reason(case: &TestCase, details: &[Evidence]) -> Option<Reason> {
    let failure = &case.failure;
    let mut marked =
        details.iter().enumerate().filter_map(|(index, line)| Some((index, producers::marked_reason(&line.text)?)));
    if let Some((index, message)) = marked.next() {
        return Some(Reason { message: message.to_owned(), index: Some(index), ..Reason::default() });
    }
    // Such as `java.lang.IllegalStateException: closed`, of which the message has only the last word.
    if let Some(first) =
        details.first().filter(|line| failure.class.contains('.') && line.text.starts_with(&failure.class))
    {
        let next = details.get(1).filter(|_| first.text.trim_end().ends_with(':')).map_or("", |line| &line.text);
        return Some(Reason { message: format!("{} {next}", first.text), index: Some(0), ..Reason::default() });
    }
    let whole = producers::without_colour(&failure.message);
    let message = whole.lines().map(str::trim).find(|line| !line.is_empty() && !place::is_only_a_place(line))?;
    if producers::is_only_an_ending(message) {
        return None;
    }
    let index = details.iter().position(|line| line.text.ends_with(message));
    Some(Reason { message: message.to_owned(), index, ..Reason::default() })
}

/// What a test printed is a log like any other.
fn reason_by_rules(lines: &[Evidence], options: &Options) -> Option<Reason> {
    let text: String = lines.iter().flat_map(|line| [&line.text, "\n"]).collect();
    let log = Log { verdict: LogVerdict::Stated(Verdict::Failed), ..Log::of_text("", text.as_bytes()) };
    let findings = scan(log, options).ok()?.findings;
    let told = findings.into_iter().find(|told| !producers::is_only_an_ending(told.reason()))?;
    Some(Reason {
        message: told.reason().to_owned(),
        index: (told.log_line as usize).checked_sub(1).filter(|index| *index < lines.len()),
        is_timeout: told.kind == Kind::Timeout,
        location: told.location,
    })
}

/// The first line of the failure's text, or else only how the test ended.
fn bare_reason(case: &TestCase, lines: &[Evidence], detail_count: usize) -> Reason {
    let index = lines[..detail_count].iter().position(|line| !place::is_only_a_place(&line.text));
    let message = match (index, case.failure.message.as_str()) {
        (Some(index), _) => &lines[index].text,
        (None, "" | "Failed") => "failed",
        (None, ending) => ending,
    };
    Reason { message: message.to_owned(), index, ..Reason::default() }
}

/// The failure's text from just above the reason, and the end of what the test printed.
fn passage(lines: &[Evidence], detail_count: usize, reason: Option<usize>) -> Vec<Evidence> {
    let (details, output) = lines.split_at(detail_count);
    let room = EVIDENCE_LINES - output.len().min(FEWEST_OUTPUT_LINES);
    let details = window(details, reason.filter(|index| *index < detail_count).unwrap_or(0), room);
    let in_output = reason.and_then(|index| index.checked_sub(detail_count)).unwrap_or(output.len());
    let mut passage = [details, window(output, in_output, EVIDENCE_LINES - details.len())].concat();
    passage.sort_by_key(|line| line.log_line);
    passage
}

/// At most `room` lines, which have the one at `index` if there is one.
fn window(lines: &[Evidence], index: usize, room: usize) -> &[Evidence] {
    let start = index.saturating_sub(LINES_ABOVE).min(lines.len().saturating_sub(room));
    &lines[start..lines.len().min(start + room)]
}

fn around(lines: &[Evidence], index: usize, reach: usize) -> Vec<Evidence> {
    if reach == 0 {
        return Vec::new();
    }
    lines[index.saturating_sub(reach)..lines.len().min(index + reach + 1)].to_vec()
}
