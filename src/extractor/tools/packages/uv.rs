//! uv and Poetry.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "uv/conflict",
        fit: Fit::Exact,
        literals: &["No solution found when resolving"],
        examples: &[gives(
            "  × No solution found when resolving dependencies:\n  ╰─▶ Because you require six>2 and \
                six<1, we can conclude",
            Kind::ConfigureError,
            "Because you require six>2 and six<1, we can conclude",
        )],
        read: Reading::With(read_conflict),
    },
    Rule {
        name: "uv/stale-lock",
        fit: Fit::Exact,
        literals: &["^error: The lockfile at "],
        examples: &[gives(
            "error: The lockfile at `uv.lock` needs to be updated, but `--locked` was provided.",
            Kind::ConfigureError,
            ITS_LINE,
        )],
        read: Reading::Literal(Meaning::Problem(Kind::ConfigureError, Strength::Known)),
    },
    Rule {
        name: "poetry/conflict",
        fit: Fit::Exact,
        literals: &["version solving failed", "pyproject.toml changed significantly"],
        examples: &[gives(
            "Because shop depends on till (^9) which doesn't match any versions, version solving failed.",
            Kind::ConfigureError,
            ITS_LINE,
        )],
        read: Reading::Literal(Meaning::Problem(Kind::ConfigureError, Strength::Telling)),
    },
]);

fn read_conflict(at: Cursor, notes: &mut Notes) -> Option<Role> {
    strip_any(at.text(), &["× ", "x ", "error: "])?.strip_prefix("No solution found when resolving")?;
    let reason = at.after().take(6).take_while(|line| line.is_indented());
    let words: Vec<&str> =
        reason.clone().map(|line| line.trimmed().trim_start_matches(['╰', '├', '─', '▶', '│'])).collect();
    let message = if words.is_empty() { at.text().to_owned() } else { words.join(" ").replacen("cause: ", "", 1) };
    notes.error(found(at, Kind::ConfigureError, &message).quoting(reason))
}
