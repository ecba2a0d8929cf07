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

/// Spack numbers the lines that it quotes, marks errors with `>>`, and breaks them at any character.
/// Returns the start of a path that runs on into this line.
pub fn start_of_broken_path(at: Cursor) -> Option<String> {
    const LEAST_INDENT: usize = 10;
    let is_continuation = |line: Line| line.indent() >= LEAST_INDENT && line.quote_depth() == at.line().quote_depth();
    if !is_continuation(at.line()) {
        return None;
    }
    let mut path = String::new();
    for line in at.before().take(4) {
        if !is_continuation(line) {
            let (_, start) = split_digits(line.trimmed()).filter(|_| line.quote_depth() > at.line().quote_depth())?;
            path.insert_str(0, start.trim_ascii_start());
            return (!path.contains(' ')).then_some(path);
        }
        path.insert_str(0, line.trimmed());
    }
    None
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
