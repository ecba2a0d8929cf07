//! Errors of the build tool itself: ninja, samurai, make, Bazel and xcodebuild.

use crate::extractor::clue::{Clue, Rule, Weight, found};
use crate::model::Kind;
use crate::parser::Cursor;
use crate::pattern::pattern;
use crate::text::{contains_any, starts_with_any};

pub const RULES: &[Rule] = &[
    Rule { literals: &["ninja: ", "samu: "], read: read_ninja },
    Rule { literals: &["*** ", "don't know how to make"], read: read_make },
    Rule { literals: &["ERROR: ", "Error in fail: "], read: read_bazel },
    Rule {
        literals: &["error: Build input file", "error: Multiple commands produce", "error: Cycle in"],
        read: read_xcodebuild,
    },
];

fn read_ninja(at: Cursor) -> Option<Clue> {
    let message = pattern!(r"^(?:\S+ : )?(?:ninja: (?:error|fatal|build stopped): |samu: )").after(at.text())?;
    if message.starts_with("rebuilding '") {
        return Some(Clue::Signal(crate::parser::Signal::Failed));
    }
    let is_system_call = pattern!(r"^\w+(?:\(.*\))?: ").matches(message);
    let [file, line] = pattern!(r"^(\S+\.ninja):(\d+): ").groups(message).unwrap_or_default();
    Some(Clue::Fatal(
        found(at, if is_system_call { Kind::CommandError } else { Kind::BuildGraphError }, message)
            .located(file, line, ""),
    ))
}

fn read_make(at: Cursor) -> Option<Clue> {
    let text = at.text();
    if let Some([file, line, message]) =
        pattern!(r"^(\S+):(\d+): \*\*\* (.*?)(?:\. +Stop\.|。 *停止。|\. +Schluss\.)$").groups(text)
    {
        // Anything but make's own complaints comes from $(error), which checks the setup.
        let is_syntax = starts_with_any(
            message,
            &[
                "missing ", "recipe commences", "commands commence", "unterminated", "multiple target", "target ",
                "Recursive", "extraneous", "mixed ",
            ],
        );
        return Some(Clue::Fatal(
            found(at, if is_syntax { Kind::BuildGraphError } else { Kind::ConfigureError }, message)
                .located(file, line, ""),
        ));
    }
    let message = pattern!(r"^\S*(?i:make)\S* ?: (?:\*\*\* |fatal error U1073: )")
        .after(text)
        .or(text.find("don't know how to make").map(|start| &text[start..]))?;
    let is_graph = contains_any(
        message,
        &[
            "No rule to make", "No targets", "No such file", "know how to make", "Keine Regel", "没有规则",
            "Aucune règle", "No hay ninguna regla", "Нет правила",
        ],
    );
    is_graph.then(|| Clue::Fatal(found(at, Kind::BuildGraphError, message.trim_end_matches("Stop."))))
}

fn read_bazel(at: Cursor) -> Option<Clue> {
    let text = at.text();
    if let Some(message) = text.strip_prefix("Error in fail: ") {
        return Some(Clue::Cause(found(at, Kind::ConfigureError, message)));
    }
    let [file, line, column, message] =
        pattern!(r"^ERROR: (?:(\S*(?:BUILD|\.bazel|\.bzl|WORKSPACE)):(\d+):(\d+): )?(.*)").groups(text)?;
    let is_graph = contains_any(
        message,
        &[
            "no such target", "no such package", "missing input file", "cycle in dependency", "not visible from",
            "undeclared inclusion",
        ],
    );
    if file.is_empty() && !is_graph {
        return None;
    }
    // The position of a failed action is its rule's; the tool's own output follows.
    let is_action = message.contains(" failed: (");
    let kind = match () {
        () if is_graph => Kind::BuildGraphError,
        () if is_action => Kind::CommandError,
        () => Kind::ConfigureError,
    };
    let finding = found(at, kind, message).located(file, line, column);
    Some(if is_action || message.ends_with(':') {
        Clue::Lead(finding.unsure(), Weight::Error)
    } else {
        Clue::Cause(finding)
    })
}

fn read_xcodebuild(at: Cursor) -> Option<Clue> {
    Some(Clue::Cause(found(at, Kind::BuildGraphError, at.text().split_once("error: ")?.1)))
}

#[cfg(test)]
mod tests {
    use crate::extractor::testing::*;
    use crate::model::Kind::*;

    #[test]
    fn bad_graphs() {
        cause("ninja: error: 'a.td', needed by 'a.inc', missing and no known rule to make it", BuildGraphError, 1);
        cause("samu: file is missing and not created by any action: 'a.td'", BuildGraphError, 1);
        cause("make[2]: *** No rule to make target 'a.c', needed by 'a.o'.  Stop.", BuildGraphError, 1);
        assert_eq!(place(&cause("Makefile:4: *** missing separator.  Stop.", BuildGraphError, 1)), "Makefile:4");
        cause("ERROR: /w/BUILD:3:1: no such target '//a:b'", BuildGraphError, 1);
    }

    #[test]
    fn a_failed_action_yields_to_its_output() {
        cause(
            "ERROR: /w/BUILD:3:1: Compiling a.cc failed: (Exit 1): gcc failed\na.cc:2:1: error: no type 'n'",
            CompileError,
            2,
        );
        cause(
            "samu: job failed with status 1: cc -c a.c -o a.o\na.c:2:1: error: no type 'n'\nsamu: subcommand failed",
            CompileError,
            2,
        );
        let siso = "FAILED: 1f-2e \"./obj/a.o\" CXX obj/a.o\nerr: exit=1\nclang++ -c a.cc\n\
            build step: cxx \"./obj/a.o\"\nstderr:\na.cc:2:1: error: no type 'n'";
        assert_eq!(cause(siso, CompileError, 6).outputs, ["obj/a.o"]);
        let soong = "[ 45% 12/34] //a:a clang++ a.cc\nFAILED: out/a.o\na.cc:2:1: error: no type 'n'";
        assert_eq!(cause(soong, CompileError, 3).outputs, ["out/a.o"]);
    }

    #[test]
    fn an_excuse_does_not_cover_a_parallel_jobs_error() {
        cause(
            "a.c:1:1: error: real\nmake: [Makefile:6: tidy] Error 1 (ignored)\nmake: *** [Makefile:5: a.o] Error 1",
            CompileError,
            1,
        );
    }

    #[test]
    fn a_silent_failure_is_not_blamed_on_a_survived_error() {
        for log in [
            "[1/3] GEN probe\nprobe.c:1:1: error: meant\n[2/3] GEN a.inc\nFAILED: a.inc\nsh gen.sh\n\
                ninja: build stopped: subcommand failed.",
            "probe.c:1:1: error: meant\nprobe.c failed as expected\nmake: *** [Makefile:5: a.inc] Error 3",
        ] {
            assert!(scan(log).findings.is_empty(), "{log}");
        }
    }

    #[test]
    fn what_make_shrugs_off() {
        harmless("make: *** No rule to make target 'distclean'.  Stop.");
        harmless(
            "a.c:1:1: error: optional part\nmake: [Makefile:3: extra] Error 1 (ignored)\n\
                ninja: warning: phony target 'a' names itself",
        );
    }
}
