//! `--why`: what speaks for a finding, and what lost to it.

use super::batch::Failure;
use super::label::{Fact, Label};
use crate::model::{Diagnosis, Finding, PassedOver, Report};
use std::collections::HashSet;

pub fn of_finding(finding: &Finding) -> Vec<Fact> {
    let mut facts = reasons(&finding.rule, &finding.why);
    facts.push(Label::CauseId.with(finding.cause_id.as_str()));
    facts
}

pub fn of_candidate(candidate: &PassedOver) -> Vec<Fact> {
    reasons(&candidate.rule, &candidate.why)
}

fn reasons(rule: &str, why: &[String]) -> Vec<Fact> {
    let mut facts = Vec::new();
    Label::Rule.add_to(&mut facts, rule);
    Label::Why.add_to(&mut facts, why.join("; "));
    facts
}

/// The reports whose losing candidates are worth listing: the one that stands for each of `shown`, and each that
/// has no finding. Fifty logs of one cause would otherwise give fifty lists.
pub fn reports_with_losers<'d>(diagnosis: &'d Diagnosis, shown: &[Failure]) -> Vec<&'d Report> {
    let shown: HashSet<*const Report> = shown.iter().map(|failure| std::ptr::from_ref(failure.report)).collect();
    let mut reports = Vec::new();
    for report in &diagnosis.reports {
        if report.passed_over.is_empty() {
            continue;
        }
        if report.findings.is_empty() || shown.contains(&std::ptr::from_ref(report)) {
            reports.push(report);
        }
    }
    reports
}
