//! pre-commit, and prek, which prints the same.

use crate::extractor::tools::helpers::lint::Entry;
use crate::extractor::tools::helpers::printed_diff::skip_diff;
use crate::parser::prelude::*;
use crate::rerun::{is_plain, names_a_deed};

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "pre-commit/failed",
        fit: Fit::Status,
        literals: &["..Failed"],
        examples: &[gives(
            "black......Failed\n- hook id: black\n- files were modified by this hook",
            Kind::LintError,
            "the hook black changed files",
        )],
        read: Reading::With(read_failed_hook),
    },
    Rule {
        name: "pre-commit/passed",
        fit: Fit::Status,
        literals: &["...Passed", "...Skipped", "check)Skipped"],
        examples: &[says_nothing("check error codes......Passed")],
        read: Reading::Matching(pattern!(r"\.\.\.(?:Passed|(?:\(no files to check\))?Skipped)$"), Meaning::Aside),
    },
    Rule {
        name: "pre-commit/advice",
        fit: Fit::Status,
        literals: &[
            "^- hook id: ", "^- exit code: ", "^- files were modified by", "^pre-commit hook(s) made",
            "^If you are seeing this message in CI", "^To run `pre-commit`",
        ],
        examples: &[says_nothing("- hook id: black")],
        read: Reading::Literal(Meaning::Aside),
    },
    Rule {
        name: "pre-commit/changes",
        fit: Fit::Status,
        literals: &["^All changes made by hooks:"],
        examples: &[says_nothing("All changes made by hooks:")],
        read: Reading::With(read_changes),
    },
])
.running(&[RUN]);

const RUN: Program =
    Program::new(&["pre-commit", "run", "--all-files"], Value::Passing(|hook| is_plain(hook) && !names_a_deed(hook)));

fn read_failed_hook(at: Cursor, notes: &mut Notes) -> Option<Role> {
    at.text().strip_suffix("..Failed")?;
    let id = at.next_text().strip_prefix("- hook id: ")?;
    let is_own = |line: &Line| {
        !contains_any(line.text(), &["..Passed", "..Failed", "Skipped", "pre-commit hook(s)"])
            && line.relay().is_empty()
    };
    let is_fact = |line: &Line| line.text().starts_with("- ");
    let has_modified = at.after().take_while(is_fact).any(|line| line.text() == "- files were modified by this hook");
    let output = at.after().skip_while(is_fact).take_while(is_own).take(5);
    let is_absent = output.clone().any(|line| line.text().starts_with("Executable `"));
    let message = format!("the hook {id} {}", if has_modified { "changed files" } else { "failed" });
    let finding = found(at, if is_absent { Kind::CommandError } else { Kind::LintError }, &message)
        .quoting(output.clone())
        .rerun_on(RUN, id);
    // A linter's own entries say more than that its hook failed.
    let has_entries = !has_modified && output.clone().any(is_entry);
    notes.problem(finding, if has_entries { Strength::Telling } else { Strength::Known });
    notes.failure();
    Some(Role::Diagnostic)
}

fn is_entry(line: Line) -> bool {
    Entry::split(line.trimmed()).is_some() || pattern!(r"^(?:--> |\d+:\d+ |In .* line \d+:$)").matches(line.trimmed())
}

fn read_changes(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if at.text() != "All changes made by hooks:" {
        return None;
    }
    skip_diff(notes);
    Some(Role::Context)
}
