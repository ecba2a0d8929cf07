//! cargo test, and Rust's panics.

use crate::extractor::tools::helpers::rust_tests::{TEST, cargo_test};
use crate::extractor::tools::helpers::test_counts::{count_cases, number_and_label, tally};
use crate::model::TestCount;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "cargo-test/result",
        fit: Fit::Status,
        literals: &["^test ", "^---- ", "^failures:"],
        examples: &[
            gives("test cart::adds ... FAILED", Kind::TestFailure, "cart::adds: failed"),
            gives("---- cart::adds stdout ----", Kind::TestFailure, "cart::adds: failed"),
            passes("test result: ok. 1 passed; 0 failed"),
        ],
        read: Reading::With(read_result),
    },
    Rule {
        name: "cargo-test/start",
        fit: Fit::Status,
        literals: &["^running "],
        examples: &[says_nothing("running 3 tests")],
        read: Reading::With(read_start),
    },
    Rule {
        name: "rust/panic",
        fit: Fit::Status,
        literals: &["^thread '"],
        examples: &[
            gives("thread 'main' panicked at src/a.rs:9:5:\nno till", Kind::CommandError, ITS_LINE).at("src/a.rs:9:5"),
            gives(
                "thread 'cart::adds' has overflowed its stack",
                Kind::TestFailure,
                "cart::adds: it overflowed its stack",
            ),
        ],
        read: Reading::With(read_thread),
    },
    Rule {
        name: "cargo/child-failed",
        fit: Fit::Exact,
        literals: &["^process didn't exit successfully"],
        examples: &[gives(
            "error: test failed\nCaused by:\n  process didn't exit successfully: `t` (signal: 11, SIGSEGV)",
            Kind::TestFailure,
            ITS_LINE,
        )],
        read: Reading::With(read_child),
    },
])
.running(&[TEST])
.speaking(&DIALECT);

const NAME: &str = "cargo test";

fn read_start(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (_, noun) = split_digits(at.text().strip_prefix("running ")?)?;
    // nextest indents the output of each test that it shows.
    if !matches!(noun, " test" | " tests") || at.line().is_indented() {
        return None;
    }
    notes.begin(Activity::Command, NAME)
}

fn read_result(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    if let Some(name) = text.strip_prefix("---- ").and_then(|rest| rest.strip_suffix(" stdout ----")) {
        // With --show-output, the tests that passed are listed in the same way.
        let heading = at.before().map(Line::trimmed).find(|text| matches!(*text, "failures:" | "successes:"));
        return notes.open_case(cargo_test(at, name), Ending::of(heading == Some("successes:")));
    }
    if text == "failures:" {
        return notes.close(ScopeKind::Case, Ending::Unknown);
    }
    if let Some(result) = text.strip_prefix("test result: ") {
        notes.finish(Activity::Command, NAME);
        count_cases(counts(text), notes);
        return notes.close(ScopeKind::Command, Ending::of(result.starts_with("ok")));
    }
    let test = text.strip_prefix("test ")?;
    // On one thread, the name is printed before the test runs.
    if let Some(name) = test.strip_suffix(" ...").or(test.split_once(" has been running for ").map(|(name, _)| name)) {
        return notes.begin(Activity::Test, name);
    }
    let (name, result) = test.split_once(" ... ")?;
    notes.finish(Activity::Test, name);
    if !result.starts_with("FAILED") {
        return Some(Role::Context);
    }
    notes.failed_case(cargo_test(at, name.trim_end_matches(" - should panic")))
}

fn read_thread(at: Cursor, notes: &mut Notes) -> Option<Role> {
    // A test that overflows takes the harness with it, so no result is printed.
    if let Some([name]) = pattern!(r"^thread '(.+)' (?:\(\d+\) )?has overflowed its stack").groups(at.text()) {
        return notes.problem(
            Finding { message: "it overflowed its stack".to_owned(), ..cargo_test(at, name) },
            Strength::Telling,
        );
    }
    let [old_message, file, line, column] =
        pattern!(r"^thread '.*' (?:\(\d+\) )?panicked at (?:'(.*)', )?(\S+):(\d+):(\d+):?$").groups(at.text())?;
    let is_over = |line: Line| {
        starts_with_any(line.trimmed(), &["note: ", "stack backtrace", "---- ", "failures:", "program finished"])
    };
    let body = at.after().take(4).take_while(|line| !is_over(*line));
    let message = if old_message.is_empty() { at.next_text() } else { old_message };
    let finding = found(at, Kind::CommandError, message).located(file, line, column).quoting(body);
    if at.text().starts_with("thread 'rustc'") {
        return notes.error(finding.of_kind(Kind::CompilerCrash));
    }
    // cargo shows a build script's output only if the script failed.
    notes.problem(finding, if file.ends_with("build.rs") { Strength::Known } else { Strength::Telling })
}

fn read_child(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let child = at.text().strip_prefix("process didn't exit successfully")?;
    let is_of_tests = at.before().take(3).any(|line| line.trimmed().starts_with("error: test failed"));
    if is_of_tests && child.contains("(signal: ") {
        notes.problem(found(at, Kind::TestFailure, at.text()), Strength::Exception);
    }
    notes.failure()
}

fn counts(text: &str) -> Option<TestCount> {
    let (_, counts) = text.strip_prefix("test result: ")?.split_once(". ")?;
    tally(counts.split(';').filter_map(number_and_label), &["passed", "measured"], &["failed"])
}

const DIALECT: Dialect = Dialect {
    junit: JunitDialect {
        is_filler: |line| line.trim_start().starts_with("note: run with `RUST_BACKTRACE"),
        ..JunitDialect::PLAIN
    },
    ..Dialect::PLAIN
};

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    const PANIC: &str =
        "thread 'cart::adds' (7) panicked at src/cart.rs:9:5:\nassertion failed: ok\nnote: run with `RUST_BACKTRACE=1`";

    #[test]
    fn the_result_and_the_output_are_one_finding() {
        let log = format!(
            "test cart::adds ... FAILED\nfailures:\n---- cart::adds stdout ----\n{PANIC}\nfailures:\n    cart::adds"
        );
        assert_eq!(scan(&log).findings.len(), 1);
        let finding = cause(&log, TestFailure, 4);
        assert_eq!(
            (place(&finding).as_str(), command(&log).unwrap().as_str()),
            ("src/cart.rs:9:5", "cargo test cart::adds")
        );
    }
}
