//! dnf, rpmbuild, and the builders around them: mock, Copr and the Open Build Service.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool {
    relays: &["DEBUG: ", "DEBUG util.py:9:  ", "DEBUG util.py:9: "],
    programs: &[],
    dialect: &Dialect::PLAIN,
    rules: &[
        Rule {
            name: "dnf/no-package",
            fit: Fit::Exact,
            literals: &["^No match for argument", "^No matching package to install", "^Error: Unable to find a match"],
            examples: &[gives("No match for argument: zip-devel", Kind::ConfigureError, ITS_LINE)],
            read: Reading::Literal(Meaning::Problem(Kind::ConfigureError, Strength::Telling)),
        },
        Rule {
            name: "dnf/nothing-provides",
            fit: Fit::Exact,
            literals: &["nothing provides"],
            examples: &[gives(
                "  - nothing provides libzip.so.5 needed by till-1.0",
                Kind::ConfigureError,
                "nothing provides libzip.so.5 needed by till-1.0",
            )],
            read: Reading::With(read_nothing_provides),
        },
        Rule {
            name: "dnf/conflict",
            fit: Fit::Exact,
            literals: &["^Failed to resolve the transaction", "^Problem"],
            examples: &[
                gives("Failed to resolve the transaction:", Kind::ConfigureError, ITS_LINE),
                gives("Problem 1: conflicting requests", Kind::ConfigureError, ITS_LINE),
            ],
            read: Reading::Listing(
                pattern!(r"^Failed to resolve the transaction|^Problem.*: (?:conflicting|cannot install)"),
                Kind::ConfigureError,
            ),
        },
        Rule {
            name: "rpmbuild/dependencies",
            fit: Fit::Exact,
            literals: &["^error: Failed build dependencies"],
            examples: &[gives(
                "error: Failed build dependencies:\n\tzip-devel is needed by till-1.0",
                Kind::ConfigureError,
                ITS_LINE,
            )],
            read: Reading::Listing(pattern!(r"^error: Failed build dependencies"), Kind::ConfigureError),
        },
        Rule {
            name: "rpmbuild/failure",
            fit: Fit::Exact,
            literals: &["^error: Bad exit status from", "^Bad exit status from", "^Copr build error: Build failed"],
            examples: &[fails("error: Bad exit status from /var/tmp/rpm-tmp.a1 (%build)")],
            read: Reading::Literal(Meaning::Failure),
        },
        Rule {
            name: "mock/exit-code",
            fit: Fit::Exact,
            literals: &["^Child return code was: "],
            examples: &[fails("Child return code was: 1")],
            read: Reading::With(read_exit_code),
        },
        Rule {
            name: "mock/aside",
            fit: Fit::Exact,
            literals: &["^ERROR: Command failed", "^ERROR: Exception(", "^RPM build errors", "^EXCEPTION: [Error"],
            examples: &[says_nothing("RPM build errors:")],
            read: Reading::Literal(Meaning::Aside),
        },
        Rule {
            name: "copr/timeout",
            fit: Fit::Status,
            literals: &["Copr timeout"],
            examples: &[gives("!! Copr timeout => sending INT", Kind::Timeout, ITS_LINE)],
            read: Reading::Literal(Meaning::Problem(Kind::Timeout, Strength::Halt)),
        },
        Rule {
            name: "obs/timeout",
            fit: Fit::Status,
            literals: &["^Job seems to be stuck here"],
            examples: &[gives(
                "Job seems to be stuck here, killed. (after 28800 seconds of inactivity)",
                Kind::Timeout,
                ITS_LINE,
            )],
            read: Reading::Literal(Meaning::Problem(Kind::Timeout, Strength::Halt)),
        },
        Rule {
            name: "rpmbuild/error",
            fit: Fit::Exact,
            literals: &["^error: ", "^ERROR   0", "^ERROR 0", "^*** ERROR: "],
            examples: &[
                gives("error: File not found: /w/BUILDROOT/usr/bin/till", Kind::CommandError, ITS_LINE),
                gives(
                    "error: Installed (but unpackaged) file(s) found:\n   /usr/bin/till",
                    Kind::CommandError,
                    ITS_LINE,
                ),
                gives("error: line 12: Unknown tag: Licence: MIT", Kind::CommandError, ITS_LINE),
            ],
            read: Reading::With(read_rpmbuild_error),
        },
        Rule {
            name: "obs/failure",
            fit: Fit::Exact,
            literals: &[" failed \"build "],
            examples: &[fails("host1 failed \"build till.spec\" at Wed Jun 11 16:28:46 UTC 2025.")],
            read: Reading::Matching(pattern!(r#"^\S+ failed "build .*" at "#), Meaning::Failure),
        },
        Rule {
            name: "obs/success",
            fit: Fit::Exact,
            literals: &[" finished \"build "],
            examples: &[passes("host1 finished \"build till.spec\" at Wed Jun 11 16:28:46 UTC 2025.")],
            read: Reading::Matching(pattern!(r#"^\S+ finished "build .*" at "#), Meaning::Success),
        },
        Rule {
            name: "rpmlint/badness",
            fit: Fit::Exact,
            literals: &["(Badness: "],
            examples: &[gives(
                "till.x86_64: E: no-return-in-nonvoid-function (Badness: 10000) a.c:3",
                Kind::CommandError,
                ITS_LINE,
            )],
            read: Reading::Matching(
                pattern!(r": E: \S+ \(Badness: \d{3,}\)"),
                Meaning::Problem(Kind::CommandError, Strength::Specific),
            ),
        },
    ],
};

fn read_nothing_provides(at: Cursor, notes: &mut Notes) -> Option<Role> {
    pattern!(r"^(?:- |Problem(?: \d+)?: )?nothing provides").find(at.text())?;
    notes.problem(found(at, Kind::ConfigureError, at.text().trim_start_matches("- ")), Strength::Telling)
}

fn read_exit_code(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let code = at.text().strip_prefix("Child return code was: ")?;
    notes.close(ScopeKind::Command, Ending::of(code == "0"))
}

fn read_rpmbuild_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    pattern!(
        r"^error: (?:(?:File|Directory) not found(?: by glob)?: /|Installed \(but unpackaged\)|Bad (?:source|file): /",
        r#"|Empty %files file|Could not open %files file|File must begin with "/"|Architecture is (?:not included|excluded)"#,
        r"|Arch dependent binaries in noarch|line \d+: (?:Unknown tag|Illegal char|Dependency tokens|Empty tag|second %)",
        r"|No patch number|%patchN is obsolete|File /\S+/SOURCES/\S+: No such file)",
        r"|^ERROR +0\d{3}: file '.*' contains|^\*\*\* ERROR: (?:ambiguous python shebang|No build ID note)"
    ).find(text)?;
    let files = at.after().take(5).take_while(|line| text.ends_with(':') && line.trimmed().starts_with('/'));
    notes.error(found(at, Kind::CommandError, text).quoting(files))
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
        cause("error: Failed build dependencies:\n\tzip-devel is needed by till-1.0", ConfigureError, 1);
    }

    #[test]
    fn packaging_errors() {
        cause("error: Installed (but unpackaged) file(s) found:\n   /usr/bin/till\nRPM build errors:", CommandError, 1);
    }
}
