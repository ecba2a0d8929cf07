//! doctest, the C++ test framework.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "doctest/check",
    fit: Fit::Status,
    literals: &["ERROR: CHECK", "ERROR: REQUIRE", "ERROR: test case"],
    examples: &[gives(
        "TEST CASE:  adds\nt.cpp:5: ERROR: CHECK( n ) is NOT correct!",
        Kind::TestFailure,
        "adds: CHECK( n ) is NOT correct!",
    )
    .at("t.cpp:5")],
    read: Reading::With(read_doctest),
}]);

fn read_doctest(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [file, line, message] =
        pattern!(r"^(.+?)[:(](\d+)\)?: (?:FATAL )?ERROR: ((?:CHECK|REQUIRE|test case).*)").groups(at.text())?;
    let name = at.before().find_map(|line| line.trimmed().strip_prefix("TEST CASE:"))?;
    let values = at.after().take(1).filter(|line| line.trimmed().starts_with("values:"));
    notes.failed_case(failed_test(at, name, message).located(file, line, "").quoting(values))
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn the_case_is_named_above_the_check() {
        let finding = cause("TEST CASE:  adds\n\nt.cpp:5: ERROR: CHECK( n ) is NOT correct!", TestFailure, 3);
        assert_eq!(test_names(&finding), ["adds"]);
    }
}
