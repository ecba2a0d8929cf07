//! Crashes and failed assertions of compilers, linkers and other programs.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "crash/assertion",
        fit: Fit::Exact,
        literals: REASONS,
        examples: &[
            gives(
                "clang: /s/Loop.cpp:41: void f(): Assertion `n > 0' failed.",
                Kind::CompilerCrash,
                "Assertion `n > 0' failed",
            )
            .at("/s/Loop.cpp:41"),
            gives("LLVM ERROR: Cannot select: t1", Kind::CompilerCrash, ITS_LINE),
            gives("Assertion failed: n, file a.c, line 3", Kind::CommandError, "Assertion failed: n").at("a.c:3"),
        ],
        read: Reading::With(read_reason),
    },
    Rule {
        name: "crash/stack-dump",
        fit: Fit::Exact,
        literals: &["PLEASE submit a bug report", "Stack dump:"],
        examples: &[gives(
            "Stack dump:\n0.\tProgram arguments: clang a.c",
            Kind::CompilerCrash,
            "crashed with a stack dump",
        )],
        read: Reading::With(read_stack_dump),
    },
    Rule {
        name: "crash/internal-error",
        fit: Fit::Exact,
        literals: &["internal compiler error", "internal error", "error C1001"],
        examples: &[
            gives(
                "a.c:3:1: internal compiler error: Segmentation fault",
                Kind::CompilerCrash,
                "internal compiler error: Segmentation fault",
            )
            .at("a.c:3:1"),
            gives(
                "ld.gold: internal error in relocate, at x86_64.cc:3",
                Kind::CompilerCrash,
                "gold: internal error in relocate, at x86_64.cc:3",
            ),
        ],
        read: Reading::With(read_internal_error),
    },
    Rule {
        name: "crash/driver",
        fit: Fit::Program,
        literals: DEATHS,
        examples: &[gives(
            "clang: error: unable to execute command: Segmentation fault",
            Kind::CompilerCrash,
            "unable to execute command: Segmentation fault",
        )],
        read: Reading::With(read_driver),
    },
    Rule {
        name: "crash/uncaught",
        fit: Fit::Exact,
        literals: &["^terminate called"],
        examples: &[gives(
            "terminate called after throwing an instance of 'std::out_of_range'",
            Kind::CommandError,
            ITS_LINE,
        )],
        read: Reading::With(read_uncaught),
    },
]);

const DEATHS: &[&str] = &[
    "due to signal", "unable to execute command", "frontend command failed", "terminated with signal",
    "signal terminated",
];

const REASONS: &[&str] =
    &["Assertion ", "UNREACHABLE executed", "LLVM ERROR: ", "error in backend: ", "*** Bad machine code"];

fn starts_dump(line: Line) -> bool {
    contains_any(line.text(), &["PLEASE submit a bug report", "Stack dump:"])
}

/// One broken assertion fails many tests, and they are one finding.
fn note_crash(finding: Finding, strength: Strength, notes: &mut Notes) -> Option<Role> {
    let is_specific = starts_with_any(&finding.message, &["Assertion ", "UNREACHABLE", "LLVM ERROR", "crashed in "]);
    let place = finding.location.as_ref().filter(|_| finding.message.starts_with("Assertion"));
    let shared_reason = is_specific.then(|| format!("{} {place:?}", finding.message));
    notes.state_problem(Problem { shared_reason, ..Problem::new(finding, strength) })
}

/// What a tool prints before it aborts.
fn read_reason(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    if !text.contains("Assertion ") {
        let start = REASONS.iter().find_map(|reason| text.find(reason))?;
        // The unreachable's own message is on the line above.
        let above = at.before().take(usize::from(text.starts_with("UNREACHABLE")));
        let finding = found(at, Kind::CompilerCrash, text[start..].trim_matches(['*', ' '])).quoting(above);
        return note_crash(with_dump(at, finding), Strength::Known, notes);
    }
    let [file, line, condition] = pattern!(r"([^ :]+):(\d+): .*(Assertion .* failed)").groups(text).or_else(|| {
        let [condition, file, line] = pattern!(r"^(Assertion failed: .*), file (.+), line (\d+)").groups(text)?;
        Some([file, line, condition])
    })?;
    let finding = found(at, Kind::CommandError, condition).located(file, line, "");
    let dumps = at.after().take(12).any(starts_dump);
    if dumps || pattern!(r"^\S*(?:tblgen|clang|flang|lld|llc|cc1\w*|mold)\S*: ").matches(text) {
        return note_crash(with_dump(at, finding.of_kind(Kind::CompilerCrash)), Strength::Known, notes);
    }
    note_crash(finding, Strength::Exception, notes)
}

fn read_stack_dump(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if !starts_dump(at.line()) {
        return None;
    }
    let is_explained =
        at.before().take(12).any(|line| contains_any(line.text(), REASONS) || line.text().contains("out of memory"));
    // With threads, the reason may come a little after the plea for a report.
    let lacks_memory = at.after().take(3).any(|line| line.text().contains("LLVM ERROR: out of memory"));
    if is_explained || lacks_memory || at.before().take(1).any(starts_dump) {
        return Some(Role::Context);
    }
    let finding = with_dump(at, found(at, Kind::CompilerCrash, "crashed"));
    let activity = dump_entries(at).last().map(|(_, entry)| entry);
    let frame = first_own_frame(at).map(|(_, function)| function);
    let message = match (frame, activity) {
        (Some(function), _) => format!("crashed in {function}"),
        (None, Some(activity)) => format!("crashed: {activity}"),
        (None, None) => "crashed with a stack dump".to_owned(),
    };
    note_crash(Finding { message: crate::support::text::clipped(&message, 500), ..finding }, Strength::Known, notes)
}

/// The numbered entries that say what LLVM was doing, but for its arguments.
fn dump_entries<'a>(at: Cursor<'a>) -> impl Iterator<Item = (Line<'a>, &'a str)> {
    let lines =
        at.after().take(30).take_while(|line| !line.trimmed().starts_with('#') && !line.text().starts_with('['));
    lines.filter_map(|line| Some((line, pattern!(r"^[1-9]\.\s+").after(line.trimmed())?)))
}

fn first_own_frame<'a>(at: Cursor<'a>) -> Option<(Line<'a>, &'a str)> {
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

fn read_internal_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    let start = pattern!(r"internal compiler error: |error C1001").range(text).map(|range| range.start);
    let start = start.or_else(|| {
        pattern!(r"(?:ld|gold|bfd|mold)(?:\.exe)?: .*internal error").range(text).map(|range| range.start)
    })?;
    let pass = at.before().take(4).filter(|line| line.trimmed().starts_with("during "));
    let finding = found(at, Kind::CompilerCrash, &text[start..]).quoting(pass);
    notes.error(Finding { location: place_at_end(text.split(": ").next()?), ..finding })
}

/// The driver reports that its child died; that is news only without the child's own words.
fn read_driver(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    let (_, message) = text.split_once("error: ")?;
    if !contains_any(message, DEATHS) {
        return None;
    }
    let repeats = at.before().any(|line| {
        line.trimmed().starts_with('#') || starts_dump(line) || line.text().contains("error: unable to execute")
    });
    if message.contains("doesn't exist") || message.contains("No such file") {
        return notes.error(found(at, Kind::CommandError, message));
    }
    let finding = found(at, Kind::CompilerCrash, message);
    let is_news = !repeats && !message.contains("exit code");
    notes.problem(finding, if is_news { Strength::Known } else { Strength::Specific })
}

fn read_uncaught(at: Cursor, notes: &mut Notes) -> Option<Role> {
    at.text().strip_prefix("terminate called")?;
    let reason = at.after().take(1).filter(|line| line.text().contains("what()"));
    notes.problem(found(at, Kind::CommandError, at.text()).quoting(reason), Strength::Exception)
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
        assert_eq!(finding.key_lines().map(|line| line.log_line).collect::<Vec<_>>(), [1, 5, 7]);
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

    #[test]
    fn a_dump_that_a_lack_of_memory_follows_is_no_crash_of_its_own() {
        assert_eq!(lines_of(&failed("PLEASE submit a bug report\nLLVM ERROR: out of memory")), [2]);
    }
}
