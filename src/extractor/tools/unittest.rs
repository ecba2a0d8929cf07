//! Python's unittest.

use crate::parser::prelude::*;

pub static TOOL: Tool = Tool::new(&[
    Rule {
        name: "unittest/section",
        fit: Fit::Status,
        literals: &["^FAIL: ", "^ERROR: "],
        examples: &["==========\nFAIL: test_adds (t.Cart)"],
        read: Read::With(read_section),
    },
    Rule {
        name: "unittest/count",
        fit: Fit::Status,
        literals: &["^Ran "],
        examples: &["Ran 2 tests in 0.001s"],
        read: Read::With(read_count),
    },
    Rule {
        name: "unittest/failure",
        fit: Fit::Exact,
        literals: &["^FAILED (failures=", "^FAILED (errors="],
        examples: &["FAILED (failures=1)"],
        read: Read::Literal(Meaning::Failure),
    },
]);

fn read_section(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let name = strip_any(at.text(), &["FAIL: ", "ERROR: "])?;
    // Automake underlines the same words, and has no space in a name.
    if !at.previous_text().starts_with("==========") || !name.contains(' ') {
        return None;
    }
    notes.open_case(failed_test(at, name, "failed"), Ending::Failed)
}

fn read_count(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (_, rest) = split_digits(at.text().strip_prefix("Ran ")?)?;
    strip_any(rest, &[" tests in ", " test in "])?;
    notes.close(ScopeKind::Case, Ending::Unknown)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn unittest_gives_its_exception() {
        let log = "==========\nFAIL: test_adds (t.Cart)\n----------\n\
            Traceback (most recent call last):\n  File \"t.py\", line 9, in test_adds\n    check()\n\
            AssertionError: 2 != 1";
        assert_eq!(cause(log, TestFailure, 7).message, "test_adds (t.Cart): AssertionError: 2 != 1");
    }
}
