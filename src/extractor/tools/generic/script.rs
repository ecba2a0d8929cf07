//! What hand-written scripts and drivers without a file here say of how things went.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "script/failure",
        fit: Fit::Family,
        literals: &[
            "build fail", "build has fail", "compilation fail", "compilation has fail", "compile fail", "linking fail",
            "link fail", "make fail",
        ],
        examples: &[
            fails("Build FAILED."),
            fails("[ERROR] BUILD FAILURE"),
            fails("error: the build has failed with exit code 2"),
            fails("BUILD FAILED in 3s"),
        ],
        read: Reading::Matching(
            pattern!(
                r"(?i)^(?:\W|\[\w+\]|error:)*(?:the )?(?:(?:build|compilation)(?: has)?|compile|linking|link|make) ",
                r"fail(?:ed|ure)\W*(?:$|with (?:exit|error|an exc)|in \d|\(|after )"
            ),
            Meaning::Failure,
        ),
    },
    Rule {
        name: "script/success",
        fit: Fit::Family,
        literals: &[
            "build succe", "compilation succe", "build completed succ", "build finished succ",
            "compilation completed succ", "compilation finished succ",
        ],
        examples: &[passes("Build succeeded."), passes("[INFO] BUILD SUCCESS"), passes("Build completed successfully")],
        read: Reading::Matching(
            pattern!(
                r"(?i)^(?:\W|\[\w+\])*(?:build|compilation) (?:succeeded|success(?:ful)?|(?:completed",
                r"|finished) successfully)\b"
            ),
            Meaning::Success,
        ),
    },
    Rule {
        name: "script/excuse",
        fit: Fit::Program,
        literals: &["as expected", "retrying", "will retry", "trying again", "falling back"],
        examples: &[
            says_nothing("probe.c failed as expected"),
            gives("Download failed, retrying in 5 seconds", Kind::CommandError, ITS_LINE),
        ],
        read: Reading::With(read_excuse),
    },
]);

fn read_excuse(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    let is_last_try = pattern!(r"\b0 (?:retries|attempts|tries) (?:left|remaining)").matches(text);
    if is_last_try || contains_any(text, &[": error: ", "giving up", "not retrying", "Not retrying"]) {
        return None;
    }
    let was_meant = pattern!(r"(?i)(?:reject|fail|refus|error)\w*\b.*, as expected|(?:failed|rejected) as expected");
    if was_meant.matches(text) {
        return notes.close(ScopeKind::Command, Ending::Forgiven);
    }
    pattern!(r"(?i)\b(?:retrying|will retry|trying again|falling back)\b").find(text)?;
    notes.close(ScopeKind::Command, Ending::Retried);
    // If every try fails, this line may be all that says why.
    None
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
