//! The whole job: inputs in, explained reports out.

use crate::explain::Explainer;
use crate::input::buildbot::RemoteBuild;
use crate::input::{self, Log, Source, Visitor};
use crate::model::{Diagnosis, Report, SCHEMA, Verdict};
use crate::scan::{self, scan};
use crate::text::push_new;
use anyhow::{Context, Result, bail, ensure};
use std::io::Read;

const NO_CONTEXT: &str = "--context: a stored report has no log to show context from";

/// What is the same for every input. Each method returns a result for each log of its input, in order.
#[derive(Default)]
pub struct Triage {
    pub scan_options: scan::Options,
    pub explainer: Explainer,
    pub baseline: Vec<Report>,
    /// Follow a notification's link, and compare with the builder's previous build.
    pub fetch: bool,
}

impl Triage {
    pub fn diagnose_source(&self, source: &Source) -> Vec<Result<Report>> {
        // The logs of a URL are the full ones already.
        let follows_link = self.fetch && !matches!(source, Source::Url(_));
        self.explain_all(source.visit(&Reporting { options: &self.scan_options, follows_link }))
    }

    /// For an input that the caller has opened.
    pub fn diagnose_bytes(&self, name: &str, bytes: impl Read) -> Vec<Result<Report>> {
        let visitor = Reporting { options: &self.scan_options, follows_link: self.fetch };
        self.explain_all(input::unpack(name, bytes, &visitor))
    }

    /// For a build's whole text, which needs no unpacking and no link followed.
    pub fn diagnose_log(&self, log: Log) -> Vec<Result<Report>> {
        let visitor = Reporting { options: &self.scan_options, follows_link: false };
        self.explain_all(vec![visitor.log(log)])
    }

    fn explain_all(&self, mut results: Vec<Result<Report>>) -> Vec<Result<Report>> {
        for report in results.iter_mut().flatten() {
            self.explain(report);
        }
        results
    }

    fn explain(&self, report: &mut Report) {
        crate::test_output::add_reasons(report, &self.explainer, &self.scan_options);
        for finding in &mut report.findings {
            if finding.known_issue.is_none() {
                finding.known_issue = self.scan_options.rules.known_issue(finding);
            }
        }
        match self.previous_build(report) {
            Ok(Some(previous)) => self.explainer.explain(report, &[previous]),
            Ok(None) => self.explainer.explain(report, &self.baseline),
            Err(error) => {
                report.warnings.push(format!("--fetch: the previous build could not be read: {error:#}"));
                self.explainer.explain(report, &self.baseline);
            }
        }
    }

    /// With `--fetch`, the builder's previous build stands in for a baseline that the user did not give.
    fn previous_build(&self, report: &Report) -> Result<Option<Report>> {
        if !self.fetch || !self.baseline.is_empty() || report.findings.is_empty() || report.build.previous.is_none() {
            return Ok(None);
        }
        let Some(url) = &report.build.url else { return Ok(None) };
        let Some((build, verdict)) = RemoteBuild::at(url)?.previous(&report.build)? else { return Ok(None) };
        if verdict == Verdict::Failed {
            return Ok(Some(scan(build.log()?, &self.scan_options)?));
        }
        Ok(Some(Report { input: build.url(), verdict, ..Report::default() }))
    }
}

/// Turns what an input holds into reports, not yet explained.
struct Reporting<'o> {
    options: &'o scan::Options,
    /// Whether to read the full logs of the build that a notification names.
    follows_link: bool,
}

impl Visitor for Reporting<'_> {
    type Output = Report;

    fn log(&self, log: Log) -> Result<Report> {
        let mut report = scan(log, self.options)?;
        if self.follows_link && report.verdict != Verdict::Passed {
            match full_report(&report, self.options) {
                Ok(full) => return Ok(full),
                Err(error) => {
                    report.warnings.push(format!("--fetch: {error:#}; this is the diagnosis of the input alone"));
                }
            }
        }
        Ok(report)
    }

    fn stored(&self, json: &[u8]) -> Result<Vec<Report>> {
        let mut reports = stored_reports(json)?;
        // Once for the whole file, however many reports it has. Context that was stored is shown.
        if self.options.context_lines > 0
            && let Some(report) = reports.iter_mut().find(|report| lacks_context(report))
        {
            push_new(&mut report.warnings, NO_CONTEXT.to_owned());
        }
        Ok(reports)
    }

    fn warn(&self, report: &mut Report, warning: &str) {
        report.warnings.push(warning.to_owned());
    }

    fn is_blank(&self, report: &Report) -> bool {
        report.verdict == Verdict::Unknown && report.findings.is_empty() && !report.is_incomplete
    }
}

/// The diagnosis of the build that `excerpt` links to. It is an error if that says less than the excerpt does.
fn full_report(excerpt: &Report, options: &scan::Options) -> Result<Report> {
    let url = excerpt.build.url.as_ref().context("the input names no build URL")?;
    let full = scan(RemoteBuild::at(url)?.log()?, options)?;
    if !excerpt.findings.is_empty() && (full.findings.is_empty() || full.is_incomplete) {
        bail!("{}", full.warnings.first().map_or("the full logs name no cause", String::as_str));
    }
    Ok(Report { input: excerpt.input.clone(), build: excerpt.build.clone().or(full.build), ..full })
}

fn stored_reports(json: &[u8]) -> Result<Vec<Report>> {
    /// Read first, since the rest of another schema may have any form.
    #[derive(serde::Deserialize)]
    struct Version {
        schema: u32,
    }
    let Version { schema } = serde_json::from_slice(json).context("not a whole buildtriage report")?;
    ensure!(schema == SCHEMA, "the report has schema {schema}, and this release reads schema {SCHEMA}");
    let mut diagnosis: Diagnosis = serde_json::from_slice(json).context("not a valid buildtriage report")?;
    for report in &mut diagnosis.reports {
        report.is_stored = true;
    }
    Ok(diagnosis.reports)
}

fn lacks_context(report: &Report) -> bool {
    report.findings.iter().any(|finding| finding.context.is_empty())
}
