//! The whole job: inputs in, explained reports out.

use crate::explain::Explainer;
use crate::input::{Log, Outcomes, Source, Unpacker, buildbot};
use crate::model::{Report, Verdict};
use crate::rules::Rules;
use crate::scan::{combined, scan};
use anyhow::Result;
use std::io::Read;

#[derive(Default)]
pub struct Triage {
    pub rules: Rules,
    pub explainer: Explainer,
    pub baseline: Vec<Report>,
    /// Follow a notification's link, and compare with the builder's previous build.
    pub fetch: bool,
}

impl Triage {
    pub fn source(&self, source: &Source) -> Outcomes {
        let is_fetched = matches!(source, Source::Url(_));
        self.explained(source.diagnose(&|log| self.diagnose(log, is_fetched)))
    }

    pub fn stream(&self, name: &str, input: impl Read) -> Outcomes {
        self.explained(Unpacker::new(&|log| self.diagnose(log, false)).unpack(name, input))
    }

    fn explained(&self, mut outcomes: Outcomes) -> Outcomes {
        outcomes.iter_mut().flatten().for_each(|report| self.explain(report));
        outcomes
    }

    fn diagnose(&self, log: Log, is_fetched: bool) -> Result<Report> {
        let mut report = scan(log, &self.rules)?;
        if self.fetch && !is_fetched && report.verdict != Verdict::Passed {
            match self.full_report(&report) {
                Ok(full) => report = full,
                Err(error) => {
                    report.warnings.push(format!("--fetch: {error:#}; this is the diagnosis of the input alone"))
                }
            }
        }
        Ok(report)
    }

    fn full_report(&self, excerpt: &Report) -> Result<Report> {
        let url = excerpt.build.url.as_ref().ok_or_else(|| anyhow::anyhow!("the input names no build URL"))?;
        let full = scan(buildbot::Build::at(url)?.log()?, &self.rules)?;
        if !excerpt.findings.is_empty() && (full.findings.is_empty() || full.is_incomplete) {
            anyhow::bail!("{}", full.warnings.first().map_or("the full logs name no cause", String::as_str));
        }
        Ok(Report { input: excerpt.input.clone(), build: combined(excerpt.build.clone(), full.build.clone()), ..full })
    }

    pub fn explain(&self, report: &mut Report) {
        for finding in &mut report.findings {
            finding.known_issue = finding.known_issue.take().or_else(|| self.rules.known_issue(finding));
        }
        let previous = self.previous_build(report).unwrap_or_else(|error| {
            report.warnings.push(format!("--fetch: the previous build could not be read: {error:#}"));
            None
        });
        self.explainer.explain(report, if previous.is_some() { previous.as_slice() } else { &self.baseline });
    }

    fn previous_build(&self, report: &Report) -> Result<Option<Report>> {
        let is_wanted =
            self.fetch && self.baseline.is_empty() && !report.findings.is_empty() && report.build.previous.is_some();
        let Some(url) = report.build.url.as_ref().filter(|_| is_wanted) else { return Ok(None) };
        Ok(match buildbot::Build::at(url)?.previous()? {
            Some((build, Verdict::Failed)) => Some(scan(build.log()?, &self.rules)?),
            Some((build, verdict)) => Some(Report { input: build.url(), verdict, ..Report::default() }),
            None => None,
        })
    }
}
