//! Gradle.

use crate::extractor::tools::helpers::stack_frames::frame_of_test;
use crate::extractor::tools::helpers::test_report::explained_test;
use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool {
    relays: &["C/C++: "],
    programs: &[],
    dialect: &Dialect::PLAIN,
    rules: &[
        Rule {
            name: "gradle/test",
            fit: Fit::Status,
            literals: &[" FAILED"],
            examples: &[
                gives(
                    "CartTest > adds() FAILED\n    java.lang.AssertionError at CartTest.java:4",
                    Kind::TestFailure,
                    "CartTest > adds(): java.lang.AssertionError at CartTest.java:4",
                )
                .at("CartTest.java:4"),
                says_nothing("> Task :shop:test FAILED"),
            ],
            read: Reading::With(read_test),
        },
        Rule {
            name: "gradle/failure",
            fit: Fit::Status,
            literals: &["^* What went wrong:"],
            examples: &[gives(
                "* What went wrong:\nExecution failed for task ':jar'.\n> Entry a.txt is a duplicate",
                Kind::CommandError,
                "Entry a.txt is a duplicate",
            )],
            read: Reading::With(read_failure),
        },
        Rule {
            name: "gradle/aside",
            fit: Fit::Exact,
            literals: &[
                "^* Try:", "^Run with --", "^* Get more help at", "^Get more help at", "^* Exception is:",
                "^Execution failed for task '",
            ],
            examples: &[says_nothing("* Try:")],
            read: Reading::Literal(Meaning::Aside),
        },
    ],
};

fn unquoted(line: Line<'_>) -> &str {
    line.trimmed().trim_start_matches("> ")
}

fn read_test(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let name = unquoted(at.line()).strip_suffix(" FAILED")?;
    if name.starts_with("Task :") {
        return Some(Role::Context);
    }
    if !name.contains(" > ") || name.contains("::") {
        return None;
    }
    let body = at.after().take_while(|line| line.is_indented());
    let test = explained_test(at, name, body.clone()).placed(frame_of_test(name, body));
    notes.failed_case(test)
}

/// A heading follows, and under it a chain of causes of which the innermost says the most.
fn read_failure(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if at.text() != "* What went wrong:" {
        return None;
    }
    let report: Vec<Line> =
        at.after().take_while(|line| !starts_with_any(line.trimmed(), &["* ", "BUILD FAILED"])).collect();
    let heading = *report.first()?;
    let is_cause = |line: &Line| line.quote_depth() > heading.quote_depth() || line.trimmed().starts_with("> ");
    let causes = report.iter().skip(1).copied().skip_while(|line| !is_cause(line)).take_while(is_cause);
    let cause = causes.take(8).last().unwrap_or(heading);
    let kind = kind_of(&report);
    let mut finding = stated_by(cause, kind, unquoted(cause)).quoting(report.iter().copied().take(8));
    if let Some([file, line]) = pattern!(r"^\w+(?: file)? '(.+)' line: (\d+)$").groups(at.previous_text()) {
        finding = finding.located(file, line, "");
    }
    let is_consequence = pattern!(
        r"There were failing tests|Compilation (?:failed|error)|non-zero exit value|rule violations were found",
        r"|Lint found|Build command failed|ninja: |[Ee]rror while executing process|See (?:the )?(?:log|console|report)"
    );
    if report.iter().take(8).any(|line| is_consequence.matches(line.text())) {
        return notes.consequence(finding);
    }
    notes.error(finding);
    notes.failure()
}

fn kind_of(report: &[Line]) -> Kind {
    let says = |phrases: &[&str]| report.iter().take(4).any(|line| contains_any(line.text(), phrases));
    if says(&["Could not resolve", "Could not determine", "A problem occurred", "Plugin [id", "Could not compile"]) {
        Kind::ConfigureError
    } else if says(&["not found in root project", "not found in project", "Circular dependency"]) {
        Kind::BuildGraphError
    } else if says(&["violations", "Lint found", "spotless", "ktlint", "detekt"]) {
        Kind::LintError
    } else if says(&["failing tests"]) {
        Kind::TestFailure
    } else {
        Kind::CommandError
    }
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn a_failed_task_yields_to_its_test() {
        let log = "> Task :test FAILED\n\nCartTest > adds() FAILED\n    java.lang.AssertionError at CartTest.java:4\n\n\
            * What went wrong:\nExecution failed for task ':test'.\n> There were failing tests.\n\n* Try:";
        assert_eq!(place(&cause(log, TestFailure, 3)), "CartTest.java:4");
        assert_eq!(failed(log).findings.len(), 1);
    }

    #[test]
    fn the_innermost_cause_leads() {
        let log = "* What went wrong:\nExecution failed for task ':jar'.\n> Could not resolve all files for configuration ':a'.\n   \
            > Could not find a:till:1.\n     Required by:\n\n* Try:";
        assert_eq!(cause(log, ConfigureError, 4).message, "Could not find a:till:1.");
    }
}
