//! JUnit's own runners, and the JVM's stack frames.

use crate::extractor::tools::helpers::stack_frames::frame_of_test;
use crate::extractor::tools::helpers::test_report::{entry_body, explained_test, first_title, read_list};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "junit/failure",
        fit: Fit::Status,
        literals: &["^1) "],
        examples: &[gives(
            "There was 1 failure:\n1) adds(shop.CartTest)\n\
                java.lang.AssertionError: expected:<2> but was:<3>",
            Kind::TestFailure,
            "adds(shop.CartTest): java.lang.AssertionError: expected:<2> but was:<3>",
        )],
        read: Reading::With(read_first),
    },
    Rule {
        name: "junit/console",
        fit: Fit::Status,
        literals: &["^JUnit Jupiter:", "^JUnit Vintage:"],
        examples: &[gives(
            "  JUnit Jupiter:CartTest:adds()\n    MethodSource [className = 'shop.CartTest']\n    => \
                java.lang.AssertionError: no",
            Kind::TestFailure,
            "CartTest:adds(): java.lang.AssertionError: no",
        )],
        read: Reading::With(read_console),
    },
    Rule {
        name: "junit/failed",
        fit: Fit::Exact,
        literals: &["^FAILURES!!!"],
        examples: &[fails("FAILURES!!!")],
        read: Reading::Literal(Meaning::Failure),
    },
])
.speaking(&DIALECT);

fn read_first(at: Cursor, notes: &mut Notes) -> Option<Role> {
    pattern!(r"^There w(?:as|ere) \d+ failures?:$").find(at.previous_text())?;
    pattern!(r"^[^:]+\([\w.$]+\)$").find(first_title(at)?)?;
    read_list(at, notes, |at, name| {
        Some(explained_test(at, name, entry_body(at)).placed(frame_of_test(name, entry_body(at))))
    })
}

fn read_console(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let name = strip_any(at.text(), &["JUnit Jupiter:", "JUnit Vintage:"])?;
    let body = at.after().take_while(|line| !line.trimmed().starts_with("JUnit "));
    let message = body.clone().take(2).find_map(|line| line.trimmed().strip_prefix("=> "))?;
    notes.failed_case(failed_test(at, name, message).quoting(body.clone().take(3)).placed(frame_of_test(name, body)))
}

const DIALECT: Dialect = Dialect {
    junit: JunitDialect {
        is_timeout: |case| case.failure.class.ends_with("TestTimedOutException"),
        is_filler: is_runners_frame,
        ..JunitDialect::PLAIN
    },
    ..Dialect::PLAIN
};

fn is_runners_frame(line: &str) -> bool {
    pattern!(r"^\s*at (?:java\.base/|(?:java|jdk|sun|junit)\.|org\.(?:junit|testng|gradle|apache\.maven)\.)")
        .matches(line)
}
