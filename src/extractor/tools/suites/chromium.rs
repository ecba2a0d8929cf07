//! Chromium's test launcher, which runs GoogleTest's cases and tries the failed ones again, and its web tests.

use crate::parser::prelude::*;
use crate::support::limits::FINDINGS;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "chromium/summary",
        fit: Fit::Status,
        literals: &[" (../../"],
        examples: &[gives(
            "1 test crashed:\n    Tab.Opens (../../ui/tab_test.cc:8)",
            Kind::TestFailure,
            "Tab.Opens: crashed",
        )
        .at("../../ui/tab_test.cc:8")],
        read: Reading::With(read_entry),
    },
    Rule {
        name: "chromium/retry",
        fit: Fit::Markup,
        literals: &[" (retry #"],
        examples: &[passes("Retrying 1 test (retry #0)\n[3/3] Tab.Opens (4 ms)\nSUCCESS: all tests passed.")],
        read: Reading::With(read_retry),
    },
    Rule {
        name: "chromium/success",
        fit: Fit::Status,
        literals: &["^SUCCESS: all tests passed.", "^Tests took "],
        examples: &[passes("SUCCESS: all tests passed.")],
        read: Reading::With(read_success),
    },
    Rule {
        name: "chromium/web-test",
        fit: Fit::Markup,
        literals: &[" failed unexpectedly ("],
        examples: &[gives(
            "[1/2] css/a.html failed unexpectedly (text diff)",
            Kind::TestFailure,
            "css/a.html: text diff",
        )],
        read: Reading::With(read_web_test),
    },
]);

const SUCCESS: &str = "SUCCESS: all tests passed.";

#[derive(Default)]
struct Retried(Vec<String>);

fn read_entry(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [name, file, line] = pattern!(r"^(\S+\.\S+) \((\.\./\.\./\S+):(\d+)\)$").groups(at.text())?;
    let heading = at.before().find(|line| !line.text().contains(" (../../"))?.trimmed();
    let [ending] =
        pattern!(r"^\d+ tests? (failed|crashed|timed out|failed on exit|had excessive output):$").groups(heading)?;
    let kind = if ending == "timed out" { Kind::Timeout } else { Kind::TestFailure };
    notes.failed_case(failed_test(at, name, ending).of_kind(kind).located(file, line, ""))
}

fn read_success(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let result = if at.text().starts_with("Tests took ") { at.previous_text() } else { at.text() };
    if result == SUCCESS { notes.success() } else { None }
}

fn read_retry(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if !pattern!(r"^Retrying \d+ tests? \(retry #\d+\)$").matches(at.text()) {
        return None;
    }
    notes.follow::<Retried>(follow_retries);
    Some(Role::Context)
}

fn follow_retries(at: Cursor, notes: &mut Notes) -> Follow {
    let text = at.text();
    let Retried(names) = notes.state::<Retried>();
    if let Some([name]) = pattern!(r"^\[\d+/\d+\] (\S+) \(").groups(text).filter(|_| names.len() < FINDINGS) {
        names.push(head(name, 1000).to_owned());
    }
    let has_passed = text == SUCCESS;
    if !has_passed && !text.starts_with("Tests took ") {
        return Follow::Pass;
    }
    for name in std::mem::take(names).iter().filter(|_| has_passed) {
        notes.facts.note_retried_test(name);
        notes.result(Scope::Case(Problem::test(failed_test(at, name, "failed"))), Ending::Retried);
    }
    Follow::Stop
}

/// The runner may try it again, so it is only a lead.
fn read_web_test(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [name, reason] = pattern!(r"\[\d+/\d+\] (\S+) failed unexpectedly \((.+)\)").groups(at.text())?;
    notes.problem(failed_test(at, name, reason), Strength::Telling)
}
