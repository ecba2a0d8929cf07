//! lldb's `dotest.py`, which runs each of its API tests under lit.

use crate::extractor::tools::helpers::own_runner::NeedsOwnRunner;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "lldb/case",
    fit: Fit::Status,
    literals: &[
        ": LLDB (", "^lldb version ", "^Skipping the following test cat", "^Config=", "^clang revision ",
        "^llvm revision ",
    ],
    examples: &[says_nothing("XFAIL: LLDB (/b/bin/clang-x86_64) :: test_error (TestTill.TestTill)")],
    read: Reading::With(read_case),
}]);

/// A failed case is named again above its traceback.
fn read_case(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let is_result = pattern!(r"^[A-Z]+(?: ERROR)?: LLDB \(.*\) :: ").matches(at.text());
    if is_result {
        notes.state::<NeedsOwnRunner>().0 = true;
        return Some(if at.text().starts_with(['F', 'C']) { Role::Context } else { Role::Frame });
    }
    let is_preamble =
        pattern!(r"^(?:lldb version \d|Skipping the following test cat|Config=\w+-\S+$|(?:clang|llvm) revision \w+$)");
    is_preamble.matches(at.text()).then_some(Role::Frame)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;

    const CASES: &str = "PASS: LLDB (/b/clang-x86_64) :: test_opens (TestTill.TestTill.test_opens2)\n\
        UNSUPPORTED: LLDB (/b/clang-x86_64) :: test_dsym (TestTill.TestTill) (not in any category)\n\
        FAIL: LLDB (/b/clang-x86_64) :: test_adds (TestTill.TestTill)\n====================\n\
        FAIL: test_adds (TestTill.TestTill)\n----------\nTraceback (most recent call last):\n  \
        File \"/w/lldb/test/API/till/TestTill.py\", line 12, in test_adds\n    self.expect(\"p sum\")\n  \
        File \"/w/lldb/packages/Python/lldbsuite/test/lldbtest.py\", line 900, in expect\n    self.fail(log)\n\
        AssertionError: Ran command: p sum";

    #[test]
    fn a_case_and_its_lit_test_are_one_failure_at_the_tests_own_line() {
        let report = failed(&format!(
            "******************** TEST 'lldb-api :: till/TestTill.py' FAILED ********************\n{CASES}"
        ));
        let [finding] = &report.findings[..] else { panic!("{report:#?}") };
        assert_eq!(finding.message, "lldb-api :: till/TestTill.py: AssertionError: Ran command: p sum");
        assert_eq!(place(finding), "/w/lldb/test/API/till/TestTill.py:12");
    }

    #[test]
    fn unittest_alone_cannot_run_a_case() {
        assert_eq!(command(CASES), None);
    }
}
