//! Weighs a line that no rule knows by how much it sounds like an error.

use crate::model::Location;
use crate::parser::prelude::*;
use crate::parser::wrappers::helpers::runner_steps::ANNOTATION;
use crate::support::pattern::Pattern;

static RESULT_ROW: &Pattern = pattern!(r"^\W*FAIL(?:ED)? +[\w -]+$");

static HARMLESS: &Pattern = pattern!(
    r"^(?:\W*(?i:warn|info\b|debug\b|notice|note\b|hint\b|deprecat|pass(?:ed)?\b|ok\b|skip|xfail|ignor",
    r"|usage)|-- |npm WARN|W: |✓|✔|√|at |from |#\d+ |\.\.\. \d+ more",
    r"|(?:Compiling|Checking|Download\w+|Installing|Collecting|Unpacking|Setting up|Get:\d+|Requirement",
    r"|copying|creating|Fetching|Using) )",
    r"|(?i:\b(?:0|no) (?:errors?|fail\w*)|(?:errors?|fail\w*) ?[:=] ?0\b|warning: |\(ignored\)",
    r"|non-fatal)|(?:\.\.\.? ?(?:ok|no|yes)|PASSED|SKIPPED)$| -[DIW]\S+ .* -[a-zA-Z]|^\S+$"
);

static COUNTS_FAILURES: &Pattern =
    pattern!(r"^\w+(?:Error|Exception)$|(?:[1-9]\d* |: ?[1-9].*)(?i:fail|error).*\b0 |ERROR");

static CONSEQUENCE: &Pattern = pattern!(
    r"(?i)(?:failed|exited|exiting|returned|terminated|finished|completed|ended) (?:with )?(?:an? )?(?:exit |error |return |non-zero )?",
    r"(?:code|status|exit)\W{0,3}[1-9]\d*(?:[^:]{0,30}$|\. )|\bunsuccessful\b[^:]*(?::\W*\d[^:]*)?$|non-?zero (?:exit|return|status)|\bexit[ _]?(?:code|status|value)\W{0,3}[1-9]\d*\W*$",
    r"|\b(?:compilation|build|command|tests?|step|task|job|script|run|pipeline|checks?)s? (?:has |have )?fail(?:ed|ure)\W*$",
    r"|^failed to (?:build|compile) [\w -]+[.!]?$",
    r"|^\W*(?:error: )?(?:(?:too many|max\w*|all|out of) (?:retries|attempts)|giving up)\b[^:]{0,30}$",
);

/// A status of 400 or more is a server's answer, since an exit code ends at 255.
static NO_CONSEQUENCE: &Pattern = pattern!(
    r"(?i)\b(?:0|no) (?:\w+ )?(?:tests?|tasks?|jobs?|checks?)\b|warn|ignor|\bif\b|\bfix",
    r"|status(?: code)?\W{0,3}[45]\d\d\b"
);

static POINTS_ELSEWHERE: &Pattern = pattern!(
    r"(?i)one or more|see (?:above|below|(?:the )?(?:log|output))|\b\w+ errors? (?:found|occurred)|\bfound \d+ errors?$|total time:",
    r"|^BEGIN failed|^\W*failed \d+ tests?|no names found|no tags? (?:can|exactly)",
    r"|^(?:\[\w+\])?\s*at \S+\("
);

static FAILED_TEST: &Pattern = pattern!(
    r"^(?:not ok \d|# +Failed test|1\) \S|● .+ › |FAIL(?:ED)?:? +\S+[./]\S|(?:Failure|Error):$",
    r"|\[ERROR\] .*<<< (?:FAILURE|ERROR)|FAIL in \(|(?:✗|✕|✘) [A-Za-z]|Failed \S+ \[.*s\]$)| \[FAIL\]$",
    r"|\S > .+ FAILED$|<<< (?:FAILURE|ERROR)!|\*\*\* FAILED \*\*\*"
);

static SPECIFIC: &Pattern = pattern!(
    r": Permission denied$|^fatal: (?:could not read (?:Username|Password)|Authentication failed) for ",
    r"|^(?:\S*make\S*|\S*sh|env|xargs): .*No such file or directory$",
    r"|(?:illegal|invalid|unrecognized|unknown) option|^error: patch failed|^Hunk #\d+ FAILED|^CONFLICT \(",
    r"|\bfailed with (?:HTTP )?status(?: code)?:? [45]\d\d\b",
    r"|^Diff in \S|^would reformat |^\S+\.\w+:\d+:\d+: [A-Z]+\d+ |^Can't locate ",
    r"|^\d+:\d+ +(?:error|✖) |^\S+\.rb:\d+:\d+: [CWEF]: |: No module named |^\w+(?:Error|Exception): \S"
);

static ERROR: &Pattern = pattern!(
    r"^(?:\W|\[[^\]]*\]|\S+:|npm |PHP |Uncaught ",
    r"|Caused by: )* ?(?:(?i:(?:fatal |parse |syntax )?error|fatal|panic)(?:[:\]!]| [A-Z]+\d+)|ERROR\b",
    r"|FATAL\b|ERR!|E: |[\w.$]+(?:Error|Exception)\b)|^Exception in thread|^❌|^diff --git",
    r"|^Execution failed for"
);

/// What a hand-written configure script says.
static LACKS_A_TOOL: &Pattern = pattern!(
    r"(?i)\b(?:no|find|missing|requires?) .*\b(?:compiler|toolchain|sdk)\b|(?:compiler|toolchain|sdk) .*not found"
);

static COMPILE_ERROR: &Pattern = pattern!(r"(?:^\[(?i:error|x)\]|^e:|❌) +\S+\.\w+:(?:\d|\[\d| \(\d)");

static MENTION: &Pattern =
    pattern!(r"(?:^|[ \[(])(?:(?i:errors?|fatal|failed|failure|exception|aborted)|FAIL)(?:$|[ :!,\])]|\.$|\. )|✖");

static COMPLAINT: &Pattern = pattern!(
    r"(?i)\b(?:cannot|can't|could ?n[o']t|unable to|not found|no such|denied|invalid|unknown|unrecognized",
    r"|missing|does not exist|undefined|unexpected|unsupported|not supported|timed out)\b"
);

/// Nearly every failed log needs these, in this order, and they take milliseconds to compile.
pub fn compile_patterns() {
    for pattern in [
        RESULT_ROW, HARMLESS, FAILED_TEST, COMPILE_ERROR, SPECIFIC, ERROR, CONSEQUENCE, MENTION, COMPLAINT,
        POINTS_ELSEWHERE,
    ] {
        pattern.compile();
    }
}

fn place_in(text: &str) -> Option<Location> {
    text.split(": ").take(2).find_map(place_at_end)
}

/// What the line would mean if it were the cause; `None` if it cannot be.
pub fn weigh_any_line(at: Cursor) -> Option<Problem> {
    let text = head(at.text(), 1000);
    let is_annotation = at.line().relay() == ANNOTATION;
    // A script's table of results says what failed, but never why.
    let is_result_row = RESULT_ROW.matches(text);
    if is_result_row || !text.contains(char::is_alphabetic) {
        return None;
    }
    let (kind, mut strength) =
        if !is_annotation && sounds_harmless(text) { (Kind::CommandError, Strength::Plain) } else { weigh(text) };
    if is_annotation && strength == Strength::Plain {
        strength = Strength::Error;
    }
    // A runner says below a skipped test why it could not run.
    if strength == Strength::Complaint && pattern!(r"^\W*(?i:skip)").matches(at.previous_text()) {
        return None;
    }
    if says_that_it_failed(text) {
        strength = Strength::Consequence;
    } else if strength > Strength::Complaint && POINTS_ELSEWHERE.matches(text) {
        strength = Strength::Complaint;
    }
    if contains_any(text, &[": note: ", ": remark: "]) {
        return None;
    }
    // A line that points at a log has its cause there, and a deprecation stops nothing.
    if strength == Strength::Plain && contains_any(text, &[".log", "DeprecationWarning: "]) {
        return None;
    }
    if strength == Strength::Plain && contains_any(text, &["warning:", "WARNING:"]) {
        strength = Strength::Warning;
    }
    let kind = if strength == Strength::Warning && text.contains("ld: ") { Kind::LinkError } else { kind };
    let mut finding = found(at, kind, at.text());
    if strength >= Strength::Complaint {
        // After a blank line an indented one is another's, such as a runner's next heading, unless this one announced it.
        let is_apart = |line: &Line| line.follows_blank() && !text.ends_with(':');
        let is_detail = |line: &Line| {
            line.indent() > at.line().indent() && !is_apart(line) || line.trimmed().starts_with("Caused by")
        };
        finding = finding.placed(place_in(text)).quoting(at.after().take(3).take_while(is_detail));
    }
    finding.rule = "unknown/line".to_owned();
    let names_its_cause = strength == Strength::Specific && text.contains("patch");
    let names_its_tool = text.split(' ').next().is_some_and(|word| word.ends_with(':'));
    let is_absence = text.ends_with("No such file or directory");
    Some(Problem {
        names_its_tool,
        is_absence,
        ..Problem::new(if names_its_cause { finding } else { finding.unsure() }, strength)
    })
}

fn sounds_harmless(text: &str) -> bool {
    HARMLESS.matches(text) && !COUNTS_FAILURES.matches(text)
}

/// Says that a command, a task or some tests failed, and not why.
fn says_that_it_failed(text: &str) -> bool {
    CONSEQUENCE.matches(text) && !NO_CONSEQUENCE.matches(text)
}

fn weigh(text: &str) -> (Kind, Strength) {
    if FAILED_TEST.matches(text) {
        (Kind::TestFailure, Strength::Exception)
    } else if COMPILE_ERROR.matches(text) {
        (Kind::CompileError, Strength::Exception)
    } else if SPECIFIC.matches(text) {
        (Kind::CommandError, Strength::Specific)
    } else if ERROR.matches(text) {
        (if LACKS_A_TOOL.matches(text) { Kind::ConfigureError } else { Kind::CommandError }, Strength::Error)
    } else if MENTION.matches(text) {
        (Kind::CommandError, Strength::Mention)
    } else if COMPLAINT.matches(text) {
        (Kind::CommandError, Strength::Complaint)
    } else {
        (Kind::CommandError, Strength::Plain)
    }
}
