//! Takes a log's parts through the parser and the extractors, and points the report back into the input.

use crate::extractor::Scanner;
use crate::input::{Log, LogVerdict, Numbering, is_refusal};
use crate::model::{Report, Verdict};
use crate::parser::{Signal, StepStart};
use crate::rules::Rules;
use anyhow::Result;

#[derive(Default)]
pub struct Options {
    pub rules: Rules,
    /// Lines to keep on either side of each finding.
    pub context_lines: usize,
    /// Whether the report lists the best candidates that lost.
    #[allow(dead_code)]
    pub keeps_passed_over: bool,
}

pub fn scan(log: Log, options: &Options) -> Result<Report> {
    let mut scanner = Scanner::new(&options.rules);
    let mut lines = LineMap::default();
    let mut problems = Vec::new();
    scanner.list_steps(log.steps);
    for mut part in log.parts {
        if let Some(step) = part.step {
            scanner.tell(Signal::StepStarted(StepStart {
                name: step.name,
                number: step.number,
                status: step.status,
                is_listed: !step.is_command,
                is_command: step.is_command,
                ..StepStart::default()
            }));
        }
        let (last_line, outcome) = scanner.read(&mut part.text);
        match (outcome, &part.numbering) {
            (Ok(()), _) => {}
            (Err(error), _) if is_refusal(&error) => {
                return Err(error.into());
            }
            (Err(error), Numbering::Own(name)) => {
                problems.push(format!("{name} could not be read to its end: {error}"))
            }
            (Err(error), _) => problems.push(format!("the input is cut off or damaged at line {last_line}: {error}")),
        }
        lines.parts.push((last_line, part.numbering));
    }
    let (verdict, is_exit) = match log.verdict {
        LogVerdict::Stated(verdict) => (verdict, false),
        LogVerdict::OnExit(wait) => (wait(), true),
    };
    if verdict != Verdict::Unknown {
        scanner.tell(Signal::JobEnded(verdict));
    }
    let mut report = scanner.finish();
    if is_exit {
        report.verdict = verdict;
        if verdict == Verdict::Passed {
            report.findings.clear();
            report.failed_edges.clear();
            report.last_lines.clear();
        }
    }
    if !problems.is_empty() && report.verdict == Verdict::Passed && verdict != Verdict::Passed {
        report.verdict = Verdict::Unknown;
    }
    report.is_incomplete = !problems.is_empty();
    report.input = log.name;
    report.build = log.build.or(std::mem::take(&mut report.build));
    report.warnings.extend(log.warnings.into_iter().chain(problems));
    lines.apply(&mut report);
    Ok(report)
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
            .flat_map(|finding| &mut finding.evidence)
            .chain(&mut report.last_lines)
            .map(|line| &mut line.log_line);
        let edges = report.failed_edges.iter_mut().map(|edge| &mut edge.log_line);
        let steps = report.steps.iter_mut().filter_map(|step| step.log_line.as_mut());
        for line in evidence.chain(edges).chain(steps) {
            self.point(line);
        }
        for finding in &mut report.findings {
            finding.log_part = self.point(&mut finding.log_line);
        }
    }
}
