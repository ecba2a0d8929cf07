//! Composer.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "composer/conflict",
        fit: Fit::Exact,
        literals: &["requirements could not be resolved", "^Your lock file does not contain a compatible"],
        examples: &[gives(
            "Your requirements could not be resolved to an installable set of packages.\n\
                \n  Problem 1\n    - Root composer.json requires a/till",
            Kind::ConfigureError,
            "Root composer.json requires a/till",
        )],
        read: Reading::With(read_conflict),
    },
    Rule {
        name: "composer/script",
        fit: Fit::Exact,
        literals: &[" event returned with error code "],
        examples: &[fails("Script phpunit handling the test event returned with error code 1")],
        read: Reading::Literal(Meaning::Failure),
    },
]);

fn read_conflict(at: Cursor, notes: &mut Notes) -> Option<Role> {
    pattern!(r"requirements could not be resolved|^Your lock file does not contain a compatible").find(at.text())?;
    let problem = at.after().take(2).find(|line| line.trimmed().starts_with("- ")).unwrap_or(at.line());
    let finding = stated_by(problem, Kind::ConfigureError, problem.trimmed().trim_start_matches("- "));
    let details = at.after().take(5).take_while(|line| line.is_indented());
    notes.error(finding.quoting([at.line()]).quoting(details))
}
