//! Crashes and failed assertions of compilers, linkers and other programs.

use crate::extractor::clue::{Clue, Rule, Weight, found};
use crate::extractor::place::place_at_end;
use crate::model::{Finding, Kind};
use crate::parser::{Cursor, Line};
use crate::pattern::pattern;
use crate::text::{contains_any, starts_with_any};

pub const RULES: &[Rule] = &[
    Rule { literals: REASONS, read: read_reason },
    Rule { literals: &["PLEASE submit a bug report", "Stack dump:"], read: read_stack_dump },
    Rule {
        literals: &["internal compiler error", "internal error", "error C1001", "LNK1000"],
        read: read_internal_error,
    },
    Rule {
        literals: &[
            "due to signal", "unable to execute command", "frontend command failed", "terminated with signal",
            "signal terminated",
        ],
        read: read_driver,
    },
    Rule {
        literals: &[
            "Segmentation fault", "Aborted", "Abort trap", "Illegal instruction", "Bus error", "terminate called",
        ],
        read: read_signal,
    },
];

const REASONS: &[&str] =
    &["Assertion ", "UNREACHABLE executed", "LLVM ERROR: ", "error in backend: ", "*** Bad machine code"];

fn starts_dump(line: &Line) -> bool {
    contains_any(&line.text, &["PLEASE submit a bug report", "Stack dump:"])
}

/// What a tool prints before it aborts.
fn read_reason(at: Cursor) -> Option<Clue> {
    let text = at.text();
    let dumps = at.after().take(12).any(starts_dump);
    if !text.contains("Assertion ") {
        // The unreachable's own message is on the line above.
        let above = at.before().take(1).filter(|_| text.starts_with("UNREACHABLE"));
        let start = REASONS.iter().find_map(|reason| text.find(reason))?;
        return Some(Clue::Cause(with_dump(
            at,
            found(at, Kind::CompilerCrash, text[start..].trim_matches(['*', ' '])).quoting(above),
        )));
    }
    let [file, line, condition] = pattern!(r"([^ :]+):(\d+): .*(Assertion .* failed)").groups(text).or_else(|| {
        let [condition, file, line] = pattern!(r"^(Assertion failed: .*), file (.+), line (\d+)").groups(text)?;
        Some([file, line, condition])
    })?;
    let is_toolchain = dumps || pattern!(r"^\S*(?:tblgen|clang|flang|lld|llc|cc1\w*|mold)\S*: ").matches(text);
    let finding = found(at, if is_toolchain { Kind::CompilerCrash } else { Kind::CommandError }, condition)
        .located(file, line, "");
    Some(if is_toolchain { Clue::Cause(with_dump(at, finding)) } else { Clue::Lead(finding, Weight::Exception) })
}

fn read_stack_dump(at: Cursor) -> Option<Clue> {
    let is_explained =
        at.before().take(12).any(|line| contains_any(&line.text, REASONS) || line.text.contains("out of memory"));
    if is_explained || at.before().take(1).any(starts_dump) {
        return Some(Clue::Noise);
    }
    let finding = with_dump(at, found(at, Kind::CompilerCrash, "crashed"));
    let activity = dump_entries(at).last().map(|(_, entry)| entry);
    let frame = first_own_frame(at).map(|(_, function)| function);
    let message = match (frame, activity) {
        (Some(function), _) => format!("crashed in {function}"),
        (None, Some(activity)) => format!("crashed: {activity}"),
        (None, None) => "crashed with a stack dump".to_owned(),
    };
    Some(Clue::Cause(Finding { message: crate::text::clipped(&message, 500), ..finding }))
}

/// The numbered entries that say what LLVM was doing, but for its arguments.
fn dump_entries<'a>(at: Cursor<'a>) -> impl Iterator<Item = (&'a Line, &'a str)> {
    let lines = at.after().take(30).take_while(|line| !line.trimmed().starts_with('#') && !line.text.starts_with('['));
    lines.filter_map(|line| Some((line, pattern!(r"^[1-9]\.\s+").after(line.trimmed())?)))
}

fn first_own_frame<'a>(at: Cursor<'a>) -> Option<(&'a Line, &'a str)> {
    const HANDLERS: &[&str] = &[
        "llvm::sys::", "Signal", "CrashRecovery", "__", "abort", "raise", "pthread_kill", "gsignal", "_sigtramp",
        "llvm::report_", "llvm::llvm_unreachable", "(",
    ];
    let frames = at.after().take(40).filter_map(|line| Some((line, pattern!(r"^#\d+ 0x\w+ ").after(line.trimmed())?)));
    let (line, frame) =
        frames.take(12).find(|(_, frame)| !starts_with_any(frame, HANDLERS) || frame.starts_with("(anonymous"))?;
    Some((line, frame.split(" (/").next()?.split(" /").next()?))
}

fn with_dump(at: Cursor, mut finding: Finding) -> Finding {
    if !starts_dump(at.line()) && !at.after().take(12).any(starts_dump) {
        return finding;
    }
    let entries: Vec<_> = dump_entries(at).collect();
    let in_source = entries.iter().find_map(|(_, entry)| place_at_end(entry.split(": ").next()?));
    finding.location = finding.location.or(in_source);
    finding.quoting(entries.last().map(|(line, _)| *line).into_iter().chain(first_own_frame(at).map(|(line, _)| line)))
}

fn read_internal_error(at: Cursor) -> Option<Clue> {
    let text = at.text();
    let start = pattern!(r"internal compiler error: |error (?:C1001|LNK1000)").range(text).map(|range| range.start);
    let start = start.or_else(|| {
        pattern!(r"(?:ld|gold|bfd|mold)(?:\.exe)?: .*internal error").range(text).map(|range| range.start)
    })?;
    let pass = at.before().take(4).filter(|line| line.trimmed().starts_with("during "));
    let finding = found(at, Kind::CompilerCrash, &text[start..]).quoting(pass);
    Some(Clue::Cause(Finding { location: place_at_end(text.split(": ").next()?), ..finding }))
}

/// The driver reports that its child died; that is news only without the child's own words.
fn read_driver(at: Cursor) -> Option<Clue> {
    let text = at.text();
    let (_, message) = text.split_once("error: ")?;
    let repeats = at.before().any(|line| {
        line.trimmed().starts_with('#') || starts_dump(line) || line.text.contains("error: unable to execute")
    });
    if message.contains("doesn't exist") || message.contains("No such file") {
        return Some(Clue::Cause(found(at, Kind::CommandError, message)));
    }
    let finding = found(at, Kind::CompilerCrash, message);
    Some(if repeats || message.contains("exit code") {
        Clue::Lead(finding, Weight::Specific)
    } else {
        Clue::Cause(finding)
    })
}

fn read_signal(at: Cursor) -> Option<Clue> {
    let text = at.text();
    if text.starts_with("terminate called") {
        let reason = at.after().take(1).filter(|line| line.text.contains("what()"));
        return Some(Clue::Lead(found(at, Kind::CommandError, text).quoting(reason), Weight::Exception));
    }
    let by_shell = pattern!(
        r"(?:^|\d |\] |: )(?:Segmentation fault|Aborted|Abort trap|Illegal instruction|Bus error)(?:$|:? +\S)"
    )
    .matches(text);
    by_shell.then(|| Clue::Lead(found(at, Kind::CommandError, text).unsure(), Weight::Specific))
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    const DUMP: &str = "PLEASE submit a bug report to x\nStack dump:\n0.\tProgram arguments: clang a.c\n\
        1.\tRunning pass 'licm' on function 'f'\n #0 0x01 llvm::sys::PrintStackTrace() (/c+0x1)\n #1 0x02 \
        llvm::hoist(int) (/c+0x2)\nclang: error: clang frontend command failed with exit code 134";

    #[test]
    fn the_assertion_leads_with_its_pass_and_frame() {
        let log =
            format!("clang: /s/Loop.cpp:41: void f(): Assertion `n > 0' failed.\n{DUMP}\nmake: *** [a.o] Error 1");
        let finding = cause(&log, CompilerCrash, 1);
        assert_eq!(finding.evidence.iter().map(|line| line.log_line).collect::<Vec<_>>(), [1, 5, 7]);
        assert_eq!(scan(&log).findings.len(), 1);
    }

    #[test]
    fn without_a_reason_the_frame_leads() {
        assert_eq!(cause(DUMP, CompilerCrash, 1).message, "crashed in llvm::hoist(int)");
        assert_eq!(place(&cause("a.c:3:1: internal compiler error: Segmentation fault", CompilerCrash, 1)), "a.c:3:1");
    }

    #[test]
    fn talk_of_crashes_is_not_one() {
        harmless("-- Assertion support: enabled\nTesting the Segmentation fault handler\nan internal error code table");
    }
}
