//! gn.

mod rerun;

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "gn/error",
    fit: Fit::Exact,
    literals: &["^ERROR "],
    examples: &[
        gives("ERROR at //lib/BUILD.gn:3:9: Undefined identifier.", Kind::ConfigureError, "Undefined identifier.")
            .at("lib/BUILD.gn:3:9"),
        gives("ERROR Unresolved dependencies.", Kind::ConfigureError, "Unresolved dependencies."),
    ],
    read: Reading::With(read_error),
}])
.running(&[rerun::GENERATE, rerun::CHECK]);

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let rest = at.text().strip_prefix("ERROR ")?;
    let [file, line, column, message] =
        if starts_with_any(rest, &["Unresolved", "Dependency cycle", "Can't ", "Need exactly", "Duplicate"]) {
            ["", "", "", rest]
        } else {
            pattern!(r"^(?://)?(\S+?):(\d+):(\d+): (.*)").groups(rest.strip_prefix("at ")?)?
        };
    let is_detail = |line: &Line| {
        !starts_with_any(line.trimmed(), &["+ ", "ninja", "FAILED", "Traceback", "Command ", "program ", "INFO:"])
    };
    let details = at.after().take(if file.is_empty() { 4 } else { 3 }).take_while(is_detail);
    let finding = found(at, Kind::ConfigureError, message).located(file, line, column).quoting(details);
    let finding = finding.rerun_as(rerun::Configuration, None, notes);
    notes.problem(finding, Strength::Fatal)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn the_place_is_in_the_repository() {
        assert_eq!(
            place(&cause("ERROR at //lib/BUILD.gn:3:9: Undefined identifier.", ConfigureError, 1)),
            "lib/BUILD.gn:3:9"
        );
    }
}
