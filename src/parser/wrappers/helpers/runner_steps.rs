//! The steps of GitHub's runner and of Azure's agent, which share their markup.

use crate::parser::prelude::*;

/// The runner's mark on a line that a step or a problem matcher reported. Azure has it too.
pub const ANNOTATION: &str = "##[error]";

#[derive(Default)]
pub struct Runner {
    pub job: String,
    /// `gh` named the step, which is better than the first line of its script.
    pub step_is_named: bool,
    /// A script step fails only by its exit code; its other errors are annotations.
    pub runs_a_script: bool,
    /// The step's header has come to its settings.
    pub is_past_script: bool,
    pub in_a_step: bool,
    /// The step is an action in a container, whose exit code the runner does not write.
    pub runs_a_container: bool,
    /// The log has the job's first line, so it should have its last too.
    pub has_job_start: bool,
}

pub fn start_step(name: &str, notes: &mut Notes) {
    end_step(notes);
    let runner = notes.state::<Runner>();
    let name = if runner.job.is_empty() { name.to_owned() } else { format!("{} / {name}", runner.job) };
    runner.in_a_step = true;
    let job = runner.job.clone();
    notes.start_step(StepStart { job, needs_earlier_steps: true, ..StepStart::command(&name) });
}

/// The runner would have reported it if the step had failed.
pub fn end_step(notes: &mut Notes) {
    let runner = notes.state::<Runner>();
    runner.runs_a_script = false;
    let ending = if std::mem::take(&mut runner.runs_a_container) { Ending::Untold } else { Ending::Passed };
    if std::mem::take(&mut runner.in_a_step) {
        notes.close(ScopeKind::Step, ending);
    }
}
