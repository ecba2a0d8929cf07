//! gclient, which fetches Chromium's dependencies and runs its hooks.

use crate::parser::prelude::*;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "gclient/hook",
        fit: Fit::Exact,
        literals: &["^________ running "],
        examples: &[says_nothing("________ running 'python3 a.py' in '/w'")],
        read: Reading::With(read_hook),
    },
    Rule {
        name: "gclient/command",
        fit: Fit::Exact,
        literals: &["^Error: Command '"],
        examples: &[gives(
            "Error: Command 'python3 a.py' returned non-zero exit status 1 in /w",
            Kind::CommandError,
            ITS_LINE,
        )],
        read: Reading::With(read_failed_command),
    },
    Rule {
        name: "gclient/aside",
        fit: Fit::Exact,
        literals: &["^Hook '", "^Running hooks: ", "^Syncing projects: "],
        examples: &[says_nothing("Hook 'python3 a.py' took 12.40 secs")],
        read: Reading::Literal(Meaning::Aside),
    },
    Rule {
        name: "gclient/toolchain",
        fit: Fit::Exact,
        literals: &["^No downloadable toolchain found", "^Please follow the instructions at https://chromium"],
        examples: &[gives(
            "No downloadable toolchain found. In order to use your locally installed version of Visual \
                Studio",
            Kind::ConfigureError,
            ITS_LINE,
        )],
        read: Reading::Literal(Meaning::Problem(Kind::ConfigureError, Strength::Telling)),
    },
]);

fn read_hook(at: Cursor, notes: &mut Notes) -> Option<Role> {
    at.text().strip_prefix("________ running ")?;
    notes.start_command()
}

fn read_failed_command(at: Cursor, notes: &mut Notes) -> Option<Role> {
    pattern!(r"^Error: Command '.*' returned non-zero exit status \d+ in ").find(at.text())?;
    notes.consequence(found(at, Kind::CommandError, at.text()))
}
