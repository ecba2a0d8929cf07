//! CTest.

mod dialect;
mod rerun;
mod side_log;

use crate::extractor::tools::helpers::test_counts::count_programs;
use crate::model::TestCount;
use crate::parser::Channel;
use crate::parser::prelude::*;
use crate::parser::wrappers::helpers::setting::whole_path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "ctest/result",
        fit: Fit::Status,
        literals: &["Test #", "Test  #", "Test   #", "Test    #"],
        examples: &[
            gives("1/2 Test #1: cart ....***Failed    0.01 sec", Kind::TestFailure, "cart: failed"),
            says_nothing(" 2/20 Test  #2: till ....   Passed    0.01 sec"),
        ],
        read: Reading::With(read_result),
    },
    Rule {
        name: "ctest/boundary",
        fit: Fit::Status,
        literals: &["^Start ", "% tests passed"],
        examples: &[says_nothing("    Start 2: till"), passes("100% tests passed, 0 tests failed out of 2")],
        read: Reading::With(read_boundary),
    },
    Rule {
        name: "ctest/project",
        fit: Fit::Status,
        literals: &["^Test project "],
        examples: &[says_nothing("Test project /w/build")],
        read: Reading::With(read_project),
    },
    Rule {
        name: "ctest/summary",
        fit: Fit::Status,
        literals: &["^The following tests FAILED:"],
        examples: &[gives("The following tests FAILED:\n\t  1 - cart (Failed)", Kind::TestFailure, "cart: failed")],
        read: Reading::With(read_summary),
    },
    Rule {
        name: "ctest/summary-entry",
        fit: Fit::Status,
        literals: ENDINGS,
        examples: &[gives("\t  1 - cart (SEGFAULT)", Kind::TestFailure, "cart: SEGFAULT")],
        read: Reading::With(read_summary_entry),
    },
    Rule {
        name: "ctest/closing-line",
        fit: Fit::Status,
        literals: &["^Total Test time ", "^No tests were found!!!"],
        examples: &[says_nothing("Total Test time (real) =   0.01 sec")],
        read: Reading::With(read_closing_line),
    },
    Rule {
        name: "ctest/scaffolding",
        fit: Fit::Status,
        literals: &["^Working Directory: ", "^Test timeout computed"],
        examples: &[says_nothing("Test timeout computed to be: 1500")],
        read: Reading::With(read_scaffolding),
    },
    Rule {
        name: "ctest/failure",
        fit: Fit::Exact,
        literals: &["^Errors while running CTest"],
        examples: &[fails("Errors while running CTest")],
        read: Reading::Literal(Meaning::Failure),
    },
])
// The CMake Tools of Visual Studio Code.
.relaying(&["[ctest] "])
.running(&[rerun::CTEST])
.speaking(&dialect::DIALECT);

const ENDINGS: &[&str] = &[
    "(Failed)", "(Timeout)", "(SEGFAULT)", "(Not Run)", "aborted)", "(Exit code", "(ILLEGAL)", "(SIGA", "(SIGB",
    "(SIGK", "(SIGT", "(SIGP", "(NUMERICAL)", "(OTHER_FAULT)",
];

#[derive(Default)]
struct Ctest {
    folder: Option<String>,
    run: Arc<TestRun>,
    failed_numbers: Vec<u32>,
    /// How many tests the current run has, once a result has shown it.
    total: usize,
    is_running: bool,
    last_run: LastRun,
}

#[derive(Default)]
struct LastRun {
    failed_numbers: Vec<u32>,
    total: usize,
}

const NAME: &str = "ctest";

impl Ctest {
    fn end_run(&mut self) {
        if self.total > 0 {
            let failed_numbers = std::mem::take(&mut self.failed_numbers);
            self.last_run = LastRun { failed_numbers, total: std::mem::take(&mut self.total) };
        }
    }

    /// Whether the current run is of just the tests that failed in the last, and so no other configuration's.
    fn reruns(&self, number: u32, at: Cursor) -> bool {
        let LastRun { failed_numbers, total } = &self.last_run;
        let is_asked_for = || at.before().any(|line| line.text().contains("--rerun-failed"));
        failed_numbers.contains(&number)
            && failed_numbers.len() == self.total
            && (self.total < *total || is_asked_for())
    }
}

/// The 20 of `3/20 Test  #3: …`.
fn total_of(result: &str) -> Option<usize> {
    split_digits(split_digits(result)?.1.strip_prefix('/')?)?.0.parse().ok()
}

/// A digest of the results of one run of tests, in any order. A failed test shares it with those that end later.
#[derive(Debug, Default)]
pub struct TestRun(AtomicU64);

impl TestRun {
    pub fn add(&self, name: &str, has_failed: bool, seconds: &str) {
        use xxhash_rust::xxh3::xxh3_64_with_seed as hash;
        self.0.fetch_add(hash(name.as_bytes(), hash(seconds.as_bytes(), has_failed.into())), Relaxed);
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.0.load(Relaxed) == other.0.load(Relaxed)
    }
}

/// With -V, ctest says how it starts each test.
fn read_scaffolding(at: Cursor, _: &mut Notes) -> Option<Role> {
    let is_tests = matches!(at.line().channel(), Some(Channel::Test(_)));
    let is_folder = is_tests && at.text().starts_with("Working Directory: ");
    (is_folder || at.text().starts_with("Test timeout computed")).then_some(Role::Frame)
}

fn read_project(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let folder = whole_path(at.text().strip_prefix("Test project ")?);
    let ctest = notes.state::<Ctest>();
    let is_same_project = ctest.folder == folder;
    ctest.end_run();
    if !is_same_project {
        ctest.last_run = LastRun::default();
    }
    ctest.folder = folder;
    ctest.run = Arc::default();
    Some(Role::Context)
}

fn ctest_test(at: Cursor, name: &str, status: &str, notes: &mut Notes) -> Finding {
    let kind = if status.contains("Timeout") { Kind::Timeout } else { Kind::TestFailure };
    let Ctest { folder, run, .. } = notes.state::<Ctest>();
    let subject = rerun::Test { pattern: name_pattern(name), has_run: !status.contains("Not Run"), run: run.clone() };
    let folder = folder.clone();
    let ending = status.replace("***", " ");
    let ending = if ending.trim() == "Failed" { "failed" } else { &ending };
    failed_test(at, name, ending).of_kind(kind).rerun_as(subject, folder, notes)
}

/// The number, the name and the status in `1/2 Test #1: cart ....***Failed    0.01 sec`.
fn split_result(text: &str) -> Option<(u32, &str, &str)> {
    let hash = memchr::memchr_iter(b'#', text.as_bytes())
        .find(|hash| text[..*hash].trim_ascii_end().ends_with("Test") && text[..*hash].ends_with(' '))?;
    let (number, rest) = split_digits(&text[hash + 1..])?;
    let rest = rest.strip_prefix(": ")?;
    let dots = crate::support::text::find(rest, " .")?;
    let status = rest[dots + 1..].trim_start_matches('.').trim_ascii_start();
    // A pattern that the output lacks is quoted with its line end, which puts the time on the next line.
    let status = match status.strip_suffix(" sec") {
        Some(timed) => timed.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'),
        None if status.contains("Regex=[") => status,
        None => return None,
    };
    Some((number.parse().ok()?, &rest[..dots], status.trim_ascii_end()))
}

pub fn seconds_at_end(text: &str) -> Option<&str> {
    text.strip_suffix(" sec")?.rsplit(|c: char| !c.is_ascii_digit() && c != '.').next()
}

fn read_result(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (number, name, status) = split_result(at.text())?;
    let has_failed = !status.starts_with("Passed") && !contains_any(status, &["Skipped", "Disabled", "Not Run"]);
    let seconds =
        seconds_at_end(at.text()).or_else(|| at.after().take(3).find_map(|line| seconds_at_end(line.trimmed())));
    notes.state::<Ctest>().run.add(name, has_failed, seconds.unwrap_or_default());
    notes.finish(Activity::Test, name);
    let ctest = notes.state::<Ctest>();
    ctest.total = total_of(at.text()).unwrap_or(ctest.total);
    if status.starts_with("Passed") && ctest.reruns(number, at) {
        notes.facts.note_retried_test(name);
        return notes.result(Scope::Program(Problem::test(failed_test(at, name, ""))), Ending::Retried);
    }
    let output = Scope::Branch(Channel::Test(number), String::new());
    // With --repeat until-pass, only the first try has a counter.
    if status.starts_with("Passed") && at.text().starts_with("Test ") {
        // --repeat until-fail runs a test again that has passed.
        if notes.state::<Ctest>().failed_numbers.contains(&number) {
            notes.facts.note_retried_test(name);
        }
        return notes.result(Scope::Program(Problem::test(failed_test(at, name, ""))), Ending::Retried);
    }
    if status.starts_with("Passed") || contains_any(status, &["Skipped", "Disabled"]) {
        return notes.result(output, Ending::Passed);
    }
    let failed_numbers = &mut notes.state::<Ctest>().failed_numbers;
    if failed_numbers.len() < crate::support::limits::FINDINGS && !failed_numbers.contains(&number) {
        failed_numbers.push(number);
    }
    notes.result(output, Ending::Failed);
    let test = ctest_test(at, name, status.trim_end_matches(':'), notes);
    notes.open(Scope::Program(Problem::test(test)), Ending::Failed)
}

fn read_boundary(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if let Some(rest) = at.text().strip_prefix("Start ") {
        let name = split_digits(rest.trim_ascii_start())?.1.strip_prefix(": ")?;
        notes.close(ScopeKind::Program, Ending::Unknown);
        if !std::mem::replace(&mut notes.state::<Ctest>().is_running, true) {
            notes.begin(Activity::Command, NAME);
        }
        return notes.begin(Activity::Test, name);
    }
    let (percent, rest) = split_digits(at.text())?;
    rest.strip_prefix("% tests passed")?;
    let ctest = notes.state::<Ctest>();
    ctest.is_running = false;
    ctest.end_run();
    notes.finish(Activity::Command, NAME);
    count_programs(counts(at.text()), notes);
    if percent == "100" { notes.success() } else { notes.close(ScopeKind::Program, Ending::Unknown) }
}

fn read_summary(at: Cursor, notes: &mut Notes) -> Option<Role> {
    at.text().strip_prefix("The following tests FAILED:")?;
    notes.close(ScopeKind::Program, Ending::Unknown)
}

fn read_summary_entry(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if !contains_any(at.text(), ENDINGS) {
        return None;
    }
    let [name, status] = pattern!(r"^\d+ - (.+) \(([^()]+)\)(?: +\S+)*$").groups(at.text())?;
    let test = ctest_test(at, name, status, notes);
    notes.failed_case(test)
}

fn counts(summary: &str) -> Option<TestCount> {
    let [failed, total] = pattern!(r"% tests passed(?:, (\d+) tests? failed)? out of (\d+)").groups(summary)?;
    Some(TestCount { failed: failed.parse().unwrap_or(0), total: total.parse().ok()? })
}

fn read_closing_line(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if at.text() == "No tests were found!!!" {
        count_programs(Some(TestCount::default()), notes);
    }
    at.text().starts_with("Total Test time ").then_some(Role::Context)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::{Kind::*, Verdict};

    #[test]
    fn output_on_failure_belongs_to_the_test() {
        let log = "1/2 Test #1: cart ....***Failed    0.01 sec\n\
            cart: /w/t.c:9: main: Assertion `n' failed.\n    Start 2: till\n\
            2/2 Test #2: till ....   Passed    0.01 sec\n\t  1 - cart (Failed)";
        assert_eq!(scan(log).findings.len(), 1);
        let finding = cause(log, TestFailure, 1);
        assert_eq!(place(&finding), "/w/t.c:9");
    }

    #[test]
    fn a_tests_last_words_do_not_take_in_the_next_test() {
        let log = "1/2 Test #1: cart ....***Failed    0.01 sec\n/w/t.c:9: unable to add\n\n    Start 2: till\n\
            2/2 Test #2: till ....   Passed    0.01 sec";
        assert!(cause(log, TestFailure, 1).evidence.iter().all(|line| !line.text.contains("till")));
    }

    #[test]
    fn verbose_output_is_told_apart_by_its_prefix() {
        let log = "1: Test command: a\n2: Test command: b\n1: a.c:1:1: error: provoked\n2: error: no till\n\
            1/2 Test #1: a ....   Passed    0.01 sec\n2/2 Test #2: b ....***Failed    0.01 sec";
        assert_eq!(scan(log).findings.len(), 1);
        assert_eq!(cause(log, TestFailure, 6).message, "b: error: no till");
    }

    #[test]
    fn a_retry_that_passes_is_harmless() {
        let again = "    Start 1: cart\n    Test #1: cart ....   Passed    0.01 sec";
        let log = format!("1/1 Test #1: cart ....***Failed    0.01 sec\n{again}");
        harmless(&log);
        assert_eq!(recovered_names(&log), ["cart"]);
        assert!(recovered_names(&format!("1/1 Test #1: cart ....   Passed    0.01 sec\n{again}")).is_empty());
    }

    #[test]
    fn a_run_of_the_failed_tests_that_passes_mends_the_first() {
        let first = "1/2 Test #1: cart ....***Failed 0.1 sec\n2/2 Test #2: till ....   Passed 0.1 sec\n\
            50% tests passed, 1 tests failed out of 2\nErrors while running CTest";
        let again = "1/1 Test #1: cart ....   Passed 0.1 sec\n100% tests passed, 0 tests failed out of 1";
        let log = format!("{first}\n{again}");
        assert_eq!((scan(&log).verdict, recovered_names(&log)), (Verdict::Passed, vec!["cart".to_owned()]));
        let elsewhere = format!("Test project /w/debug\n{first}\nTest project /w/release\n{again}");
        assert_eq!(scan(&elsewhere).verdict, Verdict::Failed);
        let all_again = format!("{first}\n1/2 Test #1: cart ....   Passed 0.1 sec");
        assert_eq!(scan(&all_again).verdict, Verdict::Failed);
    }

    #[test]
    fn skipped_tests_are_harmless() {
        harmless("1/1 Test #1: Failed_login ....***Skipped   0.01 sec\n\t  1 - Failed_login (Skipped)\n# FAIL:  0");
    }

    #[test]
    fn how_a_test_was_started_is_not_quoted() {
        let log = "    Start 1: till\n1: Test command: /b/till\n1: Working Directory: /b\n1: Test timeout computed to be: 1500\n\
    1: the sum is off\n1/1 Test #1: till ....***Failed    0.01 sec";
        let quoted: Vec<u64> = failed(log).findings[0].evidence.iter().map(|line| line.log_line).collect();
        assert!(quoted.contains(&5) && !quoted.contains(&3) && !quoted.contains(&4), "{quoted:?}");
    }
}
