//! Yarn 1, and its later versions with their numbered messages.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "yarn/error",
        fit: Fit::Exact,
        literals: &[
            "^error Your lockfile", "^error Couldn't find", "^error Command \"", "is incompatible with this module",
        ],
        examples: &[gives(
            "error Your lockfile needs to be updated, but yarn was run with `--frozen-lockfile`.",
            Kind::ConfigureError,
            "Your lockfile needs to be updated, but yarn was run with `--frozen-lockfile`.",
        )],
        read: Reading::With(read_error),
    },
    Rule {
        name: "yarn/failure",
        fit: Fit::Exact,
        literals: &["^error Command failed with "],
        examples: &[fails("error Command failed with exit code 1.")],
        read: Reading::Matching(pattern!(r"^error Command failed with exit"), Meaning::Failure),
    },
    Rule {
        name: "yarn/aside",
        fit: Fit::Exact,
        literals: &["^info Visit https://yarnpkg", "^error Found incompatible module"],
        examples: &[says_nothing("error Found incompatible module.")],
        read: Reading::Literal(Meaning::Aside),
    },
    Rule {
        name: "yarn/message",
        fit: Fit::Exact,
        literals: &[
            "The lockfile would have been", "No candidates found", "Failed with errors in ", " can be deduped from ",
        ],
        examples: &[
            gives(
                "➤ YN0028: │ The lockfile would have been modified by this install, which is explicitly \
                forbidden.",
                Kind::ConfigureError,
                "The lockfile would have been modified by this install, which is explicitly forbidden.",
            ),
            fails("➤ YN0000: · Failed with errors in 1s 2ms"),
        ],
        read: Reading::With(read_numbered),
    },
])
.running(&[DEDUPE]);

const DEDUPE: Program = Program::fixed(&["yarn", "dedupe", "--check"]);

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let message = at.text().strip_prefix("error ")?;
    if pattern!(r#"^Command ".+" not found"#).matches(message) {
        return notes.error(found(at, Kind::CommandError, message));
    }
    pattern!(r"^Your lockfile needs|^Couldn't find (?:package|any versions)|is incompatible with this module")
        .find(message)?;
    notes.error(found(at, Kind::ConfigureError, message))
}

fn read_numbered(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (_, rest) = split_digits(at.text().trim_start_matches("➤ ").strip_prefix("YN")?)?;
    let message = rest.trim_start_matches([':', ' ', '│', '·']);
    if message.starts_with("Failed with errors in ") {
        return notes.failure();
    }
    // It fails only under `--check`.
    if message.contains(" can be deduped from ") {
        let finding = found(at, Kind::LintError, message).rerun_by(DEDUPE);
        return notes.problem(finding, Strength::Exception);
    }
    pattern!(r"^The lockfile would have been|No candidates found").find(message)?;
    notes.error(found(at, Kind::ConfigureError, message))
}
