//! GoogleTest, and LLVM libc's tests, which look the same.

use crate::extractor::clue::{Clue, Level, Rule, TestEvent, TestState, failed_test, found, opened};
use crate::model::Kind;
use crate::parser::{Cursor, Line, Signal};
use crate::pattern::pattern;
use crate::text::{head, shell_command, starts_with_any};

pub const RULES: &[Rule] = &[
    Rule { literals: &["[ RUN ", " OK ]", "FAILED ", "SKIPPED ", "PASSED "], read: read_result },
    Rule { literals: &[": Failure", ": error: Expected", ": error: Value of"], read: read_assertion },
];

fn read_result(at: Cursor) -> Option<Clue> {
    let (before, rest) = at.text().split_once("] ")?;
    let tag = before.rsplit_once("[ ")?.1.trim();
    let name = rest.split([' ', ',']).next()?;
    let is_count = name.parse::<u32>().is_ok();
    let test = |ending| {
        let filter =
            shell_command(&[], &[head(name, 1000)]).map(|name| format!("TEST_BINARY --gtest_filter={}", name.trim()));
        failed_test(at, name, ending).reproduced_by(filter)
    };
    match tag {
        "RUN" => opened(Level::Case, TestState::Running, test("started and never finished")),
        "OK" | "SKIPPED" => Some(Clue::Test(TestEvent::Passed)),
        "PASSED" if is_count => Some(Clue::Signal(Signal::Succeeded)),
        "FAILED" if is_count => Some(Clue::Signal(Signal::Failed)),
        "FAILED" if name.contains(['.', '_']) => Some(Clue::Test(TestEvent::Failed(test("failed")))),
        _ => None,
    }
}

fn read_assertion(at: Cursor) -> Option<Clue> {
    let [file, line, inline] = pattern!(r"^(?:unknown file|(.+?)[:(](\d+)\)?): (?:Failure$|FAILURE$|error: ((?:Expected equality|Expected: |Value of: ).*))").groups(at.text())?;
    let is_over = |line: &&Line| {
        line.follows_blank
            || starts_with_any(line.trimmed(), &["[ ", "[--", "[==", "****", "program finished"])
            || !file.is_empty() && line.trimmed().starts_with(file)
    };
    let body: Vec<&Line> = at.after().take(6).take_while(|line| !is_over(line)).collect();
    let message =
        Some(inline).filter(|text| !text.is_empty()).or(body.first().map(|line| line.trimmed())).unwrap_or("failed");
    Some(Clue::Cause(found(at, Kind::TestFailure, message).located(file, line, "").quoting(body)))
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn a_failed_case_is_one_finding() {
        let log = "[ RUN      ] Cart.Adds/0\nt.cc:9: Failure\nValue of: ok\n[  FAILED  ] Cart.Adds/0, where GetParam() = 1 (0 ms)\n[  FAILED  ] 1 test, listed below:\n[  FAILED  ] Cart.Adds/0, where GetParam() = 1";
        assert_eq!(scan(log).findings.len(), 1);
        let finding = cause(log, TestFailure, 2);
        assert_eq!((finding.message.as_str(), place(&finding).as_str()), ("Cart.Adds/0: Value of: ok", "t.cc:9"));
    }

    #[test]
    fn a_case_that_never_ends_crashed() {
        assert_eq!(
            test_names(&cause("[ RUN      ] Cart.Adds\nSegmentation fault (core dumped)", TestFailure, 2)),
            ["Cart.Adds"]
        );
    }

    #[test]
    fn what_a_passing_case_prints_is_harmless() {
        harmless(
            "[ RUN      ] Cart.FAILED_state\na.c:1:1: error: provoked\n[       OK ] Cart.FAILED_state (0 ms)\n[  PASSED  ] 1 test.",
        );
    }
}
