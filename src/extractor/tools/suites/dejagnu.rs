//! DejaGnu, which runs the tests of GCC, GDB and the binutils.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "dejagnu/results",
    fit: Fit::Status,
    literals: &["^Running ", "^| Running "],
    examples: &[
        gives(
            "Running gcc:gcc.dg/dg.exp ...\nFAIL: gcc.dg/a.c (test for errors, line 7)",
            Kind::TestFailure,
            "gcc.dg/a.c: FAIL (test for errors, line 7)",
        )
        .at("gcc.dg/a.c:7"),
        says_nothing("Running /w/dg.exp ...\nXFAIL: gcc.dg/a.c execution test"),
    ],
    read: Reading::With(read_script),
}]);

const FAILURES: &[&str] = &["FAIL: ", "XPASS: ", "KPASS: ", "UNRESOLVED: "];
const OTHERS: &[&str] = &["PASS: ", "XFAIL: ", "KFAIL: ", "UNSUPPORTED: ", "UNTESTED: "];

struct Results;

/// A report may set the results off with a bar.
fn text_of(line: Line<'_>) -> &str {
    line.trimmed().trim_start_matches("| ")
}

/// A summary of several tools puts the tool's name before the script.
fn read_script(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let script = text_of(at.line()).strip_prefix("Running ")?.strip_suffix(" ...")?;
    if script.contains(' ') || !script.ends_with(".exp") && !script.starts_with("glibc:") {
        return None;
    }
    notes.follow::<Results>(follow);
    Some(Role::Context)
}

fn follow(at: Cursor, notes: &mut Notes) -> Follow {
    let text = text_of(at.line());
    if text.ends_with(" Summary ===") {
        return Follow::Stop;
    }
    if starts_with_any(text, OTHERS) {
        // A test of a compiler expects the errors above its result.
        notes.progress();
        return Follow::Claim(Role::Context);
    }
    read_failure(at, notes).map_or(Follow::Pass, Follow::Claim)
}

/// The test's file and what was checked in it. The binutils' tests have only a name.
fn split(entry: &str) -> (&str, &str) {
    match entry.split_once(' ') {
        Some((file, check)) if file.contains('/') => (file.trim_end_matches(':'), check.trim()),
        _ => (entry, ""),
    }
}

fn read_failure(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (name, check) = split(strip_any(text_of(at.line()), FAILURES)?);
    let (result, _) = text_of(at.line()).split_once(':')?;
    let line = pattern!(r", line (\d+)\)").groups(check).map_or("", |[line]| line);
    let file = if name.contains('/') && name.contains('.') && !name.contains(' ') { name } else { "" };
    let is_same_test = |line: &Line| strip_any(text_of(*line), FAILURES).is_some_and(|entry| split(entry).0 == name);
    let excess_errors = at.after().take(if at.next_text() == "Excess errors:" { 6 } else { 0 });
    let test = failed_test(at, name, format!("{result} {check}").trim_end())
        .located(file, line, "")
        .quoting(at.after().filter(is_same_test).take(5))
        .quoting(excess_errors.take_while(|line| !line.follows_blank()));
    notes.failed_case(test)
}
