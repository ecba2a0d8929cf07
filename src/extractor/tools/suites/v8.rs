//! V8's `run-tests.py`, and the assertions of mjsunit.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "v8/test",
    fit: Fit::Status,
    literals: &["^=== "],
    examples: &[
        gives(
            "=== mjsunit/sum ===\ntest/mjsunit/mjsunit.js:9: Failure: expected <1> found <2>\n\
                at test/mjsunit/sum.js:4:1\nCommand: d8 sum.js",
            Kind::TestFailure,
            "mjsunit/sum: Failure: expected <1> found <2>",
        )
        .at("test/mjsunit/sum.js:4:1"),
        gives(
            "=== cctest/heap/Grow ===\nCommand: cctest\n--- TIMEOUT ---",
            Kind::Timeout,
            "cctest/heap/Grow: timed out",
        ),
        fails("===\n=== 2 tests failed"),
        passes("===\n=== All tests succeeded"),
    ],
    read: Reading::With(|at, notes| read_test(at, notes).or_else(|| read_summary(at, notes))),
}]);

const SUITES: &[&str] =
    &["mjsunit/", "cctest/", "unittests/", "test262/", "inspector/", "debugger/", "intl/", "message/"];

struct Output;

fn read_test(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [name, remarks] = pattern!(r"^=== ([\w-]+/\S+)( .*)? ===$").groups(at.text())?;
    let output = at.after().take_while(|line| !line.trimmed().starts_with("=== "));
    if !starts_with_any(name, SUITES) && !output.clone().any(|line| line.trimmed().starts_with("Command: ")) {
        return None;
    }
    let ending = output.clone().find_map(|line| ending(line.trimmed())).unwrap_or("failed");
    let mut test = failed_test(at, name, ending);
    if ending == "timed out" {
        test.kind = Kind::Timeout;
    }
    let thrown = output.clone().find_map(|line| {
        let [file, number, message] = pattern!(r"^(\S+\.m?js):(\d+): (.+)").groups(line.trimmed())?;
        Some((line, [file, number, ""], message))
    });
    if let Some((line, place, message)) = thrown {
        let frames = output.filter_map(|line| Some((line, frame(line.trimmed())?)));
        let own = frames.into_iter().find(|(_, [file, ..])| !is_harness(file));
        let [file, number, column] = own.filter(|_| is_harness(place[0])).map_or(place, |(_, place)| place);
        test.message = stated_by(line, Kind::TestFailure, message).message;
        test = test.located(file, number, column).quoting([line]).quoting(own.map(|(line, _)| line));
    }
    notes.follow::<Output>(follow_output);
    let is_flaky = remarks.contains("(flaky)");
    if is_flaky {
        notes.facts.note_retried_test(name);
    }
    notes.open(Scope::Program(Problem::test(test)), Ending::of(is_flaky))
}

fn frame(text: &str) -> Option<[&str; 3]> {
    pattern!(r"^at (?:.* \()?(\S+\.m?js):(\d+):(\d+)\)?$").groups(text)
}

fn is_harness(file: &str) -> bool {
    contains_any(file, &["mjsunit.js", "/harness/", "wasm-module-builder.js"])
}

fn ending(text: &str) -> Option<&'static str> {
    Some(match text {
        "--- FAILED ---" => "failed",
        "--- CRASHED ---" => "crashed",
        "--- TIMEOUT ---" => "timed out",
        "--- UNEXPECTED PASS ---" => "passed, but is marked FAIL",
        _ => return None,
    })
}

/// The command comes last, and only how the test ended may follow it.
fn follow_output(at: Cursor, notes: &mut Notes) -> Follow {
    let text = at.text();
    if text.starts_with("Command: ")
        || text.starts_with("exit code: ")
        || ending(text).is_some()
        || matches!(text, "--- stdout ---" | "--- stderr ---")
    {
        return Follow::Claim(Role::Context);
    }
    let above = at.previous_text();
    if starts_with_any(above, &["Command: ", "exit code: "]) || ending(above).is_some() || text == "===" {
        notes.close(ScopeKind::Program, Ending::Unknown);
        return Follow::Stop;
    }
    Follow::Pass
}

fn read_summary(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text().strip_prefix("=== ").filter(|_| at.previous_text() == "===")?;
    if text == "All tests succeeded" {
        return notes.success();
    }
    let count = text.strip_suffix(" tests failed")?;
    if at.next_text() == format!("=== {count} tests were flaky") { Some(Role::Context) } else { notes.failure() }
}
