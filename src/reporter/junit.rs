//! JUnit XML: a suite for each log, a failed case for each finding, and an error for each input that was not read.

use super::{Checkout, facts, inert, unread};
use crate::model::{Diagnosis, Finding, Report, Unread, Verdict};
use crate::support::text::clipped;
use quick_xml::events::{BytesDecl, BytesText, Event};
use std::io;

/// A case's name is a row in a list of tests; the whole message is in its body.
const HEADLINE_BYTES: usize = 200;
const INDENT: usize = 4;
const FAILURE: &str = "failure";
const ERROR: &str = "error";
const SKIPPED: &str = "skipped";

type Writer = quick_xml::Writer<Vec<u8>>;

#[derive(Default)]
struct TestElement {
    name: String,
    file: Option<String>,
    /// The name of the element that says why it did not pass, with that element's attributes and text.
    outcome: Option<&'static str>,
    attributes: Vec<(&'static str, String)>,
    text: String,
}

pub fn render(diagnosis: &Diagnosis, checkout: &Checkout) -> anyhow::Result<String> {
    let mut suites: Vec<(&str, Vec<TestElement>)> =
        diagnosis.reports.iter().map(|report| (report.input.as_str(), cases(report, checkout))).collect();
    if !diagnosis.unread.is_empty() {
        suites.push((unread::ID, diagnosis.unread.iter().map(unread_case).collect()));
    }
    let [tests, skipped, failures, errors] = counts(suites.iter().flat_map(|(_, cases)| cases));
    let mut writer = Writer::new_with_indent(Vec::new(), b' ', INDENT);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let totals =
        [("name", "buildtriage"), ("tests", &tests), (SKIPPED, &skipped), ("failures", &failures), ("errors", &errors)];
    writer
        .create_element("testsuites")
        .with_attributes(totals)
        .write_inner_content(|writer| suites.iter().try_for_each(|(name, cases)| write_suite(writer, name, cases)))?;
    Ok(String::from_utf8(writer.into_inner())? + "\n")
}

/// All, the skipped, the failed and the errors.
fn counts<'c>(cases: impl Iterator<Item = &'c TestElement> + Clone) -> [String; 4] {
    let with = |outcome| cases.clone().filter(|case| case.outcome == Some(outcome)).count();
    [cases.clone().count(), with(SKIPPED), with(FAILURE), with(ERROR)].map(|count| count.to_string())
}

fn write_suite(writer: &mut Writer, name: &str, cases: &[TestElement]) -> io::Result<()> {
    let name = inert(name);
    // Jenkins takes what stands before the last dot for a package.
    let class = format!("buildtriage.{}", name.replace('.', "_"));
    let [tests, skipped, failures, errors] = counts(cases.iter());
    let totals =
        [("name", &*name), ("tests", &tests), (SKIPPED, &skipped), ("errors", &errors), ("failures", &failures)];
    let suite = writer.create_element("testsuite").with_attributes(totals);
    suite.write_inner_content(|writer| cases.iter().try_for_each(|case| write_case(writer, case, &class)))?;
    Ok(())
}

fn write_case(writer: &mut Writer, case: &TestElement, class: &str) -> io::Result<()> {
    let file = case.file.as_deref().map(|file| ("file", file));
    let element = writer.create_element("testcase").with_attributes([("name", &*case.name), ("classname", class)]);
    let element = element.with_attributes(file);
    let Some(outcome) = case.outcome else { return element.write_empty().map(drop) };
    element.write_inner_content(|writer| {
        let attributes = case.attributes.iter().map(|(name, value)| (*name, value.as_str()));
        writer.create_element(outcome).with_attributes(attributes).write_text_content(BytesText::new(&case.text))?;
        Ok(())
    })?;
    Ok(())
}

fn cases(report: &Report, checkout: &Checkout) -> Vec<TestElement> {
    if report.findings.is_empty() {
        return vec![whole_build_case(report)];
    }
    report.findings.iter().map(|finding| failed_case(report, finding, checkout)).collect()
}

/// For a log without findings, so that its suite is not empty.
fn whole_build_case(report: &Report) -> TestElement {
    let (outcome, text) = match report.verdict {
        Verdict::Failed => (Some(FAILURE), facts::plain(report, None).join("\n")),
        Verdict::Unknown => (Some(SKIPPED), facts::no_finding(report).to_owned()),
        Verdict::Passed if report.tested_nothing() => (Some(SKIPPED), "Nothing was tested.".to_owned()),
        Verdict::Passed => (None, String::new()),
    };
    TestElement { name: "build".to_owned(), outcome, text, ..TestElement::default() }
}

fn unread_case(unread: &Unread) -> TestElement {
    TestElement {
        name: inert(&unread.input),
        outcome: Some(ERROR),
        attributes: vec![("message", inert(&unread.reason)), ("type", unread::ID.to_owned())],
        text: inert(&unread::sentence(unread)),
        ..TestElement::default()
    }
}

fn failed_case(report: &Report, finding: &Finding, checkout: &Checkout) -> TestElement {
    let place = facts::place(finding);
    let mut text = facts::plain(report, Some(finding));
    if let Some(place) = place {
        text.insert(0, inert(&place.to_string()));
    }
    let headline = clipped(&facts::headline(finding), HEADLINE_BYTES);
    // GitLab keeps only the first of several cases with one name.
    let name = match (finding.tests.first(), place) {
        (Some(test), _) => test.name.clone(),
        (None, Some(place)) => format!("{headline} ({place})"),
        (None, None) => format!("{headline} (log line {})", finding.log_line),
    };
    TestElement {
        name: inert(&name),
        file: place.map(|place| inert(&checkout.path(&place.file))),
        outcome: Some(FAILURE),
        attributes: vec![("message", inert(&finding.message)), ("type", finding.kind.id().to_owned())],
        text: text.join("\n"),
    }
}
