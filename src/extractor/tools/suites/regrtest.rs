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
