//! Coverage gates, which fail a run after all its tests have passed.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "coverage/gate",
    fit: Fit::Exact,
    literals: &[
        "^FAIL Required test coverage", "Coverage failure: ", "does not meet ", "failed minimum ",
        "is below the expected minimum coverage",
    ],
    examples: &[
        gives("FAIL Required test coverage of 80% not reached. Total coverage: 61.00%", Kind::TestFailure, ITS_LINE),
        gives("Coverage failure: total of 61 is less than fail-under=80", Kind::TestFailure, ITS_LINE),
        gives("ERROR: Coverage for lines (61%) does not meet global threshold (80%)", Kind::TestFailure, ITS_LINE),
        gives("(ERROR) Failed minimum line coverage (got 61.0%, minimum 80.0%)", Kind::TestFailure, ITS_LINE),
        gives("Line coverage (61.00%) is below the expected minimum coverage (80.00%).", Kind::TestFailure, ITS_LINE),
    ],
    read: Reading::With(read_gate),
}]);

/// In the words of pytest-cov, coverage.py, Istanbul, gcovr and SimpleCov.
fn read_gate(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let gate = starting_with!(
        r"FAIL Required test coverage of \S+ not reached",
        r"(?:ERROR: )?Coverage failure: total of",
        r"ERROR: Coverage for \w+ \(.*\) does not meet",
        r"(?:\(ERROR\) )?[Ff]ailed minimum \w+ coverage",
        r"\w+ coverage \(.*\) is below the expected minimum coverage"
    );
    if !gate.matches(at.text()) {
        return None;
    }
    // pytest-cov says it above its table too.
    if at.text().starts_with("ERROR: Coverage failure")
        && at.after().any(|line| line.trimmed().starts_with("FAIL Required"))
    {
        return Some(Role::Context);
    }
    notes.problem(found(at, Kind::TestFailure, at.text()), Strength::Fatal)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Verdict;

    #[test]
    fn a_gate_fails_a_run_whose_tests_passed() {
        let log = "ERROR: Coverage failure: total of 61 is less than fail-under=80\nTOTAL 9 3 61%\n\
            FAIL Required test coverage of 80% not reached. Total coverage: 61.00%\n=== 4 passed in 0.2s ===";
        let report = scan(log);
        assert_eq!((report.verdict, lines_of(&report)), (Verdict::Failed, vec![3]));
        harmless("Required test coverage of 80% reached. Total coverage: 91.00%\n=== 4 passed in 0.2s ===");
    }
}
