//! ninja and its relatives samurai, siso and soong: their edges, and their own errors.

mod nesting;
mod rerun;

use crate::model::FailedEdge;
use crate::parser::prelude::*;
use crate::parser::wrappers::helpers::setting::{entered_folder, note_entered_folder, rerun};
use crate::parser::wrappers::helpers::target::target_of_edge;
use crate::support::limits::LINE_BYTES;
use crate::support::text::leading_digits;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "ninja/status",
        fit: Fit::Status,
        literals: &["^[ ", "^[0", "^[1", "^[2", "^[3", "^[4", "^[5", "^[6", "^[7", "^[8", "^[9"],
        examples: &[
            says_nothing("[3/9] Building C object a.o"),
            says_nothing("[6/2/3] CC a.o"),
            says_nothing("[ 45% 12/34] //a:a clang++ a.cc"),
            says_nothing("[3/9 12.5s] CC a.o"),
        ],
        read: Reading::InRuns(read_status),
    },
    Rule {
        name: "ninja/failed-edge",
        fit: Fit::Status,
        literals: &["^FAILED: "],
        examples: &[
            fails("FAILED: lib/a.o \ncc -c a.c"),
            gives("FAILED: [code=139] gen/a.inc", Kind::CommandError, "the command died of SIGSEGV (exit code 139)"),
        ],
        read: Reading::With(read_failed_edge),
    },
    Rule {
        name: "ninja/message",
        fit: Fit::Status,
        literals: &["^ninja: ", "^ninja.exe: ", "^samu: ", " : ninja: "],
        examples: &[
            fails("ninja: build stopped: subcommand failed."),
            gives(
                "ninja: error: 'a.td', needed by 'a.inc', missing and no known rule to make it",
                Kind::BuildGraphError,
                "'a.td', needed by 'a.inc', missing and no known rule to make it",
            ),
            passes("ninja: no work to do."),
            fails("samu: job failed with status 1: cc -c a.c -o a.o"),
            gives("cmake : ninja: error: loading 'build.ninja'", Kind::BuildGraphError, "loading 'build.ninja'"),
        ],
        read: Reading::With(read_message),
    },
    Rule {
        name: "ninja/siso",
        fit: Fit::Status,
        literals: &["^err: exit=", "^build step: ", "^siso_rule:"],
        examples: &[says_nothing("build step: cxx \"./obj/a.o\"")],
        read: Reading::Literal(Meaning::Aside),
    },
    Rule {
        name: "ninja/soong-failure",
        fit: Fit::Exact,
        literals: &["^ninja failed with", "^#### failed to build"],
        examples: &[fails("#### failed to build some targets (01:02 (mm:ss)) ####")],
        read: Reading::Literal(Meaning::Failure),
    },
    Rule {
        name: "ninja/soong-success",
        fit: Fit::Exact,
        literals: &["^#### build completed successfully"],
        examples: &[passes("#### build completed successfully (01:02 (mm:ss)) ####")],
        read: Reading::Literal(Meaning::Success),
    },
])
.running(&[rerun::NINJA]);

/// Buildbot's worker splits a line at 4096 characters, but its pieces can be much shorter.
const SPLIT_COMMAND_BYTES: usize = 1000;
const MOST_OUTPUTS: usize = 50;
const MOST_WORDS_IN_PATH: usize = 6;
const LONGEST_COUNTERS: usize = 60;

#[derive(Default)]
struct Ninja {
    /// Lines of the failed edge's command that have yet to be passed.
    command_lines: usize,
    /// An edge of the current run has failed.
    run_has_failed: bool,
    /// An output of the last failure: a later run that builds it is a retry.
    failed_output: Option<String>,
    /// An edge that builds another project has been seen, with more edges to come.
    has_outer_run: bool,
    /// The status lines are those of that other project.
    is_in_inner_run: bool,
    /// How many runs have stopped, inner ones too.
    stopped_runs: u64,
}

#[derive(Clone, Copy)]
struct Status<'t> {
    description: &'t [u8],
    is_last: bool,
    is_first: bool,
}

impl Status<'_> {
    /// It says only that the build goes on.
    fn is_plain(self) -> bool {
        !self.is_last && !self.is_first && !self.runs_another_project()
    }

    /// A step of CMake's ExternalProject.
    fn runs_another_project(self) -> bool {
        self.description.starts_with(b"Performing ")
    }
}

/// `[3/9] …`, and the usual values of `NINJA_STATUS`: `[6/2/3]`, `[ 45% 3/9]`, `[3/9 12.5s]`.
#[inline(always)]
fn split_status(text: &[u8]) -> Option<Status<'_>> {
    let mut counters = text.strip_prefix(b"[")?;
    let mut digits = leading_digits(counters);
    if counters.get(digits) != Some(&b'/') {
        let slash = counters.iter().take(LONGEST_COUNTERS).position(|byte| matches!(byte, b'/' | b']'))?;
        counters = &counters[counters[..slash].iter().rposition(|byte| *byte == b' ')? + 1..];
        digits = leading_digits(counters);
    }
    let (finished, rest) = counters.split_at(digits);
    let rest = rest.strip_prefix(b"/")?;
    let (total, rest) = rest.split_at(leading_digits(rest));
    let description = match rest {
        [b']', b' ', description @ ..] => description,
        _ => &rest[rest.iter().take(LONGEST_COUNTERS).position(|byte| *byte == b']')? + 1..],
    };
    let description = description.trim_ascii_start();
    // Swift counts in the same way, but goes on after an error without printing FAILED.
    let is_swift = description.ends_with(b".swift") || description.starts_with(b"Emitting module");
    if finished.is_empty() || total.is_empty() || is_swift {
        return None;
    }
    let is_last = rest[0] != b'/' && finished.last() == total.last() && finished == total;
    Some(Status { description, is_last, is_first: matches!(finished, b"0" | b"1") })
}

fn read_status(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let status = split_status(at.line().bytes())?;
    let ninja = notes.state::<Ninja>();
    if ninja.failed_output.is_none() && !ninja.run_has_failed && status.is_plain() {
        notes.run = Some(|line| split_status(line).is_some_and(Status::is_plain));
        return notes.progress();
    }
    read_notable_status(at, status, notes)
}

#[cold]
fn read_notable_status(at: Cursor, status: Status, notes: &mut Notes) -> Option<Role> {
    let ninja = notes.state::<Ninja>();
    if ninja.run_has_failed {
        notes.close(ScopeKind::Edge, Ending::Unknown);
        return notes.progress();
    }
    if ninja.failed_output.take_if(|output| status.description.ends_with(output.as_bytes())).is_some() {
        notes.close(ScopeKind::Step, Ending::Retried);
    }
    note_nesting(at, status, notes);
    if status.is_last && !at.next_text().starts_with("FAILED:") { notes.success() } else { notes.progress() }
}

/// The last edge of a project that the build runs is not the build's own last.
fn note_nesting(at: Cursor, status: Status, notes: &mut Notes) {
    let ninja = notes.state::<Ninja>();
    if status.runs_another_project() && !status.is_last {
        ninja.is_in_inner_run = false;
        // An edge that has the console is announced before it is counted, so nothing follows the last of those.
        let [finished, total] = pattern!(r"(\d+)/(\d+)").groups(at.text()).unwrap_or_default();
        let has_more = finished.parse::<u64>().is_ok_and(|count| count.saturating_add(1).to_string() != total);
        let had_more = std::mem::replace(&mut ninja.has_outer_run, has_more);
        notes.track("ninja", had_more, has_more);
        return;
    }
    ninja.is_in_inner_run |= status.is_first && ninja.has_outer_run;
    if status.is_last && !std::mem::take(&mut ninja.is_in_inner_run) && std::mem::take(&mut ninja.has_outer_run) {
        notes.finish(Activity::Command, "ninja");
    }
}

fn read_failed_edge(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let rest = at.text().strip_prefix("FAILED: ")?;
    let (code, rest) = rest.strip_prefix("[code=").and_then(|rest| rest.split_once("] ")).unwrap_or(("", rest));
    let is_siso = at.next_text().starts_with("err: ");
    let outputs: Vec<String> = match rest.split('"').nth(1) {
        Some(output) if is_siso => vec![output.trim_start_matches("./").to_owned()],
        _ => split_outputs(rest, at.next_text()),
    };
    let status = split_status(at.previous_text().as_bytes());
    if outputs.is_empty() || status.is_none() && !are_outputs(at, &outputs) {
        return None;
    }
    let mut facts = FailedEdge { outputs, log_line: at.line().number(), ..FailedEdge::default() };
    let ninja = notes.state::<Ninja>();
    let mut following = at.after().skip(usize::from(is_siso)).map(Line::trimmed);
    if let Some(command) = following.next().filter(|text| is_command(text)) {
        let pieces =
            following.take_while(|text| command.len() >= SPLIT_COMMAND_BYTES && is_piece_of_command(text)).count();
        ninja.command_lines = usize::from(is_siso) + 1 + pieces;
        facts.command_is_partial = pieces > 0 || command.len() + 200 >= LINE_BYTES;
        facts.command = Some(command.to_owned());
    }
    facts.target = target_of_edge(&facts, &String::from_utf8_lossy(status.map_or(b"", |status| status.description)));
    ninja.run_has_failed = true;
    ninja.failed_output = facts.outputs.first().cloned();
    let follows_stop = at.before().take(3).any(|line| line.trimmed().starts_with("ninja: build stopped"));
    let position = nesting::Position { log_line: facts.log_line, stopped_runs: ninja.stopped_runs, follows_stop };
    let output = facts.outputs.first().map(|name| rerun::Output { name: name.clone(), position });
    facts.rerun = output.and_then(|output| rerun(output, entered_folder(notes), notes));
    notes.follow::<Ninja>(follow_command);
    notes.open(Scope::Edge(Box::new(Edge { facts })), Ending::Failed);
    note_signal(at, code, notes);
    Some(Role::Context)
}

/// ninja puts a space between outputs and quotes none, so only the command shows that a space is part of one.
fn split_outputs(list: &str, command: &str) -> Vec<String> {
    let words: Vec<&str> = list.split_whitespace().take(MOST_OUTPUTS).collect();
    let is_one_path = |path: &String| {
        let is_quoted = |quote| [quote, '/'].iter().any(|start| command.contains(&format!("{start}{path}{quote}")));
        // CMake lists a custom command's outputs again, as absolute paths.
        let is_repeated = format!("{list} ").contains(&format!("/{path} "));
        is_quoted('"') || is_quoted('\'') || command.contains(&path.replace(' ', "\\ ")) || is_repeated
    };
    let mut outputs = Vec::new();
    let mut rest = &words[..];
    while let Some(first) = rest.first() {
        let mut joined = (2..=rest.len().min(MOST_WORDS_IN_PATH)).map(|count| (count, rest[..count].join(" ")));
        let (count, output) = joined.rfind(|(_, path)| is_one_path(path)).unwrap_or((1, (*first).to_owned()));
        outputs.push(output);
        rest = &rest[count..];
    }
    outputs
}

/// soong and test scripts print sentences after the same word.
fn are_outputs(at: Cursor, words: &[String]) -> bool {
    let are_files = words.iter().all(|word| word.contains(['/', '\\', '.']) && !word.ends_with([':', '.', ',']));
    are_files || words.len() <= 2 && at.after().any(|line| line.trimmed().starts_with("ninja: build stopped"))
}

/// The exit code of a command that died of a signal may be all that tells of it.
fn note_signal(at: Cursor, code: &str, notes: &mut Notes) {
    let signal = match code {
        "137" => {
            let finding = found(at, Kind::OutOfMemory, at.text()).unsure();
            notes.state_problem(Problem { is_kill: true, ..Problem::new(finding, Strength::Error) });
            return;
        }
        "132" => "SIGILL",
        "134" => "SIGABRT",
        "135" => "SIGBUS",
        "136" => "SIGFPE",
        "139" => "SIGSEGV",
        _ => return,
    };
    let message = format!("the command died of {signal} (exit code {code})");
    notes.problem(found(at, Kind::CommandError, &message).unsure(), Strength::Complaint);
}

fn follow_command(_: Cursor, notes: &mut Notes) -> Follow {
    let ninja = notes.state::<Ninja>();
    if ninja.command_lines == 0 {
        return Follow::Stop;
    }
    ninja.command_lines -= 1;
    Follow::Claim(Role::Context)
}

/// soong leaves the command out, and so do people who shorten a log.
fn is_command(text: &str) -> bool {
    let is_diagnostic =
        contains_any(head(text, 400), &[": error", ": fatal error", ": In ", ": undefined ", ": warning: "]);
    !is_diagnostic
        && split_status(text.as_bytes()).is_none()
        && !starts_with_any(text, &["ninja: ", "FAILED: ", "In file included", "Traceback", "error", "```", "Step "])
}

fn is_piece_of_command(text: &str) -> bool {
    let mut words = text.split_whitespace();
    !text.contains(": ")
        && split_status(text.as_bytes()).is_none()
        && words.all(|word| word.contains(['/', '\\', '-', '.', '&', ':']))
}

fn read_message(at: Cursor, notes: &mut Notes) -> Option<Role> {
    // PowerShell puts the program's name first.
    let text =
        at.text().split_once(" : ").filter(|(program, _)| !program.contains(' ')).map_or(at.text(), |(_, rest)| rest);
    let message = strip_any(text, &["ninja: ", "ninja.exe: "]).or(at.text().strip_prefix("samu: "))?;
    if let Some(directory) = message.strip_prefix("Entering directory ") {
        note_entered_folder(directory.trim_matches(['`', '\'']), notes);
        return notes.start_command();
    }
    if message.starts_with("no work to do") {
        return notes.success();
    }
    if starts_with_any(message, &["warning", "entering directory", "nothing to do"]) {
        return Some(Role::Context);
    }
    if starts_with_any(message, &["job failed", "job terminated"]) {
        return read_samurai_job(at, message, notes);
    }
    let reason = strip_any(message, &["error: ", "fatal: ", "build stopped: "]).or(text.strip_prefix("samu: "))?;
    notes.state::<Ninja>().run_has_failed = false;
    notes.state::<Ninja>().stopped_runs += 1;
    if std::mem::take(&mut notes.state::<Ninja>().has_outer_run) {
        notes.finish(Activity::Command, "ninja");
    }
    notes.close(ScopeKind::Edge, Ending::Unknown);
    if starts_with_any(reason, &["subcommand", "cannot make progress", "rebuilding '"]) {
        notes.facts.kept_going = reason.starts_with("cannot make progress");
        return notes.failure();
    }
    if reason.starts_with("interrupted") {
        // Whoever sent the signal may say so too, and knows better why.
        notes.problem(found(at, Kind::WorkerLost, text), Strength::Telling);
        return notes.failure();
    }
    let is_system_call = pattern!(r"^\w+(?:\(.*\))?: ").matches(reason);
    let kind = if is_system_call { Kind::CommandError } else { Kind::BuildGraphError };
    let [file, line] = pattern!(r"^(\S+\.ninja):(\d+): ").groups(reason).unwrap_or_default();
    let finding = found(at, kind, reason).located(file, line, "");
    let finding = finding.rerun_as(rerun::Graph, entered_folder(notes), notes);
    notes.problem(finding, Strength::Fatal)
}

fn read_samurai_job(at: Cursor, message: &str, notes: &mut Notes) -> Option<Role> {
    let command = message.split_once(": ").map_or("", |(_, command)| command);
    let output = command.split_whitespace().skip_while(|word| *word != "-o").nth(1);
    let outputs = output.map(str::to_owned).into_iter().collect();
    let mut facts =
        FailedEdge { outputs, command: non_empty(command), log_line: at.line().number(), ..FailedEdge::default() };
    facts.target = target_of_edge(&facts, "");
    notes.state::<Ninja>().run_has_failed = true;
    facts.rerun = output.and_then(|output| rerun(rerun::SamuraiOutput(output.to_owned()), None, notes));
    notes.open(Scope::Edge(Box::new(Edge { facts })), Ending::Failed)
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn bad_graphs() {
        cause("ninja: error: 'a.td', needed by 'a.inc', missing and no known rule to make it", BuildGraphError, 1);
        cause("samu: file is missing and not created by any action: 'a.td'", BuildGraphError, 1);
        harmless("ninja: warning: phony target 'a' names itself");
    }

    #[test]
    fn each_relative_names_the_output() {
        let samurai =
            "samu: job failed with status 1: cc -c a.c -o a.o\na.c:2:1: error: no type 'n'\nsamu: subcommand failed";
        assert_eq!(cause(samurai, CompileError, 2).outputs, ["a.o"]);
        let siso = "FAILED: 1f-2e \"./obj/a.o\" CXX obj/a.o\nerr: exit=1\nclang++ -c a.cc\n\
            build step: cxx \"./obj/a.o\"\nstderr:\na.cc:2:1: error: no type 'n'";
        assert_eq!(cause(siso, CompileError, 6).outputs, ["obj/a.o"]);
        let soong = "[ 45% 12/34] //a:a clang++ a.cc\nFAILED: out/a.o\na.cc:2:1: error: no type 'n'";
        assert_eq!(cause(soong, CompileError, 3).outputs, ["out/a.o"]);
    }

    #[test]
    fn an_exit_code_tells_of_a_signal() {
        let log = "[1/1] GEN a.inc\nFAILED: [code=139] a.inc\n./gen\nninja: build stopped: subcommand failed.";
        assert_eq!(cause(log, CommandError, 2).message, "the command died of SIGSEGV (exit code 139)");
    }
}
