//! Node.js: its uncaught errors, its stack frames and its own test runner.

use crate::extractor::tools::helpers::stack_frames::own_frame;
use crate::extractor::tools::helpers::test_report::explained_test;
use crate::model::Location;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "node/uncaught",
        fit: Fit::Status,
        literals: &["^^"],
        examples: &[gives(
            "/w/cart.js:1\nnull.refund();\n     ^\n\nTypeError: Cannot read properties of null",
            Kind::CommandError,
            ITS_LINE,
        )
        .at("/w/cart.js:1")],
        read: Reading::With(read_uncaught),
    },
    Rule {
        name: "node/exit",
        fit: Fit::Exact,
        literals: &["^Node.js v"],
        examples: &[fails("    at run (/w/cart.js:1:6)\n\nNode.js v20.20.2")],
        read: Reading::With(read_exit),
    },
    Rule {
        name: "node-test/failure",
        fit: Fit::Status,
        literals: &["^✖ "],
        examples: &[gives(
            "✖ adds (1.42ms)\n  AssertionError [ERR_ASSERTION]: 3 !== 2",
            Kind::TestFailure,
            "adds: AssertionError [ERR_ASSERTION]: 3 !== 2",
        )],
        read: Reading::With(read_test),
    },
    Rule {
        name: "node-test/count",
        fit: Fit::Status,
        literals: &["^ℹ fail "],
        examples: &[fails("ℹ fail 2"), passes("ℹ fail 0")],
        read: Reading::With(|at, notes| {
            notes.close(ScopeKind::Command, Ending::of(at.text().strip_prefix("ℹ fail ")? == "0"))
        }),
    },
])
.speaking(&DIALECT);

/// Node prints the place, the source and a caret above an error that ends it.
fn read_uncaught(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if !at.text().starts_with('^') {
        return None;
    }
    let thrown_at = at.before().nth(1)?.trimmed();
    // Compilers print carets too, and far more often.
    if !thrown_at.ends_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let [file, line] = pattern!(r"^(?:file://)?(node:\S+|\S+\.[cm]?[jt]sx?):(\d+)$").groups(thrown_at)?;
    let error = at.downwards().next()?;
    let message = error.text();
    pattern!(r"^\[?\w*(?:Error|Exception)\b").find(message)?;
    if message.contains("Command failed") {
        return notes.consequence(found(error, Kind::CommandError, message));
    }
    let is_own = !contains_any(file, &["node_modules", "node:", "internal/"]);
    let place =
        if is_own { Some(Location::new(head(file, 1000), line, "")) } else { own_frame(error.after().take(15)) };
    let finding = found(error, Kind::CommandError, message).placed(place).quoting(error.after().take(2));
    notes.problem(finding, Strength::Exception);
    Some(Role::Context)
}

fn read_exit(at: Cursor, notes: &mut Notes) -> Option<Role> {
    pattern!(r"^Node\.js v[\d.]+$").find(at.text())?;
    // Scripts print the version in the same way.
    let above = at.previous_text();
    if starts_with_any(above, &["at ", "(Use `node"]) || above == "}" { notes.failure() } else { None }
}

fn read_test(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [name] = pattern!(r"^✖ (.+) \(\d+\.\d+ms\)$").groups(at.text())?;
    let body = at.after().take_while(|line| line.indent() > at.line().indent());
    // A suite fails with its tests, and newer versions give the reasons only at the end.
    if body.clone().next().is_none_or(|line| contains_any(line.text(), &["subtest", "✖ ", "✔ ", "▶ "])) {
        return Some(Role::Context);
    }
    notes.failed_case(explained_test(at, name, body.clone()).placed(own_frame(body)))
}

const DIALECT: Dialect =
    Dialect { junit: JunitDialect { is_filler: is_runners_frame, ..JunitDialect::PLAIN }, ..Dialect::PLAIN };

fn is_runners_frame(line: &str) -> bool {
    pattern!(r"^\s*at (?:(?:.*[ (])?node:|.*/node_modules/)").matches(line)
}
