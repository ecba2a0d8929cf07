//! Lines of tools that have no rules of their own, weighed by how much they sound like an error.

use crate::extractor::tools::helpers::vague_line::weigh_any_line;
use crate::parser::prefilter::holds;
use crate::parser::prelude::*;
use crate::parser::wrappers::helpers::runner_steps::ANNOTATION;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "unknown/error",
    fit: Fit::Generic,
    literals: LOUD,
    examples: &[
        gives("frob: error: no widget", Kind::CommandError, ITS_LINE),
        gives("FATAL: no widget", Kind::CommandError, ITS_LINE),
        gives("java.io.IOException: no widget", Kind::CommandError, ITS_LINE),
        gives("##[error]no widget", Kind::CommandError, "no widget"),
    ],
    read: Reading::With(read_loud_line),
}]);

/// A line with one of these is weighed wherever it stands. Any other is weighed only in the passage above a failure.
const LOUD: &[&str] = &[
    "^##[error]", "^error", "^[error", "^fatal", "^panic", "^E: ", "^npm ERR!", "^FAIL", "^not ok ",
    "^#   Failed test", "^1) ", "^✗", "^✕", "^✘", "^❌", "^● ", "^Exception in", "^Execution failed for", "^Hunk #",
    "^CONFLICT (", "^Diff in ", "^would reformat ", "^Can't locate ", "^diff --git", "error:", "error]", "fatal:",
    "exception:", "<<< FAILURE", "<<< ERROR", "*** FAILED ***", " [FAIL]", ": Permission denied",
];

fn read_loud_line(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let is_loud = at.line().relay() == ANNOTATION || LOUD.iter().any(|literal| holds(at.text(), literal));
    if !is_loud {
        return None;
    }
    notes.state_problem(weigh_any_line(at).filter(|problem| problem.strength >= Strength::Error)?)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::{Confidence, Kind::*};

    #[test]
    fn the_most_telling_line_wins_with_low_confidence() {
        let finding =
            cause("cannot use the cache, going on\nfrob: error: no widget 'a'\nfrob run failed", CommandError, 2);
        assert_eq!(finding.confidence, Confidence::Low);
    }

    #[test]
    fn an_edge_that_fails_on_a_warning() {
        cause(
            "FAILED: bin/a\nc++ a.o\n/usr/bin/ld: warning: a.o: executable stack\nninja: build stopped: subcommand failed.",
            LinkError,
            3,
        );
    }

    #[test]
    fn only_the_failed_command_counts() {
        cause("+ frob a\nERROR: optional part is off\n+ frob b\ncannot open b", CommandError, 4);
    }

    #[test]
    fn a_vague_line_at_the_end_of_an_excerpt_is_no_cause() {
        assert!(
            scan("Step 3 (build) failure: build (failure)\n...\ncannot use the cache, going on").findings.is_empty()
        );
    }

    #[test]
    fn a_script_that_only_says_what_it_could_not_build_yields() {
        cause("cannot open tools.cfg\nFailed to build the tools.", CommandError, 1);
    }

    #[test]
    fn a_deprecation_is_no_guess() {
        let warning = "(node:7) [DEP0005] DeprecationWarning: `Buffer()` is unsafe. Use `Buffer.alloc()` instead.";
        assert!(failed(warning).passed_over.iter().all(|lost| lost.log_line != 1));
        assert!(failed(warning).findings.is_empty());
    }

    #[test]
    fn names_and_zero_counts_are_not_errors() {
        let report =
            scan("src/error.c\nWARNING: error table is old\n12 passed, 0 failed\nprogram finished with exit code 1");
        assert!(report.findings.is_empty(), "{report:#?}");
    }
}
