//! Python tracebacks.

use super::machine::fault_in;
use crate::extractor::clue::{Clue, Rule, Weight, found};
use crate::model::Kind;
use crate::parser::{Cursor, Line, Signal};
use crate::text::{contains_any, starts_with_any};

pub const RULES: &[Rule] = &[
    Rule {
        literals: &["error", "exception", "exit", "interrupt", "timeout", "NotFound", "failure"],
        read: read_exception,
    },
    Rule {
        literals: &["Traceback (most", "File \"", "raise ", "the following exception", "another exception"],
        read: dismiss_frame,
    },
];

/// The file and line of `File "a.py", line 3, in f`.
fn frame(line: &Line) -> Option<(&str, &str)> {
    let (file, rest) = line.trimmed().strip_prefix("File \"")?.split_once("\", line ")?;
    Some((file, rest.split(',').next()?))
}

fn dismiss_frame(at: Cursor) -> Option<Clue> {
    let is_frame = frame(at.line()).is_some() || at.before().next().and_then(frame).is_some();
    (is_frame || starts_with_any(at.text(), &["Traceback (most", "During handling of", "The above exception"]))
        .then_some(Clue::Noise)
}

fn read_exception(at: Cursor) -> Option<Clue> {
    let text = at.text();
    let below_frame = at.before().take(4).position(|line| frame(line).is_some())?;
    let class = text.split(": ").next()?.trim_end_matches(':');
    let is_class = class.chars().all(|c| c.is_alphanumeric() || matches!(c, '.' | '_'))
        && class.rsplit('.').next()?.starts_with(char::is_uppercase);
    if !is_class || class.chars().all(|c| !c.is_lowercase()) {
        return (below_frame == 0).then_some(Clue::Noise);
    }
    let rest: Vec<&Line> = at.after().take(3).take_while(|line| line.is_indented() && frame(line).is_none()).collect();
    let fault = std::iter::once(text).chain(rest.iter().map(|line| line.trimmed())).find_map(fault_in);
    let relays_a_child = class.ends_with("CalledProcessError")
        || contains_any(text, &["Command failed", "returned non-zero exit", "failed with exit"]);
    if relays_a_child && fault.is_none() && !text.contains("SIGKILL") {
        return Some(Clue::Signal(Signal::Failed));
    }
    let kind = match fault {
        _ if class.ends_with("TimeoutExpired") => Kind::Timeout,
        None if relays_a_child => Kind::OutOfMemory,
        None if contains_any(class, &["URLError", "HTTPError", "ConnectionError"]) => Kind::Network,
        fault => fault.unwrap_or(Kind::CommandError),
    };
    let frames = at.before().take_while(|line| !line.text.contains("Traceback (most")).filter_map(frame);
    let is_own = |(file, _): &(&str, &str)| !contains_any(file, &["/lib/python", "site-packages", "\\Lib\\", "<"]);
    let (file, line) = frames.clone().find(is_own).or(frames.clone().next())?;
    Some(Clue::Lead(found(at, kind, text).located(file, line, "").quoting(rest), Weight::Exception))
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    const FRAMES: &str = "Traceback (most recent call last):\n  File \"gen.py\", line 3, in f\n    check(error)\n  \
        File \"/usr/lib/python3.11/a.py\", line 9, in g\n    raise error\n";

    #[test]
    fn gives_the_exception_at_the_last_frame_of_the_project() {
        assert_eq!(place(&cause(&format!("{FRAMES}KeyError: 'n'"), CommandError, 6)), "gen.py:3");
        cause(&format!("{FRAMES}MemoryError"), OutOfMemory, 6);
    }

    #[test]
    fn a_relayed_failure_is_no_cause() {
        let report =
            scan(&format!("{FRAMES}subprocess.CalledProcessError: Command 'ninja' returned non-zero exit status 1."));
        assert!(report.findings.is_empty() && report.verdict == crate::model::Verdict::Failed);
    }

    #[test]
    fn a_logged_traceback_may_be_survived() {
        harmless(&format!("{FRAMES}KeyError: 'n'\n[1/1] LINK till"));
    }
}
