//! The whole job: inputs in, explained reports out.

mod links;
pub mod scan;
pub mod side_logs;
mod stored;
mod test_report;

pub use links::downloads;
pub use stored::{NothingWasRead, name_apart};

use crate::explain::{Baseline, Explainer};
use crate::history::Window;
use crate::input::{self, Log, Source, TestReport, Visitor};
use crate::model::{Build, Report, Suspect, Unread, Verdict};
use crate::support::progress::Progress;
use crate::support::text::push_new;
use anyhow::{Context, Result};
use links::Surroundings;
use scan::scan;
use std::io::Read;

const NO_CONTEXT: &str = "--context: a stored report has no log to show context from";
const NOT_UTF_8: &str = "the log is not in UTF-8, so some characters are lost; convert it first, as with iconv";

/// What is the same for every input. Each method returns a result for each log of its input, in order.
#[derive(Default)]
pub struct Triage {
    pub scan_options: scan::Options,
    pub explainer: Explainer,
    pub baseline: Baseline,
    /// Follow a notification's link, and take the change and the baseline from the service.
    pub fetch: bool,
    /// A link stands for recent runs.
    pub history: bool,
    /// The user asked for context, and so is told where there is none.
    pub needs_context: bool,
    pub progress: Progress,
}

impl Triage {
    pub fn diagnose_source(&self, source: &Source) -> Vec<Result<Report>> {
        if let Source::Url(url) = source {
            return self.diagnose_link(url).with_context(|| url.clone()).unwrap_or_else(|error| vec![Err(error)]);
        }
        let mut results = source.visit(&Reporting { triage: self, follows_link: self.fetch });
        let is_alone = results.len() == 1;
        for (number, report) in (1..).zip(results.iter_mut().flatten().filter(|report| report.is_stored)) {
            report.stored_as = Some(if is_alone { source.name() } else { format!("{}#{number}", source.name()) });
        }
        results
    }

    /// For an input that the caller has opened.
    pub fn diagnose_bytes(&self, name: &str, bytes: impl Read) -> Vec<Result<Report>> {
        input::unpack(name, bytes, &Reporting { triage: self, follows_link: self.fetch })
    }

    /// For a build's whole text, which needs no unpacking and no link followed.
    pub fn diagnose_log(&self, log: Log) -> Vec<Result<Report>> {
        vec![Reporting { triage: self, follows_link: false }.log(log)]
    }

    /// For a log whose trees are known only once it has been read.
    pub fn explain_scanned(&self, report: &mut Report) {
        if is_garbled(report) {
            report.warnings.push(NOT_UTF_8.to_owned());
        }
        self.explain(report, &Surroundings::default());
    }

    pub fn suspects(&self, window: &Window) -> Vec<Suspect> {
        self.explainer.suspects(window.finding, window.last_good, &window.runs)
    }

    fn explain(&self, report: &mut Report, fetched: &Surroundings) {
        crate::triage::side_logs::add_reasons(report, &self.explainer, &self.scan_options);
        for finding in &mut report.findings {
            if finding.known_issue.is_none() {
                finding.known_issue = self.scan_options.rules.known_issue(finding);
            }
        }
        self.explainer.explain(report, fetched.baseline.as_ref().unwrap_or(&self.baseline), fetched.change.as_ref());
    }
}

/// Turns what an input holds into explained reports.
struct Reporting<'t> {
    triage: &'t Triage,
    /// Whether to read the full logs of the build that a notification names.
    follows_link: bool,
}

impl Visitor for Reporting<'_> {
    type Output = Report;

    fn log(&self, log: Log) -> Result<Report> {
        let mut report = scan(log, &self.triage.scan_options)?;
        if is_garbled(&report) {
            report.warnings.push(NOT_UTF_8.to_owned());
        }
        if self.follows_link && report.verdict != Verdict::Passed {
            match self.triage.follow_link(&report) {
                Ok(full) => return Ok(full),
                Err(error) => {
                    report.warnings.push(format!("--fetch: {error:#}; this is the diagnosis of the input alone"));
                }
            }
        }
        self.triage.explain(&mut report, &Surroundings::default());
        Ok(report)
    }

    fn tests(&self, name: &str, cases: TestReport) -> Result<Report> {
        let mut report = test_report::diagnose(name, cases, &self.triage.scan_options)?;
        self.triage.explain(&mut report, &Surroundings::default());
        Ok(report)
    }

    fn stored(&self, json: &[u8]) -> Result<Vec<Report>> {
        let mut reports = stored::reports(json)?;
        // Once for the whole file, however many reports it has. Context that was stored is shown.
        if self.triage.needs_context
            && let Some(report) = reports.iter_mut().find(|report| lacks_context(report))
        {
            push_new(&mut report.warnings, NO_CONTEXT.to_owned());
        }
        for report in &mut reports {
            self.triage.explain(report, &Surroundings::default());
        }
        Ok(reports)
    }

    fn warn(&self, report: &mut Report, warning: &str) {
        report.warnings.push(warning.to_owned());
    }

    fn leave_unread(&self, report: &mut Report, unread: Unread) {
        report.unread.push(unread);
    }

    fn is_blank(&self, report: &Report) -> bool {
        report.verdict == Verdict::Unknown && report.findings.is_empty() && !report.is_incomplete
    }

    fn build<'o>(&self, report: &'o Report) -> &'o Build {
        &report.build
    }
}

/// Whether a line that the report quotes had bytes of another encoding.
fn is_garbled(report: &Report) -> bool {
    let mut quoted = report.findings.iter().flat_map(|finding| &finding.evidence).chain(&report.last_lines);
    quoted.any(|line| line.text.contains(char::REPLACEMENT_CHARACTER))
}

fn lacks_context(report: &Report) -> bool {
    report.findings.iter().any(|finding| finding.context.is_empty())
}
