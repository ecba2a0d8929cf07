//! One finding, with the log around it.

use super::marks::Marks;
use crate::model::{Finding, Report};
use crate::reporter::batch::Failure;
use crate::reporter::brevity::{tidied, to_fit};
use crate::reporter::fitter::{self, GAP, Quoted, Room};
use crate::reporter::label::{Fact, Label};
use crate::reporter::{View, context, facts, inert, leads, why};
use maud::{Markup, html};

const MESSAGE_BYTES: usize = 400;
const LEAD_LINES: usize = 4;
const MOST_PLACES: usize = 10;

pub fn brief(text: &str) -> String {
    inert(&to_fit(&tidied(text), |text| text.len() <= MESSAGE_BYTES))
}

/// `further` facts come after the finding's own.
pub fn in_full(failure: &Failure, marks: Option<&Marks>, further: Vec<Fact>, view: View) -> Markup {
    let Some(finding) = failure.finding else { return no_cause(failure.report) };
    let mut details: Vec<Fact> = facts::same_cause(&failure.repeats, MOST_PLACES).into_iter().collect();
    details.extend(facts::details(failure.report, finding, view.all));
    details.extend(further);
    if view.why {
        details.extend(why::of_finding(finding));
    }
    html! {
        h2 {
            @if let Some(marks) = marks { (marks.chip(&finding.cause_id)) " " }
            (facts::kind_words(finding))
            @if let Some(place) = facts::place(finding) { " at " code { (inert(&place.to_string())) } }
        }
        p.message { (brief(&finding.message)) }
        @for symbol in facts::symbols(finding) { p.symbol { (brief(&symbol.name)) } }
        (log_of(failure.report, finding, view))
        (fact_list(&details))
    }
}

fn log_of(report: &Report, finding: &Finding, view: View) -> Markup {
    let room = if view.all { Room::UNLIMITED } else { Room::of_lines(view.lines) };
    let passage = fitter::quote(finding, "", room);
    let is_first = report.findings.first().is_some_and(|first| std::ptr::eq(first, finding));
    let leads = if is_first { leads::of(report, fitter::shown(finding, &passage), LEAD_LINES) } else { Vec::new() };
    html! {
        @if !finding.context.is_empty() {
            div.log { @for line in &context::lines(finding) {
                div.own[line.is_own] { span.margin { (line.margin) } span { (inert(line.text)) } }
            } }
        }
        @if passage.iter().any(|line| finding.context.iter().all(|near| near.log_line != line.log_line)) {
            (quoted(&passage))
        }
        @for lead in &leads { p { (lead.heading) } (quoted(&lead.lines)) }
    }
}

fn quoted(lines: &[Quoted]) -> Markup {
    let digits = lines.iter().map(|line| line.log_line.to_string().len()).max().unwrap_or(0);
    let margin = |line: &Quoted| format!("{} {:digits$}  ", if line.follows_gap { GAP } else { ' ' }, line.log_line);
    html! {
        div.log { @for line in lines {
            div.own[line.is_own] { span.margin { (margin(line)) } span { (inert(&line.text)) } }
        } }
    }
}

pub fn no_cause(report: &Report) -> Markup {
    html! {
        p { (facts::no_finding(report)) }
        @if !report.last_lines.is_empty() {
            div.log { @for line in &report.last_lines {
                div { span.margin { (line.log_line) "  " } span { (inert(&line.text)) } }
            } }
        }
    }
}

pub fn fact_list(facts: &[Fact]) -> Markup {
    html! {
        @if !facts.is_empty() {
            dl { @for fact in facts {
                dt { (fact.label) }
                dd.verbatim[matches!(fact.label, Label::Reproduce | Label::Configure | Label::Command | Label::Fix)] {
                    @if let Some(url) = fact.link() {
                        a href=(url) rel="noreferrer" { (url) }
                    } @else {
                        (fact.text.lines().map(inert).collect::<Vec<_>>().join("\n"))
                    }
                }
            } }
        }
    }
}
