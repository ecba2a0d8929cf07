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
    let test = |ending| failed_test(at, name, ending);
    match tag {
        "RUN" => opened(Level::Case, TestState::Running, test("started and never finished")),
        "OK" | "SKIPPED" => Some(Clue::Test(TestEvent::Passed)),
        "PASSED" if is_count => Some(Clue::Signal(Signal::Succeeded)),
        "FAILED" if is_count => Some(Clue::Signal(Signal::Failed)),
        "FAILED" if name.contains(['.', '_']) => Some(Clue::Test(TestEvent::Failed(
            test("failed").reproduced_by(filtered_run(program(at).unwrap_or("TEST_BINARY"), name)),
        ))),
        _ => None,
    }
}

/// The test program, if the log echoes its command just above its first line.
fn program<'a>(at: Cursor<'a>) -> Option<&'a str> {
    let above = at.before().map(Line::trimmed).skip_while(|text| !text.starts_with("[==========] Running")).skip(1);
    let command = above.take(3).find(|text| !starts_with_any(text, &["Running main()", "Note: "]))?;
    let program = command.rsplit("&& ").next()?.trim_start_matches(['+', '$', ' ']).split(' ').next()?;
    (program.contains('/') && !program.ends_with(':')).then_some(program)
}

pub fn filtered_run(program: &str, case: &str) -> Option<String> {
    let quoted = |word| Some(shell_command(&[], &[head(word, 1000)])?.trim_start().to_owned());
    Some(format!("{} --gtest_filter={}", quoted(program)?, quoted(case)?))
}

fn read_assertion(at: Cursor) -> Option<Clue> {
    let [file, line, inline] = pattern!(
        r"^(?:unknown file|(.+?)[:(](\d+)\)?): (?:Failure$|FAILURE$",
        r"|error: ((?:Expected equality|Expected: |Value of: ).*))"
    )
    .groups(at.text())?;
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
        let log = "[ RUN      ] Cart.Adds/0\nt.cc:9: Failure\nValue of: ok\n\
            [  FAILED  ] Cart.Adds/0, where GetParam() = 1 (0 ms)\n[  FAILED  ] 1 test, listed below:\n\
            [  FAILED  ] Cart.Adds/0, where GetParam() = 1";
        assert_eq!(scan(log).findings.len(), 1);
        let finding = cause(log, TestFailure, 2);
        assert_eq!((finding.message.as_str(), place(&finding).as_str()), ("Cart.Adds/0: Value of: ok", "t.cc:9"));
    }

    #[test]
    fn a_case_that_never_ends_crashed() {
        assert_eq!(
            test_names(&cause("[ RUN      ] Cart.Adds\nSegmentation fault (core dumped)", TestFailure, 1)),
            ["Cart.Adds"]
        );
    }

    #[test]
    fn what_a_passing_case_prints_is_harmless() {
        harmless(
            "[ RUN      ] Cart.FAILED_state\na.c:1:1: error: provoked\n[       OK ] Cart.FAILED_state (0 ms)\n\
                [  PASSED  ] 1 test.",
        );
    }
}
