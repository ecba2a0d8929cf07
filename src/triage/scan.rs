//! Takes a log's parts through the parser and the extractors, and points the report back into the input.

use crate::extractor::{Extractor, facts};
use crate::input::{Log, LogVerdict, Numbering, PartStep, Stop, is_refusal};
use crate::model::{Finding, Report, Step, Unread, Verdict};
use crate::parser::{Ending, Event, Problem, Scope, ScopeKind, StepStart, Strength};
use anyhow::Result;

pub use crate::extractor::{Options, prepare_in_background};

const STOP_RULE: &str = "service/stop";

pub fn scan(log: Log, options: &Options) -> Result<Report> {
    let mut extractor = Extractor::new(options);
    // A running command's log is named after it.
    if matches!(log.verdict, LogVerdict::OnExit(_)) {
        extractor.note_wrapped_command(&log.name);
    }
    let mut lines = LineMap::default();
    let mut troubles = Vec::new();
    for step in log.steps {
        let listed = StepStart { name: step.name, number: Some(step.number), ..StepStart::default() };
        extractor.tell(Event::Result(Scope::Step(Box::new(listed)), step.status.into()));
    }
    for mut part in log.parts {
        if let Some(PartStep { name, number, status, is_command }) = part.step {
            let step = StepStart { name, number, is_listed: !is_command, is_command, ..StepStart::default() };
            extractor.tell(Event::Open(Scope::Step(Box::new(step)), status.into()));
        }
        let outcome = extractor.read(&mut part.text);
        let last_line = extractor.lines_read();
        match (outcome, &part.numbering) {
            (Ok(()), _) => {}
            (Err(error), _) if is_refusal(&error) => return Err(error.into()),
            (Err(error), Numbering::Own(name)) => {
                troubles.push(format!("{name} could not be read to its end: {error}"))
            }
            (Err(error), _) => troubles.push(format!("the input is cut off or damaged at line {last_line}: {error}")),
        }
        if part.ends_forgiven {
            extractor.tell(Event::Close(ScopeKind::Step, Ending::Forgiven));
        }
        lines.parts.push((last_line, part.numbering));
    }
    if let Some(stop) = &log.stop {
        extractor.tell(halt(stop, extractor.lines_read()));
    }
    let stated = match log.verdict {
        LogVerdict::Stated(verdict) => verdict,
        LogVerdict::OnExit(wait) => wait(),
    };
    let mut report = extractor.finish(stated);
    if !troubles.is_empty() && report.verdict == Verdict::Passed && stated != Verdict::Passed {
        report.verdict = Verdict::Unknown;
    }
    report.is_incomplete = !troubles.is_empty();
    report.input = log.name;
    report.unread = log.unread;
    report.build = log.build.or(std::mem::take(&mut report.build));
    report.unread.extend(troubles.iter().map(|reason| Unread { input: report.input.clone(), reason: reason.clone() }));
    report.warnings.extend(log.warnings.into_iter().chain(troubles));
    lines.apply(&mut report);
    if !log.outline.is_empty() {
        replace_steps(&mut report, log.outline);
    }
    for finding in &mut report.findings {
        if let Some(stop) = log.stop.as_ref().filter(|_| finding.rule == STOP_RULE) {
            finding.log_line = 1;
            finding.log_part = Some(stop.source.to_owned());
        }
    }
    facts::read_report(&mut report);
    Ok(report)
}

/// The judge hears it as if it were the log's last line.
fn halt(stop: &Stop, log_line: u64) -> Event {
    let (message, rule) = (stop.message.clone(), STOP_RULE.to_owned());
    let finding = Finding { kind: stop.kind, message, rule, log_line, ..Finding::default() };
    Event::Problem(Box::new(Problem::new(finding, Strength::Halt)))
}

/// A finding is in the step that has its line. Where the lines are not known, it is in the only step that failed.
fn replace_steps(report: &mut Report, outline: Vec<Step>) {
    let failed: Vec<&Step> = outline.iter().filter(|step| step.status == Verdict::Failed).collect();
    for finding in &mut report.findings {
        let step = match failed[..] {
            [only] if only.log_line.is_none() => Some(only),
            _ => outline.iter().rfind(|step| step.log_line.is_some_and(|first| first <= finding.log_line)),
        };
        finding.steps = step.iter().map(|step| step.number).collect();
    }
    report.steps = outline;
}

/// The parser numbers lines through all parts; this holds each part's last number.
#[derive(Default)]
struct LineMap {
    parts: Vec<(u64, Numbering)>,
}

impl LineMap {
    /// Rewrites the number, and returns the part's name if the number counts within it.
    fn point(&self, line: &mut u64) -> Option<String> {
        let index = self.parts.partition_point(|(last, _)| last < line);
        let within = line.saturating_sub(index.checked_sub(1).map_or(0, |before| self.parts[before].0));
        let numbering = &self.parts.get(index)?.1;
        *line = match numbering {
            Numbering::After(lines) => lines + within,
            Numbering::Table(starts) => *starts.get(within.saturating_sub(1) as usize).or(starts.last())?,
            Numbering::Own(_) => within,
        };
        if let Numbering::Own(name) = numbering { Some(name.clone()) } else { None }
    }

    fn apply(&self, report: &mut Report) {
        let evidence = report
            .findings
            .iter_mut()
            .flat_map(|finding| finding.evidence.iter_mut().chain(&mut finding.context))
            .chain(&mut report.last_lines)
            .chain(&mut report.next_lead)
            .map(|line| &mut line.log_line);
        let edges = report.failed_edges.iter_mut().map(|edge| &mut edge.log_line);
        let steps = report.steps.iter_mut().filter_map(|step| step.log_line.as_mut());
        let passed_over = report.passed_over.iter_mut().map(|candidate| &mut candidate.log_line);
        let unfinished = report.unfinished.iter_mut().map(|work| &mut work.log_line);
        for line in evidence.chain(edges).chain(steps).chain(passed_over).chain(unfinished) {
            self.point(line);
        }
        for finding in &mut report.findings {
            finding.log_part = self.point(&mut finding.log_line);
        }
    }
}
