//! Spack.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "spack/error",
        fit: Fit::Exact,
        literals: &["^==> Error: "],
        examples: &[
            gives(
                "==> Error: ProcessError: Command exited with status 2:",
                Kind::CommandError,
                "ProcessError: Command exited with status 2:",
            ),
            gives("==> Error: Package 'zip' not found.", Kind::ConfigureError, "Package 'zip' not found."),
        ],
        read: Reading::With(read_error),
    },
    Rule {
        name: "spack/aside",
        fit: Fit::Exact,
        literals: &["found in build log:", "^See build log for details"],
        examples: &[says_nothing("5 errors found in build log:")],
        read: Reading::Literal(Meaning::Aside),
    },
]);

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let message = at.text().strip_prefix("==> Error: ")?;
    let details = at.after().take(3).take_while(|line| line.is_indented());
    let finding = |kind| found(at, kind, message).quoting(details.clone());
    if contains_any(
        message,
        &[
            "ProcessError", "Installation request failed", "Terminating after first", "Package was not installed",
            "Failed to install",
        ],
    ) {
        notes.consequence(finding(Kind::CommandError))
    } else if contains_any(message, &["FetchError", "All fetchers failed"]) {
        notes.problem(finding(Kind::Network), Strength::Telling)
    } else if contains_any(message, &["concretiz", "unsatisfiable", "No compilers", "conflicts with", "' not found"]) {
        notes.problem(finding(Kind::ConfigureError), Strength::Telling)
    } else {
        // Homebrew and other tools start their errors in the same way.
        None
    }
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn a_broken_path_is_whole_again() {
        let log = "==> Error: ProcessError: Command exited with status 2:\n1 error found in build log:\n  >> 189    /tmp/src/stra\n            ta.cpp:18:10: error: no type 'n'";
        assert_eq!(place(&cause(log, CompileError, 4)), "/tmp/src/strata.cpp:18:10");
    }
}
