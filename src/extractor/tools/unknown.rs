//! Lines of tools that have no rules of their own, weighed by how much they sound like an error.

use super::machine::fault_in;
use crate::extractor::clue::{Clue, Rule, Weight, found, stated_by};
use crate::extractor::place::place_at_end;
use crate::model::{Finding, Kind};
use crate::parser::{Cursor, Line};
use crate::pattern::pattern;
use crate::text::head;

pub const RULES: &[Rule] = &[Rule {
    literals: &[
        "err", "fail", "fatal", "exception", "not ", "n't ", "unable", "no such", "denied", "invalid", "illegal",
        "unknown", "unrecogni", "missing", "abort", "panic", "E: ", "1) ", "✖", "✗", "✘", "✕", "❌", "●", "diff ",
        "conflict", "expected", "undefined", "too long", "timeout", "timed out", "would reformat", "unsupported",
        ".py:", ".go:", ".rb:", "no module named", "[x] ",
    ],
    read: read_line,
}];

fn read_line(at: Cursor) -> Option<Clue> {
    let annotation = at.text().strip_prefix("##[error]");
    let text = head(annotation.unwrap_or(at.text()), 1000);
    // A script's table of results says what failed, but never why.
    let is_result_row = pattern!(r"^\W*FAIL(?:ED)? +[\w -]+$").matches(text);
    if is_result_row || sounds_harmless(text) && annotation.is_none() {
        return None;
    }
    if text.ends_with(" aborted!") {
        return Some(Clue::Lead(
            stated_by(at.after().next()?, Kind::CommandError, at.next_text()).unsure(),
            Weight::Error,
        ));
    }
    let (kind, weight) = weigh(text).or(annotation.map(|_| (Kind::CommandError, Weight::Error)))?;
    let weight = if only_relays(text) { Weight::Complaint } else { weight };
    let is_detail = |line: &&Line| indent(line) > indent(at.line()) || line.trimmed().starts_with("Caused by");
    let details: Vec<&Line> = at.after().take(3).take_while(is_detail).collect();
    let fault = details.iter().find_map(|line| fault_in(&line.text));
    let location = text.split(": ").take(2).find_map(place_at_end);
    let finding = Finding { location, ..found(at, fault.unwrap_or(kind), text).quoting(details) };
    let names_its_cause =
        weight == Weight::Specific && pattern!(r"not found$|is not recognized as|patch").matches(text);
    Some(Clue::Lead(if names_its_cause { finding } else { finding.unsure() }, weight))
}

fn indent(line: &Line) -> usize {
    line.text.len() - line.text.trim_ascii_start().len()
}

fn sounds_harmless(text: &str) -> bool {
    pattern!(
        r"^(?:\W*(?i:warn|info\b|debug\b|notice|note\b|hint\b|deprecat|pass(?:ed)?\b|ok\b|skip|xfail|ignor",
        r"|usage)|-- |npm WARN|W: |✓|✔|√|at |from |#\d+ |\.\.\. \d+ more",
        r"|(?:Compiling|Checking|Download\w+|Installing|Collecting|Unpacking|Setting up|Get:\d+|Requirement",
        r"|copying|creating|Fetching|Using) )",
        r"|(?i:\b(?:0|no) (?:errors?|fail\w*)|(?:errors?|fail\w*) ?[:=] ?0\b|\bwarning: |\(ignored\)",
        r"|non-fatal)|(?:\.\.\.? ?(?:ok|no|yes)|PASSED|SKIPPED)$| -[DIW]\S+ .* -[a-zA-Z]|^\S+$"
    )
    .matches(text)
        && !pattern!(r"^\w+(?:Error|Exception)$|(?:[1-9]\d* |: ?[1-9].*)(?i:fail|error).*\b0 |ERROR").matches(text)
}

/// Says that something else failed.
fn only_relays(text: &str) -> bool {
    pattern!(
        r"(?i)(?:failed|exited|returned|terminated|finished|completed) with (?:an? )?(?:exit |error ",
        r"|non-zero )?(?:code|status)|non-?zero (?:exit|return|status)|exit (?:code|status|value):? ?-?\d+\W*$",
        r"|(?:compilation|build|command|tests?|step|task|job|script)s? (?:has |have )?fail(?:ed|ure)\W*$",
        r"|one or more|see (?:above|below|the (?:log|output))|\b\w+ errors? (?:found|occurred)|total time:",
        r"|^BEGIN failed|^\W*failed \d+ tests?|treated as error:$",
        r"|not a git repository|no names found|no tags? (?:can|exactly)"
    )
    .matches(text)
}

fn weigh(text: &str) -> Option<(Kind, Weight)> {
    let failed_test = pattern!(
        r"^(?:--- FAIL: |not ok \d|# +Failed test|1\) \S|● .+ › |FAIL(?:ED)?:? +\S+[./]\S|(?:Failure|Error):$",
        r"|\[ERROR\] .*<<< (?:FAILURE|ERROR)|FAIL in \(|(?:✗|✕|✘) [A-Za-z]|Failed \S+ \[.*s\]$)| \[FAIL\]$",
        r"|\S > .+ FAILED$|<<< (?:FAILURE|ERROR)!|\*\*\* FAILED \*\*\*"
    );
    let specific = pattern!(
        r"(?:command not found|: not found|: Command not found|: Permission denied|bad interpreter",
        r"|Exec format error|Argument list too long|Text file busy)$",
        r"|is not recognized as (?:an internal|the name)",
        r"|^(?:\S*make\S*|\S*sh|env|xargs): .*No such file or directory$",
        r"|(?:illegal|invalid|unrecognized|unknown) option|^error: patch failed|^Hunk #\d+ FAILED|^CONFLICT \(",
        r"|CreateProcess failed",
        r"|^Diff in \S|^would reformat |^\S+\.\w+:\d+:\d+: [A-Z]+\d+ |^Can't locate ",
        r"|^\d+:\d+ +(?:error|✖) |^\S+\.rb:\d+:\d+: [CWEF]: |: No module named "
    );
    let error = pattern!(
        r"^(?:\W|\[[^\]]*\]|\S+:|npm |PHP |Uncaught ",
        r"|Caused by: )* ?(?:(?i:(?:fatal |parse |syntax )?error|fatal|panic)(?:[:\]!]| [A-Z]+\d+)|ERROR\b",
        r"|FATAL\b|ERR!|E: |[\w.$]+(?:Error|Exception)\b)|^Exception in thread|^❌|^diff --git",
        r"|^Execution failed for"
    );
    // What a hand-written configure script says.
    let lacks_a_tool = pattern!(
        r"(?i)\b(?:no|find|missing|requires?) .*\b(?:compiler|toolchain|sdk)\b|(?:compiler|toolchain|sdk) .*not found"
    );
    Some(match () {
        () if failed_test.matches(text) => (Kind::TestFailure, Weight::Exception),
        () if pattern!(r"(?:^\[(?i:error|x)\]|^e:|❌) +\S+\.\w+:(?:\d|\[\d| \(\d)|^\S+\.go:\d+:\d+: ")
            .matches(text) =>
        {
            (Kind::CompileError, Weight::Exception)
        }
        () if specific.matches(text) => (Kind::CommandError, Weight::Specific),
        () if error.matches(text) && lacks_a_tool.matches(text) => (Kind::ConfigureError, Weight::Error),
        () if error.matches(text) => (Kind::CommandError, Weight::Error),
        () if pattern!(
            r"(?:^|[ \[(])(?:(?i:errors?|fatal|failed|failure|exception|aborted)|FAIL)(?:$|[ :!,\])]|\.$|\. )|✖"
        )
        .matches(text) =>
        {
            (Kind::CommandError, Weight::Mention)
        }
        () if pattern!(
            r"(?i)\b(?:cannot|can't|could ?n[o']t|unable to|not found|no such|denied|invalid|unknown|unrecognized",
            r"|missing|does not exist|undefined|unexpected|unsupported|timed out)\b"
        )
        .matches(text) =>
        {
            (Kind::CommandError, Weight::Complaint)
        }
        () => return None,
    })
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::{Confidence, Kind::*};

    #[test]
    fn the_most_telling_line_wins_with_low_confidence() {
        let finding =
            cause("cannot use the cache, going on\nfrob: error: no widget 'a'\nfrob run failed", CommandError, 2);
        assert_eq!(finding.confidence, Confidence::Low);
        cause("--- FAIL: TestCart (0.00s)\n    cart_test.go:9: got 2", TestFailure, 1);
    }

    #[test]
    fn an_edge_that_fails_on_a_warning() {
        cause(
            "FAILED: bin/a\nc++ a.o\n/usr/bin/ld: warning: a.o: executable stack\nninja: build stopped: subcommand failed.",
            LinkError,
            3,
        );
    }

    #[test]
    fn only_the_failed_command_counts() {
        cause("+ frob a\nERROR: optional part is off\n+ frob b\ncannot open b", CommandError, 4);
    }

    #[test]
    fn a_vague_line_at_the_end_of_an_excerpt_is_no_cause() {
        assert!(
            scan("Step 3 (build) failure: build (failure)\n...\ncannot use the cache, going on").findings.is_empty()
        );
    }

    #[test]
    fn names_and_zero_counts_are_not_errors() {
        let report =
            scan("src/error.c\nWARNING: error table is old\n12 passed, 0 failed\nprogram finished with exit code 1");
        assert!(report.findings.is_empty(), "{report:#?}");
    }
}
