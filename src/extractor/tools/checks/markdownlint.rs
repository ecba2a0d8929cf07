//! markdownlint, through either of its commands or as a library, and mdl.

use crate::extractor::tools::helpers::lint::{self, Entry};
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "markdownlint/offence",
    fit: Fit::Exact,
    literals: &[" MD0"],
    examples: &[
        gives(
            "a.md:2 error MD001/heading-increment Heading levels",
            Kind::LintError,
            "MD001/heading-increment Heading levels",
        )
        .at("a.md:2"),
        gives(
            "a.md:8:22 MD009/no-trailing-spaces Trailing spaces",
            Kind::LintError,
            "MD009/no-trailing-spaces Trailing spaces",
        )
        .at("a.md:8:22"),
        gives(
            "a.md: 78: MD031/blanks-around-fences Fenced code",
            Kind::LintError,
            "MD031/blanks-around-fences Fenced code",
        )
        .at("a.md:78"),
    ],
    read: Reading::With(read_offence),
}]);

fn read_offence(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let entry = pattern!(r"^(.+?): ?(\d+)(?::(\d+))?:? (?:error )?(MD\d{3}[/ ].*?)(?: https://\S+)?$");
    let [file, line, column, message] = entry.groups(at.text())?;
    // Each of its commands reads another configuration, and the line does not say which ran.
    lint::offence(at, Entry { file, line, column, message }.finding(at.line()), notes)
}
