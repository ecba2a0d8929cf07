//! xcodebuild and XCTest.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool {
    // fastlane.
    relays: &["▸ "],
    programs: &[],
    dialect: &Dialect::PLAIN,
    rules: &[
        Rule {
            name: "xctest/case",
            fit: Fit::Status,
            literals: &["^Test Case '"],
            examples: &[says_nothing(
                "Test Case 'Till.testAdds' started.\nTest Case 'Till.testAdds' passed (0.1 seconds).",
            )],
            read: Reading::With(read_case),
        },
        Rule {
            name: "xcodebuild/graph",
            fit: Fit::Exact,
            literals: GRAPH_ERRORS,
            examples: &[gives(
                "error: Build input file cannot be found: '/w/a.m'",
                Kind::BuildGraphError,
                "Build input file cannot be found: '/w/a.m'",
            )],
            read: Reading::With(read_graph_error),
        },
        Rule {
            name: "xcodebuild/failure",
            fit: Fit::Exact,
            literals: &["^** ", "^Command "],
            examples: &[fails("** BUILD FAILED **"), fails("Command CompileC failed with a nonzero exit code")],
            read: Reading::Matching(
                starting_with!(r"\*\* [A-Z ]+ FAILED \*\*", r"Command [A-Z]\w+ failed with"),
                Meaning::Failure,
            ),
        },
        Rule {
            name: "xcodebuild/success",
            fit: Fit::Exact,
            literals: &[" SUCCEEDED **"],
            examples: &[passes("** TEST SUCCEEDED **")],
            read: Reading::Literal(Meaning::Success),
        },
        Rule {
            name: "xcodebuild/summary",
            fit: Fit::Exact,
            literals: &["^The following build commands failed", " failure)", " failures)", " emitted errors but "],
            examples: &[says_nothing("The following build commands failed:"), says_nothing("(2 failures)")],
            read: Reading::Matching(
                starting_with!(
                    r"The following build commands failed", r"\(\d+ failures?\)", r"Command \w+ emitted errors but "
                ),
                Meaning::Aside,
            ),
        },
        Rule {
            name: "xctest/failure",
            fit: Fit::Status,
            literals: &["error: -[", " : XCTAssert", " : failed - "],
            examples: &[gives(
                "/w/CartTests.m:9: error: -[CartTests testAdds] : XCTAssertTrue failed",
                Kind::TestFailure,
                "-[CartTests testAdds]: XCTAssertTrue failed",
            )
            .at("/w/CartTests.m:9")],
            read: Reading::With(read_test),
        },
        Rule {
            name: "xcpretty/failure",
            fit: Fit::Status,
            literals: &["^✗ "],
            examples: &[gives(
                "    ✗ testAdds, XCTAssertTrue failed",
                Kind::TestFailure,
                "testAdds: XCTAssertTrue failed",
            )],
            read: Reading::With(read_pretty_result),
        },
        Rule {
            name: "xcpretty/report",
            fit: Fit::Status,
            literals: &[", XCTAssert", ", failed - ", ", Asynchronous wait failed"],
            examples: &[gives(
                "  testAdds, XCTAssertTrue failed\n  /w/CartTests.swift:9",
                Kind::TestFailure,
                "testAdds: XCTAssertTrue failed",
            )
            .at("/w/CartTests.swift:9")],
            read: Reading::With(read_pretty_report),
        },
    ],
};

const GRAPH_ERRORS: &[&str] = &["error: Build input file", "error: Multiple commands produce", "error: Cycle in"];

fn read_graph_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let start = GRAPH_ERRORS.iter().find_map(|phrase| at.text().find(phrase))?;
    notes.error(found(at, Kind::BuildGraphError, &at.text()[start + "error: ".len()..]))
}

fn read_case(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (name, result) = at.text().strip_prefix("Test Case '")?.split_once("' ")?;
    if result.starts_with("started") {
        return notes.open_case(failed_test(at, name, "did not finish"), Ending::Unknown);
    }
    if result.starts_with("failed") {
        return notes.failed_case(failed_test(at, name, "failed"));
    }
    strip_any(result, &["passed", "skipped"])?;
    notes.close(ScopeKind::Case, Ending::Passed)
}

fn read_test(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [file, line, name, message] =
        pattern!(r"^(.+?):(\d+): error: (-\[.+?\]|\w+\.test\w*) : (.*)").groups(at.text())?;
    notes.failed_case(failed_test(at, name, message).located(file, line, ""))
}

fn read_pretty_result(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [name, message] = pattern!(r"^✗ (test\w+), (.+)").groups(at.text())?;
    notes.failed_case(failed_test(at, name, message))
}

/// xcpretty repeats each failure at the end, with its place.
fn read_pretty_report(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [name, message] =
        pattern!(r"^(test\w+), ((?:XCTAssert|failed - |Asynchronous wait failed).*)").groups(at.text())?;
    let test = failed_test(at, name, message).placed(place_at_end(at.next_text())).quoting(at.after().take(1));
    notes.failed_case(test)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;

    #[test]
    fn a_fatal_error_is_the_failure_of_the_running_case() {
        let log = "Test Case 'Till.testAdds' started at 10:00\nShop/Till.swift:9: Fatal error: Index out of range";
        let finding = &failed(log).findings[0];
        assert_eq!((finding.kind, test_names(finding)), (crate::model::Kind::TestFailure, vec!["Till.testAdds"]));
    }
}
