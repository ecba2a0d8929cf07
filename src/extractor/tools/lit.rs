//! LLVM's lit and FileCheck.

use crate::extractor::clue::{
    Clue, Level, Rule, TestEvent, TestState, Weight, failed_test, found, name_pattern, opened,
};
use crate::extractor::place::place_at_end;
use crate::model::{Finding, Kind, Test};
use crate::parser::{Cursor, Line, Signal};
use crate::pattern::pattern;
use crate::text::{contains_any, flattened, head, shell_command, split_digits, starts_with_any};

pub const RULES: &[Rule] = &[
    Rule { literals: &["********************"], read: read_banner },
    Rule { literals: &[" :: "], read: read_result },
    Rule { literals: &["RUN: at line", "# COMPILED WITH", "# EXECUTED AS"], read: read_run_line },
    Rule {
        literals: &["FileCheck", "in input", "previous match", "undefined variable", "no check strings", "no match"],
        read: read_filecheck,
    },
    Rule {
        literals: &[
            "# error: ", "error: command ", "# executed command", "Exit Code:", "Reached timeout", "Test has no ",
            "' is missing", "shard JSON",
        ],
        read: read_status,
    },
    Rule {
        literals: &["Testing Time:", "-- Testing: ", "lit: ", "lit.py: ", "did not discover any tests"],
        read: read_run,
    },
];

/// How a test ended, for each result that fails the run.
fn ending(code: &str) -> Option<&'static str> {
    Some(match code {
        "FAIL" | "Failed" | "Failing" => "failed",
        "XPASS" | "Unexpectedly Passed" | "Unexpected Passing" => "passed, but is marked XFAIL",
        "UNRESOLVED" | "Unresolved" => "unresolved",
        "TIMEOUT" | "Timed Out" => "timed out",
        "NOEXE" | "Executable Missing" => "its executable was not built",
        _ => return None,
    })
}

fn lit_test(at: Cursor, name: &str, ending: &str) -> Finding {
    let path = name.split_once(" :: ").map_or(name, |(_, path)| path);
    let kind = if ending == "timed out" { Kind::Timeout } else { Kind::TestFailure };
    // The suite's folder is not in the log's name for it, but lit can select by that name.
    let reproduce = shell_command(&["llvm-lit", "-v", "--filter"], &[&name_pattern(path), "."]);
    Finding { kind, ..failed_test(at, name, ending) }.reproduced_by(reproduce)
}

/// `CODE: suite :: path (1 of 2)`.
fn split_result(text: &str) -> Option<(&str, &str)> {
    let (code, rest) = text.split_once(": ")?;
    let code = code
        .rsplit([' ', '.'])
        .next()
        .filter(|code| !code.is_empty() && code.bytes().all(|byte| byte.is_ascii_uppercase()))?;
    let (name, counter) = rest.rsplit_once(" (")?;
    (name.contains(" :: ") && split_digits(counter)?.1.starts_with(" of ")).then_some((code, name))
}

fn banner_name(text: &str) -> Option<&str> {
    Some(text.split_once("** TEST '")?.1.rsplit_once("' FAILED")?.0)
}

fn read_banner(at: Cursor) -> Option<Clue> {
    let Some(name) = banner_name(at.text()) else {
        // A clang crash report has the same rule of stars.
        let ends_test = at.text() == "********************" && !at.previous_text().ends_with("diagnostic msg:");
        return ends_test.then_some(Clue::Test(TestEvent::Closed(Level::Program)));
    };
    let result =
        split_result(at.previous_text()).filter(|(_, other)| *other == name).and_then(|(code, _)| ending(code));
    let body = at.after().take_while(|line| banner_name(line.trimmed()).is_none());
    let implied = match body.clone().take(2).map(Line::trimmed).collect::<Vec<_>>()[..] {
        [_, second] if second.starts_with("Timeout: Reached") => "timed out",
        ["Exit Code: 0", ..] => "passed, but is marked XFAIL",
        _ => "failed",
    };
    let mut test = lit_test(at, name, result.unwrap_or(implied));
    let mut words = body.flat_map(|line| line.text.split([' ', '"', '\'', ':']).take(500));
    let path = name.split_once(" :: ").map_or(name, |(_, path)| path);
    let mut previous = "";
    for word in words.by_ref() {
        if let Some(case) = word.strip_prefix("--gtest_filter=") {
            test.tests.insert(0, Test { name: flattened(head(case, 1000)) });
            test.reproduce = super::gtest::filtered_run(previous, case);
            break;
        }
        if word.starts_with('/') && word.strip_suffix(path).is_some_and(|folder| folder.ends_with('/')) {
            test = test.located(word, "", "").reproduced_by(shell_command(&["llvm-lit", "-v"], &[word]));
            break;
        }
        previous = word;
    }
    opened(Level::Program, TestState::Failed, test)
}

fn read_result(at: Cursor) -> Option<Clue> {
    let Some((code, name)) = split_result(at.text()) else { return read_summary_entry(at) };
    match ending(code) {
        _ if banner_name(at.next_text()).is_some() => Some(Clue::Test(TestEvent::Closed(Level::Program))),
        Some(ending) => Some(Clue::Test(TestEvent::Failed(lit_test(at, name, ending)))),
        // With -a, tests that pass show their output too.
        None if starts_with_any(at.next_text(), &["Exit Code:", "Script:"]) => {
            opened(Level::Program, TestState::Harmless, failed_test(at, name, ""))
        }
        None => Some(Clue::Test(TestEvent::Closed(Level::Program))),
    }
}

fn read_summary_entry(at: Cursor) -> Option<Clue> {
    let heading = at.before().find(|line| !line.text.contains(" :: "))?.trimmed();
    let (label, _) = heading.strip_suffix("):")?.split_once(" Tests (")?;
    Some(ending(label).map_or(Clue::Noise, |ending| Clue::Test(TestEvent::Failed(lit_test(at, at.text(), ending)))))
}

fn read_run_line(at: Cursor) -> Option<Clue> {
    // Up to lit 17 the script is listed whole first, which tells nothing of where it stopped.
    if at.text().starts_with(": 'RUN") {
        return Some(Clue::Noise);
    }
    let is_bare = starts_with_any(at.text(), &["# ", "$ ", "+ "]);
    let lines = std::iter::once(at.line()).chain(at.after().take(usize::from(is_bare)));
    Some(Clue::Test(TestEvent::Command(lines.flat_map(Line::evidence).collect())))
}

fn read_filecheck(at: Cursor) -> Option<Clue> {
    let text = at.text();
    if let Some(message) = text.strip_prefix("FileCheck error: ") {
        // The tool before the pipe printed nothing, and its own error is the better one.
        return Some(Clue::Lead(found(at, Kind::TestFailure, &format!("FileCheck: {message}")), Weight::Mention));
    }
    let (origin, message) = text.split_once("error: ")?;
    if !contains_any(
        message,
        &[
            "string not found in input", "string found in input", "previous match", "undefined variable: ",
            "no check strings",
        ],
    ) {
        return message
            .starts_with("no match ")
            .then_some(Clue::Noise)
            .filter(|_| origin.contains('~') || origin.contains('X'));
    }
    let notes =
        at.after().take(14).take_while(|line| !line.text.contains("Input file:") && !line.text.contains("error: "));
    let seen = ["possible intended match", "found here", "match was here", "scanning from here"]
        .iter()
        .find_map(|note| notes.clone().position(|line| line.text.contains(note)));
    let finding = found(at, Kind::TestFailure, message)
        .quoting(at.after().take(usize::from(!origin.is_empty())))
        .quoting(seen.into_iter().flat_map(|index| notes.clone().skip(index).take(2)));
    Some(Clue::Cause(Finding { location: place_at_end(origin), ..finding }))
}

fn read_status(at: Cursor) -> Option<Clue> {
    let text = at.text();
    if starts_with_any(text, &["Test has no ", "Executable '", "shard JSON", "Timeout: Reached"]) {
        return Some(Clue::Lead(found(at, Kind::TestFailure, text.trim_start_matches("Timeout: ")), Weight::Specific));
    }
    starts_with_any(
        text,
        &[
            "# error: ", "error: command failed with exit status", "error: command reached", "# executed command",
            "Exit Code:",
        ],
    )
    .then_some(Clue::Noise)
}

fn read_run(at: Cursor) -> Option<Clue> {
    let text = at.text();
    if text.starts_with("-- Testing: ") {
        return Some(Clue::Signal(Signal::MovedOn));
    }
    if text.starts_with("Testing Time:") {
        let fails = |line: &Line| {
            line.trimmed()
                .split_once(':')
                .is_some_and(|(label, _)| ending(label.trim()).is_some() || label.starts_with("Unexpected Failures"))
        };
        return Some(Clue::Signal(if at.after().take(10).any(fails) { Signal::Failed } else { Signal::Succeeded }));
    }
    let message = pattern!(r"^\S*lit(?:\.py)?: .*:\d+: (?:fatal|error): ")
        .after(text)
        .or(text.strip_prefix("error: ").filter(|rest| rest.starts_with("did not discover")))?;
    Some(Clue::Fatal(found(at, Kind::CommandError, &format!("lit: {message}"))))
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
        let quoted: Vec<&str> = finding.evidence.iter().map(|line| line.text.as_str()).collect();
        assert!(
            ["+ : 'RUN: at line 2'", "X86-NEXT: add", "sub"].iter().all(|text| quoted.contains(text)),
            "{quoted:?}"
        );
        assert!(!quoted.contains(&"a.c:1:1: error: meant"));
        assert_eq!(
            (place(&finding).as_str(), finding.reproduce.unwrap().as_str()),
            ("/w/a/b.ll:4:8", "llvm-lit -v /w/a/b.ll")
        );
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
        assert_eq!(report.findings[0].reproduce.as_deref(), Some("/b/T --gtest_filter=Cart.Adds"));
    }

    #[test]
    fn other_results() {
        cause("TIMEOUT: S :: a.ll (1 of 2)", Timeout, 1);
        cause("llvm-lit: /w/lit.cfg.py:9: fatal: Could not find 'opt'", CommandError, 1);
        assert!(cause("XPASS: S :: a.ll (1 of 2)", TestFailure, 1).message.contains("XFAIL"));
    }

    #[test]
    fn expected_failures_are_harmless() {
        harmless(&format!(
            "XFAIL: S :: a.ll (1 of 2)\nExit Code: 1\n{CHECK}\n********************\n\
                FLAKYPASS: S :: error.ll (2 of 2)\nExpectedly Failed Tests (1):\n  S :: a.ll"
        ));
    }
}
