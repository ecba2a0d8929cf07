//! pip.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "pip/no-package",
        fit: Fit::Exact,
        literals: &[
            "^ERROR: Could not find a version that satisfies",
            "^ERROR: Cannot install",
            "^Could not find a version that satisfies",
        ],
        examples: &[gives(
            "ERROR: Could not find a version that satisfies the requirement till",
            Kind::ConfigureError,
            ITS_LINE,
        )],
        read: Reading::With(read_no_package),
    },
    Rule {
        name: "pip/unusable",
        fit: Fit::Exact,
        literals: &[
            "requires a different Python", "^ERROR: THESE PACKAGES DO NOT MATCH", "^ERROR: Invalid requirement",
        ],
        examples: &[gives(
            "ERROR: Package 'till' requires a different Python: 3.8.1 not in '>=3.9'",
            Kind::ConfigureError,
            ITS_LINE,
        )],
        read: Reading::Matching(
            starting_with!(
                r"ERROR: (?:Package .* requires a different Python|THESE PACKAGES DO NOT MATCH|Invalid requirement)"
            ),
            Meaning::Problem(Kind::ConfigureError, Strength::Telling),
        ),
    },
    Rule {
        name: "pip/aside",
        fit: Fit::Exact,
        literals: &[
            "^ERROR: pip's dependency resolver does not",
            "^error: subprocess-exited-with-error",
            "^error: metadata-generation-failed",
            "^error: legacy-install-failure",
            "^ERROR: ResolutionImpossible",
            "^[notice] ",
        ],
        examples: &[says_nothing(
            "ERROR: pip's dependency resolver does not currently take into account all the packages",
        )],
        read: Reading::Literal(Meaning::Aside),
    },
]);

fn read_no_package(at: Cursor, notes: &mut Notes) -> Option<Role> {
    strip_any(
        at.text(),
        &[
            "ERROR: Could not find a version that satisfies",
            "ERROR: Cannot install",
            "Could not find a version that satisfies",
        ],
    )?;
    // It finds no version if it cannot reach the index.
    if at.previous_text().contains("connection broken by") {
        return notes.problem(found(at, Kind::Network, at.text()).quoting(at.before().take(1)), Strength::Telling);
    }
    notes.problem(found(at, Kind::ConfigureError, at.text()), Strength::Telling)
}
