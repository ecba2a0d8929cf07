//! PHP's fatal errors.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "php/fatal",
    fit: Fit::Exact,
    literals: &["^PHP Fatal error:", "^PHP Parse error:", "^Fatal error: ", "^Parse error: "],
    examples: &[gives(
        "PHP Parse error:  syntax error, unexpected end of file in /w/cart.php on line 3",
        Kind::CompileError,
        "syntax error, unexpected end of file",
    )
    .at("/w/cart.php:3")],
    read: Reading::With(read_fatal),
}]);

fn read_fatal(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let fatal = pattern!(r"^(?:PHP )?(Fatal|Parse) error: +(.*) in (\S+\.php)(?: on line |:)(\d+)$");
    let [severity, message, file, line] = fatal.groups(at.text())?;
    let kind = match severity {
        "Parse" => Kind::CompileError,
        _ if message.starts_with("Allowed memory size") => Kind::OutOfMemory,
        _ => Kind::CommandError,
    };
    // Tests run PHP in child processes that are meant to die.
    notes.problem(found(at, kind, message).located(file, line, ""), Strength::Telling)
}
