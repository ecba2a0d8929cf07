//! pnpm.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[Rule {
    name: "pnpm/error",
    fit: Fit::Exact,
    literals: &["ERR_PNPM_", "ELIFECYCLE"],
    examples: &[
        gives(" ERR_PNPM_OUTDATED_LOCKFILE  Cannot install with \"frozen-lockfile\"", Kind::ConfigureError, ITS_LINE),
        fails(" ELIFECYCLE  Test failed. See above for more details."),
    ],
    read: Reading::With(read_error),
}]);

fn read_error(at: Cursor, notes: &mut Notes) -> Option<Role> {
    // The code stands between thin spaces or brackets.
    let text = at.text().trim_start_matches(['\u{2009}', '[']);
    if starts_with_any(text, &["ELIFECYCLE", "ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL", "ERR_PNPM_RECURSIVE_FAIL"]) {
        return notes.failure();
    }
    let code = text.strip_prefix("ERR_PNPM_")?.split([' ', '\u{2009}', ']']).next()?;
    if text.contains("Command failed with exit code") {
        return notes.failure();
    }
    let is_about_dependencies =
        contains_any(code, &["LOCKFILE", "VERSION", "PEER", "ENGINE", "FETCH_404", "WORKSPACE"]);
    let kind = if is_about_dependencies { Kind::ConfigureError } else { Kind::CommandError };
    let mut finding = found(at, kind, &text.replacen([']', '\u{2009}'], " ", 1));
    if code == "OUTDATED_LOCKFILE" {
        finding = finding.hinting("run `pnpm install --no-frozen-lockfile` and commit pnpm-lock.yaml");
    }
    notes.error(finding)
}
