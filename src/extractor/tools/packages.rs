//! Dependency resolvers: dnf, rpm, apt, pip, conda, npm and pkg-config.

use crate::extractor::clue::{Clue, Rule, Weight, found};
use crate::model::Kind;
use crate::parser::Cursor;
use crate::pattern::starting_with;

pub const RULES: &[Rule] = &[Rule {
    literals: &[
        "No match for argument", "nothing provides", "No matching package", "Failed to resolve the transaction",
        "Unable to find a match", "build dependencies", "unmet dependencies", "Unable to locate package",
        "no installation candidate", "unsat-dependency", "satisfies the requirement", "ResolutionImpossible",
        "Cannot install", "NotFoundError", "UnsatisfiableError", "ERESOLVE", "ETARGET", "resolve dependencies",
        "could not find compatible", "could not be resolved", "unable to select packages", "target not found",
        "pkg-config search path", "conflicting requests",
    ],
    read: read_resolver,
}];

fn read_resolver(at: Cursor) -> Option<Clue> {
    let text = at.text();
    let names_package = starting_with!(
        r"No match for argument",
        r"No matching package to install",
        r"(?:- |Problem(?: \d+)?: )?nothing provides",
        r"Error: Unable to find a match",
        r"E: Unable to locate package",
        r"E: Package .* has no installation candidate",
        r"unsat-dependency: ",
        r"ERROR: (?:Could not find a version that satisfies|Cannot install)",
        r"error: target not found",
        r".*Unmet build dependencies: ",
        r"Package \S+ was not found in the pkg-config",
    );
    if names_package.matches(text) {
        // pip finds no version if it cannot reach the index.
        if at.previous_text().contains("connection broken by") {
            return Some(Clue::Lead(found(at, Kind::Network, text).quoting(at.before().take(1)), Weight::Machine));
        }
        return Some(Clue::Lead(found(at, Kind::ConfigureError, text.trim_start_matches("- ")), Weight::Machine));
    }
    let heads_a_list = starting_with!(
        r"Failed to resolve the transaction",
        r"error: Failed build dependencies",
        r"The following packages have unmet",
        r"ERROR: unable to select packages",
        r"Problem.*: (?:conflicting|cannot install)",
        r"(?:Packages?NotFound|Unsatisfiable)Error",
        r"npm (?:ERR!|error) code E(?:RESOLVE|TARGET)",
        r".*(?:Could not resolve dependencies|could not find compatible versions|requirements could not be resolved)",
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
