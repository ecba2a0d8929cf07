//! MSBuild and Visual Studio.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "msbuild/failure",
        fit: Fit::Exact,
        literals: &["^Done Building Project", "^Fehler beim Buildvorgang", "^生成失败", "^==========", "error MSB"],
        examples: &[
            fails("Done Building Project \"a.vcxproj\" (default targets) -- FAILED."),
            fails("========== Build: 1 succeeded, 1 failed =========="),
            fails(r"C:\VS\a.targets(2,5): error MSB8066: Custom build for 'a.rule' exited with code 1."),
            fails("生成失败。"),
        ],
        read: Reading::With(read_ending),
    },
    Rule {
        name: "msbuild/success",
        fit: Fit::Exact,
        literals: &["^Der Buildvorgang wurde erfolgreich", "^已成功生成"],
        examples: &[passes("已成功生成。")],
        read: Reading::Literal(Meaning::Success),
    },
    Rule {
        name: "msbuild/count",
        fit: Fit::Exact,
        literals: &[" Error(s)"],
        examples: &[says_nothing("    2 Error(s)")],
        read: Reading::Matching(pattern!(r"^\d+ Error\(s\)"), Meaning::Aside),
    },
]);

fn read_ending(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    if text.starts_with("========== ") && pattern!(r": \d+ succeeded, 0 failed").matches(text) {
        return notes.success();
    }
    let proves_failure = starting_with!(
        r"Done [Bb]uilding [Pp]roject .*FAILED",
        r"Fehler beim Buildvorgang",
        r"生成失败",
        r"={10} .*(?:, [1-9]\d* (?i:failed|fehler)|失败 [1-9])",
        r".*error MSB(?:3073|3721|6006|8066)",
    );
    if proves_failure.matches(text) { notes.failure() } else { None }
}
