//! The view for a terminal: one screen, with what matters first.

use super::screen::Screen;
use super::{View, batch, facts};
use crate::model::{Diagnosis, Finding, Novelty, Report, Verdict};
use crate::text::{counted, file_name, listed};
use colored::Colorize;

/// Lines that findings in full may take, and that all findings may take.
const FULL_LINES: usize = 28;
const ALL_LINES: usize = 33;
const IN_FULL: usize = 3;
const SYMBOLS: usize = 5;
const EXCERPT_LINES: usize = 8;
const HINTS: usize = 3;

pub fn render(diagnosis: &Diagnosis, view: View) -> String {
    let mut screen = Screen::new(view);
    match &diagnosis.reports[..] {
        [report] => one_log(&mut screen, report),
        _ => many_logs(&mut screen, diagnosis),
    }
    screen.lines.join("\n") + "\n"
}

fn verdict_line(screen: &mut Screen, verdict: Verdict, title: &str) {
    match verdict {
        Verdict::Failed => screen.paragraph("FAILED  ", |text| text.red().bold(), title, 8, 1),
        Verdict::Passed => screen.paragraph("PASSED  ", |text| text.green().bold(), title, 8, 2),
        Verdict::Unknown => screen.paragraph("UNKNOWN  ", |text| text.yellow().bold(), title, 9, 1),
    }
}

fn one_log(screen: &mut Screen, report: &Report) {
    if report.tested_nothing() {
        let commit: Vec<&str> =
            [&report.build.revision, &report.build.subject].into_iter().flatten().map(String::as_str).collect();
        let commit = if commit.is_empty() { facts::title(report) } else { commit.join(" ") };
        verdict_line(screen, report.verdict, &format!("but nothing was tested: {commit}"));
    } else {
        verdict_line(screen, report.verdict, &facts::title(report));
    }
    match report.verdict {
        Verdict::Passed => facts::coverage(report).iter().for_each(|fact| screen.fact(2, fact)),
        _ if report.findings.is_empty() => no_cause(screen, report),
        _ => findings(
            screen,
            &report.findings.iter().map(|finding| (report, finding, None)).collect::<Vec<_>>(),
            "finding",
        ),
    }
    let links = facts::links(report, screen.view.all);
    if !links.is_empty() {
        screen.blank();
        links.iter().for_each(|fact| screen.fact(0, fact));
    }
}

fn no_cause(screen: &mut Screen, report: &Report) {
    let mut text = if report.verdict == Verdict::Failed { facts::NO_CAUSE } else { facts::NO_VERDICT }.to_owned();
    text.extend(report.build.url.as_ref().filter(|url| **url != report.input).map(|_| " --fetch reads the full logs."));
    text.extend(report.last_lines.last().map(|line| format!(" Its last lines, up to line {}:", line.log_line)));
    screen.blank();
    screen.paragraph("", |text| text.normal(), &text, 0, 3);
    screen.quote(report.last_lines.iter().map(|line| line.text.as_str()));
    let outputs: Vec<&String> = report.failed_edges.iter().filter_map(|edge| edge.outputs.first()).collect();
    if !outputs.is_empty() {
        screen.fact(2, &("failed", listed(&outputs, 3)));
    }
}

fn many_logs(screen: &mut Screen, diagnosis: &Diagnosis) {
    let all_passed = diagnosis.reports.iter().all(|report| report.verdict == Verdict::Passed);
    let verdict = if diagnosis.shows_failure() {
        Verdict::Failed
    } else if all_passed {
        Verdict::Passed
    } else {
        Verdict::Unknown
    };
    verdict_line(screen, verdict, &batch::tally(diagnosis));
    let most = if screen.view.all { usize::MAX } else { 4 };
    let causes = if screen.view.all { batch::failures(diagnosis) } else { batch::causes(diagnosis) };
    let shown: Vec<_> =
        causes.iter().filter_map(|cause| Some((cause.report, cause.finding?, Some(&cause.inputs[..])))).collect();
    findings(screen, &shown, "cause");
    let rest = batch::ungrouped(diagnosis, most);
    if !rest.is_empty() {
        screen.blank();
        rest.iter().for_each(|fact| screen.fact(0, fact));
    }
}

/// A finding with its report and, in a batch, the logs that show it.
type Shown<'a> = (&'a Report, &'a Finding, Option<&'a [&'a str]>);

fn findings(screen: &mut Screen, findings: &[Shown], noun: &str) {
    let mut in_full = 0;
    for (index, shown) in findings.iter().enumerate() {
        let before = screen.lines.len();
        screen.blank();
        finding_in_full(screen, shown);
        // A later error in the same file is most often an effect of the first.
        let file = |shown: &Shown| {
            shown
                .1
                .location
                .as_ref()
                .map(|place| place.file.clone())
                .filter(|_| shown.2.is_none() && shown.1.tests.is_empty())
        };
        let follows_on = index > 0 && file(shown).is_some() && file(shown) == file(&findings[0]);
        if !screen.view.all && index > 0 && (index == IN_FULL || follows_on || screen.lines.len() > FULL_LINES) {
            screen.lines.truncate(before);
            break;
        }
        in_full += 1;
    }
    let rest = &findings[in_full..];
    if rest.is_empty() {
        return;
    }
    screen.blank();
    let briefly = ALL_LINES.saturating_sub(screen.lines.len()).min(if noun == "cause" { 10 } else { 5 });
    screen.row(0, &format!("{} (--all shows everything)", counted(rest.len(), &format!("more {noun}"))));
    let mut said = std::collections::HashSet::from([&findings[0].1.message]);
    for (_, finding, inputs) in rest
        .iter()
        .filter(|(_, finding, inputs)| said.insert(&finding.message) || inputs.is_some() || rest.len() <= briefly)
        .take(briefly)
    {
        let place = finding
            .location
            .as_ref()
            .filter(|_| finding.tests.is_empty())
            .map(|place| format!("{}: ", file_name(&place.to_string())));
        let mark = inputs.map(|inputs| format!("{} ({}): ", counted(inputs.len(), "log"), listed(inputs, 1)));
        let mark = mark.or((finding.baseline == Some(Novelty::Existing)).then(|| "existing: ".to_owned()));
        screen.row(2, &format!("{}{}{}", mark.unwrap_or_default(), place.unwrap_or_default(), finding.message));
    }
}

fn finding_in_full(screen: &mut Screen, (report, finding, inputs): &Shown) {
    let all = screen.view.all;
    let most = |count| if all { usize::MAX } else { count };
    screen.paragraph(&format!("{}: ", facts::label(finding)), |text| text.red().bold(), &finding.message, 2, 3);
    if let Some(location) = finding.location.as_ref().filter(|_| finding.symbols.is_empty()) {
        screen.fact(2, &("at", location.to_string()));
    }
    if finding.symbols.len() > 1 || all {
        finding.symbols.iter().take(most(SYMBOLS)).for_each(|symbol| screen.row(4, &symbol.name));
        if finding.symbols.len() > most(SYMBOLS) {
            screen.row(4, &format!("and {} more", finding.symbols.len() - SYMBOLS));
        }
    }
    screen.quote(facts::excerpt(finding).iter().take(most(EXCERPT_LINES)).map(|line| line.text.as_str()));
    let mut hints = 0;
    for fact in facts::details(report, finding, all) {
        hints += usize::from(fact.0 == "hint");
        let is_for_one_log = inputs.is_some() && matches!(fact.0, "log" | "included" | "target" | "targets");
        if all || !is_for_one_log && (fact.0 != "hint" || hints <= HINTS) {
            screen.fact(2, &fact);
        }
    }
    if hints > most(HINTS) {
        screen.row(2, &format!("{} (--all shows everything)", counted(hints - HINTS, "more hint")));
    }
    if let Some(inputs) = inputs {
        screen.fact(2, &("seen in", format!("{}: {}", counted(inputs.len(), "log"), listed(inputs, most(4)))));
    }
}
