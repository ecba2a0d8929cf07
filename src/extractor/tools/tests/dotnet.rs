//! The test runners of .NET: `dotnet test` with any framework, and the consoles of xUnit and NUnit.

use crate::extractor::tools::helpers::misuse::{self, Form, Shape};
use crate::extractor::tools::helpers::test_report::{entry_body, explained_test, first_title, read_list};
use crate::model::Location;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "dotnet-test/failure",
        fit: Fit::Status,
        literals: &["^Failed ", "^X "],
        examples: &[gives(
            "  Failed Shop.CartTests.Adds [12 ms]\n  Error Message:\n   Assert.Equal() Failure",
            Kind::TestFailure,
            "Shop.CartTests.Adds: Assert.Equal() Failure",
        )],
        read: Reading::With(read_failure),
    },
    Rule {
        name: "xunit/failure",
        fit: Fit::Status,
        literals: &[" [FAIL]"],
        examples: &[gives(
            "    Shop.CartTests.Adds [FAIL]\n      Assert.Equal() Failure",
            Kind::TestFailure,
            "Shop.CartTests.Adds: Assert.Equal() Failure",
        )],
        read: Reading::With(read_xunit),
    },
    Rule {
        name: "nunit/failure",
        fit: Fit::Status,
        literals: &["^1) "],
        examples: &[gives(
            "1) Failed : Shop.CartTests.Adds\n  Expected: 2",
            Kind::TestFailure,
            "Shop.CartTests.Adds: Expected: 2",
        )],
        read: Reading::With(read_nunit),
    },
    Rule {
        name: "dotnet-test/failed",
        fit: Fit::Exact,
        literals: &["^Failed!  - ", "^Test Run Failed.", "^Test Run Aborted."],
        examples: &[fails("Failed!  - Failed:     1, Passed:     2, Skipped:     0, Total:     3")],
        read: Reading::Literal(Meaning::Failure),
    },
    Rule {
        name: "dotnet-test/passed",
        fit: Fit::Exact,
        literals: &["^Passed!  - ", "^Test Run Successful."],
        examples: &[passes("Passed!  - Failed:     0, Passed:     2, Skipped:     0, Total:     2")],
        read: Reading::Literal(Meaning::Success),
    },
    Rule {
        name: "dotnet/setup",
        fit: Fit::Exact,
        literals: &["^A compatible .NET SDK was not found", "^You must install or update .NET"],
        examples: &[gives("A compatible .NET SDK was not found.", Kind::ConfigureError, ITS_LINE)],
        read: Reading::Literal(Meaning::Problem(Kind::ConfigureError, Strength::Telling)),
    },
])
.running(&[TEST])
.speaking(&DIALECT);

const TEST: Program = Program::new(
    &["dotnet", "test", "--filter"],
    Value::Passing(|filter| pattern!(r"^FullyQualifiedName~[\w.+`]+$").matches(filter)),
);

/// Only frames of the project have a file.
fn own_frame<'a>(mut lines: impl Iterator<Item = Line<'a>>) -> Option<Location> {
    let frame = pattern!(r"(?: in |^)([^<]+?\.(?:cs|fs|vb))(?::line |:|\()(\d+)");
    let [file, line] = lines.find_map(|line| frame.groups(head(line.trimmed(), 2000)))?;
    Some(Location::new(file.rsplit(" in ").next()?, line, ""))
}

fn dotnet_test<'a>(at: Cursor, name: &str, body: impl Iterator<Item = Line<'a>> + Clone) -> Finding {
    let method = name.split('(').next().filter(|method| !method.contains(' '));
    let filter = method.map(|method| format!("FullyQualifiedName~{}", head(method, 1000)));
    explained_test(at, name, body.clone()).placed(own_frame(body)).rerun_on(TEST, filter.as_deref())
}

fn read_failure(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let title = strip_any(at.text(), &["Failed ", "X "]).filter(|_| at.next_text() == "Error Message:")?;
    let name = title.rsplit_once(" [").map_or(title, |(name, _)| name).trim_ascii();
    let body = at.after().skip(1).take_while(|line| line.trimmed() != "Error Message:");
    notes.failed_case(dotnet_test(at, name, body))
}

fn read_xunit(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [adapter, name] =
        pattern!(r"^(\[xUnit\.net [\d:.]+\] +)?(\w+(?:[.+]\w+)+(?:[(<].*)?) \[FAIL\]$").groups(at.text())?;
    // Under `dotnet test` the reason comes later, with the test's name again.
    let body = at.after().take_while(|line| adapter.is_empty() && line.indent() > at.line().indent());
    notes.failed_case(dotnet_test(at, name, body))
}

fn read_nunit(at: Cursor, notes: &mut Notes) -> Option<Role> {
    nunit_name(first_title(at)?)?;
    read_list(at, notes, |at, title| Some(dotnet_test(at, nunit_name(title)?, entry_body(at))))
}

fn nunit_name(title: &str) -> Option<&str> {
    strip_any(title, &["Failed : ", "Error : ", "Test Failure : ", "Test Error : ", "SetUp Error : "])
}

const DIALECT: Dialect = Dialect { read_finding: read_misuse, ..Dialect::PLAIN };

fn read_misuse(finding: &mut Finding) {
    let forms: [Form; 2] = [
        (Shape::OwnerThenMember, &["a definition"], pattern!(r"'([^']+)' does not contain a definition for '([^']+)'")),
        (Shape::Undeclared, &["current context"], pattern!(r"'([^']+)' does not exist in the current context")),
    ];
    misuse::read(finding, &forms);
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn both_mentions_of_an_xunit_test_are_one_finding() {
        let log = "[xUnit.net 00:00:00.41]     Shop.CartTests.Adds [FAIL]\n  Failed Shop.CartTests.Adds [2 ms]\n  Error Message:\n   \
            Assert.True() Failure\n  Stack Trace:\n     at Shop.CartTests.Adds() in /w/CartTests.cs:line 9";
        assert_eq!(place(&cause(log, TestFailure, 2)), "/w/CartTests.cs:9");
        assert_eq!(failed(log).findings.len(), 1);
    }
}
