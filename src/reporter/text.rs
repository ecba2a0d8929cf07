//! The view for a terminal: one screen, with what matters first.

use super::batch::Failure;
use super::label::{Fact, Label};
use super::plan::{self, Plan};
use super::screen::{INDENT, QUOTE_INDENT, Screen, Style};
use super::{View, batch, build, context, facts, fitter, leads, overview, text_table, unread, why};
use crate::model::{Confidence, Diagnosis, Finding, Novelty, Report, State, Verdict};
use crate::support::text::{clipped, counted, file_name, listed};
use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashSet;

/// A batch names each cause in its table, and shows some in full only if that leaves room.
const SHORT_TABLE_LINES: usize = 20;
/// What one finding may show.
const MESSAGE_LINES: usize = 5;
const SYMBOLS: usize = 5;
const HINTS: usize = 3;
/// A step's name or a commit's subject may need the second.
const TITLE_LINES: usize = 2;
/// Of a test's name, where it would push the reason off a line.
const NAME_BYTES: usize = 45;
/// Paths that a list names before it counts the rest.
const INPUTS: usize = 4;
const UNREAD: usize = 3;
const PLACES: usize = 3;
const FAILED_OUTPUTS: usize = 3;

const LEFT_OUT: &str = "(more with --lines or --all)";
const LEFT_OUT_OF_RUN: &str = "(more with: buildtriage last --all)";
/// Of a log without a finding.
const LAST_LINES: usize = 12;
/// Causes of a batch that may be shown in full.
const BATCH_CAUSES: usize = 3;

/// A finding with its report.
struct Entry<'a> {
    report: &'a Report,
    finding: &'a Finding,
    /// In a batch, the logs that show it.
    inputs: Option<&'a [Cow<'a, str>]>,
    /// The other findings of its cause.
    repeats: &'a [&'a Finding],
}

fn entries<'a>(failures: &'a [Failure], is_batch: bool) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    for Failure { report, finding, inputs, repeats } in failures {
        if let Some(finding) = finding {
            entries.push(Entry { report, finding, inputs: is_batch.then_some(inputs), repeats });
        }
    }
    entries
}

pub fn render(diagnosis: &Diagnosis, view: View) -> String {
    // Grouping takes time with many findings, and every plan shares it.
    let failures = match batch::only_log(diagnosis) {
        Some(report) => failures_of(report, view.all),
        None => causes_of(diagnosis, view.all),
    };
    let draw = |view: View, plan: Plan| {
        let mut screen = Screen::new(view);
        match batch::only_log(diagnosis) {
            Some(report) => one_log(&mut screen, report, &failures, plan),
            None => many_logs(&mut screen, diagnosis, &failures, plan),
        }
        screen.lines
    };
    let mut closing = Screen::new(view);
    let unread = unread::facts(diagnosis, closing.most(UNREAD));
    block(&mut closing, &unread);
    let text_of = |lines: &[String]| [lines, &closing.lines].concat().join("\n") + "\n";
    let plan = Plan::fitting(view, |view, plan| text_of(&draw(view, plan)));
    let mut lines = draw(view, plan);
    let is_exempt = view.all || view.why || view.context;
    if !is_exempt && !plan::fits(&text_of(&draw(View { colour: false, ..view }, plan)), view.lines) {
        let is_last_run = batch::only_log(diagnosis).is_some_and(|report| report.again.is_last_run);
        lines.push(if is_last_run { LEFT_OUT_OF_RUN } else { LEFT_OUT }.to_owned());
        while lines.len() > 2 && !plan::fits(&text_of(&lines), view.lines) {
            lines.remove(lines.len() - 2);
        }
    }
    text_of(&lines)
}

fn verdict_line(screen: &mut Screen, verdict: Verdict, title: &str) {
    let (lead, style) = match verdict {
        Verdict::Failed => ("FAILED  ", Style::Failure),
        Verdict::Passed => ("PASSED  ", Style::Success),
        Verdict::Unknown => ("UNKNOWN  ", Style::Doubt),
    };
    let title = screen.brief(title, |title| lead.len() + title.len() <= screen.view.width);
    screen.paragraph(lead, style, &title, lead.len(), TITLE_LINES);
}

fn one_log(screen: &mut Screen, report: &Report, failures: &[Failure], plan: Plan) {
    if report.tested_nothing() {
        let commit = build::commit(report).unwrap_or_else(|| build::title(report));
        verdict_line(screen, report.verdict, &format!("but nothing was tested: {commit}"));
    } else {
        verdict_line(screen, report.verdict, &build::title(report));
    }
    if report.verdict == Verdict::Passed {
        screen.facts(INDENT, &build::coverage(report));
        screen.facts(INDENT, build::new_warnings(report, screen.view.all).as_slice());
    } else if report.findings.is_empty() {
        no_cause(screen, report, plan);
    } else {
        block(screen, &shown(overview::of(report), plan));
        findings(screen, &entries(failures, false), plan);
    }
    if screen.view.why && !report.passed_over.is_empty() {
        passed_over(screen, "passed over", report);
    }
    block(screen, &shown(build::links(report, screen.view.all), plan));
}

fn shown(mut facts: Vec<Fact>, plan: Plan) -> Vec<Fact> {
    facts.retain(|fact| plan.shows(fact.label));
    facts
}

/// Each mistake once, unless everything is asked for.
fn failures_of(report: &Report, all: bool) -> Vec<Failure<'_>> {
    let failures = report.findings.iter().map(|finding| Failure::new(report, Some(finding))).collect();
    if all || report.findings.is_empty() {
        return failures;
    }
    let mut causes = batch::by_cause(failures);
    // Tests are in the order in which they ran, which says less than how many a mistake broke.
    if report.findings.iter().all(|finding| !finding.tests.is_empty() && finding.baseline.is_none()) {
        causes[1..].sort_by_cached_key(|cause| Reverse(cause.repeats.len()));
    }
    causes
}

fn no_cause(screen: &mut Screen, report: &Report, plan: Plan) {
    let mut text = facts::no_finding(report).to_owned();
    if report.build.url.as_ref().is_some_and(|url| *url != report.input) {
        text += " --fetch reads the full logs.";
    }
    let room = fitter::Room { plain_until: LAST_LINES, ..plan.room(0) };
    let lines = fitter::last_of(&report.last_lines, &HashSet::new(), room);
    if let Some(last) = lines.last() {
        text += &format!(" Its last lines, up to line {}:", last.log_line);
    }
    screen.blank();
    screen.paragraph("", Style::Plain, &text, 0, MESSAGE_LINES);
    screen.quote(&lines, false);
    if let Some(lead) = leads::without_a_finding(report, plan.lead_lines) {
        screen.blank();
        screen.row(0, &lead.heading);
        screen.quote(&lead.lines, false);
    }
    let outputs: Vec<&String> = report.failed_edges.iter().filter_map(|edge| edge.outputs.first()).collect();
    if !outputs.is_empty() {
        screen.fact(INDENT, &Label::Failed.with(listed(&outputs, FAILED_OUTPUTS)));
    }
}

/// Over time, only what is new needs more than its row.
fn causes_of(diagnosis: &Diagnosis, all: bool) -> Vec<Failure<'_>> {
    if all {
        return batch::failures(diagnosis);
    }
    let fresh = diagnosis.causes.iter().filter(|cause| cause.state.is_none_or(|state| state == State::New));
    fresh.take(BATCH_CAUSES).filter_map(|cause| batch::of_cause(diagnosis, cause)).collect()
}

fn many_logs(screen: &mut Screen, diagnosis: &Diagnosis, causes: &[Failure], plan: Plan) {
    verdict_line(screen, batch::verdict(diagnosis), &batch::tally(diagnosis));
    if diagnosis.causes.len() > 1 || diagnosis.causes.iter().any(|cause| cause.state.is_some()) {
        text_table::draw(screen, diagnosis);
    }
    if screen.lines.len() < SHORT_TABLE_LINES || screen.view.all {
        for (position, entry) in entries(causes, true).iter().take(plan.in_full).enumerate() {
            finding_in_full(screen, entry, position, plan);
        }
    }
    if screen.view.why {
        for report in why::reports_with_losers(diagnosis, causes) {
            passed_over(screen, &format!("passed over in {}", report.input), report);
        }
    }
    block(screen, &batch::ungrouped(diagnosis, screen.most(INPUTS)));
}

fn block(screen: &mut Screen, facts: &[Fact]) {
    if !facts.is_empty() {
        screen.blank();
        screen.facts(0, facts);
    }
}

/// The first in full, then some in a line each, and a count of the rest.
fn findings(screen: &mut Screen, entries: &[Entry], plan: Plan) {
    let follows_on = |entry: &Entry| !screen.view.all && entry.finding.may_follow_from(entries[0].finding);
    let in_full =
        entries.iter().skip(1).position(follows_on).map_or(entries.len(), |others| others + 1).min(plan.in_full);
    let mut on_screen = HashSet::new();
    for (position, entry) in entries[..in_full].iter().enumerate() {
        on_screen.extend(finding_in_full(screen, entry, position, plan));
    }
    for lead in leads::of(entries[0].report, on_screen, plan.lead_lines) {
        screen.blank();
        screen.row(0, &lead.heading);
        screen.quote(&lead.lines, false);
    }
    let rest = &entries[in_full..];
    if rest.is_empty() {
        return;
    }
    screen.blank();
    screen.row(0, &format!("{} ({})", counted(rest.len(), "more finding"), build::how_to_see_all(entries[0].report)));
    // Where not all fit, the room goes to messages that are new.
    let mut said = HashSet::from([&entries[0].finding.message]);
    let worth_a_line = rest.iter().filter(|entry| said.insert(&entry.finding.message) || rest.len() <= plan.in_brief);
    for entry in worth_a_line.take(plan.in_brief) {
        finding_in_brief(screen, entry);
    }
}

/// Returns the numbers of the log's lines that it shows.
fn finding_in_full(screen: &mut Screen, entry: &Entry, position: usize, plan: Plan) -> HashSet<u64> {
    let finding = entry.finding;
    screen.blank();
    let lead = format!("{}: ", facts::kind_words(finding));
    let message = if screen.view.all { finding.message.clone() } else { facts::message(finding) };
    screen.paragraph(&lead, Style::Failure, &message, INDENT, MESSAGE_LINES);
    if finding.symbols.is_empty()
        && let Some(location) = &finding.location
    {
        screen.fact(INDENT, &Label::At.with(location.to_string()));
    }
    if finding.symbols.len() > 1 || screen.view.all {
        symbols(screen, finding);
    }
    let passage = fitter::quote(finding, &message, plan.room(position));
    if screen.view.context && !finding.context.is_empty() {
        screen.context(&context::lines(finding));
    } else {
        screen.quote(&passage, finding.confidence == Confidence::Low);
    }
    screen.facts(INDENT, facts::same_cause(entry.repeats, PLACES).as_slice());
    details(screen, entry, plan);
    if position == 0 && !screen.view.has_checkout && plan.shows(Label::More) {
        screen.facts(INDENT, facts::more_with_checkout(finding).as_slice());
    }
    if let Some(inputs) = entry.inputs {
        screen.fact(INDENT, &batch::seen_in(inputs, screen.most(INPUTS)));
    }
    if screen.view.why {
        screen.facts(INDENT, &why::of_finding(finding));
    }
    fitter::shown(finding, &passage)
}

fn symbols(screen: &mut Screen, finding: &Finding) {
    let most = screen.most(SYMBOLS);
    for symbol in finding.symbols.iter().take(most) {
        let name = if screen.view.all { symbol.name.clone() } else { facts::symbol_name(symbol) };
        screen.row(QUOTE_INDENT, &name);
    }
    if finding.symbols.len() > most {
        screen.row(QUOTE_INDENT, &format!("and {} more", finding.symbols.len() - most));
    }
}

fn finding_in_brief(screen: &mut Screen, Entry { finding, repeats, .. }: &Entry) {
    let mut row = String::new();
    if finding.baseline == Some(Novelty::Existing) {
        row += "existing: ";
    }
    if !repeats.is_empty() {
        row += &format!("{} × ", repeats.len() + 1);
    }
    if finding.tests.is_empty()
        && let Some(place) = &finding.location
    {
        row += &format!("{}: ", file_name(&place.to_string()));
    }
    match finding.tests.first() {
        // A name that is a path loses its folders instead.
        Some(test) if finding.message.len() > screen.view.width - INDENT && !test.name.contains('/') => {
            row += &finding.message.replacen(&test.name, &clipped(&test.name, NAME_BYTES), 1)
        }
        _ => row += &finding.message,
    }
    screen.row(INDENT, &row);
    if screen.view.why {
        screen.facts(QUOTE_INDENT, &why::of_finding(finding));
    }
}

fn details(screen: &mut Screen, entry: &Entry, plan: Plan) {
    let most_hints = screen.most(HINTS);
    let mut hints = 0;
    for fact in shown(facts::details(entry.report, entry.finding, screen.view.all), plan) {
        let is_shown = match fact.label {
            Label::Hint => {
                hints += 1;
                hints <= most_hints
            }
            // These differ between the logs of one cause.
            Label::Log | Label::Included | Label::Target | Label::Targets => screen.view.all || entry.inputs.is_none(),
            _ => true,
        };
        if is_shown {
            screen.fact(INDENT, &fact);
        }
    }
    if hints > most_hints {
        screen.row(
            INDENT,
            &format!("{} ({})", counted(hints - most_hints, "more hint"), build::how_to_see_all(entry.report)),
        );
    }
}

fn passed_over(screen: &mut Screen, heading: &str, report: &Report) {
    screen.blank();
    screen.row(0, heading);
    for candidate in &report.passed_over {
        screen.row(INDENT, &format!("line {}: {}", candidate.log_line, candidate.message));
        screen.facts(QUOTE_INDENT, &why::of_candidate(candidate));
    }
}
