//! Nix.

use crate::extractor::tools::helpers::consequence::consequence_above_output;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "nix/builder",
        fit: Fit::Exact,
        literals: &["'/nix/store/"],
        examples: &[
            gives(
                "error: builder for '/nix/store/a-till.drv' failed with exit code 2;",
                Kind::CommandError,
                "builder for '/nix/store/a-till.drv' failed with exit code 2;",
            ),
            fails("error: 1 dependencies of derivation '/nix/store/a-shop.drv' failed to build"),
            gives(
                "error: hash mismatch in fixed-output derivation '/nix/store/a-source.drv':",
                Kind::CommandError,
                "hash mismatch in fixed-output derivation '/nix/store/a-source.drv':",
            ),
        ],
        read: Reading::With(read_build_error),
    },
    Rule {
        name: "nix/evaluation",
        fit: Fit::Exact,
        literals: &["^error: "],
        examples: &[gives(
            "error: undefined variable 'zip'\n       at /w/flake.nix:3:5:",
            Kind::ConfigureError,
            "undefined variable 'zip'",
        )
        .at("/w/flake.nix:3:5")],
        read: Reading::With(read_evaluation_error),
    },
    Rule {
        name: "nix/aside",
        fit: Fit::Exact,
        literals: &["^Reason: builder failed with", "^Reason: 1 dependency failed"],
        examples: &[says_nothing("Reason: builder failed with exit code 2.")],
        read: Reading::Literal(Meaning::Aside),
    },
    Rule {
        name: "nix/failure",
        fit: Fit::Exact,
        literals: &["^For full logs, run"],
        examples: &[fails("For full logs, run 'nix log /nix/store/a-till.drv'.")],
        read: Reading::Literal(Meaning::Failure),
    },
]);

fn read_build_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let message = at.text().strip_prefix("error: ").unwrap_or(at.text());
    let (subject, _) = message.split_once(" '/nix/store/")?;
    let finding = || found(at, Kind::CommandError, message);
    match subject {
        "hash mismatch in fixed-output derivation" => notes.error(finding().quoting(at.after().take(2))),
        "Cannot build" if at.next_text().contains("dependenc") => notes.failure(),
        "builder for" | "Cannot build" => consequence_above_output(at, finding(), &["For full logs, run"], notes),
        "build of" | "cannot build derivation" => notes.failure(),
        _ if subject.ends_with("dependencies of derivation") => notes.failure(),
        _ => None,
    }
}

fn read_evaluation_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let message = at.text().strip_prefix("error: ")?;
    let place = place_at_end(at.next_text().strip_prefix("at ")?).filter(|place| place.file.ends_with(".nix"))?;
    notes.error(found(at, Kind::ConfigureError, message).placed(Some(place)))
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn a_builder_yields_to_its_log() {
        cause(
            "error: builder for '/nix/store/a-till.drv' failed with exit code 2;\n       last 2 log lines:\n       > a.c:3:5: error: 'n' undeclared\n       > make: *** [Makefile:2: a.o] Error 1\nerror: 1 dependencies of derivation '/nix/store/a-shop.drv' failed to build",
            CompileError,
            3,
        );
        let log = "error: undefined variable 'zip'\n\n       at /w/flake.nix:3:5:";
        assert_eq!(place(&cause(log, ConfigureError, 1)), "/w/flake.nix:3:5");
    }
}
