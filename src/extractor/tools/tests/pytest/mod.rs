//! pytest.

mod dialect;

use crate::extractor::tools::helpers::test_counts::{count_cases, number_and_label, tally};
use crate::model::TestCount;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "pytest/section",
        fit: Fit::Status,
        literals: &["^_"],
        examples: &[gives("____ test_adds ____\nE   assert 2 == 1", Kind::TestFailure, "test_adds: assert 2 == 1")],
        read: Reading::With(read_section),
    },
    Rule {
        name: "pytest/result",
        fit: Fit::Status,
        literals: &[".py::", "ERROR ", "FAILED "],
        examples: &[
            gives("FAILED t.py::test_adds - assert 2 == 1", Kind::TestFailure, "t.py::test_adds: assert 2 == 1"),
            gives("t.py::test_adds FAILED [100%]", Kind::TestFailure, "t.py::test_adds: failed"),
            gives("ERROR t.py", Kind::TestFailure, "t.py: failed"),
        ],
        read: Reading::With(read_result),
    },
    Rule {
        name: "pytest/heading",
        fit: Fit::Status,
        literals: &["^=", "^no tests ran in "],
        examples: &[
            says_nothing("=== short test summary info ==="),
            fails("=== 1 failed, 2 passed in 0.1s ==="),
            passes("=== 2 passed in 0.1s ==="),
        ],
        read: Reading::With(read_heading),
    },
])
.running(&[PYTEST])
.speaking(&dialect::DIALECT);

const PYTEST: Program = Program::new(&["pytest"], Value::Test);

fn section_name(text: &str) -> Option<&str> {
    let name = text.strip_prefix('_')?.trim_matches('_').strip_prefix(' ')?.strip_suffix(' ')?;
    (text.ends_with('_') && !name.starts_with('_')).then_some(name)
}

fn read_section(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let title = section_name(at.text())?;
    let name = title.strip_prefix("ERROR ").map_or(title, |rest| rest.rsplit(' ').next().unwrap_or(rest));
    if !name.to_lowercase().contains("test") || at.before().take(1).any(|line| line.text().contains("= PASSES =")) {
        return None;
    }
    let body =
        at.after().take_while(|line| section_name(line.trimmed()).is_none() && !line.trimmed().starts_with("====="));
    let mut errors = body.clone().filter(|line| line.trimmed().starts_with("E "));
    let Some(error) = errors.next() else {
        notes.follow::<LongSection>(follow_long_section);
        return open_section(failed_test(at, name, "failed"), notes);
    };
    let [file, line] =
        body.filter_map(|line: Line| pattern!(r"^(\S+\.py):(\d+): ").groups(line.trimmed())).last().unwrap_or_default();
    let kind = if error.text().contains("Failed: Timeout") { Kind::Timeout } else { Kind::TestFailure };
    let finding = stated_by(error, kind, &error.trimmed()[1..]).located(file, line, "").quoting(errors.take(3));
    open_section(Finding { tests: failed_test(at, name, "").tests, ..finding }, notes)
}

/// A section whose error is too far below its title to be seen from there.
struct LongSection;

/// Its traceback ends with the place and the class of the exception.
fn follow_long_section(at: Cursor, notes: &mut Notes) -> Follow {
    if at.text().starts_with("=====") || section_name(at.text()).is_some() {
        return Follow::Stop;
    }
    if !at.line().is_indented()
        && let Some([file, line]) = pattern!(r"^(\S+\.py):(\d+): [A-Z]\w+$").groups(at.text())
    {
        notes.problem(found(at, Kind::TestFailure, at.text()).located(file, line, ""), Strength::Specific);
        return Follow::Stop;
    }
    Follow::Pass
}

/// A section's title is `Class.test`, and only the summary has the name by which the test can be run.
fn open_section(test: Finding, notes: &mut Notes) -> Option<Role> {
    let mut test = Problem::test(test);
    test.has_short_name = true;
    notes.open(Scope::Case(test), Ending::Failed)
}

fn read_result(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if !contains_any(at.text(), &["FAILED", "ERROR"]) {
        if at.text().contains("RERUN") {
            return read_rerun(at, notes);
        }
        // The name of a test that passes can hold any word.
        return (at.text().contains(".py::") && contains_any(at.text(), &["PASSED", "SKIPPED", "XFAIL"]))
            .then_some(Role::Context);
    }
    let [summary, reason, verbose] = pattern!(
        r"^(?:\[gw\d+\] \[ *\d+%\] )?(?:FAILED|ERROR) (\S+\.py(?:::\S+?(?:\[.*?\])?)?)(?: - (.*)| *$)",
        r"|^(\S+\.py::.+?) (?:FAILED|ERROR)\b"
    )
    .groups(at.text())?;
    let name = [summary, verbose].concat();
    let test = failed_test(at, &name, if reason.is_empty() { "failed" } else { reason });
    let mut test = Problem::test(test.rerun_on(PYTEST, &name[..]));
    test.alias = name.split_once(".py::").map(|(_, case)| case.replace("::", "."));
    notes.result(Scope::Case(test), Ending::Failed)
}

/// Of pytest-rerunfailures.
fn read_rerun(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let names: [&str; 2] = pattern!(r"(?:^|\] )RERUN (\S+\.py::.+)|^(\S+\.py::.+?) RERUN\b").groups(at.text())?;
    notes.facts.note_retried_test(&names.concat());
    Some(Role::Context)
}

fn read_heading(at: Cursor, notes: &mut Notes) -> Option<Role> {
    count_cases(counts(at), notes);
    let title = at.text().strip_prefix('=')?.strip_suffix('=')?.trim_matches('=').strip_prefix(' ')?;
    if starts_with_any(title, &["warnings summary", "short test summary", "slowest"]) {
        return notes.close(ScopeKind::Case, Ending::Unknown);
    }
    if title.starts_with("test session starts") {
        return notes.begin(Activity::Command, "pytest");
    }
    let (_, time) = title.rsplit_once(" in ")?;
    split_digits(time)?;
    notes.finish(Activity::Command, "pytest");
    if pattern!(r"\b[1-9]\d* (?:failed|errors?)\b").matches(title) {
        return notes.failure();
    }
    // An interrupted session has the same summary, of the tests that it got to.
    let was_interrupted = at.before().take(5).any(|line| line.trimmed().starts_with("!!!"));
    if was_interrupted {
        return notes.progress();
    }
    split_digits(title)?.1.strip_prefix(" passed")?;
    notes.success()
}

fn counts(at: Cursor) -> Option<TestCount> {
    let text = at.text();
    if !text.starts_with('=') && !text.starts_with("no tests ran in ") {
        return None;
    }
    let title = text.trim_matches(['=', ' ']);
    if title == "short test summary info" {
        // With -q the counts have no rule of `=` around them, and so no literal.
        return at.after().map(Line::trimmed).take_while(|line| !line.starts_with('=')).find_map(counts_in);
    }
    counts_in(title)
}

/// `1 failed, 2 passed in 0.12s`.
fn counts_in(text: &str) -> Option<TestCount> {
    if !pattern!(r"^(?:no tests ran|\d+ [a-z ]+(?:, \d+ [a-z ]+)*) in [\d.]+(?:s| seconds)\b").matches(text) {
        return None;
    }
    let (counts, _) = text.split_once(" in ")?;
    let rows = counts.split(',').filter_map(number_and_label);
    Some(tally(rows, &["passed", "xfailed", "xpassed"], &["failed", "error", "errors"]).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn the_section_and_the_summary_are_one_finding() {
        let log = "____ TestCart.test_adds ____\n>   assert n == 1\nE   assert 2 == 1\n\nt.py:9: AssertionError\n\
            === short test summary info ===\nFAILED t.py::TestCart::test_adds - assert 2 == 1";
        assert_eq!(scan(log).findings.len(), 1);
        let finding = cause(log, TestFailure, 3);
        assert_eq!((test_names(&finding), place(&finding).as_str()), (vec!["t.py::TestCart::test_adds"], "t.py:9"));
    }

    #[test]
    fn a_rerun_has_recovered_unless_it_fails_again() {
        let log = "t.py::test_a RERUN [ 50%]\nt.py::test_a PASSED [ 50%]\nt.py::test_b RERUN [100%]\nt.py::test_b FAILED [100%]";
        assert_eq!(recovered_names(log), ["t.py::test_a"]);
    }

    #[test]
    fn expected_failures_are_harmless() {
        harmless("t.py::test_error PASSED\nt.py::test_old XFAIL\n=== 1 passed, 1 xfailed in 0.1s ===");
    }
}
