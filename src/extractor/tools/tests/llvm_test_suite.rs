//! `fpcmp` and `timeit`, with which LLVM's test-suite runs a program under lit and checks its output.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "llvm-test-suite/reason",
    fit: Fit::Exact,
    literals: &["Comparison failed, ", "^Compared: ", "child terminated by signal", "TIMING OUT PROCESS"],
    examples: &[gives(
        "/b/tools/fpcmp-target: Comparison failed, textual difference between 'a' and 'b'",
        Kind::TestFailure,
        "Comparison failed, textual difference between 'a' and 'b'",
    )],
    read: Reading::With(read_reason),
}]);

fn read_reason(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    if text.starts_with("Compared: ") && at.next_text().starts_with("abs. diff") {
        return notes.error(found(at, Kind::TestFailure, text).quoting(at.after().take(2)));
    }
    let message = pattern!(r"^\S*(?:fpcmp|timeit)(?:-target)?: (?:error: )?").after(text)?;
    // The program died before its output was compared, and may have said why itself.
    let strength = if message.contains("Comparison failed") { Strength::Error } else { Strength::Specific };
    notes.problem(found(at, Kind::TestFailure, message), strength)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;

    #[test]
    fn a_programs_death_leads_and_not_its_short_output() {
        let log = "******************** TEST 'test-suite :: Till/till.test' FAILED ********************\n\
            /b/tools/timeit-target: error: child terminated by signal 11\n\
            /b/tools/fpcmp-target: Comparison failed, textual difference between 'e' and '4'";
        assert_eq!(failed(log).findings[0].reason(), "child terminated by signal 11");
    }
}
