//! The view for a terminal: one screen, with what matters first.

use super::batch::Failure;
use super::label::{Fact, Label};
use super::screen::{INDENT, QUOTE_INDENT, Screen, Style};
use super::{View, batch, build, context, facts, overview, text_table, unread, why};
use crate::model::{Diagnosis, Finding, Novelty, Report, State, Verdict};
use crate::support::text::{clipped, counted, file_name, listed};
use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashSet;

/// Lines that findings in full may take, and that all findings may take. With the links that makes about 40.
const FULL_LINES: usize = 28;
const ALL_LINES: usize = 33;
/// A batch names each cause in its table, and shows some in full only if that leaves room.
const SHORT_TABLE_LINES: usize = 20;
const BATCH_LINES: usize = 38;
/// Findings in full, and then in a line each.
const IN_FULL: usize = 3;
const BRIEF_FINDINGS: usize = 5;
/// What one finding may show, so that it fits [`FULL_LINES`].
const MESSAGE_LINES: usize = 3;
const SYMBOLS: usize = 5;
const EXCERPT_LINES: usize = 8;
const PASSAGE_LINES: usize = 9;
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
    let mut screen = Screen::new(view);
    match batch::only_log(diagnosis) {
        Some(report) => one_log(&mut screen, report),
        None => many_logs(&mut screen, diagnosis),
    }
    let unread = unread::facts(diagnosis, screen.most(UNREAD));
    block(&mut screen, &unread);
    screen.lines.join("\n") + "\n"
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

fn one_log(screen: &mut Screen, report: &Report) {
    if report.tested_nothing() {
        let commit = build::commit(report).unwrap_or_else(|| build::title(report));
        verdict_line(screen, report.verdict, &format!("but nothing was tested: {commit}"));
    } else {
        verdict_line(screen, report.verdict, &build::title(report));
    }
    if report.verdict == Verdict::Passed {
        screen.facts(INDENT, &build::coverage(report));
    } else if report.findings.is_empty() {
        no_cause(screen, report);
    } else {
        block(screen, &overview::of(report));
        let failures = failures_of(report, screen.view.all);
        findings(screen, &entries(&failures, false));
    }
    if screen.view.why && !report.passed_over.is_empty() {
        passed_over(screen, "passed over", report);
    }
    block(screen, &build::links(report, screen.view.all));
}

/// Each mistake once, unless everything is asked for.
fn failures_of(report: &Report, all: bool) -> Vec<Failure<'_>> {
    let failures = report.findings.iter().map(|finding| Failure::new(report, Some(finding))).collect();
    if all {
        return failures;
    }
    let mut causes = batch::by_cause(failures);
    // Tests are in the order in which they ran, which says less than how many a mistake broke.
    if report.findings.iter().all(|finding| !finding.tests.is_empty() && finding.baseline.is_none()) {
        causes[1..].sort_by_cached_key(|cause| Reverse(cause.repeats.len()));
    }
    causes
}

fn no_cause(screen: &mut Screen, report: &Report) {
    let mut text = facts::no_finding(report).to_owned();
    if report.build.url.as_ref().is_some_and(|url| *url != report.input) {
        text += " --fetch reads the full logs.";
    }
    if let Some(last) = report.last_lines.last() {
        text += &format!(" Its last lines, up to line {}:", last.log_line);
    }
    screen.blank();
    screen.paragraph("", Style::Plain, &text, 0, MESSAGE_LINES);
    screen.quote(report.last_lines.iter().map(|line| line.text.as_str()));
    let outputs: Vec<&String> = report.failed_edges.iter().filter_map(|edge| edge.outputs.first()).collect();
    if !outputs.is_empty() {
        screen.fact(INDENT, &Label::Failed.with(listed(&outputs, FAILED_OUTPUTS)));
    }
}

fn many_logs(screen: &mut Screen, diagnosis: &Diagnosis) {
    verdict_line(screen, batch::verdict(diagnosis), &batch::tally(diagnosis));
    if diagnosis.causes.len() > 1 || diagnosis.causes.iter().any(|cause| cause.state.is_some()) {
        text_table::draw(screen, diagnosis);
    }
    let causes = if screen.view.all {
        batch::failures(diagnosis)
    } else {
        // Over time, only what is new needs more than its row.
        let fresh = diagnosis.causes.iter().filter(|cause| cause.state.is_none_or(|state| state == State::New));
        fresh.take(IN_FULL).filter_map(|cause| batch::of_cause(diagnosis, cause)).collect()
    };
    let entries = entries(&causes, true);
    let is_table_short = screen.lines.len() < SHORT_TABLE_LINES || screen.view.all;
    let in_full = if is_table_short { fit(screen, &entries, BATCH_LINES).0 } else { 0 };
    for entry in &entries[..in_full] {
        finding_in_full(screen, entry);
    }
    if screen.view.why {
        for report in why::reports_with_losers(diagnosis, &causes) {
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
fn findings(screen: &mut Screen, entries: &[Entry]) {
    let (in_full, lines_used) = fit(screen, entries, FULL_LINES);
    for entry in &entries[..in_full] {
        finding_in_full(screen, entry);
    }
    let rest = &entries[in_full..];
    if rest.is_empty() {
        return;
    }
    screen.blank();
    screen.row(0, &format!("{} (--all shows everything)", counted(rest.len(), "more finding")));

    let room = ALL_LINES.saturating_sub(lines_used + 1).min(BRIEF_FINDINGS);
    // Where not all fit, the room goes to messages that are new.
    let mut said = HashSet::from([&entries[0].finding.message]);
    let mut shown = 0;
    for entry in rest {
        if shown == room {
            break;
        }
        let is_new = said.insert(&entry.finding.message);
        if is_new || rest.len() <= room {
            finding_in_brief(screen, entry);
            shown += 1;
        }
    }
}

/// How many findings are shown in full, and how many lines the screen then has.
/// What `--why` and `--context` add does not count, so that they never push a finding off the screen.
fn fit(screen: &Screen, entries: &[Entry], most_lines: usize) -> (usize, usize) {
    let mut lines_used = screen.lines.len();
    if screen.view.all {
        return (entries.len(), lines_used);
    }
    for (index, entry) in entries.iter().enumerate() {
        let mut trial = Screen::new(View { why: false, context: false, ..screen.view });
        finding_in_full(&mut trial, entry);
        let follows_on = entry.inputs.is_none() && entry.finding.may_follow_from(entries[0].finding);
        let overflows = lines_used + trial.lines.len() > most_lines;
        if index > 0 && (index == IN_FULL || follows_on || overflows) {
            return (index, lines_used);
        }
        lines_used += trial.lines.len();
    }
    (entries.len(), lines_used)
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

fn finding_in_full(screen: &mut Screen, entry: &Entry) {
    let finding = entry.finding;
    screen.blank();
    let lead = format!("{}: ", facts::kind_words(finding));
    screen.paragraph(&lead, Style::Failure, &finding.message, INDENT, MESSAGE_LINES);
    if finding.symbols.is_empty()
        && let Some(location) = &finding.location
    {
        screen.fact(INDENT, &Label::At.with(location.to_string()));
    }
    if finding.symbols.len() > 1 || screen.view.all {
        symbols(screen, finding);
    }
    let passage = context::passage(finding);
    if screen.view.context && !finding.context.is_empty() {
        screen.context(&context::lines(finding));
    } else if !passage.is_empty() {
        let most = screen.most(PASSAGE_LINES).min(passage.len());
        let own = passage.iter().position(|line| line.is_own).unwrap_or(0);
        let first = own.saturating_sub(most / 2).min(passage.len() - most);
        screen.context(&passage[first..first + most]);
    } else {
        let excerpt = facts::excerpt(finding);
        screen.quote(excerpt.iter().take(screen.most(EXCERPT_LINES)).map(|line| line.text.as_str()));
    }
    screen.facts(INDENT, facts::same_cause(entry.repeats, PLACES).as_slice());
    details(screen, entry);
    if let Some(inputs) = entry.inputs {
        screen.fact(INDENT, &batch::seen_in(inputs, screen.most(INPUTS)));
    }
    if screen.view.why {
        screen.facts(INDENT, &why::of_finding(finding));
    }
}

fn symbols(screen: &mut Screen, finding: &Finding) {
    let most = screen.most(SYMBOLS);
    for symbol in finding.symbols.iter().take(most) {
        screen.row(QUOTE_INDENT, &symbol.name);
    }
    if finding.symbols.len() > most {
        screen.row(QUOTE_INDENT, &format!("and {} more", finding.symbols.len() - most));
    }
}

fn details(screen: &mut Screen, entry: &Entry) {
    let most_hints = screen.most(HINTS);
    let mut hints = 0;
    for fact in facts::details(entry.report, entry.finding, screen.view.all) {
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
        screen.row(INDENT, &format!("{} (--all shows everything)", counted(hints - most_hints, "more hint")));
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
