//! Elixir, with Mix and ExUnit.

use crate::extractor::tools::helpers::test_report::{end_run, entry_body, explained_test, first_title, read_list};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "exunit/failure",
        fit: Fit::Status,
        literals: &["^1) "],
        examples: &[gives(
            "  1) test adds (CartTest)\n     test/cart_test.exs:4\n     Assertion with == failed",
            Kind::TestFailure,
            "test adds (CartTest): Assertion with == failed",
        )
        .at("test/cart_test.exs:4")],
        read: Reading::With(read_first),
    },
    Rule {
        name: "exunit/count",
        fit: Fit::Status,
        literals: &[" tests, ", " test, "],
        examples: &[fails("1 doctest, 2 tests, 1 failure")],
        read: Reading::With(read_count),
    },
    Rule {
        name: "elixir/exception",
        fit: Fit::Exact,
        literals: &["^** ("],
        examples: &[
            gives(
                "** (CompileError) lib/cart.ex:3: undefined function euros/0",
                Kind::CompileError,
                "(CompileError) lib/cart.ex:3: undefined function euros/0",
            )
            .at("lib/cart.ex:3"),
            gives(
                "** (Mix) Can't continue due to errors on dependencies",
                Kind::CommandError,
                "(Mix) Can't continue due to errors on dependencies",
            ),
        ],
        read: Reading::With(read_exception),
    },
])
.running(&[TEST]);

const TEST: Program = Program::on_file(&["mix", "test"]);

fn read_first(at: Cursor, notes: &mut Notes) -> Option<Role> {
    strip_any(first_title(at)?, &["test ", "doctest ", "property "])?;
    read_entry(at, "")?;
    read_list(at, notes, read_entry)
}

fn read_entry(at: Cursor, name: &str) -> Option<Finding> {
    let [file, line] = pattern!(r"^(\S+\.exs):(\d+)$").groups(at.next_text())?;
    let test = explained_test(at, name, entry_body(at).skip(1)).located(file, line, "");
    Some(test.rerun_on(TEST, at.next_text()))
}

fn read_count(at: Cursor, notes: &mut Notes) -> Option<Role> {
    end_run(pattern!(r"^(?:\d+ (?:doctests?|propert\w+), )*\d+ tests?, \d+ failures?").find(at.text())?, notes)
}

fn read_exception(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [message, class] = pattern!(r"^\*\* (\(([\w.]+)\) .*)").groups(at.text())?;
    // An indented one is part of a test's report or of a logged crash.
    if at.line().is_indented() {
        return None;
    }
    let own_lines = std::iter::once(at.line()).chain(at.after().take(3).take_while(|line| line.is_indented()));
    let place = own_lines.clone().find_map(|line| pattern!(r"(\S+\.exs?):(\d+)").groups(line.trimmed()));
    let [file, line] = place.unwrap_or_default();
    let is_in_source = matches!(class, "CompileError" | "SyntaxError" | "TokenMissingError");
    let kind = if is_in_source { Kind::CompileError } else { Kind::CommandError };
    let finding = found(at, kind, message).located(file, line, "").quoting(own_lines);
    notes.problem(finding, Strength::Exception)
}
