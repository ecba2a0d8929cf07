//! CPython's test runner. The cases within a module are unittest's.

use crate::parser::prelude::*;
use crate::support::limits::FINDINGS;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "regrtest/module",
        fit: Fit::Status,
        literals: &["^test test", "] references, sum=", "] memory blocks, sum=", "] file descriptors, sum="],
        examples: &[
            gives(
                "test_zip leaked [2, 2] references, sum=4",
                Kind::TestFailure,
                "test_zip: leaked [2, 2] references, sum=4",
            ),
            says_nothing("test test_zip failed"),
        ],
        read: Reading::With(read_module),
    },
    Rule {
        name: "regrtest/crash",
        fit: Fit::Markup,
        literals: &[" worker non-zero exit code", " crashed (Exit code", " timed out ("],
        examples: &[gives(
            "[1/2/1] test_zip worker non-zero exit code (Exit code -11)\nFatal Python error: Segmentation fault\n\
                File \"/b/Lib/test/test_zip.py\", line 9 in test_add",
            Kind::TestFailure,
            "test_zip: Fatal Python error: Segmentation fault",
        )
        .at("/b/Lib/test/test_zip.py:9")],
        read: Reading::With(read_crash),
    },
    Rule {
        name: "regrtest/summary",
        fit: Fit::Status,
        literals: &["^== Tests result: "],
        examples: &[
            gives("== Tests result: FAILURE ==\n1 test failed:\n    test_zip", Kind::TestFailure, "test_zip: failed"),
            passes("== Tests result: SUCCESS ==\nAll 2 tests OK.\nResult: SUCCESS"),
        ],
        read: Reading::With(read_summary),
    },
]);

#[derive(Default)]
struct Run {
    /// Modules whose failed cases the log has shown.
    shown: Vec<String>,
    /// How the modules of the current list ended, if they failed.
    ending: Option<&'static str>,
    fails_on_environment: bool,
}

fn read_module(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if let Some([module]) = pattern!(r"^test (test[\w.]+) failed$").groups(at.text()) {
        let shown = &mut notes.state::<Run>().shown;
        shown.extend((shown.len() < FINDINGS).then(|| module.to_owned()));
        return notes.close(ScopeKind::Case, Ending::Unknown);
    }
    let [module, leak] = pattern!(r"^(test[\w.]+) (leaked \[.*sum=\d+)$").groups(at.text())?;
    notes.failed_case(failed_test(at, module, leak))
}

/// The worker's output follows, with the stack that faulthandler has printed.
fn read_crash(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let [module, ending] =
        pattern!(r"\[ *\d+/\d+(?:/\d+)?\] (test[_.]\S+) ((?:worker non-zero exit code|crashed|timed out) \(.*?\)+)")
            .groups(at.text())?;
    let output = at.after().take_while(|line| !contains_any(line.text(), &[" load avg: ", "== Tests result"]));
    let fatal = output.clone().find(|line| line.trimmed().starts_with("Fatal Python error: "));
    let assertion = output.clone().find(|line| line.text().contains("Assertion "));
    let frames =
        output.filter_map(|line| Some((line, pattern!(r#"^File "(.+)", line (\d+) in "#).groups(line.trimmed())?)));
    let [file, line] =
        frames.clone().map(|(_, place)| place).find(|[file, _]| file.contains("test_")).unwrap_or(["", ""]);
    let kind = if ending.starts_with("timed out") { Kind::Timeout } else { Kind::TestFailure };
    let test = failed_test(at, module, ending).of_kind(kind).located(file, line, "");
    let message =
        assertion.or(fatal).map_or(test.message.clone(), |reason| stated_by(reason, kind, reason.trimmed()).message);
    let shown = assertion.into_iter().chain(fatal).chain(frames.take(5).map(|(line, _)| line));
    notes.failed_case(Finding { message, ..test }.quoting(shown))
}

fn read_summary(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let result = at.text().strip_prefix("== Tests result: ")?;
    notes.close(ScopeKind::Case, Ending::Unknown);
    if result.starts_with("FAILURE then SUCCESS") {
        notes.close(ScopeKind::Step, Ending::Retried);
    }
    notes.state::<Run>().fails_on_environment = result.contains("ENV CHANGED");
    notes.follow::<Run>(follow_summary);
    Some(Role::Context)
}

fn follow_summary(at: Cursor, notes: &mut Notes) -> Follow {
    let text = at.text();
    let run = notes.state::<Run>();
    if let Some(result) = strip_any(text, &["Result: ", "Tests result: "]) {
        run.shown.clear();
        notes.close(ScopeKind::Command, Ending::of(result.ends_with("SUCCESS")));
        at.line().set_role(Role::Context);
        return Follow::Stop;
    }
    if text.split_whitespace().all(|word| word.starts_with("test_") || word.starts_with("test.")) {
        let Some(ending) = run.ending else { return Follow::Claim(Role::Context) };
        let unexplained: Vec<&str> =
            text.split_whitespace().filter(|name| run.shown.iter().all(|shown| shown != name)).collect();
        for module in unexplained {
            notes.failed_case(failed_test(at, module, ending));
        }
        return Follow::Claim(Role::Context);
    }
    if split_digits(text).is_none() && !starts_with_any(text, &["- ", "Total ", "All "]) || text.contains("e-running ")
    {
        return Follow::Stop;
    }
    run.ending = match text {
        _ if text.ends_with(" failed:") => Some("failed"),
        _ if text.contains(" altered the execution environment") && run.fails_on_environment => {
            Some("altered the environment")
        }
        _ => None,
    };
    Follow::Claim(Role::Context)
}
