//! docker compose, build and buildx, whose steps run side by side.

use crate::parser::Channel;
use crate::parser::prelude::*;
use std::collections::VecDeque;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "docker/step",
        fit: Fit::Markup,
        literals: &["^#1", "^#2", "^#3", "^#4", "^#5", "^#6", "^#7", "^#8", "^#9"],
        examples: &[
            says_nothing("#7 [2/3] RUN make"),
            says_nothing("#7 DONE 1.0s"),
            fails("#7 ERROR: process \"make\" did not complete successfully: exit code: 2"),
        ],
        read: Reading::With(read_step),
    },
    Rule {
        name: "docker/failure",
        fit: Fit::Exact,
        literals: &["did not complete", "executor failed", "returned a non-zero code"],
        examples: &[
            fails("ERROR: failed to solve: process \"make\" did not complete successfully: exit code: 2"),
            fails("The command '/bin/sh -c make' returned a non-zero code: 2"),
        ],
        read: Reading::Matching(
            starting_with!(
                concat!(
                    r"(?:#\d+ )?ERROR:? (?:failed to (?:build: failed to )?solve: )?",
                    r"(?:process .* did not complete|executor failed)"
                ),
                r"The command '.*' returned a non-zero code"
            ),
            Meaning::Failure,
        ),
    },
    Rule {
        name: "docker/container",
        fit: Fit::Exact,
        literals: &["^container ", "^dependency failed to start: "],
        examples: &[
            gives("container shop-db-1 is unhealthy", Kind::CommandError, ITS_LINE),
            gives("dependency failed to start: container shop-db-1 exited (3)", Kind::CommandError, ITS_LINE),
        ],
        read: Reading::Matching(
            pattern!(r"^(?:dependency failed to start: )?container \S+ (?:is unhealthy|exited \([1-9]\d*\))$"),
            Meaning::Problem(Kind::CommandError, Strength::Error),
        ),
    },
    Rule {
        name: "docker/classic-step",
        fit: Fit::Status,
        literals: &[
            "^Step 1", "^Step 2", "^Step 3", "^Step 4", "^Step 5", "^Step 6", "^Step 7", "^Step 8", "^Step 9", "^---> ",
        ],
        examples: &[says_nothing("Step 3/4 : RUN make"), says_nothing(" ---> Running in 1f2e3d4c5b6a")],
        read: Reading::With(read_classic_step),
    },
]);

/// Steps that may still be running.
const STEPS_KEPT: usize = 64;

/// The latest first.
#[derive(Default)]
struct StepNames(VecDeque<(u32, String)>);

fn read_step(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let (number, rest) = split_digits(at.text().strip_prefix('#')?)?;
    let number: u32 = number.parse().ok()?;
    let rest = rest.strip_prefix(' ')?;
    let channel = Channel::Branch(number);
    if rest.starts_with("DONE ") || rest == "CACHED" || rest == "CANCELED" {
        return notes.result(Scope::Branch(channel, String::new()), Ending::Passed);
    }
    let names = &mut notes.state::<StepNames>().0;
    if rest.starts_with("ERROR") {
        let known = names.iter().find(|(step, _)| *step == number);
        let name = known.map_or(format!("docker step {number}"), |(_, name)| name.clone());
        // The line may also say why.
        notes.last_events.push(Event::Result(Scope::Branch(channel, name), Ending::Failed));
        return rest.contains("did not complete successfully").then_some(Role::Context);
    }
    if !rest.starts_with('[') {
        return None;
    }
    names.truncate(STEPS_KEPT);
    names.push_front((number, head(rest, 200).to_owned()));
    Some(Role::Context)
}

fn read_classic_step(at: Cursor, notes: &mut Notes) -> Option<Role> {
    if at.text().starts_with("---> ") {
        return Some(Role::Context);
    }
    let (_, rest) = split_digits(at.text().strip_prefix("Step ")?)?;
    let (_, rest) = split_digits(rest.strip_prefix('/')?)?;
    rest.strip_prefix(" : ")?;
    notes.start_command()
}
