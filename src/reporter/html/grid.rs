//! Builders by runs. A breakage is a block that reaches the right edge, and a flake is a scatter.

use super::marks::Marks;
use super::{left_out, most};
use crate::model::{Diagnosis, Report, Run, State, Timeline, Verdict};
use crate::reporter::{View, build, facts, inert};
use crate::support::text::push_new;
use maud::{Markup, html};
use std::collections::{BTreeSet, HashMap};

/// Without `--all`.
const MOST_COLUMNS: usize = 30;
const MOST_ROWS: usize = 300;
const CHIPS_IN_CELL: usize = 2;
const YEAR_BYTES: usize = "2026-".len();

pub struct Grid<'d> {
    diagnosis: &'d Diagnosis,
    headings: Vec<String>,
    rows: Vec<Row>,
    /// Runs that have no cell.
    hidden: usize,
}

struct Row {
    builder: String,
    /// Positions in the reports.
    cells: Vec<Option<usize>>,
}

impl<'d> Grid<'d> {
    pub fn of(diagnosis: &'d Diagnosis, view: View) -> Self {
        let (timelines, most_columns) = (&diagnosis.timelines, most(MOST_COLUMNS, view));
        let (headings, mut rows) = if timelines.is_empty() {
            (Vec::new(), one_row_each(&diagnosis.reports))
        } else {
            by_day(timelines, most_columns).unwrap_or_else(|| by_age(timelines, most_columns))
        };
        if rows.len() > most(MOST_ROWS, view) {
            let has_failure =
                |row: &Row| row.cells.iter().flatten().any(|at| diagnosis.reports[*at].verdict == Verdict::Failed);
            rows.sort_by_cached_key(|row| !has_failure(row));
            rows.truncate(MOST_ROWS);
        }
        let hidden = diagnosis.reports.len() - rows.iter().flat_map(|row| row.cells.iter().flatten()).count();
        Self { diagnosis, headings, rows, hidden }
    }

    /// The reports that have more to show than a pass, the latest first if there are too many.
    pub fn runs_to_open(&self, most: usize) -> BTreeSet<usize> {
        let columns = self.rows.first().map_or(0, |row| row.cells.len());
        let latest_first =
            (0..columns).rev().flat_map(|column| self.rows.iter().filter_map(move |row| row.cells[column]));
        latest_first.filter(|index| !is_plain_pass(&self.diagnosis.reports[*index])).take(most).collect()
    }

    /// Explains only the signs that are there.
    fn legend(&self, opened: &BTreeSet<usize>) -> String {
        let mut parts = vec!["A letter is a cause".to_owned()];
        if self.diagnosis.causes.iter().any(|cause| cause.state == Some(State::Flaky)) {
            parts.push("a round one is flaky".to_owned());
        }
        for report in
            opened.iter().map(|index| &self.diagnosis.reports[*index]).filter(|report| report.findings.is_empty())
        {
            let (sign, words) = sign(report);
            push_new(&mut parts, format!("{sign} {words}"));
        }
        parts.join("; ") + "."
    }

    pub fn draw(&self, marks: &Marks, opened: &BTreeSet<usize>) -> Markup {
        let cell = |index: usize| cell(index, &self.diagnosis.reports[index], marks, opened.contains(&index));
        html! {
            @if self.headings.is_empty() {
                ul.tiles { @for row in &self.rows { li { @for index in row.cells.iter().flatten() { (cell(*index)) } (inert(&row.builder)) } } }
            } @else {
                div.grid tabindex="0" role="region" aria-label="Builders by runs" { table {
                    thead { tr { th scope="col" { "builder" } @for heading in &self.headings { th scope="col" { (inert(heading)) } } } }
                    tbody { @for row in &self.rows { tr {
                        th scope="row" { (inert(&row.builder)) }
                        @for index in &row.cells { td { @if let Some(index) = index { (cell(*index)) } } }
                    } } }
                } }
            }
            p.note { (self.legend(opened)) }
            (left_out(self.hidden, "more run"))
        }
    }
}

fn one_row_each(reports: &[Report]) -> Vec<Row> {
    let row = |(index, report): (usize, &Report)| Row {
        builder: report.build.builder.as_ref().unwrap_or(&report.input).clone(),
        cells: vec![Some(index)],
    };
    reports.iter().enumerate().map(row).collect()
}

/// `None` unless each builder has at most one run a day.
fn by_day(timelines: &[Timeline], most: usize) -> Option<(Vec<String>, Vec<Row>)> {
    let mut days = BTreeSet::new();
    for timeline in timelines {
        let own = timeline.runs.iter().map(|run| run.day.as_deref()).collect::<Option<BTreeSet<&str>>>()?;
        if own.len() < timeline.runs.len() {
            return None;
        }
        days.extend(own);
    }
    let days: Vec<&str> = days.iter().copied().skip(days.len().saturating_sub(most)).collect();
    let row = |timeline: &Timeline| {
        let reports: HashMap<_, usize> = timeline.runs.iter().map(|run| (run.day.as_deref(), run.report)).collect();
        let on = |day: &&str| reports.get(&Some(*day)).copied();
        Row { builder: timeline.builder.clone(), cells: days.iter().map(on).collect() }
    };
    Some((days.iter().map(|day| day[YEAR_BYTES..].to_owned()).collect(), timelines.iter().map(row).collect()))
}

/// Each builder's latest run is in the last column.
fn by_age(timelines: &[Timeline], most: usize) -> (Vec<String>, Vec<Row>) {
    fn aged(timeline: &Timeline, age: usize) -> Option<&Run> {
        timeline.runs.iter().nth_back(age)
    }
    let ages = (0..timelines.iter().map(|timeline| timeline.runs.len()).max().unwrap_or(0).min(most)).rev();
    let heading = |age: usize| {
        let names: BTreeSet<&str> = timelines.iter().filter_map(|line| Some(&*aged(line, age)?.name)).collect();
        match names.first() {
            Some(name) if names.len() == 1 && name.starts_with('#') => (*name).to_owned(),
            _ if age == 0 => "last".to_owned(),
            _ => format!("−{age}"),
        }
    };
    let row = |timeline: &Timeline| Row {
        builder: timeline.builder.clone(),
        cells: ages.clone().map(|age| Some(aged(timeline, age)?.report)).collect(),
    };
    (ages.clone().map(heading).collect(), timelines.iter().map(row).collect())
}

fn is_plain_pass(report: &Report) -> bool {
    report.verdict == Verdict::Passed && report.recovered_tests.is_empty() && !report.tested_nothing()
}

/// With its meaning, for a run that has no finding.
fn sign(report: &Report) -> (&'static str, &'static str) {
    match report.verdict {
        Verdict::Failed => ("✗", "failed, and the log does not show why"),
        Verdict::Unknown => ("?", "has no verdict"),
        Verdict::Passed if report.tested_nothing() => ("∅", "tested nothing"),
        Verdict::Passed => ("↻", "passed on a retry"),
    }
}

fn cell(index: usize, report: &Report, marks: &Marks, is_opened: bool) -> Markup {
    if is_plain_pass(report) {
        return html! { span.cell.pass role="img" aria-label="passed" title=(inert(&build::title(report))) { "✓" } };
    }
    let mut causes = Vec::new();
    for finding in &report.findings {
        // The causes of one incident have one mark.
        let is_same = |other: &&str| {
            *other == finding.cause_id || marks.has(other) && marks.letter(other) == marks.letter(&finding.cause_id)
        };
        if !causes.iter().any(is_same) {
            causes.push(finding.cause_id.as_str());
        }
        if causes.len() > CHIPS_IN_CELL {
            break;
        }
    }
    let (sign, words) = sign(report);
    let words =
        report.findings.first().map_or(words.to_owned(), |first| super::finding::brief(&facts::headline(first)));
    let label = format!("{}: {words}", inert(&build::title(report)));
    let target =
        if is_opened { format!("run-{index}") } else { marks.anchor(causes.first().map_or("", |cause| cause)) };
    html! {
        a.cell #(format!("cell-{index}")) href=(format!("#{target}")) title=(label) aria-label=(label) {
            @for cause in causes.iter().take(CHIPS_IN_CELL) { (marks.chip(cause)) }
            @if causes.len() > CHIPS_IN_CELL { "+" }
            @if causes.is_empty() { span.chip.plain { (sign) } }
        }
    }
}
