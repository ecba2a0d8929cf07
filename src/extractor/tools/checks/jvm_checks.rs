//! The checks that Gradle, Maven and Ant run: Checkstyle and Android's lint.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "checkstyle/error",
        fit: Fit::Status,
        literals: &["^[ant:checkstyle] [ERROR]", "^[checkstyle] [ERROR]", "^[ERROR] /"],
        examples: &[gives(
            "[ant:checkstyle] [ERROR] /w/Cart.java:4:7: '|' should be on a new line. [OperatorWrap]",
            Kind::LintError,
            "'|' should be on a new line. [OperatorWrap]",
        )
        .at("/w/Cart.java:4:7")],
        read: Reading::With(read_checkstyle),
    },
    Rule {
        name: "android-lint/error",
        fit: Fit::Exact,
        literals: &[": Error: "],
        examples: &[gives(
            "/w/AndroidManifest.xml:8: Error: Permission is only granted to system apps \
                [ProtectedPermissions]",
            Kind::LintError,
            "Permission is only granted to system apps [ProtectedPermissions]",
        )
        .at("/w/AndroidManifest.xml:8")],
        read: Reading::With(read_android_lint),
    },
]);

fn read_checkstyle(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let violation =
        pattern!(r"^(?:\[(?:ant:)?checkstyle\] \[ERROR\] |\[ERROR\] (/))(.+?\.java):(\d+)(?::(\d+))?: (.* \[\w+\])$");
    let [root, path, line, column, message] = violation.groups(at.text())?;
    // A build can be set to go on after it.
    notes.problem(found(at, Kind::LintError, message).located(&[root, path].concat(), line, column), Strength::Telling)
}

fn read_android_lint(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let issue = pattern!(r"^(.+?\.(?:java|kts?|xml|gradle|toml|properties)):(\d+): Error: (.* \[\w+(?: from \S+)?\])$");
    let [file, line, message] = issue.groups(at.text())?;
    notes.error(found(at, Kind::LintError, message).located(file, line, "").quoting(at.after().take(2)))
}
