//! What any tool or script prints once its work is done. Any other line after a success may be new work.

use crate::parser::prelude::*;

/// A summary in which nothing failed, or a script's last word. The result of a single test is neither.
pub fn is_good_news(at: Cursor) -> bool {
    let text = head(at.text(), 1000);
    let counts_no_failure = pattern!(
        r"(?i)^\W*(?:tests?:? +|summary\b.*?|ran )?\d+ (?:tests? |checks? |specs? )?(?:run: \d+ )?(?:passed|passing)\b",
        r"|\b\d+ (?:tests?|examples?|specs?|runs?|assertions?)\b.*\b(?:0|no) fail|^\W*(?:fail|failed|failures): +0$",
        r"|^(?-i:OK)(?:$| \(\d+ tests?| \((?:skipped|expected))|\ball (?:\d+ )?(?:tests?|checks?) (?:have |were )?(?:pass|success)"
    );
    let says_done = pattern!(
        r"(?i)^\W*(?:all )?(?:done|success|finished|complete)(?:\W*$| in \d)",
        r"|^\W*(?:[\w.-]+ ){0,2}(?:build|compil\w+|source|install\w*|packag\w+|tests|job|pipeline|script)",
        r" (?:\w+ )?(?:succeeded|successful(?:ly)?|complete|completed|compiled|finished|done|passed)\W*$"
    );
    let counts_a_failure = pattern!(r"(?i)\b[1-9]\d* (?:fail|error)|\b(?:not|un)\W?(?:success|complete|finished)");
    (counts_no_failure.matches(text) || says_done.matches(text)) && !counts_a_failure.matches(text)
}

/// Times, counts, products, warnings, and a shell's prompt.
pub fn is_wrap_up(at: Cursor) -> bool {
    let text = head(at.text(), 1000);
    let is_figure = pattern!(
        r"(?i)^(?:\[\w+\] |\W+)?(?:(?:total |test |build )?(?:time|duration)\b|elapsed|finished at|(?:real|user|sys)\s+\d",
        r"|exit(?: code| status)?\W+0$|[a-z][a-z ]*[:=] *[\d.]+ ?(?:\w{0,5}|\([\d.]+%\)|sec\*proc.*|passed.*|total)$",
        r"|[a-z_]+ [\d.]+$|[a-z ]+: \d+ bytes$|\d+ (?:warning|error|actionable task|skipped|pending)|(?:ran all|you have \d+ disabled) test",
        r"|\d+ - \S+ \((?:skipped|disabled)\)|[a-z ]+(?:summary|did not run):$)"
    );
    let is_product = pattern!(
        r"(?i)^\W*(?:\[\w+\] )?(?:install|cop(?:y|ied)|upload|wrote|written|created|generated|saved|up-to-date|set \S* ?runtime path",
        r"|packag|executable |cpack|removing|cleaning|stripp|leaving|full log|log files?|warning|note|info|deprecat)",
        r"|\b(?:warning|note): |\b(?:generated|created|built|installed|uploaded) successfully\W*$|^\S+ -> \S+$|^\S*[$#%>]$"
    );
    let has_words = text.strip_prefix("[INFO]").unwrap_or(text).contains(char::is_alphanumeric);
    // A row of dots is a runner's progress.
    let is_ruler = !has_words && !text.starts_with('.');
    is_ruler || is_figure.matches(text) || is_product.matches(text)
}

/// The result of one test, or the start of one compilation, which tools' rules claim and pass over.
pub fn shows_work(at: Cursor) -> bool {
    pattern!(r"^(?:X?PASS|XFAIL|SKIP): |^ok \d|^(?:CC|CXX|AR|GEN|Compiling|Test project) |(?:PASSED|Passed|\.\.\. ok)(?: +\[ *\d+%\])?$")
        .matches(head(at.text(), 1000))
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Verdict;

    fn verdict_after_a_build(tail: &str) -> Verdict {
        scan(&format!("[2/2] Linking C executable till\n{tail}")).verdict
    }

    #[test]
    fn a_build_stays_passed_under_its_wrap_up() {
        for tail in [
            "-- Installing: /opt/till\n-- Up-to-date: /opt/till.h",
            "real\t0m1.2s\nuser\t0m1.0s\nsys\t0m0.1s",
            "[INFO] ------\n[INFO] Total time:  1.2 s",
            "me@box:~/till$",
            "case one\ncase two\n12 examples, 0 failures",
            "case one\nTests:       3 passed, 3 total\nTime:        0.4 s",
            "Ran 3 tests in 0.1s\nOK",
            "packing\nDone.",
        ] {
            assert_eq!(verdict_after_a_build(tail), Verdict::Passed, "{tail}");
        }
    }

    #[test]
    fn a_build_says_nothing_of_what_starts_after_it() {
        for tail in [
            "Running 40 checks", "adds ... ok", "  ✓ adds (3 ms)", "....", "ok 1 - adds", "PASS: adds.sh",
            "  CC       till.o", "Done.\nstarting the server",
        ] {
            assert_eq!(verdict_after_a_build(tail), Verdict::Unknown, "{tail}");
        }
    }
}
