//! Boost.Test.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "boost-test/check",
    fit: Fit::Status,
    literals: &["error: in \""],
    examples: &[gives(
        "t.cpp(5): error: in \"cart/adds\": check n == 1 has failed",
        Kind::TestFailure,
        "cart/adds: check n == 1 has failed",
    )
    .at("t.cpp:5")],
    read: Reading::With(read_check),
}]);

fn read_check(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [file, line, name, message] =
        pattern!(r#"^(.+?)[:(](\d+)\)?: (?:fatal )?error: in "(.+?)": (.*)"#).groups(at.text())?;
    notes.failed_case(failed_test(at, name, message).located(file, line, ""))
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn a_check_is_no_compiler_error() {
        let finding = cause("t.cpp(5): error: in \"cart/adds\": check n == 1 has failed", TestFailure, 1);
        assert_eq!(test_names(&finding), ["cart/adds"]);
    }
}
