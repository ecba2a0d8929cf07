//! Rates the lines of a passage that no rule chose, by what any tool's lines look like.

use crate::model::{Evidence, Finding, Kind, Salience};
use crate::support::pattern::pattern;
use crate::support::text::head;
use crate::support::text::indentation;
use std::collections::HashSet;

/// Of one stack, so many of the project's own frames tell where it failed.
const TELLING_FRAMES: usize = 3;

/// Every failed log needs these, and they take milliseconds to compile.
pub fn compile_patterns() {
    for rates in [is_noise, is_telling, is_frame, is_foreign, names_a_cause, is_source_or_command] {
        rates("error");
    }
    is_telling("text");
    gist("text");
}

pub fn rate(finding: &mut Finding) {
    let is_compilers = matches!(finding.kind, Kind::CompileError | Kind::MissingHeader) && finding.location.is_some();
    if is_compilers && finding.tests.is_empty() {
        return rate_diagnostic(finding);
    }
    let mut said: HashSet<String> = finding.key_lines().map(|line| gist(&line.text)).collect();
    let mut own_frames = 0;
    let mut foreign_indent = None;
    let mut is_introduced = false;
    let root_cause = finding.evidence.iter().rfind(|line| names_a_cause(&line.text)).map(|line| line.log_line);
    for line in &mut finding.evidence {
        let text = head(line.text.trim(), 1000);
        let follows_colon = std::mem::replace(&mut is_introduced, false) && !line.follows_gap;
        let is_frame = is_frame(text);
        if !is_frame && !line.text.starts_with("    ") {
            own_frames = 0;
        }
        // Python quotes each frame's source under it.
        let is_under_foreign_frame = foreign_indent.is_some_and(|above| indentation(&line.text) > above) && !is_frame;
        if !is_under_foreign_frame {
            foreign_indent = (is_frame && is_foreign(text)).then(|| indentation(&line.text));
        }
        let is_spare = is_noise(text) || foreign_indent.is_some();
        line.salience = if line.log_line == finding.log_line || line.salience == Salience::Key && !is_spare {
            line.salience
        } else if is_spare || !said.insert(gist(text)) {
            Salience::Noise
        } else if names_a_cause(&line.text) {
            if Some(line.log_line) == root_cause { Salience::Key } else { Salience::Plain }
        } else if is_frame {
            own_frames += 1;
            if own_frames <= TELLING_FRAMES { Salience::Telling } else { Salience::Plain }
        } else if follows_colon || is_telling(text) {
            Salience::Telling
        } else if is_source_or_command(&line.text) {
            Salience::Plain
        } else {
            line.salience
        };
        is_introduced = line.salience <= Salience::Telling && text.ends_with(':');
    }
}

/// Where a log stops, every line counts that is not mere noise.
pub fn rate_last_lines(lines: &mut [Evidence]) {
    if lines.iter().all(|line| is_noise(line.text.trim())) {
        return;
    }
    for line in lines.iter_mut().filter(|line| is_ruler(&line.text) || is_sign_off(line.text.trim())) {
        line.salience = Salience::Noise;
    }
}

/// A compiler's block is the error with its source and its notes. The lines around that are another's.
fn rate_diagnostic(finding: &mut Finding) {
    let lines = std::mem::take(&mut finding.evidence);
    let own = lines.iter().rposition(|line| line.log_line <= finding.log_line).unwrap_or(0);
    let end = (own + 1..lines.len()).find(|index| !continues_diagnostic(&lines, *index)).unwrap_or(lines.len());
    let mut follows_gap = false;
    let mut said = HashSet::new();
    let mut is_below_note = false;
    for (index, mut line) in lines.into_iter().enumerate() {
        if line.salience != Salience::Key && !(own..end).contains(&index) {
            follows_gap = !finding.evidence.is_empty();
            continue;
        }
        line.follows_gap |= std::mem::take(&mut follows_gap);
        let note = pattern!(r"\b(?:note|help)(?: *#?\d*)?: +").after(&line.text);
        is_below_note |= note.is_some() && index > own;
        if is_inclusion(&line.text) || index != own && is_noise(line.text.trim()) && !is_caret(&line) {
            line.salience = Salience::Noise;
        } else if line.salience != Salience::Key {
            line.salience = match note {
                Some(words) if said.insert(words.to_owned()) => Salience::Telling,
                None if !is_below_note || has_label(&line.text) => Salience::Telling,
                None if line.text.contains(char::is_alphabetic) => Salience::Plain,
                _ => Salience::Noise,
            };
        }
        finding.evidence.push(line);
    }
}

fn continues_diagnostic(lines: &[Evidence], index: usize) -> bool {
    let line = &lines[index];
    let is_marked = pattern!(r"^[ \t]|^\d* *\||^\.\.\.$|^help: |\bnote(?: *#?\d*)?: |required (?:from|by)|^[~^]");
    let is_another = pattern!(r"\b(?:warning|error)(?: \w+)?: |^ *(?:CC|CXX|LD|AR|GEN|Compiling) |^ *\[ *\d+[%/]");
    if is_inclusion(&line.text) {
        let next = (index + 1..lines.len()).find(|next| !is_inclusion(&lines[*next].text));
        return next.is_some_and(|next| lines[next].text.contains("note: "));
    }
    let is_source = lines.get(index + 1).is_some_and(is_caret) || line.text.contains(" | ");
    line.salience == Salience::Key || is_source || is_marked.matches(&line.text) && !is_another.matches(&line.text)
}

/// A link in a chain of exceptions, whose last is the root.
fn names_a_cause(text: &str) -> bool {
    pattern!(r"^\s*Caused(?: by)?: \S").matches(text)
}

fn is_caret(line: &Evidence) -> bool {
    pattern!(r"^[ |~]*[~^][ ~^]*$").matches(&line.text)
}

fn is_source_or_command(text: &str) -> bool {
    pattern!(r"^(?:[ \t]|[+$] |\d* *\|)").matches(text)
}

fn is_inclusion(text: &str) -> bool {
    pattern!(r"^(?:In file included| +) from \S").matches(text)
}

/// Words that a compiler has written under the source, as in `|  ---- unclosed delimiter`.
fn has_label(text: &str) -> bool {
    pattern!(r"^ *\| .*[A-Za-z]{2}").matches(text)
}

/// What stays the same when a line is repeated with other times and counters.
fn gist(text: &str) -> String {
    let is_value = pattern!(r"^[-+<>] ?\S|(?i:expected|actual|which is|got|want|left|right)\b").matches(text.trim());
    text.trim().chars().filter(|c| is_value || !c.is_ascii_digit()).collect()
}

fn is_frame(text: &str) -> bool {
    pattern!(
        r#"^#\d+ +(?:0x\w+ |\S+ )|^(?:==\d+== +)?(?:at|by) (?:0x\w+:|\S+(?: \S+)? ?\(|\S+:\d+)|^File ".*", line \d"#,
        r"|^(?:from |# )?\S+\.(?:rb|lua):\d+: ?in |^\S+\.go:\d+ \+0x|^\d+: +(?:0x\w+ - )?\S+::|^\.\.\. \d+ (?:more|common)"
    )
    .matches(text)
}

/// A frame of the system, of a runtime or of a test framework, or one that has no source.
fn is_foreign(frame: &str) -> bool {
    pattern!(
        r"/include/c\+\+/|/usr/(?:lib|include|local/(?:lib|go))|/lib(?:64)?/.*\.so|site-packages|/lib/python|node_modules|node:|/gems/|/rustc/",
        r"|compiler-rt|libsanitizer|__libc_|\b_start\b|__interceptor|__sanitizer|testing::|llvm::sys::|SignalHandler",
        r"|\b(?:raise|abort|__assert_fail\w*|pthread_kill\w*)\b|^\d+: +(?:0x\w+ - )?<?(?:core|std|rust_|__rust)|^\.\.\. ",
        r"|^at (?:java|javax|jdk|sun|scala|kotlin|org\.(?:junit|springframework|apache|gradle|testng)|System|Microsoft|Xunit)\b",
        r"|^#\d+ +0x\w+ +\(\S+\)"
    )
    .matches(frame)
        // An installed package's own test is no framework.
        && !frame.contains(" in test_")
}

fn is_ruler(text: &str) -> bool {
    !text.contains(char::is_alphanumeric) && !text.contains(['^', '{', '}', '[', ']'])
}

/// A build tool or a service says only that it has stopped.
fn is_sign_off(text: &str) -> bool {
    pattern!(
        r"^\S*make\S*: (?:Entering|Leaving|\*\*\* (?:Waiting|\[))|^ninja: build stopped|^FAILED: |^Process completed with",
        r"|^program finished with|^\d+ (?:errors?|warnings?)(?: and .*)? generated|^collect2: |^\S+: error: linker command failed",
        r"|^compilation terminated\.$|^==\d+==ABORTING$|^\d+ FAILED TESTS?$|^\[ +FAILED +\] \d+ tests?, listed below"
    )
    .matches(text)
}

fn is_noise(text: &str) -> bool {
    let is_long_command =
        text.len() > 300 && text.matches(" -").count() + text.matches(" /").count() > 8 && !is_telling(head(text, 30));
    let is_chatter = pattern!(
        r"^\W*(?i:debug|trace|download\w*|progress|skipped|passed)\b|^(?:PASS|ok|XFAIL|SKIP)\b|^(?:✓|✔)|(?:\.\.\. ?ok|PASSED|Passed +[\d.]+ sec)$",
        r"|^\[ *\d+(?:%|/\d+)\]|^Running main\(\) from",
        r"|^(?:PLEASE|Please) (?:submit|report|ATTACH)|^note: run with|^Traceback \(most|^During handling of|^\[[-= ]*(?:OK +)?\] |^\[\w+\]$"
    );
    is_ruler(text) || is_sign_off(text) || is_long_command || is_chatter.matches(text)
}

fn is_telling(text: &str) -> bool {
    let is_harmless =
        pattern!(r"(?i)\b(?:0|no) (?:errors?|fail)|(?:errors?|fail\w*):? +0\b|\bwarning: |^[\s\[*]*warn|deprecat");
    let says_what = pattern!(
        r"(?i)\b(?:errors?|fatal|fail(?:ed|ure|s)?|panic\w*|assert\w*|abort\w*|cannot|can't|could ?n[o']t|unable|not found|no such",
        r"|denied|invalid|missing|undefined|unknown|unexpected|unsupported|refused|time[d ]*out|killed|terminated|leak|segmentation|signal",
        r"|expected|actual|received|mismatch|differs?|caused by|reason|messages?|which is|referenced by|depends on|needed by",
        r"|conflicts?|requires?|does not|is not|still running|returned a non-zero)\b|(?-i:[a-z](?:Error|Exception)\b)"
    );
    let says_where = pattern!(r"\w\.[A-Za-z]\w{0,5}(?::|\(|, line )\d+\b|^(?:[-+<>] ?[^-+<> ]|@@ |E  )|^> *\d+ \|");
    (says_what.matches(text) || says_where.matches(text)) && !is_harmless.matches(text)
}
