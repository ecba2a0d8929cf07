//! Azure Pipelines, which shares its other markup with GitHub Actions.

use crate::parser::prelude::*;
use crate::parser::wrappers::helpers::runner_steps;

#[distributed_slice(TOOLS)]
static TOOL: Tool = Tool::new(&[
    Rule {
        name: "azure/section",
        fit: Fit::Markup,
        literals: &["^##[section]"],
        examples: &[says_nothing("##[section]Starting: Build"), passes("##[section]Finishing: Finalize Job")],
        read: Reading::With(read_section),
    },
    Rule {
        name: "azure/exit-code",
        fit: Fit::Exact,
        literals: &["^Bash exited", "^Cmd.exe exited", "^PowerShell exited"],
        examples: &[fails("##[error]Bash exited with code '1'.")],
        read: Reading::Matching(pattern!(r"^(?:Bash|Cmd\.exe|PowerShell) exited with code '?[1-9-]"), Meaning::Failure),
    },
    Rule {
        name: "azure/timeout",
        fit: Fit::Status,
        literals: &["^The task ", "^The job ", "^The operation timed out"],
        examples: &[
            gives("##[error]The task has timed out.", Kind::Timeout, "The task has timed out."),
            gives(
                "The job running on agent a ran longer than the maximum time of 60 minutes.",
                Kind::Timeout,
                ITS_LINE,
            ),
        ],
        read: Reading::Matching(
            starting_with!(
                r"The task .*has timed out",
                r"The job .*ran longer than the maximum time",
                r"The operation timed out"
            ),
            Meaning::Problem(Kind::Timeout, Strength::Halt),
        ),
    },
    Rule {
        name: "azure/agent-lost",
        fit: Fit::Status,
        literals: &["^We stopped hearing from agent"],
        examples: &[gives(
            "##[error]We stopped hearing from agent a.",
            Kind::WorkerLost,
            "We stopped hearing from agent a.",
        )],
        read: Reading::Literal(Meaning::Problem(Kind::WorkerLost, Strength::Halt)),
    },
]);

/// How many sections are open. The outermost is the job, or the only step of a step's own log.
#[derive(Default)]
struct Depth(u32);

fn read_section(at: Cursor, notes: &mut Notes) -> Option<Role> {
    let title = at.text().strip_prefix("##[section]")?;
    if let Some(name) = title.strip_prefix("Starting: ") {
        let depth = &mut notes.state::<Depth>().0;
        *depth = depth.saturating_add(1);
        let is_outermost = *depth == 1;
        runner_steps::start_step(name, notes);
        if is_outermost || name.eq_ignore_ascii_case("Initialize job") {
            notes.begin(Activity::Job, name);
        }
    } else if let Some(name) = title.strip_prefix("Finishing: ") {
        let depth = &mut notes.state::<Depth>().0;
        *depth = if name == "Finalize Job" { 0 } else { depth.saturating_sub(1) };
        let is_outermost = *depth == 0;
        runner_steps::end_step(notes);
        if is_outermost {
            notes.close(ScopeKind::Job, Ending::Unknown);
        }
    }
    Some(Role::Frame)
}
