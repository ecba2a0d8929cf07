//! Makes a report of the results in a test report, such as JUnit XML.

mod failure;
mod place;
mod producers;

use crate::extractor::facts;
use crate::input::{Outcome, TestReport};
use crate::model::{Finding, Report, Test, TestCount, Unread, Verdict};
use crate::support::limits::FINDINGS;
use crate::support::text::counted;
use crate::triage::scan::Options;
use anyhow::Result;
use std::collections::HashSet;

/// It is an error if the file is damaged and shows no failure before that.
pub fn diagnose(name: &str, mut cases: TestReport, options: &Options) -> Result<Report> {
    let mut report = Report { input: name.to_owned(), ..Report::default() };
    let mut count = TestCount::default();
    let mut lists_a_case = false;
    let mut lists_a_failure = false;
    for case in &mut cases {
        let case = match case {
            Ok(case) => case,
            Err(error) if count.failed == 0 => return Err(error.into()),
            Err(error) => {
                report.is_incomplete = true;
                report.unread.push(Unread { input: name.to_owned(), reason: error.to_string() });
                break;
            }
        };
        let has_failed = case.outcome == Outcome::Failed || producers::could_not_start(&case);
        lists_a_case = true;
        lists_a_failure |= has_failed || case.was_retried || case.outcome == Outcome::Forgiven;
        count.total = count.total.saturating_add((has_failed || case.outcome == Outcome::Passed).into());
        count.failed = count.failed.saturating_add(has_failed.into());
        if has_failed && report.findings.len() < FINDINGS {
            report.findings.push(failure::finding(&case, options));
        } else if !has_failed && case.was_retried && report.recovered_tests.len() < FINDINGS {
            report.recovered_tests.push(Test::named(producers::test_name(&case)));
        }
    }
    let left_out = count.failed as usize - report.findings.len();
    if left_out > 0 {
        report.warnings.push(format!("{} past the limit of {FINDINGS} left out", counted(left_out, "finding")));
    }
    drop_parents(&mut report.findings);

    let totals = cases.totals();
    report.verdict = if count.failed > 0 {
        Verdict::Failed
    } else if totals.has_failures && !lists_a_failure {
        report.warnings.push("the test report counts a failure, and does not say whose it is".to_owned());
        Verdict::Failed
    } else if totals.has_tests && !lists_a_case {
        report.warnings.push("the test report counts tests, and lists none".to_owned());
        Verdict::Unknown
    } else {
        Verdict::Passed
    };
    report.test_count = (!report.is_incomplete).then_some(count);
    facts::complete(&mut report);
    Ok(report)
}

/// A test fails with its subtests, which say why.
fn drop_parents(findings: &mut Vec<Finding>) {
    let names = findings.iter().flat_map(|finding| &finding.tests).map(|test| &test.name);
    let parents: HashSet<String> = names.filter_map(|name| Some(name.rsplit_once('/')?.0.to_owned())).collect();
    findings.retain(|finding| finding.location.is_some() || !parents.contains(&finding.tests[0].name));
}
