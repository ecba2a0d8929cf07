//! CTest, and the test drivers of Meson, Automake, Bazel and Bitcoin Core.

use crate::extractor::clue::{Clue, Level, Rule, TestEvent, TestState, failed_test, name_pattern, opened};
use crate::model::{Finding, Kind};
use crate::parser::{Channel, Cursor, Signal};
use crate::pattern::pattern;
use crate::text::shell_command;

pub const RULES: &[Rule] = &[
    Rule { literals: &["Test #", "Test  #", "Test   #", "Test    #"], read: read_result },
    Rule { literals: &["Start ", "% tests passed"], read: read_boundary },
    Rule {
        literals: &[
            "(Failed)", "(Timeout)", "(SEGFAULT)", "(Not Run)", "aborted)", "(Exit code", "(ILLEGAL)", "(SIG",
            "(NUMERICAL)", "(OTHER_FAULT)",
        ],
        read: read_summary_entry,
    },
    Rule { literals: &["FAIL", "TIMEOUT"], read: read_other_driver },
];

fn ctest_test(at: Cursor, name: &str, status: &str) -> Finding {
    let kind = if status.contains("Timeout") { Kind::Timeout } else { Kind::TestFailure };
    let reproduce = shell_command(&["ctest", "--output-on-failure", "-R"], &[&format!("^{}$", name_pattern(name))]);
    let ending = status.replace("***", " ");
    Finding { kind, ..failed_test(at, name, if ending.trim() == "Failed" { "failed" } else { &ending }) }
        .reproduced_by(reproduce)
}

fn read_result(at: Cursor) -> Option<Clue> {
    let [number, name, status] = pattern!(r"Test +#(\d+): (.+?) \.+ *(.+?) +[\d.]+ sec").groups(at.text())?;
    let channel = Channel::CtestTest(number.parse().ok()?);
    // With --repeat until-pass, only the first try has a counter.
    if status.starts_with("Passed") && at.text().starts_with("Test ") {
        return Some(Clue::Test(TestEvent::Recovered(name.to_owned())));
    }
    if status.starts_with("Passed") || status.contains("Skipped") || status.contains("Disabled") {
        return Some(Clue::Test(TestEvent::ProgramEnded(channel, None)));
    }
    Some(Clue::Test(TestEvent::ProgramEnded(channel, Some(ctest_test(at, name, status.trim_end_matches(':'))))))
}

fn read_boundary(at: Cursor) -> Option<Clue> {
    if at.text().starts_with("100% tests passed") {
        return Some(Clue::Signal(Signal::Succeeded));
    }
    pattern!(r"^Start +\d+: |^\d+% tests passed")
        .matches(at.text())
        .then_some(Clue::Test(TestEvent::Closed(Level::Program)))
}

fn read_summary_entry(at: Cursor) -> Option<Clue> {
    let [name, status] = pattern!(r"^\d+ - (.+) \(([^()]+)\)(?: +\S+)*$").groups(at.text())?;
    Some(Clue::Test(TestEvent::Failed(ctest_test(at, name, status))))
}

fn read_other_driver(at: Cursor) -> Option<Clue> {
    let meson_or_bazel = pattern!(
        r"^(?:\d+/\d+ (.+?) +(FAIL|TIMEOUT) +[\d.]+s|(FAIL|TIMEOUT): (//\S+) .*\((?:see |Summary)",
        r"|(//\S+) +(FAILED|TIMEOUT) in )"
    );
    if let Some([meson, meson_status, status, label, summary, summary_status]) = meson_or_bazel.groups(at.text()) {
        let timed_out = [meson_status, status, summary_status].contains(&"TIMEOUT");
        let name = [meson, label, summary].concat();
        let reproduce = shell_command(
            if meson.is_empty() { &["bazel", "test"] } else { &["meson", "test"] },
            &[name.rsplit(" / ").next()?],
        );
        let test = failed_test(at, &name, if timed_out { "timed out" } else { "failed" }).reproduced_by(reproduce);
        return Some(Clue::Test(TestEvent::Failed(Finding {
            kind: if timed_out { Kind::Timeout } else { Kind::TestFailure },
            ..test
        })));
    }
    if let Some([name]) = pattern!(r"^\d+/\d+ - (.+) failed, Duration").groups(at.text()) {
        return Some(Clue::Test(TestEvent::Failed(failed_test(at, name, "failed"))));
    }
    let [name] = pattern!(r"^FAIL: (\S+)$").groups(at.text())?;
    // Automake's summary shows the test's log under an underlined heading.
    if at.next_text().starts_with("====") {
        return opened(Level::Case, TestState::Failed, failed_test(at, name, "failed"));
    }
    name.contains(char::is_alphabetic).then(|| Clue::Test(TestEvent::Failed(failed_test(at, name, "failed"))))
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn output_on_failure_belongs_to_the_test() {
        let log = "1/2 Test #1: cart ....***Failed    0.01 sec\n\
            cart: /w/t.c:9: main: Assertion `n' failed.\n    Start 2: till\n\
            2/2 Test #2: till ....   Passed    0.01 sec\n\t  1 - cart (Failed)";
        assert_eq!(scan(log).findings.len(), 1);
        let finding = cause(log, TestFailure, 1);
        assert_eq!(
            (place(&finding).as_str(), finding.reproduce.unwrap().as_str()),
            ("/w/t.c:9", "ctest --output-on-failure -R '^cart$'")
        );
    }

    #[test]
    fn verbose_output_is_told_apart_by_its_prefix() {
        let log = "1: Test command: a\n2: Test command: b\n1: a.c:1:1: error: provoked\n2: error: no till\n\
            1/2 Test #1: a ....   Passed    0.01 sec\n2/2 Test #2: b ....***Failed    0.01 sec";
        assert_eq!(scan(log).findings.len(), 1);
        assert_eq!(cause(log, TestFailure, 6).message, "b: error: no till");
    }

    #[test]
    fn other_drivers() {
        assert_eq!(
            test_names(&cause("2/9 shop:unit / cart   FAIL   0.02s   exit status 1", TestFailure, 1)),
            ["shop:unit / cart"]
        );
        cause("//shop:cart_test    TIMEOUT in 300.0s", Timeout, 1);
    }

    #[test]
    fn a_retry_that_passes_is_harmless() {
        harmless(
            "1/1 Test #1: cart ....***Failed    0.01 sec\n    Start 1: cart\n    Test #1: cart ....   Passed    \
                0.01 sec",
        );
    }

    #[test]
    fn skipped_tests_are_harmless() {
        harmless("1/1 Test #1: Failed_login ....***Skipped   0.01 sec\n\t  1 - Failed_login (Skipped)\n# FAIL:  0");
    }
}
