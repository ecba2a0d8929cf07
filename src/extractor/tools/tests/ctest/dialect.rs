//! The files in which ctest's tests are declared, and its JUnit XML.

use crate::input::{Outcome, TestCase};
use crate::parser::prelude::*;
use crate::parser::{BuildFiles, DeclaredTest};
use crate::support::text::file_name;

pub const DIALECT: Dialect = Dialect {
    declared_tests,
    junit: JunitDialect {
        could_not_start,
        is_timeout: |case| case.failure.message == "Timeout",
        is_ending,
        escape: Some("[NON-XML-CHAR-0x1B]"),
        ..JunitDialect::PLAIN
    },
    ..Dialect::PLAIN
};

/// ctest lists a test that it could not start as skipped, though it fails the run.
fn could_not_start(case: &TestCase) -> bool {
    const REASONS: &[&str] = &[
        "Unable to find executable", "Required Files Missing", "Fixture dependency failed", "Missing Configuration",
        "Failed to ", "Insufficient resources",
    ];
    case.outcome == Outcome::NotRun && starts_with_any(&case.failure.message, REASONS)
}

fn is_ending(message: &str) -> bool {
    pattern!(r"(?i)^(?:segfault|illegal|numerical|interrupt|other_fault|(?:subprocess|child) \w+)$").matches(message)
}

fn declared_tests(build: &dyn BuildFiles) -> Vec<DeclaredTest> {
    if build.text("CMakeCache.txt").is_none() {
        return Vec::new();
    }
    // gtest_discover_tests and catch_discover_tests write files of their own.
    let lists_tests = |name: &str| name == "CTestTestfile.cmake" || name.contains("_tests");
    let files = build.paths().iter().filter(|file| file.ends_with(".cmake") && lists_tests(file_name(file)));
    let mut tests = Vec::new();
    for text in files.filter_map(|file| build.text(file)) {
        for arguments in text.lines().filter_map(|line| line.trim().strip_prefix("add_test(")?.strip_suffix(')')) {
            let mut words = cmake_arguments(arguments).into_iter();
            tests.extend(words.next().map(|name| DeclaredTest { name, words: words.collect() }));
        }
    }
    tests
}

/// Bare, in quotes, or in brackets as `[=[name]=]`.
fn cmake_arguments(mut text: &str) -> Vec<String> {
    let mut words = Vec::new();
    loop {
        text = text.trim_start();
        let level = text.strip_prefix('[').and_then(|rest| rest.split_once('[')).map(|(level, _)| level);
        let (start, end) = match level.filter(|level| level.bytes().all(|byte| byte == b'=')) {
            Some(level) => (level.len() + 2, format!("]{level}]")),
            None if text.starts_with('"') => (1, "\"".to_owned()),
            None if text.is_empty() => return words,
            None => (0, " ".to_owned()),
        };
        let (word, rest) = text[start..].split_once(&end).unwrap_or((&text[start..], ""));
        words.push(word.to_owned());
        text = rest;
    }
}
