//! cargo test, nextest and Rust's panics.

use crate::extractor::clue::{Clue, Level, Rule, TestEvent, TestState, Weight, failed_test, found, opened};
use crate::model::{Finding, Kind};
use crate::parser::{Cursor, Line};
use crate::pattern::pattern;
use crate::text::{head, shell_command, starts_with_any};

pub const RULES: &[Rule] = &[
    Rule { literals: &[" ... ", " stdout ----", "failures:"], read: read_libtest },
    Rule { literals: &["s] "], read: read_nextest },
    Rule { literals: &["panicked at "], read: read_panic },
    Rule { literals: &["overflowed its stack", "(signal: "], read: read_crash },
];

fn cargo_test(at: Cursor, name: &str) -> Finding {
    failed_test(at, name, "failed")
        .reproduced_by(shell_command(&["cargo", "test"], &[head(name, 1000)]).filter(|_| !name.contains(' ')))
}

fn read_libtest(at: Cursor) -> Option<Clue> {
    let text = at.text();
    if let Some(name) = text.strip_prefix("---- ").and_then(|rest| rest.strip_suffix(" stdout ----")) {
        // With --show-output, the tests that passed are listed in the same way.
        let passed = at.before().map(Line::trimmed).find(|text| matches!(*text, "failures:" | "successes:"))
            == Some("successes:");
        return opened(Level::Case, if passed { TestState::Harmless } else { TestState::Failed }, cargo_test(at, name));
    }
    if text == "failures:" {
        return Some(Clue::Test(TestEvent::Closed(Level::Case)));
    }
    let (name, result) = text.strip_prefix("test ")?.split_once(" ... ")?;
    let name = name.trim_end_matches(" - should panic");
    Some(if result.starts_with("FAILED") { Clue::Test(TestEvent::Failed(cargo_test(at, name))) } else { Clue::Noise })
}

fn read_nextest(at: Cursor) -> Option<Clue> {
    let [attempt, status, name] =
        pattern!(r"^(TRY \d+ )?([A-Z][A-Za-z]+) \[ *>? *[\d.]+s\] (?:\( *\d+/\d+\) )?(?:\S+ )?(.*)")
            .groups(at.text())?;
    let test =
        Finding { kind: if status == "TIMEOUT" { Kind::Timeout } else { Kind::TestFailure }, ..cargo_test(at, name) };
    let has_failed = starts_with_any(status, &["FAIL", "SIG", "TIMEOUT", "ABORT"]);
    // A try that is not the last is followed by another; the summary repeats the last.
    let is_in_summary = || at.before().any(|line| line.trimmed().starts_with("Summary ["));
    match has_failed {
        true if attempt.is_empty() || is_in_summary() => opened(Level::Program, TestState::Failed, test),
        true => opened(Level::Program, TestState::Harmless, test),
        false => Some(Clue::Test(TestEvent::Closed(Level::Program))),
    }
}

fn read_panic(at: Cursor) -> Option<Clue> {
    let [old_message, file, line, column] =
        pattern!(r"^thread '.*' (?:\(\d+\) )?panicked at (?:'(.*)', )?(\S+):(\d+):(\d+):?$").groups(at.text())?;
    let body = at.after().take(4).take_while(|line| {
        !starts_with_any(line.trimmed(), &["note: ", "stack backtrace", "---- ", "failures:", "program finished"])
    });
    let message = if old_message.is_empty() { at.next_text() } else { old_message };
    let finding = found(at, Kind::CommandError, message).located(file, line, column).quoting(body);
    Some(match () {
        () if at.text().starts_with("thread 'rustc'") => Clue::Cause(Finding { kind: Kind::CompilerCrash, ..finding }),
        // cargo shows a build script's output only if the script failed.
        () if file.ends_with("build.rs") => Clue::Cause(finding),
        () => Clue::Lead(finding, Weight::Machine),
    })
}

/// A test that crashes takes the harness with it, so no result is printed.
fn read_crash(at: Cursor) -> Option<Clue> {
    let text = at.text();
    if let Some([name]) = pattern!(r"^thread '(.+)' (?:\(\d+\) )?has overflowed its stack").groups(text) {
        return Some(Clue::Lead(cargo_test(at, name), Weight::Machine));
    }
    let is_of_tests = at.before().take(3).any(|line| line.trimmed().starts_with("error: test failed"));
    (is_of_tests && text.contains("(signal: "))
        .then(|| Clue::Lead(found(at, Kind::TestFailure, text), Weight::Exception))
}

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
            (place(&finding).as_str(), finding.reproduce.unwrap().as_str()),
            ("src/cart.rs:9:5", "cargo test cart::adds")
        );
    }

    #[test]
    fn nextest() {
        let finding = cause(&format!("        FAIL [   0.010s] (1/2) shop cart::adds\n{PANIC}"), TestFailure, 1);
        assert_eq!(finding.message, "cart::adds: assertion failed: ok");
    }

    #[test]
    fn a_retry_that_passes_is_harmless() {
        harmless(&format!(
            "TRY 1 FAIL [   0.010s] shop cart::adds\n{PANIC}\nTRY 2 PASS [   0.010s] shop cart::adds\n\
                test error::fails ... ok"
        ));
    }
}
