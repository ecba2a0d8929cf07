//! GoogleTest, and LLVM libc's tests, which look the same.

use crate::extractor::tools::helpers::generic_reason;
use crate::extractor::tools::helpers::gtest_case::{PROGRAM, rerun_case};
use crate::extractor::tools::helpers::test_counts::{count_cases, number_and_label};
use crate::model::TestCount;
use crate::parser::prelude::*;
use crate::rerun::Invocation;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "gtest/result",
        fit: Fit::Status,
        literals: &["[ RUN ", " OK ]", "FAILED  ]", "SKIPPED ]", "PASSED  ]", "[ FAILED ", "[ PASSED "],
        examples: &[
            gives("[ RUN      ] Cart.Adds", Kind::TestFailure, "Cart.Adds: started and never finished"),
            says_nothing("[       OK ] Cart.Adds (0 ms)"),
            gives("[  FAILED  ] Cart.Adds (0 ms)", Kind::TestFailure, "Cart.Adds: failed"),
            passes("[  PASSED  ] 1 test."),
        ],
        read: Reading::With(read_result),
    },
    Rule {
        name: "gtest/run",
        fit: Fit::Status,
        literals: &["^[==========] ", "^Ran "],
        examples: &[
            says_nothing("[==========] Running 2 tests from 1 test suite."),
            says_nothing("[==========] 2 tests from 1 test suite ran."),
        ],
        read: Reading::With(read_run),
    },
    Rule {
        name: "gtest/assertion",
        fit: Fit::Status,
        literals: &[": Failure", ": error: Expected", ": error: Value of"],
        examples: &[
            gives("t.cc:9: Failure\nValue of: ok", Kind::TestFailure, ITS_LINE).at("t.cc:9"),
            gives(
                "t.cc(9): error: Expected equality of these values:",
                Kind::TestFailure,
                "Expected equality of these values:",
            )
            .at("t.cc:9"),
        ],
        read: Reading::With(read_assertion),
    },
    Rule {
        name: "gtest/count",
        fit: Fit::Exact,
        literals: &[" FAILED TEST"],
        examples: &[fails(" 2 FAILED TESTS")],
        read: Reading::Matching(pattern!(r"^\d+ FAILED TESTS?$"), Meaning::Failure),
    },
])
.running(&[PROGRAM])
.speaking(&DIALECT);

/// The tag and the name in `[ RUN      ] Cart.Adds`, also after other output.
fn split_result(text: &str) -> Option<(&str, &str)> {
    let end = crate::support::text::find(text, " ] ")?;
    let tag = text[memchr::memrchr(b'[', &text.as_bytes()[..end])? + 1..end].strip_prefix(' ')?.trim_ascii();
    Some((tag, text[end + 3..].split([' ', ',']).next()?))
}

fn read_run(at: Cursor, notes: &mut Notes) -> Option<Role> {
    const NAME: &str = "GoogleTest";
    // LLVM libc's closing line.
    if pattern!(r"^Ran \d+ tests\. +PASS: ").matches(at.text()) {
        return notes.finish(Activity::Command, NAME);
    }
    let text = at.text().strip_prefix("[==========] ")?;
    count_cases(counts(at), notes);
    if text.starts_with("Running ") {
        notes.begin(Activity::Command, NAME)
    } else {
        notes.finish(Activity::Command, NAME)
    }
}

fn read_result(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (tag, name) = split_result(at.text())?;
    let is_count = name.parse::<u32>().is_ok();
    match tag {
        "RUN" => {
            // Every case starts so, which leaves no time to look for the program.
            let test = rerun_case(failed_test(at, name, "started and never finished"), name, None, notes);
            notes.open_case(test, Ending::Unknown)
        }
        "OK" | "SKIPPED" => notes.close(ScopeKind::Case, Ending::Passed),
        "PASSED" if is_count => notes.success(),
        "FAILED" if is_count => notes.failure(),
        "FAILED" if name.contains(['.', '_']) => {
            let test = rerun_case(failed_test(at, name, "failed"), name, program(at), notes);
            notes.failed_case(test)
        }
        _ => None,
    }
}

/// The test program, if the log echoes its command just above its first line.
fn program(at: Cursor) -> Option<Invocation> {
    let above = at.before().map(Line::trimmed).skip_while(|text| !text.starts_with("[==========] Running")).skip(1);
    let command = above.take(3).find(|text| !starts_with_any(text, &["Running main()", "Note: "]))?;
    Invocation::echoed(command.trim_start_matches(['+', '$', ' ']), None)
        .pop()
        .filter(|ran| !ran.program.ends_with(':'))
}

/// With --gtest_brief no line starts a case, so its first assertion does, and its result has the name.
fn unannounced_case<'a>(at: Cursor<'a>) -> Option<&'a str> {
    for line in at.before() {
        match split_result(line.trimmed()) {
            Some(("RUN", _)) => return None,
            Some(_) => break,
            None if line.text().ends_with(": Failure") => return None,
            None => {}
        }
    }
    let (tag, name) = at.after().find_map(|line| split_result(line.trimmed()))?;
    (tag == "FAILED").then_some(name)
}

fn read_assertion(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [file, line, inline] = pattern!(
        r"^(?:unknown file|(.+?)[:(](\d+)\)?): (?:Failure$|FAILURE$",
        r"|error: ((?:Expected equality|Expected: |Value of: ).*))"
    )
    .groups(at.text())?;
    let is_over = |line: &Line| {
        line.follows_blank()
            || starts_with_any(line.trimmed(), &["[ ", "[--", "[==", "****", "program finished"])
            || !file.is_empty() && line.trimmed().starts_with(file)
    };
    let body: Vec<Line> = at.after().take(6).take_while(|line| !is_over(line)).collect();
    let message =
        Some(inline).filter(|text| !text.is_empty()).or(body.first().map(|line| line.trimmed())).unwrap_or("failed");
    if let Some(name) = unannounced_case(at) {
        notes.open_case(failed_test(at, name, "failed"), Ending::Unknown);
    }
    notes.error(found(at, Kind::TestFailure, message).located(file, line, "").quoting(body))
}

fn counts(at: Cursor) -> Option<TestCount> {
    let summary = at.text().strip_prefix("[==========] ").filter(|summary| summary.contains(" ran."))?;
    let (_, started) = number_and_label(summary)?;
    let number_of = |label: &str| {
        let mut rows = at.after().map(Line::trimmed).take_while(|row| row.starts_with("[  "));
        rows.find_map(|row| number_and_label(row.strip_prefix(label)?)).map(|(_, number)| number)
    };
    let total = started.saturating_sub(number_of("[  SKIPPED ]").unwrap_or(0));
    // With --gtest_brief no line counts the failures.
    Some(TestCount { failed: total.saturating_sub(number_of("[  PASSED  ]")?), total })
}

const DIALECT: Dialect = Dialect { read_finding: read_heading, ..Dialect::PLAIN };

fn read_heading(finding: &mut Finding) {
    generic_reason::read_heading(finding, pattern!(r"^Expected equality of these values:?$"));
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
