//! Takes a log's parts through the parser and the extractors, and points the report back into the input.

use crate::extractor::Scanner;
use crate::input::{Log, Numbering};
use crate::model::{Build, Report, Verdict};
use crate::parser::{Signal, StepStart};
use crate::rules::Rules;
use anyhow::Result;
use std::io::ErrorKind;

pub fn scan(log: Log, rules: &Rules) -> Result<Report> {
    let mut scanner = Scanner::new(rules);
    let mut lines = LineMap::default();
    let mut problems = Vec::new();
    scanner.list_steps(log.steps);
    for mut part in log.parts {
        if let Some(step) = part.step {
            scanner.tell(Signal::StepStarted(StepStart {
                name: step.name,
                number: step.number,
                status: step.status,
                is_listed: true,
                ..StepStart::default()
            }));
        }
        let (last_line, outcome) = scanner.read(&mut part.text);
        match (outcome, &part.numbering) {
            (Ok(()), _) => {}
            (Err(error), _) if matches!(error.kind(), ErrorKind::FileTooLarge | ErrorKind::IsADirectory) => {
                return Err(error.into());
            }
            (Err(error), Numbering::Own(name)) => {
                problems.push(format!("{name} could not be read to its end: {error}"))
            }
            (Err(error), _) => problems.push(format!("the input is cut off or damaged at line {last_line}: {error}")),
        }
        lines.parts.push((last_line, part.numbering));
    }
    if log.verdict != Verdict::Unknown {
        scanner.tell(Signal::JobEnded(log.verdict));
    }
    let mut report = scanner.finish();
    if !problems.is_empty() && report.verdict == Verdict::Passed && log.verdict != Verdict::Passed {
        report.verdict = Verdict::Unknown;
    }
    report.is_incomplete = !problems.is_empty();
    report.input = log.name;
    report.build = combined(log.build, std::mem::take(&mut report.build));
    report.warnings.extend(log.warnings.into_iter().chain(problems));
    lines.apply(&mut report);
    Ok(report)
}

/// The facts of `first`, and those of `second` where it has none.
pub fn combined(first: Build, second: Build) -> Build {
    let longer = |first: Vec<String>, second| if first.is_empty() { second } else { first };
    Build {
        builder: first.builder.or(second.builder),
        worker: first.worker.or(second.worker),
        url: first.url.or(second.url),
        number: first.number.or(second.number),
        projects: longer(first.projects, second.projects),
        change_url: first.change_url.or(second.change_url),
        revision: first.revision.or(second.revision),
        subject: first.subject.or(second.subject),
        changed_files: longer(first.changed_files, second.changed_files),
        previous: first.previous.or(second.previous),
        source_root: first.source_root.or(second.source_root),
        configure: first.configure.or(second.configure),
    }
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
