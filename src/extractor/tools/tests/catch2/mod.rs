//! Catch2.

mod rerun;

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "catch2/check",
        fit: Fit::Status,
        literals: &[": FAILED:"],
        examples: &[gives(
            "t.cpp:5: FAILED:\n  REQUIRE( n == 1 )",
            Kind::TestFailure,
            "a Catch2 case: REQUIRE( n == 1 )",
        )
        .at("t.cpp:5")],
        read: Reading::With(read_catch2),
    },
    Rule {
        name: "catch2/success",
        fit: Fit::Exact,
        literals: &["^All tests passed"],
        examples: &[passes("All tests passed (1 assertion in 1 test case)")],
        read: Reading::Literal(Meaning::Success),
    },
])
.running(&[rerun::PROGRAM]);

/// Catch2 wraps at 80 columns, so a name this long may be only the start of one.
const WRAPPED_NAME_BYTES: usize = 60;

fn is_rule(line: Line) -> bool {
    line.trimmed().starts_with("-----") || line.trimmed().starts_with("=====")
}

fn read_catch2(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [file, line] = pattern!(r"^(.+?)[:(](\d+)\)?: FAILED:$").groups(at.text())?;
    // The name is the first line between two rules.
    let name = at
        .before()
        .skip_while(|line| !is_rule(*line))
        .skip(1)
        .take_while(|line| !is_rule(*line))
        .last()
        .map(Line::trimmed);
    let body = at.after().take(5).take_while(|line| !line.follows_blank() && !is_rule(*line));
    let test = failed_test(at, name.unwrap_or("a Catch2 case"), at.next_text()).located(file, line, "").quoting(body);
    let case = name.filter(|name| name.len() < WRAPPED_NAME_BYTES).map(str::to_owned);
    let test = test.rerun_as(rerun::Case(case), None, notes);
    notes.failed_case(test)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn catch2_names_the_case_above_the_check() {
        let log = "----------\nCart adds\n  when empty\n----------\nt.cpp:3\n..........\n\n\
            t.cpp:5: FAILED:\n  REQUIRE( n == 1 )\nwith expansion:\n  2 == 1";
        let finding = cause(log, TestFailure, 8);
        assert_eq!((finding.message.as_str(), place(&finding).as_str()), ("Cart adds: REQUIRE( n == 1 )", "t.cpp:5"));
    }

    #[test]
    fn an_allowed_failure_is_harmless() {
        harmless(
            "t.cpp:5: FAILED - but was ok:\n  CHECK_NOFAIL( n == 1 )\nAll tests passed (1 assertion in 1 test case)",
        );
    }
}
