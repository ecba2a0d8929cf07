//! The shell: its traces, the commands that a CI system echoes, and its own errors.

use crate::parser::prelude::*;
use crate::parser::wrappers::helpers::echoed_commands::{Prompt, note_command};
use crate::parser::wrappers::helpers::setting;
use crate::support::text::split_first_word;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "shell/prompt",
        fit: Fit::Markup,
        literals: &["^$ "],
        examples: &[says_nothing("travis_time:start:1\n$ make")],
        read: Reading::With(read_prompt),
    },
    Rule {
        name: "shell/trace",
        fit: Fit::Status,
        literals: &["^+", "^Running: "],
        examples: &[
            says_nothing("+ make -j4"),
            says_nothing("++ pwd"),
            fails("+ exit 1"),
            says_nothing("Running: cmake -G Ninja ."),
        ],
        read: Reading::With(read_trace),
    },
    Rule {
        name: "shell/cannot-run",
        fit: Fit::Family,
        literals: &[
            "command not found", ": not found", "is not recognized as ", "bad interpreter", "Exec format error",
            "Argument list too long", "Text file busy", "CreateProcess failed",
        ],
        examples: &[
            gives("sh: 1: frob: not found", Kind::CommandError, ITS_LINE),
            gives("a.sh: line 3: frob: command not found", Kind::CommandError, ITS_LINE),
            gives("'frob' is not recognized as an internal or external command,", Kind::CommandError, ITS_LINE),
            gives("sh: ./frob: Text file busy", Kind::CommandError, ITS_LINE),
        ],
        read: Reading::With(read_cannot_run),
    },
    Rule {
        name: "shell/signal",
        fit: Fit::Exact,
        literals: &["Segmentation fault", "Aborted", "Abort trap", "Illegal instruction", "Bus error"],
        examples: &[
            gives("Segmentation fault (core dumped)", Kind::CommandError, ITS_LINE),
            gives("a.sh: line 3:  417 Aborted  ./till", Kind::CommandError, ITS_LINE),
        ],
        read: Reading::With(read_signal),
    },
    Rule {
        name: "shell/timeout",
        fit: Fit::Fault,
        literals: &["^timeout: sending signal", "exit code 124", "Error 124"],
        examples: &[
            gives("timeout: sending signal TERM to command 'make'", Kind::Timeout, ITS_LINE),
            gives("make: *** [check] Error 124", Kind::Timeout, ITS_LINE),
        ],
        read: Reading::With(read_timeout),
    },
]);

fn read_prompt(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let command = at.line().text().strip_prefix("$ ")?.trim_ascii_end();
    match notes.state::<Prompt>() {
        Prompt::Unknown => None,
        Prompt::Cleanup => Some(Role::Frame),
        Prompt::Step => {
            note_command(command, notes);
            setting::note_running(command, notes);
            notes.close(ScopeKind::Step, Ending::Passed);
            notes.start_step(StepStart::command(command))
        }
    }
}

/// Builtins that a script runs while it handles a failure.
const BOOKKEEPING: &[&str] = &[
    "echo", "printf", "'['", "[", "[[", "test", "set", "trap", "local", "export", "cat", "tail", "tee", "true", "cd",
    "popd", "return", "exit",
];

fn read_trace(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    if let Some(command) = text.strip_prefix("Running: ") {
        note_command(command, notes);
        setting::note_running(command, notes);
        return notes.start_command();
    }
    let command = text.strip_prefix('+')?.trim_start_matches('+').strip_prefix(' ')?;
    let (program, _) = split_first_word(command);
    // The words after a colon are a script's comment, which a tool may know.
    if program == ":" {
        return None;
    }
    // Test runners indent the lines of a diff.
    if at.line().is_indented() {
        return Some(Role::Context);
    }
    note_command(command, notes);
    if matches!(program, "cd" | "popd") || !BOOKKEEPING.contains(&program) {
        setting::note_running(command, notes);
    }
    if program == "exit" && at.after().all(|line| line.trimmed().starts_with('+')) {
        return if command == "exit 0" { notes.success() } else { notes.close(ScopeKind::Step, Ending::Failed) };
    }
    if text.starts_with("++") || program.contains('=') || BOOKKEEPING.contains(&program) {
        return Some(Role::Context);
    }
    notes.start_command()
}

fn read_cannot_run(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let text = at.text();
    let is_missing =
        pattern!(r"(?i:command not found)$|: not found$|is not recognized as (?:an internal|the name)").matches(text);
    let is_unusable = pattern!(
        r"(?:bad interpreter.*|Exec format error|Argument list too long|Text file busy)$|CreateProcess failed"
    );
    if !is_missing && !is_unusable.matches(text) {
        return None;
    }
    let finding = found(at, Kind::CommandError, text).placed(text.split(": ").take(2).find_map(place_at_end));
    let problem = Problem::new(if is_missing { finding } else { finding.unsure() }, Strength::Specific);
    // A program that is looked up in PATH is not one that the build makes.
    notes.state_problem(Problem { is_absence: is_missing && text.contains("./"), ..problem })
}

fn read_signal(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let by_shell = pattern!(
        r"(?:^|\d |\] |: )(?:Segmentation fault|Aborted|Abort trap|Illegal instruction|Bus error)(?:$|:? +\S)"
    );
    // A compiler's driver reports its child's death in the same words.
    if !by_shell.matches(at.text()) || at.text().contains("error: ") {
        return None;
    }
    notes.problem(found(at, Kind::CommandError, at.text()).unsure(), Strength::Specific)
}

/// The message and the exit code of coreutils' `timeout`.
fn read_timeout(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if !pattern!(r"^timeout: sending signal|(?:exit code|Error) 124\.?$").matches(at.text()) {
        return None;
    }
    notes.problem(found(at, Kind::Timeout, at.text()).unsure(), Strength::Error)
}
