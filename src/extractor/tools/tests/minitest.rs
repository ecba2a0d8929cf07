//! Ruby's minitest, also as Rails runs it.

use crate::extractor::tools::helpers::test_report::{end_run, entry_body, explained_test, first_title, read_list};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "minitest/listed",
        fit: Fit::Status,
        literals: &["^1) "],
        examples: &[gives(
            "  1) Failure:\nCartTest#test_adds [test/cart_test.rb:3]:\nExpected: 2",
            Kind::TestFailure,
            "CartTest#test_adds: Expected: 2",
        )
        .at("test/cart_test.rb:3")],
        read: Reading::With(read_first),
    },
    Rule {
        name: "minitest/failure",
        fit: Fit::Status,
        literals: &["^Failure:", "^Error:"],
        examples: &[gives(
            "Error:\nCartTest#test_adds:\nNameError: no till\n    test/cart_test.rb:3:in `test_adds'",
            Kind::TestFailure,
            "CartTest#test_adds: NameError: no till",
        )
        .at("test/cart_test.rb:3")],
        read: Reading::With(|at, notes| notes.failed_case(read_entry(at, at.text())?)),
    },
    Rule {
        name: "minitest/count",
        fit: Fit::Status,
        literals: &[" assertions, "],
        examples: &[fails("1 runs, 1 assertions, 1 failures, 0 errors, 0 skips")],
        read: Reading::With(|at, notes| {
            end_run(pattern!(r"^\d+ (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors").find(at.text())?, notes)
        }),
    },
])
.running(&[RAILS_TEST]);

const RAILS_TEST: Program = Program::on_file(&["bin/rails", "test"]);

fn read_first(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if matches!(first_title(at)?, "Failure:" | "Error:" | "Skipped:") { read_list(at, notes, read_entry) } else { None }
}

fn read_entry(at: Cursor, title: &str) -> Option<Finding> {
    if !matches!(title, "Failure:" | "Error:") {
        return None;
    }
    let heading = at.after().next()?;
    let [name, file, line] =
        pattern!(r"^([A-Z].*?#test_.*?|test_.+\([\w:]+\))(?: \[(.+):(\d+)\])?:?$").groups(heading.trimmed())?;
    let body = entry_body(at).skip(1).take_while(|line| !matches!(line.trimmed(), "Failure:" | "Error:"));
    let frame =
        || body.clone().find_map(|line| pattern!(r"^(\S*(?:_test|_spec|/test_\w+)\.rb):(\d+)").groups(line.trimmed()));
    let [file, line] = if file.is_empty() { frame().unwrap_or_default() } else { [file, line] };
    let mut test = explained_test(at, name, body.clone()).located(file, line, "").quoting([heading]);
    test.log_line = heading.number();
    // Rails prints the command.
    let rerun = body.take(30).find_map(|line| pattern!(r"^(?:bin/)?rails test (\S+)$").groups(line.trimmed()));
    Some(test.rerun_on(RAILS_TEST, rerun.map(|[place]| place)))
}
