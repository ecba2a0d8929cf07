//! Services of which only the closing line is known: their own word that a job failed.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "amplify/failure",
        fit: Fit::Exact,
        literals: &["!!! Build failed", "!!! Non-Zero Exit Code"],
        examples: &[fails("[ERROR]: !!! Non-Zero Exit Code detected")],
        read: Reading::Matching(
            starting_with!(r"(?:\[ERROR\]: )?!!! (?:Build failed|Non-Zero Exit Code)"),
            Meaning::JobFailure,
        ),
    },
    Rule {
        name: "appveyor/failure",
        fit: Fit::Exact,
        literals: &["^Command exited with code ", "^Command executed with exception"],
        examples: &[fails("Command exited with code 1")],
        read: Reading::Matching(
            starting_with!(r"Command exited with code -?[1-9]", r"Command executed with exception$"),
            Meaning::Failure,
        ),
    },
    Rule {
        name: "bamboo/failure",
        fit: Fit::Exact,
        literals: &["Failing task since return code"],
        examples: &[fails("Failing task since return code of [make] was 2 while expected 0")],
        read: Reading::Matching(
            starting_with!(r"(?:simple\s+\S+ \S+\s+)?Failing task since return code"),
            Meaning::JobFailure,
        ),
    },
    Rule {
        name: "bitrise/failure",
        fit: Fit::Exact,
        literals: &["^Bitrise build failed"],
        examples: &[fails("Bitrise build failed")],
        read: Reading::Matching(starting_with!(r"Bitrise build failed"), Meaning::JobFailure),
    },
    Rule {
        name: "cloud-build/failure",
        fit: Fit::Exact,
        literals: &["^ERROR: build step ", "^ERROR: (gcloud.builds.submit) build "],
        examples: &[fails("ERROR: build step 1 \"gcc\" failed: step exited with non-zero status: 2")],
        read: Reading::Matching(
            starting_with!(
                r#"ERROR: build step \d+ ".*" failed: (?:step exited|exit status)"#,
                r"ERROR: \(gcloud\.builds\.submit\) build \S+ completed with status"
            ),
            Meaning::JobFailure,
        ),
    },
    Rule {
        name: "cloudflare/failure",
        fit: Fit::Exact,
        literals: &["^Failed: build command exited", "^Failed: error occurred while running"],
        examples: &[fails("Failed: build command exited with code: 1")],
        read: Reading::Matching(
            starting_with!(r"Failed: (?:build command exited with code|error occurred while running \w+ command)"),
            Meaning::JobFailure,
        ),
    },
    Rule {
        name: "codemagic/failure",
        fit: Fit::Exact,
        literals: &["^Build failed :|", "` exited with status code "],
        examples: &[fails("Step 4 script `Build` exited with status code 2")],
        read: Reading::Matching(
            starting_with!(r"Build failed :\|", r"Step \d+ script `.*` exited with status code [1-9]"),
            Meaning::JobFailure,
        ),
    },
    Rule {
        name: "heroku/failure",
        fit: Fit::Exact,
        literals: &["Push rejected, ", "Push failed"],
        examples: &[fails(" !     Push rejected, failed to compile Node.js app.")],
        read: Reading::Matching(starting_with!(r"(?:remote: +)?! +Push (?:rejected, |failed$)"), Meaning::JobFailure),
    },
    Rule {
        name: "netlify/failure",
        fit: Fit::Exact,
        literals: &["^Failing build: ", "^Failed during stage ", "^Build failed due to ", "^\"build.command\" failed"],
        examples: &[fails("10:04:05 AM: Failing build: Failed to build site")],
        read: Reading::Matching(
            starting_with!(
                r"Failing build: ",
                r"Failed during stage '.*': Build script returned",
                r"Build failed due to an? \w+ error: Build script returned",
                r#""build\.command" failed"#
            ),
            Meaning::JobFailure,
        ),
    },
    Rule {
        name: "render/failure",
        fit: Fit::Exact,
        literals: &["^==> Build failed", "^==> Exited with status "],
        examples: &[fails("==> Build failed 😞")],
        read: Reading::Matching(starting_with!(r"==> (?:Build failed|Exited with status [1-9])"), Meaning::JobFailure),
    },
    Rule {
        name: "taskcluster/failure",
        fit: Fit::Exact,
        literals: &["Unsuccessful task run with exit code"],
        examples: &[fails(
            "[taskcluster 2026-01-02 03:04:05.678Z] Unsuccessful task run with exit code: 2 completed \
                in 9 seconds",
        )],
        read: Reading::Matching(starting_with!(r"Unsuccessful task run with exit code"), Meaning::JobFailure),
    },
    Rule {
        name: "teamcity/failure",
        fit: Fit::Exact,
        literals: &[
            "^##teamcity[buildProblem ",
            "^##teamcity[buildStatus status='FAILURE'",
            "^Process exited with code ",
        ],
        examples: &[fails("Process exited with code 2 (Step: Build (Command Line))")],
        read: Reading::Matching(
            starting_with!(
                r"##teamcity\[(?:buildProblem |buildStatus status='FAILURE')",
                r"Process exited with code -?[1-9]\d*(?:$| \(Step: )"
            ),
            Meaning::Failure,
        ),
    },
    Rule {
        name: "vercel/failure",
        fit: Fit::Exact,
        literals: &["^Error: Command \""],
        examples: &[fails("Error: Command \"npm run build\" exited with 1")],
        read: Reading::Matching(starting_with!(r#"Error: Command ".*" exited with [1-9]"#), Meaning::JobFailure),
    },
    Rule {
        name: "zuul/failure",
        fit: Fit::Exact,
        literals: &["RUN END RESULT_TIMED_OUT"],
        examples: &[gives("RUN END RESULT_TIMED_OUT: [untrusted : playbooks/run.yaml]", Kind::Timeout, ITS_LINE)],
        read: Reading::Matching(
            starting_with!(r"(?:\| )?RUN END RESULT_TIMED_OUT"),
            Meaning::Problem(Kind::Timeout, Strength::Halt),
        ),
    },
]);

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Verdict;

    #[test]
    fn a_services_word_fails_the_log_whatever_follows() {
        let footer = "Docs\nPricing\nTerms\nStatus\nBlog\nBuild succeeded.";
        for ending in ["9:04:05 PM: Failing build: Failed to build site", "Error: Command \"make\" exited with 2"] {
            let report = scan(&format!("frob: error: no till\n{ending}\n{footer}"));
            assert_eq!((report.verdict, lines_of(&report)), (Verdict::Failed, vec![1]), "{ending}");
        }
    }
}
