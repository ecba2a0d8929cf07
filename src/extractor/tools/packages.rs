//! Dependency resolvers: dnf, rpm, apt, pip, conda, npm and pkg-config.

use crate::extractor::clue::{Clue, Rule, Weight, found};
use crate::model::Kind;
use crate::parser::Cursor;
use crate::pattern::pattern;

pub const RULES: &[Rule] = &[Rule {
    literals: &[
        "No match for argument",
        "nothing provides",
        "No matching package",
        "Failed to resolve the transaction",
        "Unable to find a match",
        "build dependencies",
        "unmet dependencies",
        "Unable to locate package",
        "no installation candidate",
        "unsat-dependency",
        "satisfies the requirement",
        "ResolutionImpossible",
        "Cannot install",
        "NotFoundError",
        "UnsatisfiableError",
        "ERESOLVE",
        "ETARGET",
        "resolve dependencies",
        "could not find compatible",
        "could not be resolved",
        "unable to select packages",
        "target not found",
        "pkg-config search path",
        "conflicting requests",
    ],
    read: read_resolver,
}];

fn read_resolver(at: Cursor) -> Option<Clue> {
    let text = at.text();
    let names_package = pattern!(
        r"^(?:No match for argument|No matching package to install|(?:- |Problem(?: \d+)?: )?nothing provides|Error: Unable to find a match|E: Unable to locate package|E: Package .* has no installation candidate",
        r"|unsat-dependency: |ERROR: (?:Could not find a version that satisfies|Cannot install)|error: target not found|.*Unmet build dependencies: |Package \S+ was not found in the pkg-config)"
    );
    if names_package.matches(text) {
        // pip finds no version if it cannot reach the index.
        if at.previous_text().contains("connection broken by") {
            return Some(Clue::Lead(found(at, Kind::Network, text).quoting(at.before().take(1)), Weight::Machine));
        }
        return Some(Clue::Lead(found(at, Kind::ConfigureError, text.trim_start_matches("- ")), Weight::Machine));
    }
    let heads_a_list = pattern!(
        r"^(?:Failed to resolve the transaction|error: Failed build dependencies|The following packages have unmet|ERROR: unable to select packages|Problem.*: (?:conflicting|cannot install)",
        r"|(?:Packages?NotFound|Unsatisfiable)Error|npm (?:ERR!|error) code E(?:RESOLVE|TARGET)|.*(?:Could not resolve dependencies|could not find compatible versions|requirements could not be resolved))"
    );
    heads_a_list
        .matches(text)
        .then(|| Clue::Lead(found(at, Kind::ConfigureError, text).quoting(at.after().take(2)), Weight::Exception))
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn the_line_that_names_the_package_leads() {
        cause(
            "Failed to resolve the transaction:\nNo match for argument: zip-devel\nERROR: Command failed:",
            ConfigureError,
            2,
        );
        cause("Reading package lists...\nE: Unable to locate package zip-dev", ConfigureError, 2);
        cause("error: Failed build dependencies:\n\tzip-devel is needed by till-1.0", ConfigureError, 1);
    }

    #[test]
    fn installing_is_not_failing() {
        harmless("Installing build dependencies: finished with status 'done'");
    }
}
