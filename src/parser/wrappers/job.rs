//! Opens the scope of a job whose log may have several first lines, or may follow another job's.

use crate::parser::prelude::*;

#[derive(Default)]
struct Jobs {
    is_running: bool,
    any_failed: bool,
}

/// Opening a job drops what came before it, so that is done only where no cause can be lost.
pub(super) fn start(notes: &mut Notes) {
    let jobs = notes.state::<Jobs>();
    if !std::mem::replace(&mut jobs.is_running, true) && !jobs.any_failed {
        notes.open(Scope::Job, Ending::Unknown);
    }
}

pub(super) fn note_end(ending: Ending, notes: &mut Notes) {
    let jobs = notes.state::<Jobs>();
    jobs.is_running = false;
    jobs.any_failed |= ending == Ending::Failed;
}
