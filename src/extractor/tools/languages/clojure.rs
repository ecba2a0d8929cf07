//! clojure.test.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "clojure-test/failure",
    fit: Fit::Status,
    literals: &["^FAIL in (", "^ERROR in ("],
    examples: &[gives(
        "FAIL in (adds) (cart_test.clj:7)\nexpected: (= 2 (total))\n  actual: (not (= 2 3))",
        Kind::TestFailure,
        "adds: actual: (not (= 2 3))",
    )
    .at("cart_test.clj:7")],
    read: Reading::With(read_failure),
}]);

fn read_failure(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [name, file, line] = pattern!(r"^(?:FAIL|ERROR) in \((.+?)\) \((\S+?):(\d+)").groups(at.text())?;
    let actual = at.after().take(6).map(Line::trimmed).find(|text| text.starts_with("actual: "));
    let test = failed_test(at, name, actual.unwrap_or("failed")).located(file, line, "").quoting(at.after().take(3));
    notes.failed_case(test)
}
