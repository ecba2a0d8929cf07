//! pytest and unittest.

use crate::extractor::clue::{Clue, Level, Rule, TestEvent, TestState, failed_test, opened, stated_by};
use crate::model::{Finding, Kind};
use crate::parser::{Cursor, Line};
use crate::pattern::pattern;
use crate::text::{head, shell_command};

pub const RULES: &[Rule] = &[
    Rule { literals: &["_ "], read: read_section },
    Rule { literals: &[".py::", "ERROR "], read: read_result },
    Rule { literals: &["FAIL: ", "ERROR: "], read: read_unittest },
    Rule {
        literals: &["= warnings summary", "= short test summary", " tests in ", " test in ", "= slowest"],
        read: read_end,
    },
];

fn section_name(text: &str) -> Option<&str> {
    let name = text.strip_prefix('_')?.trim_matches('_').strip_prefix(' ')?.strip_suffix(' ')?;
    (text.ends_with('_') && !name.starts_with('_')).then_some(name)
}

fn read_section(at: Cursor) -> Option<Clue> {
    let title = section_name(at.text())?;
    let name = title.strip_prefix("ERROR ").map_or(title, |rest| rest.rsplit(' ').next().unwrap_or(rest));
    if !name.to_lowercase().contains("test") || at.before().take(1).any(|line| line.text.contains("= PASSES =")) {
        return None;
    }
    let body =
        at.after().take_while(|line| section_name(line.trimmed()).is_none() && !line.trimmed().starts_with("====="));
    let mut errors = body.clone().filter(|line| line.trimmed().starts_with("E "));
    let Some(error) = errors.next() else {
        return opened(Level::Case, TestState::Failed, failed_test(at, name, "failed"));
    };
    let [file, line] = body
        .filter_map(|line: &Line| pattern!(r"^(\S+\.py):(\d+): ").groups(line.trimmed()))
        .last()
        .unwrap_or_default();
    let kind = if error.text.contains("Failed: Timeout") { Kind::Timeout } else { Kind::TestFailure };
    let finding = stated_by(error, kind, &error.trimmed()[1..]).located(file, line, "").quoting(errors.take(3));
    opened(Level::Case, TestState::Failed, Finding { tests: failed_test(at, name, "").tests, ..finding })
}

fn read_result(at: Cursor) -> Option<Clue> {
    let [summary, reason, verbose] = pattern!(
        r"^(?:\[gw\d+\] \[ *\d+%\] )?(?:FAILED|ERROR) (\S+\.py(?:::\S+?(?:\[.*?\])?)?)(?: - (.*)| *$)",
        r"|^(\S+\.py::.+?) (?:FAILED|ERROR)\b"
    )
    .groups(at.text())?;
    let name = [summary, verbose].concat();
    let test = failed_test(at, &name, if reason.is_empty() { "failed" } else { reason });
    Some(Clue::Test(TestEvent::Failed(test.reproduced_by(shell_command(&["pytest"], &[head(&name, 1000)])))))
}

fn read_unittest(at: Cursor) -> Option<Clue> {
    let (_, name) = at
        .text()
        .split_once(": ")
        .filter(|(code, _)| matches!(*code, "FAIL" | "ERROR") && at.previous_text().starts_with("=========="))?;
    opened(Level::Case, TestState::Failed, failed_test(at, name, "failed"))
}

fn read_end(at: Cursor) -> Option<Clue> {
    let text = at.text();
    (text.starts_with("Ran ") || text.starts_with("==") && text.ends_with("==") && !text.contains(" in "))
        .then_some(Clue::Test(TestEvent::Closed(Level::Case)))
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
    fn unittest_gives_its_exception() {
        let log = "==========\nFAIL: test_adds (t.Cart)\n----------\n\
            Traceback (most recent call last):\n  File \"t.py\", line 9, in test_adds\n    check()\n\
            AssertionError: 2 != 1";
        assert_eq!(cause(log, TestFailure, 7).message, "test_adds (t.Cart): AssertionError: 2 != 1");
    }

    #[test]
    fn expected_failures_are_harmless() {
        harmless("t.py::test_error PASSED\nt.py::test_old XFAIL\n=== 1 passed, 1 xfailed in 0.1s ===");
    }
}
