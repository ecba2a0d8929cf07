//! apt, and Debian's package builders: dpkg-buildpackage, debhelper and sbuild.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "apt/no-package",
        fit: Fit::Exact,
        literals: &[
            "^E: Unable to locate package", "^E: Package ", "^unsat-dependency: ", "Unmet build dependencies: ",
        ],
        examples: &[
            gives("E: Unable to locate package zip-dev", Kind::ConfigureError, ITS_LINE),
            gives("E: Package 'zip-dev' has no installation candidate", Kind::ConfigureError, ITS_LINE),
        ],
        read: Reading::Matching(
            pattern!(
                r"^E: (?:Unable to locate package|Package .* has no installation candidate)",
                r"|^unsat-dependency: |Unmet build dependencies: "
            ),
            Meaning::Problem(Kind::ConfigureError, Strength::Telling),
        ),
    },
    Rule {
        name: "apt/conflict",
        fit: Fit::Exact,
        literals: &["^The following packages have unmet"],
        examples: &[gives(
            "The following packages have unmet dependencies:\n till : Depends: libzip5",
            Kind::ConfigureError,
            ITS_LINE,
        )],
        read: Reading::Listing(pattern!(r"^The following packages have unmet"), Kind::ConfigureError),
    },
    Rule {
        name: "dpkg/failure",
        fit: Fit::Exact,
        literals: &["^dpkg-buildpackage: error", "^dh_auto_", "^E: Build failure"],
        examples: &[
            fails("dpkg-buildpackage: error: debian/rules binary subprocess returned exit status 2"),
            fails("dh_auto_build: error: make -j4 returned exit code 2"),
        ],
        read: Reading::Matching(
            pattern!(r"^(?:dpkg-buildpackage: error|dh_auto_\w+: .*returned exit code|E: Build failure)"),
            Meaning::Failure,
        ),
    },
    Rule {
        name: "sbuild/status",
        fit: Fit::Exact,
        literals: &["^Status: ", "^Fail-Stage"],
        examples: &[passes("Status: successful"), says_nothing("Fail-Stage: build")],
        read: Reading::With(read_status),
    },
    Rule {
        name: "sbuild/timeout",
        fit: Fit::Status,
        literals: &["^E: Build killed with signal "],
        examples: &[gives("E: Build killed with signal TERM after 150 minutes of inactivity", Kind::Timeout, ITS_LINE)],
        read: Reading::Matching(
            pattern!(r"^E: Build killed with signal \w+ after"),
            Meaning::Problem(Kind::Timeout, Strength::Halt),
        ),
    },
    Rule {
        name: "debhelper/error",
        fit: Fit::Program,
        literals: &["^dh_", "^dpkg-", "^dh: "],
        examples: &[
            gives("dh_install: error: missing files, aborting", Kind::CommandError, ITS_LINE),
            gives(
                "dpkg-gensymbols: error: some symbols or patterns disappeared in the symbols file: see diff \
                output below",
                Kind::CommandError,
                ITS_LINE,
            ),
        ],
        read: Reading::With(read_packaging_error),
    },
    Rule {
        name: "dpkg/package",
        fit: Fit::Exact,
        literals: &["^dpkg: error processing "],
        examples: &[gives(
            "dpkg: error processing archive a.deb (--unpack):\n trying to overwrite '/usr/bin/till', \
                which is also in package shop 1.0",
            Kind::CommandError,
            "dpkg: error processing archive a.deb (--unpack): trying to overwrite '/usr/bin/till', \
                which is also in package shop 1.0",
        )],
        read: Reading::With(read_failed_package),
    },
]);

fn read_status(at: Cursor, notes: &mut Notes) -> Option<Role> {
    match strip_any(at.text(), &["Status: ", "Fail-Stage"])? {
        "successful" => notes.success(),
        _ => Some(Role::Context),
    }
}

fn read_packaging_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [program, message] = pattern!(r"^(dh(?:_\w+)?|dpkg-[a-z]+): error: (.*)").groups(at.text())?;
    let finding = found(at, Kind::CommandError, at.text());
    if contains_any(
        message,
        &["returned exit code", "returned exit status", "Aborting due to earlier", "due to the errors listed above"],
    ) {
        return notes.consequence(finding);
    }
    // The files that it means are in its warnings.
    let warnings = at
        .before()
        .take(20)
        .filter(|line| line.trimmed().strip_prefix(program).is_some_and(|rest| rest.starts_with(": warning: ")));
    // Scripts ask some of these programs questions, and do without an answer.
    let is_a_query =
        matches!(program, "dpkg-query" | "dpkg-parsechangelog" | "dpkg-architecture" | "dpkg-vendor" | "dpkg-divert");
    notes.problem(finding.quoting(warnings.take(4)), if is_a_query { Strength::Error } else { Strength::Known })
}

/// `dpkg -i` is often left to fail, for apt to mend.
fn read_failed_package(at: Cursor, notes: &mut Notes) -> Option<Role> {
    at.text().strip_prefix("dpkg: error processing ")?;
    let finding = found(at, Kind::CommandError, &format!("{} {}", at.text(), at.next_text()));
    notes.problem(finding.quoting(at.after().take(1)), Strength::Error)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn debhelper_yields_to_its_child() {
        cause(
            "dpkg-shlibdeps: error: cannot find library libzip.so.5 needed by till\ndh_shlibdeps: error: dpkg-shlibdeps -Ta returned exit code 2\ndh_shlibdeps: error: Aborting due to earlier error",
            CommandError,
            1,
        );
    }
}
