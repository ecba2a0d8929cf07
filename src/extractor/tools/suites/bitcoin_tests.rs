//! The runner of Bitcoin Core's functional tests, which its many forks share.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "bitcoin-tests/failure",
    fit: Fit::Status,
    literals: &[" failed, Duration"],
    examples: &[gives("3/9 - wallet_basic.py failed, Duration: 12 s", Kind::TestFailure, "wallet_basic.py: failed")],
    read: Reading::With(read_result),
}]);

fn read_result(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [name] = pattern!(r"^\d+/\d+ - (.+) failed, Duration").groups(at.text())?;
    notes.failed_case(failed_test(at, name, "failed"))
}
