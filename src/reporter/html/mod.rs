//! One page that opens offline. It has no script, and maud escapes every value that is put into it.

mod finding;
mod grid;
mod marks;

use super::batch::{self, Failure};
use super::{View, build, inert, overview, table, unread};
use crate::model::{Diagnosis, Report, Verdict};
use crate::support::text::counted;
use marks::Marks;
use maud::{DOCTYPE, Markup, PreEscaped, html};

/// A second guard: even if a log's text became markup, it could run nothing and load nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
/// Without `--all`. They keep the page to a size that a phone opens.
const MOST_CAUSES: usize = 200;
const MOST_FINDINGS_OF_RUN: usize = 3;
const MOST_RUNS_IN_FULL: usize = 1000;
const MOST_UNREAD: usize = 20;
const MOST_NAMES: usize = 3;

pub fn render(diagnosis: &Diagnosis, view: View) -> String {
    let (title, body) = match batch::only_log(diagnosis) {
        Some(report) => (build::title(report), one_log(report, view)),
        None if diagnosis.reports.is_empty() => (batch::tally(diagnosis), Markup::default()),
        None => (batch::tally(diagnosis), many_logs(diagnosis, view)),
    };
    let verdict = batch::verdict(diagnosis).word();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (verdict) ": " (inert(&title)) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body { main {
                h1 #top { span.verdict.(verdict) { (verdict) } " " (inert(&title)) }
                (finding::fact_list(&unread::facts(diagnosis, most(MOST_UNREAD, view))))
                (body)
            } }
        }
    };
    page.into_string() + "\n"
}

fn most(count: usize, view: View) -> usize {
    if view.all { usize::MAX } else { count }
}

fn one_log(report: &Report, view: View) -> Markup {
    html! {
        @if report.tested_nothing() { p { "Nothing was tested." } }
        (finding::fact_list(&overview::of(report)))
        (findings_of(report, most(MOST_CAUSES, view), None, view))
    }
}

/// Each mistake once, and then the report's links and warnings.
fn findings_of(report: &Report, most: usize, marks: Option<&Marks>, view: View) -> Markup {
    let failures = batch::by_cause(report.findings.iter().map(|finding| Failure::new(report, Some(finding))).collect());
    html! {
        @if report.verdict == Verdict::Passed {
            (finding::fact_list(&build::coverage(report)))
        } @else if failures.is_empty() {
            (finding::no_cause(report))
        }
        @for failure in failures.iter().take(most) {
            article { (finding::in_full(failure, marks, Vec::new(), view)) }
        }
        (left_out(failures.len().saturating_sub(most), "more finding"))
        (finding::fact_list(&build::links(report, view.all)))
        @for warning in &report.warnings { p.note { "warning: " (inert(warning)) } }
    }
}

fn many_logs(diagnosis: &Diagnosis, view: View) -> Markup {
    let marks = Marks::of(diagnosis, most(MOST_CAUSES, view));
    let grid = grid::Grid::of(diagnosis, view);
    let opened = grid.runs_to_open(most(MOST_RUNS_IN_FULL, view));
    html! {
        (grid.draw(&marks, &opened))
        (cause_list(diagnosis, &marks))
        @for cause in diagnosis.causes.iter().filter(|cause| marks.has(&cause.id)) {
            article #(marks.anchor(&cause.id)) tabindex="-1" {
                @if let Some(failure) = batch::of_cause(diagnosis, cause) {
                    (finding::in_full(&failure, Some(&marks), failure.whereabouts(MOST_NAMES), view))
                } @else {
                    h2 { (marks.chip(&cause.id)) " " (inert(&cause.message)) }
                    p { (inert(cause.state_evidence.as_deref().unwrap_or_default())) }
                }
                a.back href="#top" { "Back to the top" }
            }
        }
        @for index in &opened {
            @let report = &diagnosis.reports[*index];
            section.run #(format!("run-{index}")) tabindex="-1" {
                p.input { (inert(&report.input)) }
                (findings_of(report, most(MOST_FINDINGS_OF_RUN, view), Some(&marks), view))
                a.back href=(format!("#cell-{index}")) { "Back to the grid" }
            }
        }
    }
}

fn cause_list(diagnosis: &Diagnosis, marks: &Marks) -> Markup {
    html! {
        @for table::Section { heading, rows } in table::sections(diagnosis) {
            h2.group { @if heading.is_empty() { "causes" } @else { (heading) } }
            ul.causes {
                @for row in &rows {
                    @if marks.has(&row.cause.id) {
                        li {
                            (marks.chip(&row.cause.id))
                            div {
                                a href=(format!("#{}", marks.anchor(&row.cause.id))) { (finding::brief(&row.summary)) }
                                p.note {
                                    @if !row.state.is_empty() { b { (row.state) } "; " }
                                    "seen in " (inert(&row.seen_in))
                                    @if !row.since.is_empty() { " from " (inert(row.since)) }
                                    @for note in &row.notes { "; " (inert(note)) }
                                }
                            }
                        }
                    }
                }
            }
            (left_out(rows.iter().filter(|row| !marks.has(&row.cause.id)).count(), "more cause"))
        }
    }
}

fn left_out(count: usize, noun: &str) -> Markup {
    html! { @if count > 0 { p.note { (counted(count, noun)) " (--all shows everything)" } } }
}
