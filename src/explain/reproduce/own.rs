//! The commands that a tool's file in the extractor made from the log alone, such as `pytest a.py::adds`.

use super::invocation::Invocation;
use crate::model::{Finding, format_hint};

/// Gives them the folder and the variables that the tool had under `run`. Takes away a command that these cannot mend.
pub fn place(finding: &mut Finding, commands_run: &[Invocation]) {
    // git names a file from the top of the checkout, wherever the formatter ran.
    if commands_run.iter().any(|command| command.is("git", "diff")) {
        finding.reproduce = None;
        return;
    }
    finding.reproduce = finding.reproduce.as_deref().and_then(|own| as_it_ran(own, commands_run));
    for hint in &mut finding.hints {
        if let Some(mend) = hint.strip_prefix(&format_hint("")).and_then(|own| as_it_ran(own, commands_run)) {
            *hint = format_hint(&mend);
        }
    }
}

fn as_it_ran(own: &str, commands_run: &[Invocation]) -> Option<String> {
    let program = own.split(' ').next()?;
    let names_it =
        |command: &&Invocation| command.program == program || command.tool() == program || command.has(program);
    match commands_run.iter().find(names_it) {
        Some(ran) if ran.program == program => ran.around(own),
        // `uv run pytest` and `.venv/bin/pytest` are not the one in `PATH`.
        Some(_) => None,
        None => Some(own.to_owned()),
    }
}
