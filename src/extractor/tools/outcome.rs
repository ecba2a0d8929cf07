//! Lines that prove how a build ended but never why, and lines that excuse an error.

use crate::extractor::clue::{Clue, Rule};
use crate::parser::{Cursor, Signal};
use crate::pattern::{pattern, starting_with};
use crate::text::{contains_any, starts_with_any};

pub const RULES: &[Rule] = &[
    Rule {
        literals: &[
            "returned", "linker command", "generated.", "as errors", "terminated.", "detected in the compil",
            "exception...", "LINK: command",
        ],
        read: read_echo,
    },
    Rule {
        literals: &["as expected", "as it should", "retrying", "will retry", "trying again", "falling back"],
        read: read_excuse,
    },
    Rule {
        literals: &[
            "fail", "exit", "return ", "error", "***", "incomplete", "unsuccessful", "NOT complete", "Fehler beim",
            "失败", "실패", "ELIFECYCLE",
        ],
        read: read_failure,
    },
    Rule {
        literals: &[
            "succe", "Finished ", "passed", "have been written", "erfolgreich", "成功", "test result: ok",
            "Result: PASS", "return code was",
        ],
        read: read_success,
    },
];

/// A tool repeats its own error, which a script may have expected.
fn read_echo(at: Cursor) -> Option<Clue> {
    let text = at.text();
    if text.starts_with("['") && text.contains("] exited with return code") {
        return Some(Clue::Signal(Signal::Failed));
    }
    const ECHOES: &[&str] = &[
        "ld returned ", "linker command failed with", "error generated.", "errors generated.",
        "being treated as errors", "compilation terminated.", "detected in the compilation of",
        "The build step threw an exception", "LINK: command \"",
    ];
    contains_any(text, ECHOES).then_some(Clue::Noise)
}

fn read_excuse(at: Cursor) -> Option<Clue> {
    let text = at.text();
    let signal = match () {
        () if contains_any(text, &[": error: ", "giving up", "not retrying", "Not retrying"]) => return None,
        () if pattern!(
            r"(?i)(?:reject|fail|refus|error)\w*\b.*, as (?:expected|it should)|(?:failed|rejected) as expected"
        )
        .matches(text) =>
        {
            Signal::Excused { output: None }
        }
        () => pattern!(r"(?i)\b(?:retrying|will retry|trying again|falling back)\b")
            .matches(text)
            .then_some(Signal::Retried { lines: 8 })?,
    };
    Some(Clue::Signal(signal))
}

fn read_failure(at: Cursor) -> Option<Clue> {
    let text = at.text().trim_start_matches("##[error]");
    if text.starts_with("-- ") && !text.contains("Configuring incomplete") || text.starts_with("See also ") {
        return Some(Clue::Noise);
    }
    let proves_failure = starting_with!(
        // Build tools
        r"\S*make\S*: \*\*\* (?:Waiting|Deleting|wait)",
        r"\S+: recipe for target .* failed",
        r"-- Configuring incomplete",
        r"CMake Generate step failed",
        r"\*\* [A-Z ]+ FAILED \*\*",
        r"Command \w+ (?:failed with|emitted errors)",
        r"Done [Bb]uilding [Pp]roject .*FAILED",
        r"Fehler beim Buildvorgang",
        r"生成失败",
        r"={10} .*(?:, [1-9]\d* (?i:failed|fehler)|失败 [1-9])",
        r"(?:ERROR|FAILED): Build (?:did NOT|failed)",
        r"error: (?:could not compile|Could not compile|aborting due to|build failed|fatalError)",
        r"error: (?:(?:doc)?test (?:run )?failed|\d+ targets? failed|\S+ command failed with exit)",
        r"warning: build failed",
        r"process didn't exit successfully",
        r"Build completed unsuccessfully",
        r"ninja failed with",
        r"#### failed to build",
        r"scons: building terminated",
        r"NMAKE : fatal error U1077",
        r".*error MSB(?:3073|3721|6006|8066)",
        // Test runners
        r"Errors while running CTest",
        r"test result: FAILED",
        r"\d+ FAILED TESTS?$",
        r"FAILED \((?:failures|errors)=",
        r"Result: FAIL",
        r"INFO: Build completed, .* FAILED",
        r"=+ .*\b[1-9]\d* (?:failed|errors?)\b.* in [\d.]+",
        // Package builders
        r"(?:error: )?Bad exit status from",
        r"dpkg-buildpackage: error",
        r"dh_auto_\w+: .*returned exit code",
        r"E: Build failure",
        r"Child return code was: [1-9-]",
        r"\* ERROR: .* failed \(\w+ phase\)",
        r"Copr build error: Build failed",
        r"==> ERROR: A failure occurred",
        r"Failed +<<< ",
        r"npm (?:ERR!|error) (?:Test failed|code ELIFECYCLE)",
        r"error Command failed with exit",
        // Scripts and CI systems
        r"Process completed with exit code [1-9]",
        r"(?:Bash|Cmd\.exe|PowerShell) exited with code '?[1-9-]",
        r"ERROR: (?:script returned exit code|Job failed: (?:exit|command terminated))",
        r"Exited with code (?:exit status )?[1-9]",
        r"(?:#\d+ )?ERROR:? (?:failed to (?:build: failed to )?solve: )?(?:process .* did not complete|executor failed)",
        r"(?:subprocess\.CalledProcessError: )?Command .* returned non-zero exit status",
        r"The command '.*' returned a non-zero code",
        concat!(
            r"(?i:(?:\W|\[\w+\]|error:)*(?:the )?(?:build|compilation|compile|linking|link|make) (?:has )?",
            r"fail(?:ed|ure)\W*(?:$|with (?:exit|error|an exc)|in \d|\(|after ))"
        ),
    );
    if proves_failure.matches(text) {
        return Some(Clue::Signal(Signal::Failed));
    }
    let only_repeats = starting_with!(
        r"ERROR: (?:Command failed|Exception\(|Step .* failed)",
        r"RPM build errors",
        r"EXCEPTION: \[Error",
        r"\* +(?:\S+ failed|Call stack|ebuild\.sh|environment,|die |.*\|\| die)",
        r"Fail-Stage",
        r"Status: ",
        r"The following (?:build commands failed|tests FAILED)",
        r"\(\d+ failures?\)",
        r"\d+ Error\(s\)",
        r"Target \S+ failed to build",
        r"Use --verbose_failures",
        r"For more information about",
        r"Some errors have detailed",
        r"npm (?:ERR!|error) (?:errno|Exit status|Failed at|A complete log|This is|$)",
        r"POST BUILD TASK",
        r"\W*\d+% tests passed",
        r"Error: Process completed",
    );
    (only_repeats.matches(text)
        || starts_with_any(text, &["***", "PLEASE ATTACH"]) && !text.contains(char::is_lowercase))
    .then_some(Clue::Noise)
}

fn read_success(at: Cursor) -> Option<Clue> {
    let text = at.text();
    if text.starts_with("-- Build files have been written") {
        return Some(Clue::Signal(Signal::CommandStarted));
    }
    let proves_success = starting_with!(
        r"\*\* [A-Z ]+ SUCCEEDED \*\*",
        r"={10} .*: \d+ succeeded, 0 failed",
        r"Finished .*target\(s\) in ",
        r"INFO: Build completed successfully",
        r"#### build completed successfully",
        r"100% tests passed",
        r"test result: ok",
        r"Result: PASS",
        r"All tests passed",
        r"=+ \d+ passed.* in [\d.]+",
        r"Der Buildvorgang wurde erfolgreich",
        r"已成功生成",
        r"Status: successful",
        r"Child return code was: 0",
        r"(?i:(?:\W|\[\w+\])*(?:build|compilation) (?:succeeded|success(?:ful)?|(?:completed|finished) successfully)\b)",
    );
    proves_success.matches(text).then_some(Clue::Signal(Signal::Succeeded))
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Verdict;

    #[test]
    fn a_consequence_proves_failure_but_is_no_cause() {
        for line in [
            "** BUILD FAILED **",
            "Build FAILED.",
            r#"C:\VS\a.targets(2,5): error MSB8066: Custom build for 'a.rule' exited with code 1."#,
            "##[error]Process completed with exit code 2.",
            "error: could not compile `till` (lib) due to 1 previous error",
            "make: *** [Makefile:9: all] Error 2",
        ] {
            let report = scan(line);
            assert!(report.verdict == Verdict::Failed && report.findings.is_empty(), "{line}");
        }
    }

    #[test]
    fn success_needs_evidence() {
        assert_eq!(scan("========== Build: 2 succeeded, 0 failed, 0 skipped ==========").verdict, Verdict::Passed);
        assert_eq!(scan("[1/9] CC a.o\n[2/9] CC b.o").verdict, Verdict::Unknown);
        harmless("===== Summary: 10 passed, 2 skipped, 0 failed");
        harmless("-- Performing Test HAVE_X - Failed\nFix: build failed on arm");
    }
}
