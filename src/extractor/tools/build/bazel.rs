//! Bazel.

use crate::extractor::tools::helpers::consequence::consequence_above_output;
use crate::extractor::tools::helpers::test_report::recovered;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "bazel/error",
        fit: Fit::Exact,
        literals: &["^ERROR: ", "^Error in fail: "],
        examples: &[
            gives("ERROR: /w/BUILD:3:1: no such target '//a:b'", Kind::BuildGraphError, "no such target '//a:b'")
                .at("/w/BUILD:3:1"),
            gives("Error in fail: no toolchain", Kind::ConfigureError, "no toolchain"),
        ],
        read: Reading::With(read_error),
    },
    Rule {
        name: "bazel/test",
        fit: Fit::Status,
        literals: &["^FAIL: //", "^TIMEOUT: //", "^//"],
        examples: &[
            gives("//shop:cart_test    TIMEOUT in 300.0s", Kind::Timeout, "//shop:cart_test: timed out"),
            gives("FAIL: //shop:cart_test (see /w/test.log)", Kind::TestFailure, "//shop:cart_test: failed"),
        ],
        read: Reading::With(read_test),
    },
    Rule {
        name: "bazel/failure",
        fit: Fit::Exact,
        literals: &["^ERROR: Build ", "^ERROR: Analysis of target ", "^FAILED: Build ", "^INFO: Build completed, "],
        examples: &[
            fails("ERROR: Build did NOT complete successfully"),
            fails("INFO: Build completed, 1 test FAILED, 4 total actions"),
        ],
        read: Reading::Matching(
            starting_with!(
                r"(?:ERROR|FAILED): Build (?:did NOT|failed)",
                r"ERROR: Analysis of target .* failed; build aborted(?:: Analysis failed|:)?$",
                r"INFO: Build completed, .* FAILED"
            ),
            Meaning::Failure,
        ),
    },
    Rule {
        name: "bazel/success",
        fit: Fit::Exact,
        literals: &["^INFO: Build completed successfully"],
        examples: &[passes("INFO: Build completed successfully, 4 total actions")],
        read: Reading::Literal(Meaning::Success),
    },
    Rule {
        name: "bazel/aside",
        fit: Fit::Exact,
        literals: &["^Target //", "^Use --verbose_failures"],
        examples: &[says_nothing("Target //shop:till failed to build")],
        read: Reading::Literal(Meaning::Aside),
    },
])
.running(&[TEST]);

const TEST: Program = Program::new(
    &["bazel", "test"],
    Value::Passing(|label| {
        label.starts_with("//") && !label.ends_with("...") && !label.ends_with(":all") && !label.contains('*')
    }),
);

const GRAPH_ERRORS: &[&str] = &[
    "no such target", "no such package", "missing input file", "cycle in dependency", "not visible from",
    "undeclared inclusion",
];

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if let Some(message) = at.text().strip_prefix("Error in fail: ") {
        return notes.error(found(at, Kind::ConfigureError, message));
    }
    let rest = at.text().strip_prefix("ERROR: ")?;
    let is_graph = contains_any(rest, GRAPH_ERRORS);
    let [file, line, column, message] =
        match pattern!(r"^(\S*(?:BUILD|\.bazel|\.bzl|WORKSPACE)):(\d+):(\d+): (.*)").groups(rest) {
            Some(located) => located,
            None if is_graph => ["", "", "", rest],
            None => return None,
        };
    // The position of a failed action is its rule's; the tool's own output follows.
    let is_action = contains_any(message, &[" failed: (", " failed (Exit ", " failed: not all outputs"]);
    notes.facts.is_sandboxed = true;
    let kind = if is_graph {
        Kind::BuildGraphError
    } else if is_action {
        Kind::CommandError
    } else {
        Kind::ConfigureError
    };
    let finding = found(at, kind, message).located(file, line, column);
    if is_action && !is_graph {
        consequence_above_output(at, finding, &["ERROR: Build did NOT", "FAILED: Build did NOT"], notes)
    } else if is_action || message.ends_with(':') {
        notes.problem(finding.unsure(), Strength::Error)
    } else {
        notes.error(finding)
    }
}

fn read_test(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if let Some((label, _)) = at.text().split_once(" FLAKY, failed in ") {
        return recovered(at, [label.trim_end()].into_iter(), notes);
    }
    if !contains_any(at.text(), &["FAIL", "TIMEOUT"]) {
        return None;
    }
    let [status, label, summary_label, summary_status] =
        pattern!(r"^(?:(FAIL|TIMEOUT): (//\S+) .*\((?:see |Summary)|(//\S+) +(FAILED|TIMEOUT) in )")
            .groups(at.text())?;
    let name = [label, summary_label].concat();
    let test = if [status, summary_status].contains(&"TIMEOUT") {
        failed_test(at, &name, "timed out").of_kind(Kind::Timeout)
    } else {
        failed_test(at, &name, "failed")
    };
    notes.failed_case(test.rerun_on(TEST, &name[..]))
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn graph_errors_and_tests() {
        cause("ERROR: /w/BUILD:3:1: no such target '//a:b'", BuildGraphError, 1);
        cause("//shop:cart_test    TIMEOUT in 300.0s", Timeout, 1);
    }

    #[test]
    fn a_flaky_test_is_harmless() {
        let log = "FAIL: //shop:cart_test (see /w/test_attempts/attempt_1.log)\n\
            //shop:cart_test       FLAKY, failed in 1 out of 2 in 0.1s";
        harmless(log);
        assert_eq!(recovered_names(log), ["//shop:cart_test"]);
    }

    #[test]
    fn a_failed_action_yields_to_its_output() {
        let log = "ERROR: /w/BUILD:3:1: Compiling a.cc failed: (Exit 1): gcc failed\na.cc:2:1: error: no type 'n'";
        cause(log, CompileError, 2);
        cause(
            "ERROR: /w/BUILD:3:1: C++ compilation of rule '//:a' failed (Exit 1)\na.cc:2:1: error: no type 'n'",
            CompileError,
            2,
        );
    }
}
