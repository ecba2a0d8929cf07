//! RSpec.

use crate::extractor::tools::helpers::test_report::{end_run, entry_body, explained_test, leading_message, read_list};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "rspec/failure",
        fit: Fit::Status,
        literals: &["^1) "],
        examples: &[
            gives(
                "Failures:\n\n  1) Cart adds\n     Failure/Error: expect(3).to eq(2)",
                Kind::TestFailure,
                "Cart adds: Failure/Error: expect(3).to eq(2)",
            ),
            says_nothing("Pending: (Failures listed here are expected)\n  1) Cart waits"),
        ],
        read: Reading::With(read_first),
    },
    Rule {
        name: "rspec/load-error",
        fit: Fit::Status,
        literals: &["^An error occurred while loading ", "^An error occurred in a `"],
        examples: &[gives(
            "An error occurred while loading ./spec/cart_spec.rb.\nFailure/Error: require 'till'\n\n\
                LoadError:\n  cannot load such file -- till",
            Kind::TestFailure,
            "./spec/cart_spec.rb: LoadError: cannot load such file -- till",
        )],
        read: Reading::With(read_load_error),
    },
    Rule {
        name: "rspec/count",
        fit: Fit::Status,
        literals: &[" examples, ", " example, "],
        examples: &[fails("2 examples, 1 failure, 1 pending")],
        read: Reading::With(|at, notes| end_run(pattern!(r"^\d+ examples?, \d+ failures?.*").find(at.text())?, notes)),
    },
])
.running(&[RSPEC]);

const RSPEC: Program = Program::on_file(&["bundle", "exec", "rspec"]);

fn read_first(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if at.previous_text().starts_with("Pending: (Failures listed here") {
        return read_list(at, notes, |_, _| None);
    }
    let is_rspec = at.previous_text() == "Failures:"
        && starts_with_any(at.next_text(), &["Failure/Error:", "Got ", "Expected pending"]);
    if is_rspec { read_list(at, notes, |at, name| Some(read_example(at, name))) } else { None }
}

fn read_example(at: Cursor, name: &str) -> Finding {
    let body = entry_body(at).take_while(|line| !line.trimmed().starts_with("Finished in "));
    let mut test = explained_test(at, name, body.clone());
    // The source of the expectation comes first, and what was wrong with it after an empty line.
    let report = body.clone().take_while(|line| !line.trimmed().starts_with("# "));
    let reason: Vec<Line> = report.skip(1).skip_while(|line| !line.follows_blank()).take(2).collect();
    if !reason.is_empty() {
        let message = match reason.as_slice() {
            [expected, got] if got.trimmed().starts_with("got: ") => {
                format!("{}, {}", expected.trimmed(), got.trimmed())
            }
            _ => leading_message(reason.into_iter()),
        };
        test.message = found(at, Kind::TestFailure, &message).message;
    }
    let mut frames = body.filter_map(|line| pattern!(r"^# (\./\S+_spec\.rb):(\d+)").groups(line.trimmed()));
    let Some([file, line]) = frames.next() else { return test };
    test.located(file, line, "").rerun_on(RSPEC, &format!("{file}:{line}")[..])
}

fn read_load_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let what = strip_any(at.text(), &["An error occurred while loading ", "An error occurred in a "])?;
    at.next_text().strip_prefix("Failure/Error:")?;
    notes.failed_case(read_example(at, what.trim_end_matches('.')))
}
