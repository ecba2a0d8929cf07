//! sbt, with the Scala compiler and ScalaTest.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "sbt/error",
        fit: Fit::Status,
        literals: &["^[error] "],
        examples: &[
            gives("[error] /w/Cart.scala:3:9: not found: value euros", Kind::CompileError, "not found: value euros")
                .at("/w/Cart.scala:3:9"),
            gives(
                "[error] -- [E006] Not Found Error: /w/Cart.scala:3:9 ---\n[error]   |  Not found: euros",
                Kind::CompileError,
                "Not found: euros",
            )
            .at("/w/Cart.scala:3:9"),
            fails("[error] Total time: 3 s, completed Jan 1, 2024"),
        ],
        read: Reading::With(read_error),
    },
    Rule {
        name: "scalatest/failure",
        fit: Fit::Status,
        literals: &["*** FAILED ***"],
        examples: &[gives(
            "[info] - should add *** FAILED ***\n[info]   3 did not equal 2 (CartSpec.scala:9)",
            Kind::TestFailure,
            "should add: 3 did not equal 2",
        )
        .at("CartSpec.scala:9")],
        read: Reading::With(read_test),
    },
]);

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text().strip_prefix("[error] ")?.trim_ascii_start();
    if pattern!(r"^Total time: |^\(.+\) (?:Compilation failed|sbt\.TestsFailedException)").matches(text) {
        return notes.failure();
    }
    if pattern!(r"^at \S+\(.*\)$|^\w+ errors? found$").matches(text) {
        return Some(Role::Context);
    }
    if pattern!(r"^(?:\(.+\) )?(?:\S+ResolveException|not found: https?:)").matches(text) {
        return notes.problem(found(at, Kind::ConfigureError, text), Strength::Telling);
    }
    let heading = pattern!(r"^(?:-- .*Error: )?(\S+\.(?:scala|java|sbt)):(\d+)(?::(\d+))?(?:: (.*)| ?-*$)");
    let [file, line, column, mut message] = heading.groups(text)?;
    let details = at.after().map_while(|line| Some((line, line.trimmed().strip_prefix("[error]")?.trim_ascii_start())));
    let details = details.take(5).take_while(|(_, text)| !heading.matches(text));
    if message.is_empty() {
        // Scala 3 writes it in the gutter, under the source.
        let mut notes = details.clone().filter_map(|(_, text)| text.strip_prefix('|'));
        message = notes.find(|note| note.contains(char::is_alphabetic)).unwrap_or(text);
    }
    let finding = found(at, Kind::CompileError, message).located(file, line, column);
    notes.error(finding.quoting(details.map(|(line, _)| line)))
}

fn read_test(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [name] = pattern!(r"^(?:\[info\] +)?- (.+) \*\*\* FAILED \*\*\*").groups(at.text())?;
    let reason = at.next_text().trim_start_matches("[info]");
    let [message, file, line] = pattern!(r"^(.*) \((\w+\.scala):(\d+)\)$").groups(reason).unwrap_or([reason, "", ""]);
    let test = failed_test(at, name, message).located(file, line, "").quoting(at.after().take(1));
    notes.failed_case(test)
}
