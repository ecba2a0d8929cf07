//! apt, and Debian's package builders: dpkg-buildpackage, debhelper and sbuild.

use crate::parser::prelude::*;

pub static TOOL: Tool = Tool::new(&[
    Rule {
        name: "apt/no-package",
        fit: Fit::Exact,
        literals: &[
            "^E: Unable to locate package", "^E: Package ", "^unsat-dependency: ", "Unmet build dependencies: ",
        ],
        examples: &["E: Unable to locate package zip-dev", "E: Package 'zip-dev' has no installation candidate"],
        read: Read::Matching(
            pattern!(
                r"^E: (?:Unable to locate package|Package .* has no installation candidate)|^unsat-dependency: |Unmet build dependencies: "
            ),
            Meaning::Problem(Kind::ConfigureError, Strength::Telling),
        ),
    },
    Rule {
        name: "apt/conflict",
        fit: Fit::Exact,
        literals: &["^The following packages have unmet"],
        examples: &["The following packages have unmet dependencies:\n till : Depends: libzip5"],
        read: Read::Listing(pattern!(r"^The following packages have unmet"), Kind::ConfigureError),
    },
    Rule {
        name: "dpkg/failure",
        fit: Fit::Exact,
        literals: &["^dpkg-buildpackage: error", "^dh_auto_", "^E: Build failure"],
        examples: &[
            "dpkg-buildpackage: error: debian/rules binary subprocess returned exit status 2",
            "dh_auto_build: error: make -j4 returned exit code 2",
        ],
        read: Read::Matching(
            pattern!(r"^(?:dpkg-buildpackage: error|dh_auto_\w+: .*returned exit code|E: Build failure)"),
            Meaning::Failure,
        ),
    },
    Rule {
        name: "sbuild/status",
        fit: Fit::Exact,
        literals: &["^Status: ", "^Fail-Stage"],
        examples: &["Status: successful", "Fail-Stage: build"],
        read: Read::With(read_status),
    },
    Rule {
        name: "sbuild/timeout",
        fit: Fit::Status,
        literals: &["^E: Build killed with signal "],
        examples: &["E: Build killed with signal TERM after 150 minutes of inactivity"],
        read: Read::Matching(
            pattern!(r"^E: Build killed with signal \w+ after"),
            Meaning::Problem(Kind::Timeout, Strength::Halt),
        ),
    },
]);

fn read_status(at: Cursor, notes: &mut Notes) -> Option<Role> {
    match strip_any(at.text(), &["Status: ", "Fail-Stage"])? {
        "successful" => notes.success(),
        _ => Some(Role::Context),
    }
}
