//! JUnit XML: a suite for each log, and a failed case for each finding.

use super::{Checkout, facts, inert};
use crate::model::{Diagnosis, Finding, Report, Verdict};
use crate::text::clipped;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

/// A case's name is a row in a list of tests; the whole message is in its body.
const HEADLINE_BYTES: usize = 200;

pub fn render(diagnosis: &Diagnosis, checkout: &Checkout) -> anyhow::Result<String> {
    let mut document = quick_junit::Report::new("buildtriage");
    document.add_test_suites(diagnosis.reports.iter().map(|report| suite(report, checkout)));
    Ok(document.to_string()?)
}

fn suite(report: &Report, checkout: &Checkout) -> TestSuite {
    let mut suite = TestSuite::new(inert(&report.input));
    let mut cases: Vec<TestCase> =
        report.findings.iter().map(|finding| failed_case(report, finding, checkout)).collect();
    if cases.is_empty() {
        cases.push(whole_build_case(report));
    }
    // Jenkins takes what stands before the last dot for a package.
    let class = format!("buildtriage.{}", inert(&report.input).replace('.', "_"));
    for case in &mut cases {
        case.set_classname(&class);
    }
    suite.add_test_cases(cases);
    suite
}

/// For a log without findings, so that its suite is not empty.
fn whole_build_case(report: &Report) -> TestCase {
    let (mut status, reason) = match report.verdict {
        Verdict::Failed => {
            (TestCaseStatus::non_success(NonSuccessKind::Failure), facts::plain(report, None).join("\n"))
        }
        Verdict::Unknown => (TestCaseStatus::skipped(), facts::NO_VERDICT.to_owned()),
        Verdict::Passed if report.tested_nothing() => (TestCaseStatus::skipped(), "Nothing was tested.".to_owned()),
        Verdict::Passed => (TestCaseStatus::success(), String::new()),
    };
    status.set_description(reason);
    TestCase::new("build", status)
}

fn failed_case(report: &Report, finding: &Finding, checkout: &Checkout) -> TestCase {
    let place = facts::place(finding);
    let mut text = facts::plain(report, Some(finding));
    if let Some(place) = place {
        text.insert(0, inert(&place.to_string()));
    }
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_message(inert(&finding.message)).set_type(finding.kind.id()).set_description(text.join("\n"));
    let headline = clipped(&facts::headline(finding), HEADLINE_BYTES);
    // GitLab keeps only the first of several cases with one name.
    let name = match (finding.tests.first(), place) {
        (Some(test), _) => test.name.clone(),
        (None, Some(place)) => format!("{headline} ({place})"),
        (None, None) => format!("{headline} (log line {})", finding.log_line),
    };
    let mut case = TestCase::new(inert(&name), status);
    if let Some(place) = place {
        case.extra.insert("file".into(), inert(&checkout.path(&place.file)).into());
    }
    case
}
