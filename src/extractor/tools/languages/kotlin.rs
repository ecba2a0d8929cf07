//! The Kotlin compiler, as Gradle and Maven run it.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "kotlin/error",
    fit: Fit::Exact,
    literals: &["^e: ", "^[ERROR] /", "^[ERROR] file:"],
    examples: &[
        gives(
            "e: file:///w/Cart.kt:3:9 Unresolved reference: euros",
            Kind::CompileError,
            "Unresolved reference: euros",
        )
        .at("/w/Cart.kt:3:9"),
        gives("e: /w/Cart.kt: (3, 9): Unresolved reference: euros", Kind::CompileError, "Unresolved reference: euros")
            .at("/w/Cart.kt:3:9"),
    ],
    read: Reading::With(read_error),
}]);

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let error = pattern!(
        r"^(?:e: (?:file://)?|\[ERROR\] file://|\[ERROR\] (/))(.+?\.kts?):(?: \()?(\d+)(?::|, )(\d+)\)?:? (.*)"
    );
    let [root, path, line, column, message] = error.groups(at.text())?;
    let finding = found(at, Kind::CompileError, message).located(&[root, path].concat(), line, column);
    notes.error(finding)
}
