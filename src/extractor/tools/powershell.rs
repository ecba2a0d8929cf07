//! PowerShell's own errors, which name the cmdlet and often no more.

use crate::extractor::clue::{Clue, Rule, Weight, found, stated_by};
use crate::model::Kind;
use crate::parser::Cursor;
use crate::text::starts_with_any;

pub const RULES: &[Rule] =
    &[Rule { literals: &["Line |"], read: read_concise_view }, Rule { literals: &[" : "], read: read_classic_view }];

/// PowerShell 7: the cmdlet, `Line |`, the source, and the message in the gutter.
fn read_concise_view(at: Cursor) -> Option<Clue> {
    let heading = at.before().next().filter(|_| at.text() == "Line |")?;
    let gutter = at
        .after()
        .take(6)
        .take_while(|line| line.text.contains(" | "))
        .filter(|line| line.trimmed().starts_with('|') && !line.text.ends_with('~'));
    let message: Vec<&str> = gutter.clone().map(|line| line.trimmed()[1..].trim()).collect();
    let cmdlet = heading.trimmed().split(": ").next()?;
    Some(Clue::Lead(
        stated_by(heading, Kind::CommandError, &format!("{cmdlet}: {}", message.join(" "))).quoting(gutter),
        Weight::Exception,
    ))
}

/// Windows PowerShell: `Cmdlet : message`, above a record. It dresses whatever a program writes to standard error the same way.
fn read_classic_view(at: Cursor) -> Option<Clue> {
    let id = at
        .after()
        .take(10)
        .map(|line| line.trimmed())
        .find(|text| starts_with_any(text, &["+ FullyQualifiedErrorId"]))?;
    let is_own = !id.contains("NativeCommandError") && !at.text().split(" : ").next()?.contains(' ');
    is_own.then(|| Clue::Lead(found(at, Kind::CommandError, at.text()), Weight::Exception))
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
