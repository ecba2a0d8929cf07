//! Ant.

use crate::extractor::tools::helpers::stack_frames::frame_of_test;
use crate::extractor::tools::helpers::test_report::explained_test;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool {
    relays: &["[exec] ", "[junit] ", "[javac] "],
    programs: &[],
    dialect: &Dialect::PLAIN,
    rules: &[
        Rule {
            name: "ant/test",
            fit: Fit::Status,
            literals: &["^Testcase: "],
            examples: &[
                gives(
                    "    [junit] Testcase: adds(shop.CartTest):\tFAILED\n    [junit] expected:<2> but was:<3>",
                    Kind::TestFailure,
                    "adds(shop.CartTest): expected:<2> but was:<3>",
                ),
                gives("Testcase: adds took 0.1 sec\n\tCaused an ERROR\nno till", Kind::TestFailure, "adds: no till"),
            ],
            read: Reading::With(read_test),
        },
        Rule {
            name: "ant/error",
            fit: Fit::Exact,
            literals: &[".xml:"],
            examples: &[gives(
                "BUILD FAILED\n/w/build.xml:4: srcdir \"/w/src\" does not exist!",
                Kind::CommandError,
                r#"srcdir "/w/src" does not exist!"#,
            )
            .at("/w/build.xml:4")],
            read: Reading::With(read_error),
        },
    ],
};

fn read_test(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let rest = at.text().strip_prefix("Testcase: ")?;
    let is_failure = |text: &str| matches!(text.trim_ascii(), "FAILED" | "Caused an ERROR");
    // The brief formatter has the result on this line, and the plain one on the next.
    let (name, result_lines) = match rest.split_once(" took ") {
        Some((name, _)) if is_failure(at.next_text()) => (name, 1),
        _ => (rest.rsplit_once(':').filter(|(_, result)| is_failure(result))?.0, 0),
    };
    let body = at.after().skip(result_lines).take_while(|line| !line.trimmed().starts_with("Testcase: "));
    notes.failed_case(explained_test(at, name, body.clone()).placed(frame_of_test(name, body)))
}

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    const NESTED: &str = "The following error occurred while executing this line:";
    if at.previous_text() != "BUILD FAILED" && !at.previous_text().ends_with(NESTED) {
        return None;
    }
    let [file, line, message] = pattern!(r"^(.+?\.xml):(\d+): (.*)").groups(at.text())?;
    if message == NESTED {
        return Some(Role::Context);
    }
    let finding = found(at, Kind::CommandError, message).located(file, line, "");
    if pattern!(r"(?i)\bfail|returned: \d").matches(message) {
        return notes.consequence(finding);
    }
    notes.problem(finding, Strength::Exception);
    notes.failure()
}
