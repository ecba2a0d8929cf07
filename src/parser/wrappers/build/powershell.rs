//! PowerShell's own errors, which name the cmdlet and often no more.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "powershell/record",
        fit: Fit::Markup,
        literals: &["^+ "],
        examples: &[says_nothing("+ frob\n+ ~~~~\n    + CategoryInfo          : NotSpecified")],
        read: Reading::With(read_record),
    },
    Rule {
        name: "powershell/classic",
        fit: Fit::Markup,
        literals: &["^+ FullyQualifiedErrorId"],
        examples: &[gives(
            "Move-Item : The item is in use.\n\
                At line:1 char:1\n    + FullyQualifiedErrorId : MoveItemIOError",
            Kind::CommandError,
            ITS_LINE,
        )],
        read: Reading::With(read_classic_view),
    },
    Rule {
        name: "powershell/concise",
        fit: Fit::Exact,
        literals: &["^Line |"],
        examples: &[gives(
            "Move-Item: a.ps1:2\nLine |\n   2 |  Move-Item a b\n     | The item is in use.",
            Kind::CommandError,
            "Move-Item: The item is in use.",
        )],
        read: Reading::With(read_concise_view),
    },
]);

/// The quoted command and the category of an error, which look like a shell's trace.
fn read_record(at: Cursor, _: &mut Notes) -> Option<Role> {
    at.text().strip_prefix("+ ")?;
    let mut from_here = std::iter::once(at.line()).chain(at.after().take(4));
    from_here.any(|line| line.trimmed().starts_with("+ CategoryInfo")).then_some(Role::Frame)
}

/// Windows PowerShell: `Cmdlet : message`, above a record. It dresses what a program writes to standard error the same way.
fn read_classic_view(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let id = at.text().strip_prefix("+ FullyQualifiedErrorId")?;
    let names_cmdlet = |line: &Line| line.trimmed().split_once(" : ").is_some_and(|(cmdlet, _)| !cmdlet.contains(' '));
    if !id.contains("NativeCommandError")
        && let Some(line) = at.before().take(10).find(names_cmdlet)
    {
        notes.problem(stated_by(line, Kind::CommandError, line.trimmed()), Strength::Exception);
    }
    Some(Role::Frame)
}

/// PowerShell 7: the cmdlet, `Line |`, the source, and the message in the gutter.
fn read_concise_view(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if at.text() != "Line |" {
        return None;
    }
    let heading = at.before().next()?;
    let framed = at.after().take(6).take_while(|line| line.text().contains(" | "));
    let gutter = framed.filter(|line| line.trimmed().starts_with('|') && !line.text().ends_with('~'));
    let words: Vec<&str> = gutter.clone().map(|line| line.trimmed()[1..].trim()).collect();
    let cmdlet = heading.trimmed().split(": ").next()?;
    let message = format!("{cmdlet}: {}", words.join(" "));
    notes.problem(stated_by(heading, Kind::CommandError, &message).quoting(gutter), Strength::Exception)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    const RECORD: &str =
        "At line:1 char:1\n+ frob\n+ ~~~~\n    + CategoryInfo          : NotSpecified\n    + FullyQualifiedErrorId : ";

    #[test]
    fn both_views() {
        let concise = "Move-Item: C:\\t\\a.ps1:2\nLine |\n   2 |  Move-Item a b\n     |  ~~~~~~~~~~~~~\n     | The \
            item is in use.";
        assert_eq!(cause(concise, CommandError, 1).message, "Move-Item: The item is in use.");
        cause(&format!("Move-Item : The item is in use.\n{RECORD}MoveItemIOError"), CommandError, 1);
    }

    #[test]
    fn a_programs_standard_error_is_not_an_error() {
        harmless(&format!("git : Switched to branch 'main'\n{RECORD}NativeCommandError"));
    }
}
