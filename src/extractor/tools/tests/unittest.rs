//! Python's unittest.

use crate::extractor::tools::helpers::own_runner::NeedsOwnRunner;
use crate::extractor::tools::helpers::traceback::{Raised, exception_at};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "unittest/section",
        fit: Fit::Status,
        literals: &["^FAIL: ", "^ERROR: "],
        examples: &[gives("==========\nFAIL: test_adds (t.Cart)", Kind::TestFailure, "test_adds (t.Cart): failed")],
        read: Reading::With(read_section),
    },
    Rule {
        name: "unittest/count",
        fit: Fit::Status,
        literals: &["^Ran "],
        examples: &[says_nothing("Ran 2 tests in 0.001s")],
        read: Reading::With(read_count),
    },
    Rule {
        name: "unittest/failure",
        fit: Fit::Exact,
        literals: &["^FAILED (failures=", "^FAILED (errors="],
        examples: &[fails("FAILED (failures=1)")],
        read: Reading::Literal(Meaning::Failure),
    },
])
.running(&[UNITTEST]);

const UNITTEST: Program = Program::new(&["python", "-m", "unittest"], Value::Passing(is_test_method));

fn read_section(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let name = strip_any(at.text(), &["FAIL: ", "ERROR: "])?;
    // Automake underlines the same words, and has no space in a name.
    if !at.previous_text().starts_with("==========") || !name.contains(' ') {
        return None;
    }
    let selector = dotted_name(name).filter(|_| !notes.state::<NeedsOwnRunner>().0);
    let mut test = failed_test(at, name, "failed").rerun_on(UNITTEST, selector.as_deref());
    let mut section = at.downwards().take_while(|below| !starts_with_any(below.text(), &["==========", "Ran "]));
    if let Some(Raised::Here(exception)) = section.find_map(exception_at) {
        test.message = exception.message;
        test.location = exception.location;
        test.evidence.extend(exception.evidence);
    }
    notes.open_case(test, Ending::Failed)
}

/// From `test_adds (t.Cart)` or, since Python 3.11, `test_adds (t.Cart.test_adds)`.
fn dotted_name(name: &str) -> Option<String> {
    let [method, path] = pattern!(r"^(test\w*) \(([\w.]+)\)").groups(head(name, 1000))?;
    if starts_with_any(path, &["__main__.", "unittest."]) {
        return None;
    }
    let class = path.strip_suffix(&format!(".{method}")).unwrap_or(path);
    Some(format!("{class}.{method}"))
}

/// unittest imports every module on the way, which runs a script that is no test.
fn is_test_method(name: &str) -> bool {
    let Some([module]) = pattern!(r"^([\w.]+)\.\w+\.test\w*$").groups(name) else { return false };
    module.to_lowercase().contains("test") && !module.contains("__main__")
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
        assert_eq!(cause(log, TestFailure, 2).message, "test_adds (t.Cart): AssertionError: 2 != 1");
    }
}
