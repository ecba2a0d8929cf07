//! LLVM's lit.

mod dialect;
mod filecheck;
mod rerun;

use crate::extractor::tools::helpers::gtest_case::rerun_case;
use crate::extractor::tools::helpers::test_counts::{count_programs, label_and_number, tally};
use crate::model::TestCount;
use crate::model::{Location, Test};
use crate::parser::prelude::*;
use crate::parser::wrappers::helpers::setting::{rerun, whole_path};
use crate::rerun::Invocation;
use crate::support::text::{find, flattened};

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool {
    relays: &["# | "],
    programs: &[rerun::LIT],
    dialect: &dialect::DIALECT,
    rules: &[
        Rule {
            name: "lit/test",
            fit: Fit::Status,
            literals: &["^********************", "** TEST '"],
            examples: &[
                gives(
                    "******************** TEST 'S :: a.ll' FAILED ********************",
                    Kind::TestFailure,
                    "S :: a.ll: failed",
                ),
                says_nothing("********************"),
            ],
            read: Reading::With(read_banner),
        },
        Rule {
            name: "lit/pass",
            fit: Fit::Status,
            literals: &["^PASS: ", "^XFAIL: ", "^UNSUPPORTED: "],
            examples: &[says_nothing("PASS: S :: a.ll (1 of 2)")],
            read: Reading::InRuns(read_pass),
        },
        Rule {
            name: "lit/result",
            fit: Fit::Status,
            literals: &[" :: "],
            examples: &[
                gives("FAIL: S :: a.ll (1 of 2)", Kind::TestFailure, "S :: a.ll: failed"),
                gives("Failed Tests (1):\n  S :: a.ll", Kind::TestFailure, "S :: a.ll: failed"),
            ],
            read: Reading::With(read_result),
        },
        Rule {
            name: "lit/run-line",
            fit: Fit::Status,
            literals: RUN_LINES,
            examples: &[says_nothing("# RUN: at line 2\nopt a.ll"), says_nothing("+ : 'RUN: at line 1'")],
            read: Reading::With(read_run_line),
        },
        Rule {
            name: "lit/reason",
            fit: Fit::Status,
            literals: &["^Timeout: Reached", "^Test has no ", "^Executable '", "^shard JSON"],
            examples: &[
                gives("Timeout: Reached timeout of 60 seconds", Kind::Timeout, "Reached timeout of 60 seconds"),
                gives("Test has no 'RUN:' line", Kind::TestFailure, ITS_LINE),
            ],
            read: Reading::With(read_reason),
        },
        Rule {
            name: "lit/exit-code",
            fit: Fit::Status,
            literals: &[
                "^# error: ",
                "^error: command failed with exit status",
                "^error: command reached",
                "^Exit Code:",
            ],
            examples: &[says_nothing("# error: command failed with exit status: 1")],
            read: Reading::With(read_exit_code),
        },
        Rule {
            name: "lit/scaffolding",
            fit: Fit::Status,
            literals: &[
                "^# executed command", "^# .---", "^# `---", "^# note: command had", "^Script:", "^Script(shard):",
                "^Command Output (", "^Exception during script", "^--",
            ],
            examples: &[says_nothing("# executed command: not frob --error")],
            read: Reading::With(read_scaffolding),
        },
        Rule {
            name: "lit/start",
            fit: Fit::Status,
            literals: &["^-- Testing: "],
            examples: &[says_nothing("-- Testing: 2 tests, 2 workers --")],
            read: Reading::With(read_start),
        },
        Rule {
            name: "lit/summary",
            fit: Fit::Status,
            literals: &["^Testing Time:", "^Total Discovered Tests"],
            examples: &[fails("Testing Time: 0.1s\n  Failed: 1")],
            read: Reading::With(read_summary),
        },
        Rule {
            name: "lit/error",
            fit: Fit::Exact,
            literals: &["lit: ", "lit.py: ", "^error: did not discover"],
            examples: &[
                gives(
                    "llvm-lit: /w/lit.cfg.py:9: fatal: Could not find 'opt'",
                    Kind::CommandError,
                    "lit: Could not find 'opt'",
                ),
                gives(
                    "error: did not discover any tests for provided path(s)",
                    Kind::CommandError,
                    "lit: did not discover any tests for provided path(s)",
                ),
            ],
            read: Reading::With(read_own_error),
        },
    ],
};

const SCAFFOLDING: &[&str] = &[
    "# executed command", "# .---", "# `---", "# note: command had", "Script:", "Script(shard):", "Command Output (",
    "Exception during script",
];
const DISCOVERED: &str = "Total Discovered Tests";
const RUN_LINES: &[&str] = &["RUN: at line", "# COMPILED WITH", "# EXECUTED AS"];

/// Most lines of a run, which are spared the search for inner literals.
fn read_pass(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if !is_pass(at.line().bytes()) {
        return None;
    }
    notes.run = Some(is_pass);
    if shows_output(at) {
        return read_result(at, notes);
    }
    notes.close(ScopeKind::Program, Ending::Unknown)
}

fn is_pass(line: &[u8]) -> bool {
    let name = line.strip_prefix(b"PASS: ").or(line.strip_prefix(b"XFAIL: ")).or(line.strip_prefix(b"UNSUPPORTED: "));
    let has_suite = |name: &[u8]| memchr::memchr(b':', name).is_some_and(|colon| name[colon..].starts_with(b":: "));
    // A runner inside a test may print its own results in the same form, but names a case where lit counts.
    let has_counter = matches!(line, [.., b'0'..=b'9', b')']) && !name.is_some_and(|name| name.starts_with(b"LLDB ("));
    (has_counter || line.ends_with(b" attempts)")) && name.is_some_and(has_suite)
}

/// With -a, tests that pass show their output too.
#[inline]
fn shows_output(at: Cursor) -> bool {
    starts_with_any(at.next_text(), &["Exit Code:", "Script:"])
}

/// How a test ended, for each result that fails the run.
fn ending(code: &str) -> Option<&'static str> {
    Some(match code {
        "FAIL" | "Failed" | "Failing" => "failed",
        "XPASS" | "Unexpectedly Passed" | "Unexpected Passing" => UNEXPECTED_PASS,
        "UNRESOLVED" | "Unresolved" => "unresolved",
        "TIMEOUT" | "Timed Out" => "timed out",
        "NOEXE" | "Executable Missing" => "its executable was not built",
        _ => return None,
    })
}

const UNEXPECTED_PASS: &str = "passed, but is marked XFAIL";

/// The name without its suite.
fn path_of(name: &str) -> &str {
    name.split_once(" :: ").map_or(name, |(_, path)| path)
}

/// lit selects by the names that it prints, except those of unit tests, which it runs in shards.
fn subject(name: &str, file: Option<&str>) -> rerun::Test {
    let path = Some(path_of(name)).filter(|path| !path.contains("./")).map(name_pattern);
    rerun::Test { path, file: file.and_then(whole_path) }
}

fn lit_test(at: Cursor, name: &str, ending: &str, notes: &mut Notes) -> Box<Problem> {
    let kind = if ending == "timed out" { Kind::Timeout } else { Kind::TestFailure };
    let mut test =
        Problem::test(failed_test(at, name, ending).of_kind(kind).rerun_as(subject(name, None), None, notes));
    test.alias = unit_test_case(&test.finding.tests[0]);
    if ending == UNEXPECTED_PASS {
        test.is_complete = true;
        test.finding.hints.push("if the test is meant to pass now, remove its XFAIL line".to_owned());
    }
    test
}

/// `Cart.Adds`, as gtest spells it, for `Unit :: dir/./Program/Cart/Adds`.
fn unit_test_case(test: &Test) -> Option<String> {
    if dialect::is_shard(&test.name) {
        return None;
    }
    let (_, path) = test.name.split_once(" :: ")?.1.split_once("./")?;
    Some(path.split_once('/').map_or(path, |(_, case)| case).replacen('/', ".", 1))
}

/// `CODE: suite :: path (1 of 2)`.
fn split_result(text: &str) -> Option<(&str, &str)> {
    let colon = memchr::memchr(b':', text.as_bytes())?;
    // A progress bar's dots may come first.
    let code = &text[text[..colon].trim_end_matches(|c: char| c.is_ascii_uppercase()).len()..colon];
    let rest = text[colon..].strip_prefix(": ")?;
    let bracket = memchr::memrchr(b'(', rest.as_bytes())?;
    let name = rest[..bracket].strip_suffix(' ')?;
    let has_counter = split_digits(&rest[bracket + 1..])?.1.starts_with(" of ");
    (!code.is_empty() && has_counter && find(name, " :: ").is_some()).then_some((code, name))
}

fn banner_name(text: &str) -> Option<&str> {
    if !text.ends_with('*') && !text.starts_with('*') {
        return None;
    }
    Some(text.split_once("** TEST '")?.1.rsplit_once("' FAILED")?.0)
}

fn read_banner(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let Some(name) = banner_name(at.text()) else {
        // A clang crash report has the same rule of stars.
        let ends_test = at.text() == "********************" && !at.previous_text().ends_with("diagnostic msg:");
        return if ends_test { notes.close(ScopeKind::Program, Ending::Unknown) } else { None };
    };
    let result =
        split_result(at.previous_text()).filter(|(_, other)| *other == name).and_then(|(code, _)| ending(code));
    let body = at.after().take_while(|line| banner_name(line.trimmed()).is_none());
    let implied = match body.clone().take(2).map(Line::trimmed).collect::<Vec<_>>()[..] {
        [_, second] if second.starts_with("Timeout: Reached") => "timed out",
        ["Exit Code: 0", ..] => UNEXPECTED_PASS,
        _ => "failed",
    };
    let mut test = lit_test(at, name, result.unwrap_or(implied), notes);
    let mut previous = "";
    for word in body.flat_map(|line| line.text().split([' ', '"', '\'', ':']).take(500)) {
        let finding = &mut test.finding;
        if let Some(case) = word.strip_prefix("--gtest_filter=") {
            finding.tests.insert(0, Test::named(flattened(head(case, 1000))));
            *finding = rerun_case(
                std::mem::take(finding),
                case,
                whole_path(previous).map(|path| Invocation::new(&path)),
                notes,
            );
            break;
        }
        if word.starts_with('/') && word.strip_suffix(path_of(name)).is_some_and(|folder| folder.ends_with('/')) {
            finding.location = Some(Location::new(head(word, 2000), "", ""));
            finding.rerun = rerun(subject(name, Some(word)), None, notes);
            break;
        }
        previous = word;
    }
    notes.open(Scope::Program(test), Ending::Failed)
}

fn read_result(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let Some((code, name)) = split_result(at.text()) else { return read_summary_entry(at, notes) };
    if code == "FLAKYPASS" {
        notes.facts.note_retried_test(name);
    }
    match ending(code) {
        Some(ending) if banner_name(at.next_text()).is_none() => {
            let test = lit_test(at, name, ending, notes);
            notes.result(Scope::Case(test), Ending::Failed)
        }
        None if shows_output(at) => {
            notes.open(Scope::Program(Problem::test(failed_test(at, name, ""))), Ending::Passed)
        }
        _ => notes.close(ScopeKind::Program, Ending::Unknown),
    }
}

fn read_summary_entry(at: Cursor, notes: &mut Notes) -> Option<Role> {
    find(at.text(), " :: ")?;
    // An entry above that no rule has claimed has the same heading, so that is not lit's.
    if at.before().next().is_some_and(|above| above.role() == Role::Output && above.text().contains(" :: ")) {
        return None;
    }
    let heading = at.before().find(|line| !line.text().contains(" :: "))?.trimmed();
    let (label, _) = heading.strip_suffix("):")?.split_once(" Tests (")?;
    if label == "Passed With Retry" {
        notes.facts.note_retried_test(at.text());
    }
    match ending(label) {
        Some(ending) => {
            let test = lit_test(at, at.text(), ending, notes);
            notes.result(Scope::Case(test), Ending::Failed)
        }
        None => Some(Role::Context),
    }
}

/// An external shell traces its commands to stderr, below what all of them wrote to stdout.
#[derive(Default)]
struct StreamsApart(bool);

fn read_run_line(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if !contains_any(at.text(), RUN_LINES) {
        return None;
    }
    // Up to lit 17 the script is listed whole first, which tells nothing of where it stopped.
    if at.text().starts_with(": 'RUN") {
        return Some(Role::Context);
    }
    let is_bare = starts_with_any(at.text(), &["# ", "$ ", "+ "]);
    let lines = std::iter::once(at.line()).chain(at.after().take(usize::from(is_bare)));
    let above = if notes.state::<StreamsApart>().0 { Ending::Unknown } else { Ending::Passed };
    notes.open(Scope::TestCommand(lines.flat_map(Line::evidence).collect()), above)
}

fn read_reason(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    if let Some(message) = text.strip_prefix("Timeout: ").filter(|message| message.starts_with("Reached")) {
        return notes.problem(found(at, Kind::Timeout, message), Strength::Specific);
    }
    strip_any(text, &["Test has no ", "Executable '", "shard JSON"])?;
    notes.problem(found(at, Kind::TestFailure, text), Strength::Specific)
}

fn read_scaffolding(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if at.text().starts_with("Command Output (") {
        // Each block ends with a ruler.
        notes.state::<StreamsApart>().0 = at.text().contains("(stderr)") && at.previous_text() == "--";
    }
    let is_ruler = at.text() == "--"
        && (starts_with_any(at.previous_text(), SCAFFOLDING)
            || starts_with_any(at.next_text(), &["Exit Code:", "Command Output (", "********************"]));
    (is_ruler || starts_with_any(at.text(), SCAFFOLDING)).then_some(Role::Frame)
}

/// Only an unusual code, such as a signal's, tells anything.
fn read_exit_code(at: Cursor, _: &mut Notes) -> Option<Role> {
    strip_any(
        at.text(),
        &["# error: ", "error: command failed with exit status", "error: command reached", "Exit Code:"],
    )?;
    let is_usual = at.text().ends_with(": 1") || at.text().ends_with(": 2");
    Some(if is_usual { Role::Frame } else { Role::Context })
}

fn read_start(at: Cursor, notes: &mut Notes) -> Option<Role> {
    at.text().strip_prefix("-- Testing: ")?;
    notes.progress();
    notes.begin(Activity::Command, "lit")
}

/// The rows below the time, which are no cause.
struct Counts;

fn follow_counts(at: Cursor, _: &mut Notes) -> Follow {
    let is_count = pattern!(r"^[A-Z][A-Za-z ]+: +\d+(?: \([\d.]+%\))?$").matches(at.text());
    if is_count { Follow::Claim(Role::Context) } else { Follow::Stop }
}

fn read_summary(at: Cursor, notes: &mut Notes) -> Option<Role> {
    // With --quiet there is no time.
    strip_any(at.text(), &["Testing Time:", DISCOVERED])?;
    notes.finish(Activity::Command, "lit");
    count_programs(counts(at), notes);
    notes.follow::<Counts>(follow_counts);
    let mut labels = at.after().take(10).filter_map(|line| line.trimmed().split_once(':'));
    let has_failures =
        labels.any(|(label, _)| ending(label.trim()).is_some() || label.starts_with("Unexpected Failures"));
    notes.close(ScopeKind::Command, Ending::of(!has_failures))
}

fn read_own_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let message = match at.text().strip_prefix("error: ") {
        Some(message) if message.starts_with("did not discover") => message,
        _ => pattern!(r"^\S*lit(?:\.py)?: .*:\d+: (?:fatal|error): ").after(at.text())?,
    };
    notes.problem(found(at, Kind::CommandError, &format!("lit: {message}")), Strength::Fatal)
}

fn counts(at: Cursor) -> Option<TestCount> {
    // Before LLVM 10 the list of failed tests came between.
    let rows = std::iter::once(at.line()).chain(at.after()).map(label_and_number);
    let rows = rows.skip_while(Option::is_none).map_while(|row| row);
    let count = tally(
        rows.clone(),
        &["Passed", "Passed With Retry", "Expectedly Failed", "Expected Passes", "Expected Failures"],
        &[
            "Failed", "Timed Out", "Unresolved", "Unexpectedly Passed", "Unexpected Failures", "Unexpected Passes",
            "Unresolved Tests", "Individual Timeouts", "Executable Missing",
        ],
    )?;
    // With --quiet, and in some excerpts, only the failures have rows.
    let has_only_failures =
        rows.clone().filter(|(label, _)| *label != DISCOVERED).all(|(label, _)| ending(label).is_some());
    let discovered = rows.clone().find(|(label, _)| *label == DISCOVERED).filter(|_| has_only_failures);
    Some(TestCount { total: discovered.map_or(count.total, |(_, total)| total.max(count.total)), ..count })
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    const BANNER: &str = "******************** TEST 'S :: a/b.ll' FAILED ********************";
    const CHECK: &str = "/w/a/b.ll:4:8: error: X86-NEXT: expected string not found in input\n\
        X86-NEXT: add\n       ^\n<stdin>:1:1: note: scanning from here\nsub\n^";

    #[test]
    fn shows_the_last_run_line_the_check_and_what_it_saw() {
        let log = format!(
            "{BANNER}\n+ : 'RUN: at line 1'\n+ not cc a.c\na.c:1:1: error: meant\n+ : 'RUN: at line 2'\n\
                + opt /w/a/b.ll\n{CHECK}"
        );
        let finding = cause(&log, TestFailure, 7);
        let quoted: Vec<&str> = finding.key_lines().map(|line| line.text.as_str()).collect();
        assert!(
            ["+ : 'RUN: at line 2'", "X86-NEXT: add", "sub"].iter().all(|text| quoted.contains(text)),
            "{quoted:?}"
        );
        assert!(!quoted.contains(&"a.c:1:1: error: meant"));
        assert_eq!(place(&finding), "/w/a/b.ll:4:8");
    }

    #[test]
    fn a_crash_outranks_the_empty_input_that_it_leaves() {
        let log = format!("{BANNER}\nLLVM ERROR: Cannot select: t1\nFileCheck error: '<stdin>' is empty.");
        assert_eq!(cause(&log, TestFailure, 1).message, "S :: a/b.ll: LLVM ERROR: Cannot select: t1");
    }

    #[test]
    fn a_shard_is_named_by_its_case() {
        let log = "******************** TEST 'U :: ./T/3/8' FAILED ********************\nScript:\n--\n\
            /b/T --gtest_filter=Cart.Adds\n--\n/w/T.cpp:9: Failure\nValue of: ok\n********************\n\
            Failed Tests (1):\n  U :: ./T/Cart/Adds";
        let report = scan(log);
        assert_eq!((report.findings.len(), test_names(&report.findings[0])[0]), (1, "Cart.Adds"));
    }

    #[test]
    fn other_results() {
        cause("TIMEOUT: S :: a.ll (1 of 2)", Timeout, 1);
        cause("llvm-lit: /w/lit.cfg.py:9: fatal: Could not find 'opt'", CommandError, 1);
        assert!(cause("XPASS: S :: a.ll (1 of 2)", TestFailure, 1).message.contains("XFAIL"));
    }

    #[test]
    fn a_pass_on_a_retry_leaves_a_trace() {
        assert_eq!(recovered_names("FLAKYPASS: S :: a.ll (1 of 1, 2 of 3 attempts)"), ["S :: a.ll"]);
    }

    #[test]
    fn expected_failures_are_harmless() {
        harmless(&format!(
            "XFAIL: S :: a.ll (1 of 2)\nExit Code: 1\n{CHECK}\n********************\n\
                FLAKYPASS: S :: error.ll (2 of 2)\nExpectedly Failed Tests (1):\n  S :: a.ll"
        ));
    }

    #[test]
    fn the_total_is_what_was_discovered_where_no_row_counts_the_passes() {
        for time in ["", "Testing Time: 2.10s\n\n"] {
            let log = format!("FAIL: S :: a.ll (1 of 80)\n{time}Total Discovered Tests: 80\n  Failed: 1 (1.25%)");
            assert_eq!(failed(&log).test_count.map(|count| (count.failed, count.total)), Some((1, 80)));
        }
    }

    #[test]
    fn lits_own_code_is_not_the_place() {
        let log = format!(
            "{BANNER}\nTraceback (most recent call last):\n  File \"/w/utils/lit/lit/worker.py\", line 7, in run\n    go()\nOSError: bad name"
        );
        let finding = &failed(&log).findings[0];
        assert_eq!((finding.reason(), &finding.location), ("OSError: bad name", &None));
    }

    #[test]
    fn a_reason_that_differs_only_in_the_tests_own_file_is_one_cause() {
        let cause_of = |file: &str| {
            let log = format!("{}\nerror: cannot open '/w/{file}' for reading", BANNER.replace("a/b.ll", file));
            crate::model::cause_id(&failed(&log).findings[0])
        };
        assert_eq!(cause_of("a/adds.ll"), cause_of("b/weighs.ll"));
    }

    #[test]
    fn scaffolding_is_not_quoted() {
        let log = format!(
            "{BANNER}\nExit Code: 1\nCommand Output (stdout):\n--\n# executed command: opt\n# .---command stderr---\n\
    # | opt: error: no pass\n# `---\n# error: command failed with exit status: 1\n--\n********************"
        );
        let finding = &failed(&log).findings[0];
        let quoted: Vec<u64> = finding.evidence.iter().map(|line| line.log_line).collect();
        assert_eq!(quoted, [1, 7]);
    }

    #[test]
    fn what_an_external_shell_wrote_to_stdout_stays_with_the_last_command() {
        let log = format!(
            "{BANNER}\nCommand Output (stdout):\n--\nwanted 2\nsum is 3\n--\nCommand Output (stderr):\n--\nRUN: at line 1: diff a b"
        );
        assert!(failed(&log).findings[0].evidence.iter().any(|line| line.text == "sum is 3"));
    }
}
