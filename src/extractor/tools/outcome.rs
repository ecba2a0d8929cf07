//! Lines that prove how a build ended but never why, and lines that excuse an error.

use crate::extractor::clue::{Clue, Rule};
use crate::parser::{Cursor, Signal};
use crate::pattern::pattern;
use crate::text::{contains_any, starts_with_any};

pub const RULES: &[Rule] = &[
    Rule {
        literals: &[
            "returned",
            "linker command",
            "generated.",
            "as errors",
            "terminated.",
            "detected in the compil",
            "exception...",
            "LINK: command",
        ],
        read: read_echo,
    },
    Rule { literals: &["as expected", "as it should", "retrying", "trying again", "falling back"], read: read_excuse },
    Rule {
        literals: &[
            "fail",
            "exit",
            "return ",
            "error",
            "***",
            "incomplete",
            "unsuccessful",
            "NOT complete",
            "Fehler beim",
            "失败",
            "실패",
            "ELIFECYCLE",
            "Stop.",
            "aborted!",
        ],
        read: read_failure,
    },
    Rule {
        literals: &[
            "succe",
            "Finished ",
            "passed",
            "have been written",
            "erfolgreich",
            "成功",
            "test result: ok",
            "Result: PASS",
            "return code was",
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
        "ld returned ",
        "linker command failed with",
        "error generated.",
        "errors generated.",
        "being treated as errors",
        "compilation terminated.",
        "detected in the compilation of",
        "The build step threw an exception",
        "LINK: command \"",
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
        () => pattern!(r"(?i)\b(?:retrying|trying again|falling back)\b")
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
    let proves_failure = pattern!(
        // Build tools
        r"^(?:\S*make\S*: \*\*\* (?:Waiting|Deleting|wait)|\S+: recipe for target .* failed|-- Configuring incomplete|CMake Generate step failed|\*\* [A-Z ]+ FAILED \*\*",
        r"|Command \w+ (?:failed with|emitted errors)|Done [Bb]uilding [Pp]roject .*FAILED|Fehler beim Buildvorgang|生成失败|=+ .*: \d+ [^,]+, [1-9]\d* |(?:ERROR|FAILED): Build (?:did NOT|failed)",
        r"|error: (?:could not compile|Could not compile|aborting due to|build failed|fatalError|(?:doc)?test (?:run )?failed|\d+ targets? failed|\S+ command failed with exit)|Build completed unsuccessfully",
        r"|ninja failed with|#### failed to build|scons: building terminated|NMAKE : fatal error U1077|.*error MSB(?:3073|3721|6006|8066)",
        // Test runners
        r"|Errors while running CTest|test result: FAILED|\d+ FAILED TESTS?$|FAILED \((?:failures|errors)=|Result: FAIL|=+ .*\b[1-9]\d* (?:failed|errors?)\b.* in [\d.]+",
        // Package builders
        r"|(?:error: )?Bad exit status from|dpkg-buildpackage: error|dh_auto_\w+: .*returned exit code|E: Build failure|Child return code was: [1-9-]|INFO: Build completed, .* FAILED|\* ERROR: .* failed \(\w+ phase\)|Copr build error: Build failed",
        r"|==> ERROR: A failure occurred|Failed +<<< |npm (?:ERR!|error) (?:Test failed|code ELIFECYCLE)|error Command failed with exit",
        // Scripts and CI systems
        r"|Process completed with exit code [1-9]|(?:Bash|Cmd\.exe|PowerShell) exited with code|ERROR: (?:script returned exit code|Job failed: (?:exit|command terminated))|Exited with code",
        r"|(?:#\d+ )?ERROR:? (?:failed to (?:build: failed to )?solve: )?(?:process .* did not complete|executor failed)|(?:subprocess\.CalledProcessError: )?Command .* returned non-zero exit status",
        r"|The command '.*' returned a non-zero code|(?i:(?:\W|\[\w+\]|error:)*(?:the )?(?:build|compilation|compile|linking|link|make) (?:has )?fail(?:ed|ure)\W*(?:$|with (?:exit|error|an exc)|in \d|\(|after )))"
    );
    if proves_failure.matches(text) {
        return Some(Clue::Signal(Signal::Failed));
    }
    let only_repeats = pattern!(
        r"^(?:ERROR: (?:Command failed|Exception\(|Step .* failed)|RPM build errors|EXCEPTION: \[Error|\* +(?:\S+ failed|Call stack|ebuild\.sh|environment,|die |.*\|\| die)|Fail-Stage|Status: ",
        r"|The following (?:build commands failed|tests FAILED)|\(\d+ failures?\)|\d+ Error\(s\)|Target \S+ failed to build|Use --verbose_failures|For more information about|Some errors have detailed",
        r"|warning: build failed|npm (?:ERR!|error) (?:errno|Exit status|Failed at|A complete log|This is|$)|process didn't exit successfully|POST BUILD TASK|\W*\d+% tests passed|Error: Process completed)"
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
    let proves_success = pattern!(
        r"^(?:\*\* [A-Z ]+ SUCCEEDED \*\*|=+ \w.*: \d+ [^,]+, 0 |Finished .*target\(s\) in |INFO: Build completed successfully|#### build completed successfully|100% tests passed",
        r"|test result: ok|Result: PASS|All tests passed|=+ \d+ passed.* in [\d.]+|Der Buildvorgang wurde erfolgreich|已成功生成|Status: successful|Child return code was: 0",
        r"|(?i:(?:\W|\[\w+\])*(?:build|compilation) (?:succeeded|success(?:ful)?|(?:completed|finished) successfully)\b))"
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
        harmless("-- Performing Test HAVE_X - Failed\nFix: build failed on arm");
    }
}
