//! A job summary or pull request comment.
//!
//! Whatever could be markup, a mention or a link is put in a code span, where GitHub and GitLab leave it alone.

use super::batch::{self, Failure};
use super::brevity::{in_brief, tidied, without_middle};
use super::context::ContextLine;
use super::fitter::{self, Quoted};
use super::label::{Fact, Label};
use super::plan::Plan;
use super::{View, build, context, facts, inert, leads, overview, table, unread, why};
use crate::model::{Diagnosis, Finding, Report, State, Verdict};
use crate::support::text::{clipped, counted};
use std::collections::HashSet;

/// GitHub refuses a comment of 65,536 characters or more. The rest is left for the warnings and the closing lines.
const MOST_BYTES: usize = 60_000;
/// Shared by the context of all findings, so that context does not crowd out a finding.
const CONTEXT_BYTES: usize = MOST_BYTES / 2;
const MOST_ROWS: usize = 15;
const ROW_BYTES: usize = 160;
const MOST_FACTS: usize = 20;
const MOST_INPUTS: usize = 8;
const MOST_PLACES: usize = 10;
const MOST_UNGROUPED: usize = 10;
const MOST_WARNINGS: usize = 3;
const VERBATIM_LINES: usize = 4;
const LINE_BYTES: usize = 600;
const WARNING_BYTES: usize = 200;
/// The fewest backticks that open a block.
const FENCE_TICKS: usize = 3;

pub fn render(diagnosis: &Diagnosis, view: View) -> String {
    let failures = if view.all {
        batch::failures(diagnosis)
    } else if diagnosis.reports.len() != 1 {
        let open = diagnosis.causes.iter().filter(|cause| cause.state != Some(State::Fixed));
        let is_unexplained = |failure: &Failure| failure.finding.is_none() && diagnosis.timelines.is_empty();
        let unexplained = batch::failures(diagnosis).into_iter().filter(is_unexplained);
        open.filter_map(|cause| batch::of_cause(diagnosis, cause)).chain(unexplained).collect()
    } else {
        batch::by_cause(batch::failures(diagnosis))
    };
    // Blank lines and fences take no room on the page.
    let visible = |text: String| {
        let lines = text.lines().filter(|line| !line.is_empty() && !line.trim_start().starts_with("```"));
        lines.collect::<Vec<_>>().join("\n")
    };
    let plan = Plan::fitting(view, |view, plan| visible(page(diagnosis, &failures, view, plan)));
    page(diagnosis, &failures, view, plan)
}

fn page(diagnosis: &Diagnosis, failures: &[Failure], view: View, plan: Plan) -> String {
    let is_batch = diagnosis.reports.len() != 1;
    let (mut out, mut links) = match batch::only_log(diagnosis) {
        Some(report) => (heading(report), build::links(report, false)),
        None => (batch_heading(diagnosis) + &causes(diagnosis), batch::ungrouped(diagnosis, MOST_UNGROUPED)),
    };
    links.retain(|fact| plan.shows(fact.label));
    links.extend(unread::facts(diagnosis, MOST_UNGROUPED));
    let mut footer = fact_list(&links);
    let room = MOST_BYTES.saturating_sub(footer.len());

    let wanted = failures.len().min(plan.in_full);
    let sections = failures[..wanted].iter().enumerate();
    let sections =
        sections.map(|(position, failure)| section(failure, is_batch, view, CONTEXT_BYTES / wanted, (position, plan)));
    let shown = append_within(&mut out, room, sections);
    if shown < failures.len() {
        out += &left_out(failures.len() - shown, "more finding");
        // A batch has named its causes above.
        if !is_batch {
            out += &in_a_line_each(&failures[shown..], plan.in_brief);
        }
    }
    if view.why {
        let reports = why::reports_with_losers(diagnosis, &failures[..shown]);
        let listed = append_within(&mut out, room, reports.iter().map(|report| passed_over(report, is_batch)));
        if listed < reports.len() {
            out += &left_out(reports.len() - listed, "passed-over list");
        }
    }

    let warnings = diagnosis.reports.iter().flat_map(|report| &report.warnings);
    for warning in warnings.take(MOST_WARNINGS) {
        footer += &fact_item(&Label::Warning.with(clipped(warning, WARNING_BYTES)), "");
    }
    // Without a blank line after `</details>`, whatever is appended to a job summary would be read as HTML.
    if footer.is_empty() { out + "\n" } else { format!("{out}\n---\n\n{footer}\n") }
}

fn in_a_line_each(failures: &[Failure], most: usize) -> String {
    let mut list = String::new();
    for finding in failures.iter().filter_map(|failure| failure.finding).take(most) {
        let place = facts::place(finding).map_or(String::new(), |place| format!(" at {}", code(&place.to_string())));
        list += &format!("- {}{place}\n", code(&in_brief(&finding.message, ROW_BYTES)));
    }
    if list.is_empty() { list } else { format!("\n{list}") }
}

/// A list and no table, since a bar in a log's text would end a table's cell even inside code.
fn causes(diagnosis: &Diagnosis) -> String {
    let mut out = String::new();
    if diagnosis.causes.len() <= 1 && diagnosis.timelines.is_empty() {
        return out;
    }
    for table::Section { heading, rows } in table::sections(diagnosis) {
        out += &if heading.is_empty() { "\n".to_owned() } else { format!("\n**{heading}**\n\n") };
        for row in rows.iter().take(MOST_ROWS) {
            let state = if row.state.is_empty() { String::new() } else { format!("**{}** ", row.state) };
            let since = if row.since.is_empty() { String::new() } else { format!(", since {}", row.since) };
            let brief = |text: &str| clipped(&tidied(text), ROW_BYTES);
            out += &format!(
                "- {state}{} in {}\n",
                code(&brief(&row.summary)),
                prose(&brief(&(row.seen_in.clone() + &since)))
            );
            out.extend(row.notes.iter().map(|note| format!("  - note: {}\n", code(&brief(note)))));
        }
        if rows.len() > MOST_ROWS {
            out += &left_out(rows.len() - MOST_ROWS, "more cause");
        }
    }
    out
}

/// Appends sections until one would take `out` past `most_bytes`, and returns how many.
fn append_within(out: &mut String, most_bytes: usize, sections: impl Iterator<Item = String>) -> usize {
    let mut count = 0;
    for section in sections {
        if out.len() + section.len() > most_bytes {
            break;
        }
        *out += &section;
        count += 1;
    }
    count
}

fn left_out(count: usize, noun: &str) -> String {
    format!("\n{} not shown; the JSON report has them all.\n", counted(count, noun))
}

/// A count of passes could be taken for the verdict.
fn batch_heading(diagnosis: &Diagnosis) -> String {
    let lead = if batch::verdict(diagnosis) == Verdict::Unknown { "Unknown: " } else { "" };
    format!("## {lead}{}\n", batch::tally(diagnosis))
}

fn heading(report: &Report) -> String {
    let title = prose(&build::title(report));
    match report.verdict {
        Verdict::Failed => match &overview::of(report)[..] {
            [] => format!("## Failed: {title}\n"),
            counts => format!("## Failed: {title}\n\n{}", fact_list(counts)),
        },
        Verdict::Unknown => format!("## Unknown: {title}\n\n{}\n", facts::no_finding(report)),
        Verdict::Passed if report.tested_nothing() => {
            format!("## Passed, but nothing was tested: {title}\n\n{}", fact_list(&build::coverage(report)))
        }
        Verdict::Passed => format!("## Passed: {title}\n"),
    }
}

fn section(
    failure: &Failure,
    is_batch: bool,
    view: View,
    context_bytes: usize,
    (position, plan): (usize, Plan),
) -> String {
    let mut details = Vec::new();
    if is_batch {
        details.extend(failure.whereabouts(MOST_INPUTS));
    }
    let Some(finding) = failure.finding else {
        let last_lines = fitter::last_of(&failure.report.last_lines, &HashSet::new(), plan.room(position));
        let quote =
            if last_lines.is_empty() { String::new() } else { format!(" Its last lines:\n\n{}", quoted(&last_lines)) };
        let lead = leads::without_a_finding(failure.report, plan.lead_lines);
        let lead = lead.map_or(String::new(), |lead| format!("\n{}\n\n{}", lead.heading, quoted(&lead.lines)));
        return format!("\n{}{quote}{lead}\n{}", facts::NO_CAUSE, fact_list(&details));
    };
    details.extend(facts::same_cause(&failure.repeats, MOST_PLACES));
    details.extend(facts::details(failure.report, finding, false));
    details.retain(|fact| plan.shows(fact.label));
    details.truncate(MOST_FACTS);
    if view.why {
        details.extend(why::of_finding(finding));
    }

    let mut title = facts::kind_words(finding);
    title[..1].make_ascii_uppercase();
    if let Some(place) = facts::place(finding) {
        title += &format!(" at {}", code(&place.to_string()));
    }
    let mut rows = vec![facts::message(finding)];
    rows.extend(facts::symbols(finding).iter().map(facts::symbol_name));
    let passage = fitter::quote(finding, &rows[0], plan.room(position));
    rows.extend(passage.iter().map(Quoted::row));
    let mut out = format!("\n### {title}\n\n{}\n{}", fenced(rows.iter().map(String::as_str), ""), fact_list(&details));
    if view.context && !finding.context.is_empty() {
        out += &context_block(finding, context_bytes);
    }
    if position == 0 {
        for lead in leads::of(failure.report, fitter::shown(finding, &passage), plan.lead_lines) {
            out += &format!("\n{}\n\n{}", lead.heading, quoted(&lead.lines));
        }
    }
    out
}

fn quoted(lines: &[Quoted]) -> String {
    let rows: Vec<String> = lines.iter().map(Quoted::row).collect();
    fenced(rows.iter().map(String::as_str), "")
}

/// Past `most_bytes`, the lines farthest from the finding's own are left out.
fn context_block(finding: &Finding, most_bytes: usize) -> String {
    let lines = context::lines(finding);
    let rows: Vec<String> = lines.iter().map(ContextLine::row).collect();
    let own = lines.iter().position(|line| line.is_own).unwrap_or(0);
    let mut kept = 0..rows.len();
    let mut bytes: usize = rows.iter().map(|row| fenced_line(row, "").len()).sum();
    while bytes > most_bytes && kept.len() > 1 {
        let after_own = kept.end - 1 - own;
        let farthest = if own - kept.start > after_own { kept.next() } else { kept.next_back() };
        bytes -= farthest.map_or(0, |index| fenced_line(&rows[index], "").len());
    }
    let summary = match rows.len() - kept.len() {
        0 => "Context".to_owned(),
        count => format!("Context, without {} that the JSON report has", counted(count, "line")),
    };
    folded(&summary, rows[kept].iter().map(String::as_str))
}

fn passed_over(report: &Report, is_batch: bool) -> String {
    let mut out = "\n### Passed over".to_owned();
    if is_batch {
        out += &format!(" in {}", code(&report.input));
    }
    out += "\n\n";
    for candidate in &report.passed_over {
        out += &format!("- line {}: {}\n", candidate.log_line, code(&candidate.message));
        for fact in why::of_candidate(candidate) {
            out += &fact_item(&fact, "  ");
        }
    }
    out
}

fn fact_list(facts: &[Fact]) -> String {
    facts.iter().map(|fact| fact_item(fact, "")).collect()
}

fn fact_item(fact: &Fact, indent: &str) -> String {
    let Fact { label, text } = fact;
    if label.has_rows() {
        let rows: String = text.lines().map(|row| format!("{indent}  - {}\n", code(row))).collect();
        return format!("{indent}- **{label}:**\n{rows}");
    }
    let (first, verbatim) = text.split_once('\n').unwrap_or((text, ""));
    let shown = match label {
        _ if let Some(url) = fact.link() => format!("<{url}>"),
        Label::Reproduce | Label::Apply | Label::Configure | Label::Rule => code(first),
        _ => prose(first),
    };
    let mut item = format!("{indent}- **{label}:** {shown}\n");
    if !verbatim.is_empty() {
        item += &fenced(verbatim.lines().take(VERBATIM_LINES), &format!("{indent}  "));
    }
    item
}

fn folded<'a>(summary: &str, lines: impl Iterator<Item = &'a str>) -> String {
    format!("\n<details><summary>{summary}</summary>\n\n{}\n</details>\n", fenced(lines, ""))
}

/// More backticks than any run of them in the text.
fn ticks(text: &str, least: usize) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest_run + 1))
}

fn fenced<'a>(lines: impl Iterator<Item = &'a str>, indent: &str) -> String {
    let body: String = lines.map(|line| fenced_line(line, indent)).collect();
    let fence = ticks(&body, FENCE_TICKS);
    format!("{indent}{fence}text\n{body}{indent}{fence}\n")
}

fn fenced_line(line: &str, indent: &str) -> String {
    format!("{indent}{}\n", inert(&without_middle(line, LINE_BYTES)))
}

fn code(text: &str) -> String {
    let text = inert(&clipped(text, LINE_BYTES));
    let ticks = ticks(&text, 1);
    // A backtick at either end would join the delimiter.
    let pad = if text.contains('`') { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

/// Plain words as they are, and every other word as code.
fn prose(text: &str) -> String {
    let mut words = Vec::new();
    for word in clipped(text, LINE_BYTES).split_whitespace() {
        if is_plain_word(word) {
            words.push(word.to_owned());
        } else {
            let bare = word.trim_end_matches([',', ';']);
            words.push(code(bare) + &word[bare.len()..]);
        }
    }
    words.join(" ")
}

fn is_plain_word(word: &str) -> bool {
    // This acts only at the start of a line, and prose never starts one.
    if word == "::" {
        return true;
    }
    // `:tada:` becomes a picture, and `GH-12` a link.
    if word.starts_with(':') || word.starts_with("GH-") {
        return false;
    }
    let bare = word.trim_matches(['"', '(', ')', ',', '.', ';', ':']);
    bare.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '\''))
}
