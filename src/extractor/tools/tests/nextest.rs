//! cargo-nextest.

use crate::extractor::tools::helpers::rust_tests::cargo_test;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "nextest/result",
    fit: Fit::Status,
    literals: &[
        "^PASS [", "^FAIL [", "^TRY ", "^SIG", "^TIMEOUT [", "^ABORT [", "^SLOW [", "^LEAK", "^FLAKY", "^Summary [",
        "^Nextest run ID ",
    ],
    examples: &[
        gives("        FAIL [   0.010s] (1/2) shop cart::adds", Kind::TestFailure, "cart::adds: failed"),
        says_nothing("TRY 2 PASS [   0.010s] shop cart::adds"),
    ],
    read: Reading::With(read_result),
}])
.speaking(&DIALECT);

fn read_result(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if at.text().starts_with("PASS [") {
        return notes.close(ScopeKind::Program, Ending::Unknown);
    }
    if at.text().starts_with("Nextest run ID ") {
        return notes.begin(Activity::Command, "nextest");
    }
    let [attempt, status, name] = pattern!(
        r"^(TRY \d+ )?(PASS|FAIL|SIG[A-Z]+|TIMEOUT|ABORT|SLOW|LEAK|Summary) \[ *>? *[\d.]+s\] (?:\( *\d+/\d+\) )?(?:\S+ )?(.*)"
    ).groups(at.text())?;
    if status == "Summary" {
        notes.close(ScopeKind::Program, Ending::Unknown);
        notes.finish(Activity::Command, "nextest");
        // A run that was cancelled counts its tests as `3/9`.
        let has_passed = pattern!(r"\] \d+ tests? run: \d+ passed[^,]*(?:, \d+ skipped)?$").matches(at.text());
        return if has_passed { notes.success() } else { Some(Role::Context) };
    }
    if status == "PASS" && !attempt.is_empty() {
        notes.facts.note_retried_test(name);
    }
    if !starts_with_any(status, &["FAIL", "SIG", "TIMEOUT", "ABORT"]) {
        return notes.close(ScopeKind::Program, Ending::Unknown);
    }
    let test = cargo_test(at, name).of_kind(if status == "TIMEOUT" { Kind::Timeout } else { Kind::TestFailure });
    // A try that is not the last is followed by another; the summary repeats the last.
    let is_final = attempt.is_empty() || at.before().any(|line| line.trimmed().starts_with("Summary ["));
    notes.open(Scope::Program(Problem::test(test)), if is_final { Ending::Failed } else { Ending::Retried })
}

const DIALECT: Dialect = Dialect {
    junit: JunitDialect { is_timeout: |case| case.failure.class == "test timeout", ..JunitDialect::PLAIN },
    ..Dialect::PLAIN
};

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    const PANIC: &str =
        "thread 'cart::adds' (7) panicked at src/cart.rs:9:5:\nassertion failed: ok\nnote: run with `RUST_BACKTRACE=1`";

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
        assert_eq!(recovered_names("TRY 2 PASS [   0.010s] shop cart::adds"), ["cart::adds"]);
    }
}
