//! Erlang's compiler and Common Test.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "erlc/error",
        fit: Fit::Exact,
        literals: &[".erl:"],
        examples: &[gives(
            "src/cart.erl:9:5: function euros/0 undefined",
            Kind::CompileError,
            "function euros/0 undefined",
        )
        .at("src/cart.erl:9:5")],
        read: Reading::With(read_error),
    },
    Rule {
        name: "common-test/failure",
        fit: Fit::Status,
        literals: &[" failed on line "],
        examples: &[gives(
            "cart_SUITE:adds failed on line 12\nReason: {badmatch,3}",
            Kind::TestFailure,
            "cart_SUITE:adds: {badmatch,3}",
        )
        .at("cart_SUITE.erl:12")],
        read: Reading::With(read_test),
    },
]);

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [file, line, column, message] = pattern!(r"^(\S+\.erl):(\d+)(?::(\d+))?: (.*)").groups(at.text())?;
    if message.starts_with("Warning: ") {
        return Some(Role::Warning);
    }
    // Dialyzer prints its remarks in the same way.
    notes.problem(found(at, Kind::CompileError, message).located(file, line, column).unsure(), Strength::Specific)
}

fn read_test(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [name, module, line] = pattern!(r"^((\w+):\w+) failed on line (\d+)$").groups(at.text())?;
    let reason = at.next_text().strip_prefix("Reason: ")?;
    notes.failed_case(
        failed_test(at, name, reason).located(&format!("{module}.erl"), line, "").quoting(at.after().take(1)),
    )
}
