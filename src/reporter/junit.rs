//! JUnit XML: a suite for each log, and a failed case for each finding.

use super::{facts, inert};
use crate::model::{Diagnosis, Finding, Report, Verdict};
use crate::text::clipped;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

pub fn render(diagnosis: &Diagnosis) -> anyhow::Result<String> {
    let mut document = quick_junit::Report::new("buildtriage");
    document.add_test_suites(diagnosis.reports.iter().map(suite));
    Ok(document.to_string()?)
}

fn suite(report: &Report) -> TestSuite {
    let mut suite = TestSuite::new(inert(&report.input));
    let mut cases: Vec<TestCase> = report.findings.iter().map(|finding| failed_case(report, finding)).collect();
    if cases.is_empty() {
        let (mut status, reason) = match report.verdict {
            Verdict::Failed => {
                (TestCaseStatus::non_success(NonSuccessKind::Failure), facts::plain(report, None).join("\n"))
            }
            Verdict::Unknown => (TestCaseStatus::skipped(), facts::NO_VERDICT.to_owned()),
            Verdict::Passed if report.tested_nothing() => (TestCaseStatus::skipped(), "Nothing was tested.".to_owned()),
            Verdict::Passed => (TestCaseStatus::success(), String::new()),
        };
        status.set_description(reason);
        cases.push(TestCase::new("build", status));
    }
    for case in &mut cases {
        case.set_classname(inert(&report.input));
    }
    suite.add_test_cases(cases);
    suite
}

fn failed_case(report: &Report, finding: &Finding) -> TestCase {
    let place = facts::place(finding);
    let text: Vec<String> =
        place.map(|place| inert(&place.to_string())).into_iter().chain(facts::plain(report, Some(finding))).collect();
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_message(inert(&finding.message)).set_type(finding.kind.id()).set_description(text.join("\n"));
    // GitLab keeps only the first of several cases with one name.
    let name = match (finding.tests.first(), place) {
        (Some(test), _) => test.name.clone(),
        (None, Some(place)) => format!("{} ({place})", clipped(&facts::headline(finding), 200)),
        (None, None) => format!("{} (log line {})", clipped(&facts::headline(finding), 200), finding.log_line),
    };
    let mut case = TestCase::new(inert(&name), status);
    case.extra.extend(place.map(|place| ("file".into(), inert(&place.file).into())));
    case
}
