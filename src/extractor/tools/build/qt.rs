//! qmake and Qt Test.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "qmake/error",
        fit: Fit::Exact,
        literals: &["^Project ERROR: "],
        examples: &[gives(
            "Project ERROR: Unknown module(s) in QT: svg",
            Kind::ConfigureError,
            "Unknown module(s) in QT: svg",
        )],
        read: Reading::With(read_error),
    },
    Rule {
        name: "qt-test/failure",
        fit: Fit::Status,
        literals: &["^FAIL! "],
        examples: &[gives(
            "FAIL!  : Cart::adds() Compared values are not the same",
            Kind::TestFailure,
            "Cart::adds(): Compared values are not the same",
        )],
        read: Reading::With(read_test),
    },
]);

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let message = at.text().strip_prefix("Project ERROR: ")?;
    notes.problem(found(at, Kind::ConfigureError, message), Strength::Fatal)
}

fn read_test(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [name, message] = pattern!(r"^FAIL! +: (\S+\(.*?\)) (.*)").groups(at.text())?;
    notes.failed_case(failed_test(at, name, message))
}
