//! Reads JUnit XML into test results, one test at a time.
//!
//! The format has no standard. This takes the elements that Ant, Surefire and their imitators agree on.

use super::test_results::{Failure, Outcome, Passage, TestCase};
use crate::input::files::refusal::PastLimit;
use crate::input::files::unpack::ByteStream;
use crate::support::limits::DOCUMENT_BYTES;
use crate::support::pattern::pattern;
use quick_xml::events::{BytesStart, Event};
use std::io::{self, BufRead, BufReader, Read};

/// Far more than suites nest in practice.
const MOST_DEPTH: usize = 200;

pub fn is_report(start: &str) -> bool {
    start.trim_start().starts_with('<')
        && pattern!(r"(?s)^\s*(?:<\?[^>]*>\s*|<!DOCTYPE[^>]*>\s*|<!--.*?-->\s*)*<testsuites?(?:[\s/>]|$)")
            .matches(start)
}

/// Yields each test. An error is the last item, and means that the file is cut off or damaged there.
pub struct TestReport<'a> {
    xml: quick_xml::Reader<Counted<'a>>,
    open: Vec<Element>,
    case: Option<TestCase>,
    totals: Totals,
    is_over: bool,
}

/// What the suites say of themselves, whatever cases they list.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub has_tests: bool,
    pub has_failures: bool,
}

enum Element {
    Suite(String),
    Case,
    Failure,
    /// A failure that stands directly in a suite, as when its set-up fails.
    SuiteFailure,
    Output,
    Other,
}

impl<'a> TestReport<'a> {
    pub fn new(input: ByteStream<'a>) -> Self {
        let mut xml = quick_xml::Reader::from_reader(Counted { input: BufReader::new(input), line: 1, held_bytes: 0 });
        xml.config_mut().expand_empty_elements = true;
        xml.config_mut().allow_dangling_amp = true;
        Self { xml, open: Vec::new(), case: None, totals: Totals::default(), is_over: false }
    }

    /// Of the suites that have been read.
    pub fn totals(&self) -> Totals {
        self.totals
    }

    fn read_case(&mut self) -> io::Result<Option<TestCase>> {
        let mut buffer = Vec::new();
        loop {
            buffer.clear();
            let line = self.xml.get_ref().line;
            self.xml.get_mut().held_bytes = 0;
            match self.xml.read_event_into(&mut buffer).map_err(io::Error::other)? {
                Event::Start(_) if self.open.len() == MOST_DEPTH => {
                    return Err(io::Error::other(format!("elements are nested more than {MOST_DEPTH} deep")));
                }
                Event::Start(tag) => {
                    let element = self.start(&tag, line)?;
                    self.open.push(element);
                }
                Event::End(_) => {
                    if let Some(Element::Case | Element::SuiteFailure) = self.open.pop() {
                        return Ok(self.case.take());
                    }
                }
                Event::Text(text) if self.open.is_empty() && !text.trim_ascii().is_empty() => {
                    return Err(io::Error::other("other text follows the report"));
                }
                Event::Text(text) => self.add_text(&String::from_utf8_lossy(&text), line, true),
                Event::CData(text) => self.add_text(&String::from_utf8_lossy(&text), line, true),
                Event::GeneralRef(name) => {
                    self.add_text(&unescaped(&format!("&{};", String::from_utf8_lossy(&name))), line, false);
                }
                Event::Eof if self.open.is_empty() => return Ok(None),
                Event::Eof => return Err(io::Error::other("it ends before its last element does")),
                _ => {}
            }
        }
    }

    fn start(&mut self, tag: &BytesStart, line: u64) -> io::Result<Element> {
        let attributes: Vec<_> =
            tag.attributes().with_checks(false).collect::<Result<_, _>>().map_err(io::Error::other)?;
        let attribute = |name: &str| {
            let found = attributes.iter().find(|attribute| attribute.key.as_ref() == name.as_bytes());
            found.map(|attribute| unescaped(&String::from_utf8_lossy(&attribute.value))).unwrap_or_default()
        };
        let failure = || Failure { message: attribute("message"), class: attribute("type"), line };
        let counts = |name| attribute(name).parse::<u64>().is_ok_and(|count| count > 0);
        let name = tag.local_name();
        Ok(match (name.as_ref(), self.open.last(), &mut self.case) {
            (b"testsuites" | b"testsuite", _, None) => {
                self.totals.has_tests |= counts("tests");
                self.totals.has_failures |= counts("failures") || counts("errors");
                Element::Suite(attribute("name"))
            }
            (b"testcase", Some(Element::Suite(suite)), None) => {
                self.case = Some(TestCase {
                    suite: suite.clone(),
                    class: attribute("classname"),
                    name: attribute("name"),
                    file: attribute("file"),
                    line_in_file: attribute("line"),
                    outcome: outcome_of_status(&attribute("status")),
                    failure: Failure { line, ..Failure::default() },
                    ..TestCase::default()
                });
                Element::Case
            }
            (b"failure" | b"error", Some(Element::Suite(suite)), None) => {
                let name = suite.clone();
                self.case =
                    Some(TestCase { name, outcome: Outcome::Failed, failure: failure(), ..TestCase::default() });
                Element::SuiteFailure
            }
            (b"failure" | b"error", Some(Element::Case), Some(case)) => {
                case.fail(failure());
                Element::Failure
            }
            (b"skipped", Some(Element::Case), Some(case)) => {
                case.skip(failure());
                Element::Other
            }
            // `rerunFailure` and `rerunError` only repeat a failure that stands beside them.
            (b"flakyFailure" | b"flakyError", Some(Element::Case), Some(case)) => {
                case.was_retried = true;
                Element::Other
            }
            (b"system-out" | b"system-err", Some(Element::Case), Some(case)) => {
                case.output.end_line();
                Element::Output
            }
            _ => Element::Other,
        })
    }

    /// `has_own_lines` is false for a line end that is spelled as a reference.
    fn add_text(&mut self, text: &str, line: u64, has_own_lines: bool) {
        let passage: &mut Passage = match (self.open.last(), &mut self.case) {
            (Some(Element::Failure | Element::SuiteFailure), Some(case)) => &mut case.details,
            (Some(Element::Output), Some(case)) => &mut case.output,
            _ => return,
        };
        for (index, piece) in (0..).zip(text.split_inclusive('\n')) {
            passage.add(piece, if has_own_lines { line + index } else { line });
        }
    }
}

impl Iterator for TestReport<'_> {
    type Item = io::Result<TestCase>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.is_over {
            return None;
        }
        let outcome = self.read_case();
        self.is_over = !matches!(outcome, Ok(Some(_)));
        let line = self.xml.get_ref().line;
        let explained =
            |error| io::Error::other(format!("the test report is cut off or damaged at line {line}: {error}"));
        outcome.map_err(explained).transpose()
    }
}

/// ctest and GoogleTest say it in an attribute too.
fn outcome_of_status(status: &str) -> Outcome {
    match status {
        "fail" | "failed" | "error" => Outcome::Failed,
        "notrun" => Outcome::NotRun,
        "disabled" | "skipped" => Outcome::Skipped,
        _ => Outcome::Passed,
    }
}

/// Producers do write references that XML forbids. Those stay as they are.
fn unescaped(text: &str) -> String {
    quick_xml::escape::unescape(text).map_or_else(|_| text.to_owned(), String::from)
}

/// Counts the lines that the parser has taken, and bounds what it holds of one text.
struct Counted<'a> {
    input: BufReader<ByteStream<'a>>,
    line: u64,
    held_bytes: u64,
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl BufRead for Counted<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.held_bytes > DOCUMENT_BYTES { Err(PastLimit::TestOutput.into()) } else { self.input.fill_buf() }
    }

    fn consume(&mut self, count: usize) {
        self.line += memchr::memchr_iter(b'\n', &self.input.buffer()[..count]).count() as u64;
        self.held_bytes += count as u64;
        self.input.consume(count);
    }
}
