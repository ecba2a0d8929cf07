//! Which builder each report is a run of, and in which order the runs came.

use crate::model::{Report, Run, Timeline};
use crate::support::pattern::pattern;
use crate::support::text::{file_name, split_digits};
use jiff::civil::Date;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use regex::Regex;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

const EXTENSIONS: &[&str] = &["log", "txt", "json", "out", "eml", "gz", "xz", "zst", "bz2", "zip"];

/// A day, perhaps with a time, as people put them in a file's name.
static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let day = r"((?:19|20)[0-9]{2})[-_./]?(0[1-9]|1[0-2])[-_./]?(0[1-9]|[12][0-9]|3[01])";
    let time = r"(?:[-_T ]?([01][0-9]|2[0-3])[-_:.]?([0-5][0-9])(?:[-_:.]?([0-5][0-9]))?Z?)?";
    Regex::new(&format!("(?:^|[^0-9]){day}{time}(?:[^0-9]|$)")).expect("the pattern is valid")
});

/// In the order of the builders' names.
pub fn timelines(reports: &[Report]) -> Vec<Timeline> {
    let mut by_builder: BTreeMap<String, Vec<Run>> = BTreeMap::new();
    for (index, builder) in builders(reports).into_iter().enumerate() {
        let started = start_of(&reports[index]);
        let day = started.map(|start| start.day.to_string());
        let time = started.map(|start| start.seconds);
        by_builder.entry(builder).or_default().push(Run { report: index, time, day, name: String::new() });
    }
    let in_order = |(builder, mut runs): (String, Vec<Run>)| {
        // A run without a time has no place among those with one.
        let has_times = runs.iter().all(|run| run.time.is_some());
        runs.sort_by_cached_key(|run| {
            let report = &reports[run.report];
            (run.time.filter(|_| has_times), report.build.number, with_padded_numbers(&report.input))
        });
        name(&mut runs, reports);
        Timeline { builder, runs }
    };
    by_builder.into_iter().map(in_order).collect()
}

/// For runs that a service has put in order.
pub fn in_given_order(reports: &[Report]) -> Timeline {
    let run = |index| Run { report: index, time: None, day: None, name: String::new() };
    let mut runs: Vec<Run> = (0..reports.len()).map(run).collect();
    name(&mut runs, reports);
    Timeline { builder: String::new(), runs }
}

#[derive(Clone, Copy)]
struct Start {
    /// In the time zone that the report states.
    day: Date,
    /// Since 1970.
    seconds: i64,
}

impl Start {
    fn parse(text: &str) -> Option<Self> {
        let pieces = Pieces::parse(text).ok()?;
        let local = pieces.date().to_datetime(pieces.time().unwrap_or_default());
        let time = pieces.to_numeric_offset().unwrap_or(Offset::UTC).to_timestamp(local).ok()?;
        Some(Self { day: pieces.date(), seconds: time.as_second() })
    }
}

fn start_of(report: &Report) -> Option<Start> {
    let from_path = || {
        let groups = DATE.captures_iter(&report.input).last().filter(|_| !report.input.contains("://"))?;
        let part = |index| groups.get(index).map_or("00", |part| part.as_str());
        Start::parse(&format!("{}-{}-{}T{}:{}:{}Z", part(1), part(2), part(3), part(4), part(5), part(6)))
    };
    report.build.started.as_deref().and_then(Start::parse).or_else(from_path)
}

/// Nightly runs go by their day, and others by their number.
fn name(runs: &mut [Run], reports: &[Report]) {
    let is_daily = runs.windows(2).all(|pair| pair[0].day != pair[1].day);
    for run in runs {
        let report = &reports[run.report];
        let number = report.build.number.map(|number| format!("#{number}"));
        let day = run.day.clone();
        let name = if is_daily { day.or(number) } else { number.or(day) };
        run.name = name.unwrap_or_else(|| numbered_part(&report.input).to_owned());
    }
}

fn numbered_part(path: &str) -> &str {
    let is_number = |part: &&str| split_digits(part).is_some_and(|(_, rest)| rest.is_empty());
    path.rsplit(['/', '\\']).find(is_number).unwrap_or(file_name(path))
}

/// So that `9.log` comes before `10.log`.
fn with_padded_numbers(path: &str) -> Vec<u8> {
    let mut padded = Vec::new();
    for part in path.as_bytes().chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit()) {
        let digits = if part[0].is_ascii_digit() { u64::MAX.ilog10() as usize } else { 0 };
        padded.extend(std::iter::repeat_n(b'0', digits.saturating_sub(part.len())).chain(part.iter().copied()));
    }
    padded
}

/// The names that several jobs of one run have, as those of a GitHub matrix do. One job's pass mends no other's failure.
fn shared_names(reports: &[Report]) -> HashSet<&str> {
    let mut first_paths = HashMap::new();
    let mut shared = HashSet::new();
    // A build with a page of its own has its own name there.
    for report in reports.iter().filter(|report| report.build.url.is_none()) {
        let (Some(builder), Some(number)) = (report.build.builder.as_deref(), report.build.number) else { continue };
        let first_path = *first_paths.entry((builder, number)).or_insert(&report.input);
        // A second attempt differs from the first in its numbers alone.
        if *first_path != report.input && lasting_parts(first_path) != lasting_parts(&report.input) {
            shared.insert(builder);
        }
    }
    shared
}

fn builders(reports: &[Report]) -> Vec<String> {
    let shared_names = shared_names(reports);
    let needs_path = |report: &Report| report.build.builder.as_deref().is_none_or(|name| shared_names.contains(name));
    let paths: Vec<Option<Vec<String>>> =
        reports.iter().map(|report| needs_path(report).then(|| lasting_parts(&report.input))).collect();
    // The folders that all have say nothing.
    let first = paths.iter().flatten().next().cloned().unwrap_or_default();
    let is_shared =
        |index: &usize| paths.iter().flatten().all(|own| own.len() > index + 1 && own[*index] == first[*index]);
    let shared = (0..first.len()).take_while(is_shared).count();
    let builder = |(report, path): (&Report, &Option<Vec<String>>)| match (&report.build.builder, path) {
        (Some(name), Some(parts)) if !parts.is_empty() => format!("{name} ({})", parts[shared..].join("/")),
        (Some(name), _) => name.clone(),
        (None, Some(parts)) if !parts.is_empty() => parts[shared..].join("/"),
        (None, _) => "build".to_owned(),
    };
    reports.iter().zip(&paths).map(builder).collect()
}

/// The parts of a path without the date or the number of the run. Other numbers stay, as in `gcc-13`.
fn lasting_parts(input: &str) -> Vec<String> {
    let mut path = input;
    while let Some((rest, _)) = path.rsplit_once('.').filter(|(_, extension)| EXTENSIONS.contains(extension)) {
        path = rest;
    }
    let mut undated = path.to_owned();
    if let Some(groups) = DATE.captures_iter(path).last() {
        let mut places = groups.iter().skip(1).flatten().map(|part| part.range());
        let year = places.next().unwrap_or_default();
        undated.replace_range(year.start..places.last().map_or(year.end, |last| last.end), "");
    }
    let is_number = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit()) && !part.is_empty();
    let mut parts: Vec<String> = undated.split(['/', '\\']).map(str::to_owned).collect();
    if undated == path && !parts.iter().any(|part| is_number(part)) {
        parts.iter_mut().rev().find_map(drop_run_number);
    }
    let trimmed = parts.iter().map(|part| part.trim_matches(['-', '_', '.', ' ', '#']));
    trimmed.filter(|part| !part.is_empty() && !is_number(part)).map(str::to_owned).collect()
}

fn drop_run_number(part: &mut String) -> Option<()> {
    let forms = [pattern!(r"^(.*?)[0-9]+$"), pattern!(r"^[0-9]+[-_. ](.*)$")];
    let [rest] = forms.iter().find_map(|form| form.groups(part)).filter(|_| !part.ends_with("x86_64"))?;
    *part = rest.to_owned();
    Some(())
}
